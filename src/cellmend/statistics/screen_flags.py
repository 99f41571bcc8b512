"""The reasons for which the screen flags a cell, and those that a long table can do without."""

import numpy as np
from numpy.typing import NDArray

from cellmend.table import Floats

# Flags are bits. Those after the last stand for the column's dependencies in turn.
ScreenFlags = NDArray[np.uint16]
RARE_VALUE, COMMON_VALUE, BLANK_VALUE, LABEL, DISORDER, FIRST_DEPENDENCY = (1 << bit for bit in range(6))
# Flags are idle if they bring at least this many suspects of their own, and few of a column's errors, of which the
# sample must hold enough to tell.
IDLE_SUSPECTS, IDLE_SHARE, LEAST_ERRORS = 100, 0.04, 20
# They are also idle if they bring this many suspects for each error. Fewer saves more time, and loses more errors.
SUSPECTS_FOR_AN_ERROR = 300


def idle_flags(screen_flags: ScreenFlags, probability: Floats) -> int:
    """From a column's suspects in the sample: the flags that cost much time and find next to nothing."""
    errors, idle = probability > 0.5, 0
    bits = [1 << bit for bit in range(16) if 1 << bit not in (RARE_VALUE, LABEL)]
    while errors.sum() >= LEAST_ERRORS:
        # Two noisy dependencies often suspect the same cells, so that silencing either alone would save nothing.
        trials = [idle | one | other for one in bits for other in bits if one <= other <= screen_flags.max()]
        spared = {trial: screen_flags & (0xFFFF ^ trial) == 0 for trial in trials}
        sizes = {
            (int(cells.sum()), -trial.bit_count()): trial
            for trial, cells in spared.items()
            if errors[cells].sum() <= max(IDLE_SHARE * errors.sum(), cells.sum() / SUSPECTS_FOR_AN_ERROR)
        }
        if not sizes or max(sizes)[0] < IDLE_SUSPECTS + (screen_flags & (0xFFFF ^ idle) == 0).sum():
            break
        idle = sizes[max(sizes)]
    return idle
