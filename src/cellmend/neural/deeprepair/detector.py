"""DeepRepair's first phase: which cells are wrong. It learns from spoiled copies of rows, as HoloDetect does."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.neural.calibration import PlattScaling
from cellmend.neural.counts import Counts
from cellmend.neural.deeprepair.network import RecurrentNetwork
from cellmend.neural.deeprepair.reading import Scales, character_bags
from cellmend.neural.pool import UNKNOWN, WRONG, TrainingPool
from cellmend.neural.rows import Rows
from cellmend.neural.training import Spoil, TrainingCells, manufacture, train_and_calibrate
from cellmend.table import Floats

# The pool is copied until it has about this many cells, of 600 bytes each. More copies show more errors.
TRAINING_CELLS = 100_000
# The share of cells spoiled in them. More would leave a row too little to judge its cells by.
SPOILED = 0.1
# The share of the loss that errors carry.
BALANCE = 0.5


@dataclass(frozen=True, eq=False)
class RecurrentDetector:
    network: RecurrentNetwork
    calibration: PlattScaling

    @classmethod
    def train(cls, pool: TrainingPool, counts: Counts, scales: Scales, spoil: Spoil, rng: np.random.Generator) -> Self:
        copies = max(TRAINING_CELLS // pool.status.size, 1)
        copied = np.tile(np.arange(len(pool.rows)), copies)
        rows, status = pool.rows.take(copied), pool.status[copied]
        made, texts = manufacture(rows, np.where(status >= WRONG, UNKNOWN, status), spoil, SPOILED, rng)
        inputs = describe(rows.edit(*np.divmod(made, rows.width), texts), counts, scales)
        examples = TrainingCells.of(pool, np.tile(np.arange(pool.status.size), copies), made, copies)
        wrong = examples.wrong.reshape(status.shape)
        network, calibration, _ = train_and_calibrate(
            RecurrentNetwork.new(inputs, rng),
            examples,
            lambda network, importance: network.fit(inputs, wrong, importance.reshape(status.shape), rng),
            lambda network: network.scores(inputs).ravel(),
            [BALANCE],
        )
        return cls(network, calibration)

    def probabilities(self, rows: Rows, counts: Counts, scales: Scales) -> Floats:
        """[row, column]: the probability that each cell is wrong."""
        scores = [self.network.scores(describe(part, counts, scales)) for part in rows.parts()]
        return self.calibration.probabilities(np.concatenate(scores), np.arange(rows.width))


def describe(rows: Rows, counts: Counts, scales: Scales) -> Floats:
    """[row, column, feature]: the embedding layer's input.

    The report embeds each string alone, and so must learn from labels which values go together. Given the counts
    as well, the network needs no more labels than HoloDetect does.
    """
    numbers = np.arcsinh(np.nan_to_num(scales.standardise(rows))).astype(np.float32)
    columns = []
    for column in range(rows.width):
        texts, inverse = rows.distinct(column)
        number = numbers[:, column, None]
        columns.append(np.hstack([character_bags(texts)[inverse], counts.describe(rows, column), number, abs(number)]))
    return np.stack(columns, axis=1)
