"""Numbers in another scale than their column's: a rent of 1.25 among rents of 1,250. They could be true."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellmend.detect.context import TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.profile.numbers import Numbers, parse, shifted
from cellmend.table import Fix
from cellmend.types.numbers import NumberType
from cellmend.wording import quote

# A wrong scale is sought where the quartiles lie within this factor, which rules out a heavy tail, and beyond a gap of
# this factor with no number in it.
TIGHT, GAP = 4, 8
# It takes this many distinct numbers in the column, and this many in the cluster, this share of which must then fit.
LEAST_NUMBERS, LEAST_SLIPS, FITTING = 30, 3, 0.9
# A cluster of this many distinct numbers has the highest score. A few could be fees or other true exceptions.
MANY_SLIPS = 15
# A cluster spans at least this part of the column's interquartile range, on a log scale.
LEAST_SPREAD = 0.1
# Per cent, thousands and millions. A cluster one decade out may be real.
POWERS = (2, 3, 6)


class ScaleCluster(NamedTuple):
    """The numbers from `low` to `high`, of which the column has `size`, fit once multiplied by 10 ** `power`."""

    low: float
    high: float
    power: int
    size: int


@dataclass(frozen=True)
class WrongScale:
    """Finds a second cluster of numbers, across an empty gap, that a power of ten moves onto the first."""

    name: str = "scale"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            numbers = column.profile.numbers
            if isinstance(column.type, NumberType) and (clusters := list(_clusters(numbers))):
                yield ValueCheck(column.position, ScaleCheck(numbers, clusters).signals)


def _clusters(numbers: Numbers) -> Iterator[ScaleCluster]:
    if not numbers.throughout or len(numbers.ordered) < LEAST_NUMBERS:
        return
    positive = numbers.ordered[numbers.ordered > 0]
    gaps = np.flatnonzero(positive[1:] > GAP * positive[:-1]) + 1
    if not len(gaps) or (middle := numbers.quantiles(0.5)[0]) <= 0:
        return
    clusters = np.split(positive, gaps)
    body = next(cluster for cluster in clusters if cluster[0] <= middle <= cluster[-1])
    lower, upper = np.quantile(body, (0.25, 0.75))
    for cluster in clusters if upper < TIGHT * lower else ():
        power = round(np.log10(middle / np.median(cluster)))
        moved = cluster * 10.0**power
        # Small whole numbers are codes or counts of their own, and long ones that do not end in zeros are IDs.
        slipped = (cluster % 1).any() if power > 0 else np.allclose(moved, np.round(moved, numbers.decimals), 1e-12)
        fitting = np.mean((moved >= body[0]) & (moved <= body[-1])) > FITTING
        # Slips are spread as their column is. Numbers that nearly agree are things of one small kind.
        spread = np.log(cluster[-1] / cluster[0]) > LEAST_SPREAD * np.log(upper / lower)
        if slipped and fitting and spread and len(cluster) >= LEAST_SLIPS and abs(power) in POWERS:
            yield ScaleCluster(cluster[0] / 2, cluster[-1] * 2, power, len(cluster))


@dataclass(frozen=True, eq=False)
class ScaleCheck:
    numbers: Numbers
    clusters: Sequence[ScaleCluster]

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        found, parsed = {}, parse(texts, self.numbers.mark)
        middle = quote(self.numbers.write(self.numbers.quantiles(0.5)[0]))
        for low, high, power, size in self.clusters:
            times = 10 ** abs(power)
            verb, side = ("Multiply", "smaller") if power > 0 else ("Divide", "larger")
            fix = Fix(f"{verb.lower()}-{times}", verb, "number", f"by {times:,}")
            reason = f"it is among numbers about {times:,} times {side} than the column's median, {middle}"
            for at in np.flatnonzero((parsed >= low) & (parsed <= high)).tolist():
                truth = self.numbers.write(shifted(parsed[at], power))
                found[texts[at]] = Signal("format", reason, truth, "replacement", fix, "cluster", size / MANY_SLIPS)
        return found
