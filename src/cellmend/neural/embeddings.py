"""Word2vec and fastText embeddings, trained by gensim and kept as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import ft_ngram_hashes
from scipy.sparse import csr_array

from cellmend.profile.letters import LONGEST
from cellmend.table import Floats, Ints

DIMENSIONS = 50
# Slots that character n-grams are hashed into while training. gensim's own default takes 400 MB.
BUCKETS = 100_000
MOST_EPOCHS = 30

Sentences = list[list[str]]


@dataclass(frozen=True, eq=False)
class Subwords:
    """fastText's character n-grams: their lengths, and a vector for each hash slot that is in use."""

    shortest: int
    longest: int
    buckets: int
    slots: Ints
    vectors: Floats

    @classmethod
    def of(cls, keyed: Any, tokens: Sequence[str]) -> Self:
        """Keep, of gensim's `FastTextKeyedVectors`, the n-grams that `tokens` have."""
        lengths = (keyed.min_n, keyed.max_n, keyed.bucket)
        slots = np.unique(_hash(tokens, *lengths)[0])
        return cls(*lengths, slots, keyed.vectors_ngrams[slots])

    def compose(self, tokens: Sequence[str]) -> Floats:
        """The mean of each token's n-grams. One that was never seen counts as zero."""
        hashes, lengths = _hash(tokens, self.shortest, self.longest, self.buckets)
        at = np.searchsorted(self.slots, hashes).clip(max=len(self.slots) - 1)
        sums = add_up(self.vectors, at, lengths, self.slots[at] == hashes)
        return sums / np.maximum(lengths, 1, dtype=np.float32)[:, None]


@dataclass(frozen=True, eq=False)
class Embedding:
    """Any other token is composed from `subwords`, or is zero where there are none."""

    tokens: tuple[str, ...]
    vectors: Floats
    subwords: Subwords | None

    @cached_property
    def index(self) -> dict[str, int]:
        return {token: position for position, token in enumerate(self.tokens)}

    def embed(self, tokens: Sequence[str]) -> Floats:
        at = np.array([self.index.get(token, -1) for token in tokens], np.int64)
        vectors = np.zeros((len(tokens), self.vectors.shape[1]), np.float32)
        vectors[at >= 0] = self.vectors[at[at >= 0]]
        unknown = np.flatnonzero(at < 0)
        if self.subwords and len(self.subwords.slots) and len(unknown):
            vectors[unknown] = self.subwords.compose([tokens[each] for each in unknown.tolist()])
        return vectors

    def totals(self, sentences: Sequence[Sequence[str]]) -> tuple[Floats, Ints]:
        """Each sentence's sum of token vectors, and its length."""
        index: dict[str, int] = {}
        at = np.array([index.setdefault(token, len(index)) for token in chain(*sentences)], np.int64)
        lengths = np.array([len(sentence) for sentence in sentences], np.int64)
        return add_up(self.embed(list(index)), at, lengths, np.ones(len(at))), lengths

    def means(self, sentences: Sequence[Sequence[str]]) -> Floats:
        sums, lengths = self.totals(sentences)
        return sums / np.maximum(lengths, 1, dtype=np.float32)[:, None]


def train_fasttext(sentences: Sentences, seed: int, work: float, **options: int) -> Embedding:
    """`work` bounds the vector updates. `options` are gensim's, and must give the `window`."""
    sentences = [[token[:LONGEST] for token in sentence] for sentence in sentences]
    grams = sum(3 * len(token) + 3 for token in chain(*sentences))
    model = FastText(bucket=BUCKETS, **_settings(seed, work / (1 + grams * options["window"])), **options)
    keyed = _train(model, sentences)
    tokens = tuple(keyed.index_to_key)
    return Embedding(tokens, keyed.vectors, Subwords.of(keyed, tokens) if tokens else None)


def train_skipgram(sentences: Sentences, seed: int, work: float) -> Embedding:
    """Word2vec in which every token of a sentence is the context of every other. `work` bounds the pairs visited."""
    pairs = sum(len(sentence) ** 2 for sentence in sentences)
    window = max(map(len, sentences), default=1)
    settings = _settings(seed, work / (1 + pairs))
    keyed = _train(Word2Vec(sg=1, window=window, shrink_windows=False, min_count=1, **settings), sentences)
    return Embedding(tuple(keyed.index_to_key), keyed.vectors, None)


def _settings(seed: int, epochs: float) -> dict[str, Any]:
    # With more than one worker, results depend on the threads' timing.
    epochs = int(np.clip(epochs, 1, MOST_EPOCHS))
    return {"vector_size": DIMENSIONS, "seed": seed % 2**32, "workers": 1, "epochs": epochs, "alpha": 0.05}


def _train(model: Any, sentences: Sentences) -> Any:
    model.build_vocab(sentences)
    if len(model.wv):
        model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return model.wv


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)  # type: ignore[no-any-return]


def add_up(vectors: Floats, at: Ints, lengths: Ints, weights: Any) -> Floats:
    """Weighted sums of consecutive runs of `vectors[at]`, without building that array."""
    runs = (weights.astype(np.float32), at, np.r_[0, np.cumsum(lengths)])
    return csr_array(runs, shape=(len(lengths), len(vectors))) @ vectors  # type: ignore[no-any-return]


def _hash(tokens: Sequence[str], shortest: int, longest: int, buckets: int) -> tuple[Ints, Ints]:
    hashes = [ft_ngram_hashes(token[:LONGEST], shortest, longest, buckets) for token in tokens]
    return np.fromiter(chain(*hashes), np.int64), np.array([len(each) for each in hashes], np.int64)
