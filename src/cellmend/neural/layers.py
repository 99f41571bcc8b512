"""The layers that the networks are built of, and the loop that trains them. JAX uses a GPU where it sees one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from jax.tree_util import register_dataclass

from cellmend.table import Floats

Network = TypeVar("Network")
Batch = Sequence[np.ndarray[Any, Any]]

# Examples in one call of a compiled network. More are faster on a long table, and pad a short one more.
BLOCK = 2_048

ADAM, RMSPROP = optax.scale_by_adam(), optax.scale_by_rms()


def weights(rng: np.random.Generator, *shape: int, scale: float = 1.0) -> Array:
    return jax.device_put(rng.normal(0, scale, shape).astype(np.float32))  # type: ignore[no-any-return]


def filled(value: float, *shape: int) -> Array:
    return jax.device_put(np.full(shape, value, np.float32))  # type: ignore[no-any-return]


@register_dataclass
@dataclass(frozen=True)
class Dense:
    """An affine layer, or with `copies` several that work side by side on inputs of [copy, example, feature]."""

    weight: Array
    bias: Array

    @classmethod
    def new(cls, rng: np.random.Generator, inputs: int, outputs: int, *copies: int, bias: float = 0.0) -> Self:
        return cls(weights(rng, *copies, inputs, outputs, scale=inputs**-0.5), filled(bias, *copies, 1, outputs))

    def __call__(self, inputs: Array) -> Array:
        return inputs @ self.weight + self.bias


@register_dataclass
@dataclass(frozen=True)
class Perceptron:
    """Dense layers with ReLU between them."""

    layers: tuple[Dense, ...]

    @classmethod
    def new(cls, rng: np.random.Generator, *sizes: int) -> Self:
        return cls(tuple(Dense.new(rng, *sizes[at : at + 2]) for at in range(len(sizes) - 1)))

    def __call__(self, inputs: Array) -> Array:
        for layer in self.layers[:-1]:
            inputs = jnp.maximum(layer(inputs), 0)
        return self.layers[-1](inputs)


def train(
    network: Network,
    loss: Callable[..., Array],
    examples: Iterator[Batch],
    steps: int,
    rate: float,
    optimiser: optax.GradientTransformation = ADAM,
) -> Network:
    """Descend `loss(network, *batch)` at a rate that falls to nothing. Batches of one shape compile once."""
    state = _start(optimiser, network)
    for step in range(steps):
        network, state = _step(loss, optimiser, network, state, np.float32(rate * (1 - step / steps)), next(examples))
    return network


@partial(jax.jit, static_argnums=0)
def _start(optimiser: optax.GradientTransformation, network: Any) -> Any:
    return optimiser.init(network)


@partial(jax.jit, static_argnums=(0, 1))
def _step(loss: Callable[..., Array], optimiser: Any, network: Any, state: Any, rate: Array, batch: Batch) -> Any:
    direction, state = optimiser.update(jax.grad(loss)(network, *batch), state)
    return jax.tree.map(lambda weight, change: weight - rate * change, network, direction), state


def in_blocks(function: Callable[..., Array], network: Any, inputs: Batch, block: int = BLOCK) -> Floats:
    """`function(network, *inputs)`, a block of examples at a time. The last is padded, so that it compiles once."""
    size = len(inputs[0])
    padded = [array if size else np.zeros((1, *array.shape[1:]), array.dtype) for array in inputs]
    blocks = (np.arange(start, start + block) for start in range(0, max(size, 1), block))
    parts = [_call(function, network, [array.take(at, axis=0, mode="clip") for array in padded]) for at in blocks]
    return np.concatenate(parts)[:size]


@partial(jax.jit, static_argnums=0)
def _call(function: Callable[..., Array], network: Any, inputs: Batch) -> Array:
    return function(network, *inputs)


def batches(arrays: Batch, chances: Floats, size: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Without end, `size` examples of each array, drawn in proportion to `chances`."""
    bounds = np.cumsum(chances, dtype=np.float64)  # `rng.choice` would add them up again for each batch.
    while True:
        at = np.searchsorted(bounds, rng.random(size) * bounds[-1], "right")
        yield [array[at] for array in arrays]
