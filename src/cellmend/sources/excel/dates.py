"""Which cell styles show a number as a date or a time."""

import io
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from python_calamine import CalamineWorkbook

from cellmend.sources.excel.addresses import Address
from cellmend.sources.excel.book_xml import BookXml
from cellmend.sources.excel.new_workbook import packed_sheet
from cellmend.sources.excel.sheet_xml import SheetXml
from cellmend.sources.excel.values import DAY

THAI_FORMATS = range(71, 82)  # The built-in formats for dates that calamine takes for numbers.
THAI_DURATION = 79
LAST_DAY = 2_957_003  # 31 December 9999, counted from 1904.


class DateStyles:
    def __init__(self, book: BookXml) -> None:
        self.package, self.epoch = book.package, book.epoch
        self.parts = self.package.related(book.part, "styles")[:1]
        roots = list(map(self.package.tree, self.parts))
        custom = {form.get("numFmtId") for root in roots for form in root.iterfind("{*}numFmts/*")}
        self.formats = [style.get("numFmtId", "0") for root in roots for style in root.iterfind("{*}cellXfs/*")]
        self.thai = {at for at, form in enumerate(self.formats) if int(form) in THAI_FORMATS and form not in custom}

    @cached_property
    def styles(self) -> frozenset[int]:
        """Found by reading a number in each style, so that writing cannot disagree with reading."""
        if not self.formats:
            return frozenset()
        rows = "".join(f'<row><c s="{style}"><v>100</v></c></row>' for style in range(len(self.formats)))
        probe = io.BytesIO(packed_sheet("styles", [rows.encode()], self.package.read(self.parts[0])))
        read = CalamineWorkbook.from_filelike(probe).get_sheet_by_index(0, load_merged_cells=False).to_python()
        return frozenset(
            self.thai | {style for style, [value] in enumerate(read) if not isinstance(value, float | int)}
        )

    def misread(self, xml: SheetXml) -> Iterator[tuple[Address, Any]]:
        """The dates that calamine gives as numbers, and those before the epoch, of which it keeps only the time."""
        for address, cell in xml.cells_with(rb"v>" if self.thai else rb"v>-"):
            if cell.kind == b"n" and cell.style in self.styles and cell.stored:
                days = float(cell.stored)
                if (cell.style in self.thai or days < 0) and (datetime.min - self.epoch) / DAY <= days < LAST_DAY:
                    span = timedelta(milliseconds=round(days * (DAY / timedelta(milliseconds=1))))
                    if self.formats[cell.style] == str(THAI_DURATION):
                        yield address, span
                    else:
                        yield address, (self.epoch + span).time() if 0 <= days < 1 else self.epoch + span
