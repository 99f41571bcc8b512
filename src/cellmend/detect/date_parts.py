"""Columns that hold the year, the month or the day of a date in another."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

import numpy as np

from cellmend.detect.legacy import Opinion, Opinions
from cellmend.profile.dates import MONTH_NUMBERS, DateFormat
from cellmend.profile.table import Profile
from cellmend.table import Bools, Column, Ints, Table

# Of the rows tried, this many and this share must agree with their date to within a day, and the next share exactly.
ROWS, LEAST_ROWS, LEAST_SHARE, MOSTLY_EXACT = 200, 16, 0.9, 0.6
# Where a part is exact in fewer rows than this, the one next to the date's own is a fiscal year or the like.
EXACT = 0.99
# The chance that a break is an error, where at least this share of the rows agree and where fewer do.
FIRM_SHARE, FIRM, LOOSE = 0.97, 0.85, 0.7
# A part that a smaller share of its column holds is not suggested.
RAREST = 0.001
# A column of longer values holds more than a part of a date.
LONGEST = 10

_NAMES = ("year", "month", "day")
_NOT_A_PART = -9


@dataclass(frozen=True, eq=False)
class Part:
    """The column `target` holds the part `name`, in these `spellings`: `exact`ly, and to within a day in `share`."""

    target: int
    name: str
    spellings: dict[int, str]
    exact: float
    share: float


@dataclass(frozen=True, eq=False)
class DateParts:
    source: int
    format: DateFormat
    parts: list[Part]

    @classmethod
    def find(cls, profile: Profile) -> Iterator[Self]:
        dated = [(at, column.dates) for at, column in enumerate(profile.columns) if column.dates]
        if not dated:
            return
        sample = profile.table_counts.sample
        sample = sample.take(np.arange(len(sample))[:: 1 + len(sample) // ROWS])
        short = [at for at, column in enumerate(profile.columns) if column.summary["length"] < LONGEST]
        held = {at: _held(sample.columns[at]) for at in short}
        for source, usual in dated:
            around, parts = _around(sample.columns[source], usual), []
            for target, name in ((target, name) for target in short for name in _NAMES):
                rows = (around[name][1] > 0) & (held[target] != 0)
                agreed = (around[name] == held[target])[:, rows]
                exact, near = int(agreed[1].sum()), int(agreed.any(0).sum())
                if (
                    near >= max(LEAST_SHARE * rows.sum(), LEAST_ROWS)
                    and exact >= MOSTLY_EXACT * rows.sum()
                    and len(set(held[target][rows][agreed[1]])) > 2
                ):
                    spellings = _spellings(profile, target)
                    parts.append(Part(target, name, spellings, exact / rows.sum(), near / rows.sum()))
            if parts:
                yield cls(source, usual, parts)

    def opinions(self, chunk: Table) -> list[Opinions]:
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
        rows, opinion = np.flatnonzero(misdated), Opinion(LOOSE, "conflict", f"it disagrees with {names} in its row")
        found = [Opinions(self.source, rows, np.zeros(len(rows), int), [opinion])]
        for part, wrong in zip(self.parts, broken, strict=True):
            rows = np.flatnonzero(wrong & ~misdated)
            wanted, which = np.unique(around[part.name][1, rows], return_inverse=True)
            chance = FIRM if part.share >= FIRM_SHARE else LOOSE
            reason = f"{chunk.names[part.target]} is the {part.name} of {source.name} in {part.exact:.0%} of the rows"
            truths = map(part.spellings.get, wanted.tolist())
            opinions = [
                Opinion(chance, "conflict", reason, truth, chance * part.exact * bool(truth)) for truth in truths
            ]
            found.append(Opinions(part.target, rows, which, opinions))
        return found

    def _broken(self, part: Part, around: Ints, held: Ints) -> Bools:
        broken = (around[1] > 0) & (around[1] != held)
        if any(each.exact < each.share for each in self.parts):  # The date is in another time zone than its parts.
            broken &= (around != held).all(0)
        return np.asarray(broken & ((np.abs(around[1] - held) > 1) | (part.exact > EXACT)))


def _around(column: Column, usual: DateFormat) -> dict[str, Ints]:
    """Each part, by [the day before, the day, the day after] and row. 0 where the cell is not a date."""
    place: dict[date | None, int] = {}
    days = np.array([place.setdefault(usual.read(text), len(place)) for text in column.distinct()], int)[column.codes]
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
    """The commonest text for each part. In a long table a slip makes any number, so the rarest are left out."""
    column = profile.columns[target]
    return {_as_part(text): text for text in reversed(column.vocabulary.common(RAREST * column.size))}


def _as_part(text: str) -> int:
    digits = text.removesuffix(".0")
    if digits.isascii() and digits.isdigit() and len(digits) < 5:
        return int(digits) or _NOT_A_PART
    return MONTH_NUMBERS.get(text.lower(), _NOT_A_PART) if text else 0
