"""Put a Parquet file together from column chunks that are copied byte for byte, whatever their types and codecs.

The numbers are the field ids of parquet.thrift.
"""

import os
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import IO, NamedTuple

from cellmend.sources.frames.thrift import I32, I64, LIST, STRUCT, Items, Struct, decode, encode
from cellmend.sources.limits import MEGABYTE

MAGIC = b"PAR1"
FILE_SCHEMA, FILE_ROWS, FILE_GROUPS, FILE_METADATA, FILE_ORDERS = 2, 3, 4, 5, 7
ELEMENT_CHILDREN = 5
PAIR_KEY, PAIR_VALUE = 1, 2
GROUP_CHUNKS, GROUP_SIZE, GROUP_ROWS, GROUP_SORTING, GROUP_START, GROUP_PACKED, GROUP_ORDINAL = range(1, 8)
SORTED_COLUMN = 1
CHUNK_START, CHUNK_COLUMN, CHUNK_OFFSET_INDEX, CHUNK_COLUMN_INDEX = 2, 3, 4, 6  # An index's length is the next field.
COLUMN_SIZE, COLUMN_PACKED, COLUMN_BLOOM_FILTER = 6, 7, 14
COLUMN_PAGES = (9, 10, 11)  # Where its data pages, its index page and its dictionary start.
INDEX_PAGES, PAGE_START, BLOOM_SIZE = 1, 1, 1
BLOOM_HEADER = 256  # More bytes than the header of a Bloom filter takes.


def read_footer(stream: IO[bytes]) -> Struct:
    end = stream.seek(-4 - len(MAGIC), os.SEEK_END)
    size = int.from_bytes(stream.read(4), "little")
    stream.seek(end - size)
    footer: Struct = decode(stream.read(size))[0]
    return footer


def first_leaves(footer: Struct) -> list[int]:
    """For each column of the table, the position of its first chunk in a row group. A nested column has several."""
    firsts, leaves, pending = [], 0, 0
    for element in footer.items(FILE_SCHEMA)[1:]:
        if not pending:
            firsts.append(leaves)
        children = element.values.get(ELEMENT_CHILDREN, 0)
        pending, leaves = max(pending - 1, 0) + children, leaves + (not children)
    return firsts


class Chunk(NamedTuple):
    """A ColumnChunk, and the file that its offsets point into."""

    description: Struct
    stream: IO[bytes]

    def read(self, start: int, size: int) -> bytes:
        self.stream.seek(start)
        if len(data := self.stream.read(size)) != size:
            raise ValueError("a column runs past the end of the file")
        return data

    def pieces(self, start: int, size: int) -> Iterator[bytes]:
        return (self.read(start + done, min(MEGABYTE, size - done)) for done in range(0, size, MEGABYTE))


class ChunkWriter:
    """It changes the descriptions that it is given, so that they describe the new file."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.size = stream, 0
        self.groups: list[Struct] = []
        self.indexes: dict[int, list[tuple[Struct, bytes]]] = {CHUNK_COLUMN_INDEX: [], CHUNK_OFFSET_INDEX: []}
        self._write(MAGIC)

    def _write(self, data: bytes) -> None:
        self.stream.write(data)
        self.size += len(data)

    def add_group(self, group: Struct, chunks: Sequence[Chunk], changed: set[int]) -> None:
        """The rows stay sorted only by the columns that come before the first of those `changed`."""
        group.put(GROUP_START, I64, self.size)
        for chunk in chunks:
            self._add_pages(chunk)
        for chunk in chunks:
            self._add_bloom_filter(chunk)
        columns = [chunk.description.values[CHUNK_COLUMN].values for chunk in chunks]
        group.put(GROUP_CHUNKS, LIST, Items(STRUCT, [chunk.description for chunk in chunks]))
        group.put(GROUP_SIZE, I64, sum(column[COLUMN_SIZE] for column in columns))
        group.put(GROUP_PACKED, I64, sum(column[COLUMN_PACKED] for column in columns))
        sorting = group.items(GROUP_SORTING)
        sorting[:] = takewhile(lambda key: key.values[SORTED_COLUMN] not in changed, sorting)
        group.values.pop(GROUP_ORDINAL, None)  # Only encryption uses it.
        self.groups.append(group)

    def _add_pages(self, chunk: Chunk) -> None:
        description, column = chunk.description.values, chunk.description.values[CHUNK_COLUMN].values
        starts = [key for key in COLUMN_PAGES if column.get(key, 0) > 0]  # Some writers put 0 for none.
        start = min((column[key] for key in starts), default=self.size)
        shift = self.size - start
        for piece in chunk.pieces(start, column[COLUMN_PACKED]):
            self._write(piece)
        for key in starts:
            column[key] += shift
        if description.get(CHUNK_START):
            description[CHUNK_START] = start + shift
        for key, listed in self.indexes.items():
            if key in description:
                data = chunk.read(description[key], description[key + 1])
                listed.append((chunk.description, _shifted(data, shift) if key == CHUNK_OFFSET_INDEX else data))

    def _add_bloom_filter(self, chunk: Chunk) -> None:
        column = chunk.description.values[CHUNK_COLUMN].values
        if start := column.get(COLUMN_BLOOM_FILTER):
            chunk.stream.seek(start)
            header, size = decode(chunk.stream.read(BLOOM_HEADER))
            column[COLUMN_BLOOM_FILTER] = self.size
            self._write(chunk.read(start, size + header.values[BLOOM_SIZE]))

    def finish(self, footer: Struct) -> None:
        for key, listed in self.indexes.items():
            for description, data in listed:
                description.put(key, I64, self.size)
                description.put(key + 1, I32, len(data))
                self._write(data)
        footer.put(FILE_GROUPS, LIST, Items(STRUCT, self.groups))
        footer.put(FILE_ROWS, I64, sum(group.values[GROUP_ROWS] for group in self.groups))
        data = encode(footer)
        self._write(data + len(data).to_bytes(4, "little") + MAGIC)


def _shifted(offset_index: bytes, shift: int) -> bytes:
    index = decode(offset_index)[0]
    for page in index.items(INDEX_PAGES):
        page.values[PAGE_START] += shift
    return encode(index)
