"""How likely each candidate is to be a wrong cell's truth. The report takes a cosine for this; a cosine is no
probability, so a small network learns one from errors whose truth is known."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from cellmend.neural.counts import LOG_SCALE, Counts
from cellmend.neural.deeprepair.candidates import CONTEXT_CELLS, RepairCandidates
from cellmend.neural.layers import Perceptron, batches, in_blocks, train
from cellmend.neural.rows import Rows
from cellmend.profile.letters import LONGEST
from cellmend.table import Bools, Floats, Ints

HIDDEN = 32
STEPS, BATCH, RATE = 500, 32, 0.02
BLOCK = 256


class CandidateFeatures(NamedTuple):
    """Cells' candidates as [cell, candidate, ...]. `together` and `others` are by partner, as `Counts.beside`."""

    features: Floats
    open: Bools
    together: Ints
    others: Ints


def describe_candidates(rows: Rows, column: int, candidates: RepairCandidates, counts: Counts) -> CandidateFeatures:
    cells, each = candidates.open.shape
    repeated = np.repeat(np.arange(cells), each)
    columns = np.full(len(repeated), column)
    mended = rows.take(repeated).edit(np.arange(len(repeated)), columns, candidates.texts)
    together, others = (counted[:, :CONTEXT_CELLS] for counted in counts.beside(mended, column))
    frequency = counts.frequency(mended, column)

    own, texts = ([text[:LONGEST] for text in listed] for listed in (rows.cells(repeated, columns), candidates.texts))
    distances = cpdist(own, texts, scorer=Levenshtein.distance)
    own_lengths, lengths = (np.array([len(text) for text in listed]) for listed in (own, texts))
    vocabulary = counts.table_counts.vocabularies[column]
    features = np.column_stack(
        [
            candidates.by_context.ravel(),
            candidates.by_spelling.ravel(),
            candidates.misspelt[repeated],
            distances / np.maximum(np.maximum(own_lengths, lengths), 1),
            1 / np.maximum(distances, 1),
            lengths == own_lengths,
            lengths == 0,
            own_lengths == 0,
            frequency == 0,
            frequency / counts.table_counts.size,
            LOG_SCALE * np.log1p(frequency),
            np.full(len(repeated), (vocabulary.counts == 1).sum() / counts.table_counts.size),
            together / (others + 1),
            LOG_SCALE * np.log1p(together),
            LOG_SCALE * np.log1p(others),
        ]
    )
    shape = cells, each, -1
    inputs = features.astype(np.float32).reshape(shape)
    return CandidateFeatures(inputs, candidates.open, together.reshape(shape), others.reshape(shape))


def train_ranker(features: Floats, open_: Bools, true: Bools, weight: Floats, rng: np.random.Generator) -> Perceptron:
    """`true` marks each cell's truth among its candidates. A cell may have none."""
    answers = np.column_stack([true & open_, ~(true & open_).any(axis=1)])
    examples = batches([features, open_, answers], weight, BATCH, rng)
    return train(Perceptron.new(rng, features.shape[-1], HIDDEN, 1), _loss, examples, STEPS, RATE)


def rank(ranker: Perceptron, described: CandidateFeatures) -> Floats:
    """[cell, candidate]: probabilities, which leave room for the truth being none of them."""
    return np.exp(in_blocks(_log_probabilities, ranker, [described.features, described.open], BLOCK))[:, :-1]


def _log_probabilities(ranker: Perceptron, features: Array, open_: Array) -> Array:
    scores = jnp.where(open_, ranker(features)[..., 0], -1e9)
    return jax.nn.log_softmax(jnp.pad(scores, ((0, 0), (0, 1))))


def _loss(ranker: Perceptron, features: Array, open_: Array, answers: Array) -> Array:
    return -jnp.where(answers, _log_probabilities(ranker, features, open_), 0).sum() / len(features)
