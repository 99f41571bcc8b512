"""Score boosted oblivious trees with numpy.

Every node on a level of such a tree asks the same question, so a leaf's number is a few comparisons of whole arrays.
That is several times quicker than walking ordinary trees, and the library that trains them is not needed to run them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cellmend.profile.traits import Features
from cellmend.table import Floats, Ints

# Items and trees scored at once: few enough for the work to stay in the processor's cache.
BATCH, TREES = 4_096, 50


@dataclass(frozen=True, eq=False)
class Forest:
    """Question q asks whether feature `names[q]` exceeds `thresholds[q]`. `trees` lists each tree's questions."""

    names: tuple[str, ...]
    thresholds: Floats
    trees: Ints
    leaves: Floats

    def probabilities(self, features: Features) -> Floats:
        # Questions on one feature stand together, and are asked at once.
        runs = [(features[name], self.thresholds[at, None], at) for name, at in self._runs.items()]
        scores = np.zeros(len(runs[0][0]))
        for start in range(0, len(scores), BATCH):
            batch = scores[start : start + BATCH]
            answers = np.empty((len(self.names), len(batch)), bool)
            for column, thresholds, at in runs:
                np.greater(column[start : start + BATCH], thresholds, out=answers[at])
            for first in range(0, len(self.trees), TREES):
                batch += self._sum(slice(first, first + TREES), answers.view(np.uint8))
        return np.asarray(1 / (1 + np.exp(-scores)))

    @cached_property
    def _runs(self) -> dict[str, slice]:
        return {name: slice(self.names.index(name), at + 1) for at, name in enumerate(self.names)}

    def _sum(self, some: slice, answers: NDArray[np.uint8]) -> Floats:
        trees, leaves = self.trees[some], self.leaves[some]
        reached = np.zeros((len(trees), answers.shape[1]), np.uint8)
        for questions in trees.T[::-1]:
            reached += reached
            reached += answers[questions]
        starts = np.arange(0, leaves.size, leaves.shape[1], dtype=np.uint16)[:, None]
        return np.asarray(leaves.take(starts + reached, mode="clip").sum(0, dtype=np.float64))
