"""The values on the sheets of a workbook in any format, as calamine reads them."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from cellmend.errors import InputError, first_line, nearest, shown
from cellmend.sources.excel.addresses import Area
from cellmend.sources.excel.book_xml import BookXml
from cellmend.sources.excel.package import Package
from cellmend.sources.excel.values import ErrorValue
from cellmend.sources.inputs import InputFile
from cellmend.sources.limits import MAX_ARCHIVE, MAX_SHEET_CELLS, MAX_WORKBOOK_PACKING, check_unpacked, too_long

# What calamine, zipfile and the parsers of XML raise on damage, which they do not sort by cause.
DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError),
    *(ArithmeticError, LookupError, SyntaxError, ValueError),
)
ZIP_MARK, COMPOUND_FILE_MARK = b"PK", b"\xd0\xcf\x11\xe0"
# A sheet holds a table if so many of its first rows have several values. A cover sheet has a few lone ones.
TABLE_ROWS, FIRST_ROWS = 3, 1000


@dataclass(frozen=True)
class Sheet:
    """Each of the `columns` that has a value, by its number. They all run from the row `top` to the last with one."""

    title: str
    top: int
    columns: dict[int, list[Any]]

    def holds_table(self) -> bool:
        rows = islice(zip(*self.columns.values(), strict=True), FIRST_ROWS)
        return sum(len(row) - row.count(None) > 1 for row in rows) >= TABLE_ROWS

    def values(self, area: Area) -> Iterator[Any]:
        for number, values in self.columns.items():
            if area.left <= number <= area.right:
                yield from values[max(area.top - self.top, 0) : max(area.bottom + 1 - self.top, 0)]


class Workbook:
    """`package` is None for an .xls file, which is no zip. Only an .xlsx file has `xml`."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        with self.reading(), file.open() as stream:
            self.data = stream.read(MAX_ARCHIVE + 1)
            if len(self.data) > MAX_ARCHIVE:
                raise too_long(file.name, "the workbook", MAX_ARCHIVE)
            if not self.data:
                raise InputError(f"{file.name} is empty: a table needs at least a header")
            if not self.data.startswith((ZIP_MARK, COMPOUND_FILE_MARK)):
                raise InputError(
                    f"{file.name} is not a workbook, despite its name; if it is delimited text, rename it .csv, "
                    "or else open it in a spreadsheet and save it as .xlsx"
                )
            self.package = Package(self.data) if self.data.startswith(ZIP_MARK) else None
            if self.package:
                check_unpacked(file.name, self.package.archive, file.size, MAX_WORKBOOK_PACKING, "save it as CSV")
            self.xml = BookXml(self.package) if self.package and self.package.book_part.endswith(".xml") else None
            self.book = self._opened(self.xml.with_usual_names() if self.xml else None)

    def _opened(self, renamed: bytes | None) -> CalamineWorkbook:
        try:
            return CalamineWorkbook.from_filelike(io.BytesIO(renamed or self.data))
        except CalamineError:  # It tries each format in turn, and does not say why the right one failed.
            if self.package and "content.xml" in self.package.members:  # All the sheets of an .ods file are read now.
                raise ValueError(f"it is damaged, or a sheet is past the limit of {MAX_SHEET_CELLS:,} cells") from None
            raise ValueError("it is damaged, has a password, or is another kind of file") from None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever damage the block meets as a fault of this file."""
        try:
            yield
        except InputError:
            raise
        except BaseException as error:
            if not isinstance(error, DAMAGE) and type(error).__name__ != "PanicException":  # Rust's has no import.
                raise
            raise InputError(
                f"{self.file.name} cannot be read as a workbook ({first_line(error)}); "
                "save it again as .xlsx, with no password"
            ) from None

    def titles(self, title: str | None) -> list[str]:
        """Where the table may be: on the named sheet, or else on any visible one."""
        sheets = [sheet for sheet in self.book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if title is None:
            return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if not (named := [sheet.name for sheet in sheets if sheet.name.casefold() == title.casefold()]):
            known = (sheet.name for sheet in sheets)
            raise InputError(f"{self.file.name} has no sheet {shown(title)}; {nearest(title, known)}")
        return named

    def table_sheet(self, title: str | None) -> Sheet:
        """The named sheet, or else the first visible one that holds a table."""
        fallback = None
        for sheet in map(self.sheet, self.titles(title)):
            if sheet.holds_table():
                return sheet
            fallback = fallback or (sheet if sheet.columns else None)
        if fallback is None:
            name = f"{self.file.name} sheet {shown(title)}" if title else self.file.name
            raise InputError(f"{name} is empty: a table needs at least a header")
        return fallback

    def sheet(self, title: str) -> Sheet:
        with self.reading():
            # calamine takes 32 bytes for each cell of the span, up to a limit of its own that is twice as high.
            if self.xml and self.xml.sheet(title).spans_more_than(MAX_SHEET_CELLS):
                raise self._too_wide(title)
            try:
                cells = self.book.get_sheet_by_name(title, load_merged_cells=False)
            except CalamineError as error:
                raise self._too_wide(title) if "Cell limit exceeded" in str(error) else error from None
            if cells.height * cells.width > MAX_SHEET_CELLS:
                raise self._too_wide(title)
            rows, (above, before) = cells.to_python(preserve_errors=True, empty_as_none=True), cells.start or (0, 0)
        del cells
        # A formula that shows nothing leaves an empty text, and such formulas are often filled far below the table.
        while rows and _is_blank(rows[-1]):
            rows.pop()
        blank = next((at for at, row in enumerate(rows) if not _is_blank(row)), 0)
        columns = enumerate(zip(*rows[blank:], strict=True), start=before + 1)
        return Sheet(title, above + blank + 1, {at: _plain(values) for at, values in columns if not _is_blank(values)})

    def _too_wide(self, title: str) -> InputError:
        return InputError(
            f"{self.file.name} sheet {shown(title)} spans more cells than the limit of {MAX_SHEET_CELLS:,}; "
            "delete stray cells far from the table, or save it as CSV"
        )


def _is_blank(values: list[Any] | tuple[Any, ...]) -> bool:
    return all(value is None or value == "" for value in values)


def _plain(values: tuple[Any, ...]) -> list[Any]:
    classes = set(map(type, values))
    if CellError not in classes and (str not in classes or "" not in values):
        return list(values)
    return [ErrorValue(v.value) if type(v) is CellError else None if v == "" else v for v in values]
