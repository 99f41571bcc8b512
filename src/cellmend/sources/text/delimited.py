"""Delimited text. Edits are spliced into the original bytes, so nothing else in the file can change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import IO

import numpy as np
import polars as pl

from cellmend.errors import InputError
from cellmend.sources.limits import MAX_CELL, MAX_RECORD, MEGABYTE, too_long
from cellmend.sources.source import Batch, Edit, Source, each_edit, traces
from cellmend.sources.splice import Change, spliced
from cellmend.sources.text.fields import Block, unquote
from cellmend.sources.text.file import TextFile
from cellmend.sources.text.layout import find_layout
from cellmend.sources.text.records import read_block
from cellmend.table import Ints, public_names

# Text read at a time. A small block stays in the processor's cache, and one odd line slows no other block.
BLOCK = 2 * MEGABYTE
# Each block costs some time for each column, so a table gets one more BLOCK for every so many, up to MAX_CELL.
BLOCK_COLUMNS = 100


@dataclass(frozen=True)
class Found:
    """Which of some cells, sorted by row, lie in a block, and their records and fields there."""

    block: Block
    cells: slice
    records: Ints
    fields: Ints


class Delimited(Source):
    format = "text"

    def __init__(self, text: TextFile, delimiter: str | None = None, header: bool = True) -> None:
        self.text, self.file, self.name = text, text.file, text.file.name
        self.layout = find_layout(text, delimiter, header)
        self.dialect, self.lead = self.layout.dialect, self.layout.lead
        self.names = public_names(self.layout.headers)
        self._block_size = min(BLOCK * (1 + len(self.names) // BLOCK_COLUMNS), MAX_CELL)

    def _blocks(self) -> Iterator[Block]:
        """The text after the preamble, in runs of whole records."""
        skip, done, rest = len(self.layout.preamble), 0, b""
        for piece in self.text.pieces(self._block_size):
            text, skip = rest + piece[skip:], max(skip - len(piece), 0)
            block = Block(text[: text.rfind(self.dialect.newline) + 1], self.dialect)
            if block.unclosed is not None:
                block = self._before_open_quote(block, block.unclosed, done)
            done, rest = done + len(block.data), text[len(block.data) :]
            if len(rest) > MAX_RECORD:
                raise too_long(self._line_at(done), "the line", MAX_RECORD)
            if block.data:
                yield block
        if rest:
            yield Block(rest, self.dialect)

    def _before_open_quote(self, block: Block, quote: int, offset: int) -> Block:
        """The records above a quote that is still open at the end of a block, and may close in the next."""
        if len(block.data) - quote > MAX_CELL:
            raise InputError(
                f"{self._line_at(offset + quote)}: a quote opens here and does not close within "
                f"the limit of {MAX_CELL // MEGABYTE} MB for a cell; close or remove it"
            )
        before = Block(block.data[: quote + 1], self.dialect)
        return Block(block.data[: before.start(len(before.fields.firsts) - 1)], self.dialect)

    def _line_at(self, offset: int) -> str:
        line, offset = 1, offset + len(self.layout.preamble)
        for piece in self.text.pieces(self._block_size):
            line, offset = line + piece.count(self.dialect.newline, 0, offset), offset - len(piece)
            if offset <= 0:
                break
        return f"{self.name} line {line}"

    def batches(self) -> Iterator[Batch]:
        for block in self._blocks():
            yield from read_block(block, len(self.names))

    def holds(self, column: int) -> str:
        return f"text in the encoding {self.text.encoding}"

    def hold(self, column: int, text: str) -> str | None:
        return text if self.text.can_spell(text) else None

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        return ["the line ends before this field" if absent else None for absent in cells["value"].is_null().to_list()]

    def _find(self, cells: pl.DataFrame) -> Iterator[Found]:
        """Every block, with those of the `cells` that it holds. They are sorted by row."""
        rows, columns, first, start = cells["row"].to_numpy(), cells["column"].to_numpy(), 0, 0
        for block in self._blocks():
            if start == len(rows):
                yield Found(block, slice(start, start), rows[:0], rows[:0])
                continue
            firsts, widths = block.fields.firsts, block.fields.widths
            span = slice(start, int(np.searchsorted(rows, first + len(firsts))))
            records = rows[span] - first
            yield Found(block, span, records, firsts[records] + np.minimum(columns[span], widths[records] - 1))
            first, start = first + len(firsts), span.stop

    def trace(self, cells: pl.DataFrame) -> pl.DataFrame:
        order = np.argsort(cells["row"].to_numpy(), kind="stable")
        line, parts = self.layout.preamble.count(self.dialect.newline) + 1, [traces([])]
        for found in self._find(cells.select("row", "column")[order]):
            if found.cells.start == cells.height:
                break
            block = found.block
            numbers = pl.Series(line + np.searchsorted(block.line_ends, block.fields.starts[found.fields]))
            parts.append(traces("line " + numbers.cast(pl.String), list(map(bytes.decode, block.spelt(found.fields)))))
            line += len(block.line_ends)
        return pl.concat(parts)[np.argsort(order)]

    def write(self, edits: pl.DataFrame, stream: IO[bytes]) -> None:
        edits = edits.sort("row", "column")
        pieces = ((found.block.data, self._changes(found, edits[found.cells])) for found in self._find(edits))
        self.text.rewrite(chain([(self.layout.preamble, [])], pieces), stream)

    def _changes(self, found: Found, edits: pl.DataFrame) -> list[Change]:
        if not edits.height:
            return []
        block, fields, restoring = found.block, found.block.fields, "raw" in edits.columns
        alone = (fields.widths[found.records] == 1).tolist()
        new = list(map(self._field, each_edit(edits), block.spelt(found.fields), alone))
        changes = list(zip(fields.starts[found.fields].tolist(), fields.ends[found.fields].tolist(), new, strict=True))
        if restoring or not block.orderly or any(self.dialect.newline in field for field in new):
            # A stray quote may pair up with one that was written, or lose the one that kept it from doing so.
            after = Block(spliced(block.data, changes), self.dialect)
            lengths = fields.ends - fields.starts
            lengths[found.fields] = list(map(len, new))
            opened = after.unclosed is not None and block.unclosed is None and not restoring
            if opened or not np.array_equal(after.fields.ends - after.fields.starts, lengths):
                raise InputError(
                    f"{self.name}: a stray quote mark would join fields once these cells change; remove it"
                )
        return changes

    def _field(self, edit: Edit, old: bytes, alone: bool) -> bytes:
        if edit.raw is not None and unquote(edit.raw.encode()) == edit.value:
            return edit.raw.encode()
        return self.dialect.spell(edit.value or "", old, alone)
