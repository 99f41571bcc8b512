"""Which rows are at fault when two rows break a rule together."""

from dataclasses import dataclass

import numpy as np

from cellmend.rules.conflicts import Conflicts
from cellmend.table import Floats

# Each round sets the worst rows aside and so uncovers milder ones, at the price of two more counts.
ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Blame:
    """For each row, its conflicts and their mean among the rows it conflicts with. Both are 0 if not at fault."""

    conflicts: Floats
    theirs: Floats


def blame(conflicts: Conflicts, copies: Floats) -> Blame:
    """Blame each row that has more conflicts than the rows that it conflicts with.

    `copies` is how often each row occurs. One odd row conflicts with thousands that each conflict only with it, so
    those are not at fault. Rows still in conflict at the end share the blame.
    """
    rows = np.arange(len(copies))
    itself = conflicts.between(rows, rows)
    ours, theirs = np.zeros(len(copies)), np.zeros(len(copies))
    weights = copies
    for remaining in range(ROUNDS, -1, -1):
        counts = (conflicts.weigh(weights) - itself) * (weights > 0)
        if not counts.any():
            break
        involved = weights * (counts > 0)
        mean = (conflicts.weigh(involved * counts) - itself * counts) / np.maximum(counts, 1) if remaining else counts
        odd = (counts > 0) & (counts > mean)
        if not odd.any():
            return Blame(ours + counts, theirs + counts)
        ours[odd], theirs[odd] = counts[odd], mean[odd]
        weights = involved * ~odd
    return Blame(ours, theirs)
