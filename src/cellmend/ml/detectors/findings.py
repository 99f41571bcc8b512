"""cellmend's own findings as a detector, with its suggestions as their repair."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import polars as pl

from cellmend.decide import MIN_PROBABILITY
from cellmend.ml.detectors.found import Found
from cellmend.ml.replay import Replay
from cellmend.ml.sheet import Sheet
from cellmend.sources.source import Batch
from cellmend.table import Table


@dataclass(frozen=True, eq=False)
class Findings:
    """Every suggestion is offered, however unsure: held-out rows judge it here, and no table is overwritten."""

    replay: Replay

    @classmethod
    def fit(cls, sheet: Sheet, seed: int) -> Self:
        return cls(Replay.fit(_table(sheet), seed))

    def __call__(self, sheet: Sheet) -> Found:
        predictions = self.replay.predict(_table(sheet)).filter(pl.col("probability") > MIN_PROBABILITY)
        flags = np.zeros(sheet.texts.shape, dtype=bool)
        flags[predictions["row"], predictions["column"]] = True
        numbers, texts = sheet.numbers.copy(), sheet.texts.copy()
        for (position,), cells in predictions.drop_nulls("suggestion").group_by("column"):
            at = cells["row"].to_numpy(), position
            numbers[at], texts[at] = sheet.layout.fields[position].read(pd.Series(cells["suggestion"].to_numpy()))
        return Found.cells(flags, replace(sheet, numbers=numbers, texts=texts))


def _table(sheet: Sheet) -> Table:
    names = sheet.layout.names
    return Table.from_frame(Batch.of([sheet.spell(at).tolist() for at in range(len(names))]).cells, names=names)
