"""Each rule's violations in a whole table, counted chunk by chunk with the same result for any chunking.

A rule about one row needs nothing but the row. A rule about two needs the distinct combinations of values in its
columns and how often each occurs, and those counts merge.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from cellmend.errors import InputError
from cellmend.profile.table_counts import Chunks
from cellmend.rules.blame import blame
from cellmend.rules.conflicts import Conflicts, breaks
from cellmend.rules.evidence import explain, group_keys, headings, holding
from cellmend.rules.rule import CellReference, Rule
from cellmend.rules.scales import blanks, settle
from cellmend.table import Table

# Combinations that an order or a similarity may sort at once. Each takes about 400 bytes while it is sorted.
MOST_COMBINATIONS = 2_000_000


@dataclass(frozen=True, eq=False)
class Survey:
    """Of a table's `size` rows, a rule says something about `tested`, and `violations` of those are at fault.

    Rows that conflict only with a row at fault are not counted. For a rule about two rows, `cases` holds the
    combinations at fault, in columns named by position.
    """

    rule: Rule
    size: int
    tested: int
    violations: int
    cases: pl.DataFrame | None = None

    def faults(self, chunk: Table) -> pl.DataFrame:
        """The chunk's rows at fault: `at` in the chunk, `evidence` in words, and `usual`, a dependency's better value.

        `blame` is 1 for a row at fault on its own, and 0.5 for one that is no likelier wrong than the other row.
        """
        if self.cases is None:
            at = np.flatnonzero(breaks(self.rule.predicates, chunk))
            texts = {str(c): chunk.columns[c].values.gather(chunk.columns[c].codes[at]) for c in self.rule.columns}
            held = holding(self.rule.columns, chunk.names)
            kept = f", while {self.tested - self.violations:,} of {self.tested:,} rows keep the rule"
            found = pl.DataFrame({"at": at, **texts}).with_columns(
                blame=1.0, evidence="this row has " + held + kept, usual=pl.lit(None, pl.String)
            )
        else:
            rows = _project(self.rule, chunk).with_columns(at=np.arange(len(chunk)))
            found = rows.join(self.cases, on=headings(self.rule.columns), maintain_order="left")
            if self.rule.unique:
                found = found.filter(pl.col("row") != pl.col("first"))
        return found.select("at", "blame", "evidence", "usual")


@dataclass
class _Counter:
    """One rule's counts so far."""

    rule: Rule
    size: int = 0
    tested: int = 0
    violations: int = 0
    parts: list[pl.DataFrame] = field(default_factory=list)

    def add(self, chunk: Table) -> None:
        self.size += len(chunk)
        if not self.rule.paired:
            columns = [chunk.columns[p] for p in self.rule.columns if not self._tests_blanks(p)]
            blank = np.any([blanks(column.values)[column.codes] for column in columns], axis=0)
            self.tested += len(chunk) - int(blank.sum())
            self.violations += int(breaks(self.rule.predicates, chunk).sum())
            return
        groups = _project(self.rule, chunk).group_by(headings(self.rule.columns))
        self.parts.append(groups.agg(copies=pl.len().cast(pl.Int64), first=pl.col("row").min()))
        # Merging only when the parts have doubled keeps the total work linear.
        if sum(map(len, self.parts)) > 2 * len(self.parts[0]):
            self._merge()

    def finish(self, names: Sequence[str]) -> Survey:
        if not self.rule.paired:
            return Survey(self.rule, self.size, self.tested, self.violations)
        self._merge()
        return _survey_pairs(self.rule, self.size, self.parts.pop(), names)

    def _tests_blanks(self, column: int) -> bool:
        return any(p.operator == "blank" and p.left.column == column for p in self.rule.predicates)

    def _merge(self) -> None:
        if len(self.parts) > 1:
            groups = pl.concat(self.parts).group_by(headings(self.rule.columns))
            self.parts = [groups.agg(pl.col("copies").sum(), pl.col("first").min())]
        if self.rule.needs_whole_table and len(self.parts[0]) > MOST_COMBINATIONS:
            raise InputError(
                f"rule {self.rule.title}: an order or similarity between rows needs the whole table at once, and its "
                f"columns hold more than {MOST_COMBINATIONS:,} distinct combinations; drop the rule or split the table"
            )


def survey(rules: Sequence[Rule], chunks: Chunks) -> tuple[Survey, ...]:
    """One pass over the table, after another that settles how numbers and dates are written if a rule orders them."""
    if not rules:
        return ()
    counters = [_Counter(rule) for rule in settle(rules, chunks)]
    names: tuple[str, ...] = ()
    for chunk in chunks():
        names = chunk.names
        for counter in counters:
            counter.add(chunk)
    return tuple(counter.finish(names) for counter in counters)


def _survey_pairs(rule: Rule, size: int, combinations: pl.DataFrame, names: Sequence[str]) -> Survey:
    copies = pl.col("copies")
    # A row that is blank where both rows of a pair are compared can take neither part.
    compared = headings(
        [p.left.column for p in rule.predicates if p.right == CellReference(1, p.left.column) and p.paired]
    )
    combinations = combinations.filter(True, *(pl.col(heading).str.strip_chars() != "" for heading in compared))
    combinations = combinations.with_columns(group_size=copies.sum().over(group_keys(rule)))
    tested = int((combinations if rule.unique else combinations.filter(pl.col("group_size") > 1))["copies"].sum())
    # Most of a table is alone under its key or agrees with its group, and need not be looked at again.
    combinations = combinations.filter(pl.col("group_size") > (1 if rule.dependent is None else copies))

    table = Table.from_frame(combinations.select(headings(rule.columns)))
    columns = dict(zip(rule.columns, table.columns, strict=True))
    in_place = Table(tuple(columns.get(p, table.columns[0]) for p in range(max(columns) + 1)), table.rows)
    try:
        blamed = blame(Conflicts.of(rule, in_place), combinations["copies"].to_numpy().astype(float))
    except InputError as error:
        raise InputError(f"rule {rule.title}: {error}") from None
    cases = explain(rule, combinations.with_columns(ours=blamed.conflicts, theirs=blamed.theirs), names)
    violations = int(cases["copies"].sum()) - rule.unique * len(cases)
    return Survey(rule, size, tested, violations, cases.select(*table.names, "first", "blame", "evidence", "usual"))


def _project(rule: Rule, chunk: Table) -> pl.DataFrame:
    return pl.DataFrame({"row": chunk.rows, **{str(c): chunk.columns[c].texts().fill_null("") for c in rule.columns}})
