"""Signals with their probabilities, and the one rule that chooses between several for a cell."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.detect.protocol import Cells, Signal
from cellmend.table import CELL, PREDICTIONS, Change, Fix, Kind, Table

# Cells less likely than this to be wrong get no prediction.
WEAKEST = 0.2


class Prediction(NamedTuple):
    """A line of PREDICTIONS without its cell. `fix` and `action` come from a `Fix`."""

    probability: float
    kind: Kind
    reason: str
    suggestion: str | None
    confidence: float
    change: Change
    detector: str
    fix: str | None
    action: str | None
    whole_row: bool = False
    fallback: str | None = None

    @classmethod
    def of(cls, signal: Signal, detector: str, column: str, probability: float, confidence: float) -> "Prediction":
        said = (probability, signal.kind, signal.reason, signal.suggestion, confidence, signal.change, detector)
        if signal.suggestion is None:
            return cls(*said, None, None)
        fix = signal.fix or Fix(detector, "Change", detail=f"as {detector} suggests")
        return cls(*said, fix.id(column), fix.action(column), fix.whole_row)

    @property
    def sure(self) -> bool:
        """Whether it is applied under the default settings."""
        return self.change != "replacement" and self.suggestion is not None and self.confidence >= MIN_CONFIDENCE


class Predictor(Protocol):
    """Any model. It gives PREDICTIONS on a chunk, whose rows may be among those that it `counted`."""

    def predict(self, chunk: Table, counted: bool, /) -> pl.DataFrame: ...


def to_frame(chunk: Table, found: Iterable[Cells[Prediction]]) -> pl.DataFrame:
    """The PREDICTIONS for these cells."""
    found = [each for each in found if len(each.rows)]
    if not found:
        return PREDICTIONS.to_frame()
    items = [item for each in found for item in each.items]
    offsets = np.cumsum([0, *(len(each.items) for each in found)])
    frame = pl.DataFrame(
        dict(zip(Prediction._fields, map(list, zip(*items, strict=True)), strict=True)),
        {name: PREDICTIONS[name] for name in Prediction._fields},
    )[np.concatenate([each.which + offset for each, offset in zip(found, offsets, strict=False)])]
    rows = np.concatenate([chunk.rows[each.rows] for each in found], dtype=np.int64)
    columns = np.concatenate([np.full(len(each.rows), each.column, np.int32) for each in found])
    return pl.DataFrame({"row": rows, "column": columns}).hstack(frame)


def most_confident(predictions: pl.DataFrame) -> pl.DataFrame:
    """One detector's whole prediction for each cell, in the table's order.

    A change to a whole row comes first, then the most confident suggestion. Of the predictions that make that
    suggestion, one that may be applied comes first.
    """
    confidence, listed = pl.col("confidence"), pl.col("probability") > MIN_PROBABILITY
    applicable = (pl.col("change") != "replacement") & (confidence >= MIN_CONFIDENCE)
    # To ask whether a placeholder is a blank is the weaker question where its value can be suggested.
    only_asked = (pl.col("suggestion") == "") & ~applicable
    weight = pl.when(only_asked).then(confidence.clip(upper_bound=MIN_PROBABILITY)).otherwise(confidence)
    ranks = [
        pl.col("whole_row") & listed,
        listed | (confidence > MIN_PROBABILITY),
        weight.max().over(*CELL, "suggestion"),
        applicable,
        confidence,
        pl.col("probability"),
    ]
    shared = predictions.select((pl.len().over(CELL) > 1).alias("shared")).to_series()
    ordered = predictions.filter(shared).sort(ranks, descending=True, maintain_order=True)
    return pl.concat([predictions.filter(~shared), ordered.unique(CELL, keep="first")]).sort(CELL)
