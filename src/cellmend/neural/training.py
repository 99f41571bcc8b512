"""How both detectors are taught: which examples weigh how much, in which rounds, and how the result is calibrated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellmend.neural.calibration import Calibration
from cellmend.neural.layers import Network
from cellmend.neural.pool import CORRECT, IMPUTED, MADE, PRESUMED, UNKNOWN, WRONG, Pool
from cellmend.neural.rows import Rows
from cellmend.noise.augment import augment
from cellmend.table import Bools, Floats, Ints

Spoil = Callable[[int, str, np.random.Generator], str | None]

# How many checked cells all of a column's presumed cells are worth together, and all of its manufactured errors.
# Less follows the labels more closely, and memorises them.
PRESUMED_WORTH, MADE_WORTH = 300.0, 40.0
# Until they have been sifted, a column's presumed cells are worth no more than this many errors among them.
HIDDEN_ERRORS = 4.0
# A presumed cell that the network finds this likely to be wrong is no longer taught as correct. Lower frees more
# real errors, and more rare correct values.
DOUBT = 0.1
# Rounds of training and sifting before the last. Each finds errors that hid behind the ones before.
SIFTING_ROUNDS = 3
# What a column's presumed cells in the hold-out are worth, in checked cells. They flatter the network.
HELD_OUT_WORTH = 10.0


@dataclass(frozen=True, eq=False)
class LabelIndex:
    """Training cells. `origins` names the cell of the pool that each is a copy of, as row * width + column.

    Each appears `copies` times, and counts once.
    """

    pool: Pool
    origins: Ints
    status: Ints
    copies: int

    @classmethod
    def of(cls, pool: Pool, origins: Ints, made: Ints, copies: int = 1) -> Self:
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

    def weights(self, among: Bools, shares: Floats | float, presumed: Floats | float = PRESUMED_WORTH) -> Floats:
        """Weights that count the columns alike, and give errors the share `shares` of each."""
        width, groups = self.pool.rows.width, (self.columns * (MADE + 1) + self.status)
        sizes = np.bincount(groups[among], minlength=width * (MADE + 1)).reshape(width, MADE + 1)
        worth = sizes / self.copies
        worth[:, UNKNOWN] = 0
        worth[:, PRESUMED] = np.minimum(worth[:, PRESUMED], presumed)
        worth[:, IMPUTED:] = np.minimum(worth[:, IMPUTED:], MADE_WORTH)
        for side, share in ((worth[:, :WRONG], 1 - shares), (worth[:, WRONG:], shares)):
            side *= (share / np.maximum(side.sum(axis=1), 1))[:, None]
        return (worth / np.maximum(sizes, 1)).flat[groups] * among

    def without_doubted(self, probabilities: Floats) -> "LabelIndex":
        """Forget presumed cells that look wrong, the errors made from them, and imputed errors that look right."""
        presumed = self.status == PRESUMED
        size = self.pool.status.size
        copies = np.maximum(np.bincount(self.origins[presumed], minlength=size), 1)
        doubted = np.bincount(self.origins[presumed], probabilities[presumed], size) / copies > DOUBT
        cleared = (self.status == IMPUTED) & (probabilities < 0.5)
        return replace(self, status=np.where(doubted[self.origins] | cleared, UNKNOWN, self.status))


def manufacture(
    rows: Rows, status: Ints, spoil: Spoil, alpha: float, rng: np.random.Generator
) -> tuple[Ints, list[str]]:
    """Algorithm 4 over the correct cells: the cells spoiled, as row * width + column, and their new texts."""
    cells = np.flatnonzero(np.isin(status, (PRESUMED, CORRECT)))
    positions, columns = np.divmod(cells, rows.width)
    texts, of = rows.cells(positions, columns), columns.tolist()
    made = augment(texts, int((status >= WRONG).sum()), lambda at, rng: spoil(of[at], texts[at], rng), alpha, rng)
    return cells[np.array([at for at, _ in made], np.int64)], [text for _, text in made]


def teach(
    network: Network,
    lessons: LabelIndex,
    fit: Callable[[Network, Floats], Network],
    score: Callable[[Network], Floats],
    alphas: Sequence[float],
) -> tuple[Network, Calibration, float]:
    """Return the trained network, its calibration, and the balance among `alphas` that suited the hold-out best.

    `fit` trains a network further on the lessons at the given weights, and `score` gives its logit for each.
    """
    rates, columns, held_out, first = lessons.pool.rates, lessons.columns, lessons.held_out, alphas[0]
    weights = lessons.weights(~held_out, first, np.minimum(HIDDEN_ERRORS / rates, PRESUMED_WORTH))
    for _ in range(SIFTING_ROUNDS):
        network = fit(network, weights)
        taught = lessons.without_doubted(Calibration.expected(rates, first).probabilities(score(network), columns))
        weights = taught.weights(~held_out, first)

    # The hold-out is weighted to the real error rates, and sways Platt scaling by how many checked rows it has.
    checked_rows = np.isin(lessons.pool.status[lessons.pool.held_out], (CORRECT, WRONG)).mean(axis=1).sum()
    weights = taught.weights(held_out, rates, HELD_OUT_WORTH) * (HELD_OUT_WORTH + checked_rows)
    outcomes = []
    for alpha in alphas:
        trained = fit(network, taught.weights(~held_out, alpha))
        exam = score(trained)[held_out], columns[held_out], taught.wrong[held_out], weights[held_out]
        calibration = Calibration.expected(rates, alpha).scaled(*exam)
        outcomes.append((calibration.loss(*exam), (trained, calibration, alpha)))
    return min(outcomes, key=lambda outcome: outcome[0])[1]
