"""Choose the source for a workbook by what the file holds, as exports are often named after another format."""

from functools import partial

from cellmend.sources.excel.sheet import SheetTable
from cellmend.sources.excel.workbook import Workbook
from cellmend.sources.excel.xlsx import Excel
from cellmend.sources.inputs import InputFile
from cellmend.sources.paths import FORMATS
from cellmend.sources.source import StandIn


def open_workbook(file: InputFile, title: str | None, header: bool) -> SheetTable:
    workbook = Workbook(file)
    sheet, package = workbook.table_sheet(title), workbook.package
    if workbook.xml:
        table = Excel(workbook, workbook.xml, sheet, header)
        if FORMATS.get(file.suffix) != "excel":
            table.stand_in = StandIn(".xlsx", "that is the format of this file, despite its name")
        return table

    from cellmend.sources.excel.biff import xls_formulas, xlsb_formulas
    from cellmend.sources.excel.converted import ConvertedSheet
    from cellmend.sources.excel.ods import ods_formulas, read_durations

    if package is None:
        return ConvertedSheet(workbook, sheet, header, partial(xls_formulas, workbook.data))
    if package.book_part:
        return ConvertedSheet(workbook, sheet, header, partial(xlsb_formulas, package))
    with workbook.reading():
        read_durations(package, sheet)
    return ConvertedSheet(workbook, sheet, header, partial(ods_formulas, package))
