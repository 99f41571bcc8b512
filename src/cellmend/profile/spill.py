"""Counts of a column with more distinct values than memory should hold, kept on disk and added up a part at a time."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import IO

import polars as pl

from cellmend.errors import InputError

# A column's counts go to disk past this many values. Each takes about 200 bytes while counts are merged.
HELD_VALUES = 500_000
# Equal texts meet in one of this many parts, and only one part is read back at a time.
PARTS = 128


@dataclass
class Spill:
    """`stack` closes the file, which has no name. `places` lists (start, length) in it by column and part."""

    stack: ExitStack
    file: IO[bytes] | None = None
    places: dict[int, dict[int, list[tuple[int, int]]]] = field(default_factory=dict)

    def relieve(self, column: int, counts: pl.DataFrame) -> pl.DataFrame:
        """What stays in memory of these counts: all of them, or none once the column has grown long."""
        if counts.height <= HELD_VALUES and column not in self.places:
            return counts
        places = self.places.setdefault(column, defaultdict(list))
        try:
            self.file = self.file or self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            for (part,), frame in counts.group_by((pl.col("text").hash() % PARTS).alias("part")):
                packed = frame.select(counts.columns).write_ipc(None, compression="lz4").getbuffer()
                places[part].append((self.file.tell(), self.file.write(packed)))
            self.file.flush()
        except OSError as error:
            raise InputError(f"counts cannot be kept on disk ({error.strerror}); set TMPDIR to a larger disk") from None
        return counts.clear()

    def parts(self, column: int) -> Iterator[list[pl.DataFrame]]:
        """The column's counts, a part at a time. No text is in two parts."""
        for places in self.places[column].values():
            yield [self._read(*place) for place in places]

    def _read(self, start: int, length: int) -> pl.DataFrame:
        assert self.file
        self.file.seek(start)
        return pl.read_ipc(io.BytesIO(self.file.read(length)))
