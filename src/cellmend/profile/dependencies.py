"""Choose, from a sample, the columns and pairs of columns that say most about each other column."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cellmend.profile.threads import spread
from cellmend.table import Floats, Ints

# Keys kept for each column. More of them outvote a dirty key, and each costs a count and a look-up for every row.
SINGLE_KEYS = 4
DOUBLE_KEYS = 2
# A weaker key adds noise. In a long table it also adds a count for nearly every row, so more is asked there.
LEAST_STRENGTH = 0.06
LEAST_STRENGTH_IN_LONG_TABLE = 0.3
LONG_TABLE = 100_000
# What two columns must add to the better of them alone.
DOUBLE_GAIN = 0.12
# Bounds on the search: pairs of columns tried, and cells compared for each key.
MOST_DOUBLES = 100
MOST_COMPARISONS = 40_000


@dataclass(frozen=True)
class Dependency:
    """Rows that agree on the `key` columns tend to agree on `target`. `strength` is 0 by chance and 1 always."""

    key: tuple[int, ...]
    target: int
    strength: float


@dataclass(frozen=True, eq=False)
class _Rows:
    """The sample as [row, column] arrays: ids, each value's share of the other rows, and its information."""

    ids: Ints
    share: Floats
    information: Floats

    def strengths(self, key: Ints) -> Floats:
        """For every column at once: how much of its information rows with the same key share, beyond chance."""
        order = np.argsort(key, kind="stable")
        same = key[order[1:]] == key[order[:-1]]
        if same.sum() < 4:
            return np.zeros(self.ids.shape[1])
        covered = (np.r_[same, False] | np.r_[False, same]).mean()
        step = 1 + int(same.sum()) // max(MOST_COMPARISONS // self.ids.shape[1], 400)
        one, other = order[:-1][same][::step], order[1:][same][::step]
        # One swollen group, such as a blank or a wrong value that has spread, must not hide all the others.
        sizes = np.bincount(run := np.cumsum(np.r_[True, ~same]))[run[:-1][same][::step]]
        weight = self.information[one]
        weight *= np.minimum(np.median(np.unique(sizes)) / sizes, 1)[:, None]
        agreed = np.einsum("ij,ij->j", self.ids[one] == self.ids[other], weight)
        chance = np.einsum("ij,ij->j", self.share[one], weight)
        explained = (agreed - chance) / (weight.sum(0) - chance + 2)
        return np.asarray((explained - 0.7 / np.sqrt(len(one))) * covered**0.4)


def choose_dependencies(ids: Sequence[Ints], size: int) -> tuple[Dependency, ...]:
    """`ids` holds each column's ids in the sample, whose rows must be in random order."""
    if len(ids) < 2 or len(ids[0]) < 4:
        return ()
    counts = np.column_stack([np.bincount(column)[column] for column in ids]).astype(np.float32)
    length = len(counts)
    information = np.log(length / counts).astype(np.float64)
    rows = _Rows(np.column_stack(ids).astype(np.int32), (counts - 1) / (length - 1), information)
    single = np.array(spread(rows.strengths, ids, rows.ids.size))
    np.fill_diagonal(single, 0)

    doubles = _doubles(single, counts)
    double = np.zeros((len(doubles), len(ids)))
    best = single.max(0)
    for at, (one, other) in enumerate(doubles):
        strengths = rows.strengths(ids[one].astype(np.int64) * (ids[other].max() + 1) + ids[other])
        gain = strengths - np.maximum(single[one], single[other])
        double[at] = strengths * (gain > DOUBLE_GAIN) * (strengths > best - DOUBLE_GAIN)
        double[at, [one, other]] = 0

    weakest = LEAST_STRENGTH_IN_LONG_TABLE if size > LONG_TABLE else LEAST_STRENGTH
    singles: list[tuple[int, ...]] = [(column,) for column in range(len(ids))]
    chosen = []
    for target in range(len(ids)):
        found = [
            Dependency(keys[at], target, float(strengths[at]))
            for keys, strengths, most in (
                (singles, single[:, target], SINGLE_KEYS),
                (doubles, double[:, target], DOUBLE_KEYS),
            )
            for at in np.argsort(-strengths, kind="stable")[:most]
            if strengths[at] > weakest
        ]
        chosen += sorted(found, key=lambda dependency: -dependency.strength)
    return tuple(chosen)


def _doubles(single: Floats, counts: Floats) -> list[tuple[int, ...]]:
    """The pairs of columns worth trying as a key: both repeat and vary, and neither follows from the other."""
    repeats = ((counts > 2).mean(0) > 0.5) & (counts.max(0) < 0.95 * len(counts))
    promise = np.sort(single, axis=1)[:, -3:].sum(1) + np.log(counts).mean(0) / np.log(len(counts))
    columns = [int(column) for column in np.argsort(-promise, kind="stable") if repeats[column]][:MOST_DOUBLES]
    pairs = [(a, b) for a, b in combinations(columns, 2) if max(single[a, b], single[b, a]) < 0.7]
    pairs.sort(key=lambda pair: -promise[pair[0]] - promise[pair[1]])
    return [tuple(sorted(pair)) for pair in pairs[:MOST_DOUBLES]]
