"""Numbers whose usual range depends on a category, as a lab result does on its test: find the slips of scale."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.detect.legacy import Opinion, Opinions
from cellmend.detect.protocol import by_row
from cellmend.profile.numbers import shifted
from cellmend.profile.table import Profile
from cellmend.table import Floats, Table
from cellmend.wording import quote

# Categories tried in a column, columns tried as categories, and the rows that a category needs.
MOST_CATEGORIES, MOST_KEYS, LEAST_ROWS = 40, 12, 15
# In decades: a category's middle 80% must span less than this, and the whole column's at least twice as much.
TIGHT = 0.4
# The share of the rows that such categories must cover.
COVERED = 0.6
# That a number two or more decades out of its range is a slip.
CHANCE = 0.8


@dataclass(frozen=True, eq=False)
class Ranges:
    """By the id of a value of `key`: the logs of the bounds of the middle 80% of `target`, or NaN."""

    profile: Profile
    key: int
    target: int
    bounds: Floats

    @classmethod
    def find(cls, profile: Profile) -> Iterator[Self]:
        sample, columns = profile.table_counts.sample, profile.columns
        keys = [
            at
            for at, column in enumerate(columns)
            if not column.numbers.prevail and 2 < len(column.known.texts) <= MOST_CATEGORIES
        ]
        ids = {key: columns[key].vocabulary.encode(sample.columns[key]) for key in keys[:MOST_KEYS]}
        for target, column in enumerate(columns if keys else ()):
            if not column.numbers.throughout or len(column.numbers.ordered) < LEAST_ROWS:
                continue
            low, high = column.numbers.quantiles(0.1, 0.9)
            if not 0 < low * 10 ** (2 * TIGHT) < high:
                continue
            logs = _logs(column.read_numbers(sample.columns[target]))
            for key, held in ids.items():
                bounds = np.full((profile.table_counts.radix(key), 2), np.nan)
                for value in np.flatnonzero(np.bincount(held, np.isfinite(logs)) >= LEAST_ROWS):
                    bounds[value] = np.nanquantile(logs[held == value], [0.1, 0.9])
                bounds[np.diff(bounds)[:, 0] > TIGHT] = np.nan
                if np.isfinite(bounds[held, 0]).mean() > COVERED:
                    yield cls(profile, key, target, bounds)
                    break

    def opinions(self, chunk: Table) -> list[Opinions]:
        column, keys = self.profile.columns[self.target], chunk.columns[self.key]
        numbers = column.read_numbers(chunk.columns[self.target])
        logs, (low, high) = _logs(numbers), self.bounds[self.profile.columns[self.key].vocabulary.encode(keys)].T
        power, slack = np.round((low + high) / 2 - logs), (high - low) / 2
        rows = np.flatnonzero((np.abs(power) >= 1) & (np.abs(logs + power - (low + high) / 2) <= 2 * slack))
        opinions = {}
        for row, key in zip(rows.tolist(), keys.read(rows), strict=True):
            span = f"{10 ** low[row]:.3g} and {10 ** high[row]:.3g}"
            reason = f"most rows with {keys.name} {quote(key)} have {chunk.names[self.target]} between {span}"
            truth = column.numbers.write(shifted(numbers[row], power[row]))
            # One decade out may be a real extreme.
            chance = CHANCE if abs(power[row]) > 1 else CHANCE / 2
            opinions[row] = Opinion(chance, "outlier", reason, truth, chance)
        return [by_row(self.target, opinions)]


def _logs(numbers: Floats) -> Floats:
    return np.asarray(np.log10(np.where(numbers > 0, numbers, np.nan)))
