"""The engine's findings as detectors, with its suggestions as their repair. One run of it serves them all."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import polars as pl

from cellmend.defaults import MIN_PROBABILITY
from cellmend.ml.dataset import UNKNOWN, Dataset
from cellmend.ml.detectors.detection import Detection
from cellmend.ml.replay import Replay
from cellmend.sources.source import Batch
from cellmend.table import Bools, Table
from cellmend.types.placeholders import placeholder

_LISTED = pl.col("probability") > MIN_PROBABILITY
_MISSPELT = _LISTED & pl.col("kind").is_in(["typo", "format"]) & (pl.col("suggestion") != "")


@dataclass(frozen=True, eq=False)
class EngineFindings:
    """Replacements are offered too: held-out rows judge them here, and no table is overwritten."""

    replay: Replay

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> Self:
        return cls(Replay.fit(_table(data), seed))

    def __call__(self, data: Dataset) -> Detection:
        table = _table(data)
        predictions = self.replay.predict(table)
        numbers, texts = data.numbers.copy(), data.texts.copy()
        for (position,), cells in predictions.drop_nulls("suggestion").group_by("column"):
            at = cells["row"].to_numpy(), position
            numbers[at], texts[at] = data.layout.fields[position].read(pd.Series(cells["suggestion"].to_numpy()))

        def where(condition: pl.Expr | bool) -> Bools:
            flags, cells = np.zeros(texts.shape, dtype=bool), predictions.filter(condition)
            flags[cells["row"], cells["column"]] = True
            return flags

        sentinels = np.column_stack(
            [
                np.array([placeholder(text) for text in column.distinct()], bool)[column.codes]
                for column in table.columns
            ]
        )
        code = ~np.isnan(data.numbers) & ((sentinels & where(True)) | where(pl.col("detector") == "blanks"))
        with np.errstate(all="ignore"):
            powers = np.log10(numbers / data.numbers).round(9)
            unit = where(_LISTED) & ~code & (powers % 1 == 0) & (powers != 0)
        spelling = where(_MISSPELT) & [not field.numeric for field in data.layout.fields]
        found = Detection.cells(where(_LISTED), replace(data, numbers=numbers, texts=texts))
        return replace(found, parts={"code": code, "unit": unit, "spelling": spelling})


@dataclass(frozen=True, eq=False)
class MisspeltLabels:
    """For each class, the position of the class that the engine takes it for a spelling of."""

    meant: tuple[int, ...]

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> Self:
        classes = data.layout.classes
        meant = np.arange(len(classes))
        if isinstance(classes[0], str):
            table = Table.from_frame(Batch.of([classes[data.labels].tolist()]).cells, names=[data.layout.target])
            found = Replay.fit(table, seed).predict(table).filter(_MISSPELT)
            codes = data.layout.codes(found["suggestion"].to_numpy())
            meant[data.labels[found["row"].to_numpy()][codes != UNKNOWN]] = codes[codes != UNKNOWN]
        return cls(tuple(meant))

    def __call__(self, data: Dataset) -> Detection:
        labels = np.array([*self.meant, UNKNOWN])[data.labels]
        return Detection.labels(labels != data.labels, replace(data, labels=labels))


def _table(data: Dataset) -> Table:
    names = data.layout.names
    return Table.from_frame(Batch.of([data.spell(at).tolist() for at in range(len(names))]).cells, names=names)
