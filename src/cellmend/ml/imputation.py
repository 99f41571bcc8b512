"""Predict a cell from the rest of its row: one ridge regression for each column, all from one matrix inverse."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellmend.ml.dataset import Dataset
from cellmend.ml.encoding import MAX_TERMS, Encoder
from cellmend.table import Bools, Floats

# The inverse costs the cube of the encoded width, so a wide table keeps fewer categories of each column.
WIDTH = 1000
# The penalty, in rows. More shrinks predictions to the mean, which suits small tables.
RIDGE = 10.0
# Numbers are held to these quantiles, so that one wild cell neither steers the fit nor is predicted.
BULK = (0.005, 0.995)
TRAINING_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Imputer:
    encoder: Encoder
    bounds: Floats
    means: Floats
    weights: Floats

    @classmethod
    def fit(cls, data: Dataset, flags: Bools) -> Self:
        known = data.put(flags, np.nan, "").sample(TRAINING_ROWS, seed=0)
        filled = [cells[~np.isnan(cells)] for cells in known.numbers.T]
        bounds = np.array([np.quantile(cells, BULK) if len(cells) else (0, 0) for cells in filled]).T
        known = replace(known, numbers=known.numbers.clip(*bounds))
        encoder = Encoder.learn(known, limit=int(np.clip(WIDTH // len(filled), 2, MAX_TERMS)))
        matrix = encoder(known).astype(float)
        means = matrix.mean(axis=0)
        matrix -= means
        precision = np.linalg.inv(matrix.T @ matrix + RIDGE * np.eye(len(means)))
        numeric = len(encoder.fill)
        sizes = [len(terms.terms) for terms in encoder.terms]
        owners = np.concatenate([np.arange(numeric), encoder.gaps, numeric + np.repeat(np.arange(len(sizes)), sizes)])
        weights = np.zeros_like(precision)
        for owner in np.unique(owners):
            own = np.flatnonzero(owners == owner)
            # The regression of a block on all the others is a block of the precision matrix, rescaled.
            weights[:, own] = -precision[:, own] @ np.linalg.inv(precision[np.ix_(own, own)])
            weights[np.ix_(own, own)] = 0
        return cls(encoder, bounds, means, weights)

    def __call__(self, data: Dataset, flags: Bools) -> Dataset:
        rows = np.flatnonzero(flags.any(axis=1))
        predicted = self.predict(data.take(rows).put(flags[rows], np.nan, ""))
        numbers, texts = data.numbers.copy(), data.texts.copy()
        numbers[rows] = predicted.numbers
        # A text that cannot be predicted stays as it is.
        unknown = np.isnan(predicted.numbers) & (predicted.texts == "")
        texts[rows] = np.where(unknown, texts[rows], predicted.texts)
        return data.put(flags, numbers, texts)

    def predict(self, data: Dataset) -> Dataset:
        """Every cell as the rest of its row would have it."""
        matrix = self.encoder(replace(data, numbers=data.numbers.clip(*self.bounds)))
        predicted = (matrix - self.means) @ self.weights + self.means
        numbers, texts = data.numbers.copy(), np.full_like(data.texts, "")
        numeric = data.layout.where(numeric=True)
        numbers[:, numeric] = predicted[:, : len(numeric)] * self.encoder.scale + self.encoder.origin
        start = len(numeric) + len(self.encoder.gaps)
        for position, terms in zip(data.layout.where(numeric=False), self.encoder.terms, strict=True):
            values = np.array(terms.terms, dtype=object)
            scores = predicted[:, start : start + len(values)]
            if (values != "").any() and not terms.by_word:
                texts[:, position] = values[np.where(values == "", -np.inf, scores).argmax(axis=1)]
            start += len(values)
        return replace(data, numbers=numbers.clip(*self.bounds), texts=texts)
