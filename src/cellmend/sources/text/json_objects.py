"""A table of JSON objects. An edit replaces one value's characters, and numbers stay as they were typed."""

import json
import re
from abc import abstractmethod
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import IO, Any

import numpy as np
import polars as pl

from cellmend.errors import InputError
from cellmend.sources.limits import MEGABYTE, check_columns
from cellmend.sources.source import Batch, Edit, Source, batch_rows, each_edit, traces
from cellmend.sources.splice import Change
from cellmend.sources.text.file import TextFile
from cellmend.sources.typed import StorageType, text_of, text_series, well_formed
from cellmend.table import public_names
from cellmend.table.spill import Spill

# Text read at a time. Its values are all Python objects at once, at about ten times its size.
BLOCK = 4 * MEGABYTE
NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


class Number(str):
    """A number's own characters."""


DECODER = json.JSONDecoder(parse_float=Number, parse_int=Number, parse_constant=Number)


def _json(value: Any) -> str:
    """A decoded value as JSON again. The encoder would put quotes around a Number."""
    if isinstance(value, list):
        return f"[{', '.join(map(_json, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json(key)}: {_json(inner)}" for key, inner in value.items()) + "}"
    return value if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)


def _text(value: Any) -> str | None:
    return _json(value) if isinstance(value, list | dict) else text_of(value)


class JsonObjects(Source):
    """Each key is a column. A key that an object lacks reads as null, and is never added."""

    def __init__(self, text: TextFile) -> None:
        self.text, self.file, self.name = text, text.file, text.file.name
        sorts: defaultdict[str, Counter[type | str]] = defaultdict(Counter)
        self._spill = Spill()  # The columns are known only after a whole pass, so its batches are kept.
        self._firsts = [0]
        self._keyed: list[dict[int, bytes]] = []  # By batch and column with nulls, a bit for each row that has the key.
        for objects in self._objects():
            known = dict.fromkeys(chain(sorts, chain.from_iterable(objects)))
            check_columns(self.name, len(known))
            for start in range(0, len(objects), batch_rows(len(known))):
                part = objects[start : start + batch_rows(len(known))]
                columns, keyed = [], {}
                for at, key in enumerate(known):
                    values = [found.get(key) for found in part]
                    sorts[key].update(map(type, values))
                    sorts[key][""] += values.count("")
                    columns.append(self._series(values))
                    if columns[-1].has_nulls():
                        keyed[at] = np.packbits([key in found for found in part], bitorder="little").tobytes()
                self._firsts.append(self._firsts[-1] + len(part))
                self._keyed.append(keyed)
                self._spill.put(Batch.of(columns or [[None] * len(part)]).cells)  # No columns would mean no height.
        self.keys, self.height = tuple(sorts), self._firsts[-1]
        self.names = public_names(map(well_formed, sorts))
        self.opaque = frozenset(at for at, seen in enumerate(sorts.values()) if seen[list] or seen[dict])
        for seen in sorts.values():  # As `sort_of` would have counted them, but several times quicker.
            seen[float], seen[str] = seen.pop(Number, 0), seen[str] - seen[""]
        self.types = [StorageType.counted(+seen) for seen in sorts.values()]

    @abstractmethod
    def _objects(self) -> Iterator[list[dict[str, Any]]]:
        """One pass over the objects, a run at a time."""

    @abstractmethod
    def _rows(self) -> Iterator[tuple[int | None, int, bytes]]:
        """All the text in pieces of one object or none: each one's row, the line that it starts on, and its bytes."""

    def _place(self, row: int, line: int) -> str:
        return f"line {line}"

    def _series(self, values: list[Any]) -> pl.Series:
        try:
            plain = set(map(type, values)) <= {str, Number, type(None)}
            return text_series(values if plain else list(map(_text, values)))
        except RecursionError:
            raise InputError(f"{self.name} has a value that is nested too deeply; flatten or remove it") from None

    def batches(self) -> Iterator[Batch]:
        for cells in self._spill:
            yield Batch.of([*cells, *[[None] * cells.height] * (len(self.keys) - cells.width)])

    def _token(self, column: int, text: str | None, ascii_only: bool = True) -> str | None:
        """The JSON for `text` in this column, if it can hold it."""
        kind = self.types[column]
        if not text:
            return json.dumps(kind.blank)
        if (kind.kind == "float" and NUMBER.fullmatch(text)) or (kind.kind == "bool" and text in ("true", "false")):
            return text
        if kind.kind == "text" or kind.textual:
            return json.dumps(text, ensure_ascii=ascii_only or not self.text.can_spell(text))
        return None

    def holds(self, column: int) -> str:
        return f"values of type {self.types[column].kind}"

    def hold(self, column: int, text: str) -> str | None:
        return text if self._token(column, text) else None

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        listed = cells.select("row", "column", "value").iter_rows()
        return [
            "the object has no such key" if value is None and not self._has_key(row, column) else None
            for row, column, value in listed
        ]

    def _has_key(self, row: int, column: int) -> bool:
        batch = bisect(self._firsts, row) - 1
        byte, bit = divmod(row - self._firsts[batch], 8)
        return column in self._keyed[batch] and bool(self._keyed[batch][column][byte] >> bit & 1)

    def trace(self, cells: pl.DataFrame) -> pl.DataFrame:
        wanted = set(cells["row"].to_list())
        pieces = {row: (line, piece) for row, line, piece in self._rows() if row in wanted}
        places, tokens = [], []
        for row, column in cells.select("row", "column").rows():
            line, piece = pieces[row]
            start, end = _spans(piece).get(self.keys[column], (piece.index(b"{"), 0))
            places.append(self._place(row, line + piece.count(b"\n", 0, start)))
            tokens.append(piece[start:end].decode())
        return traces(places, tokens)

    def write(self, edits: pl.DataFrame, stream: IO[bytes]) -> None:
        by_row = {row: list(group) for row, group in groupby(each_edit(edits), attrgetter("row"))}
        pieces = ((piece, self._changes(piece, by_row[row]) if row in by_row else ()) for row, _, piece in self._rows())
        self.text.rewrite(pieces, stream)

    def _changes(self, piece: bytes, edits: list[Edit]) -> list[Change]:
        spans, escaped, changes = _spans(piece), b"\\u" in piece and piece.isascii(), []
        for _, column, value, raw in edits:
            token = raw if raw and _spells(raw, value) else self._token(column, value, escaped) or json.dumps(value)
            changes.append((*spans[self.keys[column]], token.encode()))
        return sorted(changes)


def _spells(raw: str, value: str | None) -> bool:
    try:
        text = _text(DECODER.decode(raw))
        return raw.strip() == raw and (text and well_formed(text)) == value
    except (ValueError, RecursionError):
        return False


def _spans(piece: bytes) -> dict[str, tuple[int, int]]:
    """Where each key's value lies, in bytes, in a piece that is known to hold an object."""
    text, spans = piece.decode(), {}

    def skip(position: int, marks: str) -> int:
        while text[position] in marks or text[position].isspace():
            position += 1
        return position

    at = skip(0, "\ufeff[,{")
    while text[at] != "}":
        key, at = DECODER.raw_decode(text, at)
        start = skip(at, ":")
        _, end = DECODER.raw_decode(text, start)
        spans[key] = (start, end) if piece.isascii() else (len(text[:start].encode()), len(text[:end].encode()))
        at = skip(end, ",")
    return spans
