"""What a fitted model knows of its table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cellmend.detect.label_index import LabelIndex
from cellmend.noise.channel import Channel
from cellmend.profile.table import Profile


@dataclass(frozen=True, eq=False)
class FittedState:
    """For a table that was not counted, `met` holds its own counts of each column.

    `idle` has, for each column, the bits of the screen's grounds that found nothing in the sample of a long table.
    """

    profile: Profile
    channel: Channel
    lessons: tuple[LabelIndex, ...]
    met: tuple[Mapping[str, int], ...] = ()
    idle: Mapping[int, int] = field(default_factory=dict)
