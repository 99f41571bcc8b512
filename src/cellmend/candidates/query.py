"""What every generator of candidates is given, and what it answers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellmend.noise.channel import Channel
from cellmend.profile.column import ColumnProfile
from cellmend.profile.table import Profile
from cellmend.profile.traits import ValueFeatures
from cellmend.table import Floats, Ints


@dataclass(frozen=True, eq=False)
class Query:
    """Some distinct values of one column, as ids into `described`.

    `rare` are the ids that few rows hold, and `odd` those of them that are also unlike the rest of the column.
    """

    profile: Profile
    position: int
    channel: Channel
    corrections: Mapping[str, str]
    described: ValueFeatures
    ids: Ints
    rare: Ints
    odd: Ints

    @property
    def column(self) -> ColumnProfile:
        return self.profile.columns[self.position]

    def texts(self, ids: Ints) -> list[tuple[int, str]]:
        return [(value, self.described.texts[value]) for value in ids.tolist()]


class Proposals(NamedTuple):
    """Each text may be the truth of the value with that id. `gains` is log evidence that only the generator sees."""

    values: Ints
    texts: list[str]
    gains: Floats

    @classmethod
    def of(cls, proposed: Iterable[tuple[int, str]]) -> "Proposals":
        pairs = list(proposed)
        return cls(np.array([value for value, _ in pairs], np.int64), [text for _, text in pairs], np.zeros(len(pairs)))


Generator = Callable[[Query], Proposals]
