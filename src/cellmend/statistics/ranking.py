"""Choose among each doubtful cell's candidates."""

from dataclasses import dataclass

import numpy as np

from cellmend.profile.tally import ranks
from cellmend.profile.traits import Features
from cellmend.statistics.examine import Examined
from cellmend.statistics.forest import Forest
from cellmend.statistics.label_features import group_labels
from cellmend.statistics.label_index import LabelIndex
from cellmend.table import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Choices:
    """The candidates of some suspects: the suspect's place among all suspects, the candidate's id, and its features."""

    cells: Ints
    truths: Ints
    best_dependency: Ints
    features: Features


def choices(examined: Examined, features: Features, label_index: tuple[LabelIndex, ...], wanted: Bools) -> Choices:
    """`features` and `wanted` are by suspect."""
    columns = examined.columns
    owners = np.concatenate([each.cells + start for each, start in zip(columns, examined.starts, strict=False)])
    kept = np.flatnonzero(wanted[owners])
    by_labels = np.concatenate(
        [group_labels(label_index[each.suspects.position], each, each.cells, each.truths) for each in columns]
    )
    own = {name: each[kept] for name, each in examined.candidate_features.items()}
    own["group_labels_candidate"], owners = by_labels[kept].astype(np.float32), owners[kept]
    shared = {name: each[owners] for name, each in features.items() if name not in own}
    truths, best_dependencies = (
        np.concatenate(each) for each in zip(*((c.truths, c.best_dependency) for c in columns), strict=True)
    )
    return Choices(owners, truths[kept], best_dependencies[kept], shared | own)


def choose(ranker: Forest, listed: Choices, suspects: int) -> tuple[Ints, Floats]:
    """For each suspect: its best choice or -1, and the chance that this is its truth if the cell is wrong."""
    scores = ranker.probabilities(listed.features)
    scores /= np.maximum(np.bincount(listed.cells, scores, suspects), 1)[listed.cells]
    best = np.flatnonzero(ranks(listed.cells, scores) == 0)
    chosen, chances = np.full(suspects, -1), np.zeros(suspects)
    chosen[listed.cells[best]], chances[listed.cells[best]] = best, scores[best]
    return chosen, chances
