"""The values that one column of a chunk holds, by the ids and the traits that the model has for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, repeat
from typing import Self

import numpy as np

from cellmend.profile.column import ColumnProfile
from cellmend.profile.near import pick
from cellmend.profile.traits import ValueFeatures
from cellmend.table import Column, Ints


@dataclass(eq=False)
class Texts:
    """A column's vocabulary, which grows by the texts met while one chunk is judged."""

    column: ColumnProfile
    described: ValueFeatures
    added: dict[str, int] = field(default_factory=dict)

    def ids(self, texts: Sequence[str]) -> Ints:
        added, size = self.added, len(self.described.texts)
        ids = np.fromiter(map(self.column.vocabulary.index.get, texts, repeat(-1)), np.int64, len(texts))
        others, before = np.flatnonzero(ids < 0), len(added)
        ids[others] = [added.setdefault(text, size - before + len(added)) for text in pick(texts, others)]
        if len(added) > before:
            new = list(islice(added, before, None))
            self.described = ValueFeatures.join([self.described, self.column.norms.describe(new)])
        return ids

    def branch(self) -> "Texts":
        """A copy that grows apart from this one."""
        return Texts(self.column, self.described, dict(self.added))


@dataclass(frozen=True, eq=False)
class ChunkValues:
    """`by_code` has the id of each of the chunk's texts, and `ids` the distinct ones. `leave_one_out_count` is by id.

    That counts the other rows that hold a value. `counted` says that the chunk's rows were counted.
    """

    position: int
    counted: bool
    texts: Texts
    by_code: Ints
    ids: Ints
    leave_one_out_count: Ints

    @classmethod
    def of(cls, column: ColumnProfile, position: int, cells: Column, counted: bool, met: Mapping[str, int]) -> Self:
        """`met` counts the values that repeat in the chunk's own table, if that is not the counted one."""
        texts = Texts(column, column.known)
        by_code = texts.ids(cells.distinct())
        leave_one_out_count = np.maximum(texts.described.counts - counted, 0)
        if counted:
            leave_one_out_count[len(column.known.texts) :] = np.maximum(
                column.vocabulary.unlisted_rows(list(texts.added)) - 1, 0
            )
        else:
            # A slip that the counted table also held is not vouched for by that row.
            leave_one_out_count[column.misspelt] -= 1
            leave_one_out_count[by_code] += np.array([met.get(text, 1) - 1 for text in cells.distinct()], np.int64)
        return cls(position, counted, texts, by_code, np.flatnonzero(np.bincount(by_code)), leave_one_out_count)
