"""What the statistics know of their table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from cellmend.candidates.context import Keys
from cellmend.detect.calibration import Outcomes
from cellmend.noise.channel import Channel
from cellmend.profile.table import Profile
from cellmend.profile.tally import Tally
from cellmend.statistics.label_index import LabelIndex
from cellmend.statistics.order import separations
from cellmend.table import Floats, Ints


@dataclass(frozen=True, eq=False)
class FittedState:
    """`sample_keys` are of the counted sample. For a table that was not counted, `met` holds its own repeats.

    `slips` says how far they run through each column that has many.
    A `damaged` table has errors in a large share of its cells. `corrections` is their measured reliability by grade.
    `idle` has, for each column, the screen's flags that found nothing in the sample of a long table. In its
    `well_spelt` columns few values repeat, and the sample held no slip, so only odd values get candidates.
    """

    profile: Profile
    channel: Channel
    label_index: tuple[LabelIndex, ...]
    sample_keys: Keys
    slips: Mapping[int, int] = field(default_factory=dict)
    damaged: bool = False
    corrections: Mapping[str, Outcomes] = field(default_factory=dict)
    met: tuple[Mapping[str, int], ...] = ()
    idle: Mapping[int, int] = field(default_factory=dict)
    well_spelt: frozenset[int] = frozenset()
    _separations: dict[tuple[int, bool], tuple[Tally, Floats]] = field(default_factory=dict)

    def separation(self, position: int, values: Ints, groups: Ints | None = None) -> Floats:
        """How surprisingly each value keeps to one end of the sample, or of its group in the strongest dependency."""
        radix, keyed = self.profile.table_counts.radix(position), groups is not None
        if (position, keyed) not in self._separations:
            ids = self.sample_keys.ids[position]
            within = self.sample_keys.of(self.profile.groups[position][0]) if keyed else np.zeros(len(ids), int)
            self._separations[position, keyed] = separations(within, ids, radix)
        pairs, surprise = self._separations[position, keyed]
        codes = np.minimum(values, radix - 1) + (0 if groups is None else groups.astype(np.int64) * radix)
        return np.append(surprise, 0)[pairs.find(np.asarray(codes, np.int64))]
