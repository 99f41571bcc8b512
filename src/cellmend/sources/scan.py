"""A source as chunks of `Table`, pass after pass, without the rows that are not data."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, get_args

import numpy as np
import polars as pl

from cellmend.errors import InputError, nearest, shown
from cellmend.sources.kept import Kept
from cellmend.sources.limits import MAX_CELL, MEGABYTE, check_columns, too_long
from cellmend.sources.margins import BODY, blank_rows, footer_rows, has_units_row
from cellmend.sources.source import Batch, Source, batch_rows, named_frame
from cellmend.table import Column, Ints, Table
from cellmend.table.spill import Spill

# A chunk of long texts ends at this size, before it has the rows of a batch.
CHUNK_BYTES = 64 * MEGABYTE

Margin = Literal["title", "units", "uneven", "footer", "blank"]


@dataclass(frozen=True)
class Part:
    """A run of rows: those that are data, and any others."""

    data: Table
    margin: Table | None

    def whole(self) -> Table:
        if self.margin is None:
            return self.data
        both = Table.concat([self.data, self.margin])
        return both.take(np.argsort(both.rows))


class Scan:
    """`chunk_rows` cuts chunks smaller than the source would. `on_rows` hears how many rows a pass has given."""

    def __init__(self, source: Source, chunk_rows: int | None = None) -> None:
        if not source.names:
            raise InputError(f"{source.name} is empty: a table needs at least one column")
        check_columns(source.name, len(source.names))
        self.source, self.names, self.chunk_rows = source, source.names, chunk_rows
        self.on_rows: Callable[[int], None] = lambda rows: None
        self._only: Part | None = None
        self._kept: list[tuple[Kept, Kept | None]] = []
        self._margins: dict[Margin, Ints] = {}
        self._size = 0

    def position(self, name: object) -> int:
        """The column that a user means: by its exact name, or else without regard to case and padding."""
        name = str(name)
        if name in self.names:
            return self.names.index(name)
        loose = [at for at, known in enumerate(self.names) if known.strip().casefold() == name.strip().casefold()]
        if len(loose) != 1:
            raise InputError(f"{self.source.name} has no column {shown(name)}; {nearest(name, self.names)}")
        return loose[0]

    def chunks(self) -> Iterator[Table]:
        """One pass over the data rows, in one chunk at least. Row numbers skip the `margins`."""
        given = 0
        for part in self.parts():
            table, step = part.data, self.chunk_rows or len(part.data)
            if len(table) > step:
                yield from (table.take(np.arange(at, min(at + step, len(table)))) for at in range(0, len(table), step))
            elif len(table):
                yield table
            given += len(table)
            self.on_rows(given)
        if not given:
            yield self._no_rows()

    @property
    def margins(self) -> dict[Margin, Ints]:
        """The rows that are kept in place but never cleaned or counted, by the reason."""
        self._read_once()
        return self._margins

    def _read_once(self) -> None:
        if not self._margins:
            deque(self.parts(), maxlen=0)

    def __len__(self) -> int:
        """The number of rows, margins included."""
        self._read_once()
        return self._size

    def take(self, rows: Ints) -> Table:
        """These rows, in the order of the source. They may lie in the margins."""
        if not len(rows):
            return self._no_rows()
        found = [
            table.take(positions)
            for part in self.parts()
            for table in (part.data, part.margin)
            if table is not None and len(positions := np.flatnonzero(np.isin(table.rows, rows)))
        ]
        taken = Table.concat(found or [self._no_rows()])
        return taken.take(np.argsort(taken.rows)) if len(found) > 1 else taken

    def frames(self, edits: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """Every row as text, with these EDITS, a part at a time."""
        for part in self.parts():
            table = part.whole()
            texts = [column.texts() for column in table.columns]
            if len(table):
                inside = edits.filter(pl.col("row").is_between(table.rows[0], table.rows[-1]))
                for (position,), changes in inside.group_by("column"):
                    texts[position].scatter(changes["row"] - int(table.rows[0]), changes["value"])
            yield named_frame(texts, self.names)

    def parts(self) -> Iterator[Part]:
        """One pass over all the rows. Only the first that runs to its end reads the source."""
        if self._only is not None:
            yield self._only
        elif self._kept:
            for data, margin in self._kept:
                yield Part(data.table(), margin.table() if margin else None)
        else:
            yield from self._first_pass()

    def _first_pass(self) -> Iterator[Part]:
        margins: dict[Margin, list[Ints]] = {margin: [] for margin in get_args(Margin)}
        kept: list[tuple[Kept, Kept | None]] = []
        spill, first = Spill(), 0
        for batch, last in _gathered(self.source.batches(), len(self.names)):
            part = self._encode(batch, first, last, margins)
            first += batch.cells.height
            del batch  # Its text is several times the size of the part.
            if kept or not last:
                kept.append((Kept.of(part.data, spill), Kept.of(part.margin, spill) if part.margin else None))
            yield part
        self._margins = {reason: np.concatenate(rows) for reason, rows in margins.items()}
        self._size, self._kept, self._only = first, kept, None if kept else part

    def _encode(self, batch: Batch, first: int, last: bool, margins: dict[Margin, list[Ints]]) -> Part:
        cells, height = batch.cells, batch.cells.height
        found: dict[Margin, Ints] = {
            "title": np.arange(min(max(self.source.lead - first, 0), height)),
            "units": self.source.lead + np.arange(int(not first and has_units_row(cells[self.source.lead :]))),
            "footer": np.arange(height - (footer_rows(cells) if last else 0), height),
            "uneven": np.array(batch.uneven, np.int64),
            "blank": blank_rows(cells) if cells.width > 1 else np.arange(0),
        }
        aside = np.zeros(height, bool)
        for reason, positions in found.items():
            margins[reason].append(first + positions[~aside[positions]])
            aside[positions] = True
        if not aside.any():
            return Part(self._table(cells, first + np.arange(height)), None)
        return Part(*(self._table(cells.filter(mask), first + np.flatnonzero(mask)) for mask in (~aside, aside)))

    def _table(self, cells: pl.DataFrame, rows: Ints) -> Table:
        for position, texts in enumerate(cells):
            if texts.estimated_size() > MAX_CELL and len(long := (texts.str.len_bytes() > MAX_CELL).arg_true()):
                raise too_long(self.source.locate(int(rows[long[0]]), position), "a cell", MAX_CELL)
        return Table.from_frame(cells, rows, self.names)

    def _no_rows(self) -> Table:
        values, codes = pl.Series(dtype=pl.String), np.zeros(0, np.int32)
        return Table(tuple(Column(name, values, codes) for name in self.names), np.arange(0))


def _gathered(batches: Iterable[Batch], width: int) -> Iterator[tuple[Batch, bool]]:
    """Batches joined into chunks, and whether each is the last, which is made long enough to tell a footer in."""
    full: list[Batch] = []
    filling: list[Batch] = []
    rows = size = 0
    for batch in batches:
        filling.append(batch)
        rows, size = rows + batch.cells.height, size + int(batch.cells.estimated_size())
        filled = rows >= batch_rows(width) or size >= CHUNK_BYTES
        if full and (filled or rows >= BODY):
            yield _drained(full), False
        if filled:
            full, filling, rows, size = filling, [], 0, 0
    full += filling
    filling.clear()
    yield _drained(full or [Batch.of([[]] * width)]), True


def _drained(batches: list[Batch]) -> Batch:
    """The batches as one. The list is emptied, so that their text is freed once it is encoded."""
    firsts = accumulate((batch.cells.height for batch in batches), initial=0)
    uneven = [first + row for batch, first in zip(batches, firsts, strict=False) for row in batch.uneven]
    cells = pl.concat([batch.cells for batch in batches])
    batches.clear()
    return Batch(cells, uneven)
