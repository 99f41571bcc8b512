"""The rows that share a key, and what they say about a value in the dependent column."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cellmend.profile.dependencies import Dependency
from cellmend.profile.table_counts import TableCounts
from cellmend.profile.tally import Tally, ranks, run_lengths, run_starts
from cellmend.table import Bools, Floats, Ints

# The grid on which each dependency's two parameters are fitted, and the most pairs of values that it is fitted to.
CONCENTRATIONS = np.array([0.02, 0.15, 0.6, 2.5, 10, 50])[:, None, None]
LEAKS = np.array([0.002, 0.03, 0.12, 0.35])[None, :, None]
FITTED_PAIRS = 600
# A value with this share of its group is a rival to the others there. Lower finds little more and scores more cells.
RIVAL_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Groups:
    """A dependency's counts. Arrays by group end in an empty group, which the position -1 finds.

    Within a group, values follow a Chinese restaurant process: with weight `concentration` a row draws afresh from
    the column. A share `leak` of the rows ignores its key, as when one of the two cells is wrong.

    `purity` is the share of the rows that hold their group's leader. `clarity` is the same among the values that are
    particular to their group, so that scattered errors leave it high, and true exceptions lower it.
    """

    dependency: Dependency
    radix: int
    pairs: Tally
    sizes: Tally
    rows: Ints
    leaders: Ints
    leader_counts: Ints
    blanks: Ints
    concentration: float
    leak: float
    purity: float
    clarity: float

    @classmethod
    def of(cls, table_counts: TableCounts, dependency: Dependency, pairs: Tally) -> Self:
        vocabulary, radix = table_counts.vocabularies[dependency.target], table_counts.radix(dependency.target)
        keys, values = np.divmod(pairs.keys, radix)
        starts = run_starts(keys)
        group = np.repeat(np.arange(len(starts)), run_lengths(starts, len(keys)))
        rows = np.bincount(group, pairs.counts, len(starts) + 1).astype(np.int64)
        sizes = rows[:-1]

        blank = values == vocabulary.index.get("", -1)
        blanks = np.zeros(len(starts) + 1, np.int64)
        blanks[group[blank]] = pairs.counts[blank]
        named = np.flatnonzero(~blank & (values < radix - 1))
        place = ranks(group[named], pairs.counts[named])
        first, place = named[place < 2], place[place < 2]
        leaders, leader_counts = np.full((2, len(starts) + 1), -1), np.zeros((2, len(starts) + 1), np.int64)
        leaders[place, group[first]], leader_counts[place, group[first]] = values[first], pairs.counts[first]

        column_counts = np.append(vocabulary.counts, table_counts.size)
        some = slice(None, None, 1 + len(keys) // FITTED_PAIRS)
        counts, others = pairs.counts[some], sizes[group[some]] - 1
        share = np.maximum(column_counts[values[some]] - 1, 1) / table_counts.size
        likelihood = np.log(_lift(counts - 1, others, share, CONCENTRATIONS, LEAKS)) @ counts
        concentration, leak = np.unravel_index(likelihood.argmax(), likelihood.shape)
        purity = np.maximum(leader_counts[0, :-1] - 1, 0).sum() / max(np.maximum(sizes - blanks[:-1] - 1, 0).sum(), 1)
        shares = column_counts[values] / table_counts.size
        gathered = pairs.counts > np.minimum(2 * shares, 0.5 + shares / 2) * sizes[group]
        particular = (pairs.counts - 1) * (gathered & ~blank)
        clarity = np.maximum.reduceat(particular, starts).sum() / (particular.sum() + 1)
        return cls(
            dependency,
            radix,
            pairs,
            Tally(keys[starts], sizes),
            rows,
            leaders.astype(np.int32),
            leader_counts,
            blanks,
            float(CONCENTRATIONS.flat[concentration]),
            float(LEAKS.flat[leak]),
            float(purity),
            float(clarity),
        )

    def filled(self, at: Ints) -> Floats:
        """Of some groups: the other filled rows that a row is compared with, and those that the prior adds."""
        return np.asarray(np.maximum(self.rows[at] - self.blanks[at] - 1, 0) + min(self.concentration, 3.0))

    def strong(self, place: int, at: Ints) -> Bools:
        """Whether the first or the second value of each of some groups is a rival to the others."""
        return np.asarray(self.leader_counts[place, at] >= RIVAL_SHARE * self.filled(at))

    @cached_property
    def unrivalled(self) -> Ints:
        """By group: its leader, or -1 if the runner-up is a rival. This clears most rows in one comparison."""
        return np.where(self.strong(1, np.arange(len(self.rows))), -1, self.leaders[0])

    def together(self, at: Ints, values: Ints) -> Ints:
        """How many counted rows of each group hold each value."""
        known = (at >= 0) & (values < self.radix - 1)
        return self.pairs.get(np.where(known, self.sizes.keys[at] * self.radix + values, -1))

    def lift(self, together: Ints, others: Ints, share: Floats) -> Floats:
        """How much likelier a value is in a group of `others` rows, `together` of which hold it, than in the column."""
        return _lift(together, others, share, self.concentration, self.leak)

    def cohesion(self) -> Floats:
        """For each value, the share of the other rows in its rows' groups that hold it too. NaN if there are none."""
        keys, values = np.divmod(self.pairs.keys, self.radix)
        counts, others = self.pairs.counts, self.sizes.get(keys) - 1
        agreed = np.bincount(values, counts * (counts - 1) / np.maximum(others, 1), self.radix)
        rows = np.bincount(values, counts * (others > 0), self.radix)
        return np.asarray(agreed / np.where(rows > 0, rows, np.nan))

    def disorder(self) -> tuple[Floats, Floats]:
        """For each group: how far its leader's share falls short of the usual one, and the weight of that evidence."""
        others = np.maximum(self.sizes.counts - self.blanks[:-1] - 1, 0)
        share = np.maximum(self.leader_counts[0, :-1] - 1, 0) / np.maximum(others, 1)
        weight = others / (others + 2)
        return (share @ weight) / (weight.sum() + 1e-9) - share, weight * self.dependency.strength


def _lift(together: Ints, others: Ints, share: Floats, concentration: Floats | float, leak: Floats | float) -> Floats:
    return (1 - leak) * (together / share + concentration) / (others + concentration) + leak
