import numpy as np
import polars as pl
import pytest

from cellmend.sources import open_table, scan, source
from cellmend.sources.text import delimited
from cellmend.table.spill import Spill
from tests.orders import HEADER, cells, orders, save


def margins(rows):
    found = open_table(pl.DataFrame(rows, HEADER, orient="row")).margins
    return {reason: rows.tolist() for reason, rows in found.items() if len(rows)}


def test_totals_footnotes_and_blank_rows_are_set_aside():
    blank = [""] * 5
    rows = [
        *orders(rows=50),
        blank,
        *orders(rows=9),
        ["Grand total:", "", "", "", "1,200.50"],
        blank,
        ["Source: the ledger", *blank[1:]],
    ]
    assert margins(rows) == {"blank": [50], "footer": [60, 61, 62]}


@pytest.mark.parametrize("last", [["00999", "D1", "Total Wine Depot", "packed", "1.00"], ["00999", "", "", "", ""]])
def test_a_last_row_that_is_data_stays_data(last):
    assert margins([*orders(), last]) == {}


def test_units_below_the_header_are_set_aside_but_a_row_with_a_bad_number_is_not():
    assert margins([["", "", "(name)", "", "EUR"], *orders()]) == {"units": [0]}
    assert margins([["", "D14", "Hull", "", "EUR"], *orders()]) == margins([["", "", "", "", "1o.5"], *orders()]) == {}


def test_total_is_data_where_it_is_one_of_a_columns_values():
    assert margins([[kind, "", "", "", "1.00"] for kind in ["Men", "Women", "Total"] * 20]) == {}


@pytest.mark.parametrize("held_bytes", [0, 1 << 30], ids=["on disk", "in memory"])
def test_every_pass_gives_the_same_rows_wherever_chunks_are_kept(tmp_path, monkeypatch, held_bytes):
    monkeypatch.setattr(scan, "Spill", lambda: Spill(held_bytes))
    monkeypatch.setattr(source, "BATCH_CELLS", 6000)
    monkeypatch.setattr(delimited, "BLOCK", 9000)
    rows = [*orders(rows=5000), ["Total", "", "", "", "9"]]
    table = open_table(save(tmp_path / "orders.csv", HEADER, rows))
    for _ in range(2):
        chunks = list(table.chunks())
        assert len(chunks) > 2
        assert np.concatenate([chunk.rows for chunk in chunks]).tolist() == list(range(5000))
        assert cells(table) == rows
    assert table.take(np.array([5000, 3, 4000])).to_frame().rows() == [tuple(rows[row]) for row in (3, 4000, 5000)]


def test_long_texts_make_short_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "CHUNK_BYTES", 50_000)
    monkeypatch.setattr(delimited, "BLOCK", 10_000)
    table = open_table(save(tmp_path / "notes.csv", ["id", "note"], [[row, "x" * 1000] for row in range(500)]))
    sizes = [len(chunk) for chunk in table.chunks()]
    assert sum(sizes) == 500 and max(sizes) < 120
