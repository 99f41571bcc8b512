import random
import struct
from datetime import datetime, time, timedelta

import openpyxl
import pytest

import cellmend
from cellmend.errors import InputError
from cellmend.sources import open_table, write_table
from tests.orders import HEADER, REPAIRS, cells, edits, orders, repairs
from tests.workbooks import new_book, pack, parts, repack, save_xlsb

VALUES = ["007", " Łódź 🙂", 1.5, 12, True, datetime(2024, 3, 4), datetime(2024, 3, 4, 9, 30), time(9, 30)]
VALUES += [timedelta(hours=36), "=1/0"]
PRICES = [["item", "qty", "price", "total"], *([f"item {row}", row, 2.5] for row in range(2, 7))]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, libreoffice):
    """Three tables in each format. In `prices`, D2 to D5 multiply their own row's quantity by the price in C2."""
    folder = tmp_path_factory.mktemp("formats")
    new_book([HEADER, *orders()]).save(folder / "orders.xlsx")
    new_book([["Of each kind"], [], *([None, *row] for row in ("abcdefghij", VALUES, VALUES))]).save(
        folder / "kinds.xlsx"
    )
    book = new_book(PRICES)
    for row in range(2, 6):
        book.active[f"D{row}"] = f'=IF(B{row}>0,ROUND(B{row}*$C$2,2),"none")'
    book.create_sheet("Cover", 0).append(["=1+1"])
    book.save(folder / "prices.xlsx")
    for form in ("xls", "ods"):
        libreoffice(form, *folder.glob("*.xlsx"))
    save_xlsb(folder / "orders.xlsb", [HEADER, *orders()])
    totals = [[(row * 2.5, struct.pack("<BIHBIHB", 0x44, row - 1, 0xC001, 0x44, 1, 2, 5))] for row in range(2, 6)]
    save_xlsb(folder / "prices.xlsb", [row + total for row, total in zip(PRICES, [[], *totals, []], strict=True)])
    return folder


@pytest.mark.parametrize("suffix", [".xls", ".xlsb", ".ods"])
def test_the_findings_are_those_of_xlsx_and_the_output_is_xlsx(folder, cli, tmp_path, suffix):
    path = tmp_path / f"orders{suffix}"
    path.write_bytes((folder / path.name).read_bytes())
    result = cellmend.clean(path)
    assert repairs(result) == REPAIRS and result.findings.equals(cellmend.clean(folder / "orders.xlsx").findings)
    outcome = cli("clean", path.name, "--findings", "findings.csv")
    assert outcome.status == 0 and "The output is .xlsx" in outcome.out + outcome.err
    assert cells(open_table("orders.cleaned.xlsx")) == orders(typos=False)
    cellmend.undo("orders.cleaned.xlsx", "findings.csv", "back.xlsx")
    assert cells(open_table("back.xlsx")) == orders()
    assert cli("clean", path.name, "-o", f"out{suffix}").refused(f"{suffix} files are not written")


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_values_keep_their_types_and_places(folder, tmp_path, suffix):
    write_table(open_table(folder / f"kinds{suffix}"), edits(), tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[0][0] == "Of each kind" and rows[3] == (None, *VALUES[:-1], "#DIV/0!")


@pytest.mark.parametrize("suffix", [".xls", ".xlsb", ".ods"])
@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_formulas_are_neither_overwritten_nor_written_out_of_date(folder, tmp_path, suffix, name):
    scan = open_table(folder / f"prices{suffix}")
    assert scan.source.locks(edits((3, 3, "1"), (4, 3, "1"))) == ["the cell is a formula", None]
    write_table(scan, edits((0, 0, "first"), (1, 2, "3"), (4, 1, "9")), tmp_path / name)
    assert [row[3] for row in cells(open_table(tmp_path / name))][:4] == ["5", "7.5", "10", "12.5"]
    for row, column, cell in [(3, 1, "B5"), (0, 2, "C2")]:
        with pytest.raises(InputError, match=f"may depend on the change to {cell}"):
            write_table(scan, edits((row, column, "9")), tmp_path / name)


def test_an_ods_sheet_that_repeats_cells_past_the_limit_is_refused(folder, tmp_path):
    cell = b'<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    rows = b'<table:table-row table:number-rows-repeated="1000000">%b</table:table-row></table:table>' % cell
    path = pack(tmp_path / "in.ods", parts(folder / "orders.ods"))
    with pytest.raises(InputError, match="past the limit"):
        open_table(repack(path, lambda xml: xml.replace(b"</table:table>", rows), "content.xml"))


@pytest.mark.parametrize("suffix", [".xls", ".xlsb", ".ods", ".xlsx"])
def test_a_damaged_workbook_is_read_or_refused_in_one_line(folder, tmp_path, capfd, suffix):
    rng, whole, refused = random.Random(0), (folder / f"prices{suffix}").read_bytes(), 0
    for _ in range(40):
        data = bytearray(whole[: rng.choice([len(whole), len(whole), rng.randrange(1, len(whole))])])
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.randrange(256)
        (path := tmp_path / f"in{suffix}").write_bytes(data)
        try:
            write_table(open_table(path), edits((0, 0, "7")), tmp_path / "out.xlsx")
        except InputError as error:
            refused += "\n" not in str(error)
    assert refused and not capfd.readouterr().err
