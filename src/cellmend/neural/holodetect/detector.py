"""HoloDetect's three modules joined: augmentation, representation, and training with calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.neural.calibration import PlattScaling
from cellmend.neural.holodetect.network import HighwayNetwork
from cellmend.neural.holodetect.representation import CellFeatures, Representation
from cellmend.neural.pool import UNKNOWN, TrainingPool
from cellmend.neural.rows import Rows
from cellmend.neural.training import Spoil, TrainingCells, manufacture, train_and_calibrate
from cellmend.table import Floats

# The shares of errors in the training set that are tried on the hold-out. Each costs a round of training.
ALPHAS = (0.5, 0.3, 0.7)


def prepare(
    representation: Representation, pool: TrainingPool, spoil: Spoil, alpha: float, rng: np.random.Generator
) -> tuple[TrainingCells, CellFeatures]:
    """The pool's cells, followed by the errors that bring their share to `alpha`, each in a copy of its row."""
    real, width = np.flatnonzero(pool.status != UNKNOWN), pool.rows.width
    made, texts = manufacture(pool.rows, pool.status, spoil, alpha, rng)
    copies = len(pool.rows) + np.arange(len(made))
    rows = pool.rows.take(np.r_[np.arange(len(pool.rows)), made // width]).edit(copies, made % width, texts)
    examples = TrainingCells.of(pool, np.r_[real, made], len(real) + np.arange(len(made)))
    return examples, representation.describe(rows, np.r_[real // width, copies], examples.columns)


@dataclass(frozen=True, eq=False)
class HighwayDetector:
    network: HighwayNetwork
    calibration: PlattScaling
    alpha: float

    @classmethod
    def train(
        cls, examples: TrainingCells, cells: CellFeatures, rng: np.random.Generator, alphas: Sequence[float] = ALPHAS
    ) -> Self:
        wrong = examples.wrong.astype(np.int32)
        return cls(
            *train_and_calibrate(
                HighwayNetwork.new(cells, examples.pool.rows.width, rng),
                examples,
                lambda network, weights: network.fit(cells, wrong, weights, rng),
                lambda network: network.scores(cells),
                alphas,
            )
        )

    def judge(self, cells: CellFeatures) -> Floats:
        return self.calibration.probabilities(self.network.scores(cells), cells.columns)

    def probabilities(self, representation: Representation, rows: Rows) -> Floats:
        """[row, column]: the probability that each cell is wrong."""
        judged = [self.judge(representation.describe(part, *part.every_cell())) for part in rows.parts()]
        return np.concatenate(judged).reshape(rows.codes.shape)
