import re
from dataclasses import replace
from datetime import date
from html import unescape
from pathlib import Path

import polars as pl
import pytest

import cellmend
from cellmend.api.reporting import subject_of
from cellmend.report import write_report
from tests.orders import HEADER, orders, save
from tests.review.parcels import cleaned


def words(html):
    html = re.sub(r"<style>.*?</style>|</?(bdi|ins|del)\b[^>]*>", "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def reported(result, path):
    """The words of each section, by its id."""
    result.report(path / "report.html")
    sections = re.findall(
        r'<section class="card" id="(\w+)">(.*?)</section>', (path / "report.html").read_text(), re.DOTALL
    )
    return {name: words(html) for name, html in sections}


def test_the_report_tells_when_what_changed_where_and_the_settings_and_loads_nothing(cli, orders_csv):
    Path("rules.txt").write_text("depot_code -> depot\n")
    options, days = ["--skip", "amount", "--rules", "rules.txt", "--seed", 4], [date.today()]
    assert cli("clean", orders_csv, "--report", "report.html", *options).status == 0
    html = Path("report.html").read_text()
    for told in ("Cells changed 3", "Milbrook Yard → Millbrook Yard 1 line 92", "seed 4", "depot_code -> depot"):
        assert told in words(html)
    assert any(str(day) in words(html) for day in [*days, date.today()])
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", html)
    assert str(orders_csv.parent) not in html


def test_it_says_who_decided_each_fix_and_lists_what_was_rejected_and_left(tmp_path):
    result = cleaned(tmp_path / "parcels.csv", labels={0: {"parcel": "mine"}}, accept="score:guess", reject="swap")
    told = reported(result, tmp_path)
    assert "Decided by cellmend" in told["applied"] and "lines 5" in told["applied"].replace("line ", "lines ")
    assert (
        "in score Accepted by the user" in told["accepted"] and "9x% → 97% 2 lines 7, 52 it is near" in told["accepted"]
    )
    assert told["accepted"].count("gave or confirmed this value") == 1 and "you" not in told["accepted"]
    assert "Rejected by the user" in told["rejected"] and "Okafor → Ada 2 lines 11, 35" in told["rejected"]
    assert "into USA Not decided" in told["open"] and "x% → unknown 1 line 9" in told["suspected"]


def test_it_says_what_each_column_was_taken_for_and_which_were_not_checked(orders_csv, tmp_path):
    columns = reported(cellmend.clean(orders_csv, skip="status"), tmp_path)["columns"]
    assert "amount number Nothing found" in columns and "status not checked amount" in columns


def test_the_report_of_a_check_says_that_nothing_was_changed(cli, orders_csv):
    assert cli("check", orders_csv, "--report", "report.html").status == 1
    told = words(Path("report.html").read_text())
    assert "Cells that can be fixed 3" in told and not re.search(
        "[Cc]hanged|repaired", told.replace("nothing was changed", "")
    )


def test_a_databases_cells_are_named_by_their_key(tmp_path):
    pytest.importorskip("sqlalchemy")
    assert (
        'key ["00123"]'
        in reported(cellmend.clean(save(tmp_path / "orders.db", HEADER, orders()), table="orders"), tmp_path)["applied"]
    )


def test_it_stays_small_for_many_findings_and_counts_those_left_out(orders_csv, tmp_path):
    subject, row = subject_of(cellmend.clean(orders_csv)), pl.int_range(100_000)
    many = subject.cells[[0] * 100_000].with_columns(row=row, before=pl.lit("long " * 50) + row.cast(pl.String))
    places = lambda cells: "line " + cells["row"].cast(pl.String)  # noqa: E731
    write_report(tmp_path / "report.html", replace(subject, cells=many, rows=100_000, places=places))
    assert (tmp_path / "report.html").stat().st_size < 1_000_000
    assert "And 98,500 more cells" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("rows", [0, 200])
def test_a_sound_table_says_so(tmp_path, rows):
    result = cellmend.clean(save(tmp_path / "sound.csv", HEADER, orders(typos=False, rows=rows)))
    result.report(tmp_path / "report.html")
    assert "No wrong cells were found" in (tmp_path / "report.html").read_text()


def test_the_report_never_replaces_the_table(orders_csv):
    with pytest.raises(cellmend.InputError, match="never overwritten"):
        cellmend.clean(orders_csv).report(orders_csv)


def test_a_notebook_shows_the_fixes_with_the_open_ones_first(tmp_path):
    told = words(cleaned(tmp_path / "parcels.csv")._repr_html_())
    assert "3 cells changed , 3 fixes open" in told
    assert (
        told.index("open Merge 2 spellings in country into USA U.S. → USA")
        < told.index("country:merge")
        < told.index("applied")
    )


def test_a_notebook_shows_markup_as_text():
    rows = [[*row[:2], f"<script>{row[2]}", *row[3:]] for row in orders()]
    html = cellmend.clean(pl.DataFrame(rows, [*HEADER[:2], "<img>", *HEADER[3:]], orient="row"))._repr_html_()
    assert "<script>Milbrook Yard → <script>Millbrook Yard" in words(html)
    assert not re.search("<script|<img|<html|<body", html)
