import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from cellmend.errors import InputError
from cellmend.ml import BoostClean


@parametrize_with_checks([BoostClean(LogisticRegression(), skip=("outlier", "cellmend"), max_candidates=2, n_jobs=1)])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_cleaning_wins_back_what_a_code_cost_and_says_so(coded, quick):
    model = quick().fit(*coded())
    assert model.score(*coded(seed=1)) > quick(max_candidates=0).fit(*coded()).score(*coded(seed=1)) + 0.15
    figure, verdict, step = str(model.plan_).splitlines()[:3]
    assert figure.startswith(f"Held-out gain: {model.plan_.gain} of accuracy")
    assert verdict.startswith("Use the plan:") and step.startswith("1. insulin = -999 in 10% of rows: ")
    assert 0 < model.plan_.gain.low < model.plan_.gain.points < model.plan_.gain.high


def test_the_whole_library_survives_joblib(coded, tmp_path):
    rows, labels = coded()
    model = BoostClean(LogisticRegression()).fit(rows, labels)
    joblib.dump(model, tmp_path / "model")
    loaded = joblib.load(tmp_path / "model")
    assert model.plan_.choices and not model.plan_.failures and loaded.plan_ == model.plan_
    assert (loaded.predict_proba(rows) == model.predict_proba(rows)).all()


def test_the_default_is_a_forest(patients):
    model = BoostClean(max_candidates=0, skip=["cellmend"]).fit(*patients(100))
    [(_, trained)] = model.ensemble_.members.values()
    assert isinstance(trained.model, RandomForestClassifier)


def test_polars_text_and_typed_frames_give_the_same_model(coded, quick):
    rows, labels = coded()
    expected = quick().fit(rows, labels).predict_proba(rows)
    polars = pl.DataFrame(rows.to_dict("list"))
    for frame, y in [
        (polars, pl.Series(labels.tolist())),
        (rows.astype(str), list(labels)),
        (rows.convert_dtypes(), labels),
    ]:
        assert quick().fit(frame, y).predict_proba(frame) == pytest.approx(expected)


def test_threads_do_not_change_the_result(coded, quick):
    rows, labels = coded(200)
    one, two = (quick(RandomForestClassifier(5), n_jobs=jobs).fit(rows, labels) for jobs in (1, 2))
    assert one.plan_ == two.plan_
    assert (one.predict_proba(rows) == two.predict_proba(rows)).all()


def test_a_row_is_predicted_the_same_alone(coded, quick):
    rows, labels = coded()
    model = quick().fit(rows, labels)
    alone = np.vstack([model.predict_proba(rows[at : at + 1]) for at in range(11)])
    assert alone == pytest.approx(model.predict_proba(rows)[:11], abs=1e-5)


def test_new_rows_may_hold_anything(coded, quick):
    model = quick().fit(*coded())
    odd = pd.DataFrame({"insulin": ["high", None, np.inf], "age": [None, None, 1e300], "ward": [7, None, "unheard of"]})
    assert model.predict_proba(odd).sum(axis=1) == pytest.approx(1)


def test_a_column_of_booleans_reads_the_same_once_it_has_a_blank(quick):
    model = quick().fit(pd.DataFrame({"smokes": [True, False] * 20, "tags": [["a"]] * 40}), ["ill", "well"] * 20)
    assert model.predict(pd.DataFrame({"smokes": [True, False, None], "tags": None}))[:2].tolist() == ["ill", "well"]


def train(features, labels):
    return LogisticRegression().fit(features, labels).predict


BY_NAME = make_column_transformer((OneHotEncoder(), ["ward"]), (StandardScaler(), ["insulin"]))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.FitFailedWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        train,
        LinearSVC(),
        make_pipeline(StandardScaler(), LogisticRegression()),
        make_pipeline(BY_NAME, LogisticRegression()),
    ],
    ids=["function", "no probabilities", "pipeline", "pipeline by column name"],
)
def test_any_kind_of_estimator_is_helped(coded, quick, estimator):
    assert quick(estimator).fit(*coded()).score(*coded(seed=1)) > 0.82


def test_an_estimator_that_needs_positive_input_gets_it(coded, quick):
    assert not quick(MultinomialNB()).fit(*coded()).plan_.failures


def test_three_classes(coded, patients, quick):
    bands = np.digitize(patients()[0].insulin, [110, 130])
    model = quick().fit(coded()[0], bands)
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.score(coded()[0], bands) > 0.85


def test_scores_for_pairs_of_classes_are_not_read_as_classes(patients, quick):
    rows = patients()[0]
    bands = np.digitize(rows.insulin, [110, 130])
    assert quick(SVC(decision_function_shape="ovo"), max_candidates=0).fit(rows, bands).score(rows, bands) > 0.9


class Backwards:
    def __init__(self, features, labels):
        self.inner = LogisticRegression().fit(features, labels)
        self.classes_ = self.inner.classes_[::-1]

    def predict_proba(self, features):
        return self.inner.predict_proba(features)[:, ::-1]


def test_a_model_may_list_its_classes_in_any_order(patients, quick):
    assert quick(lambda *rows: Backwards(*rows), max_candidates=0).fit(*patients()).score(*patients()) > 0.85


def test_scikit_learns_settings_reach_every_thread(coded, quick):
    seen = set()

    def watching(features, labels):
        seen.add(sklearn.get_config()["working_memory"])
        return train(features, labels)

    with sklearn.config_context(working_memory=7):
        quick(watching, n_jobs=2, max_candidates=3).fit(*coded(200))
    assert seen == {7}


def test_nested_polars_columns_are_read_as_text(quick):
    rows = pl.DataFrame({"point": [{"x": 1, "y": 2}, {"x": 3, "y": 4}] * 20})
    assert quick().fit(rows, ["a", "b"] * 20).predict(rows.head(2)).tolist() == ["a", "b"]


def test_unbalanced_classes_are_judged_by_auc(coded, patients, quick):
    plan = quick().fit(coded(1500)[0], patients(1500)[0].insulin < 85).plan_
    assert plan.metric == "auc" and plan.gain.points > 10


def test_it_works_inside_scikit_learns_searches(coded, quick):
    rows, labels = coded()
    assert cross_val_score(make_pipeline(quick()), rows, labels, cv=2, scoring="roc_auc").min() > 0.9
    search = GridSearchCV(quick(), {"estimator__C": [1e-9, 1]}, cv=2).fit(rows, labels)
    assert search.best_params_ == {"estimator__C": 1}


def test_rows_with_a_blank_target_are_left_out_and_counted(patients, quick):
    rows, labels = patients()
    labels[:4] = [None, "", " ", np.nan]
    model = quick().fit(rows, labels)
    assert model.classes_.tolist() == ["ill", "well"]
    assert "Rows left out for a blank target: 4." in str(model.plan_)


def test_a_candidate_that_cannot_train_is_reported_and_skipped(coded, quick):
    def needs_every_row(features, labels):
        if len(labels) < 450:
            raise RuntimeError("not enough rows")
        return train(features, labels)

    with pytest.warns(FitFailedWarning, match="not enough rows"):
        plan = quick(needs_every_row).fit(*coded()).plan_
    assert plan.choices
    assert "insulin = -999 in 10% of rows: discard the training row" in [failure.name for failure in plan.failures]
    assert str(plan).endswith("discard the training row) and 3 more: not enough rows")


def test_an_estimator_that_only_trains_on_cleaned_rows_gets_them(patients, quick):
    rows, labels = patients()
    rows.loc[::10, "insulin"] = np.nan
    with pytest.warns(FitFailedWarning, match="no cleaning"):
        assert quick(make_pipeline(BY_NAME, LogisticRegression())).fit(rows, labels).score(rows, labels) > 0.82


@pytest.mark.parametrize(
    ("settings", "labels", "message"),
    [
        ({}, ["a"] * 20, "only one class, 'a'"),
        ({}, ["a", "b", "a"] + [None] * 17, "too few rows: 3"),
        ({}, ["a"] * 19 + ["b"], "all but one are of the class 'a'"),
        ({}, np.linspace(0, 1, 20), "continuous"),
        ({}, ["a", "b"], "20 rows but the target has 2"),
        ({"rounds": 0}, ["a", "b"] * 10, "rounds is 0"),
        ({"scoring": "f1"}, ["a", "b"] * 10, "scoring is 'f1'"),
        ({"skip": ["typo"]}, ["a", "b"] * 10, "cannot skip 'typo'"),
        ({"detectors": len}, ["a", "b"] * 10, "list of functions"),
        ({"estimator": LogisticRegression}, ["a", "b"] * 10, "give a classifier instance"),
        ({"estimator": LogisticRegression(C=-1)}, ["a", "b"] * 10, "cannot be trained.*'C' parameter"),
    ],
)
def test_bad_input_is_explained(patients, quick, settings, labels, message):
    with pytest.raises(InputError, match=message):
        quick(**settings).fit(patients(20)[0], labels)


def test_odd_column_names_and_empty_columns(coded):
    rows, labels = coded(200)
    rows = rows.assign(empty=None, same="x").set_axis(["", "*", "^a$", "state", "y"], axis=1)
    model = BoostClean(LogisticRegression(), max_candidates=3).fit(rows, labels)
    assert not model.plan_.failures and model.score(rows, labels) > 0.8
