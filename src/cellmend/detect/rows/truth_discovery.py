"""Decide between sources that disagree. A plain vote fails, because sources copy each other's mistakes.

This follows Dong, Berti-Equille and Srivastava's ACCU: estimate in turn the truths, each source's accuracy, and which
sources share false values and so must copy. A vote counts by its source's accuracy, and is split among its copies.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cellmend.profile.tally import ranks
from cellmend.table import Bools, Floats, Ints

BLANK, ABSENT = -1, -2
# Rounds of estimation. More take longer, and seldom change a truth.
ROUNDS = 8
# The share of false values that two sources have in common, to this power, is how far they count as one. With a low
# power, accurate sources are taken for copies because they agree.
COPYING_POWER = 8
# How many false values a source could give for one thing. More makes a poor source's vote count for more.
FALSE_VALUES = 5
# What an unchecked thing counts against a checked one in a source's accuracy, and the things that its prior is worth.
UNCHECKED, PRIOR_THINGS = 0.1, 2


@dataclass(frozen=True, eq=False)
class Reports:
    """One column. `values` holds ids, BLANK or ABSENT by [thing, source].

    `usual` is, by id, the rows with that value's shape over those with the commonest shape. `known` is, by thing, the
    id that the user gave, or ABSENT.
    """

    values: Ints
    usual: Floats
    known: Ints

    @cached_property
    def filled(self) -> Bools:
        return np.asarray(self.values >= 0)

    @cached_property
    def odd(self) -> Bools:
        """The reports that are written in a rare shape."""
        return np.asarray(self.filled & (self.usual[np.maximum(self.values, 0)] < 0.2))

    @cached_property
    def claims(self) -> tuple[Ints, Ints, Ints]:
        """The thing and the value of each distinct claim, and the claim of each filled report."""
        radix = len(self.usual)
        claims, which = np.unique(np.nonzero(self.filled)[0] * radix + self.values[self.filled], return_inverse=True)
        return claims // radix, claims % radix, which

    def winners(self, votes: Floats) -> tuple[Ints, Floats]:
        """By thing: the value with the most votes, or ABSENT, and its posterior. `votes` are log odds by report."""
        things, values, which = self.claims
        totals = np.bincount(which, votes[self.filled] * np.sqrt(self.usual[values[which]]))
        totals += np.log(self.usual[values])
        best = ranks(things, totals) == 0
        winners, top = np.full(len(self.values), ABSENT), np.zeros(len(self.values))
        winners[things[best]], top[things[best]] = values[best], totals[best]
        # The truth may also be a value that no source gives, and that has no votes.
        rivals = np.bincount(things, np.exp(totals - top[things]), len(top)) + FALSE_VALUES * np.exp(-top)
        return winners, 1 / rivals


def discover(columns: Sequence[Reports]) -> list[tuple[Ints, Floats]]:
    """For each column, by thing: the value to believe, and its posterior."""
    # Before any truth is known, a source that leaves cells blank or writes them oddly is taken to be careless.
    careful = np.sum([each.filled & ~each.odd for each in columns], (0, 1)) + 1
    prior: Floats = (careful / (np.sum([each.values != ABSENT for each in columns], (0, 1)) + 2)) ** 2
    beliefs: list[tuple[Ints, Floats]] = [(each.known, np.zeros(len(each.known))) for each in columns]
    for _ in range(ROUNDS):
        beliefs = [
            (np.where(each.known >= 0, each.known, truths), np.where(each.known >= 0, 1, UNCHECKED * chances))
            for each, (truths, chances) in zip(columns, beliefs, strict=True)
        ]
        copying = _copying(columns, [truths for truths, _ in beliefs])
        beliefs = [
            each.winners(_weights(each, *belief, prior) / _copies(each, copying))
            for each, belief in zip(columns, beliefs, strict=True)
        ]
    return beliefs


def _weights(reports: Reports, truths: Ints, certainty: Floats, prior: Floats) -> Floats:
    """By source: the log odds that its vote gives a value."""
    right = certainty @ (reports.filled & (reports.values == truths[:, None]))
    accuracy = (right + PRIOR_THINGS * prior) / (certainty @ reports.filled + PRIOR_THINGS)
    return np.asarray(np.maximum(np.log(FALSE_VALUES * accuracy / (1 - accuracy)), 0))


def _copying(columns: Sequence[Reports], truths: Sequence[Ints]) -> Floats:
    """By two sources: of the cells in which either is false or blank, the share in which they are so alike.

    Where no truth is known yet, every report counts as false.
    """
    count = columns[0].values.shape[1]
    shared, either = np.zeros((count, count)), np.ones((count, count))
    for reports, truth in zip(columns, truths, strict=True):
        for source in range(count):
            rows = np.flatnonzero(reports.values[:, source] != ABSENT)
            values = reports.values[rows]
            false = values != truth[rows, None]
            either[source] += ((false | false[:, [source]]) & (values != ABSENT)).sum(0)
            shared[source] += (false & (values == values[:, [source]])).sum(0)
    return np.asarray(np.maximum((shared / either) ** COPYING_POWER, np.eye(count)))


def _copies(reports: Reports, copying: Floats) -> Floats:
    """By report: the number of sources that it is shared with through copying, its own included."""
    copies = np.ones(reports.values.shape)
    for source, row in enumerate(copying):
        rows = np.flatnonzero(reports.filled[:, source])
        copies[rows, source] = (reports.values[rows] == reports.values[rows, source, None]) @ row
    return copies
