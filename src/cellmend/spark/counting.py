"""The engine's counts, made on the executors and added up by Spark. The driver is sent a bounded part of it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from cellmend.api.view import View
from cellmend.profile.table_counts import MOST_REPEATS, MOST_VALUES, SAMPLE_ROWS, TableCounts, ValueCounts
from cellmend.profile.tally import Tally, scramble
from cellmend.spark.frame import Frame
from cellmend.spark.piece import Piece
from cellmend.table import Table

# Rows fetched for the engine to draw its sample from. The margin is 25 standard deviations of the number that come.
DRAWN_ROWS = 1.2 * max(SAMPLE_ROWS)
# Counts of (key, value) pairs on the driver, over all dependencies. More gives more keys a context, at 16 bytes a
# pair in the model that every task is sent, and several times that while it is fitted.
MOST_PAIRS = 10_000_000


@dataclass(frozen=True)
class Lens:
    """What a `View` shows of any piece: the model's columns, with the user's marks for missing as blanks."""

    names: tuple[str, ...]
    missing: frozenset[str]

    def view(self, piece: Piece) -> View:
        return View(piece, self.names, self.missing)

    def chunks(self, pieces: Iterator[Piece]) -> Iterator[Table]:
        return (chunk for piece in pieces for chunk in self.view(piece).chunks())


def count(frame: Frame, lens: Lens, seed: int) -> TableCounts:
    """What `engine.count` gives for the same rows, unless they hold over MOST_PAIRS pairs."""
    table_counts = TableCounts.begin(count_values(frame, lens, seed), seed)
    return table_counts.finish(_count_pairs(frame, lens, table_counts) if table_counts.dependencies else ())


def count_values(frame: Frame, lens: Lens, seed: int) -> ValueCounts:
    """Exact counts of all the values that a vocabulary may keep."""

    def work(pieces: Iterator[Piece]) -> Iterator[Any]:
        for chunk in lens.chunks(pieces):
            for at, counts in enumerate(ValueCounts.of(chunk, seed).frames):
                texts = counts["text"].to_arrow().cast(pa.string())
                yield pa.table({"column": np.full(len(counts), at), "text": texts, "count": counts["count"].to_numpy()})

    counts = _added_up(frame.each_partition(work, "column long, text string, count long"))
    try:
        sizes = counts.groupBy("column").agg(sql.count("*"), sql.sum("count")).collect()
        size = sizes[0][2] if sizes else 0
        sample = _sample(frame, lens, size, seed)
        long = [column for column, distinct, _ in sizes if distinct > MOST_VALUES]
        kept = [counts.filter(~counts["column"].isin(long)), *(_pruned(counts, at, sample) for at in long)]
        found = pl.concat(pl.DataFrame(each.toArrow()) for each in kept)
    finally:
        counts.unpersist()
    return ValueCounts(size, tuple(found.filter(column=at).drop("column") for at in range(len(lens.names))), sample)


def _added_up(counts: DataFrame) -> DataFrame:
    return counts.groupBy(counts.columns[:-1]).agg(sql.sum("count").alias("count")).persist()


def _sample(frame: Frame, lens: Lens, size: int, seed: int) -> Table:
    """The engine samples the rows of lowest hash, so only those below a bound need come to the driver."""
    bound = (DRAWN_ROWS / max(size, 1) - 0.5) * 2**64

    def low(batches: Any) -> Iterator[Any]:
        return (batch.filter(scramble(batch[-1].to_numpy().astype(np.int64), seed) < bound) for batch in batches)

    piece = Piece(frame.rows.mapInArrow(low, frame.rows.schema).toArrow(), frame.names)
    return ValueCounts.of(next(lens.view(piece).chunks()), seed).sample


def _pruned(counts: DataFrame, at: int, sample: Table) -> DataFrame:
    """A long column's values that are in the sample, and the commonest others that repeat."""
    counts = counts.filter(counts["column"] == at)
    texts = pa.table({"text": pa.array(set(sample.columns[at].distinct()), pa.string())})
    sampled = sql.broadcast(counts.sparkSession.createDataFrame(texts))
    repeated = counts.filter(counts["count"] > 1).join(sampled, "text", "anti").orderBy(sql.desc("count"), "text")
    return counts.join(sampled, "text", "semi").union(repeated.limit(MOST_REPEATS)).select(counts.columns)


def _count_pairs(frame: Frame, lens: Lens, table_counts: TableCounts) -> tuple[Tally, ...]:
    radices = [table_counts.radix(dependency.target) for dependency in table_counts.dependencies]

    def work(pieces: Iterator[Piece]) -> Iterator[Any]:
        for chunk in lens.chunks(pieces):
            for at, pairs in enumerate(table_counts.count_pairs(chunk)):
                columns = np.full(len(pairs.keys), at), pairs.keys // radices[at], pairs.keys, pairs.counts
                yield pa.table(columns, ["dependency", "key", "pair", "count"])

    counts = _added_up(frame.each_partition(work, "dependency long, key long, pair long, count long"))
    try:
        found = pl.DataFrame(_thinned(counts, table_counts).drop("key").toArrow())
    finally:
        counts.unpersist()
    parts = (found.filter(dependency=at) for at in range(len(radices)))
    return tuple(Tally.gather(part["pair"].to_numpy(), part["count"].to_numpy()) for part in parts)


def _thinned(counts: DataFrame, table_counts: TableCounts) -> DataFrame:
    """Past MOST_PAIRS, keep one key value in n, by its hash, with all of its counts. The others give no context."""
    found = counts.groupBy("dependency").agg(sql.count("*"), sql.min("key")).orderBy("dependency").collect()
    if sum(size for _, size, _ in found) <= MOST_PAIRS:
        return counts
    # Dependencies with the same key columns share their groups, so they must keep the same key values.
    sizes: Counter[tuple[int, ...]] = Counter()
    for at, size, _ in found:
        sizes[table_counts.dependencies[at].key] += size
    steps = sql.lit([math.ceil(sizes[each.key] * len(sizes) / MOST_PAIRS) for each in table_counts.dependencies])
    firsts, at = sql.lit([first for _, _, first in found]), counts["dependency"]
    return counts.filter((sql.xxhash64("key") % steps[at] == 0) | (counts["key"] == firsts[at]))
