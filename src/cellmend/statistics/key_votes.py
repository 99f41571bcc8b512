"""How far the rest of its row bears out a key. A wrong key speaks against all its dependent cells at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.candidates.context import Keys
from cellmend.profile.groups import Groups
from cellmend.profile.table import Profile
from cellmend.profile.traits import Features
from cellmend.table import Floats, Ints

# A dependency with less strength says too little of its key to repay the look-up.
LEAST_STRENGTH = 0.2


@dataclass(frozen=True, eq=False)
class KeyVotes:
    """For some rows: the `votes` of each target on each key column, and their `totals`, by [for or against, row]."""

    rows: Ints
    votes: dict[tuple[int, int], Floats]
    totals: dict[int, Floats]

    @classmethod
    def of(cls, profile: Profile, keys: Keys, rows: Ints) -> Self:
        """`rows` are in rising order."""
        votes = {
            (key, groups.dependency.target): _votes(profile, groups, keys, rows)
            for key, keyed in enumerate(profile.keyed_by)
            for groups in keyed
            if groups.dependency.strength > LEAST_STRENGTH
        }
        totals: dict[int, Floats] = {}
        for (key, _), each in votes.items():
            totals[key] = totals.get(key, 0) + each
        return cls(rows, votes, totals)

    def features(self, listed: Sequence[Groups], position: int, rows: Ints, best_dependency: Ints) -> Features:
        """For candidates in these rows: what the other columns say of their best key, and of their own cell."""
        at = np.searchsorted(self.rows, rows)
        of_key = np.full((2, len(rows)), np.nan, np.float32)
        for place in set(best_dependency.tolist()) - {-1}:
            some = np.flatnonzero(best_dependency == place)
            parts = np.array([self._without(key, position, at[some]) for key in listed[place].dependency.key])
            of_key[:, some] = parts[:, 0].min(0), parts[:, 1].max(0)
        own = self._without(position, -1, at)
        return {
            "key_upheld": of_key[0],
            "key_opposed": of_key[1],
            "key_standing": of_key[0] - of_key[1],
            "own_upheld": own[0],
            "own_opposed": own[1],
        }

    def _without(self, key: int, target: int, at: Ints) -> Floats:
        if key not in self.totals:
            return np.zeros((2, len(at)), np.float32)
        votes = self.totals[key][:, at]
        return votes - self.votes[key, target][:, at] if (key, target) in self.votes else votes


def _votes(profile: Profile, groups: Groups, keys: Keys, rows: Ints) -> Floats:
    """A cell that holds its group's leader upholds the key by as much as that is unlikely by chance.

    Any other opposes it by as much as the leader is likely, unless it is a blank or a rare value, and so wrong itself.
    """
    column, group = profile.columns[groups.dependency.target], keys.of(groups)[rows]
    values, leaders = keys.originals[groups.dependency.target][rows], groups.leaders[0, group]
    firm = np.maximum(groups.leader_counts[0, group] - 1, 0) / (groups.filled(group) + 0.5)
    agrees, shares = values == leaders, column.shares[values]
    ordinary = (shares * column.size > 2) & (values != column.blank)
    # Sixteenths add up exactly, so taking one column's vote from the total leaves no noise.
    return np.asarray(np.round(16 * firm * np.array([agrees * (1 - shares), ~agrees & ordinary])) / 16, np.float32)
