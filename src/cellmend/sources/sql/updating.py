"""Update a table by its key, in one transaction: lock and compare the rows, write them, and read them back."""

import warnings
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

import polars as pl
import sqlalchemy as sa

from cellmend.errors import InputError, TriggerWarning, shown
from cellmend.sources.sql.database import Database
from cellmend.wording import counted

# Rows that one statement names. More save round trips, but SQLite parses at most 1,000 alternatives.
STATEMENT_ROWS = 250
REWRITTEN = pl.Schema({"row": pl.Int64, "column": pl.String, "suggestion": pl.String})

RowTexts = tuple[str | None, ...]
Wanted = dict[int, dict[int, str | None]]  # New texts, by row and column.
Rewritten = list[tuple[int, int, str]]  # Row, column and the text that was stored in place of the one sent.


class UpdatableTable(Database):
    @abstractmethod
    def _find_referenced(self, link: sa.Connection) -> Iterable[str]:
        """The names of the columns that foreign keys refer to."""

    def _native(self, column: int, text: str, kind: str) -> Any:
        """What is sent for text that was once read from this column."""
        return text

    def _inspect(self, link: sa.Connection) -> None:
        names = set(self._find_referenced(link))
        self._referenced = [at for at, name in enumerate(self.names) if name in names]

    def _locked_columns(self) -> dict[int, str]:
        """Changing a referenced value can change or blank rows of another table, which `undo` would not restore."""
        return dict.fromkeys(self._referenced, "a foreign key refers to this column") | super()._locked_columns()

    def check_updatable(self) -> None:
        if self.file and self.file.copied:
            raise InputError(f"{self.name} is read from a temporary copy; name the database's own file, or use -o")
        if not self.key:
            raise InputError(f"{self.name} has no primary key, so rows cannot be told apart; add one, or use -o")

    def update(self, changes: pl.DataFrame, record: Callable[[pl.DataFrame], None] | None = None) -> None:
        wanted: Wanted = defaultdict(dict)
        for row, column, text in changes.select("row", "column", "suggestion").rows():
            wanted[row][column] = text
        restoring = "raw" in changes.columns
        with (
            self.connection.faults("was not updated", "; the transaction was rolled back"),
            self._transaction(writing=True) as link,
        ):
            self._inspect(link)  # The table may have been altered since it was read.
            self._check_allowed(changes)
            self._check_unchanged(link, wanted)
            self._write(link, changes)
            rewritten = list(self._read_back(link, wanted))
            if rewritten and record:
                record(
                    pl.DataFrame([(row, self.names[at], text) for row, at, text in rewritten], REWRITTEN, orient="row")
                )
            elif rewritten and not restoring:  # Findings that do not say what was stored could not be undone.
                raise InputError(
                    f"{self._tell(rewritten, wanted)}, so nothing was updated; write that as the suggestion"
                )
        if rewritten and restoring:
            left = f"{counted(len(rewritten), 'cell')} could not be restored exactly"
            warnings.warn(f"{left}: {self._tell(rewritten, wanted)}", TriggerWarning, stacklevel=2)

    def _tell(self, rewritten: Rewritten, wanted: Wanted) -> str:
        row, column, stored = rewritten[0]
        return (
            f"{self.locate(row, column)}: the database stores {shown(stored)} "
            f"for {shown(wanted[row][column])} in {shown(self.names[column])}"
        )

    def _refusal(self, row: int, why: str, advice: str) -> InputError:
        return InputError(f"{self.locate(row)}: {why}, so nothing was updated; {advice}")

    def _check_allowed(self, changes: pl.DataFrame) -> None:
        self.check_updatable()
        locked = self._locked_columns()
        # SQLite allows null in a key, and PostgreSQL's keys do not cover the rows of inheriting tables.
        ambiguous = self._keys.select(pl.any_horizontal(pl.all().is_null(), pl.struct(pl.all()).is_duplicated()))
        if len(rows := changes["row"].filter(ambiguous.to_series().gather(changes["row"]))):
            raise self._refusal(rows[0], "the key is null or repeated", "give the row its own key, or use -o")
        for row, column in changes.filter(pl.col("column").is_in(list(locked))).select("row", "column").rows():
            why = f"{shown(self.names[column])} is locked ({locked[column]})"
            raise self._refusal(row, why, "leave that column out")

    def _check_unchanged(self, link: sa.Connection, wanted: Wanted) -> None:
        """Any cell of a row may be the evidence for its repair. They are compared here, where no collation applies."""
        for row, before, now in self._compared(link, wanted):
            if now is None:
                raise self._missing(link, row)
            if now != before:
                at = next(at for at, text in enumerate(before) if text != now[at])
                raise self._refusal(row, f"{shown(self.names[at])} no longer holds {shown(before[at])}", "run again")

    def _missing(self, link: sa.Connection, row: int) -> InputError:
        """Why a row that was read cannot be locked."""
        return self._refusal(row, "the row is gone", "run again")

    def _write(self, link: sa.Connection, changes: pl.DataFrame) -> None:
        """A row's cells are set together, as a constraint may span them. Equal repairs share a statement."""
        kinds = changes["raw"].to_list() if "raw" in changes.columns else [None] * changes.height
        cells: defaultdict[int, list[tuple[int, str | None, str | None]]] = defaultdict(list)
        for (row, column, text), kind in zip(changes.select("row", "column", "suggestion").rows(), kinds, strict=True):
            cells[row].append((column, text, kind))
        alike = defaultdict(list)
        for row, repair in cells.items():
            alike[tuple(repair)].append(row)
        for settings, rows in alike.items():
            values = {self.table.c[at]: _untyped(self._sent(at, text, kind)) for at, text, kind in settings}
            for first in range(0, len(rows), STATEMENT_ROWS):
                some = rows[first : first + STATEMENT_ROWS]
                if link.execute(sa.update(self.table).where(self._among(some)).values(values)).rowcount > len(some):
                    raise self._refusal(some[0], "the key matches other rows too", "use -o")

    def _sent(self, column: int, text: str | None, kind: str | None) -> Any:
        """`kind` is given for text that restores a cell."""
        if text is None:
            return None
        return self._bound(column, text) if kind is None else self._native(column, text, kind)

    def _read_back(self, link: sa.Connection, wanted: Wanted) -> Iterator[tuple[int, int, str]]:
        """The cells in which a trigger stored something else."""
        for row, before, now in self._compared(link, wanted):
            if now is None:
                raise self._refusal(row, "a trigger removes the row or changes its key", "use -o")
            for at in self._referenced:
                if now[at] != before[at]:
                    why = f"the repair also changes {shown(self.names[at])}, which a foreign key refers to"
                    raise self._refusal(row, why, "leave the repaired column out, or use -o")
            for at, text in wanted[row].items():
                if (stored := now[at] or "") == (text or ""):
                    continue
                if now[at] == before[at]:
                    why = f"a trigger or a constraint keeps {shown(stored)} in {shown(self.names[at])}"
                    raise self._refusal(row, why, "leave that column out, or use -o")
                yield row, at, stored

    def _compared(self, link: sa.Connection, rows: Collection[int]) -> Iterator[tuple[int, RowTexts, RowTexts | None]]:
        """Each row's number, its text as it was read, and its text now. The rows stay locked to the end."""
        numbers, first = pl.Series(sorted(rows), dtype=pl.Int64), 0
        for part in self._copy:
            inside = numbers.filter(numbers.is_between(first, first + part.height, closed="left"))
            for start in range(0, len(inside), STATEMENT_ROWS):
                some = inside.slice(start, STATEMENT_ROWS)
                found = self._fetch(link, some.to_list())
                for row, before in zip(some.to_list(), part[some - first].rows(), strict=True):
                    yield row, before, found.get(tuple(before[at] for at in self.key))
            first += part.height

    def _fetch(self, link: sa.Connection, rows: Sequence[int]) -> dict[RowTexts, RowTexts]:
        # With `key_share`, PostgreSQL lets other clients go on adding rows that refer to these.
        found = link.execute(self._select().where(self._among(rows)).with_for_update(key_share=True)).all()
        columns = (self._texts(at, values) for at, values in enumerate(zip(*found, strict=True)))
        return {tuple(texts[at] for at in self.key): texts for texts in zip(*columns, strict=True)}

    def _among(self, rows: Sequence[int]) -> sa.ColumnElement[bool]:
        columns = [self.table.c[at] for at in self.key]
        keys = [
            [
                _untyped(self._native(at, text, self._kind(row, at)))
                for at, text in zip(self.key, self._keys.row(row), strict=True)
            ]
            for row in rows
        ]
        if len(columns) == 1:
            return columns[0].in_([value for [value] in keys])
        return sa.or_(
            *(sa.and_(*(column == value for column, value in zip(columns, key, strict=True))) for key in keys)
        )


def _untyped(value: Any) -> sa.ColumnElement[Any]:
    """A parameter that SQLAlchemy neither converts nor casts, so that a server reads text in the column's own type."""
    return sa.type_coerce(sa.literal(value), sa.types.NullType)
