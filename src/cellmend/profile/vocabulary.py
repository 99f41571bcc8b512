"""The distinct texts of a column with their counts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
import polars as pl

from cellmend.profile.numbers import Numbers
from cellmend.table import Column, Floats, Ints
from cellmend.types import sample_column
from cellmend.types.dates import DateType


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A column's texts, commonest first. A text's id is its position, and every other text has the id `len(texts)`.

    A long column lists only some of its texts. `weights` are the rows that each stands for, its own included.
    `unlisted` has the `text` and `count` of others that repeat, sorted by text. It serves the counted table alone, and
    is not saved.
    """

    texts: list[str]
    counts: Ints
    weights: Ints
    unlisted: pl.DataFrame = field(default_factory=pl.DataFrame)

    @classmethod
    def of(cls, texts: list[str], counts: Ints, size: int, sampled: Column) -> Self:
        """Past the last text that was kept for its count, the sampled texts stand for those that were left out.

        Each is weighed by the inverse of its chance of being sampled (Horvitz and Thompson). Counts alone would make
        the column look like its commonest values.
        """
        if (left_out := size - int(counts.sum())) <= 0:
            return cls(texts, counts, counts)
        drawn = set(sampled.distinct())
        first = next((at + 1 for at in reversed(range(len(texts))) if texts[at] not in drawn), 0)
        missed = (1 - len(sampled.codes) / size) ** counts
        alike = np.where(np.arange(len(texts)) >= first, counts * missed / np.maximum(1 - missed, 1e-12), 0)
        return cls(texts, counts, counts + np.round(left_out * alike / max(alike.sum(), 1)).astype(np.int64))

    @cached_property
    def index(self) -> dict[str, int]:
        return {text: position for position, text in enumerate(self.texts)}

    def ids(self, texts: Iterable[str | None]) -> Ints:
        find, other = self.index.get, len(self.texts)
        return np.array([find(text or "", other) for text in texts], np.int64)

    def rows(self, texts: Iterable[str | None]) -> Ints:
        """How many counted rows hold each text."""
        return self._padded[self.ids(texts)]

    def unlisted_rows(self, texts: list[str]) -> Ints:
        """How many counted rows hold each of these unlisted texts, or 0 for one that is not known to repeat."""
        if self.unlisted.is_empty() or not texts:
            return np.zeros(len(texts), np.int64)
        asked = pl.Series(texts, dtype=pl.String)
        nearest = self.unlisted[self.unlisted["text"].search_sorted(asked, "left").clip(0, self.unlisted.height - 1)]
        return np.where(nearest["text"] == asked, nearest["count"], 0).astype(np.int64)

    @cached_property
    def _padded(self) -> Ints:
        return np.append(self.counts, 0)

    def common(self, least: float) -> list[str]:
        """The texts that at least this many rows hold."""
        return self.texts[: int((self.counts >= least).sum())]

    @cached_property
    def numbers(self) -> tuple[Numbers, Floats]:
        """How the texts are spread as numbers, and the number of each or NaN."""
        return Numbers.of(self.texts, self.weights)

    @cached_property
    def dates(self) -> DateType | None:
        """How the texts are written as dates, if they are, whatever their column's name or declared type."""
        return DateType.infer(sample_column("", self.texts, self.counts.tolist()))

    def encode(self, column: Column) -> Ints:
        texts = column.distinct()
        return np.fromiter(map(self.index.get, texts, repeat(len(self.texts))), np.int32, len(texts))[column.codes]
