"""Columns that are computed from others, as a sum or a product."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA, Hamming

from cellmend.detect.legacy import Opinion, Opinions
from cellmend.detect.protocol import by_row
from cellmend.profile.table import Profile
from cellmend.table import Floats, Table

# A relation must hold in this share of the rows where it says something, and in this many with different results.
LEAST_SHARE, LEAST_RESULTS = 0.8, 8
# Below this share the exceptions may be meant (a discount, a fiscal year), and only a slip of the pen is reported.
FIRM_SHARE = 0.97
# The most that is believed of a break that no keying slip explains, or that blames a value of this many rows.
UNEXPLAINED, USUAL_ROWS = 0.7, 3
# Rows on which every relation is tried first, rows on which the survivors are measured, and columns searched.
FIRST_ROWS, MEASURED_ROWS, MOST_COLUMNS = 16, 1_000, 40
# A column is searched if this share of its cells are numbers. More blanks than this withhold a number on purpose.
NUMERIC, WITHHELD = 0.7, 0.1
# Factors on the odds that a cell is the wrong one: a keying slip explains it; it, or its truth, lies outside the
# column's range; a product divides evenly by the other factor; it is the result; many rows hold it and none its truth.
SLIP, OUTSIDE, DIVIDES, RESULT, ESTABLISHED = 20, 20, 3, 1.5, 0.03
# The odds that a break is meant, in a firm relation and in another.
MEANT_IF_FIRM, MEANT = 0.1, 2.0
# The chance of a truth for a cell that holds no number, and for one that is a keystroke from it.
GAP, MISTYPED = 0.9, 0.98

_OPERATIONS = {"+": np.add, "x": np.multiply}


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
        columns, sample = profile.columns, profile.table_counts.sample
        numeric = [
            at for at, each in enumerate(columns) if each.numbers.share > NUMERIC and len(each.numbers.ordered) > 2
        ]
        numeric = numeric[:MOST_COLUMNS]
        if len(numeric) < 3 or len(sample) < FIRST_ROWS:
            return
        step = 1 + len(sample) // MEASURED_ROWS
        numbers = np.array([columns[at].read_numbers(sample.columns[at])[::step] for at in numeric])
        # A result may be rounded to the last place that its column shows.
        tolerances = 0.51 * 10.0 ** -np.minimum([columns[at].places for at in numeric], 6)
        found: set[frozenset[int]] = set()
        for sign, a, b, c in _promising(numbers, tolerances):
            share = _share(sign, numbers[[a, b, c]], tolerances[c])
            if share >= LEAST_SHARE and frozenset((a, b, c)) not in found:
                found.add(frozenset((a, b, c)))
                yield cls(profile, (numeric[a], numeric[b], numeric[c]), sign, float(tolerances[c]), share)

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
                side, truth, chance = blamed
                found[side][row] = Opinion(chance, "conflict" if written[side] else "missing", reason, truth, chance)
        return [by_row(at, opinions) for at, opinions in zip(self.columns, found, strict=True)]

    def _blame(self, written: tuple[str, ...], held: Floats, implied: Floats) -> tuple[int, str, float] | None:
        """Which of the three cells is wrong, its truth, and the chance of both."""
        fits: list[tuple[float, int, str, float]] = []
        for side in np.flatnonzero(np.isfinite(implied)).tolist():
            column = self.profile.columns[self.columns[side]]
            number = round(float(implied[side]), min(column.places, 12))
            a, b, c = (number if at == side else held[at] for at in range(3))
            if abs(_OPERATIONS[self.sign](a, b) - c) > 1.001 * self.tolerance:
                continue
            text, truth = written[side], column.numbers.write(number)
            if np.isnan(held[side]):
                # A blank that many cells hold, or a word, withholds the number on purpose.
                withheld = not any(map(str.isdigit, text)) if text else column.summary["blanks"] > WITHHELD
                chance = MISTYPED if text and OSA.distance(text, truth) <= 1 else GAP * self.share
                return None if withheld else (side, truth, chance)
            slipped, (rows, truth_rows) = (
                _slipped(text, held[side], truth, number),
                column.vocabulary.rows([text, truth]),
            )
            low, high = column.numbers.quantiles(0.005, 0.995)
            odds = SLIP**slipped * OUTSIDE ** (int(low <= number <= high) - int(low <= held[side] <= high))
            odds *= RESULT if side == 2 else DIVIDES if self.sign == "x" and truth_rows else 1
            odds *= ESTABLISHED if rows >= USUAL_ROWS and not truth_rows else 1
            fits.append((odds, side, truth, 1 if slipped and rows < USUAL_ROWS else UNEXPLAINED))
        if not fits:
            return None
        odds, side, truth, ceiling = max(fits)
        meant = MEANT_IF_FIRM if self.share >= FIRM_SHARE else MEANT
        return side, truth, min(odds / (sum(each[0] for each in fits) + meant), ceiling)


def _promising(numbers: Floats, tolerances: Floats) -> Iterator[tuple[str, int, int, int]]:
    """The sign and the columns of each relation that holds in many of a few rows. `numbers` is by [column, row]."""
    few = numbers[:, :: max(numbers.shape[1] // FIRST_ROWS, 1)]
    for sign, operate in _OPERATIONS.items():
        results = operate(few[:, None], few[None, :])
        for c, tolerance in enumerate(tolerances):
            close = (np.abs(results - few[c]) <= tolerance).mean(-1) > LEAST_SHARE / 2
            yield from ((sign, a, b, c) for a, b in np.argwhere(np.triu(close, 1)).tolist() if c not in (a, b))


def _share(sign: str, numbers: Floats, tolerance: float) -> float:
    """The share of the rows in which a relation holds, of those where it says something. 0 if these are too few."""
    (a, b, c), operate = numbers, _OPERATIONS[sign]
    telling = np.isfinite(numbers).all(0) & ~np.isin(numbers[:2], (0, operate.identity)).any(0)
    holds = telling & (np.abs(operate(a, b) - c) <= tolerance * 1.0001)
    varied = len(np.unique(np.round(c[holds] / tolerance / 10))) >= LEAST_RESULTS / 2
    return float(holds.sum() / telling.sum()) if varied and holds.sum() >= 2 * LEAST_RESULTS else 0.0


def _slipped(text: str, held: float, truth: str, number: float) -> bool:
    """Whether a keystroke or a power of ten explains a number. Another sign or digit may be a refund or a fee."""
    ratio = np.log10(abs(held / number)) if held and number else 0.5
    one_digit = len(truth) == len(text) and Hamming.distance(text, truth) == 1
    slip = OSA.distance(text, truth) == 1 or abs(ratio - round(ratio)) < 1e-6
    return bool(slip and held * number > 0 and not one_digit)
