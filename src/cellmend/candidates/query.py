"""What every generator of candidates is given, and what it answers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cellmend.noise.channel import Channel
from cellmend.profile.column import ColumnProfile, Described
from cellmend.profile.table import Profile
from cellmend.table import Ints


@dataclass(frozen=True, eq=False)
class Query:
    """Some distinct values of one column, as ids into `described`.

    `rare` are the ids that few rows hold, and `odd` those of them that are also unlike the rest of the column.
    """

    profile: Profile
    position: int
    channel: Channel
    corrections: Mapping[str, str]
    described: Described
    ids: Ints
    rare: Ints
    odd: Ints

    @property
    def column(self) -> ColumnProfile:
        return self.profile.columns[self.position]

    def texts(self, ids: Ints) -> list[tuple[int, str]]:
        return [(value, self.described.texts[value]) for value in ids.tolist()]


class Proposal(NamedTuple):
    """`text` may be the truth of the value with this id. `gain` is log evidence that only its generator can see."""

    value: int
    text: str
    gain: float = 0.0


Generator = Callable[[Query], Iterable[Proposal]]
