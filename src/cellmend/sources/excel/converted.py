"""A table in an .xls, .xlsb or .ods file. Its sheet's values are written to a new .xlsx file, in the same cells."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import IO

import polars as pl

from cellmend.sources.excel.addresses import AddressIndex
from cellmend.sources.excel.formulas import Formula
from cellmend.sources.excel.new_workbook import contents, packed_sheet, rows_xml
from cellmend.sources.excel.sheet import SheetTable
from cellmend.sources.excel.workbook import Sheet, Workbook
from cellmend.sources.source import StandIn, each_edit

KEEP_FORMULAS = "save the workbook as .xlsx in a spreadsheet and clean that, which keeps its formulas"


class ConvertedSheet(SheetTable):
    """`find_formulas` reads those of the sheet at some position in this format."""

    def __init__(
        self, workbook: Workbook, sheet: Sheet, header: bool, find_formulas: Callable[[int], Iterable[Formula]]
    ) -> None:
        super().__init__(workbook, sheet, header)
        self.find_formulas = find_formulas
        self.stand_in = StandIn(
            ".xlsx", "this format is not written; it has this sheet's values, without formulas, styles or other sheets"
        )

    @cached_property
    def _formulas(self) -> list[Formula]:
        with self.workbook.reading():
            return sorted(
                self.find_formulas(self.workbook.book.sheet_names.index(self.sheet.title)), key=lambda f: f[0]
            )

    def formulas(self) -> list[Formula]:
        return self._formulas

    def locks(self, cells: pl.DataFrame) -> Sequence[str | None]:
        index = AddressIndex(addresses := self.addresses(cells))
        found = {address for formula in self._formulas for address in index.within(formula.cells)} if addresses else ()
        return ["the cell is a formula" if address in found else None for address in addresses]

    def check_convertible(self, edits: pl.DataFrame) -> None:
        self.check_results(edits, self.top, KEEP_FORMULAS)

    def write(self, edits: pl.DataFrame, stream: IO[bytes]) -> None:
        self.check_results(edits, 1, KEEP_FORMULAS)
        columns = {number: list(values) for number, values in self.sheet.columns.items()}
        for edit in each_edit(edits):
            columns[self.columns[edit.column]][self.first + edit.row - self.sheet.top] = self.new_value(edit)
        rows = rows_xml({number: contents(values) for number, values in columns.items()}, self.sheet.top)
        stream.write(packed_sheet(self.sheet.title, [rows]))
