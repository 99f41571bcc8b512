"""The score with and without cleaning, on test rows that `fit` never saw."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cellmend.errors import InputError
from cellmend.ml.classifier import BoostClean
from cellmend.ml.learner import Learner
from cellmend.ml.plan import METRIC_NAMES, Gain, Metric
from cellmend.ml.scoring import gain, score
from cellmend.ml.sheet import Sheet, seed_of
from cellmend.ml.trials import deal

TEST_EVERY = 5
MIN_ROWS = 20


@dataclass(frozen=True)
class HeldOut:
    metric: Metric
    rows: int
    uncleaned: float
    cleaned: float
    gain: Gain

    def __str__(self) -> str:
        return (
            f"Held-out {METRIC_NAMES[self.metric]} on {self.rows:,} test rows: {self.uncleaned:.3f} without cleaning, "
            f"{self.cleaned:.3f} with the plan, {self.gain}."
        )


def fit_and_test(model: BoostClean, rows: pl.DataFrame, labels: pl.Series, seed: int) -> HeldOut:
    """Fit `model` to four fifths of the labelled rows, and test it on the rest."""
    labelled = np.flatnonzero(labels.fill_null("").str.strip_chars() != "")
    if len(labelled) < MIN_ROWS:
        raise InputError(f"too few rows: {len(labelled)} have a target, and at least {MIN_ROWS} are needed")
    _, codes, sizes = np.unique(labels[labelled].to_numpy(), return_inverse=True, return_counts=True)
    # A class of one row stays in training, where it is the only chance to know the class.
    test = labelled[(deal(codes, TEST_EVERY, np.random.default_rng(seed_of(seed))) == 0) & (sizes[codes] > 1)]
    training = np.setdiff1d(np.arange(len(labels)), test)
    model.fit(rows[training], labels[training])

    held = model.layout_.read_labelled(rows[test], labels[test])
    uncleaned = cleaned = model.predict_proba(rows[test])
    if model.plan_.choices:
        trained = Learner.of(model.estimator, model.encode, seed).train(Sheet.learn(rows[training], labels[training]))
        uncleaned = trained.probabilities(held.unlabelled())
    metric = model.plan_.metric
    before, after = (score(metric, each, held.labels) for each in (uncleaned, cleaned))
    return HeldOut(metric, len(test), before, after, gain(metric, cleaned, uncleaned, held.labels))
