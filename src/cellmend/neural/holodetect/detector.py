"""HoloDetect's three modules joined: augmentation, representation, and training with calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.neural.calibration import Calibration
from cellmend.neural.holodetect.network import Network
from cellmend.neural.holodetect.representation import Representation, ValueFeatures
from cellmend.neural.pool import UNKNOWN, Pool
from cellmend.neural.rows import Rows
from cellmend.neural.training import LabelIndex, Spoil, manufacture, teach
from cellmend.table import Floats

# The shares of errors in the training set that are tried on the hold-out. Each costs a round of training.
ALPHAS = (0.5, 0.3, 0.7)


def prepare(
    representation: Representation, pool: Pool, spoil: Spoil, alpha: float, rng: np.random.Generator
) -> tuple[LabelIndex, ValueFeatures]:
    """The pool's cells, followed by the errors that bring their share to `alpha`, each in a copy of its row."""
    real, width = np.flatnonzero(pool.status != UNKNOWN), pool.rows.width
    made, texts = manufacture(pool.rows, pool.status, spoil, alpha, rng)
    copies = len(pool.rows) + np.arange(len(made))
    rows = pool.rows.take(np.r_[np.arange(len(pool.rows)), made // width]).edit(copies, made % width, texts)
    lessons = LabelIndex.of(pool, np.r_[real, made], len(real) + np.arange(len(made)))
    return lessons, representation.describe(rows, np.r_[real // width, copies], lessons.columns)


@dataclass(frozen=True, eq=False)
class Detector:
    network: Network
    calibration: Calibration
    alpha: float

    @classmethod
    def train(
        cls, lessons: LabelIndex, cells: ValueFeatures, rng: np.random.Generator, alphas: Sequence[float] = ALPHAS
    ) -> Self:
        wrong = lessons.wrong.astype(np.int32)
        return cls(
            *teach(
                Network.new(cells, lessons.pool.rows.width, rng),
                lessons,
                lambda network, weights: network.fit(cells, wrong, weights, rng),
                lambda network: network.scores(cells),
                alphas,
            )
        )

    def judge(self, cells: ValueFeatures) -> Floats:
        return self.calibration.probabilities(self.network.scores(cells), cells.columns)

    def probabilities(self, representation: Representation, rows: Rows) -> Floats:
        """[row, column]: the probability that each cell is wrong."""
        judged = [self.judge(representation.describe(part, *part.every_cell())) for part in rows.parts()]
        return np.concatenate(judged).reshape(rows.codes.shape)
