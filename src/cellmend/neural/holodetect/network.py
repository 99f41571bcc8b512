"""The learnable layers of Q (the paper's Figure 2B) and the classifier M (Figure 2C), trained as one network."""

from dataclasses import dataclass
from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from jax.tree_util import register_dataclass

from cellmend.neural.holodetect.representation import CellFeatures
from cellmend.neural.layers import Dense, batches, filled, in_blocks, train, weights
from cellmend.table import Floats, Ints

HIGHWAYS, HIDDEN = 2, 64
# Steps in one round of training, cells in a step, and Adam's first rate. Twice the steps gain about 0.005 of F1.
STEPS, BATCH, RATE = 350, 128, 0.02


@register_dataclass
@dataclass(frozen=True)
class Highway:
    transform: Dense
    gate: Dense

    @classmethod
    def new(cls, rng: np.random.Generator, size: int, copies: int) -> Self:
        """The gate starts nearly shut, and so passes the input on."""
        return cls(Dense.new(rng, size, size, copies), Dense.new(rng, size, size, copies, bias=-2))

    def __call__(self, inputs: Array) -> Array:
        gate = jax.nn.sigmoid(self.gate(inputs))
        return gate * jnp.maximum(self.transform(inputs), 0) + (1 - gate) * inputs


@register_dataclass
@dataclass(frozen=True)
class HighwayNetwork:
    """Each embedding has its own two highway layers and reduction, stacked along a first axis.

    `centres`, `spreads` and `middles` standardise the inputs within each column, and are not trained. Adding a row
    of `identities` to the hidden layer is the same as feeding it the column as a one-hot vector.
    """

    centres: Array
    spreads: Array
    middles: Array
    highways: tuple[Highway, ...]
    reduction: Dense
    identities: Array
    hidden: Dense
    output: Dense

    @classmethod
    def new(cls, cells: CellFeatures, width: int, rng: np.random.Generator) -> Self:
        _, count, size = cells.embedded.shape
        centres, spreads = np.zeros((width, count, size), np.float32), np.ones((width, count, 1), np.float32)
        middles = np.zeros((width, cells.wide.shape[1]), np.float32)
        for column in np.unique(cells.columns):
            middles[column] = cells.wide[cells.columns == column].mean(axis=0)
            vectors = cells.embedded[cells.columns == column]
            centres[column] = vectors.mean(axis=0)
            spreads[column] = np.sqrt(vectors.var(axis=0).mean(axis=1, keepdims=True)) + 1e-4
        return cls(
            jax.device_put(centres),
            jax.device_put(spreads),
            jax.device_put(middles),
            tuple(Highway.new(rng, size, count) for _ in range(HIGHWAYS)),
            Dense(weights(rng, count, size, 1, scale=0.1 / size), filled(0, count, 1, 1)),
            weights(rng, width, HIDDEN, scale=0.1),
            Dense.new(rng, count + cells.wide.shape[1], HIDDEN),
            Dense.new(rng, HIDDEN, 2),
        )

    def logits(self, embedded: Array, wide: Array, columns: Array) -> Array:
        """[cell, 2]: the scores of "correct" and "error", which a softmax turns into probabilities."""
        centres, spreads, middles = jax.lax.stop_gradient((self.centres, self.spreads, self.middles))
        deep = ((embedded - centres[columns]) / spreads[columns]).swapaxes(0, 1)
        for highway in self.highways:
            deep = highway(deep)
        joint = jnp.hstack([self.reduction(deep)[..., 0].T, wide - middles[columns]])
        return self.output(jnp.maximum(self.hidden(joint) + self.identities[columns], 0))

    def scores(self, cells: CellFeatures) -> Floats:
        """The log odds of an error."""
        logits = in_blocks(HighwayNetwork.logits, self, cells)
        return logits[:, 1] - logits[:, 0]

    def fit(
        self, cells: CellFeatures, wrong: Ints, chances: Floats, rng: np.random.Generator, steps: int = STEPS
    ) -> "HighwayNetwork":
        """Train for one round, on cells drawn in proportion to `chances`."""
        return train(self, _loss, batches([*cells, wrong], chances, BATCH, rng), steps, RATE)


def _loss(network: HighwayNetwork, embedded: Array, wide: Array, columns: Array, wrong: Array) -> Array:
    losses = optax.softmax_cross_entropy_with_integer_labels(network.logits(embedded, wide, columns), wrong)
    return losses.mean()  # type: ignore[no-any-return]
