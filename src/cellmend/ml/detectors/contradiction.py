"""Training labels that rows like theirs contradict, as in Wilson's editing and confident learning.

Such a label may be wrong, or right and unusual. Either way a classifier that memorises its rows does better without it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from threadpoolctl import threadpool_limits

from cellmend.ml.dataset import UNKNOWN, Dataset
from cellmend.ml.detectors.detection import Detection
from cellmend.ml.detectors.findings import EngineFindings
from cellmend.ml.encoding import Encoder
from cellmend.table import Floats, Ints

# Another class must be this many times likelier than the label. Lower drops more rows near the boundary.
LIKELIER = 1.25
# With fewer rows every tree is one leaf, and some rows are in all the trees.
MIN_ROWS = 100

# Rows in a leaf of the forest. Fewer follow finer patterns, and more of the noise.
LEAF = 8
TREES = 40
# The rows that a tree trains on, and the features that a split tries. More judge better, and take longer.
TREE_ROWS = 5000
FEATURE_SHARE, MOST_FEATURES = 0.3, 30

BOOSTED_FOLDS = 3
BOOSTED_ROWS = 10_000
BOOSTED_ROUNDS, LEARNING_RATE = 40, 0.15
# A boosted tree has a leaf for this many rows, within these bounds, so that it stays smooth on a small table.
ROWS_A_LEAF, LEAVES = 300, (5, 16)
# Boosting grows a tree for each class in every round, and needs some rows of each in every fold.
MOST_CLASSES, LEAST_CLASS_ROWS = 6, 20


@dataclass(frozen=True, eq=False)
class Contradicted:
    """Rows are compared once their cells are mended, so that a label is not blamed for a wrong cell beside it."""

    findings: EngineFindings
    seed: int

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> Self:
        return cls(EngineFindings.fit(data, seed), seed)

    def __call__(self, data: Dataset) -> Detection:
        """Each row is judged by trees that did not train on it. Rows to predict have no label to judge."""
        if len(data) < MIN_ROWS or (data.labels == UNKNOWN).any():
            return Detection.labels(np.zeros(len(data), dtype=bool), data)
        mended = self._mended(data)
        matrix = Encoder.learn(mended)(mended)
        _, labels, sizes = np.unique(data.labels, return_inverse=True, return_counts=True)
        chances = _by_forest(matrix, labels, self.seed)
        if 1 < len(sizes) <= MOST_CLASSES and sizes.min() * min(BOOSTED_ROWS / len(data), 1) >= LEAST_CLASS_ROWS:
            chances = (chances + _by_boosting(matrix, labels, self.seed)) / 2
        own = chances[np.arange(len(data)), labels]
        # A rare class is unlikely everywhere, so the row must also make its label less likely than it is on average.
        return Detection.labels((LIKELIER * own < chances.max(axis=1)) & (own < sizes[labels] / len(data)), data)

    def _mended(self, data: Dataset) -> Dataset:
        found = self.findings(data)
        assert found.suggested is not None
        restored = data.put(
            found.parts["unit"] | found.parts["spelling"], found.suggested.numbers, found.suggested.texts
        )
        return restored.put(found.parts["code"], np.nan, "")


def _by_forest(matrix: Floats, labels: Ints, seed: int) -> Floats:
    forest = RandomForestClassifier(
        TREES,
        min_samples_leaf=LEAF,
        max_features=min(int(np.ceil(FEATURE_SHARE * matrix.shape[1])), MOST_FEATURES),
        max_samples=min(len(labels), TREE_ROWS),
        oob_score=True,
        random_state=seed,
    )
    return np.asarray(forest.fit(matrix, labels).oob_decision_function_)


def _by_boosting(matrix: Floats, labels: Ints, seed: int) -> Floats:
    booster = HistGradientBoostingClassifier(
        max_iter=BOOSTED_ROUNDS,
        learning_rate=LEARNING_RATE,
        max_leaf_nodes=int(np.clip(len(labels) // ROWS_A_LEAF, *LEAVES)),
        early_stopping=False,
        random_state=seed,
    )
    draws = np.random.default_rng(seed)
    splits = StratifiedKFold(BOOSTED_FOLDS, shuffle=True, random_state=seed).split(matrix, labels)
    folds = [(draws.permutation(training)[:BOOSTED_ROWS], held) for training, held in splits]
    # Its own threads would spin on the cores that the other detectors need.
    with threadpool_limits(1, user_api="openmp"):
        return np.asarray(cross_val_predict(booster, matrix, labels, cv=folds, method="predict_proba"))
