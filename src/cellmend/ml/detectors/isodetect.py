"""IsoDetect: an isolation forest over a featuriser, so that nobody has to choose a threshold for each feature."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.ensemble import IsolationForest

from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors.detection import Detection
from cellmend.ml.encoding import LARGEST
from cellmend.table import Floats

# Features by row for each column that the featuriser applies to. A row with NaN is not judged.
Featuriser = Callable[[Dataset], Mapping[int, Floats]]

# A forest for each column of a wide table takes seconds. More trees steady the scores near the threshold.
TREES = 24
# The isolation score from which a cell is flagged. At 0.5, the usual cut, a sixth of a normal column is.
ISOLATED = 0.65
TRAINING_ROWS = 5000


@dataclass(frozen=True, eq=False)
class IsoDetect:
    featuriser: Featuriser
    forests: Mapping[int, IsolationForest]

    @classmethod
    def fit(cls, featuriser: Featuriser, data: Dataset, seed: int) -> Self:
        forests = {}
        for position, features in featuriser(data.sample(TRAINING_ROWS, seed)).items():
            known = features[~np.isnan(features).any(axis=1)].clip(-LARGEST, LARGEST)
            if len(known) and np.ptp(known, axis=0).any():
                forests[position] = IsolationForest(n_estimators=TREES, random_state=seed).fit(known)
        return cls(featuriser, forests)

    def __call__(self, data: Dataset) -> Detection:
        flags = np.zeros(data.texts.shape, dtype=bool)
        for position, features in self.featuriser(data).items():
            known = ~np.isnan(features).any(axis=1)
            if position in self.forests and known.any():
                scores = -self.forests[position].score_samples(features[known].clip(-LARGEST, LARGEST))
                flags[known, position] = scores > ISOLATED
        return Detection.cells(flags)


@dataclass(frozen=True)
class Magnitudes:
    """The number itself, in the columns with more than two values: the rarer side of a yes or no is no outlier."""

    columns: tuple[int, ...]

    def __call__(self, data: Dataset) -> Mapping[int, Floats]:
        return {position: data.numbers[:, [position]] for position in self.columns}


def fit_outliers(data: Dataset, seed: int) -> IsoDetect:
    distinct = [len(np.unique(cells[~np.isnan(cells)])) for cells in data.numbers.T]
    return IsoDetect.fit(Magnitudes(tuple(at for at, count in enumerate(distinct) if count > 2)), data, seed)
