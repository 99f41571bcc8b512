"""Parquet files. Only the column chunks that hold a repair are encoded again; all else is copied byte for byte."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import starmap
from typing import IO, Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from cellmend.errors import InputError, first_line
from cellmend.sources.frames.arrow import ArrowTable
from cellmend.sources.frames.parquet_chunks import (
    FILE_GROUPS,
    GROUP_CHUNKS,
    GROUP_ROWS,
    Chunk,
    ChunkWriter,
    first_leaves,
    read_footer,
)
from cellmend.sources.frames.parquet_columns import can_stand_in, column_file, only_chunk
from cellmend.sources.frames.thrift import Struct
from cellmend.sources.inputs import InputFile
from cellmend.sources.limits import MAX_ROW_GROUP, MEGABYTE, too_long

# What pyarrow raises on damage, and what comes of metadata that has another shape than the format gives it.
DAMAGE = (pa.ArrowException, OSError, ValueError, LookupError, AttributeError, TypeError, RecursionError)


@contextmanager
def _faults(file: InputFile) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        if isinstance(error, OSError) and error.errno:  # A full disk is a fault of the output.
            raise
        raise InputError(f"{file.name} cannot be read as Parquet: {first_line(error)}") from None


@contextmanager
def _opened(file: InputFile, int96_unit: str) -> Iterator[Any]:
    with _faults(file), file.open() as stream:
        yield pq.ParquetFile(stream, coerce_int96_timestamp_unit=int96_unit)


class Parquet(ArrowTable):
    """The rows of some `files` with one schema, in order."""

    format = "parquet"

    def __init__(self, name: str, files: Sequence[InputFile]) -> None:
        self.name, self.files, self.height = name, files, 0
        for file in files:
            with _opened(file, "ns") as parquet:
                groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
                if any(group.total_byte_size > MAX_ROW_GROUP for group in groups):
                    raise too_long(file.name, "a row group, unpacked,", MAX_ROW_GROUP)
                if file is files[0]:
                    self.stored = parquet.schema
                elif not parquet.schema.equals(self.stored):
                    raise InputError(f"{file.name} has other columns or types than {files[0].name}; clean each alone")
                self.height += parquet.metadata.num_rows
        self.int96_unit, self.inexact = self._int96_unit()
        with _opened(files[0], self.int96_unit) as parquet:
            self._describe(parquet.schema_arrow)

    @classmethod
    def of(cls, file: InputFile) -> "Parquet":
        source = cls(file.name, [file])
        source.file = file
        return source

    def _int96_unit(self) -> tuple[str, set[int]]:
        """The unit in which to read the times that Spark and Hive store as INT96, and the leaves that it cuts short.

        As nanoseconds, those outside 1677 to 2262 wrap round in silence.
        """
        leaves = [at for at, column in enumerate(self.stored) if column.physical_type == "INT96"]
        wraps, cut = False, set()
        for file in self.files if leaves else ():
            with _opened(file, "ns") as fine, _opened(file, "us") as wide:
                for group in range(fine.num_row_groups):
                    for leaf in leaves:
                        nano, micro = (each.reader.read_row_group(group, [leaf])[0] for each in (fine, wide))
                        wraps = wraps or not nano.cast(micro.type, safe=False).equals(micro)
                        if not micro.cast(nano.type, safe=False).equals(nano):
                            cut.add(leaf)
        return ("us", cut) if wraps else ("ns", set())

    def _with_keys(self, part: Any, file: int) -> Any:
        """Rows of a file, with any columns that are stored outside it."""
        return part

    def _parts(self) -> Iterator[Any]:
        for position, file in enumerate(self.files):
            with _opened(file, self.int96_unit) as parquet:
                yield from (self._with_keys(part, position) for part in parquet.iter_batches(self.step))

    def mend(self, edits: pl.DataFrame) -> pl.DataFrame:
        return pl.concat(self.typed_parts(edits))

    def typed_parts(self, edits: pl.DataFrame) -> Iterator[pl.DataFrame]:
        parts = starmap(self._patched, self._with_cells(edits)) if self.height else [self.schema.empty_table()]
        return map(self._to_polars, parts)

    def _footer(self) -> Struct:
        """That of the file to be written, but for its row groups."""
        with _faults(self.files[0]), self.files[0].open() as stream:
            return read_footer(stream)

    @cached_property
    def _leaves(self) -> list[int]:
        return first_leaves(self._footer())

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        leaves = {at: self._leaves[at] for at in cells["column"].unique() if self._leaves[at] < len(self.stored)}
        frozen = {
            at
            for at, leaf in leaves.items()
            if at in self.opaque or leaf in self.inexact or not can_stand_in(self.schema.field(at), self.stored[leaf])
        }
        why = "the column could not be stored again as it is"
        return [why if at in frozen else lock for at, lock in zip(cells["column"], super().locks(cells), strict=True)]

    def write(self, edits: pl.DataFrame, stream: IO[bytes]) -> None:
        if self.file and not edits.height:
            stream.writelines(self.file.pieces(MEGABYTE))
            return
        writer, edits, first = ChunkWriter(stream), edits.sort("row"), 0
        rows = edits["row"].to_numpy()
        for position, file in enumerate(self.files):
            with _opened(file, self.int96_unit) as parquet, file.open() as original:
                for number, group in enumerate(read_footer(original).items(FILE_GROUPS)):
                    height = group.values[GROUP_ROWS]
                    start, end = np.searchsorted(rows, [first, first + height]).tolist()
                    inside = edits[start:end].with_columns(pl.col("row") - first)
                    chunks = [Chunk(description, original) for description in group.items(GROUP_CHUNKS)]
                    for (column,), changes in inside.group_by("column"):
                        if (leaf := self._leaves[column]) < len(self.stored):
                            chunks[leaf] = self._repaired(parquet, number, leaf, changes)
                    if height:
                        chunks += self._key_chunks(position, height, inside)
                        writer.add_group(group, chunks, {self._leaves[at] for at in inside["column"].unique()})
                    first += height
        writer.finish(self._footer())

    def _repaired(self, parquet: Any, group: int, leaf: int, changes: pl.DataFrame) -> Chunk:
        values = self._patched(parquet.reader.read_row_group(group, [leaf]), changes.with_columns(column=0))
        return only_chunk(column_file(values, self.stored[leaf], parquet.metadata.row_group(group).column(leaf)))

    def _key_chunks(self, file: int, height: int, edits: pl.DataFrame) -> list[Chunk]:
        """For a row group of a file, the chunks of any columns that are stored outside it."""
        return []
