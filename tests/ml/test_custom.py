import joblib
import numpy as np
import pytest
from sklearn.exceptions import FitFailedWarning

from cellmend.ml import custom
from cellmend.ml.dataset import Dataset


def doubled(rows):
    return rows["insulin"] > 210


def halve(rows, flagged):
    return rows.assign(insulin=rows.insulin.mask(flagged.insulin, rows.insulin / 2))


def test_a_users_detector_and_repair_join_the_search(patients, quick, tmp_path):
    rows, labels = patients()
    rows.loc[(rows.index % 2 == 0) & (rows.insulin > 105), "insulin"] *= 2
    model = quick(detectors=[doubled], repairs=[halve], rounds=1).fit(rows, labels)
    assert model.plan_.choices[0].steps[0].endswith("of rows: halve")
    joblib.dump(model, tmp_path / "model")
    assert joblib.load(tmp_path / "model").score(rows, labels) > 0.88


def test_a_repair_may_mend_training_labels(patients, quick):
    rows, labels = patients()
    labels[rows.ward == "oncology"] = labels.map({"ill": "well", "well": "ill"})

    def oncology(rows):
        return np.asarray(rows.ward == "oncology")

    def flip(rows, flagged):
        return rows.assign(state=rows.state.map({"ill": "well", "well": "ill"}))

    model = quick(detectors=[oncology], repairs=[flip], rounds=1).fit(rows, labels, validation=patients(seed=1))
    assert model.plan_.choices[0].steps[0].endswith("flip")
    assert model.score(*patients(seed=2)) > 0.85


def test_a_function_never_sees_the_label_of_a_row_that_is_scored(patients, quick):
    rows, _ = patients()
    labels = np.random.default_rng(0).integers(2, size=len(rows))

    def cheat(rows, flagged):
        return rows.assign(age=rows.y.astype(float).fillna(0.5))

    plan = quick(detectors=[lambda rows: rows.age > 0], repairs=[cheat]).fit(rows, labels).plan_
    assert plan.gain.points < 10


@pytest.mark.parametrize(
    ("function", "cells"),
    [
        (lambda rows: (rows.age > 0) & (rows.age.rank(method="first") == 1), [1]),
        (lambda rows: rows[["age", "insulin"]].rank(method="first").where(lambda rank: rank < 3) == 1, [0, 1]),
        (lambda rows: (rows.age > 0).astype("boolean").where(rows.index == 0), [1]),
        (lambda rows: rows.index == 0, [3]),
    ],
    ids=["named series", "frame", "with gaps", "whole rows"],
)
def test_a_detector_flags_only_the_columns_that_it_names(patients, function, cells):
    data = Dataset.learn(*patients())
    flags = custom.detector("mine", function).fit(data, 0)(data).flags
    assert sorted(np.nonzero(flags)[1]) == cells


def test_a_featuriser_needs_no_threshold(patients):
    rows, labels = patients()
    rows.loc[:2, "ward"] = "see the note from the night shift"
    data = Dataset.learn(rows, labels)
    detector = custom.featuriser("length", lambda cells: cells.str.len() if cells.dtype == object else None)
    assert np.argwhere(detector.fit(data, 0)(data).flags).tolist() == [[0, 2], [1, 2], [2, 2]]


def test_a_function_that_fails_is_reported_by_name(coded, quick):
    with pytest.warns(FitFailedWarning):
        plan = quick(detectors=[len], repairs=[lambda rows, flagged: None]).fit(*coded()).plan_
    assert plan.choices
    assert "Skipped (detector len): a detector must return one boolean for each row" in str(plan)
    assert "Skipped (repair <lambda>): a repair must return a frame" in str(plan)
