import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation

import cellmend
from tests.orders import DEPOTS, HEADER, REPAIRS, orders, repairs
from tests.workbooks import new_book, repack, saved

ALLOWED = [*DEPOTS.values(), "Milbrook Yard"]
OFFICE = "http://schemas.microsoft.com/office"
EXTENDED = (
    f'<extLst><ext><a:dataValidations xmlns:a="{OFFICE}/spreadsheetml/2009/9/main" xmlns:b="{OFFICE}/excel/2006/main">'
    "<a:dataValidation type=\"list\"><a:formula1><b:f>'Our lists'!$A:$A</b:f></a:formula1><b:sqref>C2:C201</b:sqref>"
    "</a:dataValidation></a:dataValidations></ext></extLst></worksheet>"
)


def with_list(folder, source, area="C2:C50 C60:C201"):
    book = new_book([HEADER, *orders()])
    lists = book.create_sheet("Our lists")
    for depot in ALLOWED:
        lists.append([depot])
    book.defined_names["Depots"] = DefinedName("Depots", attr_text="'Our lists'!$A$1:$A$4")
    if source is None:
        return repack(saved(book, folder), lambda xml: xml.replace(b"</worksheet>", EXTENDED.encode()), "sheet1")
    book.active.add_data_validation(DataValidation("list", source, sqref=area))
    return saved(book, folder)


@pytest.mark.parametrize("source", [f'"{", ".join(ALLOWED)}"', "'Our lists'!$A$1:$A$4", "=depots", None])
def test_a_value_that_its_cells_list_allows_is_left_alone(tmp_path, source):
    assert repairs(cellmend.clean(with_list(tmp_path, source))) == [REPAIRS[0], REPAIRS[2]]


def test_a_list_says_nothing_of_other_cells(tmp_path):
    assert repairs(cellmend.clean(with_list(tmp_path, "Depots", "C2:C50"))) == REPAIRS


def test_a_label_outranks_the_list(tmp_path):
    assert REPAIRS[1] in repairs(cellmend.clean(with_list(tmp_path, "Depots"), {90: {"depot": "Millbrook Yard"}}))
