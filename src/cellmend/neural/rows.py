"""Rows as a network sees them: real ones, or copies with some cells mended or spoiled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from cellmend.profile.table_counts import TableCounts
from cellmend.table import Ints, Table

# Cells that are described at once, at about 700 bytes each.
CELLS_AT_ONCE = 150_000
# A column identifies its rows if this share of its values occur once. Lower takes more new rows for ones seen before.
IDENTIFYING = 0.9


@dataclass(frozen=True, eq=False)
class Rows:
    """The arrays are [row, column]. `codes` index each column's `texts`, and `ids` its vocabulary.

    `counted` holds the ids with which the row was counted, and `numbers` its row number there; both are -1
    for a row that was not. A changed copy keeps them, so that every count can leave out the original. Otherwise a
    network would learn to spot manufactured errors by their absence from the counts.
    """

    table_counts: TableCounts
    texts: tuple[list[str], ...]
    codes: Ints
    ids: Ints
    counted: Ints
    numbers: Ints

    @classmethod
    def of(cls, table_counts: TableCounts, table: Table, counted: bool = True) -> Self:
        """Unless `counted` says that the counts are of this very table, the counted rows are sought out."""
        ids = _encode(table_counts, table)
        return cls(
            table_counts,
            tuple(column.distinct() for column in table.columns),
            np.column_stack([column.codes for column in table.columns]).astype(np.int32),
            ids,
            *((ids, table.rows) if counted else _recognise(table_counts, ids)),
        )

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def width(self) -> int:
        return len(self.texts)

    def text(self, position: int, column: int) -> str:
        return self.texts[column][int(self.codes[position, column])]

    def every_cell(self) -> tuple[Ints, Ints]:
        """All positions and columns, row by row."""
        return np.divmod(np.arange(self.codes.size), self.width)

    def cells(self, positions: Ints, columns: Ints) -> list[str]:
        codes = self.codes[positions, columns].tolist()
        return [self.texts[column][code] for column, code in zip(columns.tolist(), codes, strict=True)]

    def column(self, column: int) -> list[str]:
        return [self.texts[column][code] for code in self.codes[:, column].tolist()]

    def distinct(self, column: int) -> tuple[list[str], Ints]:
        """The texts that a column holds, and each row's index among them."""
        used, inverse = np.unique(self.codes[:, column], return_inverse=True)
        return [self.texts[column][code] for code in used.tolist()], inverse

    def take(self, positions: Ints) -> "Rows":
        arrays = (array[positions] for array in (self.codes, self.ids, self.counted, self.numbers))
        return Rows(self.table_counts, self.texts, *arrays)

    def parts(self) -> Iterator["Rows"]:
        """The rows in parts of bounded size: at least one, which may be empty."""
        step = max(CELLS_AT_ONCE // self.width, 1)
        return (self.take(np.arange(len(self))[start : start + step]) for start in range(0, max(len(self), 1), step))

    def edit(self, positions: Ints, columns: Ints, new: Sequence[str]) -> "Rows":
        texts, codes, ids = list(self.texts), self.codes.copy(), self.ids.copy()
        for column in np.unique(columns).tolist():
            at = np.flatnonzero(columns == column)
            index: dict[str, int] = {}
            added = np.array([index.setdefault(new[each], len(index)) for each in at.tolist()])
            codes[positions[at], column] = len(texts[column]) + added
            ids[positions[at], column] = self.table_counts.vocabularies[column].ids(index)[added]
            texts[column] = texts[column] + list(index)
        return replace(self, texts=tuple(texts), codes=codes, ids=ids)

    def table(self) -> Table:
        columns = [
            pl.Series(str(at), texts, pl.String).gather(self.codes[:, at]) for at, texts in enumerate(self.texts)
        ]
        return Table.from_frame(pl.DataFrame(columns), self.numbers, self.table_counts.names)


def _encode(table_counts: TableCounts, table: Table) -> Ints:
    return np.column_stack(table_counts.encode(table)).astype(np.int32)


def _recognise(table_counts: TableCounts, ids: Ints) -> tuple[Ints, Ints]:
    """`counted` and `numbers` for another table's rows, known by an identifier or else by all their cells.

    The next export often repeats rows. Counted against itself, each would seem to have copied its unique values.
    """
    sample, named, at = _encode(table_counts, table_counts.sample), np.zeros(len(ids), bool), np.full(len(ids), -1)
    for column, vocabulary in enumerate(table_counts.vocabularies):
        if np.mean(vocabulary.counts == 1) >= IDENTIFYING:
            once = np.append(vocabulary.counts == 1, False)[ids[:, column]]
            named |= once
            at = np.where(once & (at < 0), _places(sample[:, column], ids[:, column]), at)
    wholes = np.unique(np.vstack([sample, ids]), axis=0, return_inverse=True)[1].ravel()
    same = _places(wholes[: len(sample)], wholes[len(sample) :])
    at = np.where(same < 0, at, same)
    # A row that is identified but not in the sample is presumed to have been counted as it is now.
    counted = np.where((at >= 0)[:, None], sample[at], np.where(named[:, None], ids, -1))
    return counted, np.where(at >= 0, table_counts.sample.rows[at], -1)


def _places(known: Ints, asked: Ints) -> Ints:
    """A position in `known` of each number asked for, or -1."""
    places = np.full(max(known.max(), asked.max(initial=0)) + 1, -1)
    places[known] = np.arange(len(known))
    return places[asked]
