"""Candidates from a cell's row: the values that lead among the rows with the same keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from cellmend.profile.column import ColumnProfile
from cellmend.profile.groups import Groups
from cellmend.profile.near import distances, pick
from cellmend.profile.table import Profile
from cellmend.table import Bools, Floats, Ints

# A row contradicts its cell when its group has a rival value, and the cell's own is this many times rarer there, or
# this many times less particular to the group. Looser finds little more and scores more cells.
RIVAL_LEAD = 4.0
# A value is a true exception once this many rows of a group hold it, at this many times its share of the column.
EXCEPTION_ROWS, EXCEPTION_LIFT = 12, 5.0
# A leader is clear with this share of its group's other rows (more if it is common anyway), and this many of them.
CLEAR_SHARE, CLEAR_ROWS = 0.7, 2
# A blank is meant where this share of its group is blank too.
BLANK_SHARE = 0.85
# Under a dependency this strong, a rival need only lead if the value has this many characters for each that differs.
TWIN_STRENGTH, TWIN_LENGTH = 0.3, 2.5
# A value with less of its group than this is not offered as a candidate.
LEADER_SHARE = 0.15


class Keys:
    """The keys of a chunk's rows, with misspellings taken as their originals. Each key is worked out once."""

    def __init__(self, profile: Profile, ids: list[Ints]) -> None:
        self._table_counts, self.ids, self.originals = profile.table_counts, ids, profile.originals(ids)
        self._found: dict[tuple[int, ...], Ints] = {}

    def of(self, groups: Groups) -> Ints:
        """The position of each row's group. Dependencies with the same key share their groups."""
        key = groups.dependency.key
        if key not in self._found:
            self._found[key] = groups.sizes.find(self._table_counts.key_codes(key, self.originals))
        return self._found[key]

    def respelt(self, groups: Groups, rows: Ints) -> Bools:
        differing = (self.ids[at][rows] != self.originals[at][rows] for at in groups.dependency.key)
        return np.asarray(reduce(np.logical_or, differing))


def vouched(groups: Groups, keys: Keys, column: ColumnProfile, rows: Ints) -> Bools:
    """Which of some rows hold the clear leader of their group."""
    group, values = keys.of(groups)[rows], keys.ids[groups.dependency.target][rows]
    needed = (CLEAR_SHARE + (1 - CLEAR_SHARE) * column.shares[values]) * groups.filled(group)
    clear = groups.leader_counts[0, group] - 1 >= np.maximum(needed, CLEAR_ROWS)
    return np.asarray(clear & (groups.leaders[0, group] == values))


def usually_blank(groups: Groups, keys: Keys, rows: Ints) -> Bools:
    """Which of some rows have a group that is nearly all blank."""
    group = keys.of(groups)[rows]
    return np.asarray(groups.blanks[group] - 1 >= np.maximum(BLANK_SHARE * (groups.rows[group] - 1), CLEAR_ROWS))


def challenged(groups: Groups, keys: Keys) -> Ints:
    """The rows that do not hold the unrivalled leader of their group. Only these can be contradicted."""
    return np.flatnonzero(groups.unrivalled.take(keys.of(groups)) != keys.ids[groups.dependency.target])


def contradicted(groups: Groups, keys: Keys, column: ColumnProfile, counted: bool, rows: Ints) -> Ints:
    """Those of some `challenged` rows whose group speaks for another value, or prefers one spelt nearly the same."""
    rows = rows[groups.strong(0, keys.of(groups)[rows])]
    if not len(rows):
        return rows
    group, values = keys.of(groups)[rows], keys.ids[groups.dependency.target][rows].astype(np.int64)
    place = (groups.leaders[0, group] == values).astype(np.intp)
    rival, rivals = groups.leaders[place, group], groups.leader_counts[place, group]
    own = np.maximum(groups.together(group, values) - counted, 0)
    shares, texts = column.shares, column.known.texts
    lead = RIVAL_LEAD * own * np.minimum(shares[rival] / shares[values], 1)
    beaten = rivals > lead + groups.concentration * shares[values]
    # Errors scatter. A value that many rows of this group hold, and few others, is a true exception.
    beaten &= (own < EXCEPTION_ROWS) | (own < EXCEPTION_LIFT * shares[values] * groups.filled(group))
    if not column.numbers.prevail and groups.dependency.strength > TWIN_STRENGTH:
        close = np.flatnonzero(~beaten & (rivals > own) & (values < len(texts)))
        pairs, pair = np.unique(values[close] * len(texts) + rival[close], return_inverse=True)
        ones, others = np.divmod(pairs, len(texts))
        apart = distances(pick(texts, ones), pick(texts, others))
        beaten[close] = (TWIN_LENGTH * apart <= column.known.traits["length"][ones])[pair]
    return np.asarray(rows[beaten])


@dataclass(frozen=True, eq=False)
class Context:
    """For some cells of one column, arrays of [dependency, cell]: the group, its other rows and its other blanks."""

    groups: Sequence[Groups]
    keys: Keys
    positions: Ints
    others: Ints
    blanks: Ints
    respelt: Bools

    @classmethod
    def of(cls, groups: Sequence[Groups], keys: Keys, rows: Ints, blank: Bools, counted: bool) -> Self:
        shape = len(groups), len(rows)
        positions, others, blanks = np.zeros((3, *shape), np.int64)
        respelt = np.zeros(shape, bool)
        for at, each in enumerate(groups):
            positions[at] = keys.of(each)[rows]
            others[at] = np.maximum(each.rows[positions[at]] - counted, 0)
            blanks[at] = np.maximum(each.blanks[positions[at]] - (blank & counted), 0)
            respelt[at] = keys.respelt(each, rows)
        return cls(groups, keys, positions, others, blanks, respelt)

    def leaders(self) -> list[Ints]:
        """For each cell, the two leading values of each of its groups, or -1 for one that leads nothing."""
        return [
            np.where(each.leader_counts[place, at] >= LEADER_SHARE * (others - blanks), each.leaders[place, at], -1)
            for each, at, others, blanks in zip(self.groups, self.positions, self.others, self.blanks, strict=True)
            for place in (0, 1)
        ]

    def support(self, cells: Ints, values: Ints, shares: Floats, own: bool) -> tuple[Ints, Floats]:
        """By [dependency, item]: the other rows of the cell's group that hold the value, and the log of its lift."""
        together = np.zeros((len(self.groups), len(cells)), np.int64)
        lifts = np.zeros(together.shape, np.float32)
        for at, each in enumerate(self.groups):
            together[at] = np.maximum(each.together(self.positions[at, cells], values) - own, 0)
            lifts[at] = np.log(each.lift(together[at], self.others[at, cells], shares))
        return together, lifts
