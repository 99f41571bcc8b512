import json

import numpy as np
import polars as pl
import pytest

from cellmend.cli import main


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draws = np.random.default_rng(0)
    insulin = draws.normal(120, 25, 500).round()
    rows = pl.DataFrame(
        {
            "insulin": np.where(np.arange(500) % 10, insulin, -999).astype(int),
            "ward": draws.choice(["north", "south"], 500),
            "state": ["", "", *np.where(insulin > 125, "ill", "well")[2:]],
        }
    )
    rows.write_csv("patients.csv")
    rows.head(12).write_csv("few.csv")
    rows.with_columns(state=pl.lit("well"), id=pl.int_range(500)).write_csv("alike.csv")
    (tmp_path / "new.csv").write_text("ward,note,insulin\nnorth,a,190\nsouth,b,60\n")
    (tmp_path / "narrow.csv").write_text("ward,note\nnorth,a\n")
    return tmp_path


BOOST = ["boost", "patients.csv", "--target", "state", "--classifier", "logistic"]


def test_it_prints_the_plan_and_both_scores_and_classifies_new_rows(table, capsys):
    assert main([*BOOST, "--predict", "new.csv"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("1. insulin = -999 in ")
    assert "Rows left out for a blank target: 2." in printed
    assert "Held-out accuracy on 100 test rows: 0." in printed
    written = pl.read_csv(table / "new.predictions.csv")
    assert written.drop("probability").rows() == [("north", "a", 190, "ill"), ("south", "b", 60, "well")]


def test_json_holds_the_scores(table, capsys):
    assert main([*BOOST, "--json"]) == 0
    held_out = json.loads(capsys.readouterr().out)["held_out"]
    assert held_out["cleaned"] > held_out["uncleaned"] + 0.15


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["boost", "patients.csv", "--target", "stat"], "did you mean 'state'?"),
        (["boost", "few.csv", "--target", "state"], "too few rows: 10"),
        (["boost", "alike.csv", "--target", "state"], "only one class"),
        (["boost", "alike.csv", "--target", "id"], "500 different values"),
        ([*BOOST, "--predict", "narrow.csv"], "narrow.csv has no column 'insulin'"),
        ([*BOOST, "--predict", "new.csv", "-o", "patients.csv"], "never overwritten"),
        ([*BOOST, "--predict", "new.csv", "-o", "new.csv"], "never overwritten"),
        ([*BOOST, "-o", "out.csv"], "--predict"),
        ([*BOOST, "--seed", "-1"], "seed"),
    ],
)
def test_bad_input_gets_one_line(table, capsys, arguments, message):
    assert main(arguments) == 2
    complaint = capsys.readouterr().err
    assert message in complaint and complaint.count("\n") == 1
