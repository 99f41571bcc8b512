"""Everything that is counted in a table, in two passes over its chunks. Counts of chunks merge in any order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from cellmend.profile.dependencies import Dependency, choose_dependencies
from cellmend.profile.spill import SpilledCounts
from cellmend.profile.tally import Tally, scramble
from cellmend.profile.threads import spread
from cellmend.profile.vocabulary import Vocabulary
from cellmend.table import Column, Ints, Table

Chunks = Callable[[], Iterable[Table]]

# The sample finds dependencies and error rates. A larger one finds keys that seldom repeat, and takes longer.
SAMPLE_CELLS = 300_000
SAMPLE_ROWS = (2_000, 20_000)
# A column with more distinct values keeps those in the sample and the commonest that repeat.
MOST_VALUES = 100_000
# Up to this many keep their count, so that they do not look rare. Each takes its text and 24 bytes.
MOST_REPEATS = 500_000
# Counts of this many chunks are held before they are merged: fewer merges, more memory.
MERGE_EVERY = 4


@dataclass(frozen=True, eq=False)
class ValueCounts:
    """The first pass over some rows: their number, a frame of `text` and `count` for each column, and a sample."""

    size: int
    frames: tuple[pl.DataFrame, ...]
    sample: Table

    @classmethod
    def of(cls, chunk: Table, seed: int) -> Self:
        return cls(len(chunk), tuple(map(_counts, chunk.columns)), _draw(chunk, seed))

    @classmethod
    def merge(cls, parts: Sequence[Self], seed: int) -> Self:
        if len(parts) == 1:
            return parts[0]
        frames = tuple(_add_up(frames) for frames in zip(*(part.frames for part in parts), strict=True))
        return cls(sum(part.size for part in parts), frames, _draw(Table.concat([p.sample for p in parts]), seed))

    @cached_property
    def repeats(self) -> tuple[dict[str, int], ...]:
        """For each column, the count of every text that occurs more than once."""
        listed = (zip(frame["text"].to_list(), frame["count"].to_list(), strict=True) for frame in self.frames)
        return tuple({text: count for text, count in each if count > 1} for each in listed)

    def vocabularies(self) -> tuple[Vocabulary, ...]:
        return tuple(_vocabulary(*each, self.size) for each in zip(self.frames, self.sample.columns, strict=True))


def _counts(column: Column) -> pl.DataFrame:
    if not column.values.has_nulls():
        return pl.DataFrame({"text": column.values, "count": column.counts()})
    frame = pl.DataFrame({"text": pl.Series(column.distinct(), dtype=pl.String), "count": column.counts()})
    return _add_up([frame]) if column.distinct().count("") > 1 else frame


def _add_up(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames).group_by("text").agg(pl.col("count").sum())


def _draw(table: Table, seed: int) -> Table:
    """The rows with the lowest hashes, in the table's order."""
    wanted = int(np.clip(SAMPLE_CELLS // max(len(table.columns), 1), *SAMPLE_ROWS))
    if len(table) <= wanted and np.all(np.diff(table.rows) > 0):
        return table
    drawn = np.argsort(scramble(table.rows, seed))[:wanted]
    return table.take(drawn[np.argsort(table.rows[drawn])])


def _pruned(frame: pl.DataFrame, sampled: Column) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The counts of the sampled values, and of the commonest others that repeat, in that order."""
    in_sample = pl.col("text").is_in(sampled.values.fill_null("").implode())
    repeated = frame.filter(~in_sample, pl.col("count") > 1).sort("count", "text", descending=[True, False])
    return frame.filter(in_sample), repeated.head(MOST_REPEATS)


def _copied(frame: pl.DataFrame) -> pl.DataFrame:
    """Adding "" copies the text, which would otherwise keep in memory all of the frame that it was taken from."""
    return frame.with_columns(pl.col("text") + "")


def _gathered(parts: Iterable[list[pl.DataFrame]], sampled: Column) -> pl.DataFrame:
    """The counts that a vocabulary keeps, from parts that share no text."""
    kept: list[pl.DataFrame] = []
    for part in parts:
        kept += map(_copied, _pruned(_add_up(part), sampled))
        if sum(map(len, kept)) > 2 * MOST_REPEATS:
            kept = list(map(_copied, _pruned(pl.concat(kept), sampled)))
    return pl.concat(_pruned(pl.concat(kept), sampled))


def _vocabulary(frame: pl.DataFrame, sampled: Column, size: int) -> Vocabulary:
    unlisted = frame.clear()
    if frame.height > MOST_VALUES:
        drawn, repeated = _pruned(frame, sampled)
        frame, unlisted = pl.concat([drawn, repeated[:MOST_VALUES]]), _copied(repeated[MOST_VALUES:].sort("text"))
    # Sorting a few values is quicker here than in a polars query.
    counted = sorted(zip((-frame["count"].to_numpy()).tolist(), frame["text"].to_list(), strict=True))
    counts = -np.array([count for count, _ in counted], np.int64)
    return replace(Vocabulary.of([text for _, text in counted], counts, size, sampled), unlisted=unlisted)


@dataclass(frozen=True, eq=False)
class TableCounts:
    """What a model is learned from. `pairs` holds, for each dependency, the counts of its `pair_codes`."""

    size: int
    seed: int
    sample: Table
    vocabularies: tuple[Vocabulary, ...]
    dependencies: tuple[Dependency, ...]
    pairs: tuple[Tally, ...] = ()

    @classmethod
    def begin(cls, counted: ValueCounts, seed: int) -> Self:
        """The counts after the first pass: it knows which pairs to count."""
        vocabularies, sample = counted.vocabularies(), counted.sample
        # In the order of their hashes, rows that were neighbours in the table no longer look related.
        shuffle = np.argsort(scramble(sample.rows, seed))
        ids = [
            vocabulary.encode(column)[shuffle] for vocabulary, column in zip(vocabularies, sample.columns, strict=True)
        ]
        return cls(counted.size, seed, sample, vocabularies, choose_dependencies(ids, counted.size))

    @property
    def names(self) -> tuple[str, ...]:
        return self.sample.names

    def encode(self, chunk: Table) -> list[Ints]:
        return [vocabulary.encode(column) for vocabulary, column in zip(self.vocabularies, chunk.columns, strict=True)]

    def radix(self, column: int) -> int:
        return len(self.vocabularies[column].texts) + 1

    def key_codes(self, key: tuple[int, ...], ids: Sequence[Ints] | Mapping[int, Ints]) -> Ints:
        """One number for each row's key, or -1 where part of it is not in the vocabulary."""
        codes, known = ids[key[0]].astype(np.int64), ids[key[0]] < self.radix(key[0]) - 1
        for column in key[1:]:
            codes, known = codes * self.radix(column) + ids[column], known & (ids[column] < self.radix(column) - 1)
        return codes if known.all() else np.where(known, codes, -1)

    def pair_codes(self, dependency: Dependency, ids: Sequence[Ints]) -> Ints:
        return self.key_codes(dependency.key, ids) * self.radix(dependency.target) + ids[dependency.target]

    def rows_with(self, dependency: Dependency, keys: Mapping[int, Ints], values: Ints) -> tuple[Ints, Ints]:
        """How many rows hold each key together with its value, and with any. `keys` has ids by column."""
        pairs, radix = self.pairs[self.dependencies.index(dependency)], self.radix(dependency.target)
        first = self.key_codes(dependency.key, keys) * radix
        before = np.r_[0, np.cumsum(pairs.counts)]
        totals = before[np.searchsorted(pairs.keys, first + radix)] - before[np.searchsorted(pairs.keys, first)]
        return np.where(values < radix - 1, pairs.get(first + values), 0), totals

    def count_pairs(self, chunk: Table) -> tuple[Tally, ...]:
        """The second pass over a chunk."""
        ids = self.encode(chunk)

        def tally(dependency: Dependency) -> Tally:
            pairs = self.pair_codes(dependency, ids)
            return Tally.of(pairs[pairs >= 0])

        return tuple(spread(tally, self.dependencies, len(chunk)))

    def finish(self, pairs: tuple[Tally, ...]) -> "TableCounts":
        return replace(self, pairs=pairs)


def merge_pairs(parts: Sequence[tuple[Tally, ...]]) -> tuple[Tally, ...]:
    return tuple(Tally.merge(tallies) for tallies in zip(*parts, strict=True))


def count_values(chunks: Chunks, seed: int = 0) -> ValueCounts:
    """Exact counts, in bounded memory: of a column that had to go to disk, only those that a vocabulary keeps."""
    spill = SpilledCounts()

    def relieved(counted: ValueCounts) -> ValueCounts:
        return replace(counted, frames=tuple(spill.relieve(*each) for each in enumerate(counted.frames)))

    parts: list[ValueCounts] = []
    for chunk in chunks():
        parts.append(ValueCounts.of(chunk, seed))
        if len(parts) > MERGE_EVERY:
            parts = [relieved(ValueCounts.merge(parts, seed))]
    counted = ValueCounts.merge(parts, seed)
    frames = list(counted.frames)
    for at in spill.places:
        spill.relieve(at, frames[at])
        frames[at] = _gathered(spill.parts(at), counted.sample.columns[at])
    return replace(counted, frames=tuple(frames))


def count(chunks: Chunks, seed: int = 0) -> TableCounts:
    """Count a table. It must yield at least one chunk, which may have no rows."""
    table_counts = TableCounts.begin(count_values(chunks, seed), seed)
    parts: list[tuple[Tally, ...]] = []
    for chunk in chunks():
        parts.append(table_counts.count_pairs(chunk))
        if len(parts) > MERGE_EVERY:
            parts = [merge_pairs(parts)]
    return table_counts.finish(merge_pairs(parts))
