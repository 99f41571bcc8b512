"""Cells as the matrix that a classifier trains on. This is all that the uncleaned model gets."""

from collections import Counter
from dataclasses import dataclass
from itertools import repeat
from typing import Self

import numpy as np
import pandas as pd

from cellmend.ml.dataset import Dataset
from cellmend.ml.fields import Texts
from cellmend.table import Bools, Floats, Ints

# Indicator columns for one text column. More keep rarer categories, and slow every training.
MAX_TERMS = 100
# Trees work in float32, which a wild value in a new row must not overflow.
LARGEST = 1e30


@dataclass(frozen=True, eq=False)
class Terms:
    """The commonest values of a text column, or its commonest words if those values cover under half of the rows."""

    terms: tuple[str, ...]
    by_word: bool

    @classmethod
    def learn(cls, texts: Texts, limit: int) -> Self:
        common = [(text, count) for text, count in Counter(texts.tolist()).most_common(limit) if count > 1]
        by_word = 2 * sum(count for _, count in common) < len(texts)
        if by_word:
            words = Counter(word for text in texts for word in dict.fromkeys(text.lower().split()))
            common = [(word, count) for word, count in words.most_common(limit) if count > 1]
        return cls(tuple(sorted(term for term, _ in common)), by_word)

    def __call__(self, texts: Texts) -> Bools:
        if self.by_word:
            codes, distinct = pd.factorize(texts)
            words = (set(text.lower().split()) for text in distinct)
            return np.array([[term in found for term in self.terms] for found in words], dtype=bool)[codes]
        positions = {term: position for position, term in enumerate(self.terms)}
        codes = np.fromiter(map(positions.get, texts.tolist(), repeat(-1)), dtype=np.intp, count=len(texts))
        return np.asarray(codes[:, None] == np.arange(len(self.terms)))


@dataclass(frozen=True, eq=False)
class Encoder:
    """Standardised numbers, then a mark for each numeric column that had gaps, then each text column's terms.

    A gap holds the median. With `positive`, numbers count up from the training minimum instead of from the mean.
    """

    fill: Floats
    origin: Floats
    scale: Floats
    gaps: Ints
    terms: tuple[Terms, ...]
    positive: bool

    @classmethod
    def learn(cls, data: Dataset, positive: bool = False, limit: int = MAX_TERMS) -> Self:
        numbers = _numbers(data)
        blank = np.isnan(numbers)
        fill = np.array(
            [np.median(cells[~gap]) if not gap.all() else 0 for cells, gap in zip(numbers.T, blank.T, strict=True)]
        )
        filled = np.where(blank, fill, numbers)
        origin = filled.min(axis=0) if positive else filled.mean(axis=0)
        # A constant column's deviation can round to above zero, and that of tiny numbers to zero.
        deviation = filled.std(axis=0)
        scale = np.where((np.ptp(filled, axis=0) > 0) & (deviation > 0), deviation, 1)
        terms = tuple(Terms.learn(data.texts[:, position], limit) for position in data.layout.where(numeric=False))
        return cls(fill, origin, scale, np.flatnonzero(blank.any(axis=0)), terms, positive)

    def __call__(self, data: Dataset) -> Floats:
        numbers = _numbers(data)
        blank = np.isnan(numbers)
        scaled = (np.where(blank, self.fill, numbers) - self.origin) / self.scale
        blocks = [scaled.clip(0 if self.positive else -LARGEST, LARGEST), blank[:, self.gaps]]
        for terms, position in zip(self.terms, data.layout.where(numeric=False), strict=True):
            blocks.append(terms(data.texts[:, position]))
        matrix = np.hstack(blocks, dtype=np.float32)
        # A table of identifiers alone has no term, and classifiers refuse a matrix with no column.
        return matrix if matrix.shape[1] else np.zeros((len(data), 1), dtype=np.float32)


def _numbers(data: Dataset) -> Floats:
    return data.numbers[:, data.layout.where(numeric=True)].clip(-LARGEST, LARGEST)
