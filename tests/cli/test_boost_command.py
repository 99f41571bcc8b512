import json

import numpy as np
import polars as pl
import pytest

from cellmend.cli import main
from cellmend.ml.trials import stratify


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


def test_it_prints_one_figure_and_a_verdict_and_classifies_new_rows(table, capsys):
    assert main([*BOOST, "--predict", "new.csv"]) == 0
    printed = capsys.readouterr().out
    figure, verdict, step = printed.splitlines()[:3]
    assert figure.startswith("Held-out gain: +") and figure.endswith("on 100 test rows.")
    assert printed.count("points") == 1
    assert verdict.startswith("Use the plan:") and step.startswith("1. insulin = -999 in ")
    assert "Rows left out for a blank target: 2." in printed
    written = pl.read_csv(table / "new.predictions.csv")
    assert written.drop("probability").rows() == [("north", "a", 190, "ill"), ("south", "b", 60, "well")]


def test_json_holds_the_scores(table, capsys):
    assert main([*BOOST, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert facts["use_plan"] and facts["held_out"]["cleaned"] > facts["held_out"]["uncleaned"] + 0.15


def test_a_plan_that_the_test_rows_refute_is_not_used_to_predict(table, capsys):
    """In the test rows alone insulin is mirrored, so the better model of the other rows does worse on them."""
    rows = pl.read_csv("patients.csv")[2:]
    codes = (rows["state"] == "well").cast(int).to_numpy()
    tested = stratify(codes, 5, np.random.default_rng(0)) == 0
    insulin = rows["insulin"].to_numpy()
    mirrored = np.where(tested & (insulin > 0), 250 - insulin, insulin)
    rows.with_columns(insulin=mirrored).write_csv("patients.csv")
    assert main([*BOOST, "--predict", "new.csv"]) == 0
    printed = capsys.readouterr().out
    assert printed.splitlines()[1].startswith("Do not use the plan") and "made without cleaning" in printed
    assert pl.read_csv(table / "new.predictions.csv")["probability"].max() < 0.8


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
