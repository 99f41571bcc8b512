"""Zeros that stand for "not measured". The engine leaves common zeros alone, but a classifier may not want them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors.detection import Detection
from cellmend.table import Bools, Floats

# Zero is this many times commoner than the next few values, or as many usual steps below them. Lower flags true zeros.
APART, NEIGHBOURS = 5, 3
# With fewer distinct values a column is a count or a category, whose zero means zero.
MEASURED_VALUES = 15
# Where more of the rows hold zero it is the usual value, not a gap.
MOST_ZEROS = 0.6


@dataclass(frozen=True, eq=False)
class Zeros:
    """`columns` marks those whose zeros are flagged."""

    columns: Bools

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> Self:
        pairs = zip(data.layout.fields, data.numbers.T, strict=True)
        return cls(np.array([field.kind == "number" and _is_a_gap(cells[~np.isnan(cells)]) for field, cells in pairs]))

    def __call__(self, data: Dataset) -> Detection:
        return Detection.cells((data.numbers == 0) & self.columns)


def _is_a_gap(numbers: Floats) -> bool:
    values, counts = np.unique(numbers[numbers >= 0], return_counts=True)
    if len(values) < MEASURED_VALUES or values[0] != 0 or counts[0] > MOST_ZEROS * len(numbers):
        return False
    common = counts[0] >= APART * np.median(counts[1 : 1 + NEIGHBOURS])
    return bool(common or values[1] > APART * np.median(np.diff(values)))
