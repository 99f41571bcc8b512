"""Candidates for a value that belongs in another column: the cell that it traded places with."""

from itertools import chain

import numpy as np

from cellmend.profile.near import pick
from cellmend.profile.table import NO_HOME, Profile
from cellmend.profile.traits import ValueFeatures
from cellmend.table import Ints, Table

# A value is at home elsewhere if that column holds it this many times more often.
HOME_LEAD = 5
# A shape that more of a column has than this is its own, whichever other column has it too.
OWN_SHAPE = 0.03


def homes(profile: Profile, position: int, described: ValueFeatures, ids: Ints) -> tuple[Ints, Ints]:
    """For each value: how often another column holds it, and the column where it belongs or -1."""
    places = [
        (found[0] if found[0][1] != position else found[1]) if (found := profile.homes.get(text)) else NO_HOME
        for text in pick(described.texts, ids)
    ]
    counts, columns = np.fromiter(chain.from_iterable(places), np.int64).reshape(-1, 2).T
    by_shape = np.array([profile.shape_homes.get(shape, -1) for shape in described.shapes[ids].tolist()], np.int64)
    by_shape[(described.traits["shape_share"][ids] > OWN_SHAPE) | (by_shape == position)] = -1
    return counts, np.where(counts > HOME_LEAD * described.counts[ids], columns, by_shape)


def displaced(chunk: Table, position: int, rows: Ints, home: Ints) -> tuple[Ints, list[str]]:
    """Cells, and texts from their rows: the home column's after a swap, and the far neighbour's after a shift."""
    cells: list[Ints] = [np.zeros(0, np.int64)]
    texts: list[str] = []
    for column in set(home[home >= 0].tolist()):
        at = np.flatnonzero(home == column)
        for source in (column, 2 * position - column)[: 1 + (abs(column - position) == 1)]:
            if 0 <= source < len(chunk.columns):
                cells.append(at)
                texts += chunk.columns[source].read(rows[at])
    return np.concatenate(cells), texts
