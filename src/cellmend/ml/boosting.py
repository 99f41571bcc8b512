"""Boost-and-Clean (Algorithm 2 of the BoostClean paper), over an index of predictions."""

from collections.abc import Mapping

import numpy as np

from cellmend.table import Floats, Ints

# Keeps the weight of a faultless classifier finite.
LEAST_ERROR = 1e-6


def boost(probabilities: Mapping[int, Floats], labels: Ints, rounds: int, balanced: bool = False) -> dict[int, float]:
    """Each chosen candidate's share of the vote. Ties go to the candidate that is listed first.

    Weights follow SAMME, which is AdaBoost for two classes. With `balanced`, every class starts with the same weight
    and is predicted as if it were as common as the others.

    >>> right, wrong = [1.0, 0.0], [0.0, 1.0]
    >>> index = {0: np.array([right, right, right, wrong]), 1: np.array([wrong, wrong, right, right])}
    >>> {number: round(share, 2) for number, share in boost(index, np.zeros(4, dtype=int), rounds=2).items()}
    {0: 0.61, 1: 0.39}
    """
    numbers = list(probabilities)
    classes = probabilities[numbers[0]].shape[1]
    sizes = np.bincount(labels, minlength=classes) if balanced else np.ones(classes)
    lift = np.where(sizes > 0, 1 / np.maximum(sizes, 1), 0)
    wrong = np.array([(probabilities[number] * lift).argmax(axis=1) != labels for number in numbers])
    weights = lift[labels]
    votes: dict[int, float] = {}
    for _ in range(rounds):
        errors = np.round(wrong @ weights / weights.sum(), 12)
        best = int(errors.argmin())
        error = np.clip(errors[best], LEAST_ERROR, 1 - LEAST_ERROR)
        alpha = float(np.log((1 - error) / error * (classes - 1)))
        if alpha <= LEAST_ERROR:
            votes = votes or {numbers[best]: 1}
            break
        votes[numbers[best]] = votes.get(numbers[best], 0) + alpha
        weights = weights / weights.sum() * np.exp(alpha * wrong[best])
    return {number: alpha / sum(votes.values()) for number, alpha in votes.items()}


def vote(probabilities: Mapping[int, Floats], shares: Mapping[int, float]) -> Floats:
    """The paper votes with labels, where the first round nearly always outvotes the rest. This weighs probabilities."""
    return np.asarray(sum(share * probabilities[number] for number, share in shares.items()))
