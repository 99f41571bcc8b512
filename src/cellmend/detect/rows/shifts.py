"""Rows whose cells stand in the wrong columns: shifted right or left, split at commas, or exchanged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from cellmend.detect.context import TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal, by_row
from cellmend.detect.rows.column_fit import AT_HOME, BLANK, FEWEST_CELLS, FOREIGN, ColumnFit, sorts_of
from cellmend.table import Bools, Fix, Table
from cellmend.wording import counted, slug

# Rows are tried this many columns either way. Longer shifts are rare, and each takes as long to try.
LONGEST_SHIFT = 3
# In log odds: what a move must gain, what it must lead another outcome by to be sure, and the cost of a shift that
# stops before the end of the row, as few do.
LEAST_GAIN, CLEAR_LEAD, EARLY_END = 5, 2, 3
# Exchanges are looked for among this many misplaced cells of a row, and this many columns apart.
MOST_MISFITS, FURTHEST = 4, 12


@dataclass(frozen=True)
class Shifts:
    name: str = "shifts"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        if len(table.columns) > 1 and table.profile.table_counts.size >= FEWEST_CELLS:
            yield RowCheck(Realigner([ColumnFit(column) for column in table.columns]).signals)


class Move(NamedTuple):
    """`new` has the texts of the cells that change, by column. `step` is how far right they stand of their place."""

    gain: float
    new: dict[int, str]
    step: int


@dataclass(frozen=True, eq=False)
class Realigner:
    fits: Sequence[ColumnFit]

    def signals(self, chunk: Table) -> Iterator[Cells[Signal]]:
        misfits = np.array([self._misfits(chunk, at) for at in range(len(self.fits))])
        if not misfits.any():
            return
        blanks = [np.array([not text.strip() for text in each.distinct()], bool)[each.codes] for each in chunk.columns]
        gaps = np.any(blanks, axis=0)
        rows = np.flatnonzero(misfits.sum(0) + gaps > 1)
        said: dict[int, dict[int, Signal]] = defaultdict(dict)
        for row, *texts in zip(rows.tolist(), *(each.read(rows) for each in chunk.columns), strict=True):
            odd = np.flatnonzero(misfits[:, row]).tolist()
            found = self._rejoin(texts, odd, chunk.names) or (gaps[row] and self._shift(texts, odd, chunk.names))
            found = found or self._exchange(texts, odd, chunk.names)
            for column, signal in found.items():
                said[column][row] = signal
        yield from (by_row(column, cells) for column, cells in said.items())

    def _misfits(self, chunk: Table, at: int) -> Bools:
        """The cells of a column that do not belong in it, and would in one nearby."""
        column, fit = chunk.columns[at], self.fits[at]
        others = [each for each in self.fits[max(at - FURTHEST, 0) : at + FURTHEST + 1] if each is not fit]
        texts = column.distinct()
        odd = np.zeros(len(texts), bool)
        wanted = (fit.shares < FOREIGN) & (np.max([each.shares for each in others], axis=0) >= AT_HOME)
        wanted[BLANK] = False
        if wanted.any():
            for code in np.flatnonzero(wanted[sorts_of(texts)]).tolist():
                odd[code] = fit.foreign(texts[code]) and any(each.takes(texts[code]) for each in others)
        if words := frozenset().union(*(each.words for each in others)) - fit.words:
            for code, text in enumerate(texts):
                if text in words:
                    odd[code] |= any(fit.lost_to(text, each) for each in others)
        return odd[column.codes]

    def _belongs(self, text: str, source: int, target: int) -> bool:
        here, there = self.fits[source], self.fits[target]
        return there.takes(text) and (here.foreign(text) or here.lost_to(text, there))

    def _gain(self, texts: Sequence[str], at: int, new: str) -> float:
        return 0 if new == texts[at] else self.fits[at].score(new, False) - self.fits[at].score(texts[at], True)

    def _moves(self, texts: Sequence[str], step: int, first: int, last: int) -> Iterator[Move]:
        """The ways to move a run of cells, with those from `first` to `last` in it, onto blanks beside it."""
        width, size = len(texts), abs(step)
        gains = (self._gain(texts, at - step, text) if 0 <= at - step < width else 0 for at, text in enumerate(texts))
        totals = [0, *accumulate(gains)]
        # The run ends at the nearest blanks on the side that it moves to. Its other end may be anywhere.
        edges = range(first, size - 1, -1) if step > 0 else range(last + 1, width - size + 1)
        gaps = (at for at in edges if not "".join(texts[at - size : at] if step > 0 else texts[at : at + size]).strip())
        if (edge := next(gaps, None)) is None:
            return
        runs = (
            [(edge, end) for end in range(last + 1, width + 1)] if step > 0 else [(at, edge) for at in range(first + 1)]
        )
        scored = []
        for start, end in runs:
            vacated = range(max(end - size, edge), end) if step > 0 else range(start, min(start + size, edge))
            early = EARLY_END * any(texts[end:])
            gain = totals[end] - totals[start] + sum(self._gain(texts, at, "") for at in vacated) - early
            scored.append((gain, start, end, vacated))
        for gain, start, end, vacated in sorted(scored, key=lambda each: -each[0])[: 2 * LONGEST_SHIFT]:
            new = dict.fromkeys(vacated, "") | {at - step: texts[at] for at in range(start, end)}
            yield Move(gain, {at: text for at, text in new.items() if text != texts[at]}, step)

    def _shift(self, texts: Sequence[str], odd: list[int], names: Sequence[str]) -> dict[int, Signal]:
        moves, placed = list[Move](), {}
        for step in (sign * size for size in range(1, LONGEST_SHIFT + 1) for sign in (1, -1)):
            if found := [at for at in odd if 0 <= at - step < len(texts) and self._belongs(texts[at], at, at - step)]:
                placed[step] = len(found)
                moves += self._moves(texts, step, found[0], found[-1])
        if not moves or (best := max(moves, key=lambda move: move.gain)).gain < LEAST_GAIN:
            return {}
        moved = {at: text for at, text in best.new.items() if text}
        if any(self.fits[at].foreign(text) for at, text in moved.items()):
            return {}
        rival = max((move.gain for move in moves if move.new != best.new), default=0)
        evidence = "several" if placed[best.step] > 1 else "one cell" if len(moved) == 1 else "one misfit"
        evidence = evidence if best.gain - rival >= CLEAR_LEAD else "unclear end"
        back, size = "left" if best.step > 0 else "right", counted(abs(best.step), "column")
        fix = Fix(f"shift-{back}-{abs(best.step)}-{slug(evidence)}", "Move the cells of", "row", f"{size} {back}", True)
        first, last = names[min(best.new)], names[max(best.new)]
        reason = f"the cells from {first} to {last} fit their columns when moved {size} {back}"
        signal = Signal(
            "misplaced", reason, "", "correction" if evidence == "several" else "replacement", fix, evidence
        )
        return {at: signal._replace(suggestion=text) for at, text in best.new.items()}

    def _rejoin(self, texts: Sequence[str], odd: list[int], names: Sequence[str]) -> dict[int, Signal]:
        """A text that was split at its commas leaves pieces that begin with a space, and pushes the rest right."""
        pieces = [at for at in range(1, len(texts)) if texts[at].startswith(" ") and texts[at - 1]]
        step = len(pieces)
        placed = sum(self._belongs(texts[at], at, at - step) for at in odd if pieces and at > pieces[-1])
        if not placed:
            return {}
        new: list[str] = []
        for at, text in enumerate(texts):
            new.append(f"{new.pop()},{text}" if at in pieces else text)
        new += [""] * step
        rest = range(pieces[-1] - step + 1, len(texts))
        if sum(self._gain(texts, at, new[at]) for at in rest) < LEAST_GAIN:
            return {}
        if any(self.fits[at].foreign(new[at]) for at in rest):
            return {}
        evidence = "split" if placed > 1 else "split, one misfit"
        fix = Fix("rejoin" + "-one-misfit" * (placed == 1), "Rejoin the text split at commas in", "row", whole_row=True)
        reason = f"the text in {names[pieces[0] - 1]} was split at a comma, and the cells after it fit when moved back"
        signal = Signal("misplaced", reason, "", "correction" if placed > 1 else "replacement", fix, evidence)
        return {at: signal._replace(suggestion=text.strip()) for at, text in enumerate(new) if text != texts[at]}

    def _exchange(self, texts: Sequence[str], odd: list[int], names: Sequence[str]) -> dict[int, Signal]:
        pairs = [
            (one, other)
            for one, other in combinations(odd if len(odd) <= MOST_MISFITS else (), 2)
            if self._belongs(texts[one], one, other) and self._belongs(texts[other], other, one)
        ]
        if len(pairs) != 1:
            return {}
        one, other = pairs[0]
        if self._gain(texts, one, texts[other]) + self._gain(texts, other, texts[one]) < LEAST_GAIN:
            return {}
        by_sort = self.fits[one].foreign(texts[one]) or self.fits[other].foreign(texts[other])
        # Two phrases do not differ in sort because they mention a number: `Flat 2`, `10 High Street`.
        both = texts[one], texts[other]
        if all(" " in text for text in both):
            if all(any(map(str.isdigit, text)) for text in both):
                return {}
            by_sort &= both[0][0].isdigit() != both[1][0].isdigit()
        evidence = "exchanged sorts" if by_sort else "exchanged words"
        name = f"exchange-{slug(names[one])}-{slug(names[other])}" + "-words" * (not by_sort)
        fix = Fix(name, f"Exchange {names[one]} and {names[other]} in", "row", whole_row=True)
        reason = f"{names[one]} and {names[other]} each hold what belongs in the other"
        signal = Signal("misplaced", reason, "", "correction" if by_sort else "replacement", fix, evidence)
        return {one: signal._replace(suggestion=texts[other]), other: signal._replace(suggestion=texts[one])}
