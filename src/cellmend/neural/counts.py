"""The representations that are counted, not learned: frequency, format and co-occurrence (HoloDetect's Table 7)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellmend.neural.rows import Rows
from cellmend.noise.weak import agreements
from cellmend.profile.letters import DIGIT, FOREIGN, LOWER, UPPER, Letters
from cellmend.profile.ngrams import Trigrams
from cellmend.profile.table_counts import TableCounts
from cellmend.profile.tally import Tally
from cellmend.table import Floats, Ints

# Other columns that a cell is compared with. Each costs a count, so in a wider table the least related are left out.
MOST_PARTNERS = 24
MOST_PAIRS = 2_000
# The pseudo-count of rows in which a value is no likelier beside another than anywhere else.
SMOOTHING = 0.3
# Brings the logarithms of counts to about the size of a network's other inputs.
LOG_SCALE = 0.3


def choose_partners(table_counts: TableCounts) -> Ints:
    """For each column the other columns, best predictor first, so that a place means the same in every column."""
    width = len(table_counts.names)
    agreement = agreements(np.column_stack(table_counts.encode(table_counts.sample)))
    for dependency in table_counts.dependencies:
        if len(dependency.key) == 1:
            agreement[dependency.key[0], dependency.target] += dependency.strength
    kept = min(width - 1, MOST_PARTNERS, max(MOST_PAIRS // width, 3))
    return np.argsort(-agreement.T, axis=1, kind="stable")[:, :kept]


@dataclass(frozen=True, eq=False)
class _Pairs:
    """Counts of (partner id, own id). They cover the whole table if counting it made them, and else its sample."""

    pairs: Tally
    sizes: Ints
    whole: bool


@dataclass(frozen=True, eq=False)
class Counts:
    table_counts: TableCounts
    partners: Ints
    pairs: tuple[tuple[_Pairs, ...], ...]
    formats: tuple[tuple[Trigrams, Trigrams], ...]

    @classmethod
    def of(cls, table_counts: TableCounts, partners: Ints) -> Self:
        known = {
            (d.key, d.target): tally for d, tally in zip(table_counts.dependencies, table_counts.pairs, strict=True)
        }
        ids = table_counts.encode(table_counts.sample)

        def pairs(partner: int, column: int) -> _Pairs:
            whole, radix = known.get(((partner,), column)), table_counts.radix(column)
            tally = whole or Tally.of(ids[partner] * radix + ids[column])
            sizes = np.bincount(tally.keys // radix, tally.counts, table_counts.radix(partner)).astype(np.int32)
            return _Pairs(tally, sizes, whole is not None)

        formats = []
        for vocabulary in table_counts.vocabularies:
            letters, weights = Letters.of(vocabulary.texts), vocabulary.counts.astype(float)
            formats.append((Trigrams.of(letters, weights), Trigrams.of(_symbolic(letters), weights)))
        counted = tuple(tuple(pairs(partner, at) for partner in row) for at, row in enumerate(partners.tolist()))
        return cls(table_counts, partners, counted, tuple(formats))

    def describe(self, rows: Rows, column: int) -> Floats:
        """For each cell of a column: its 3-gram, its symbolic 3-gram, its frequency and then its co-occurrences."""
        texts, inverse = rows.distinct(column)
        letters, own = Letters.of(texts), self._own(rows, column)
        counts = [
            np.minimum.reduceat(trigrams.score(view, np.zeros(len(texts))).trigram, view.starts)[inverse] - own
            for trigrams, view in zip(self.formats[column], (letters, _symbolic(letters)), strict=True)
        ]
        logs = np.log1p(np.maximum([*counts, self.frequency(rows, column)], 0)).T
        return LOG_SCALE * np.hstack([logs, self.lifts(rows, column)], dtype=np.float32)

    def frequency(self, rows: Rows, column: int) -> Ints:
        """How many other rows hold each cell's value."""
        counts = np.append(self.table_counts.vocabularies[column].counts, 0)
        return np.maximum(counts[rows.ids[:, column]] - self._own(rows, column), 0)  # type: ignore[no-any-return]

    def lifts(self, rows: Rows, column: int) -> Floats:
        """[row, partner]: the log of how much likelier the value is beside the partner's value than at large."""
        together, others = self.beside(rows, column)
        share = np.maximum(self.frequency(rows, column), 1)[:, None] / self.table_counts.size
        return np.log((together / share + SMOOTHING) / (others + SMOOTHING))

    def beside(self, rows: Rows, column: int) -> tuple[Ints, Ints]:
        """[row, partner]: how many other rows hold both the value and the partner's, and how many the partner's."""
        together, others = np.zeros((2, len(rows), self.partners.shape[1]), np.int32)
        sampled, own = np.isin(rows.numbers, self.table_counts.sample.rows), self._own(rows, column)
        radix, values = self.table_counts.radix(column), rows.ids[:, column]
        for place, (partner, counted) in enumerate(zip(self.partners[column], self.pairs[column], strict=True)):
            keys = rows.ids[:, partner].astype(np.int64)
            in_group = self._own(rows, partner) & (sampled | counted.whole)
            together[:, place] = (counted.pairs.get(keys * radix + values) - (in_group & own)) * (values < radix - 1)
            others[:, place] = counted.sizes[keys] - in_group
        return np.maximum(together, 0), np.maximum(others, 0)

    @staticmethod
    def _own(rows: Rows, column: int) -> Ints:
        return rows.ids[:, column] == rows.counted[:, column]  # type: ignore[no-any-return]


def _symbolic(letters: Letters) -> Letters:
    """The texts over the paper's alphabet of character, number and symbol. A text's end stays 0."""
    alphabet = np.full(FOREIGN + 1, ord("#"))
    alphabet[[0, LOWER, UPPER, FOREIGN, DIGIT]] = 0, LOWER, LOWER, LOWER, DIGIT
    return replace(letters, points=alphabet[letters.classes])
