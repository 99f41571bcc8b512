"""The detector `ranges`: slips of scale in numbers whose range depends on a category, as a lab result's on its test."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cellmend.detect.context import TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal, by_row
from cellmend.profile.numbers import shifted
from cellmend.profile.table import Profile
from cellmend.table import Fix, Floats, Table
from cellmend.wording import quote

# Categories in a column, and columns tried as categories. More takes longer.
MOST_CATEGORIES, MOST_KEYS = 40, 12
# The rows that a category needs. With fewer, its range is too uncertain to call a number out of it.
LEAST_ROWS = 15
# In powers of ten: the middle 80% of most categories must span less than this, and the whole column's twice as much.
NARROW = 0.4
# Where more of a category's numbers are powers of ten out, they are taken to be true.
MOST_SLIPS = 0.08


class Ranges:
    name = "ranges"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        profile = table.profile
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
            serial = column.novelty > 0.9 and not column.places and high - low < 2 * column.size
            if serial or not 0 < low * 10 ** (2 * NARROW) < high:
                continue
            logs = _logs(column.read_numbers(sample.columns[target]))
            for key, held in ids.items():
                bounds = np.full((profile.table_counts.radix(key), 2), np.nan)
                for value in np.flatnonzero(np.bincount(held, np.isfinite(logs)) >= LEAST_ROWS):
                    bounds[value] = _bounds(logs[(held == value) & np.isfinite(logs)])
                if np.isfinite(bounds[held, 0]).mean() > 0.5:
                    yield RowCheck(CategoryRanges(profile, key, target, bounds).signals)
                    break


@dataclass(frozen=True, eq=False)
class CategoryRanges:
    """By the id of a value of `key`: the logs of the bounds of the middle 80% of `target`, or NaN."""

    profile: Profile
    key: int
    target: int
    bounds: Floats

    def signals(self, chunk: Table) -> list[Cells[Signal]]:
        column, keys = self.profile.columns[self.target], chunk.columns[self.key]
        numbers = column.read_numbers(chunk.columns[self.target])
        logs, (low, high) = _logs(numbers), self.bounds[self.profile.columns[self.key].vocabulary.encode(keys)].T
        power = _powers(logs, low, high)
        rows = np.flatnonzero(power)
        said = {}
        for row, key in zip(rows.tolist(), keys.read(rows), strict=True):
            span = " and ".join(column.numbers.write(round(10 ** bound[row], column.places)) for bound in (low, high))
            # A number that is ten times the usual one may be a real extreme.
            evidence = "tenfold" if abs(power[row]) == 1 else "hundredfold"
            said[row] = Signal(
                "outlier",
                f"most rows with {keys.name} {quote(key)} have {column.name} between {span}",
                column.numbers.write(shifted(numbers[row], power[row])),
                fix=Fix(f"ranges-{evidence}", "Rescale", "number", f"to the range of their {keys.name}"),
                evidence=evidence,
            )
        return [by_row(self.target, said)]


def _bounds(logs: Floats) -> tuple[float, float]:
    """NaN for a category whose range is wide, or that has a tail: many far numbers, or some that no slip explains."""
    low, high = np.sort(logs)[[len(logs) // 10, -1 - len(logs) // 10]]
    far, slips = np.abs(logs - (low + high) / 2) > NARROW, _powers(logs, low, high) != 0
    tailed = slips.mean() > MOST_SLIPS or 2 * (far & ~slips).sum() > slips.sum() > 0
    return (np.nan, np.nan) if high - low > NARROW or tailed else (low, high)


def _powers(logs: Floats, low: Floats, high: Floats) -> Floats:
    """The power of ten that brings each number close to its bounds, or 0."""
    middle = (low + high) / 2
    power = np.round(middle - logs)
    return np.where(np.abs(logs + power - middle) <= high - low, power, 0)


def _logs(numbers: Floats) -> Floats:
    return np.asarray(np.log10(np.where(numbers > 0, numbers, np.nan)))
