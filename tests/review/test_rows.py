import polars as pl

from cellmend.review.rows import RowIndex
from cellmend.sources import open_table
from tests.orders import HEADER, orders, save


def test_evidence_is_the_rows_that_the_reason_names_with_a_place_for_dissent():
    frame = pl.DataFrame({"zip": ["1"] * 9 + ["2"], "town": ["Lyno", *["Lyon"] * 7, "Nice", "Lyon"]})
    evidence = RowIndex.of(open_table(frame)).evidence(
        0, 1, "Lyon", "7 of the 8 other rows with zip '1' have town 'Lyon'"
    )
    assert (evidence.columns, evidence.keys) == ([1, 0], [0])
    assert [line.row for line in evidence.lines] == [1, 2, 3, 4, 8]


def test_without_a_key_evidence_is_the_rows_that_hold_the_suggestion():
    frame = pl.DataFrame({"town": ["Lyno", "Nice", "Lyon", "Nice"]})
    assert [line.row for line in RowIndex.of(open_table(frame)).evidence(0, 0, "Lyon", "1 row has 'Lyon'").lines] == [2]


def test_rows_are_named_as_people_find_them(tmp_path):
    for suffix, place in ((".csv", "line 5"), (".xlsx", "row 5")):
        rows = RowIndex.of(open_table(save(tmp_path / f"orders{suffix}", HEADER, orders())))
        assert rows.lines([3], [0])[0].place == place


def test_a_row_is_found_by_any_of_its_lines_or_by_its_key(tmp_path):
    lines = RowIndex.of(open_table(save(tmp_path / "notes.csv", ["id", "note"], [[1, "a"], [2, "b\nc\nd"], [3, "e"]])))
    assert [lines.find(place) for place in ("2", "Line 3", "5", "6", "7", "1", "x")] == [0, 1, 1, 2, None, None, None]
    keys = RowIndex.of(open_table(save(tmp_path / "orders.db", HEADER, orders()), table="orders"))
    assert keys.find("00040") == 7
