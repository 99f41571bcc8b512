"""Numbers in the wrong unit, such as grams among kilograms: a mixture of the column and its multiples by a few factors.

A factor moves a number's size, away from what its column or the rest of its row predicts. It also shows in the digits:
1,300 (from 1.3) and 177.8 (from 70 inches) are unlike a large value that is real, such as 1,287.4.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.stats import entropy

from cellmend.ml.detectors.codes import codes_in
from cellmend.ml.detectors.found import Found
from cellmend.ml.detectors.sizes import Sizes, spread_of
from cellmend.ml.imputation import Imputer
from cellmend.ml.sheet import Sheet
from cellmend.table import Bools, Floats, Ints

# A tenth is left out: it cannot be told from the small values that most columns have.
DECIMAL = (10, 100, 1e3, 1e4, 1e6, 1e-2, 1e-3, 1e-6)
# Months, hours, minutes and seconds; and centimetres, pounds, kilometres and feet.
TIMES = (12, 24, 60, 3600)
MEASURES = (2.54, 2.20462, 1.609344, 0.3048)
# These leave a trail of digits, and are believed only where undoing them removes it.
FRACTIONAL = (*MEASURES, *(1 / factor for factor in (*TIMES, *MEASURES)))
FACTORS = np.array([1, *DECIMAL, *TIMES, *FRACTIONAL])
# A factor shows in the sizes if it moves them by this many times their spread, and otherwise only in the digits.
APART = 3.0
# Zeros at the end are evidence if values have this many digits on average.
DIGITS = 2.2
# Digits past these are not read, and a value that has them all was never rounded.
READ = 7
# Mended values that average this many digits more or fewer than the rest were a tail, not a slip.
UNLIKE = 0.3
# The rest of the row is consulted where it leaves no more than this share of a column's spread.
EXPLAINED = 0.7
# The share of a column, and the count, that must be in another unit before any cell is said to be.
LEAST_SHARE, LEAST_CELLS = 0.005, 3
SURE = 0.7
MIN_VALUES = 20
TRAINING_ROWS = 5000
PLACES = 40
ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Readings:
    """By value and factor, what the value was before: its log size, and the power of ten of its last digit."""

    sizes: Floats
    last: Ints

    @classmethod
    def of(cls, numbers: Floats, factors: Floats) -> Self:
        values, inverse = np.unique(np.abs(numbers), return_inverse=True)
        sizes = (np.log10(values)[:, None] - np.log10(factors)).clip(READ - PLACES, PLACES)
        lowest = np.floor(sizes + 1e-9) - READ + 1
        digits = np.round(10 ** (sizes - lowest)).astype(int)
        last = lowest.astype(int) + sum(digits % 10**zeros == 0 for zeros in range(1, READ))
        return cls(sizes[inverse], last[inverse])

    @property
    def digits(self) -> Ints:
        return np.asarray(np.floor(self.sizes + 1e-9).astype(int) - self.last + 1)

    def rounding(self, to_digits: bool) -> Ints:
        """A column is rounded either to a place, as prices are, or to a number of digits, as 0.25 and 25 are."""
        return self.digits if to_digits else self.last + PLACES


@dataclass(frozen=True, eq=False)
class Units:
    """One column: how its sizes lie about those expected, how it is rounded, and the share of it at each factor."""

    sizes: Sizes
    to_digits: bool
    roundings: Floats
    factors: Floats
    shares: Floats

    @classmethod
    def learn(cls, numbers: Floats, expected: Floats) -> Self | None:
        """Expectation-maximisation. None if nothing is in another unit."""
        if len(numbers) < MIN_VALUES:
            return None
        read = Readings.of(numbers, FACTORS)
        offsets = read.sizes[:, 0] - expected
        sizes = Sizes.learn(offsets)
        # At first only the values near the centre say how the column is rounded.
        near = np.abs(offsets - sizes.centre) <= 2 * sizes.spread
        to_digits = _entropy(read.rounding(True)[near, 0]) < _entropy(read.rounding(False)[near, 0])
        zeros_tell = read.digits[near, 0].mean() >= DIGITS and not to_digits
        # People round to dozens and to hours, so those factors show in the sizes or not at all.
        visible = np.abs(np.log10(FACTORS)) >= APART * sizes.spread
        visible |= np.isin(FACTORS, FRACTIONAL) | (np.isin(FACTORS, DECIMAL) & zeros_tell)
        factors, shares = FACTORS, np.where(FACTORS == 1, 1, 0.01 * visible)
        weights = near[:, None] * (FACTORS == 1.0)
        for _ in range(ROUNDS):
            roundings = np.bincount(read.rounding(to_digits).ravel(), weights.ravel(), 2 * PLACES + 1) + 0.1
            weights = cls(sizes, to_digits, roundings, factors, shares)._posterior(read, expected)
            shares = weights.mean(axis=0)
            kept = (shares >= LEAST_SHARE / 2) | (factors == 1)
            factors, shares, weights = factors[kept], shares[kept], weights[:, kept]
            read = Readings(read.sizes[:, kept], read.last[:, kept])
        kept = (shares >= LEAST_SHARE) & _believable(read.digits, weights, factors, read.digits[near, 0].std())
        slipped = (weights[:, kept][:, 1:].sum(axis=1) > SURE).sum()
        if shares[0] <= 0.5 or slipped < max(LEAST_SHARE * len(numbers), LEAST_CELLS):
            return None
        return cls(sizes, to_digits, roundings, factors[kept], shares[kept])

    def mend(self, numbers: Floats, expected: Floats) -> Floats:
        read = Readings.of(numbers, self.factors)
        posterior = self._posterior(read, expected)
        mended = numbers.copy()
        for row in np.flatnonzero(1 - posterior[:, 0] > SURE):
            mended[row] = float(f"{numbers[row] / self.factors[posterior[row].argmax()]:.{READ}g}")
        return mended

    def _posterior(self, read: Readings, expected: Floats) -> Floats:
        density = self.sizes.density(read.sizes - expected[:, None])
        # A rounded value stands for all the sizes that round to it.
        width = 10.0 ** (read.last - read.sizes)
        joint = density * width * self.roundings[read.rounding(self.to_digits)]
        return np.asarray(self.shares * joint / (joint @ self.shares)[:, None])


@dataclass(frozen=True, eq=False)
class Slips:
    """Each column is judged `alone`. Then those that the rest of the row predicts well are judged again, `in_row`."""

    codes: tuple[Floats, ...]
    alone: dict[int, Units]
    imputer: Imputer | None
    in_row: dict[int, Units]

    @classmethod
    def fit(cls, sheet: Sheet, seed: int) -> Self:
        codes = tuple(codes_in(cells[~np.isnan(cells)]) for cells in sheet.numbers.T)
        sheet = sheet.sample(TRAINING_ROWS, seed)
        numbers = _measured(sheet, codes)
        columns = [at for at, field in enumerate(sheet.layout.fields) if field.kind == "number"]
        alone = _learn(numbers, np.zeros_like(numbers), columns)
        sizes = _sizes(sheet, _mend(numbers, np.zeros_like(numbers), alone))
        wide = [at for at in columns if spread_of(sizes.numbers[:, at]) * APART > 1]
        if not wide:
            return cls(codes, alone, None, {})
        imputer = Imputer.fit(sizes, np.zeros(numbers.shape, dtype=bool))
        expected = imputer.predict(sizes).numbers
        left = sizes.numbers - expected
        explained = [at for at in wide if spread_of(left[:, at]) <= EXPLAINED * spread_of(sizes.numbers[:, at])]
        in_row = _learn(numbers, expected, explained)
        return cls(codes, alone, imputer if in_row else None, in_row)

    def __call__(self, sheet: Sheet) -> Found:
        numbers = _measured(sheet, self.codes)
        mended = _mend(numbers, np.zeros_like(numbers), self.alone)
        if self.imputer:
            again = _mend(numbers, self.imputer.predict(_sizes(sheet, mended)).numbers, self.in_row)
            mended[:, list(self.in_row)] = again[:, list(self.in_row)]
        flags = (mended != numbers) & ~np.isnan(mended)
        return Found.cells(flags, sheet.put(flags, mended, ""))


def _measured(sheet: Sheet, codes: tuple[Floats, ...]) -> Floats:
    """The numbers that have a unit: NaN in place of zeros and codes."""
    pairs = zip(sheet.numbers.T, codes, strict=True)
    return np.column_stack([np.where(np.isin(cells, [0, *listed]), np.nan, cells) for cells, listed in pairs])


def _sizes(sheet: Sheet, numbers: Floats) -> Sheet:
    return replace(sheet, numbers=np.log10(np.abs(numbers)))


def _learn(numbers: Floats, expected: Floats, columns: list[int]) -> dict[int, Units]:
    filled = ~np.isnan(numbers)
    learnt = {at: Units.learn(numbers[filled[:, at], at], expected[filled[:, at], at]) for at in columns}
    return {at: units for at, units in learnt.items() if units}


def _mend(numbers: Floats, expected: Floats, columns: dict[int, Units]) -> Floats:
    mended = numbers.copy()
    for at, units in columns.items():
        cells = ~np.isnan(numbers[:, at]), at
        mended[cells] = units.mend(numbers[cells], expected[cells])
    return mended


def _believable(digits: Ints, weights: Floats, factors: Floats, deviation: float) -> Bools:
    """For each factor: whether undoing it leaves values as long as the rest, and removes a fraction's trail."""
    members = weights.sum(axis=0) + 1e-9
    lengths = (digits * weights).sum(axis=0) / members
    alike = np.abs(lengths - lengths[0]) <= np.maximum(3 * deviation / np.sqrt(members), UNLIKE)
    shortened = digits[:, 0] @ weights / members > lengths + 1
    return np.asarray(alike & (shortened | ~np.isin(factors, FRACTIONAL)))


def _entropy(codes: Ints) -> float:
    return float(entropy(np.bincount(codes)))
