"""The detector `date_parts`: columns that hold the year, the month or the day of a date in another."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product

import numpy as np

from cellmend.detect.context import TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal
from cellmend.profile.table import Profile
from cellmend.table import Bools, Column, Fix, Ints, Table
from cellmend.types.calendar_names import month_number
from cellmend.types.dates import DateType

# Rows tried. Of these, this many and this share must agree with their date to within a day. Fewer agree by chance.
TRIED_ROWS, LEAST_ROWS, LEAST_SHARE = 200, 16, 0.9
# Where a part is exact in fewer rows than this, the one next to the date's own is a fiscal year or the like.
EXACT = 0.99
# A part that a smaller share of its column holds is not suggested: in a long table a slip makes any number.
RAREST = 0.001

_NAMES = ("year", "month", "day")
_NOT_A_PART = -9


class DateParts:
    name = "date_parts"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        profile = table.profile
        dated = [(at, column.dates) for at, column in enumerate(profile.columns) if column.dates]
        if not dated:
            return
        sample = profile.table_counts.sample
        sample = sample.take(np.arange(len(sample))[:: 1 + len(sample) // TRIED_ROWS])
        held = {
            at: _held(sample.columns[at])
            for at, column in enumerate(profile.columns)
            if any(_as_part(text) > 0 for text in column.known.texts[:3])
        }
        for source, usual in dated:
            around, parts = _around(sample.columns[source], usual), []
            for target, name in product(held, _NAMES):
                rows = (around[name][1] > 0) & (held[target] != 0)
                agreed = (around[name] == held[target])[:, rows]
                exact, near = int(agreed[1].sum()), int(agreed.any(0).sum())
                if (
                    near >= max(LEAST_SHARE * rows.sum(), LEAST_ROWS)
                    and 2 * exact > rows.sum()
                    and len(set(held[target][rows][agreed[1]])) > 2
                ):
                    parts.append(DatePart(target, name, _spellings(profile, target), exact / rows.sum(), exact < near))
            if parts:
                yield RowCheck(SplitDate(source, usual, parts).signals)


@dataclass(frozen=True, eq=False)
class DatePart:
    """The column `target` holds the part `name`, in these `spellings`, `exact`ly in this share of the rows.

    It is `zoned` if some rows are a day out, as when the date is in another time zone.
    """

    target: int
    name: str
    spellings: dict[int, str]
    exact: float
    zoned: bool


@dataclass(frozen=True, eq=False)
class SplitDate:
    """A column of dates, and those that hold its parts."""

    source: int
    format: DateType
    parts: list[DatePart]

    def signals(self, chunk: Table) -> Iterator[Cells[Signal]]:
        source = chunk.columns[self.source]
        around = _around(source, self.format)
        held = [_held(chunk.columns[part.target]) for part in self.parts]
        broken = [self._broken(part, around[part.name], each) for part, each in zip(self.parts, held, strict=True)]
        # Two parts are seldom wrong at once, and a part that its column never holds was never meant.
        against = sum(
            wrong * (each > 0) * (2 - np.isin(around[part.name][1], list(part.spellings)))
            for part, each, wrong in zip(self.parts, held, broken, strict=True)
        )
        misdated = np.asarray(against) > 1
        names = " and ".join(chunk.names[part.target] for part in self.parts)
        rows, signal = np.flatnonzero(misdated), Signal("conflict", f"it disagrees with {names} in its row")
        yield Cells(self.source, rows, np.zeros(len(rows), int), [signal._replace(evidence="date")])
        for part, each, wrong in zip(self.parts, held, broken, strict=True):
            reason = f"{chunk.names[part.target]} is the {part.name} of {source.name} in most rows"
            # With no other part to agree with the date, the date may as well be the wrong cell.
            conflict = "part" if len(self.parts) > 1 else "only part"
            for evidence, cells in (("blank", each == 0), (conflict, each != 0)):
                rows = np.flatnonzero(wrong & ~misdated & cells)
                wanted, which = np.unique(around[part.name][1, rows], return_inverse=True)
                verb, noun = ("Fill", "blank") if evidence == "blank" else ("Replace", "cell")
                fix = Fix(f"date-parts-{verb.lower()}", verb, noun, f"with the {part.name} of {source.name}")
                signal = Signal("missing" if evidence == "blank" else "conflict", reason, fix=fix, evidence=evidence)
                truths = map(part.spellings.get, wanted.tolist())
                yield Cells(part.target, rows, which, [signal._replace(suggestion=truth) for truth in truths])

    def _broken(self, part: DatePart, around: Ints, held: Ints) -> Bools:
        broken = (around[1] > 0) & (around[1] != held)
        if any(each.zoned for each in self.parts):
            broken &= (around != held).all(0)
        return np.asarray(broken & ((np.abs(around[1] - held) > 1) | (held == 0) | (part.exact > EXACT)))


def _around(column: Column, usual: DateType) -> dict[str, Ints]:
    """Each part, by [the day before, the day, the day after] and row. 0 where the cell is not a date."""
    place: dict[date | None, int] = {}
    days = np.array([place.setdefault(usual.day(text), len(place)) for text in column.distinct()], int)[column.codes]
    parts = np.array(list(map(_neighbours, place)), np.int16).reshape(-1, 3, len(_NAMES))
    return {name: parts[:, :, at].T.take(days, axis=1) for at, name in enumerate(_NAMES)}


def _neighbours(day: date | None) -> list[tuple[int, int, int]]:
    if day is None or day in (date.min, date.max):
        return [(0, 0, 0)] * 3
    return [(each.year, each.month, each.day) for each in (day - timedelta(1), day, day + timedelta(1))]


def _held(column: Column) -> Ints:
    """The number of each row's part, which is 0 for a blank."""
    return np.array(list(map(_as_part, column.distinct())), np.int16)[column.codes]


def _spellings(profile: Profile, target: int) -> dict[int, str]:
    """The commonest text for each part."""
    column = profile.columns[target]
    return {_as_part(text): text for text in reversed(column.vocabulary.common(RAREST * column.size))}


def _as_part(text: str) -> int:
    digits = text.removesuffix(".0")
    if digits.isascii() and digits.isdigit() and len(digits) < 5:
        return int(digits) or _NOT_A_PART
    return (month_number(text) or _NOT_A_PART) if text else 0
