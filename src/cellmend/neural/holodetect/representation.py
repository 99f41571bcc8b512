"""The representation model Q: everything in the paper's Table 7, for any cell."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cellmend.neural.counts import LOG_SCALE, Counts
from cellmend.neural.embeddings import DIMENSIONS, Embedding, train_fasttext, unit
from cellmend.neural.rows import Rows
from cellmend.profile.letters import LONGEST
from cellmend.profile.table_counts import TableCounts
from cellmend.rules import Rule, violations
from cellmend.table import Floats, Ints, Table

# The cells that the four embeddings are trained on, and the vector updates spent on each. More changed no score.
CORPUS_CELLS = 20_000
WORK = 5e6
# The neighbourhood is searched among a column's commonest values: the search is quadratic.
NEIGHBOURS = 1_000
# Brings distances to about the size of the other features.
DISTANCE_SCALE = 4
# The order of `CellFeatures.embedded`, and of the first columns of `CellFeatures.wide`.
EMBEDDED = ("characters", "words", "tuple")
WIDE = ("neighbourhood", "3-gram", "symbolic 3-gram", "frequency")

_WORD = re.compile(r"[^\W_]+")


class CellFeatures(NamedTuple):
    """Cells as the network reads them: [cell, embedding, dimension], [cell, feature] and [cell].

    `wide` holds the features of `WIDE`, then the co-occurrences, then the violations of each rule.
    """

    embedded: Floats
    wide: Floats
    columns: Ints


@dataclass(frozen=True, eq=False)
class Embeddings:
    """fastText over the characters of cells, the words of cells, the words of rows, and the whole values of rows."""

    characters: Embedding
    words: Embedding
    tuples: Embedding
    values: Embedding

    @classmethod
    def train(cls, table_counts: TableCounts, rng: np.random.Generator) -> Self:
        sample = Rows.of(table_counts, table_counts.sample)
        drawn = rng.permutation(len(sample))[: max(CORPUS_CELLS // sample.width, 2)].tolist()
        rows = [[sample.text(at, column) for column in range(sample.width)] for at in drawn]
        cells = [text for row in rows for text in row]
        # A tuple is a bag of words: shuffled, any two of its tokens are as likely to meet in a window.
        bags = [[word for text in row for word in words(text)] for row in rows]
        corpora = (
            [characters(text) for text in dict.fromkeys(cells)],
            [words(text) for text in cells],
            *([[bag[at] for at in rng.permutation(len(bag)).tolist()] for bag in each] for each in (bags, rows)),
        )
        seed = int(rng.integers(2**31))
        # A token seen once gets no vector of its own, which a manufactured error could never have.
        return cls(*(train_fasttext(each, seed, WORK, window=5, min_count=2, min_n=3, max_n=5) for each in corpora))


@dataclass(frozen=True, eq=False)
class Representation:
    embeddings: Embeddings
    counts: Counts
    rules: tuple[Rule, ...]

    def describe(self, rows: Rows, positions: Ints, columns: Ints) -> CellFeatures:
        """Describe the cells at `positions` and `columns`."""
        embedded = np.empty((len(columns), len(EMBEDDED), DIMENSIONS), np.float32)
        counted = len(WIDE) + self.counts.partners.shape[1]
        wide = np.zeros((len(columns), counted + len(self.rules)), np.float32)
        embedded[:, 2] = self._tuples(rows)[positions]
        for column in np.unique(columns).tolist():
            at = np.flatnonzero(columns == column)
            part = rows.take(positions[at])
            texts, inverse = part.distinct(column)
            embedded[at, 0] = self.embeddings.characters.means([characters(text) for text in texts])[inverse]
            embedded[at, 1] = self.embeddings.words.means([words(text) for text in texts])[inverse]
            wide[at, 0] = DISTANCE_SCALE * self._distances(column, texts)[inverse]
            wide[at, 1:counted] = self.counts.describe(part, column)
        if self.rules:
            wide[:, counted:] = LOG_SCALE * np.log1p(self._violations(rows.table(), positions, columns))
        return CellFeatures(embedded, wide, columns.astype(np.int32))

    def _violations(self, table: Table, positions: Ints, columns: Ints) -> Ints:
        """[cell, rule]: the rows that the cell's row breaks a rule with, if the rule names the cell's column."""
        broken = np.zeros((len(columns), len(self.rules)), np.int64)
        for place, rule in enumerate(self.rules):
            if len(at := np.flatnonzero(np.isin(columns, rule.columns))):
                asked, inverse = np.unique(positions[at], return_inverse=True)
                broken[at, place] = violations(rule, table.take(asked), among=self.counts.table_counts.sample)[inverse]
        return broken

    def _tuples(self, rows: Rows) -> Floats:
        sums, lengths = np.zeros((len(rows), DIMENSIONS), np.float32), np.zeros(len(rows))
        for column in range(rows.width):
            texts, inverse = rows.distinct(column)
            total, length = self.embeddings.tuples.totals([words(text) for text in texts])
            sums += total[inverse]
            lengths += length[inverse]
        return sums / np.maximum(lengths, 1)[:, None]

    def _distances(self, column: int, texts: list[str]) -> Floats:
        """The distance from each text to the nearest commoner value of its column, both as unit vectors.

        Were rarer ones searched too, a correct value would be as near to its misspellings as they are to it.
        """
        known = self._neighbours[column]
        cosines = unit(self.embeddings.values.embed(texts)) @ known.T
        ids = self.counts.table_counts.vocabularies[column].ids(texts)
        cosines[ids[:, None] <= np.arange(len(known))] = 0
        return np.sqrt(np.maximum(2 - 2 * cosines.max(axis=1), 0))  # type: ignore[no-any-return]

    @cached_property
    def _neighbours(self) -> list[Floats]:
        return [
            unit(self.embeddings.values.embed(each.texts[:NEIGHBOURS]))
            for each in self.counts.table_counts.vocabularies
        ]


def characters(text: str) -> list[str]:
    return list(text[:LONGEST])


def words(text: str) -> list[str]:
    return _WORD.findall(text[:LONGEST])
