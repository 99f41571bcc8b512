"""Examine every column of a chunk, and lay the evidence out as the matrices that the prior reads."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from cellmend.candidates.context import Keys
from cellmend.profile.threads import spread
from cellmend.profile.traits import Features
from cellmend.statistics.key_votes import KeyVotes
from cellmend.statistics.state import FittedState
from cellmend.statistics.suspects import Screened, gather
from cellmend.statistics.weighing import Evidence, weigh
from cellmend.table import Bools, Floats, Ints, Table

# Suspects weighed at once. Their features take 3 kB each, and every block repeats some work for each column.
BLOCK, BLOCK_FOR_EACH_COLUMN = 16_000, 300


@dataclass(frozen=True, eq=False)
class Examined:
    """A chunk and the evidence of each column that has suspects. Arrays over all suspects follow this order."""

    chunk: Table
    columns: tuple[Evidence, ...]

    @cached_property
    def features(self) -> Features:
        """Each suspect's own features, with those of its likeliest candidate."""
        sizes = np.cumsum([0, *(len(each.cells) for each in self.columns)])
        best = np.concatenate(
            [np.where(each.best < 0, -1, each.best + size) for each, size in zip(self.columns, sizes, strict=False)]
        )
        of_best = {name: np.append(each, np.float32("nan"))[best] for name, each in self.candidate_features.items()}
        return join([each.cell_features for each in self.columns]) | of_best

    @cached_property
    def candidate_features(self) -> Features:
        return join([each.features for each in self.columns])

    @cached_property
    def starts(self) -> Ints:
        """Where each column's suspects begin among all of them, and last where they end."""
        return np.cumsum([0, *(len(each.best) for each in self.columns)])

    def split(self, per_suspect: Floats) -> list[Floats]:
        return np.split(per_suspect, self.starts[1:])[:-1]


def join(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts], dtype=np.float32) for name in parts[0]}


@dataclass(frozen=True, eq=False)
class Screening:
    """A chunk whose every cell has been screened. Blocks of its rows can then be examined, on any thread."""

    state: FittedState
    chunk: Table
    keys: Keys
    row_blanks: Floats
    columns: list[Screened]

    @classmethod
    def of(cls, state: FittedState, chunk: Table, counted: bool, flagged: Bools | None = None) -> Self:
        """`flagged`, by [row, column], names the suspects in place of the screen."""
        profile = state.profile
        sampled = chunk is profile.table_counts.sample
        keys = state.sample_keys if sampled else Keys(profile, profile.table_counts.encode(chunk))
        # Blanks that are meant come several to a row, as when a whole section of a form does not apply.
        row_blanks = np.zeros(len(chunk), np.float32)
        for column, ids in zip(profile.columns, keys.ids, strict=True):
            if column.blank >= 0:
                row_blanks += (ids == column.blank) - np.float32(column.summary["blanks"])

        def screened(position: int) -> Screened | None:
            named = None if flagged is None else flagged[:, position]
            found = Screened.of(state, chunk, keys, position, counted, named)
            return found if len(found.rows) else None

        columns = spread(screened, range(len(chunk.columns)), len(chunk))
        return cls(state, chunk, keys, row_blanks, list(filter(None, columns)))

    def blocks(self) -> list[range]:
        """Runs of rows that cover the chunk, with about as many suspects each."""
        rows = np.concatenate([np.zeros(0, int), *(each.rows for each in self.columns)])
        count = -(-len(rows) // max(BLOCK, BLOCK_FOR_EACH_COLUMN * len(self.columns)))
        cuts = np.sort(rows)[len(rows) * np.arange(1, count) // count].tolist()
        return [range(*bounds) for bounds in pairwise([0, *cuts, len(self.chunk)])]

    def examine(self, rows: range | None = None) -> Examined:
        bounds = (0, len(self.chunk)) if rows is None else (rows.start, rows.stop)
        parts = ((each, slice(*np.searchsorted(each.rows, bounds))) for each in self.columns)
        suspects = [
            gather(self.state, self.chunk, self.keys, each, some) for each, some in parts if some.start < some.stop
        ]
        among = np.unique(np.concatenate([np.zeros(0, int), *(each.rows for each in suspects)]))
        votes = KeyVotes.of(self.state.profile, self.keys, among)
        return Examined(self.chunk, tuple(weigh(self.state, each, self.row_blanks, votes) for each in suspects))
