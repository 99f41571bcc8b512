"""Files that users stored with each release. They are never written again."""

from pathlib import Path

import polars as pl
import pytest

import cellmend
from cellmend.labels import read_labels
from cellmend.sources import open_table

FIRST = Path(__file__).with_name("0.1.0")
ORDERS = FIRST / "orders.csv"


@pytest.mark.parametrize("name", ["labels.csv", "labels.xlsx"])
def test_every_label_is_read_and_kept(name):
    checked = read_labels(FIRST / name, open_table(ORDERS))
    assert len(checked.labels) == 12 * len(checked.rows) == 12 * len(open_table(FIRST / name))
    table = cellmend.clean(ORDERS, FIRST / name).table
    assert all((table[label.row, label.column] or "") == label.truth for label in checked.labels)


def test_findings_are_applied_and_undone_byte_for_byte(tmp_path):
    cellmend.apply(ORDERS, FIRST / "findings.csv", tmp_path / "cleaned.csv")
    cellmend.undo(FIRST / "orders.cleaned.csv", FIRST / "findings.csv", tmp_path / "restored.csv")
    assert (tmp_path / "cleaned.csv").read_bytes() == (FIRST / "orders.cleaned.csv").read_bytes()
    assert (tmp_path / "restored.csv").read_bytes() == ORDERS.read_bytes()


def test_every_decision_to_replace_is_carried_out():
    lines = pl.read_csv(FIRST / "decisions.csv", infer_schema=False).filter(decision="replace").fill_null("")
    applied = cellmend.clean(ORDERS, decisions=FIRST / "decisions.csv").findings.filter("applied").fill_null("")
    wanted = set(lines.select("column", "value", "replace with").rows())
    assert len(wanted) > 20 and wanted <= set(applied.select("column", "value", "suggestion").rows())


def test_a_model_cleans_the_next_month_and_can_be_saved_again(tmp_path):
    model = cellmend.load(FIRST / "fast.cellmend")
    model.save(tmp_path / "again.cellmend")
    old, new = (cellmend.clean(FIRST / "orders_next.csv", model=each) for each in (model, tmp_path / "again.cellmend"))
    assert old.outlook.changed > 5 and old.findings.equals(new.findings)
