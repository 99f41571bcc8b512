"""The detector `arithmetic`: a column that is the sum or the product of two others."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import isclose, log10
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Hamming

from cellmend.detect.context import TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal, by_row
from cellmend.profile.column import ColumnProfile
from cellmend.table import Fix, Floats, Table
from cellmend.wording import quote

# An equation must hold in this share of the rows, and in this many. A lower share finds more, and some by chance.
LEAST_SHARE, LEAST_ROWS = 0.8, 16
# Rows on which an equation is measured, and columns searched. The search takes the cube of the columns.
MEASURED_ROWS, MOST_COLUMNS = 1_000, 40
# A column with more blanks than this leaves them on purpose, and they are not filled.
OPTIONAL = 0.1

_OPERATIONS = {"+": np.add, "x": np.multiply}
_RESULT = 2


class Arithmetic:
    name = "arithmetic"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        columns, sample = table.profile.columns, table.profile.table_counts.sample
        numeric = [at for at, each in enumerate(columns) if each.numbers.prevail and len(each.numbers.ordered) > 2]
        numeric = numeric[:MOST_COLUMNS]
        if len(numeric) < 3 or len(sample) < LEAST_ROWS:
            return
        step = 1 + len(sample) // MEASURED_ROWS
        numbers = np.array([columns[at].read_numbers(sample.columns[at])[::step] for at in numeric])
        # A result may be rounded to the last place that its column shows.
        tolerances = 0.51 * 10.0 ** -np.minimum([columns[at].places for at in numeric], 6)
        found: set[frozenset[int]] = set()
        for sign, *sides in _promising(numbers, tolerances):
            tolerance = float(tolerances[sides[_RESULT]])
            if frozenset(sides) not in found and _holds(sign, numbers[sides], tolerance):
                found.add(frozenset(sides))
                positions = [numeric[side] for side in sides]
                yield RowCheck(Equation(positions, [columns[at] for at in positions], sign, tolerance).signals)


class Solution(NamedTuple):
    """The number that would make a row add up if one `side` were wrong. The greatest solution is the likeliest.

    `gain` is 1 if it brings the cell into its column's range, and -1 if it takes it out. `slip` names the keying slip
    that would explain the cell, or is empty.
    """

    gain: int
    slipped: bool
    familiar: bool
    side: int
    slip: str
    text: str


@dataclass(frozen=True, eq=False)
class Equation:
    """The third column is the sum or the product of the other two, to within `tolerance`."""

    positions: list[int]
    columns: list[ColumnProfile]
    sign: str
    tolerance: float

    def signals(self, chunk: Table) -> list[Cells[Signal]]:
        cells = [chunk.columns[at] for at in self.positions]
        a, b, c = held = np.array([column.read_numbers(each) for column, each in zip(self.columns, cells, strict=True)])
        with np.errstate(all="ignore"):
            implied = np.array([c - b, c - a, a + b] if self.sign == "+" else [c / b, c / a, a * b])
            # Rounded terms add up to a result that is a last place out.
            broken = np.abs(implied[_RESULT] - c) > 4 * self.tolerance + 1e-9 * np.abs(c)
        rows = np.flatnonzero(broken | (np.isnan(held).sum(0) == 1))
        found: list[dict[int, Signal]] = [{}, {}, {}]
        for row, *texts in zip(rows.tolist(), *(each.read(rows) for each in cells), strict=True):
            solutions = sorted(self._solutions(texts, held[:, row], implied[:, row]), reverse=True)
            if solutions and (evidence := self._evidence(solutions, texts, held[:, row], implied[:, row])):
                found[solutions[0].side][row] = self._signal(solutions[0], texts, evidence)
        return [by_row(at, said) for at, said in zip(self.positions, found, strict=True)]

    def _solutions(self, texts: list[str], held: Floats, implied: Floats) -> Iterator[Solution]:
        for side in np.flatnonzero(np.isfinite(implied)).tolist():
            column = self.columns[side]
            number = round(float(implied[side]), min(column.places, 12))
            a, b, c = (number if at == side else held[at] for at in range(3))
            if abs(_OPERATIONS[self.sign](a, b) - c) <= self.tolerance:
                truth, (low, high) = column.numbers.write(number), column.numbers.bulk
                slip, margin = _slip(texts[side], held[side], truth, number), (high - low) / 2
                inside = [low - margin <= each <= high + margin for each in (number, held[side])]
                rows, truth_rows = column.vocabulary.rows([texts[side], truth]).tolist()
                # Of two factors, the one that comes out as a value of its column divides the product evenly.
                familiar = truth_rows > 1 and (self.sign == "x" or truth_rows > rows)
                yield Solution(int(inside[0]) - int(inside[1]), bool(slip), familiar, side, slip, truth)

    def _evidence(self, solutions: list[Solution], texts: list[str], held: Floats, implied: Floats) -> str | None:
        """None where the row may be meant: a number that is withheld, a refund, a gift, a discount or a fee."""
        best, result = solutions[0], implied[_RESULT]
        text = texts[best.side]
        if not text:
            column = self.columns[best.side]
            # Small counts are often withheld, so that nobody can be identified.
            withheld = column.summary["blanks"] > OPTIONAL or implied[best.side] < column.numbers.ordered[0]
            return None if withheld else "blank"
        if np.isnan(held[best.side]):
            # A mark before or after the right number is a qualifier or a footnote: `12.50*`, `12.50e`.
            qualified = best.text in text or bool(set(text) & set("<>~()+-"))
            mistyped = OSA.distance(text, best.text) == 1 and not qualified
            return "no number" if mistyped and any(map(str.isdigit, text)) else None
        if held[_RESULT] * result <= 0:
            return None
        # A discount is a multiple of 5%. That of 90% looks like a slip of scale in the total.
        share = round(20 * held[_RESULT] / result) / 20
        discount = self.sign == "x" and 0 < share < 1 and abs(held[_RESULT] - share * result) <= 2 * self.tolerance
        if discount and best.gain <= 0:
            return None
        tied = any(other[:3] == best[:3] for other in solutions[1:])
        if best.slip and best.gain >= 0:
            return best.slip + ", in either cell" * tied
        if best.gain > 0 and not (best.side == _RESULT and abs(held[_RESULT]) < abs(result)):
            return "out of range"
        factor = self.sign == "x" and best.side != _RESULT
        return "divides evenly" if factor and best.familiar else None

    def _signal(self, solution: Solution, texts: list[str], evidence: str) -> Signal:
        a, b, c = (column.name for column in self.columns)
        equation = f"{c} = {a} {self.sign} {b}"
        others = [f"{self.columns[side].name} is {quote(texts[side])}" for side in range(3) if side != solution.side]
        verb, noun = ("Fill", "blank") if evidence == "blank" else ("Recompute", "cell")
        return Signal(
            "missing" if evidence == "blank" else "conflict",
            f"{equation} in most rows, and here {' and '.join(others)}",
            solution.text,
            "correction" if evidence == "no number" else "replacement",
            Fix(f"arithmetic-{'-'.join(evidence.replace(',', '').split())}", verb, noun, f"so that {equation}"),
            evidence,
        )


def _promising(numbers: Floats, tolerances: Floats) -> Iterator[tuple[str, int, int, int]]:
    """The sign and the columns of each equation that holds in many of a few rows. `numbers` is by [column, row]."""
    few = numbers[:, :: max(numbers.shape[1] // LEAST_ROWS, 1)]
    pairs = np.array(list(combinations(range(len(numbers)), 2)))
    for sign, operate in _OPERATIONS.items():
        results = operate(few[pairs[:, 0]], few[pairs[:, 1]])
        for c, tolerance in enumerate(tolerances):
            close = (np.abs(results - few[c]) <= tolerance).mean(-1) > LEAST_SHARE / 2
            yield from ((sign, a, b, c) for a, b in pairs[close].tolist() if c not in (a, b))


def _holds(sign: str, numbers: Floats, tolerance: float) -> bool:
    """Rows with a term near 0 or a factor of 1 do not count, and the results must vary by more than their rounding."""
    (a, b, c), operate = numbers, _OPERATIONS[sign]
    idle = (np.abs(numbers[:2]) <= (tolerance if sign == "+" else 0)) | (numbers[:2] == operate.identity)
    telling = np.isfinite(numbers).all(0) & ~idle.any(0)
    holds = telling & (np.abs(operate(a, b) - c) <= tolerance)
    varied = len(np.unique(np.round(c[holds] / tolerance / 10))) > 3
    return bool(varied and holds.sum() >= max(LEAST_ROWS, LEAST_SHARE * telling.sum()))


def _slip(text: str, held: float, truth: str, number: float) -> str:
    """A changed sign or digit is no slip here, as it may be a refund, a coupon or a fee."""
    if not held * number > 0:
        return ""
    if isclose(power := log10(held / number), round(power), abs_tol=1e-6):
        return "scale"
    one_digit = len(truth) == len(text) and Hamming.distance(text, truth) == 1
    return "keystroke" if OSA.distance(text, truth) == 1 and not one_digit else ""
