"""How both detectors are trained: the examples' weights, the rounds of filtering, and calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellmend.neural.calibration import PlattScaling
from cellmend.neural.layers import Network
from cellmend.neural.pool import CORRECT, IMPUTED, MADE, PRESUMED, UNKNOWN, WRONG, TrainingPool
from cellmend.neural.rows import Rows
from cellmend.noise.augment import augment
from cellmend.table import Bools, Floats, Ints

Spoil = Callable[[int, str, np.random.Generator], str | None]

# The total weight of a column's presumed cells, and of its manufactured errors. A checked cell weighs 1.
# Less follows the labels more closely, and memorises them.
PRESUMED_WEIGHT, MADE_WEIGHT = 300.0, 40.0
# Before filtering, a column's presumed cells weigh so little that the errors among them weigh at most this.
HIDDEN_ERRORS = 4.0
# A presumed cell that the network finds this likely to be wrong is dropped from training. Lower drops more real
# errors, and more rare correct values.
LIKELY_WRONG = 0.1
# Rounds of training and filtering before the last. Each drops errors that the one before took for correct.
FILTERING_ROUNDS = 3
# The total weight of a column's presumed cells in the hold-out. The network filtered them, so more overrates it.
HELD_OUT_WEIGHT = 10.0


@dataclass(frozen=True, eq=False)
class TrainingCells:
    """Training cells. `origins` names the cell of the pool that each is a copy of, as row * width + column.

    Each appears `copies` times, and counts once.
    """

    pool: TrainingPool
    origins: Ints
    status: Ints
    copies: int

    @classmethod
    def of(cls, pool: TrainingPool, origins: Ints, made: Ints, copies: int = 1) -> Self:
        status = pool.status.flat[origins]
        status[made] = MADE
        return cls(pool, origins, status, copies)

    @property
    def columns(self) -> Ints:
        return self.origins % self.pool.rows.width

    @property
    def held_out(self) -> Bools:
        return self.pool.held_out[self.origins // self.pool.rows.width]

    @property
    def wrong(self) -> Bools:
        return self.status >= WRONG

    def weights(self, among: Bools, shares: Floats | float, presumed: Floats | float = PRESUMED_WEIGHT) -> Floats:
        """Weights that count the columns alike, and give errors the share `shares` of each."""
        width, groups = self.pool.rows.width, (self.columns * (MADE + 1) + self.status)
        sizes = np.bincount(groups[among], minlength=width * (MADE + 1)).reshape(width, MADE + 1)
        totals = sizes / self.copies
        totals[:, UNKNOWN] = 0
        totals[:, PRESUMED] = np.minimum(totals[:, PRESUMED], presumed)
        totals[:, IMPUTED:] = np.minimum(totals[:, IMPUTED:], MADE_WEIGHT)
        for side, share in ((totals[:, :WRONG], 1 - shares), (totals[:, WRONG:], shares)):
            side *= (share / np.maximum(side.sum(axis=1), 1))[:, None]
        return (totals / np.maximum(sizes, 1)).flat[groups] * among

    def filtered(self, probabilities: Floats) -> "TrainingCells":
        """Drop presumed cells that look wrong, the errors made from them, and imputed errors that look right."""
        presumed = self.status == PRESUMED
        size = self.pool.status.size
        copies = np.maximum(np.bincount(self.origins[presumed], minlength=size), 1)
        suspected = np.bincount(self.origins[presumed], probabilities[presumed], size) / copies > LIKELY_WRONG
        cleared = (self.status == IMPUTED) & (probabilities < 0.5)
        return replace(self, status=np.where(suspected[self.origins] | cleared, UNKNOWN, self.status))


def manufacture(
    rows: Rows, status: Ints, spoil: Spoil, alpha: float, rng: np.random.Generator
) -> tuple[Ints, list[str]]:
    """Algorithm 4 over the correct cells: the cells spoiled, as row * width + column, and their new texts."""
    cells = np.flatnonzero(np.isin(status, (PRESUMED, CORRECT)))
    positions, columns = np.divmod(cells, rows.width)
    texts, of = rows.cells(positions, columns), columns.tolist()
    made = augment(texts, int((status >= WRONG).sum()), lambda at, rng: spoil(of[at], texts[at], rng), alpha, rng)
    return cells[np.array([at for at, _ in made], np.int64)], [text for _, text in made]


def train_and_calibrate(
    network: Network,
    examples: TrainingCells,
    fit: Callable[[Network, Floats], Network],
    score: Callable[[Network], Floats],
    alphas: Sequence[float],
) -> tuple[Network, PlattScaling, float]:
    """Return the trained network, its calibration, and the balance among `alphas` that suited the hold-out best.

    `fit` trains a network further on the examples at the given weights, and `score` gives its logit for each.
    """
    rates, columns, held_out, first = examples.pool.rates, examples.columns, examples.held_out, alphas[0]
    weights = examples.weights(~held_out, first, np.minimum(HIDDEN_ERRORS / rates, PRESUMED_WEIGHT))
    for _ in range(FILTERING_ROUNDS):
        network = fit(network, weights)
        kept = examples.filtered(PlattScaling.expected(rates, first).probabilities(score(network), columns))
        weights = kept.weights(~held_out, first)

    # The hold-out is weighted to the real error rates, and counts for more the more checked rows it has.
    checked_rows = np.isin(examples.pool.status[examples.pool.held_out], (CORRECT, WRONG)).mean(axis=1).sum()
    weights = kept.weights(held_out, rates, HELD_OUT_WEIGHT) * (HELD_OUT_WEIGHT + checked_rows)
    outcomes = []
    for alpha in alphas:
        trained = fit(network, kept.weights(~held_out, alpha))
        held = score(trained)[held_out], columns[held_out], kept.wrong[held_out], weights[held_out]
        calibration = PlattScaling.expected(rates, alpha).scaled(*held)
        outcomes.append((calibration.loss(*held), (trained, calibration, alpha)))
    return min(outcomes, key=lambda outcome: outcome[0])[1]
