"""The competing detectors of Table 2, from the paper's descriptions. Each returns a flag for every cell."""

from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.holodetect.trial import Trial
from cellmend import engine
from cellmend.neural.holodetect.representation import WIDE
from cellmend.noise.weak import agreements
from cellmend.rules import violations
from cellmend.table import Bools

# The paper gives no thresholds. These are round numbers, not tuned.
CORRELATED, UNLIKELY, FORBIDDEN_LIFT = 0.5, 0.1, 0.1


def constraint_violations(trial: Trial, share: float) -> Bools:
    """CV: every cell that takes part in a violation."""
    flagged = np.zeros(trial.wrong.shape, bool)
    for rule in trial.rules:
        flagged[:, list(rule.columns)] |= (violations(rule, trial.table) > 0)[:, None]
    return flagged


def repaired_violations(trial: Trial, share: float) -> Bools:
    """A stand-in for HC: the cells among the violations that the default model would change, given no labels."""
    predictions = engine.learn(trial.table_counts, (), trial.table.take(np.arange(0))).predict(trial.table)
    changes = predictions.filter((predictions["probability"] > 0.5) & predictions["suggestion"].is_not_null())
    changed = np.zeros(trial.wrong.shape, bool)
    changed[changes["row"], changes["column"]] = True
    return changed & constraint_violations(trial, share)


def outliers(trial: Trial, share: float) -> Bools:
    """OD: a value that is unlikely given each of the attributes correlated with its own."""
    counts, agreement = trial.representation.counts, agreements(trial.rows.ids)
    flagged = np.zeros(trial.wrong.shape, bool)
    for column, partners in enumerate(counts.partners):
        together, others = counts.beside(trial.rows, column)
        heard = (others > 0) & (agreement[partners, column] > CORRELATED)
        flagged[:, column] = heard.any(axis=1) & ~(heard & (together >= UNLIKELY * others)).any(axis=1)
    return flagged


def forbidden_itemsets(trial: Trial, share: float) -> Bools:
    """FBI: both cells of a pair of values with a low lift."""
    ids, flagged = trial.rows.ids.astype(np.int64), np.zeros(trial.wrong.shape, bool)

    def support(keys: np.ndarray) -> np.ndarray:
        _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return counts[inverse] / len(keys)

    for one, other in combinations(range(trial.rows.width), 2):
        lift = support(ids[:, one] << 32 | ids[:, other]) / (support(ids[:, one]) * support(ids[:, other]))
        flagged[:, [one, other]] |= (lift < FORBIDDEN_LIFT)[:, None]
    return flagged


def logistic_regression(trial: Trial, share: float) -> Bools:
    """LR: a linear model of the co-occurrence and violation features."""
    features, taught = trial.cells.wide[:, len(WIDE) :], trial.cells_of(trial.training(share))
    wrong = trial.wrong.ravel()[taught]
    if not wrong.any():
        return np.zeros(trial.wrong.shape, bool)
    return LogisticRegression(max_iter=500).fit(features[taught], wrong).predict(features)
