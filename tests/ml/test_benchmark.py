import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from benchmarks.boostclean.run import Split
from benchmarks.boostclean.spoil import numeric_only, spoil
from cellmend.ml import BoostClean


def test_the_benchmark_scores_what_the_estimator_does(coded):
    rows, labels = coded()
    scores = Split(rows, labels, seed=1).compare({"model": LogisticRegression()})["model"]["scores"]
    fit, test, fit_labels, test_labels = train_test_split(rows, labels, test_size=0.2, random_state=1, stratify=labels)
    model = BoostClean(LogisticRegression(), random_state=1).fit(fit, fit_labels)
    assert scores["NC"] < scores["BC-3"] == pytest.approx(100 * model.score(test, test_labels))


def test_every_column_is_spoiled_alike(patients):
    rows = patients()[0].astype(str)
    for frame in (rows, numeric_only(rows)):
        assert np.allclose((spoil(frame, seed=0)[0] != frame).mean(), 0.08)
