"""Answers to fixes and to parts of one, as the page sends them."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from cellmend.decide import Answers, Decision
from cellmend.decide.overrides import DECISIONS, LABELS
from cellmend.errors import InputError
from cellmend.review.cell_answers import labels_of
from cellmend.review.learning import RESTORE
from cellmend.review.rulings import CHANGE, VALUE, accepting, labelling, rejecting
from cellmend.review.session import Session, ShownState, StaleError
from cellmend.review.steps import ReviewStep
from cellmend.store.decisions import holds_everywhere
from cellmend.store.findings import positioned
from cellmend.table import Table
from cellmend.wording import counted

# Cells of an edited change that the model learns from. More would drown the other labels.
TEACHING = 3

SECTION = pl.col("section")


@dataclass(frozen=True)
class FixesAnswer:
    """About whole fixes: those with these `keys`, or all in a `section`, of one `column` if that is given."""

    choice: Literal["accept", "reject"]
    keys: tuple[str, ...] = ()
    section: str = ""
    column: str | None = None

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        fixes = shown.subject.fixes.filter(pl.col("key").is_in(self.keys) | (self.section == SECTION))
        if self.column is not None:
            fixes = fixes.filter(pl.col("column") == self.column)
        if fixes.is_empty() or not set(self.keys) <= set(fixes["key"]):
            raise StaleError("that fix was not on the page; look again")
        cells = shown.subject.cells.filter(pl.col("key").is_in(fixes["key"].implode()))
        rulings, one = _ruled(session, cells, self.choice), fixes.height == 1
        what = f": {fixes['description'][0]}" if one else f" {fixes.height:,} fixes"
        step = ReviewStep(
            "decided",
            f"{self.choice.capitalize()}ed{what}",
            decisions=_decisions(session, cells.filter(SECTION == "suspected"), None),
            answers=self._answers(cells, shown.work.policy.answers),
            key=fixes["key"][0],
        )
        return step, rulings

    def _answers(self, cells: pl.DataFrame, earlier: Answers) -> Answers:
        cells = cells.remove(pl.col("detector").is_in([LABELS, DECISIONS]) | (SECTION == "suspected"))
        cells = cells.remove(pl.col("fix").str.ends_with(f":{RESTORE.name}"))
        if self.choice == "reject":
            return Answers.of(reject=cells["fix"].unique())
        # Accepting new cells of a fix does not take back the rejection of its others.
        return Answers.of(cells.remove(pl.col("fix").is_in(earlier.rejected), SECTION != "rejected")["fix"].unique())


@dataclass(frozen=True)
class PartAnswer:
    """About a part of the fix `key`: one cell, all with the same change, or all with the same `target` text."""

    key: str
    row: int
    column: str
    scope: Literal["cell", "change", "target"]
    choice: Literal["accept", "reject", "edit"]
    text: str = ""

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        fix = shown.subject.cells.filter(pl.col("key") == self.key)
        cell = fix.filter(pl.col("row") == self.row, pl.col("column") == self.column)
        if cell.is_empty():
            raise StaleError("that cell was not in this fix on the page; look again")
        alike = {"cell": ["row"], "change": ["before", "suggestion"], "target": ["suggestion"]}[self.scope]
        cells = fix.join(cell, on=["column", *alike], how="semi", nulls_equal=True, maintain_order="left")
        if self.choice == "edit":
            return self._edit(session, cells)
        if moved := cell["whole_row"][0]:
            cells = fix.join(cells, on="row", how="semi", maintain_order="left")
        decisions = () if self.scope == "cell" or moved else _decisions(session, cells, self._replacement(cell))
        summary = f"{'Accepted' if self.choice == 'accept' else 'Took out'} {self._where(session, cells)}"
        return ReviewStep("decided", summary, decisions=decisions, key=self.key), _ruled(session, cells, self.choice)

    def _replacement(self, cell: pl.DataFrame) -> str | None:
        return cell["suggestion"][0] if self.choice == "accept" else None

    def _edit(self, session: Session, cells: pl.DataFrame) -> tuple[ReviewStep, pl.DataFrame]:
        column = session.scan.names.index(self.column)
        labels = labels_of(session, [(row, column, self.text) for row in cells["row"]])
        decisions = () if self.scope == "cell" else _decisions(session, cells, labels[0].truth)
        summary = f"Edited {self._where(session, cells)}"
        step = ReviewStep("decided", summary, labels[:TEACHING], decisions, key=self.key)
        return step, labelling(labels, session.rows.table, session.scan.source)

    def _where(self, session: Session, cells: pl.DataFrame) -> str:
        if self.scope == "cell":
            return f"{self.column}, {session.rows.places[self.row]}"
        return f"{counted(cells.height, 'cell')} in {self.column}"


def _ruled(session: Session, cells: pl.DataFrame, choice: str) -> pl.DataFrame:
    if choice == "reject":
        return rejecting(cells)
    if "suspected" in cells["section"] or cells["suggestion"].has_nulls():
        raise InputError("a cell that is only suspected has no fix to accept; edit it, or keep it as it is")
    if (rejected := cells.filter(SECTION == "rejected")).height:  # It may be one that the source cannot write.
        labels_of(session, positioned(rejected, session.scan.source).select(CHANGE).rows())
    return accepting(cells)


def _decisions(session: Session, cells: pl.DataFrame, replacement: str | None) -> tuple[Decision, ...]:
    """What is remembered of each of these cells' values for the next file."""
    if cells.is_empty():
        return ()
    table = session.rows.table
    groups = cells.group_by("column", VALUE, "suggestion", maintain_order=True).agg(pl.first("kind"), cells=pl.len())
    columns = tuple(column for column in table.columns if column.name in groups["column"])
    groups = groups.with_columns(everywhere=holds_everywhere(groups, [Table(columns, table.rows)]))
    return tuple(
        Decision(column, value, None if replacement == value else replacement, everywhere, None if everywhere else new)
        for column, value, new, everywhere in groups.select("column", "value", "suggestion", "everywhere").rows()
        # Nothing says that the same odd value, in another row, has the same truth.
        if everywhere or new is not None or replacement is None
    )
