import re

import pytest

import cellmend
from cellmend.errors import InputError
from cellmend.sources import open_table, write_table
from tests.orders import HEADER, edits, orders, read_csv
from tests.workbooks import new_book, repack, saved, with_results

QUANTITY = edits((1, 1, "7"))  # The cell B5.


def with_formula(folder, formula):
    """The formula is in D4. B1, above the table, is the sum of the quantities."""
    rows = [["Sum", "=SUM(B4:B6)"], [], ["item", "qty", "price", "total"], ["a", 1, 2, formula]]
    book = new_book([*rows, ["b", 3, 4, 12], ["c", 5, 6, 30]])
    book.create_sheet("Fixed rates").append([1.2])
    book.create_sheet("Derived").append(["=Sheet!B5"])
    return with_results(saved(book, folder))


@pytest.mark.parametrize(
    "formula",
    [
        *("=B5*C5", "=SUM($A$4:C9)", "=SUM(B:B)", "=SUM(5:5)", "=Sheet!B5", "=C4/B1", "=Derived!A1", "=Quantities"),
        *('=INDIRECT("B"&5)', "=OFFSET(A4,1,1)", "=SUM(Orders[qty])", "=SUM(Orders[[item]:[price]])"),
        "=SUM(A4:INDEX(C4:C6,3))",
    ],
)
def test_a_result_that_a_repair_may_outdate_is_not_converted(tmp_path, formula):
    with pytest.raises(InputError, match="cell D4: this formula may depend on the change to B5"):
        write_table(open_table(with_formula(tmp_path, formula)), QUANTITY, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    "formula",
    [
        *("=B4*C4", "=SUM(C:C)*1.5E3", '=IF(TRUE,"B5",#N/A)', "=LOG10(C5)", "=B4*'Fixed rates'!B5"),
        *("=Orders[[#This Row],[price]]", "=_xlfn.STDEV.S(C4:C6)"),
    ],
)
def test_a_result_that_no_repair_touches_is_converted(tmp_path, formula):
    write_table(open_table(with_formula(tmp_path, formula)), QUANTITY, tmp_path / "out.csv")
    assert read_csv(tmp_path / "out.csv")[1:3] == [["a", "1", "2", "42"], ["b", "7", "4", "12"]]


def test_a_shared_formula_reads_from_each_row_that_it_fills(tmp_path):
    path = repack(
        with_formula(tmp_path, "=B4*C4"),
        lambda xml: xml.replace(b"<f>B4*", b'<f t="shared" ref="D4:D5" si="0">B4*').replace(
            b"<v>12<", b'<f t="shared" si="0"/><v>12<'
        ),
    )
    write_table(open_table(path), edits((2, 1, "7")), tmp_path / "out.csv")
    with pytest.raises(InputError, match="may depend on the change to B5"):
        write_table(open_table(path), QUANTITY, tmp_path / "out.csv")


def test_a_cleaned_workbook_is_not_converted_until_it_is_recalculated(tmp_path):
    write_table(open_table(with_formula(tmp_path, "=B5*C5")), QUANTITY, out := tmp_path / "out.xlsx")
    with pytest.raises(InputError, match="cell D4: this formula has an outdated result"):
        write_table(open_table(out), edits(), tmp_path / "out.csv")


@pytest.mark.parametrize("stored", [b"", b"<v></v>", b"<v>0</v>"])
@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".jsonl"])
def test_a_formula_that_was_never_calculated_is_not_converted(tmp_path, stored, suffix):
    path = repack(with_formula(tmp_path, "=B4*C4"), lambda xml: re.sub(b"<v>42</v>", stored, xml))
    with pytest.raises(InputError, match="cell D4: this formula has no stored result"):
        write_table(open_table(path), edits(), tmp_path / f"out{suffix}")


def test_a_formula_that_was_never_calculated_is_not_listed_as_missing(tmp_path):
    rows = orders(typos=False)
    rows[20][2], rows[30][2] = "=C21", None
    assert cellmend.clean(saved(new_book([HEADER, *rows]), tmp_path)).findings["row"].to_list() == [30]
