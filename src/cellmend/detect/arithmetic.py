"""Columns that are computed from others: a sum, a product, or a part of a date."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA, Hamming

from cellmend.detect.verdicts import Opinion, Opinions, by_row
from cellmend.profile.dates import MONTH_NUMBERS, DateFormat
from cellmend.profile.numbers import decimals
from cellmend.profile.table import Profile
from cellmend.table import Column, Floats, Table

# A relation must hold in this share of the rows where it says something, and in this many with different results.
LEAST_SHARE, LEAST_RESULTS = 0.8, 8
# Below this share the exceptions may be meant (a discount, a fiscal year), and only a slip of the pen is reported.
FIRM_SHARE = 0.97
# The most that is believed of a break that no keying slip explains, or that blames a value of this many rows.
UNEXPLAINED, USUAL_ROWS = 0.7, 3
# Rows on which every relation is tried first, rows on which the survivors are measured, and columns searched.
FIRST_ROWS, MEASURED_ROWS, MOST_COLUMNS = 16, 1_000, 40


@dataclass(frozen=True, eq=False)
class Equation:
    """The column `columns[2]` is the sum or the product of the other two, to within `tolerance`."""

    profile: Profile
    columns: tuple[int, int, int]
    sign: str
    tolerance: float
    share: float

    @classmethod
    def find(cls, profile: Profile) -> Iterator[Self]:
        numeric = [
            at
            for at, column in enumerate(profile.columns)
            if column.numbers.share > 0.7 and len(column.numbers.ordered) > 2
        ][:MOST_COLUMNS]
        sample = profile.census.sample
        if len(numeric) < 3 or len(sample) < FIRST_ROWS:
            return
        numbers = np.array(
            [
                profile.columns[at].read_numbers(sample.columns[at])[:: 1 + len(sample) // MEASURED_ROWS]
                for at in numeric
            ]
        )
        # A result may be rounded to the last place that its column shows.
        places = [
            max(decimals(text, column.numbers.mark) for text in column.known.texts[:30])
            for column in (profile.columns[at] for at in numeric)
        ]
        tolerances = 0.51 * 10.0 ** -np.minimum(places, 6)
        few = numbers[:, :: max(numbers.shape[1] // FIRST_ROWS, 1)]
        found: set[frozenset[int]] = set()
        for sign, operate in (("+", np.add), ("x", np.multiply)):
            results = operate(few[:, None], few[None, :])
            for c in range(len(numeric)):
                close = (np.abs(results - few[c]) <= tolerances[c]).mean(-1) > LEAST_SHARE / 2
                for a, b in np.argwhere(np.triu(close, 1)).tolist():
                    neutral = float(sign == "x")
                    telling = (
                        np.isfinite(numbers[[a, b, c]]).all(0)
                        & (numbers[[a, b]] != neutral).all(0)
                        & (numbers[[a, b]] != 0).all(0)
                    )
                    holds = telling & (np.abs(operate(numbers[a], numbers[b]) - numbers[c]) <= tolerances[c] * 1.0001)
                    share = holds.sum() / max(telling.sum(), 1)
                    varied = len(np.unique(np.round(numbers[c][holds] / tolerances[c] / 10))) >= LEAST_RESULTS / 2
                    if (
                        c not in (a, b)
                        and share >= LEAST_SHARE
                        and varied
                        and holds.sum() >= 2 * LEAST_RESULTS
                        and frozenset((a, b, c)) not in found
                    ):
                        found.add(frozenset((a, b, c)))
                        yield cls(
                            profile, (numeric[a], numeric[b], numeric[c]), sign, float(tolerances[c]), float(share)
                        )

    def opinions(self, chunk: Table) -> list[Opinions]:
        held = np.array([self.profile.columns[at].read_numbers(chunk.columns[at]) for at in self.columns])
        a, b, c = held
        with np.errstate(all="ignore"):
            implied = np.array([c - b, c - a, a + b] if self.sign == "+" else [c / b, c / a, a * b])
            # Rounded terms add up to a result that is a last place out.
            broken = np.abs(implied[2] - c) > 4 * self.tolerance + 1e-9 * np.abs(c)
        rows = np.flatnonzero(broken | (np.isnan(held).sum(0) == 1))
        names = [chunk.names[at] for at in self.columns]
        reason = f"{names[2]} = {names[0]} {self.sign} {names[1]} in {self.share:.0%} of the rows"
        texts = zip(*(chunk.columns[at].read(rows) for at in self.columns), strict=True)
        found: list[dict[int, Opinion]] = [{}, {}, {}]
        for row, written in zip(rows.tolist(), texts, strict=True):
            if blamed := self._blame(written, held[:, row], implied[:, row]):
                side, truth, probability, confidence = blamed
                found[side][row] = Opinion(
                    probability, "conflict" if written[side] else "missing", reason, truth, confidence
                )
        return [by_row(at, opinions) for at, opinions in zip(self.columns, found, strict=True)]

    def _blame(self, written: tuple[str, ...], held: Floats, implied: Floats) -> tuple[int, str, float, float] | None:
        """Which of the three cells is wrong, its truth, and the chances of each."""
        fits: list[tuple[float, int, str, float]] = []
        for side in np.flatnonzero(np.isfinite(implied)).tolist():
            column = self.profile.columns[self.columns[side]]
            places = max(decimals(text, column.numbers.mark) for text in column.known.texts[:30])
            number = round(float(implied[side]), min(places, 12))
            terms = [number if at == side else held[at] for at in range(3)]
            if (
                abs((terms[0] + terms[1] if self.sign == "+" else terms[0] * terms[1]) - terms[2])
                > 1.001 * self.tolerance
            ):
                continue
            truth = column.numbers.write(number)
            if np.isnan(held[side]):
                # A blank that many cells hold, or a word, withholds the number on purpose.
                withheld = (
                    column.summary["blanks"] > 0.1 if not written[side] else not any(map(str.isdigit, written[side]))
                )
                slip = 0.9 * self.share if not written[side] or OSA.distance(written[side], truth) > 1 else 0.98
                return None if withheld else (side, truth, slip, slip)
            ratio = np.log10(abs(held[side] / number)) if held[side] and number else 0.5
            slipped = OSA.distance(written[side], truth) == 1 or abs(ratio - round(ratio)) < 1e-6
            # A refund, a gift or a round fee breaks the sum on purpose, and a value that many rows hold is no slip.
            one_digit = len(truth) == len(written[side]) and Hamming.distance(written[side], truth) == 1
            slipped &= held[side] * number > 0 and not one_digit
            rows, truth_rows = column.vocabulary.rows([written[side], truth])
            low, high = column.numbers.quantiles(0.005, 0.995)
            odds = (
                (20 if slipped else 1)
                * (1 if low <= held[side] <= high else 20)
                * (1 if low <= number <= high else 0.05)
            )
            # A wrong result would seldom divide evenly by a factor.
            odds *= 3 if side < 2 and self.sign == "x" and truth in column.vocabulary.index else 1
            odds *= (1.5 if side == 2 else 1) * (0.03 if rows >= USUAL_ROWS and not truth_rows else 1)
            fits.append((odds, side, truth, 1 if slipped and rows < USUAL_ROWS else UNEXPLAINED))
        if not fits:
            return None
        odds, side, truth, ceiling = max(fits)
        meant = 0.1 if self.share >= FIRM_SHARE else 2.0
        chance = min(odds / (sum(each[0] for each in fits) + meant), ceiling)
        return side, truth, chance, chance


@dataclass(frozen=True, eq=False)
class DatePart:
    """The column `target` holds the year, the month or the day of the date in `source`."""

    source: int
    target: int
    format: DateFormat
    part: str
    spellings: dict[int, str]
    share: float

    @classmethod
    def find(cls, profile: Profile) -> Iterator[Self]:
        sample = profile.census.sample
        rows = np.arange(len(sample))[:: 1 + len(sample) // 200]
        small = [at for at, column in enumerate(profile.columns) if column.summary["length"] < 10 and column.filled]
        for source, column in enumerate(profile.columns):
            usual = column.dates if small else None
            if usual is None:
                continue
            days = [usual.read(text) for text in sample.columns[source].read(rows)]
            for target in small:
                held = [
                    (day, _as_part(text))
                    for day, text in zip(days, sample.columns[target].read(rows), strict=True)
                    if day and text
                ]
                for part in ("year", "month", "day"):
                    agreed = [number for day, number in held if getattr(day, part) == number]
                    if len(agreed) >= max(0.9 * len(held), 2 * LEAST_RESULTS) and len(set(agreed)) > 2:
                        spellings = {_as_part(text): text for text in reversed(profile.columns[target].known.texts)}
                        yield cls(source, target, usual, part, spellings, len(agreed) / len(held))

    def opinions(self, chunk: Table) -> list[Opinions]:
        source, target = chunk.columns[self.source], chunk.columns[self.target]
        wanted = np.array([getattr(self.format.read(text), self.part, 0) for text in source.distinct()], np.int64)[
            source.codes
        ]
        held = _parts(target)
        # The part next to the date's own is how time zones and fiscal years look.
        rows = np.flatnonzero((wanted > 0) & (wanted != held) & ((np.abs(wanted - held) > 1) | (self.share > 0.99)))
        chance = 0.85 if self.share >= FIRM_SHARE else 0.7
        reason = f"{target.name} is the {self.part} of {source.name} in {self.share:.0%} of the rows"
        opinions = {
            number: Opinion(chance, "conflict", reason, self.spellings.get(number), chance * (number in self.spellings))
            for number in np.unique(wanted[rows]).tolist()
        }
        return [Opinions(self.target, rows, np.searchsorted(list(opinions), wanted[rows]), list(opinions.values()))]


def _as_part(text: str) -> int:
    digits = text.removesuffix(".0")
    return (
        int(digits)
        if digits.isascii() and digits.isdigit() and len(digits) < 5
        else MONTH_NUMBERS.get(text.lower(), -9)
    )


def _parts(column: Column) -> Floats:
    return np.array(list(map(_as_part, column.distinct())), np.float64)[column.codes]
