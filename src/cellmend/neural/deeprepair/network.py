"""The detection network (the report's section 3.2): an embedding layer, a bidirectional GRU and batch normalisation.

A row is the sequence and its cells are the steps. The report has one output at the end; here every step has one.
"""

from dataclasses import dataclass, replace
from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from jax.tree_util import register_dataclass

from cellmend.neural.layers import RMSPROP, Dense, batches, filled, in_blocks, train, weights
from cellmend.table import Bools, Floats

EMBEDDING, HIDDEN = 48, 24
# Steps in one round of training, cells in a step, and RMSProp's first rate. More steps memorise errors in the pool.
STEPS, BATCH_CELLS, RATE = 150, 480, 0.008
FEWEST_BATCH_ROWS = 8
BLOCK_CELLS = 8_000
# Keeps batch normalisation from magnifying a state that hardly varies.
EPSILON = 1e-3


@register_dataclass
@dataclass(frozen=True)
class BidirectionalGru:
    """The forward and the backward unit are stacked along a first axis, and run side by side."""

    from_input: Dense
    from_state: Dense

    def __call__(self, sequence: Array) -> Array:
        """[step, row, feature] to [step, row, 2 * HIDDEN]."""

        def step(state: Array, inputs: Array) -> tuple[Array, Array]:
            recalled = self.from_state(state)
            gates = jax.nn.sigmoid(inputs[..., HIDDEN:] + recalled[..., HIDDEN:])
            reset, update = gates[..., :HIDDEN], gates[..., HIDDEN:]
            proposed = jnp.tanh(inputs[..., :HIDDEN] + reset * recalled[..., :HIDDEN])
            state = update * state + (1 - update) * proposed
            return state, state

        steps, rows, size = sequence.shape
        inputs = self.from_input(sequence.reshape(1, -1, size)).reshape(2, steps, rows, -1)
        _, states = jax.lax.scan(step, jnp.zeros((2, rows, HIDDEN)), jnp.stack([inputs[0], inputs[1, ::-1]], axis=1))
        return jnp.concatenate([states[:, 0], states[::-1, 1]], axis=-1)


@register_dataclass
@dataclass(frozen=True)
class RecurrentNetwork:
    """`middles` centres the inputs by column. `mean` and `variance` replace a batch's own after training."""

    middles: Array
    embedding: Dense
    identities: Array
    gru: BidirectionalGru
    mean: Array
    variance: Array
    gain: Array
    output: Dense

    @classmethod
    def new(cls, rows: Floats, rng: np.random.Generator) -> Self:
        _, width, size = rows.shape
        return cls(
            jax.device_put(rows.mean(axis=0)),
            Dense.new(rng, size, EMBEDDING),
            weights(rng, width, EMBEDDING, scale=0.1),
            BidirectionalGru(Dense.new(rng, EMBEDDING, 3 * HIDDEN, 2), Dense.new(rng, HIDDEN, 3 * HIDDEN, 2)),
            filled(0, 2 * HIDDEN),
            filled(1, 2 * HIDDEN),
            filled(1, 2 * HIDDEN),
            Dense.new(rng, 2 * HIDDEN, 1),
        )

    def states(self, rows: Array) -> Array:
        embedded = jnp.maximum(self.embedding(rows - jax.lax.stop_gradient(self.middles)) + self.identities, 0)
        return self.gru(embedded.swapaxes(0, 1)).swapaxes(0, 1)

    def logits(self, states: Array, mean: Array, variance: Array) -> Array:
        return self.output((states - mean) * jax.lax.rsqrt(variance + EPSILON) * self.gain)[..., 0]

    def scores(self, rows: Floats) -> Floats:
        """[row, column, feature] to each cell's log odds of an error."""
        return in_blocks(_scores, self, [rows], _block(rows))

    def fit(self, rows: Floats, wrong: Bools, importance: Floats, rng: np.random.Generator) -> "RecurrentNetwork":
        """Train for one round. `importance` weighs each cell: its row's total says how often that is drawn."""
        totals = importance.sum(axis=1)
        shares = (importance / np.maximum(totals, 1e-30)[:, None]).astype(np.float32)
        size = max(BATCH_CELLS // rows.shape[1], FEWEST_BATCH_ROWS)
        examples = batches([rows, wrong.astype(np.float32), shares], totals, size, rng)
        network = train(self, _loss, examples, STEPS, RATE, RMSPROP)
        states = in_blocks(
            RecurrentNetwork.states, network, next(batches([rows], totals, _block(rows), rng)), _block(rows)
        )
        mean, variance = jax.device_put((states.mean(axis=(0, 1)), states.var(axis=(0, 1))))
        return replace(network, mean=mean, variance=variance)


def _block(rows: Floats) -> int:
    return max(BLOCK_CELLS // int(rows.shape[1]), 1)


def _scores(network: RecurrentNetwork, rows: Array) -> Array:
    return network.logits(network.states(rows), network.mean, network.variance)


def _loss(network: RecurrentNetwork, rows: Array, wrong: Array, shares: Array) -> Array:
    states = network.states(rows)
    logits = network.logits(states, states.mean(axis=(0, 1)), states.var(axis=(0, 1)))
    return (shares * optax.sigmoid_binary_cross_entropy(logits, wrong)).sum() / len(rows)  # type: ignore[no-any-return]
