"""Frames put aside for later, so that memory does not grow with a long table."""

import tempfile
import threading
import weakref
from collections.abc import Iterator
from functools import cached_property
from typing import IO

import polars as pl

from cellmend.errors import InputError

# What a spill holds in memory before it turns to the disk. Reading back costs about a second for each gigabyte.
HELD_BYTES = 16 << 20


class Spill:
    """A list of frames. Those past `held_bytes` are compressed into a file with no name, which goes with the spill.

    >>> spill = Spill(held_bytes=0)
    >>> spill[spill.put(pl.DataFrame({"city": ["Lyon"]}))].item()
    'Lyon'
    """

    def __init__(self, held_bytes: int = HELD_BYTES) -> None:
        self._room = held_bytes
        self._items: list[pl.DataFrame | tuple[int, int]] = []
        self._lock = threading.Lock()

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def put(self, frame: pl.DataFrame) -> int:
        """Add a frame, and return its place."""
        with self._lock:
            self._room -= int(frame.estimated_size()) + 1
            self._items.append(frame if self._room >= 0 else self._write(frame))
            return len(self._items) - 1

    def _write(self, frame: pl.DataFrame) -> tuple[int, int]:
        packed = frame.write_ipc(None, compression="lz4").getbuffer()
        try:
            start = self._file.seek(0, 2)
            self._file.write(packed)
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"a long table needs temporary space ({error.strerror}); set TMPDIR to a larger disk"
            ) from None
        return start, len(packed)

    def __getitem__(self, place: int) -> pl.DataFrame:
        item = self._items[place]
        if isinstance(item, pl.DataFrame):
            return item
        with self._lock:
            self._file.seek(item[0])
            packed = self._file.read(item[1])
        return pl.read_ipc(packed)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return map(self.__getitem__, range(len(self)))

    def __getstate__(self) -> list[pl.DataFrame]:
        """A copy takes the frames, as it cannot share the file."""
        return list(self)

    def __setstate__(self, frames: list[pl.DataFrame]) -> None:
        Spill.__init__(self)
        for frame in frames:
            self.put(frame)
