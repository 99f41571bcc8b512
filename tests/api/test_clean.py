import copy
import subprocess
import sys

import polars as pl
import pytest

import cellmend
from cellmend.table import FINDINGS
from tests.orders import HEADER, REPAIRS, TYPOS, orders, read_csv, repairs, save


def frame(rows):
    return pl.DataFrame(rows, HEADER, orient="row")


def test_a_file_comes_back_as_text_with_its_typos_repaired(orders_csv):
    result = cellmend.clean(orders_csv)
    assert result.table.equals(frame(orders(typos=False)))
    assert result.findings.schema == FINDINGS and repairs(result) == REPAIRS
    assert repairs(result.at(1)) == []


def test_one_chunk_and_seven_give_equal_findings(orders_csv):
    terms = {"labels": {90: {"depot": "Millbrook Yard"}}, "rules": ["depot_code -> depot"], "min_probability": 0.2}
    whole, chunked = cellmend.clean(orders_csv, **terms), cellmend.clean(orders_csv, **terms, chunk_rows=29)
    assert len(list(chunked.scan.chunks())) == 7
    assert whole.findings.height and whole.findings.equals(chunked.findings)


def test_duplicates_and_totals_are_noted_and_kept(tmp_path):
    rows = [*orders(), orders()[4], ["Total", "", "", "", "10432.10"]]
    result = cellmend.clean(save(tmp_path / "orders.csv", HEADER, rows))
    assert result.table.rows()[-2:] == [tuple(row) for row in rows[-2:]] and result.findings["row"].max() < 200
    assert "totals" in result.notes[0] and "line 203" in result.notes[0]
    assert "1 duplicate row" in result.notes[1] and "line 202 repeats line 6" in result.notes[1]


def test_a_label_in_a_total_row_is_applied_but_not_learned(tmp_path):
    path = save(tmp_path / "orders.csv", HEADER, [*orders(), ["Total", "", "", "", "1"]])
    result = cellmend.clean(path, {200: {"amount": "2"}})
    assert result.table[200, "amount"] == "2" and result.examination.model.labels == ()


def test_marks_for_missing_are_treated_as_blanks_and_stay_as_they_are():
    def table(mark):
        return frame([[*row[:4], mark if at % 5 == 0 else row[4]] for at, row in enumerate(orders())])

    marked, blank = (cellmend.clean(table(mark), missing=[mark]) for mark in ("none given", ""))
    assert marked.findings.drop("value").equals(blank.findings.drop("value"))
    assert marked.table["amount"].equals(table("none given")["amount"])


@pytest.mark.parametrize("mark", ["n/a", ""])
def test_a_mark_for_missing_is_listed_only_if_a_rule_forbids_it(mark):
    table = frame(orders(typos=False))
    table[7, "amount"] = mark

    def listed(**options):
        return 7 in cellmend.clean(table, only="amount", **options).findings["row"]

    assert listed() == bool(mark) and not listed(missing=[mark]) and listed(missing=[mark], rules=["amount not blank"])


def test_a_fitted_model_cleans_another_table_whatever_the_order_of_its_columns():
    model, other = cellmend.fit(frame(orders()), rules=["amount >= 10"]), frame(orders(seed=1))
    other[5, "depot"], other[6, "amount"] = other[5, "depot"] + "x", "3.00"
    result = cellmend.clean(other.select("amount", "depot", "depot_code", "order", note=pl.lit("x")), model=model)
    assert {(5, "depot"), (6, "amount")} <= set(result.findings.select("row", "column").rows())
    assert result.findings.equals(cellmend.clean(other, model=model, skip="status").findings)
    assert "'status'" in result.notes[0] and "'note'" in result.notes[1]


def test_sample_offers_rows_not_yet_checked_and_favours_the_odd_ones(orders_csv):
    first = cellmend.sample(orders_csv, 5)
    labels = {row: dict(zip(HEADER, orders(typos=False)[row], strict=True)) for row in first}
    assert len({*first, *cellmend.sample(orders_csv, 5, labels)}) == 10 and set(first) & set(TYPOS)


@pytest.mark.parametrize("rows", [0, 1])
def test_a_table_too_small_to_judge_is_unchanged(tmp_path, rows):
    path = save(tmp_path / "orders.csv", HEADER, orders(rows=rows))
    result = cellmend.clean(path)
    result.write(tmp_path / "out.csv")
    for write in (result.write_findings, result.write_groups, result.write_quarantine):
        write(tmp_path / "other.csv")
        assert len(read_csv(tmp_path / "other.csv")) == 1
    assert (tmp_path / "out.csv").read_bytes() == path.read_bytes() and result.table.shape == (rows, 5)
    assert cellmend.sample(path) == list(range(rows))


def test_quarantine_holds_the_rows_that_are_still_suspected(tmp_path, orders_csv):
    cellmend.clean(orders_csv, {7: {"depot": "Thornfield Wharf"}}, only="depot").at(1).write_quarantine(
        tmp_path / "left.csv"
    )
    assert read_csv(tmp_path / "left.csv")[1:] == [[*orders()[row], str(row), "depot"] for row in (90, 151)]


def test_the_input_is_never_overwritten(tmp_path, orders_csv):
    (tmp_path / "link.csv").symlink_to(orders_csv)
    result = cellmend.clean(orders_csv)
    for write in (result.write, result.write_findings, result.write_groups, result.write_quarantine):
        with pytest.raises(cellmend.InputError, match="never overwritten"):
            write(tmp_path / "link.csv")


def test_importing_and_help_load_nothing_heavy():
    script = """
import sys, cellmend.cli
for command in ["", *cellmend.cli.COMMANDS]:
    cellmend.cli.main([*command.split(), "--help"])
sys.exit("numpy" in sys.modules or "polars" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_findings_decided_chunk_by_chunk_are_the_same(orders_csv, monkeypatch):
    monkeypatch.setattr("cellmend.decide.suspects.RUN", 2)
    labels = {3: {"status": "lost"}, 199: {"status": "lost"}}
    whole = cellmend.clean(orders_csv, labels).findings
    assert whole.height >= 5
    assert cellmend.clean(orders_csv, labels, chunk_rows=33).findings.equals(whole)


def test_a_result_can_be_copied(orders_csv):
    result = cellmend.clean(pl.read_csv(orders_csv, infer_schema=False))
    assert copy.deepcopy(result).findings.equals(result.findings) and result.findings.height


def test_null_and_empty_text_do_not_make_rows_duplicates():
    assert not cellmend.clean(pl.DataFrame({"a": ["x", "x", "y"], "b": [None, "", "z"]})).notes
