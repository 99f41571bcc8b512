"""Text that does not belong in its row, by word2vec: each row is a sentence, and its text cells are the words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors.isodetect import IsoDetect
from cellmend.table import Floats

DIMENSIONS = 16
EPOCHS = 5
# Text cells to train on. More know rarer words, at some 40 microseconds a cell.
TRAINING_CELLS = 30_000
# Words read from one cell, which bounds the cost of free text.
MAX_WORDS = 8


@dataclass(frozen=True, eq=False)
class WordVectors:
    """word2vec's two vectors for each word: `inputs` as context, and `outputs` as the word to be predicted."""

    words: Mapping[str, int]
    inputs: Floats
    outputs: Floats

    def __call__(self, data: Dataset) -> Mapping[int, Floats]:
        """For each text cell: the share of its words that are unknown, and how unlikely the rest are in this row."""
        cells = {position: self._cells(data, position) for position in data.layout.where(numeric=False)}
        whole_row = sum(vectors[:, :DIMENSIONS] for vectors in cells.values())
        features = {}
        for position, vectors in cells.items():
            context = (whole_row - vectors[:, :DIMENSIONS]) / max(len(cells) - 1, 1)
            fit = (context * vectors[:, DIMENSIONS:-1]).sum(axis=1)
            # Only a poor fit is an anomaly, so good fits are made alike.
            features[position] = np.column_stack([vectors[:, -1], np.minimum(fit, 0)])
            features[position][data.texts[:, position] == ""] = np.nan
        return features

    def _cells(self, data: Dataset, position: int) -> Floats:
        codes, distinct = pd.factorize(data.texts[:, position])
        vectors = np.zeros((len(distinct), 2 * DIMENSIONS + 1))
        for vector, text in zip(vectors, distinct, strict=True):
            words = _words(position, text)
            known = [self.words[word] for word in words if word in self.words]
            vector[-1] = 1 - len(known) / max(len(words), 1)
            if known:
                vector[:-1] = np.concatenate([self.inputs[known].mean(axis=0), self.outputs[known].mean(axis=0)])
        return vectors[codes]


def fit_text_anomalies(data: Dataset, seed: int) -> IsoDetect:
    columns = data.layout.where(numeric=False)
    rows = data.sample(TRAINING_CELLS // max(len(columns), 1), seed).texts
    sentences = [[word for position in columns for word in _words(position, row[position])] for row in rows]
    embedding = WordVectors({}, np.empty(0), np.empty(0))
    if any(sentences):
        from gensim.models import Word2Vec

        # One worker, as more make the result depend on timing. No subsampling, as most words here are frequent.
        model = Word2Vec(vector_size=DIMENSIONS, window=10, min_count=3, sample=0, workers=1, seed=seed)
        model.build_vocab(sentences)
        if len(model.wv):
            model.train(sentences, total_examples=len(sentences), epochs=EPOCHS)
            embedding = WordVectors(model.wv.key_to_index, model.wv.vectors, model.syn1neg)
    return IsoDetect.fit(embedding, data, seed)


def _words(position: int, text: str) -> list[str]:
    return [f"{position} {word}" for word in text.split()[:MAX_WORDS]]
