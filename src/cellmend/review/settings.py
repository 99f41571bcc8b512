"""Steps that are about the table or a column as a whole, as the page sends them."""

import random
from dataclasses import dataclass

import polars as pl

from cellmend.decide.overrides import DECISIONS, LABELS
from cellmend.errors import InputError
from cellmend.review.choices import FIELDS
from cellmend.review.rulings import NO_RULINGS, VALUE
from cellmend.review.session import HIGHEST, LOWEST, Session, ShownState, StaleError
from cellmend.review.spotcheck import SAMPLE
from cellmend.review.state import TableState
from cellmend.review.steps import ReviewStep
from cellmend.store.findings import positioned
from cellmend.table import Label
from cellmend.wording import counted


@dataclass(frozen=True)
class ThresholdChoice:
    percent: int

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        if not LOWEST <= self.percent <= HIGHEST:
            raise InputError(f"the confidence is {self.percent}%; choose from {LOWEST} to {HIGHEST}")
        if shown.work.policy.min_confidence != session.now.work.policy.min_confidence:
            raise StaleError("another tab has moved the slider since it was shown, and that setting stands")
        summary = f"Set the confidence needed to {self.percent}%"
        return ReviewStep("threshold", summary, min_confidence=self.percent / 100), NO_RULINGS


@dataclass(frozen=True)
class TypeChoice:
    """What a column holds. With no `name`, what it was first taken for. What follows from it is only proposed."""

    column: int
    name: str

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        names = session.scan.names
        if not 0 <= self.column < len(names) or self.name not in ("", *FIELDS):
            raise InputError("there is no such column or type; reload the page")
        column = names[self.column]
        if shown.work.types.get(column) != session.now.work.types.get(column):
            raise StaleError("another tab has chosen this column's type since it was shown, and that choice stands")
        summary = f"Set the type of {column} to {self.name}" if self.name else f"Put back the type of {column}"
        return ReviewStep("typed", summary, types={column: self.name}), NO_RULINGS


@dataclass(frozen=True)
class SpotDraw:
    """Start a spot check of the changes that the model suggested."""

    def step(self, session: Session, shown: ShownState) -> tuple[ReviewStep, pl.DataFrame]:
        now = session.now
        changes = positioned(suggested_changes(now.state), session.scan.source).sort("row", "column")
        if changes.is_empty():
            raise InputError("the model has made no changes to check")
        chance = random.Random(f"{session.first.model.table_counts.seed} {len(now.entries)}")
        drawn = changes[chance.sample(range(changes.height), min(SAMPLE, changes.height))]
        repairs = tuple(Label(*cell) for cell in drawn.select("row", "column", VALUE, "suggestion").rows())
        summary = f"Drew {len(repairs)} of {counted(changes.height, 'change')} to check"
        return ReviewStep("drawn", summary, repairs=repairs, population=changes.height), NO_RULINGS


def suggested_changes(state: TableState) -> pl.DataFrame:
    """The changes whose text came from the model and not from the user."""
    return state.changes.remove(pl.col("detector").is_in([LABELS, DECISIONS]))
