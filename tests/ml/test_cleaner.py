import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

from cellmend.ml import Cleaner
from tests.neural.clinics import CLEAN, DIRTY, RARE_TRUTHS, with_rare_truths

PLACES = [("Birmingham", "Jefferson", 35233), ("Huntsville", "Madison", 35801), ("Dothan", "Houston", 36301)]
TRUTH = pd.DataFrame(PLACES * 200, columns=["city", "county", "zip"], index=np.arange(600)[::-1] * 2)


@pytest.fixture(scope="module")
def dirty():
    rows = TRUTH.copy()
    for number, row in enumerate(range(0, 600, 20)):
        city, at = rows.iat[row, 0], 1 + number % 4
        rows.iat[row, 0] = city[:at] + "xqz"[number // 12] + city[at + 1 :]
    return rows


@pytest.fixture(scope="module")
def cleaner(dirty):
    return Cleaner().fit(dirty)


NEW = pd.DataFrame([("Birminghxm", "Jefferson", 35233), PLACES[1]], columns=TRUTH.columns)


@parametrize_with_checks([Cleaner()])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_training_rows_are_mended_and_keep_their_types_and_index(cleaner, dirty):
    pd.testing.assert_frame_equal(cleaner.transform(dirty), TRUTH)
    assert not dirty.equals(TRUTH)


def test_repairs_are_replayed_on_new_rows_after_joblib(cleaner, tmp_path):
    joblib.dump(cleaner, tmp_path / "cleaner")
    assert joblib.load(tmp_path / "cleaner").transform(NEW).city.tolist() == ["Birmingham", "Huntsville"]
    assert cleaner.findings(NEW).select("row", "column", "suggestion").rows() == [(0, "city", "Birmingham")]


@pytest.mark.parametrize("target", [None, np.arange(600) % 2], ids=["no target", "target"])
@pytest.mark.parametrize("fitted_rows", [600, 125])
def test_rare_true_values_are_left_alone_whether_or_not_training_saw_them(target, fitted_rows):
    rows, truth = with_rare_truths(DIRTY), with_rare_truths(CLEAN)
    mended = Cleaner().fit(rows[:fitted_rows], None if target is None else target[:fitted_rows]).transform(rows)
    assert mended.select(*RARE_TRUTHS).equals(rows.select(*RARE_TRUTHS))
    changed = mended.to_numpy() != rows.to_numpy()
    assert (mended.to_numpy() == truth.to_numpy())[changed].all()
    assert changed.sum() > 20 or fitted_rows < 600


def test_polars_in_polars_out(cleaner):
    assert cleaner.transform(pl.DataFrame(NEW.to_dict("list"))).rows() == PLACES[:2]


def test_a_row_is_mended_the_same_whatever_comes_with_it(cleaner, dirty):
    crowd = pd.concat([dirty[:45], *[NEW] * 300, dirty[:45]])
    expected = pd.concat([TRUTH[:45], *[cleaner.transform(NEW)] * 300, TRUTH[:45]])
    pd.testing.assert_frame_equal(cleaner.transform(crowd), expected)


def test_it_feeds_a_pipeline_that_would_refuse_unknown_categories(dirty):
    pipeline = make_pipeline(Cleaner(min_confidence=0.5), OneHotEncoder(), LogisticRegression())
    assert cross_val_score(pipeline, dirty, TRUTH.county, cv=2, error_score="raise").tolist() == [1, 1]
