"""The table as the page shows it: the first cleaning, and the user's rulings on top. Learning has no part in it."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellmend.decide.overrides import LABELS
from cellmend.review.rulings import CHANGE, VALUE
from cellmend.table import CELL

STATUS = pl.col("status")


def without(cells: pl.DataFrame, others: pl.DataFrame, on: list[str]) -> pl.DataFrame:
    if cells.is_empty() or others.is_empty():
        return cells
    return cells.join(others, on=on, how="anti", nulls_equal=True, maintain_order="left")


@dataclass(frozen=True, eq=False)
class TableState:
    """`first` are the DECIDED cells of the first cleaning. `rulings` are in order, each with its `step` number."""

    first: pl.DataFrame
    rulings: pl.DataFrame

    @cached_property
    def latest(self) -> pl.DataFrame:
        """The last ruling on each change."""
        return self.rulings.unique(CHANGE, keep="last", maintain_order=True)

    @cached_property
    def accepted(self) -> pl.DataFrame:
        """For each cell that the user gave a text, the ruling that did so."""
        return self.rulings.filter(STATUS == "accepted").unique(CELL, keep="last", maintain_order=True)

    @cached_property
    def labelled(self) -> pl.DataFrame:
        """Those in which the user typed or confirmed the text."""
        return self.accepted.filter(detector=LABELS)

    @cached_property
    def _unanswered(self) -> pl.DataFrame:
        return without(self.first.filter(pl.col("applied") | (STATUS == "rejected")), self.latest, CHANGE)

    @cached_property
    def changes(self) -> pl.DataFrame:
        """The cells that differ from the user's file."""
        given = self.accepted.filter(pl.col("suggestion") != VALUE).drop("before").with_columns(applied=True)
        return pl.concat([without(self._unanswered.filter("applied"), self.accepted, CELL), given], how="diagonal")

    @cached_property
    def rejected(self) -> pl.DataFrame:
        """The changes that were rejected, and those that were undone by confirming the cell's own value."""
        kept = self.accepted.filter(pl.col("suggestion") == VALUE)
        parts = [
            self._unanswered.filter(STATUS == "rejected"),
            self._unanswered.filter("applied").join(kept, on=CELL, how="semi"),
            self.latest.filter(STATUS == "rejected").drop("before"),
        ]
        return pl.concat(parts, how="diagonal").with_columns(status=pl.lit("rejected"), applied=False)

    def of(self, cells: pl.DataFrame) -> pl.DataFrame:
        """For some cells, the `text` that they were changed to and the last `step` that ruled on them, or null."""
        texts = self.changes.select(*CELL, text="suggestion")
        steps = self.rulings.unique(CELL, keep="last").select(*CELL, "step")
        with_texts = cells.select(CELL).join(texts, on=CELL, how="left", maintain_order="left")
        return with_texts.join(steps, on=CELL, how="left", maintain_order="left")

    def differences(self, other: "TableState") -> int:
        """How many cells read otherwise in the other."""
        both = self.changes.select(CHANGE).join(other.changes.select(CHANGE), on=CELL, how="full")
        return both.filter(pl.col("suggestion").ne_missing(pl.col("suggestion_right"))).height

    @cached_property
    def standing(self) -> dict[int, int]:
        """For each step, how many of its rulings no later step has overridden."""
        steps = pl.concat([self.accepted["step"], self.latest.filter(STATUS == "rejected")["step"]])
        return dict(steps.value_counts().rows())
