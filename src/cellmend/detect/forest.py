"""Score boosted oblivious trees with numpy.

Every node on a level of such a tree asks the same question, so a leaf's number is a few comparisons of whole arrays.
That is several times quicker than walking ordinary trees, and the library that trains them is not needed to run them.
"""

from dataclasses import dataclass

import numpy as np

from cellmend.profile.column import Features
from cellmend.profile.threads import spread
from cellmend.table import Floats, Ints

# Items scored at once: few enough for the work to stay in the processor's cache.
BATCH = 16_384


@dataclass(frozen=True, eq=False)
class Forest:
    """Question q asks whether feature `names[q]` exceeds `thresholds[q]`. `trees` lists each tree's questions."""

    names: tuple[str, ...]
    thresholds: Floats
    trees: Ints
    leaves: Floats

    def probabilities(self, features: Features) -> Floats:
        columns = [features[name] for name in self.names]
        scores = np.zeros(len(columns[0]), np.float32)

        def score(start: int) -> None:
            batch = scores[start : start + BATCH]
            answers = np.empty((len(columns), len(batch)), bool)
            for column, threshold, answer in zip(columns, self.thresholds, answers, strict=True):
                np.greater(column[start : start + BATCH], threshold, out=answer)
            reached = np.zeros((len(self.trees), len(batch)), np.uint8)
            for questions in self.trees.T[::-1]:
                reached += reached
                reached += answers.view(np.uint8)[questions]
            for leaves, leaf in zip(self.leaves, reached, strict=True):
                batch += leaves.take(leaf)

        spread(score, range(0, len(scores), BATCH), len(scores))
        return np.asarray(1 / (1 + np.exp(-scores.astype(np.float64))))
