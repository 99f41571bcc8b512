"""A source as chunks of `Table`, pass after pass, without the rows that are not data."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import polars as pl

from cellmend.errors import InputError, nearest, shown
from cellmend.sources.limits import MAX_CELL, check_columns, too_long
from cellmend.sources.margins import BODY, blank_rows, footer_rows, has_units_row
from cellmend.sources.source import Batch, Source
from cellmend.table import Column, Ints, Table

# Encoded chunks are kept between passes up to this many bytes, about ten million rows of 20 columns.
KEPT_BYTES = 512 << 20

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
        self._kept: list[Part] | None = None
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
            frame = Batch.of(texts).cells
            frame.columns = list(self.names)
            yield frame

    def parts(self) -> Iterator[Part]:
        if self._kept is not None:
            yield from (self._kept if len(self._kept) == 1 else (_recoded(part, wide=True) for part in self._kept))
            return
        margins: dict[Margin, list[Ints]] = {margin: [] for margin in get_args(Margin)}
        kept: list[Part] = []
        first = size = 0
        for batch, last in self._batches():
            part = self._encode(batch, first, last, margins)
            first += batch.cells.height
            del batch
            if size <= KEPT_BYTES:
                kept.append(part if last and not kept else _recoded(part, wide=False))
                size += sum(c.codes.nbytes + int(c.values.estimated_size()) for c in kept[-1].data.columns)
                size += part.data.rows.nbytes
            else:
                kept.clear()
            yield part
        self._margins = {reason: np.concatenate(rows) for reason, rows in margins.items()}
        self._size, self._kept = first, kept or None

    def _batches(self) -> Iterator[tuple[Batch, bool]]:
        """The source's batches, and whether each is the last, which is made long enough to tell a footer in."""
        batches = self.source.batches()
        held = next(batches, None) or Batch.of([[]] * len(self.names))
        for batch in batches:
            if min(held.cells.height, batch.cells.height) < min(BODY, BODY * 1000 // len(self.names)):
                uneven = [*held.uneven, *(held.cells.height + row for row in batch.uneven)]
                batch = Batch(pl.concat([held.cells, batch.cells]), uneven)
            else:
                yield held, False
            held = batch
        yield held, True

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


def _recoded(part: Part, wide: bool) -> Part:
    """A part as it is kept, with narrow codes and no hold on the text it came from, or as it is used."""
    columns = tuple(
        Column(c.name, c.values, c.codes.astype(np.int32))
        if wide
        else Column(c.name, c.values + "", c.codes.astype(np.min_scalar_type(-len(c.values) - 1)))
        for c in part.data.columns
    )
    return Part(Table(columns, part.data.rows), part.margin)
