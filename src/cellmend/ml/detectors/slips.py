"""Numbers in the wrong unit, such as grams among kilograms: a mixture of the column and its shifts by powers of ten.

A shift moves both a number's size and the place of its last digit. The second tells 1,300 (from 1.3) from a large
value that is real, such as 1,287.4.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.ml.detectors.codes import codes_in
from cellmend.ml.detectors.found import Found
from cellmend.ml.sheet import Sheet
from cellmend.table import Bools, Floats, Ints

# A tenth is left out: it cannot be told from the small values that most columns have.
POWERS = np.array([0, 1, 2, 3, 4, 6, -2, -3, -6])
# A shift shows in the sizes if it is this many times their spread, and otherwise only in the last digits, if values
# have this many digits on average.
APART = 3.5
DIGITS = 2.2
# A shift keeps a number's digits. Values that average this many more or fewer than the rest are a tail, not a shift.
UNLIKE = 0.3
# The least spread, so that a nearly constant column does not make a slip of everything else.
TIGHTEST = 0.1
# Degrees of freedom of the sizes' t distribution. Fewer protect long tails, and miss more slips.
TAILS = 4
# The share of a column that must be in another unit before any cell is said to be.
LEAST_SHARE = 0.005
SURE = 0.7
MIN_VALUES = 20
PLACES = 40
ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Units:
    """One column: where its sizes lie, where its last digits fall, and the share of it at each power."""

    centre: float
    spread: float
    places: Floats
    shares: Floats
    codes: Floats

    @classmethod
    def learn(cls, numbers: Floats) -> Self | None:
        codes = codes_in(numbers[~np.isnan(numbers)])
        numbers = numbers[_measured(numbers, codes)]
        if len(numbers) < MIN_VALUES:
            return None
        sizes = np.log10(np.abs(numbers))
        centre = float(np.median(sizes))
        spread = max(1.4826 * float(np.median(np.abs(sizes - centre))), TIGHTEST)
        values, counts = np.unique(numbers, return_counts=True)
        sizes, last = np.log10(np.abs(values)), _last_place(values)
        digits = np.floor(sizes + 1e-9) - last + 1
        visible = (np.abs(POWERS) >= APART * spread) | (np.average(digits, weights=counts) >= DIGITS)
        shares = np.where(POWERS == 0, 1, 0.01 * visible)
        # At first only the values near the centre say where last digits fall.
        weights = (counts * (np.abs(sizes - centre) <= 2 * spread))[:, None] * (POWERS == 0)
        for _ in range(ROUNDS):
            places = np.bincount(_unshifted(last).ravel(), weights.ravel(), 2 * PLACES + 1) + 0.1
            weights = counts[:, None] * cls(centre, spread, places, shares, codes)._posterior(sizes, last)
            shares = weights.sum(axis=0) / len(numbers)
        members = weights.sum(axis=0) + 1e-9
        lengths = digits @ weights / members
        noise = 2 * np.sqrt(np.average((digits - lengths[0]) ** 2, weights=counts) / members)
        shares = np.where(
            (shares >= LEAST_SHARE) & (np.abs(lengths - lengths[0]) <= np.maximum(noise, UNLIKE)), shares, 0
        )
        return cls(centre, spread, places, shares, codes) if shares[0] > 0.5 and shares[1:].any() else None

    def mend(self, numbers: Floats) -> Floats:
        rows = np.flatnonzero(_measured(numbers, self.codes))
        values, inverse = np.unique(numbers[rows], return_inverse=True)
        posterior = self._posterior(np.log10(np.abs(values)), _last_place(values))
        powers = np.where(1 - posterior[:, 0] > SURE, POWERS[posterior.argmax(axis=1)], 0)
        for at in np.flatnonzero(powers):
            values[at] = float(f"{values[at] / 10.0 ** powers[at]:.12g}")
        mended = numbers.copy()
        mended[rows] = values[inverse]
        return mended

    def _posterior(self, sizes: Floats, last: Ints) -> Floats:
        distance = (sizes[:, None] - POWERS - self.centre) / self.spread
        joint = self.shares * (1 + distance**2 / TAILS) ** (-(TAILS + 1) / 2) * self.places[_unshifted(last)]
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Slips:
    units: tuple[Units | None, ...]

    @classmethod
    def fit(cls, sheet: Sheet, seed: int) -> Self:
        pairs = zip(sheet.layout.fields, sheet.numbers.T, strict=True)
        return cls(tuple(Units.learn(cells) if field.kind == "number" else None for field, cells in pairs))

    def __call__(self, sheet: Sheet) -> Found:
        pairs = zip(self.units, sheet.numbers.T, strict=True)
        mended = np.column_stack([units.mend(cells) if units else cells for units, cells in pairs])
        flags = (mended != sheet.numbers) & ~np.isnan(mended)
        return Found.cells(flags, sheet.put(flags, mended, ""))


def _measured(numbers: Floats, codes: Floats) -> Bools:
    return np.asarray(~np.isnan(numbers) & (numbers != 0) & ~np.isin(numbers, codes))


def _last_place(values: Floats) -> Ints:
    """The power of ten of each value's last digit that is not zero, among its first seven.

    >>> _last_place(np.array([1300, 1.3, -478])).tolist()
    [2, -1, 0]
    """
    lowest = np.floor(np.log10(np.abs(values))).clip(-PLACES, PLACES) - 6
    digits = np.round(np.abs(values) / 10.0**lowest)
    return np.asarray(lowest + sum(digits % 10**zeros == 0 for zeros in range(1, 8)), dtype=int)


def _unshifted(last: Ints) -> Ints:
    return np.asarray((last[:, None] - POWERS).clip(-PLACES, PLACES) + PLACES)
