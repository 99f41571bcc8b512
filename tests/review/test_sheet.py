import polars as pl

from cellmend.review.sheet import Sheet
from cellmend.sources import open_table
from tests.orders import HEADER, orders, save


def test_evidence_is_the_rows_that_the_reason_names_with_a_place_for_dissent():
    frame = pl.DataFrame({"zip": ["1"] * 9 + ["2"], "town": ["Lyno", *["Lyon"] * 7, "Nice", "Lyon"]})
    evidence = Sheet.of(open_table(frame)).evidence(0, 1, "Lyon", "7 of the 8 other rows with zip '1' have town 'Lyon'")
    assert (evidence.columns, evidence.keys) == ([1, 0], [0])
    assert [line.row for line in evidence.lines] == [1, 2, 3, 4, 8]


def test_without_a_key_evidence_is_the_rows_that_hold_the_suggestion():
    frame = pl.DataFrame({"town": ["Lyno", "Nice", "Lyon", "Nice"]})
    assert [line.row for line in Sheet.of(open_table(frame)).evidence(0, 0, "Lyon", "1 row has 'Lyon'").lines] == [2]


def test_rows_are_named_as_people_find_them(tmp_path):
    for suffix, place in ((".csv", "line 5"), (".xlsx", "row 5")):
        sheet = Sheet.of(open_table(save(tmp_path / f"orders{suffix}", HEADER, orders())))
        assert sheet.lines([3], [0])[0].place == place
