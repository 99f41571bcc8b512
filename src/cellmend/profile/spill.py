"""Counts of a column with more distinct values than memory should hold, kept on disk and added up a part at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from cellmend.table import Spill

# A column's counts go to disk past this many values. Each takes about 200 bytes while counts are merged.
HELD_VALUES = 500_000
# Equal texts meet in one of this many parts, and only one part is read back at a time.
PARTS = 128


@dataclass(frozen=True)
class SpilledCounts:
    """`places` lists where the counts lie in `frames`, by column and part."""

    frames: Spill = field(default_factory=lambda: Spill(held_bytes=0))
    places: dict[int, dict[int, list[int]]] = field(default_factory=dict)

    def relieve(self, column: int, counts: pl.DataFrame) -> pl.DataFrame:
        """What stays in memory of these counts: all of them, or none once the column has grown long."""
        if counts.height <= HELD_VALUES and column not in self.places:
            return counts
        places = self.places.setdefault(column, defaultdict(list))
        for (part,), frame in counts.group_by((pl.col("text").hash() % PARTS).alias("part")):
            places[part].append(self.frames.put(frame.select(counts.columns)))
        return counts.clear()

    def parts(self, column: int) -> Iterator[list[pl.DataFrame]]:
        """The column's counts, a part at a time. No text is in two parts."""
        return ([self.frames[place] for place in places] for places in self.places[column].values())
