"""The score with and without cleaning, on test rows that `fit` never saw."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from cellmend.errors import InputError
from cellmend.ml.classifier import BoostClean
from cellmend.ml.dataset import Dataset, DatasetLayout, seed_of
from cellmend.ml.learner import Learner, Trained
from cellmend.ml.plan import METRIC_NAMES, Gain, Metric
from cellmend.ml.scoring import gain, score
from cellmend.ml.trials import REPORT_EVERY, stratify
from cellmend.table import Floats

# With fewer, the training rows would be too few for `BoostClean`, or the test rows for a score.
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
            f"Held-out gain: {self.gain} of {METRIC_NAMES[self.metric]}, "
            f"from {self.uncleaned:.3f} to {self.cleaned:.3f} on {self.rows:,} test rows."
        )


class BoostOutcome(NamedTuple):
    """The lines to show, of which the first two are the figure and the verdict, and the model that this advises."""

    held_out: HeldOut
    use_plan: bool
    lines: list[str]
    predict_proba: Callable[[pl.DataFrame], Floats]


def fit_and_test(model: BoostClean, rows: pl.DataFrame, labels: pl.Series, seed: int) -> BoostOutcome:
    """Fit `model` to four fifths of the labelled rows, and test it on the rest."""
    labelled = np.flatnonzero(labels.fill_null("").str.strip_chars() != "")
    if len(labelled) < MIN_ROWS:
        raise InputError(f"too few rows: {len(labelled)} have a target, and at least {MIN_ROWS} are needed")
    _, codes, sizes = np.unique(labels[labelled].to_numpy(), return_inverse=True, return_counts=True)
    # A class of one row stays in training, where it is the only chance to know the class.
    test = labelled[(stratify(codes, REPORT_EVERY, np.random.default_rng(seed_of(seed))) == 0) & (sizes[codes] > 1)]
    training = np.setdiff1d(np.arange(len(labels)), test)
    model.fit(rows[training], labels[training])

    plan, held = model.plan_, model.layout_.read_labelled(rows[test], labels[test])
    uncleaned: Callable[[pl.DataFrame], Floats] = model.predict_proba
    if plan.choices:
        trained = Learner.of(model.estimator, model.encode, seed).train(Dataset.learn(rows[training], labels[training]))
        uncleaned = partial(_probabilities, trained, model.layout_)
    before, after = uncleaned(rows[test]), model.predict_proba(rows[test])
    without, with_plan = (score(plan.metric, each, held.labels) for each in (before, after))
    tested = HeldOut(plan.metric, len(test), without, with_plan, gain(plan.metric, after, before, held.labels))
    unchanged = f"Held-out {METRIC_NAMES[plan.metric]}: {tested.uncleaned:.3f} on {tested.rows:,} test rows."
    lines = [str(tested) if plan.choices else unchanged, plan.verdict(tested.gain), *plan.details()]
    use_plan = plan.is_advised(tested.gain)
    return BoostOutcome(tested, use_plan, lines, model.predict_proba if use_plan else uncleaned)


def _probabilities(trained: Trained, layout: DatasetLayout, rows: pl.DataFrame) -> Floats:
    return trained.probabilities(layout.read(rows))
