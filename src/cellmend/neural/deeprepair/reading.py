"""What DeepRepair's networks read of a value: its characters, and the number that it spells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.neural.rows import Rows
from cellmend.profile.letters import Letters
from cellmend.profile.numbers import Numbers, parse
from cellmend.profile.table_counts import TableCounts
from cellmend.table import Floats

# One slot for each ASCII character. Others share the slots of the control characters, and slot 0 marks a blank.
SLOTS, SHARED_SLOTS = 128, 31
# A column is numeric if this share of its filled cells are numbers.
NUMERIC = 0.8


def character_bags(texts: Sequence[str]) -> Floats:
    """[text, slot]: 1 for each character that a text uses. A dense layer over these is an embedding of the text."""
    letters = Letters.of(texts)
    bags = np.zeros((len(texts), SLOTS), np.float32)
    slots = np.where(letters.points < SLOTS, letters.points, 1 + letters.points % SHARED_SLOTS)
    bags[letters.spread(np.arange(len(texts))), slots] = 1
    bags[:, 0] = letters.lengths == 0
    return bags


@dataclass(frozen=True, eq=False)
class Scales:
    """How each column writes numbers, their median, and their spread. Only numeric columns have a spread."""

    numbers: tuple[Numbers, ...]
    middles: Floats
    spreads: Floats

    @classmethod
    def of(cls, table_counts: TableCounts) -> Self:
        numbers = tuple(each.numbers[0] for each in table_counts.vocabularies)
        quantiles = [each.quantiles(0.1, 0.5, 0.9) if each.share >= NUMERIC else [np.nan] * 3 for each in numbers]
        low, middles, high = np.array(quantiles).T
        return cls(numbers, middles, np.where(high == low, 1, (high - low) / 2))

    def read(self, rows: Rows, column: int) -> Floats:
        """Each cell of a numeric column as a number, and any other as NaN."""
        if np.isnan(self.spreads[column]):
            return np.full(len(rows), np.nan)
        texts, inverse = rows.distinct(column)
        return parse(texts, self.numbers[column].mark)[inverse]

    def standardise(self, rows: Rows) -> Floats:
        """[row, column]: each number's distance from its median, in spreads, or NaN."""
        numbers = np.column_stack([self.read(rows, column) for column in range(rows.width)])
        return (numbers - self.middles) / self.spreads
