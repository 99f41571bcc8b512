"""Examine every column of a chunk, and lay the evidence out as the matrices that the prior reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cellmend.candidates.context import Keys
from cellmend.detect.evidence import Evidence, weigh
from cellmend.detect.knowledge import Knowledge
from cellmend.detect.suspects import find_suspects
from cellmend.profile.column import Features
from cellmend.profile.threads import spread
from cellmend.table import Bools, Floats, Table


@dataclass(frozen=True, eq=False)
class Examined:
    """A chunk and the evidence of each column that has suspects. Arrays over all suspects follow this order."""

    chunk: Table
    columns: tuple[Evidence, ...]

    @cached_property
    def features(self) -> Features:
        """Each suspect's own features, with those of its likeliest candidate."""
        return join(
            [each.cell_features | {n: each.of_best(f) for n, f in each.features.items()} for each in self.columns]
        )

    def split(self, per_suspect: Floats) -> list[Floats]:
        return np.split(per_suspect, np.cumsum([len(each.best) for each in self.columns], dtype=int))[:-1]


def join(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts], dtype=np.float32) for name in parts[0]}


def examine(knowledge: Knowledge, chunk: Table, counted: bool, flagged: Bools | None = None) -> Examined:
    """`flagged`, by [row, column], names the suspects in place of the screen."""
    profile = knowledge.profile
    keys = Keys(profile, profile.census.encode(chunk))
    # Blanks that are meant come several to a row, as when a whole section of a form does not apply.
    row_blanks = np.zeros(len(chunk), np.float32)
    for column, ids in zip(profile.columns, keys.ids, strict=True):
        if column.blank >= 0:
            row_blanks += (ids == column.blank) - np.float32(column.summary["blanks"])

    def column_evidence(position: int) -> Evidence | None:
        named = None if flagged is None else flagged[:, position]
        suspects = find_suspects(knowledge, chunk, keys, position, counted, named)
        return weigh(knowledge, suspects, row_blanks) if suspects else None

    found = spread(column_evidence, range(len(chunk.columns)), len(chunk))
    return Examined(chunk, tuple(filter(None, found)))
