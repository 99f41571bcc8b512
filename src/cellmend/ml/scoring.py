"""Accuracy or AUC, and how much of a difference between two models is noise."""

import numpy as np
from scipy.stats import rankdata

from cellmend.ml.plan import Gain, Metric
from cellmend.table import Floats, Ints

# Classes are unbalanced when one has this share of the rows: accuracy then rewards a model that always predicts it.
UNBALANCED = 0.85
RESAMPLES = 300
# The powers that probabilities are raised to: below 1 softens them. The floor lets a probability of zero be softened.
POWERS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0, 1.2, 1.5)
FLOOR = 0.01
# A prediction counts as partly right where its margin is within this share of the model's usual margin.
NARROW = 0.5


def metric_for(labels: Ints) -> Metric:
    return "auc" if np.bincount(labels).max() >= UNBALANCED * len(labels) else "accuracy"


def score(metric: Metric, probabilities: Floats, labels: Ints) -> float:
    """AUC is the mean over the classes present of each against the rest, and 0.5 if there is only one."""
    if metric == "accuracy":
        return float((probabilities.argmax(axis=1) == labels).mean())
    areas = []
    for label, count in zip(*np.unique(labels, return_counts=True), strict=True):
        if count < len(labels):
            ranks = rankdata(probabilities[:, label])[labels == label]
            areas.append((ranks.mean() - (count + 1) / 2) / (len(labels) - count))
    return float(np.mean(areas)) if areas else 0.5


def gain(metric: Metric, cleaned: Floats, uncleaned: Floats, labels: Ints) -> Gain:
    """The difference in score, with a 95% interval from resampling the same rows for both models."""

    def difference(rows: Ints) -> float:
        return 100 * (score(metric, cleaned[rows], labels[rows]) - score(metric, uncleaned[rows], labels[rows]))

    draws = np.random.default_rng(0)
    resampled = [difference(draws.integers(len(labels), size=len(labels))) for _ in range(RESAMPLES)]
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Gain(difference(np.arange(len(labels))), float(low), float(high))


def tempered(probabilities: Floats, power: float) -> Floats:
    """Temperature scaling, which changes how sure a model is and never which class it predicts."""
    raised = (probabilities + FLOOR / probabilities.shape[1]) ** power
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))


def best_power(probabilities: Floats, labels: Ints) -> float:
    return min(POWERS, key=lambda power: _brier(tempered(probabilities, power), labels).sum())


def losses(probabilities: Floats, labels: Ints) -> Floats:
    """Each row's Brier loss. It moves with every probability, so it tells models apart on fewer rows than accuracy.

    It is taken at the model's best temperature, as being more or less sure changes neither accuracy nor AUC.
    """
    return _brier(tempered(probabilities, best_power(probabilities, labels)), labels)


def losses_for(metric: Metric, probabilities: Floats, labels: Ints) -> Floats:
    """Accuracy also counts each mistake, as a model can draw a better boundary while its probabilities get worse."""
    brier = losses(probabilities, labels)
    if metric == "auc":
        return brier
    truth = labels[:, None] == np.arange(probabilities.shape[1])
    margins = probabilities[truth] - np.where(truth, 0, probabilities).max(axis=1)
    return np.asarray(brier + np.clip(0.5 - margins / (2 * NARROW * np.abs(margins).mean() + 1e-9), 0, 1))


def skill(probabilities: Floats, labels: Ints) -> float:
    """By how many standard errors a row's own class is likelier than that class is in the average row."""
    return standard_errors((probabilities - probabilities.mean(axis=0))[np.arange(len(labels)), labels])


def standard_errors(differences: Floats) -> float:
    """How far the mean is above zero."""
    return float(differences.mean() * np.sqrt(len(differences)) / (differences.std() + 1e-9))


def _brier(probabilities: Floats, labels: Ints) -> Floats:
    truth = labels[:, None] == np.arange(probabilities.shape[1])
    return np.asarray(((probabilities - truth) ** 2).sum(axis=1))
