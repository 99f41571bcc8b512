import re
from datetime import datetime, time

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table
from openpyxl.xml.constants import SHEET_MAIN_NS

import cellmend
from cellmend.errors import InputError
from cellmend.sources import open_table
from tests.orders import HEADER, REPAIRS, cells, orders, read_csv, repairs, save
from tests.workbooks import RELATED, new_book, pack, parts, repack, saved, there_and_back, with_results


@pytest.fixture
def book(tmp_path):
    """A cover sheet, then the orders at C4 under a title, with types, formulas, a total and a chart."""
    book = openpyxl.Workbook()
    book.active["A1"] = "Thornfeild Wharf"
    sheet = book.create_sheet("Orders & more")
    sheet["A1"] = "Orders of May"
    sheet.append([])
    sheet.append([])
    sheet.append([None, None, *HEADER, "day", "clock", "double"])
    for row, (order, *texts, amount) in enumerate(orders(), start=5):
        sheet.append(
            [
                None,
                None,
                int(order),
                *texts,
                float(amount),
                datetime(2024, 5, 1 + row % 28),
                time(9, row % 60),
                f"=G{row}*2",
            ]
        )
        sheet[f"C{row}"].number_format, sheet[f"E{row}"].font = "00000", Font(bold=True)
    sheet["H6"], sheet["H6"].number_format, sheet["G7"] = "7 May", "General", None
    sheet.merge_cells("F9:F10")
    sheet.append([None, None, "Total", None, None, None, "=SUM(G5:G204)"])
    chart = BarChart()
    chart.add_data(Reference(sheet, 7, 5, 7, 20))
    sheet.add_chart(chart, "M5")
    book.save(tmp_path / "book.xlsx")
    return with_results(tmp_path / "book.xlsx")


def test_the_table_is_found_on_its_sheet_below_a_title(book):
    result = cellmend.clean(book, only="depot")
    assert repairs(result) == REPAIRS
    assert result.scan.source.locate(7, 2).endswith("sheet 'Orders & more' cell E12")
    assert cells(result.scan)[0][5:] == ["2024-05-06", "09:05:00", "42"]
    assert result.scan.margins["footer"].tolist() == [200]


def test_all_but_the_repaired_cells_survives(book, tmp_path):
    cellmend.clean(book, only="depot").write(tmp_path / "out.xlsx")
    before, after = parts(book), parts(tmp_path / "out.xlsx")
    name = "xl/worksheets/sheet2.xml"
    assert list(before) == list(after)
    assert {part for part in before if before[part] != after[part]} <= {name, "xl/workbook.xml"}
    repaired = re.compile(rb'<c r="E(12|95|156)".*?</c>')
    assert repaired.sub(b"", before[name]) == repaired.sub(b"", after[name])
    assert b'fullCalcOnLoad="1"' in after["xl/workbook.xml"]
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx")["Orders & more"]["E12"]
    assert (cell.value, cell.font.bold) == ("Thornfield Wharf", True)


def test_new_values_take_their_columns_type_and_text_stays_text(book, tmp_path):
    labels = {
        0: {"status": "=1+1", "order": "00077"},
        1: {"day": "2024-05-07"},
        2: {"amount": "1.50", "clock": "10:30"},
    }
    cellmend.clean(book, labels, only="depot").write(tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["Orders & more"]
    assert [sheet[at].value for at in ("C5", "H6", "G7", "I7")] == [77, datetime(2024, 5, 7), 1.5, time(10, 30)]
    assert (sheet["F5"].value, sheet["F5"].data_type, sheet["C5"].number_format) == ("=1+1", "s", "00000")


def test_formulas_and_merged_cells_are_never_overwritten(book):
    findings = cellmend.clean(book, {0: {"double": 1}, 5: {"status": "packed"}}, only="order").findings
    assert [reason.split("as the cell is ")[1] for reason in findings["reason"]] == [
        "a formula",
        "part of a merged cell",
    ]
    assert not findings["applied"].any()


def test_xml_with_prefixes_and_no_cell_references_is_patched(tmp_path):
    book = openpyxl.Workbook()
    for row in [HEADER, *orders()]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    repack(
        path,
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", re.sub(rb' r="\w+"', b"", xml)).replace(b"xmlns=", b"xmlns:x="),
    )
    cellmend.clean(path).write(tmp_path / "out.xlsx")
    assert cells(open_table(tmp_path / "out.xlsx")) == orders(typos=False)


def test_a_number_reads_as_excel_shows_it_and_undo_restores_every_digit(tmp_path):
    path = save(tmp_path / "in.xlsx", ["id", "share"], [[1, 0.1234567890123456], [2, 0.5]])
    result = cellmend.clean(path, {0: {"share": 0.25}})
    result.write(tmp_path / "out.xlsx")
    result.write_findings(tmp_path / "findings.csv")
    cellmend.undo(tmp_path / "out.xlsx", tmp_path / "findings.csv", tmp_path / "back.xlsx")
    assert result.findings["value"].to_list() == ["0.123456789012346"]
    assert openpyxl.load_workbook(tmp_path / "back.xlsx").active["B2"].value == 0.1234567890123456


def test_escapes_in_shared_strings_are_read_as_excel_reads_them(tmp_path):
    stored = {"a_x000d_b": "a\rb", "_x005F_x000D_": "_x000D_", "x005F_1": "x005F_1", "_xD83D__xDE42_": "🙂"}
    path = save(tmp_path / "in.xlsx", ["note"], [[at] for at in range(len(stored))])
    repack(path, lambda xml: xml.replace(b't="n"', b't="s"'))
    content, kind = parts(path), "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    content["[Content_Types].xml"] = content["[Content_Types].xml"].replace(
        b"<Override", f'<Override PartName="/xl/texts.xml" ContentType="{kind}"/><Override'.encode(), 1
    )
    link = f'<Relationship Id="texts" Type="{RELATED}/sharedStrings" Target="texts.xml"/></Relationships>'.encode()
    content["xl/_rels/workbook.xml.rels"] = content["xl/_rels/workbook.xml.rels"].replace(b"</Relationships>", link)
    content["xl/texts.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{"".join(f"<si><t>{t}</t></si>" for t in stored)}</sst>'
    pack(path, content)
    assert cells(open_table(path)) == [[text] for text in stored.values()]


@pytest.mark.parametrize(
    ("usual", "odd", "form", "truth"),
    [
        (2.5, datetime(2024, 3, 1), "d-mmm", "1.3"),
        (datetime(2024, 3, 1), 45355, "General", "2024-03-04"),
        (datetime(2024, 3, 1), 20240304, "yyyy-mm-dd", "2024-03-04"),
    ],
    ids=["a number taken for a date", "a date shown as a number", "a number too large for its date format"],
)
def test_a_cell_changes_between_number_and_date_and_back(tmp_path, usual, odd, form, truth):
    book = openpyxl.load_workbook(path := save(tmp_path / "in.xlsx", ["id", "value"], [[1, odd], *[[2, usual]] * 3]))
    book.active["B2"].number_format = form
    book.save(path)
    result = cellmend.clean(path, {0: {"value": truth}}, only="id")
    result.write(tmp_path / "out.xlsx")
    result.write_findings(tmp_path / "findings.csv")
    cellmend.undo(tmp_path / "out.xlsx", tmp_path / "findings.csv", tmp_path / "back.xlsx")
    assert cells(open_table(tmp_path / "out.xlsx"))[0][1] == truth
    assert openpyxl.load_workbook(tmp_path / "back.xlsx").active["B2"].value == odd


def test_a_picture_in_a_cell_is_never_overwritten(tmp_path):
    path = save(tmp_path / "in.xlsx", ["id", "photo"], [[1, "#VALUE!"], [2, "none"]])
    repack(path, lambda xml: xml.replace(b't="e"', b't="e" vm="1"'))
    [reason] = cellmend.clean(path, {0: {"photo": ""}}, only="id").findings.filter(applied=False)["reason"]
    assert "a picture" in reason


def test_an_unknown_sheet_is_refused_with_the_nearest_name(book):
    with pytest.raises(InputError, match="did you mean 'Orders & more'"):
        open_table(book, sheet="Orders and more")


def test_libreoffice_opens_the_result(book, tmp_path, libreoffice):
    cellmend.clean(book, {1: {"day": "2024-05-07"}}, only="depot").write(tmp_path / "out.xlsx")
    second_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,2"
    libreoffice(second_sheet, tmp_path / "out.xlsx")
    [converted] = tmp_path.glob("out*.csv")
    rows = read_csv(converted)[4:204]
    assert [row[2:5] for row in rows] == [row[:3] for row in orders(typos=False)]
    assert rows[1][7].startswith("2024-05-07")


def strict(content):
    usual = re.compile(rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/")
    return {name: usual.sub(rb"purl.oclc.org/ooxml/\1/", data) for name, data in content.items()}


@pytest.mark.parametrize(
    "variant",
    [
        strict,
        lambda content: {name.replace("/", "\\"): data for name, data in content.items()},
        lambda content: {name.replace("sheet", "Sheet").replace("styles", "Styles"): content[name] for name in content},
    ],
    ids=["Strict Open XML", "backslashes", "another case"],
)
def test_every_form_of_package_is_repaired_and_keeps_its_form(book, tmp_path, variant):
    labels = {1: {"day": "2024-05-07"}}
    cellmend.clean(book, labels, only="depot").write(tmp_path / "usual.xlsx")
    cellmend.clean(pack(book, variant(parts(book))), labels, only="depot").write(tmp_path / "out.xlsx")
    assert parts(tmp_path / "out.xlsx") == variant(parts(tmp_path / "usual.xlsx"))


def test_a_workbook_is_read_by_its_content_whatever_its_suffix(book, cli, tmp_path):
    book.rename("export.xls")
    assert cli("clean", "export.xls").status == 0 and "xl/charts/chart1.xml" in parts(tmp_path / "export.cleaned.xlsx")
    (tmp_path / "page.xls").write_text("<table><tr><td>1</td></tr></table>")
    assert cli("clean", "page.xls").refused("page.xls is not a workbook")


@pytest.mark.parametrize("form", [14, 27, 31, 36, 50, 57, 58, 71, 81])
def test_built_in_date_formats_of_every_locale_are_read_and_kept(tmp_path, form):
    book = new_book([["id", "day"], [1, 45355], [2, 45356], [3, 45357]])
    for cell in book.active["B"][1:]:
        cell.number_format = "mm-dd-yy"
    path = repack(saved(book, tmp_path), lambda xml: xml.replace(b'numFmtId="14"', b'numFmtId="%d"' % form), "styles")
    out, _ = there_and_back(path, {0: {"day": "2024-03-01"}}, only="id")
    assert [day for _, day in cells(open_table(out))] == ["2024-03-01", "2024-03-05", "2024-03-06"]
    assert b'<c r="B2" s="1"><v>45352</v></c>' in parts(out)["xl/worksheets/sheet1.xml"]


@pytest.mark.parametrize("calendar", [None, CALENDAR_MAC_1904])
def test_dates_before_the_calendar_starts_are_read_and_restored(tmp_path, calendar):
    days = [datetime(1850, 7, 4), datetime(1900, 2, 1), datetime(1900, 3, 1), datetime(2024, 3, 4)]
    book = new_book([["id", "born"], *enumerate(days)])
    book.epoch = calendar or book.epoch
    out, back = there_and_back(saved(book, tmp_path), {row: {"born": "1950-07-04"} for row in range(4)}, only="id")
    assert {day for _, day in cells(open_table(out))} == {"1950-07-04"}
    assert [day for _, day in cells(open_table(back))] == [str(day.date()) for day in days]


@pytest.mark.parametrize("shared", [False, True])
def test_a_repair_keeps_the_fonts_of_rich_text_and_undo_restores_them(tmp_path, libreoffice, shared):
    def runs(path):
        value = openpyxl.load_workbook(path, rich_text=True).active["B2"].value
        return [(str(run), bool(getattr(run, "font", None) and run.font.b)) for run in value]

    text = CellRichText(TextBlock(InlineFont(b=True), "Thornfeild"), " <Wharf>")
    path = saved(new_book([["id", "depot"], [1, text], [2, "Yard"]]), tmp_path)
    if shared:
        libreoffice("xlsm", path)
        path = path.with_suffix(".xlsm").replace(path)
    out, back = there_and_back(path, {0: {"depot": "Thornfield <Wharf>"}}, only="id")
    assert runs(out) == [("Thornfield", True), (" <Wharf>", False)]
    assert runs(back) == runs(path) == [("Thornfeild", True), (" <Wharf>", False)]


def test_the_header_of_an_excel_table_is_never_overwritten(tmp_path):
    book = new_book([["id", "depto"], [1, "Yard"], [2, "Dock"]])
    book.active.add_table(Table(displayName="Depots", ref="A1:B3"))
    labels = {0: {"column_2": "depot"}, 1: {"column_2": "Wharf"}}
    findings = cellmend.clean(saved(book, tmp_path), labels, header=False, skip=["column_1", "column_2"]).findings
    assert findings["applied"].to_list() == [False, True] and "header of an Excel table" in findings["reason"][0]


def test_rows_in_which_formulas_show_nothing_are_no_part_of_the_table(tmp_path):
    path = saved(new_book([["id", "note"], [1, "a"], [None, '=""'], [None, '=""']]), tmp_path)
    repack(path, lambda xml: re.sub(rb"><f>(.*?)</f>(<v ?/>|<v></v>)", rb' t="str"><f>\1</f><v></v>', xml))
    assert cells(open_table(path)) == [["1", "a"]]
