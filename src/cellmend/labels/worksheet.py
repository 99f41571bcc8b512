"""Files that people edit: labels, findings and decisions, as CSV or .xlsx.

The last column is named after the file's kind and format version. It holds each line's exact values as JSON, which
no spreadsheet reformats, so that what the user changed can be told from what their spreadsheet did.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from cellmend.errors import InputError, nearest, shown
from cellmend.labels.reformatting import FORMULA, as_meant
from cellmend.sources import PathLike, open_table, output
from cellmend.sources.export import write_frames
from cellmend.sources.inputs import InputFile
from cellmend.sources.limits import MEGABYTE
from cellmend.sources.paths import FORMATS, suffix_of
from cellmend.sources.scan import Scan
from cellmend.sources.source import Batch, named_frame
from cellmend.sources.text.file import EncodingError
from cellmend.table import EDITS, public_names

VERSIONS = {"labels": 1, "findings": 1, "decisions": 2}
MARK = re.compile(r"cellmend (\w+) v(\d+)", re.IGNORECASE)
EXACT = re.compile(r'\[(null|").*(null|")\]', re.DOTALL)  # What the last column holds.
NEGATIVE = r"^-[0-9]+(\.[0-9]+)?$"  # Starts like a formula, but is safe.
BLANK = "<blank>"
DAMAGED = "the last column is damaged; it must stay as cellmend wrote it"


def write_worksheet(path: PathLike, kind: str, lines: pl.DataFrame, exact: pl.DataFrame) -> None:
    names = public_names([*lines.columns, f"cellmend {kind} v{VERSIONS[kind]}"])
    write_inert(path, named_frame([*lines, _as_json(exact)], names))


def write_inert(path: PathLike, frame: pl.DataFrame) -> None:
    """Write a table for people to open in a spreadsheet, which must run none of its text as a formula."""
    columns, names = frame.get_columns(), frame.columns
    if FORMATS.get(suffix_of(path), "text") == "text":
        columns = [_guarded(column) if column.dtype == pl.String else column for column in columns]
        names = _guarded(pl.Series(names)).to_list()
    with output(path) as stream:
        write_frames([named_frame(columns, public_names(names))], path, stream)


def _as_json(texts: pl.DataFrame) -> pl.Series:
    """Each row as a JSON list in ASCII, which survives any encoding. Dumping whole columns spares a call a row."""
    tokens = Batch.of([json.dumps(column.to_list(), separators=("\n", ":"))[1:-1].splitlines() for column in texts])
    return "[" + tokens.cells.select(pl.concat_str(pl.all(), separator=", ")).to_series() + "]"


def kind_of_worksheet(path: PathLike) -> str | None:
    """One of "labels", "findings" or "decisions" if cellmend wrote this file, whatever its encoding is now."""
    try:
        if FORMATS.get(suffix_of(path)) == "excel":
            start = " ".join(open_table(path).names)
        else:  # The mark is ASCII, and so the same in every encoding but for the zeros of UTF-16.
            start = next(InputFile(path).pieces(MEGABYTE), b"").replace(b"\0", b"").decode("latin-1")
    except InputError:
        return None
    return mark[1].lower() if (mark := MARK.search(start)) else None


def _guarded(texts: pl.Series) -> pl.Series:
    texts = texts.alias("texts")
    return ("'" + texts).zip_with(texts.str.contains(FORMULA) & ~texts.str.contains(NEGATIVE), texts)


@dataclass(frozen=True)
class Line:
    """One line of a worksheet. `exact` is None on a line that the user wrote, and so is a cell that it lacks."""

    sheet: "Worksheet"
    row: int
    cells: Sequence[str | None]
    exact: list[str | None] | None

    def get(self, name: str) -> str:
        return (self.cells[self.sheet.positions[name]] if name in self.sheet.positions else None) or ""

    def error(self, message: str) -> InputError:
        return InputError(f"{self.sheet.scan.source.locate(self.row, 0)}: {message}")

    def exact_values(self, count: int) -> list[str | None]:
        if self.exact is not None and len(self.exact) != count:
            raise self.error(DAMAGED)
        return self.exact or [None] * count

    def replacement(self, name: str, written: str | None) -> str | None:
        """The new value in the cell `name`: "" for a blank, and None if there is none."""
        typed = self.get(name)
        if typed == BLANK != written:
            return ""
        if not typed and written:
            raise self.error(f"{name} was emptied; write {BLANK} to blank the cell, or delete the line to leave it")
        return as_meant(typed, written) if typed else written

    def number(self, text: str) -> int:
        if not re.fullmatch(r"\s*[0-9]{1,18}(\.0*)?\s*", text):
            raise self.error(f"{shown(text)} is not a row number; rows count from 0")
        return int(text.partition(".")[0])

    def column(self, name: str, table: Scan) -> int:
        try:
            return table.position(name)
        except InputError as error:
            raise self.error(str(error)) from None


class Worksheet:
    def __init__(self, path: PathLike, kind: str, required: Sequence[str] = ()) -> None:
        try:
            self.scan = open_table(path)
            self.frame = pl.concat(self.scan.frames(pl.DataFrame(schema=EDITS)))
        except EncodingError as error:  # --encoding is about the table. These files are always UTF-8.
            raise InputError(f"{error.fault}; save it as UTF-8 or .xlsx") from None
        self.name, self.guarded = self.scan.source.name, self.scan.source.format == "text"
        self._unspace()
        self.names = [self._typed(name) for name in self.frame.columns]
        self.positions = {name.strip().lower(): at for at, name in reversed(list(enumerate(self.names)))}
        marks = {at: mark for at, name in enumerate(self.names) if (mark := MARK.fullmatch(name.strip()))}
        self.mark = max(marks, default=None)
        if self.mark is not None:
            found, version = marks[self.mark].groups()
            if found.lower() != kind:
                raise InputError(f"{self.name} holds {found}, not {kind}; give it to the option or command for those")
            if int(version) > VERSIONS[kind]:
                raise InputError(f"{self.name} is in format {version}, from a newer cellmend; upgrade to read it")
        self.kind = kind
        self.require(required)
        if len(uneven := self.scan.margins["uneven"]):
            raise InputError(f"{self.scan.source.locate(uneven[0], 0)}: too many fields; quote values that hold commas")

    def require(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.positions:
                advice = nearest(name, self.names)
                raise InputError(f"{self.name} has no column {name!r}, which {self.kind} need; {advice}")

    def _unspace(self) -> None:
        """In a file typed with a space after each comma, as its header shows, that space is no part of a value."""
        (first, *others), (name, *names) = self.frame.get_columns(), self.frame.columns
        if self.guarded and others and all(other.startswith(" ") for other in names):
            columns = [first, *(other.alias("texts").str.strip_prefix(" ") for other in others)]
            self.frame = named_frame(columns, public_names([name, *(other[1:] for other in names)]))

    def _typed(self, text: str) -> str:
        return text[1:] if self.guarded and text[:1] == "'" and re.match(FORMULA, text) else text

    def lines(self) -> Iterator[Line]:
        for row, cells in enumerate(self.frame.iter_rows()):
            if row < self.scan.source.lead or not any(cell and cell.strip() for cell in cells):
                continue
            absent = None if self.guarded else ""  # In a sheet, a cell that is not there is a blank one.
            line = Line(self, row, [absent if cell is None else self._typed(cell) for cell in cells], None)
            if self.mark is not None and cells[self.mark]:
                line = self._with_exact(line, cells[self.mark])
            elif self.mark is not None and None in line.cells and EXACT.fullmatch([*filter(None, cells)][-1]):
                raise line.error("too few fields, so its values stand in the wrong columns; put the delimiter back")
            yield line

    def _with_exact(self, line: Line, text: str) -> Line:
        try:
            exact: Any = json.loads(text)
            if isinstance(exact, list) and all(value is None or isinstance(value, str) for value in exact):
                "".join(filter(None, exact)).encode()  # Raises on half a surrogate pair.
                return Line(self, line.row, line.cells, exact)
        except (ValueError, RecursionError):
            pass
        raise line.error(DAMAGED)
