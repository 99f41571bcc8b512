"""The table's rows as the page shows them: by number, by search, or as the evidence for a finding."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from cellmend.errors import InputError
from cellmend.sources import Scan
from cellmend.table import Bools, Ints, Table
from cellmend.wording import quote

# Rows and columns shown as evidence: enough to see a pattern, and few enough to fit beside the list of fixes.
COMPARED, CONTEXT = 5, 6


class ShownRow(NamedTuple):
    """`place` is where a person finds the row, and `texts` has the cells of the columns asked for."""

    row: int
    place: str
    texts: dict[int, str]


@dataclass(frozen=True)
class ComparedRows:
    """Other rows that agree with a cell's row on the `keys`, or else that hold its suggestion, if any do."""

    columns: list[int]
    keys: list[int]
    lines: list[ShownRow]


@dataclass(frozen=True, eq=False)
class RowIndex:
    table: Table
    places: pl.Series

    @classmethod
    def of(cls, scan: Scan) -> Self:
        table = Table.concat([part.data for part in scan.parts()])
        # Finding a line's number reads the file, which is too slow to do at each click.
        places = pl.Series(scan.source.places(range(len(scan))) if len(scan) else [], dtype=pl.String)
        return cls(table, places.str.replace(r"^cell [A-Z]+", "row "))

    def fingerprint(self) -> str:
        """A digest of the header, a colon, and a digest of the cells."""
        header = hashlib.sha256(json.dumps(sorted(self.table.names)).encode())
        digest = hashlib.sha256(self.table.rows.astype("<i8").tobytes())
        for column in self.table.columns:
            digest.update(json.dumps([column.name, column.texts().fill_null("").to_list()]).encode())
        return f"{header.hexdigest()}:{digest.hexdigest()}"

    def position(self, row: int) -> int:
        at = int(np.searchsorted(self.table.rows, row)) if 0 <= row < len(self.places) else len(self.table)
        if at == len(self.table) or self.table.rows[at] != row:
            raise InputError(f"row {row} is not among the table's data; reload the page")
        return at

    def lines(self, rows: Sequence[int] | Ints, columns: Sequence[int]) -> list[ShownRow]:
        """Rows outside the data, such as a total that the user labelled, are left out."""
        positions = np.searchsorted(self.table.rows, rows)[np.isin(rows, self.table.rows)]
        texts = {at: self.table.columns[at].read(positions) for at in columns}
        return [
            ShownRow(row, self.places[row], {at: read[index] for at, read in texts.items()})
            for index, row in enumerate(self.table.rows[positions].tolist())
        ]

    def find(self, place: str) -> int | None:
        """The row at a place as the user types it: a line or row number, or a key."""
        bare = self.places.str.replace_all(r'^\w+ |[\[\]"]', "")
        wanted = re.sub(r'^(line|row|key) |[\[\]"]', "", place.strip().lower())
        found = (bare.str.to_lowercase() == wanted).arg_true()
        if not len(found) and wanted.isdecimal() and len(bare) and self.places[0].startswith("line"):
            # A row of several lines is named by its first.
            numbers = bare.cast(pl.Float64, strict=False)
            found = (numbers < float(wanted)).arg_true().tail(1 if (numbers > float(wanted)).any() else 0)
        return int(found[0]) if len(found) and found[0] in self.table.rows else None

    @cached_property
    def _folded(self) -> list[pl.Series]:
        return [_folded(column.values) for column in self.table.columns]

    def search(self, sought: str, changes: pl.DataFrame) -> Bools:
        """Which rows have this `folded` text in a cell, as it was read or after these `changes`."""
        changed = changes["row"].filter(_folded(changes["suggestion"]).str.contains(sought, literal=True))
        found = np.isin(self.table.rows, changed.to_numpy())
        for column, texts in zip(self.table.columns, self._folded, strict=True):
            found |= texts.str.contains(sought, literal=True).to_numpy()[column.codes]
        return found

    def evidence(
        self, row: int, column: int, suggestion: str | None, reason: str, related: Sequence[int] = ()
    ) -> ComparedRows:
        """The `related` columns are shown in preference to the cell's neighbours."""
        at, columns = self.position(row), self.table.columns
        here = np.array([at])
        # A reason names its key as a column and the row's value there. Showing the same key keeps the two in step.
        keys = [
            position
            for position, other in enumerate(columns)
            if position != column and other.name in reason and f"{other.name} {quote(other.read(here)[0])}" in reason
        ]
        target = columns[column]
        agreeing = (target.values.fill_null("") == (suggestion or "")).to_numpy()[target.codes]
        agreeing &= suggestion is not None
        if keys:
            peers = np.logical_and.reduce([columns[key].codes == columns[key].codes[at] for key in keys])
        else:
            peers = agreeing.copy() if agreeing.any() else target.codes != target.codes[at]
        peers[at] = False
        # Those for the suggestion come first, but rows against it are evidence too, and keep a place.
        against = np.flatnonzero(peers & ~agreeing)
        chosen = np.flatnonzero(peers & agreeing)[: COMPARED - bool(len(against))]
        chosen = np.concatenate([chosen, against[: COMPARED - len(chosen)]])
        nearest = sorted(range(len(columns)), key=lambda position: abs(position - column))
        shown = list(dict.fromkeys([column, *keys, 0, *related, *nearest]))[: max(CONTEXT, 1 + len(keys))]
        shown[1 + len(keys) :] = sorted(shown[1 + len(keys) :])
        return ComparedRows(shown, keys, self.lines(self.table.rows[chosen], shown))


def _folded(texts: pl.Series) -> pl.Series:
    """What `cellmend.report.marks.folded` gives for each."""
    return texts.fill_null("").str.normalize("NFKD").str.replace_all(r"\p{M}", "").str.to_lowercase()
