"""Numbers that stand for "no value": codes such as -999, and zeros where nothing else comes near zero."""

import re
from dataclasses import dataclass

import numpy as np

from cellmend.ml.detectors.found import Found
from cellmend.ml.sheet import Sheet
from cellmend.table import Floats, Ints

CODE = re.compile(r"-?9{2,}8?(\.9+)?|-?8{3,}|-?7{3,}|-[19]")
# A code is this many times commoner than the values beside it. Lower finds rarer codes, and more round numbers.
SPIKE = 5
NEIGHBOURS = 3
# With fewer distinct values a column is a count or a category, whose zero means zero.
MEASURED_VALUES = 15
# Where most rows hold zero it is the usual value, not a gap.
MOST_ZEROS = 0.6


@dataclass(frozen=True, eq=False)
class Listed:
    """Flags the listed numbers of each column."""

    values: tuple[Floats, ...]

    def __call__(self, sheet: Sheet) -> Found:
        pairs = zip(sheet.numbers.T, self.values, strict=True)
        return Found.cells(np.column_stack([np.isin(cells, values) for cells, values in pairs]))


def fit_codes(sheet: Sheet, seed: int) -> Listed:
    return Listed(tuple(codes_in(numbers) for numbers in _number_columns(sheet)))


def fit_zeros(sheet: Sheet, seed: int) -> Listed:
    return Listed(tuple(np.zeros(int(_zero_is_a_gap(numbers))) for numbers in _number_columns(sheet)))


def codes_in(numbers: Floats) -> Floats:
    """The values spelt like a code that lie far outside the rest, or repeat far more than their neighbours."""
    values, counts = np.unique(numbers, return_counts=True)
    whole = np.flatnonzero((np.abs(values) >= 99) | (values == -1) | (values == -9))
    spelt = np.array([at for at in whole if CODE.fullmatch(f"{values[at]:.15g}")], dtype=int)
    rest = numbers[~np.isin(numbers, values[spelt])]
    if not len(spelt) or not len(rest):
        return np.empty(0)
    low, high = np.quantile(rest, [0.1, 0.9])
    codes = []
    for at in spelt:
        if values[at] in (-1, -9):
            # -1 is as often a class or a step, as in -1, 0, 1.
            is_code = rest.min() >= 0 and len(values) > NEIGHBOURS and counts[at] < len(rest)
        else:
            far = values[at] < 0 <= low or values[at] > high + SPIKE * (high - low)
            is_code = far or _spikes(counts, at)
        if is_code:
            codes.append(values[at])
    return np.array(codes)


def _zero_is_a_gap(numbers: Floats) -> bool:
    values, counts = np.unique(numbers[numbers >= 0], return_counts=True)
    if len(values) < MEASURED_VALUES or values[0] != 0 or counts[0] > MOST_ZEROS * len(numbers):
        return False
    return _spikes(counts, 0) or bool(values[1] > SPIKE * np.median(np.diff(values)))


def _spikes(counts: Ints, at: int) -> bool:
    beside = np.concatenate([counts[max(at - NEIGHBOURS, 0) : at], counts[at + 1 : at + 1 + NEIGHBOURS]])
    return bool(counts[at] >= SPIKE * np.median(beside))


def _number_columns(sheet: Sheet) -> list[Floats]:
    pairs = zip(sheet.layout.fields, sheet.numbers.T, strict=True)
    return [cells[~np.isnan(cells)] if field.kind == "number" else np.empty(0) for field, cells in pairs]
