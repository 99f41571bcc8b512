import openpyxl
import pandas as pd
import pytest

from cellmend.errors import InputError
from cellmend.labels import read_labels, write_labels
from cellmend.sources import open_table
from cellmend.table import Label
from tests.orders import read_csv, save, write_csv

ROWS = [
    ["00420", "2024-03-04", "=1+1", "16"],
    ["00421", "2024-03-05", "'@home", "12.0"],
    ["00422", "6/3/2024", "?", "-3"],
]


@pytest.fixture
def scan(tmp_path):
    return open_table(write_csv(tmp_path / "table.csv", [["row", "day", "-note", "size"], *ROWS]))


def edited(scan, path, changes):
    """Write a labels file for all rows, and type `changes` by (row, the file's column) into it."""
    write_labels(path, scan, [0, 1, 2])
    lines = read_csv(path)
    for (row, column), text in changes.items():
        lines[row + 1][column] = text
    return read_labels(write_csv(path, lines), scan)


def corrections(checked):
    return [(label.row, label.column, label.truth) for label in checked.labels if label.wrong]


@pytest.mark.parametrize("name", ["labels.csv", "labels.xlsx"])
def test_an_untouched_file_confirms_every_cell(scan, tmp_path, name):
    write_labels(tmp_path / name, scan, [2, 0, 1])
    expected = tuple(Label(r, c, value, value) for r, row in enumerate(ROWS) for c, value in enumerate(row))
    assert read_labels(tmp_path / name, scan).labels == expected


def test_text_is_never_a_formula_in_a_spreadsheet(scan, tmp_path):
    for name in ("labels.csv", "labels.xlsx"):
        write_labels(tmp_path / name, scan, [0])
    assert [line[3] for line in read_csv(tmp_path / "labels.csv")] == ["'-note", "'=1+1"]
    cell = openpyxl.load_workbook(tmp_path / "labels.xlsx").active["D2"]
    assert (cell.value, cell.data_type, cell.number_format) == ("=1+1", "s", "@")


def test_a_question_mark_leaves_a_cell_unknown(scan, tmp_path):
    checked = edited(scan, tmp_path / "labels.csv", {(0, 4): "?", (1, 3): ""})
    assert len(checked.labels) == 11 and corrections(checked) == [(1, 2, "")]


def test_what_a_spreadsheet_reformatted_is_not_learned(scan, tmp_path):
    checked = edited(scan, tmp_path / "labels.csv", {(0, 1): "420", (0, 2): "3/4/2024", (0, 4): "61"})
    assert corrections(checked) == [(0, 3, "61")] and len(checked.reformatted) == 2


def test_a_respelling_is_learned_if_it_fits_its_column_or_is_insisted_on(scan, tmp_path):
    checked = edited(scan, tmp_path / "labels.csv", {(0, 1): "'420", (1, 4): "12", (2, 2): "2024-03-06"})
    assert corrections(checked) == [(0, 0, "420"), (1, 3, "12"), (2, 1, "2024-03-06")]


def test_an_iso_date_and_a_plain_number_are_labels_in_a_column_that_has_neither(tmp_path):
    scan = open_table(write_csv(tmp_path / "pay.csv", [["paid", "wage"], ["3/14/2025", "€500"], ["6/17/2024", "€750"]]))
    path = write_csv(tmp_path / "labels.csv", [["row", "paid", "wage"], [0, "2025-03-14", "500"]])
    assert corrections(read_labels(path, scan)) == [(0, 0, "2025-03-14"), (0, 1, "500")]


@pytest.mark.parametrize("index", [[0, 2, 3], [0, 2, 2], [2.0, 5.0, 9.0]])
def test_a_key_that_a_pandas_index_gives_to_another_row_is_refused(index):
    frame = pd.DataFrame({"city": ["Lyon", "Nice", "Metz"]}, index=index)
    with pytest.raises(InputError, match=r"2 is ambiguous.*reset_index"):
        read_labels({2: {"city": "Pau"}}, open_table(frame))
    assert read_labels({1: {"city": "Pau"}}, open_table(frame)).labels == (Label(1, 0, "Nice", "Pau"),)


def test_earlier_labels_are_carried_into_a_new_file(scan, tmp_path):
    earlier = (Label(0, 0, "00420", "420"), Label(0, 3, "16", "16"))
    write_labels(tmp_path / "labels.csv", scan, [1], earlier)
    assert read_labels(tmp_path / "labels.csv", scan).labels[:3] == (*earlier, Label(1, 0, "00421", "00421"))


def test_single_cells_can_be_listed_by_hand(scan, tmp_path):
    path = write_csv(tmp_path / "labels.csv", [["row", "column", "value"], [1, "size", "13"]])
    assert read_labels(path, scan).labels == (Label(1, 3, "12.0", "13"),)


def test_labels_for_another_version_of_the_table_are_refused(scan, tmp_path):
    write_labels(tmp_path / "labels.csv", scan, [0])
    other = open_table(write_csv(tmp_path / "other.csv", [scan.names, *ROWS[1:]]))
    with pytest.raises(InputError, match=r"labels.csv line 2: .*another version"):
        read_labels(tmp_path / "labels.csv", other)


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ({3: {"day": ""}}, "no row 3"),
        ({-1: {"day": ""}}, "no row -1"),
        ({"a": {"day": ""}}, "not a row"),
        ({0: {"dya": ""}}, "did you mean 'day'"),
        ([1], "must be"),
    ],
)
def test_an_unknown_row_or_column_is_refused(scan, labels, words):
    with pytest.raises(InputError, match=words):
        read_labels(labels, scan)


@pytest.mark.parametrize(
    ("mark", "words"), [("cellmend labels v2", "newer"), ("cellmend findings v1", "holds findings")]
)
def test_a_newer_file_or_one_of_another_kind_is_refused(scan, tmp_path, mark, words):
    with pytest.raises(InputError, match=words):
        read_labels(write_csv(tmp_path / "labels.csv", [["row", "day", mark]]), scan)


@pytest.mark.parametrize("saved", ["KÃ¶ln", "Ko\u0308ln"], ids=["opened as Windows-1252", "accents split"])
def test_accents_that_were_garbled_in_opening_the_file_are_no_correction(tmp_path, saved):
    scan = open_table(write_csv(tmp_path / "towns.csv", [["town", "size"], *[["Köln", "1"]] * 3]))
    checked = edited(scan, tmp_path / "labels.csv", {(0, 1): saved, (1, 1): "Koeln"})
    assert corrections(checked) == [(1, 0, "Koeln")]


@pytest.mark.parametrize(
    "text",
    ["row, column, value\n1, size, 13\n", "Row,Column,Value,\n1,size,13,\n", "row,column,value,by\n1,size,13,Ana"],
)
def test_a_list_of_cells_is_read_as_people_type_it(scan, tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    assert read_labels(tmp_path / "labels.csv", scan).labels == (Label(1, 3, "12.0", "13"),)


def test_remarks_beyond_the_last_column_and_its_name_in_capitals_are_harmless(scan, tmp_path):
    write_labels(path := tmp_path / "labels.csv", scan, [0])
    header, line = read_csv(path)
    write_csv(path, [[*header[:5], header[5].upper(), "Remarks"], [*line[:4], "61", line[5], "asked Ana"]])
    assert corrections(read_labels(path, scan)) == [(0, 3, "61")]


@pytest.mark.parametrize("lost", [slice(2, 3), slice(4, 6)], ids=["in the middle", "at the end"])
def test_a_line_that_lost_fields_is_refused_and_not_learned(scan, tmp_path, lost):
    write_labels(path := tmp_path / "labels.csv", scan, [0, 1, 2])
    lines = read_csv(path)
    del lines[2][lost]
    with pytest.raises(InputError, match=r"line 3: (too few fields|the line ends before 'size')"):
        read_labels(write_csv(path, lines), scan)


def test_a_csv_file_that_was_saved_as_a_workbook_still_confirms_its_formula_like_text(scan, tmp_path):
    write_labels(tmp_path / "labels.csv", scan, [0, 1, 2])
    header, *lines = read_csv(tmp_path / "labels.csv")
    checked = read_labels(save(tmp_path / "labels.xlsx", header, lines), scan)
    assert len(checked.labels) == 12 and corrections(checked) == []
