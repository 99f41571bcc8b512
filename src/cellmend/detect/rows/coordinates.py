"""Points whose latitude and longitude are exchanged, or have lost a sign."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal, by_row
from cellmend.detect.rows.context_keys import UsualKinds, nearby
from cellmend.table import Bools, Fix, Floats, Table
from cellmend.types.coordinate import LatitudeType, LongitudeType
from cellmend.types.country import CountryType
from cellmend.types.state import StateType
from cellmend.wording import quote, slug

# A region reaches this many median distances from its middle, and a stray point lies this many times further out.
REACH, STRAY = 3, 2
# A stray point is also this many degrees away. Less, and true points across the equator or Greenwich look negated.
FEWEST_DEGREES = 12
# The least reach in degrees, for a place whose rows all have one point.
LEAST_REACH = 0.3
# The points that a region needs.
FEWEST_POINTS = 5
# A column names places if it brings the points this much nearer their middles, and covers this share of the rows.
TIGHTER, COVERED = 0.5, 0.5
# Without a place to go by, a point this many reaches away counts as far. Nearer ones are more often true.
FAR = 15

_DEGREES = re.compile(r"-?(1[0-7]|[0-9])?[0-9][.,][0-9]{3,}")
# What undoes each slip: whether the two are exchanged, and then the sign of each.
_SLIPS = ((True, 1, 1), (False, 1, -1), (False, -1, 1), (False, -1, -1), (True, 1, -1))


@dataclass(frozen=True)
class Coordinates:
    name: str = "coordinates"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        latitudes = [each.position for each in table.columns if isinstance(each.type, LatitudeType)]
        longitudes = [each.position for each in table.columns if isinstance(each.type, LongitudeType)]
        named = list(zip(latitudes, longitudes, strict=True)) if len(latitudes) == len(longitudes) else []
        places = [each.position for each in table.columns if isinstance(each.type, CountryType | StateType)]
        # Columns of other names are taken for coordinates only if a country or a state bears that out.
        degrees = [each.position for each in table.columns if _in_degrees(each)] if places and not named else []
        for pair in named or [(one, other) for one, other in pairwise(degrees) if other == one + 1]:
            if check := PointCheck.of(table, pair, places, bool(named)):
                yield RowCheck(check.signals)


def _in_degrees(column: ColumnContext) -> bool:
    texts = list(islice(column.counts, 4 * FEWEST_POINTS))
    return sum(bool(_DEGREES.fullmatch(text)) for text in texts) > max(len(texts) / 2, FEWEST_POINTS)


def _points(rows: Table, pair: tuple[int, int]) -> Floats:
    """By [row, axis], with NaN for what is no number."""
    columns = [rows.columns[at] for at in pair]
    numbers = (
        each.values.str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()[each.codes] for each in columns
    )
    points = np.column_stack(list(numbers))
    return np.where(np.abs(points) <= 360, points, np.nan)


class Region(NamedTuple):
    middle: Floats
    reach: float

    @classmethod
    def of(cls, points: Floats) -> Self:
        middle = np.median(points, axis=0)
        return cls(middle, max(REACH * float(np.median(np.hypot(*(points - middle).T))), LEAST_REACH))

    def distances(self, points: Floats) -> Floats:
        return np.asarray(np.hypot(*(points - self.middle).T))

    def strays(self, points: Floats) -> Bools:
        return self.distances(points) > max(STRAY * self.reach, FEWEST_DEGREES)


def _regions(sample: Table, key: int, points: Floats, valid: Bools) -> tuple[dict[str, Region], float]:
    """The region of each place that a column names, and their mean reach: infinite if they cover too few rows."""
    column = sample.columns[key]
    sizes = np.bincount(column.codes[valid], minlength=len(column.values))
    codes = [code for code in np.flatnonzero(sizes >= FEWEST_POINTS) if column.distinct()[code]]
    if not codes or sizes[codes].sum() < COVERED * valid.sum():
        return {}, np.inf
    regions = {column.distinct()[code]: Region.of(points[valid & (column.codes == code)]) for code in codes}
    return regions, float(np.average([each.reach for each in regions.values()], weights=sizes[codes]))


@dataclass(frozen=True, eq=False)
class PointCheck:
    """`regions` are by the text in the `key` column. With no key, there is one for the whole table."""

    pair: tuple[int, int]
    key: int | None
    regions: Mapping[str, Region]
    kinds: UsualKinds

    @classmethod
    def of(cls, table: TableContext, pair: tuple[int, int], places: list[int], named: bool) -> Self | None:
        sample = table.profile.table_counts.sample
        points = _points(sample, pair)
        valid = np.asarray(~np.isnan(points).any(1) & points.any(1))
        if valid.sum() < FEWEST_POINTS:
            return None
        whole = Region.of(points[valid])
        # Every slip puts a point on the other side of zero, or of the diagonal, from the rest of its region.
        sides = np.sign(np.column_stack([points, np.diff(np.abs(points))]))[valid]
        if len(sample) == table.profile.table_counts.size and (sides == sides[0]).all():
            return None
        keys = [at for at in {*nearby(table, pair[0]), *places} if at not in pair] if named else places
        found = {at: _regions(sample, at, points, valid) for at in sorted(keys)}
        limits = {at: TIGHTER * whole.reach if at not in places or not named else 360 for at in found}
        key = min((at for at in found if found[at][1] < limits[at]), key=lambda at: found[at][1], default=None)
        if key is None and not named:
            return None
        regions = {"": whole} if key is None else found[key][0]
        usual = valid & ~whole.strays(points) if key is None else valid
        return cls(pair, key, regions, UsualKinds.of(table, pair[0], usual))

    def signals(self, chunk: Table) -> Iterator[Cells[Signal]]:
        points, said = _points(chunk, self.pair), list[dict[int, Signal]](({}, {}))
        names, codes = [""], np.zeros(len(chunk), int)
        if self.key is not None:
            names, codes = chunk.columns[self.key].distinct(), chunk.columns[self.key].codes
        unknown = Region(np.full(2, np.nan), np.nan)
        regions = [self.regions.get(name, unknown) for name in names]
        middles, reaches = (np.array([each[part] for each in regions])[codes] for part in (0, 1))
        distances = np.hypot(*(points - middles.reshape(-1, 2)).T)
        strays = (distances > np.maximum(STRAY * reaches, FEWEST_DEGREES)) & ~self.kinds.strangers(chunk)
        rows = np.flatnonzero(strays)
        for row, *texts in zip(rows.tolist(), *(chunk.columns[at].read(rows) for at in self.pair), strict=True):
            region = regions[codes[row]]
            apart = [region.distances(points[row, :: -1 if swap else 1] * signs) for swap, *signs in _SLIPS]
            if min(apart) <= region.reach:
                slip, far = _SLIPS[int(np.argmin(apart))], distances[row] > FAR * region.reach
                for cells, signal in zip(said, self._undo(chunk, texts, slip, names[codes[row]], far), strict=True):
                    cells.update({row: signal} if signal else {})
        return map(by_row, self.pair, said)

    def _undo(
        self, chunk: Table, texts: list[str], slip: tuple[bool, int, int], place: str, far: bool
    ) -> Iterator[Signal | None]:
        swap, *signs = slip
        one, other = (chunk.names[at] for at in self.pair)
        moved = zip(texts[::-1] if swap else texts, signs, strict=True)
        new = [text if sign > 0 else text[1:] if text[0] == "-" else f"-{text.lstrip('+')}" for text, sign in moved]
        impossible = abs(float(texts[0].replace(",", "."))) > 90 > abs(self.regions[place].middle[0])
        evidence = "impossible" if impossible else "place" if place else "far" if far else "near"
        sure = evidence in ("impossible", "place") or (swap and far)
        name = f"{slug(one)}:{'exchanged' if swap else 'signs'}-{evidence}"
        fix = Fix(
            name,
            f"Exchange {one} and {other} in" if swap else f"Restore the sign of {one} or {other} in",
            "row",
            "",
            True,
        )
        others = f"the other points of {quote(place)}" if place else "the other points"
        reason = f"this point lies far from {others}, and ({', '.join(new)}) lies among them"
        kind = f"{'swap' if swap else 'sign'} {evidence}"
        for text, truth in zip(texts, new, strict=True):
            signal = Signal(
                "misplaced" if swap else "outlier", reason, truth, "correction" if sure else "replacement", fix, kind
            )
            yield signal if truth != text else None
