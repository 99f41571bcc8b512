"""What the order of the rows says: a value that takes over from the others and stays is news, and errors scatter."""

from math import lgamma

import numpy as np

from cellmend.profile.tally import Tally, run_lengths, run_starts
from cellmend.table import Floats, Ints

_LOG_FACTORIAL = np.vectorize(lambda count: lgamma(count + 1), otypes=[float])


def separations(groups: Ints, values: Ints, radix: int) -> tuple[Tally, Floats]:
    """The values that fill the first or the last rows of their group and no others, and how unlikely that is by chance.

    The rows are in the table's order. Each key is `group * radix + value`, and each surprise a negative log chance.

    >>> pairs, surprise = separations(np.zeros(4, int), np.array([1, 2, 1, 3]), 4)
    >>> pairs.keys.tolist(), np.exp(-surprise).round(2).tolist()
    ([3], [0.25])
    """
    order = np.argsort(groups, kind="stable")
    groups, pairs = groups[order], groups[order].astype(np.int64) * radix + values[order]
    runs, starts = run_starts(pairs), run_starts(groups)
    lengths, sizes = run_lengths(runs, len(pairs)), run_lengths(starts, len(pairs))
    group = np.searchsorted(starts, runs, "right") - 1
    at_an_end = (runs == starts[group]) | (runs + lengths == (starts + sizes)[group])
    kept = np.flatnonzero(at_an_end & (lengths == Tally.of(pairs).get(pairs[runs])) & (lengths < sizes[group]))
    kept = kept[np.argsort(pairs[runs[kept]])]
    own, size = lengths[kept], sizes[group[kept]]
    return Tally(pairs[runs[kept]], own), _LOG_FACTORIAL(size) - _LOG_FACTORIAL(own) - _LOG_FACTORIAL(size - own)
