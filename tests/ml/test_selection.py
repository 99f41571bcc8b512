from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from cellmend import InputError
from cellmend.ml.boosting import boost
from cellmend.ml.candidates import CandidateRecipes
from cellmend.ml.dataset import Dataset
from cellmend.ml.learner import Learner
from cellmend.ml.library import Library
from cellmend.ml.plan import Choice, Gain, Plan
from cellmend.ml.scoring import score, tempered
from cellmend.ml.selection import select
from cellmend.ml.trials import FOLDS, PredictionIndex, folds_of


def search(rows, labels, limit=32):
    library = Library.of(skip=["word2vec", "cellmend"])
    detected = library.fit(Dataset.learn(rows, labels), 0, 1)
    return detected, CandidateRecipes.of(library, detected.labelled, limit)


def test_each_distinct_candidate_is_trained_once_a_fold(coded, quick):
    trained = []

    def train(features, labels):
        trained.append((len(labels), features.tobytes()))
        return LogisticRegression().fit(features, labels)

    plan = quick(train, rounds=5).fit(*coded()).plan_
    assert len(trained) == len(set(trained)) == plan.trainings
    refits = sum(size > 450 for size, _ in trained)
    assert 1 <= refits <= len(plan.choices)
    # Prediction repairs borrow a model that is already trained.
    assert len(trained) - refits < FOLDS * (plan.candidates + 1)


def test_more_rounds_train_nothing_more_before_the_refit(coded, quick):
    one, many = (quick(rounds=rounds).fit(*coded()).plan_ for rounds in (1, 20))
    assert 0 <= many.trainings - one.trainings < len(many.choices)


def test_candidates_cover_one_column_and_all_without_repeats(coded):
    rows, labels = coded()
    rows.loc[5::10, "age"] = -999
    _, candidates = search(rows, labels, limit=100)
    names = [recipe.name for recipe in candidates.recipes]
    assert {
        "no cleaning",
        "insulin = -999 in 10% of rows: median",
        "age = -999 in 10% of rows: mean",
        "insulin or age is a code for no value in 20% of rows: mode",
        "insulin or age is a code for no value in 20% of rows: median, when predicting",
    } <= set(names)
    assert len({(recipe.training, recipe.prediction) for recipe in candidates.recipes}) == len(names)


def test_rows_kept_for_the_report_do_not_affect_selection(coded):
    detected, candidates = search(*coded(), limit=12)
    folds, learner = folds_of(detected, None, 0), Learner.of(LogisticRegression(), None, 0)
    flipped = [replace(fold, labels=np.where(fold.report, 1 - fold.labels, fold.labels)) for fold in folds]
    honest, lied_to = (PredictionIndex.build(candidates, learner, each, 1) for each in (folds, flipped))
    assert honest.report.mean() == pytest.approx(0.2)
    assert select(honest, candidates, "accuracy", 3) == select(lied_to, candidates, "accuracy", 3) != {0: 1}


def test_a_clean_table_keeps_the_uncleaned_model(patients, quick):
    for seed in range(3):
        plan = quick(skip=["word2vec", "cellmend"]).fit(*patients(seed=seed)).plan_
        assert plan.candidates > 5 and not plan.choices
        assert str(plan).startswith("No cleaning")


@pytest.mark.parametrize("seed", range(8))
def test_no_plan_is_kept_for_a_target_that_is_pure_noise(coded, quick, seed):
    labels = np.random.default_rng(seed).random(300) < 0.5 - seed / 20
    plan = quick(DecisionTreeClassifier(), max_candidates=12).fit(coded(300)[0], labels).plan_
    assert plan.candidates > 5 and not plan.choices


def noisy(seed):
    draws = np.random.default_rng(seed)
    rows = pd.DataFrame(draws.normal(size=(1000, 2)))
    return rows, (rows[0] > 0) ^ (draws.random(1000) < 0.15)


def test_a_classifier_that_memorises_is_spared_wrong_labels_and_is_not_too_sure(quick):
    model = quick(DecisionTreeClassifier()).fit(*noisy(0))
    assert "is contradicted by similar rows" in str(model.plan_)
    rows, labels = noisy(1)
    assert model.score(rows, labels) > DecisionTreeClassifier().fit(*noisy(0)).score(rows, labels) + 0.05
    assert model.predict_proba(rows).max(axis=1).mean() == pytest.approx(model.score(rows, labels), abs=0.06)


def test_held_out_labels_do_not_decide_which_training_rows_are_flagged():
    rows, labels = noisy(0)
    training, library = np.arange(750), Library.of(skip=["word2vec", "cellmend", "outlier"])
    honest, lied_to = (
        library.fit(Dataset.learn(rows, each), 0, 1).training(training).found["contradicted"].flags
        for each in (labels, labels ^ (rows.index >= 750))
    )
    assert honest.any() and (honest == lied_to).all()


@pytest.mark.parametrize("power", [0.3, 1.5])
def test_tempering_changes_no_prediction(power):
    probabilities = np.random.default_rng(0).dirichlet([0.3] * 4, 200)
    assert (tempered(probabilities, power).argmax(axis=1) == probabilities.argmax(axis=1)).all()


def test_cleaning_that_destroys_a_signal_is_refused(patients, quick):
    rows, labels = patients()
    rows["age"] = rows.age.where((labels == "well") | (rows.index % 2 == 0))
    model = quick().fit(rows[["age"]], labels)
    assert model.plan_.candidates and not model.plan_.choices


def test_a_validation_set_takes_the_place_of_folds(coded, patients, quick):
    plan = quick().fit(*coded(), validation=patients(500, seed=1)).plan_
    assert plan.report_rows == 100 and plan.gain.low > 0
    assert plan.trainings <= plan.candidates + 1 + len(plan.choices)


def test_later_rounds_choose_what_mends_earlier_mistakes():
    labels = np.arange(20) % 2
    wrong_on = {0: [0, 1], 1: [0, 1, 2], 2: [3, 4, 5, 6]}
    index = {number: np.eye(2)[labels ^ np.isin(np.arange(20), rows)] for number, rows in wrong_on.items()}
    assert list(boost(index, labels, rounds=2)) == [0, 2]


def selected(chances, labels, careful, discarded=0.2):
    """Select among candidates that give each row's own class these chances."""
    held = {at: np.where(np.eye(2)[labels], own[:, None], 1 - own[:, None]) for at, own in enumerate(chances)}
    index = PredictionIndex(held, held, labels, np.zeros(len(labels), dtype=bool), len(held), ())
    recipes = [SimpleNamespace(discarded=discarded * bool(at)) for at in held]
    return select(index, SimpleNamespace(careful=careful, recipes=recipes), "accuracy", 3)


def erratic(draws, skill=0.15):
    """Equally skilled classifiers make the same mistakes, on other rows."""
    return np.clip(0.5 + skill + draws.permutation(np.random.default_rng(9).normal(0, 0.2, 4000)), 0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_careful_cleanings_that_err_differently_vote_together_and_searched_ones_need_proof(seed):
    draws = np.random.default_rng(seed)
    chances, labels = [erratic(draws) for _ in range(3)], draws.integers(2, size=4000)
    assert set(selected(chances, labels, careful=2)) == {0, 1, 2}
    assert selected(chances, labels, careful=0) == {0: 1}


@pytest.mark.parametrize("seed", range(5))
def test_a_far_worse_classifier_gets_no_vote(seed):
    draws = np.random.default_rng(seed)
    chances = [erratic(draws, skill) for skill in (0.1, 0.25, 0.1)]
    assert selected(chances, draws.integers(2, size=4000), careful=2) == {1: 1}


@pytest.mark.parametrize("seed", range(5))
def test_mended_cells_that_only_reshuffle_an_erratic_classifier_are_no_plan(seed):
    draws = np.random.default_rng(seed)
    chances = [erratic(draws) for _ in range(3)]
    assert selected(chances, draws.integers(2, size=4000), careful=2, discarded=0) == {0: 1}


def test_a_vote_that_changes_no_prediction_is_no_plan():
    draws = np.random.default_rng(0)
    usual = draws.random(4000) < 0.8
    other = np.where(draws.random(4000) < 0.3, draws.random(4000) < 0.77, usual)
    assert selected([1.0 * usual, 1.0 * other], draws.integers(2, size=4000), careful=1) == {0: 1}


def test_a_validation_set_of_one_class_is_refused(coded, quick):
    rows, labels = coded()
    with pytest.raises(InputError, match="only one class, 'ill'"):
        quick().fit(rows, labels, validation=(rows[labels == "ill"], labels[labels == "ill"]))


@pytest.mark.filterwarnings("error")
def test_a_column_of_tiny_numbers_changes_nothing(coded, quick):
    rows, labels = coded()
    rows["tiny"] = np.random.default_rng(0).normal(size=len(rows)) * 1e-170
    assert quick(max_candidates=3).fit(rows, labels).score(rows, labels) > 0.8


def test_the_little_that_averaging_gains_is_not_taken_for_cleaning():
    draws = np.random.default_rng(0)
    usual = draws.uniform(0.3, 0.95, 200_000)
    chances = [usual + draws.uniform(-0.04, 0.04, len(usual)) for _ in range(3)]
    assert selected(chances, draws.integers(2, size=len(usual)), careful=2) == {0: 1}


def test_a_plan_gives_one_figure_and_says_each_thing_once():
    steps = [("a is misspelt: mend", "b = -1: median"), ("a is misspelt: mend", "b = -1: blank")]
    choices = tuple(Choice(each, weight, Gain(9, 8, 10)) for each, weight in zip(steps, (0.7, 0.3), strict=True))
    assert str(Plan(choices, Gain(2, 1, 3), "accuracy", 5, 5, 100, 0, ())).splitlines() == [
        "Held-out gain: +2.0 points (95% interval +1.0 to +3.0) of accuracy, on 100 rows that did not choose the plan.",
        "Use the plan: it beats no cleaning by more than chance.",
        "1. a is misspelt: mend",
        "2. b = -1: median (70% of the vote), or blank (30% of the vote)",
    ]


@pytest.mark.parametrize(
    ("gain", "verdict"),
    [
        (Gain(1, -1, 3), "Use the plan, but do not count"),
        (Gain(0, -1, 1), "Do not use"),
        (Gain(-2, -3, -1), "Do not use"),
    ],
)
def test_the_verdict_follows_the_held_out_gain(gain, verdict):
    plan = Plan((Choice(("a = 0: median",), 1, gain),), gain, "accuracy", 5, 5, 100, 0, ())
    assert str(plan).splitlines()[1].startswith(verdict)


def test_auc_agrees_with_scikit_learn():
    from sklearn.metrics import roc_auc_score

    draws = np.random.default_rng(0)
    probabilities, labels = draws.multinomial(5, [1 / 3] * 3, 200) / 5, draws.integers(3, size=200)
    assert score("auc", probabilities, labels) == pytest.approx(roc_auc_score(labels, probabilities, multi_class="ovr"))
