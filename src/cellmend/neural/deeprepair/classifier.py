"""The attribute classifier (the report's section 3.4): which column a value belongs to."""

import jax
import numpy as np
import optax
from jax import Array
from scipy.sparse import csr_array

from cellmend.neural.layers import Perceptron, batches, in_blocks, train
from cellmend.table import Bools, Floats

HIDDEN = 64
STEPS, BATCH, RATE = 500, 128, 0.01
# The report keeps a candidate only for its likeliest column, which fails for a value that two columns share.
# Here any column passes that is at least this likely beside the best. Higher also turns away right candidates.
ADMITTED = 0.01


def train_classifier(values: Floats, counts: csr_array, rng: np.random.Generator) -> Perceptron:
    """`counts` is [value, column]. A value's target is spread evenly over the columns that hold it."""
    examples = batches([values, (counts > 0).toarray()], np.sqrt(counts.sum(axis=1)), BATCH, rng)
    return train(Perceptron.new(rng, values.shape[1], HIDDEN, HIDDEN, counts.shape[1]), _loss, examples, STEPS, RATE)


def admit(classifier: Perceptron, values: Floats) -> Bools:
    """[value, column]: whether the value could stand in the column."""
    probabilities = in_blocks(_probabilities, classifier, [values])
    return probabilities >= ADMITTED * probabilities.max(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _probabilities(classifier: Perceptron, values: Array) -> Array:
    return jax.nn.softmax(classifier(values))


def _loss(classifier: Perceptron, values: Array, homes: Array) -> Array:
    targets = homes / homes.sum(axis=1, keepdims=True)
    return optax.softmax_cross_entropy(classifier(values), targets).mean()  # type: ignore[no-any-return]
