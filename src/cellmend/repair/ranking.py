"""Choose among each doubtful cell's candidates."""

from dataclasses import dataclass

import numpy as np

from cellmend.detect.examine import Examined, join
from cellmend.detect.forest import Forest
from cellmend.detect.lessons import Lessons
from cellmend.detect.rates import told
from cellmend.noise.channel import MARK_SHARE
from cellmend.profile.column import Features
from cellmend.profile.tally import ranks
from cellmend.table import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Choices:
    """The candidates of some suspects: the suspect's place among all suspects, the candidate's id, and its features."""

    cells: Ints
    truths: Ints
    witness: Ints
    features: Features


def choices(examined: Examined, features: Features, lessons: tuple[Lessons, ...], wanted: Bools) -> Choices:
    """`features` and `wanted` are by suspect."""
    cells, truths, witnesses, parts, offset = [], [], [], [], 0
    for evidence in examined.columns:
        kept = np.flatnonzero(wanted[offset + evidence.cells])
        cells.append(offset + evidence.cells[kept])
        truths.append(evidence.truths[kept])
        witnesses.append(evidence.witness[kept])
        by_labels = told(lessons[evidence.suspects.position], evidence, evidence.cells[kept], truths[-1])
        parts.append({name: each[kept] for name, each in evidence.features.items()} | {"told_best": by_labels})
        offset += len(evidence.best)
    owners, own = np.concatenate(cells), join(parts)
    shared = {name: each[owners] for name, each in features.items() if name not in own}
    return Choices(owners, np.concatenate(truths), np.concatenate(witnesses), shared | own)


def choose(ranker: Forest, listed: Choices, suspects: int) -> tuple[Ints, Floats]:
    """For each suspect: its best choice or -1, and the chance that this is its truth if the cell is wrong."""
    scores = ranker.probabilities(listed.features)
    # Where nearly every error is a mark written over a character, a mark that was merely added is unlikely.
    features = listed.features
    scores[(features["marked"] > 2 * MARK_SHARE) & (features["seen"] == 0) & (features["dropped"] == 0)] *= 0.25
    scores /= np.maximum(np.bincount(listed.cells, scores, suspects), 1)[listed.cells]
    best = np.flatnonzero(ranks(listed.cells, scores) == 0)
    chosen, chances = np.full(suspects, -1), np.zeros(suspects)
    chosen[listed.cells[best]], chances[listed.cells[best]] = best, scores[best]
    return chosen, chances
