"""Train each candidate once a fold, in parallel, and index its predictions: the paper's three optimisations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.errors import InputError
from cellmend.ml.candidates import CandidateRecipes
from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors import Flagged
from cellmend.ml.learner import Learner
from cellmend.ml.library import Detected
from cellmend.ml.plan import Failure
from cellmend.ml.recipes import Recipe
from cellmend.ml.scoring import losses
from cellmend.ml.threads import in_threads
from cellmend.table import Bools, Floats, Ints

FOLDS = 4
# No further fold is run once this many rows are predicted. More rows detect smaller gains.
ENOUGH_ROWS = 3000
# Candidates are compared after training on at most this many rows, which bounds the search on a large table.
TRAINING_ROWS = 5000
HELD_ROWS = 10_000
# One held-out row in this many is kept from selection, to report on.
REPORT_EVERY = 5
# Candidates that go on after the first fold, beside the careful sequences. More lose fewer to chance there.
FINALISTS = 6


@dataclass(frozen=True, eq=False)
class Fold:
    training: Flagged
    held: Flagged
    labels: Ints
    report: Bools


def stratify(labels: Ints, parts: int, draws: np.random.Generator) -> Ints:
    """Each row's part, with every class spread evenly over the parts however few rows it has."""
    return np.argsort(np.lexsort((draws.random(len(labels)), labels))) % parts


def folds_of(detected: Detected, validation: Dataset | None, seed: int) -> list[Fold]:
    """Stratified folds of the training rows, or one fold with the user's validation rows."""
    rows, draws = detected.labelled, np.random.default_rng(seed)

    def fold(training: Ints, held: Flagged, labels: Ints) -> Fold:
        training = np.sort(draws.permutation(training)[:TRAINING_ROWS])
        return Fold(detected.training(training), held, labels, stratify(labels, REPORT_EVERY, draws) == 0)

    if validation is not None:
        held = Flagged.by(detected.predicates, validation.unlabelled())
        return [fold(np.arange(len(rows.data)), held, validation.labels)]
    parts = stratify(rows.data.labels, FOLDS, draws)
    folds: list[Fold] = []
    while len(folds) < FOLDS and sum(len(done.labels) for done in folds) < ENOUGH_ROWS:
        out = draws.permutation(np.flatnonzero(parts == len(folds)))[:HELD_ROWS]
        folds.append(fold(np.flatnonzero(parts != len(folds)), detected.unlabelled.take(out), rows.data.labels[out]))
    return folds


@dataclass(frozen=True, eq=False)
class PredictionIndex:
    """Held-out probabilities by candidate: of all in the `first` fold, and of the finalists in every fold."""

    probabilities: Mapping[int, Floats]
    first: Mapping[int, Floats]
    labels: Ints
    report: Bools
    trainings: int
    failures: tuple[Failure, ...]

    @classmethod
    def build(cls, candidates: CandidateRecipes, learner: Learner, folds: Sequence[Fold], n_jobs: int | None) -> Self:
        recipes = candidates.recipes
        failures: dict[int, Failure] = {}
        trainings = 0

        def run(numbers: Iterable[int], folds: Sequence[Fold]) -> dict[int, list[Floats]]:
            nonlocal trainings
            results: dict[int, list[Floats]] = {number: [] for number in numbers}
            groups = sharing_a_training(recipes, results)
            jobs = [(group, fold) for fold in folds for group in groups]
            trainings += len(jobs)
            outcomes = in_threads(
                lambda job: _trial([recipes[number] for number in job[0]], learner, job[1]), jobs, n_jobs
            )
            for (group, _), outcome in zip(jobs, outcomes, strict=True):
                for number, result in zip(group, outcome, strict=True):
                    if isinstance(result, Failure):
                        failures.setdefault(number, result)
                    else:
                        results[number].append(result)
            return {number: result for number, result in results.items() if number not in failures}

        first = {number: result for number, (result,) in run(range(len(recipes)), folds[:1]).items()}
        finalists = _finalists(first, candidates.careful, folds[0]) if len(folds) > 1 else list(first)
        probabilities = {
            number: np.vstack([first[number], *rest]) for number, rest in run(finalists, folds[1:]).items()
        }
        if not probabilities:
            raise InputError(f"the classifier cannot be trained, with cleaning or without: {failures[0].error}")
        labels, report = np.concatenate([f.labels for f in folds]), np.concatenate([f.report for f in folds])
        return cls(probabilities, first, labels, report, trainings, tuple(failures.values()))


def sharing_a_training(recipes: Sequence[Recipe], numbers: Iterable[int]) -> list[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for number in numbers:
        groups.setdefault(recipes[number].training, []).append(number)
    return list(groups.values())


def _finalists(first: Mapping[int, Floats], careful: int, fold: Fold) -> list[int]:
    rows = ~fold.report
    others = [number for number in first if number > careful]
    others.sort(key=lambda number: losses(first[number][rows], fold.labels[rows]).sum())
    return [number for number in first if number not in others[FINALISTS:]]


def _trial(recipes: Sequence[Recipe], learner: Learner, fold: Fold) -> list[Floats | Failure]:
    try:
        trained = learner.train(recipes[0].apply(fold.training, "training"))
    except Exception as error:
        return [Failure.of(recipe.name, error) for recipe in recipes]
    results: list[Floats | Failure] = []
    for recipe in recipes:
        try:
            results.append(trained.probabilities(recipe.apply(fold.held, "prediction")))
        except Exception as error:
            results.append(Failure.of(recipe.name, error))
    return results
