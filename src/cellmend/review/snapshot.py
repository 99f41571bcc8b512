"""A review at one moment. It never changes, so pages are drawn from it without a lock."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from cellmend.api import Result
from cellmend.api.reporting import subject_of
from cellmend.report import Subject
from cellmend.review.journal import JournalEntry
from cellmend.review.learning import ModelProposals, rows_to_teach
from cellmend.review.rulings import VALUE
from cellmend.review.spotcheck import SpotCheck
from cellmend.review.state import TableState
from cellmend.review.steps import Work
from cellmend.table import CELL, Spill


@dataclass(frozen=True, eq=False, repr=False)
class ReviewedResult(Result):
    """A result whose `cells` are those on the page, so that every file that it writes agrees with the page."""

    cells: pl.DataFrame

    @cached_property
    def decided(self) -> pl.DataFrame:
        return self.cells

    @cached_property
    def _decided(self) -> Spill:
        """A changed cell may be in an open fix as well. It is listed once, with its change."""
        spill = Spill(held_bytes=int(self.cells.estimated_size()) + 1)
        spill.put(self.cells.remove(pl.col("before") != VALUE, status="open"))
        return spill


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`proposals` are the latest that the model made, and `failure` says why it made no more."""

    version: int
    entries: tuple[JournalEntry, ...]
    work: Work
    state: TableState
    proposals: ModelProposals
    failure: str | None = None

    @property
    def learning(self) -> bool:
        return not self.failure and not self.work.teaches_as(self.proposals.work)

    @property
    def steps(self) -> tuple[int, ...]:
        """The numbers of those that are not undone."""
        return tuple(entry.number for entry in self.entries if not entry.undone)

    def undoable(self, tab: str) -> JournalEntry | None:
        """The last step of this tab. Another tab's steps are undone only from the history."""
        return next(
            (entry for entry in reversed(self.entries) if tab and entry.step.tab == tab and not entry.undone), None
        )

    def redoable(self, tab: str) -> JournalEntry | None:
        last = done.number if (done := self.undoable(tab)) else 0
        return next((entry for entry in self.entries if tab and entry.step.tab == tab and entry.number > last), None)

    @cached_property
    def next_row(self) -> int | None:
        seen, queue = self.work.seen, self.proposals.queue
        if seen.issuperset(queue):
            queue = rows_to_teach(self.proposals.examination, len(seen) + 1)
        return next((row for row in queue if row not in seen), None)

    @cached_property
    def result(self) -> Result:
        parts = [self.state.changes, self.state.rejected, self.proposals.open_in(self.state)]
        cells = pl.concat(parts, how="diagonal").sort("row", maintain_order=True)
        cells = cells.with_columns(pl.coalesce("before", VALUE))
        return ReviewedResult(replace(self.proposals.examination, labels=self.work.labels), self.work.policy, cells)

    @cached_property
    def subject(self) -> Subject:
        return replace(subject_of(self.result), user="the reviewer")

    @cached_property
    def check(self) -> SpotCheck | None:
        """A change that was drawn is judged by whichever step typed its cell's text or took the change back."""
        if (check := self.work.check) is None:
            return None
        names = self.result.scan.names
        cells = pl.DataFrame([(each.row, names[each.column]) for each in check.repairs], CELL, orient="row")
        labelled = set(self.state.labelled.join(cells, on=CELL, how="semi").select(CELL).rows())
        results = {
            repair: text == repair.truth
            for repair, (row, column, text, step) in zip(check.repairs, self.state.of(cells).rows(), strict=True)
            if (row, column) in labelled or (step is not None and text != repair.truth)
        }
        return check.judged(results)
