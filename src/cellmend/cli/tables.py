"""Several tables in one call: patterns, `{name}` in the files to write, and one report of them all."""

import glob
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from rich.text import Text

from cellmend.cli.options import Telling
from cellmend.cli.terminal import complain, tell
from cellmend.errors import InputError, hide_passwords
from cellmend.labels.worksheet import kind_of_worksheet
from cellmend.sources import PathLike
from cellmend.sources.outputs import together
from cellmend.sources.paths import PACKED, STANDARD
from cellmend.sources.urls import database_url
from cellmend.wording import counted

NAME = "{name}"


@dataclass(frozen=True)
class TableOutcome:
    """What is said of one table. `checks` gives each check's name, and why it failed or None if it passed."""

    table: str
    lines: Sequence[Text | str] = ()
    facts: Mapping[str, object] = field(default_factory=dict)
    checks: Mapping[str, str | None] = field(default_factory=dict)
    error: str | None = None

    @property
    def status(self) -> int:
        return 2 if self.error else int(any(self.checks.values()))


@dataclass(frozen=True)
class TableList:
    """`several` holds for a pattern too, even if it matched one file, so that the output has one shape."""

    tables: tuple[str, ...]
    several: bool

    @classmethod
    def of(cls, given: Sequence[str]) -> Self:
        """Patterns are expanded here, as Windows' shells leave that to the program."""
        matches = [_matches(each) for each in given]
        if len(given) == 1 and not matches[0]:
            return cls(tuple(given), False)
        found = [table for each, tables in zip(given, matches, strict=True) for table in tables or [each]]
        for table in found:
            if not os.path.lexists(table):
                raise InputError(f"{table}: no such file; several tables must all be files, and an output follows -o")
        distinct = {Path(table).resolve(): table for table in reversed(found)}
        return cls(tuple(table for table in dict.fromkeys(found) if _is_data(table, distinct)), True)

    def check(self, outputs: Mapping[str, PathLike | None], single: Mapping[str, object]) -> None:
        """Refuse `outputs` that two tables would share or that are tables, and options for a `single` table."""
        if not self.several:
            return
        if option := next((option for option, value in single.items() if value), None):
            raise InputError(f"{option} is for one table at a time; run the command for each")
        taken = {Path(table).resolve(): table for table in self.tables}
        for option, target in outputs.items():
            for table in self.tables if target else ():
                path = Path(str(named(target, table)))
                if NAME not in str(target):
                    raise InputError(f"{option} needs a file for each table: put {NAME} in it, as in out/{NAME}.csv")
                if (other := taken.get(path.resolve())) is not None:
                    raise InputError(f"{option} would write {path} for {table}, over {other}; choose another name")
                taken[path.resolve()] = f"what is written for {table}"

    @contextmanager
    def run(self, work: Callable[[str], TableOutcome], *, alone: bool = False) -> Iterator[list[TableOutcome]]:
        """Each table's outcome. Of several, no file appears unless the block ends well.

        One of several that is refused has an outcome that says so, and so has a single one that may fail `alone`.
        """
        if not self.several:
            yield [_attempt(work, self.tables[0]) if alone else work(self.tables[0])]
            return
        with together():
            yield [_attempt(work, table) for table in self.tables]

    def tell(self, outcomes: Sequence[TableOutcome], telling: Telling, *, piped: bool = False) -> int:
        """Print the outcomes, and give the exit status of the worst."""
        statuses = [outcome.status for outcome in outcomes]
        if not self.several:
            if outcomes[0].error:
                raise InputError(outcomes[0].error)
            tell(telling, outcomes[0].lines, outcomes[0].facts, piped=piped)
            return statuses[0]
        tally = "".join(
            f", {statuses.count(n):,} {word}" for n, word in ((1, "failed"), (2, "refused")) if n in statuses
        )
        lines = [line for outcome in outcomes if outcome.lines for line in (*outcome.lines, "")]
        closing = Text(f"{counted(len(outcomes), 'table')}{tally}.", "bold")
        tell(telling, [*lines, closing], {"tables": [outcome.facts for outcome in outcomes]}, piped=piped)
        for outcome in outcomes:
            if outcome.error:
                complain(outcome.error)
        return max(statuses, default=0)


def named(target: PathLike | None, table: str) -> str | None:
    """The file to write for a table.

    >>> named("clean/{name}.parquet", "in/may.2026.csv.gz")
    'clean/may.2026.parquet'
    """
    if target is None or NAME not in str(target):
        return None if target is None else str(target)
    if table == STANDARD or database_url(table):
        raise InputError(f"{target}: only a file has a name to put in place of {NAME}")
    path = Path(table)
    return str(target).replace(NAME, Path(path.stem).stem if path.suffix.lower() in PACKED else path.stem)


def _matches(given: str) -> list[str]:
    if database_url(given) or os.path.lexists(given):
        return []
    return sorted(glob.glob(given, recursive=True))  # noqa: PTH207 (Path.glob takes no absolute pattern)


def _is_data(table: str, distinct: Mapping[Path, str]) -> bool:
    """A pattern also matches what an earlier run wrote: labels, findings, and NAME.cleaned.csv beside NAME.csv."""
    path = Path(table).resolve()
    original = path.with_name(path.name.replace(".cleaned.", ".", 1))
    if distinct[path] != table or (original != path and original in distinct):
        return False
    return not path.is_file() or kind_of_worksheet(table) is None


def _attempt(work: Callable[[str], TableOutcome], table: str) -> TableOutcome:
    try:
        return work(table)
    except InputError as error:
        table = hide_passwords(table)
        message = str(error) if table in str(error) else f"{table}: {error}"
        return TableOutcome(table, facts={"table": table, "error": message}, error=message)
