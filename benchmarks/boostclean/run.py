"""Run the tasks, saving one file for each task, condition and seed, so that a stopped run resumes.

python -m benchmarks.boostclean.run TASKS_FOLDER RESULTS_FOLDER
"""

import argparse
import json
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from benchmarks.boostclean.spoil import USUAL, VARIED, numeric_only, spoil
from benchmarks.boostclean.tasks import TASKS, Task
from cellmend.ml import BoostClean, custom
from cellmend.ml.boosting import boost, vote
from cellmend.ml.candidates import CandidateRecipes
from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors import Flagged
from cellmend.ml.learner import Learner
from cellmend.ml.library import Library
from cellmend.ml.recipes import Recipe, RepairStep
from cellmend.ml.scoring import metric_for, score
from cellmend.ml.selection import UNCLEANED, select
from cellmend.ml.trials import PredictionIndex, folds_of

CONDITIONS = ("plain", "spoiled", "numeric", "varied")
# The paper's detectors and repairs. The others, and the sequences built of them, are cellmend's.
PAPER = {"missing", "type", "outlier", "word2vec", "mean", "median", "mode", "discard", "default"}
MODELS = {"forest": RandomForestClassifier(), "logistic": LogisticRegression(max_iter=300)}


class Split:
    """The steps of `BoostClean.fit`, taken apart so that the methods and models share what they have in common.

    A fifth of the rows is the test set. The folds split the rest three to one, which makes 60/20/20.
    """

    def __init__(self, rows, labels, seed):
        self.seed = seed
        fit, test, fit_labels, test_labels = train_test_split(
            rows, labels, test_size=0.2, random_state=seed, stratify=labels
        )
        self.fit = Dataset.learn(fit, fit_labels)
        self.test = self.fit.layout.read(test)
        self.truth = self.fit.layout.codes(test_labels)
        self.metric = metric_for(self.fit.labels)

    def uncleaned(self, estimator, reseed=0):
        return Learner.of(estimator, None, self.seed + reseed).train(self.fit).probabilities(self.test)

    def score(self, probabilities):
        return 100 * score(self.metric, probabilities, self.truth)

    def compare(self, models, violations=None):
        """For each model, each method's test score. The paper's other methods are run if `violations` is given."""
        library = Library.of()
        detected = library.fit(self.fit, self.seed, n_jobs=1)
        candidates = CandidateRecipes.of(library, detected.labelled, BoostClean().max_candidates)
        folds = folds_of(detected, None, self.seed)
        papers = CandidateRecipes.of(
            Library.of(skip=list({*library.detectors, *library.repairs} - PAPER)),
            Flagged(self.fit, {name: found for name, found in detected.labelled.found.items() if name in PAPER}),
            BoostClean().max_candidates,
        )
        fit, test = detected.labelled, Flagged.by(detected.predicates, self.test)
        baselines = {}
        if violations:
            rules = custom.detector("rules", violations)
            broken = rules.fit(self.fit, self.seed)
            fit, test = (Flagged(rows.data, {**rows.found, "rules": broken(rows.data)}) for rows in (fit, test))
            q = RepairStep((library.detectors["outlier"],), library.repairs["mean"])
            ic, by_mode = (RepairStep((rules,), library.repairs[name]) for name in ("predicted", "mode"))
            baselines = {"Q": [q], "IC": [ic], "Q+IC": [by_mode, q]}
        recipes = [*candidates.recipes, *(Recipe.fit(steps, fit) for steps in baselines.values()), *papers.recipes]
        judge = library.detectors["contradicted"]
        judging_labels = [at for at, each in enumerate(recipes) if any(judge in step.detectors for step in each.steps)]

        def methods(estimator):
            learner = Learner.of(estimator, None, self.seed)
            index = PredictionIndex.build(candidates, learner, folds, n_jobs=1)

            @cache
            def trained(digest):
                recipe = next(recipe for recipe in recipes if recipe.training == digest)
                return learner.train(recipe.apply(fit, "training"))

            def tested(number):
                return trained(recipes[number].training).probabilities(recipes[number].apply(test, "prediction"))

            chosen = {"NC": {UNCLEANED: 1}, "BC-3": select(index, candidates, self.metric, 3)}
            cells_only = {number: held for number, held in index.probabilities.items() if number not in judging_labels}
            chosen["Cells only"] = select(replace(index, probabilities=cells_only), candidates, self.metric, 3)
            shares = select(PredictionIndex.build(papers, learner, folds, n_jobs=1), papers, self.metric, 3)
            chosen["Paper's library"] = {len(recipes) - len(papers.recipes) + at: share for at, share in shares.items()}
            if violations:
                chosen |= {name: {len(candidates.recipes) + at: 1} for at, name in enumerate(baselines)}
                chosen |= {
                    "Best-1": {_ranked(index.probabilities, index.labels, self.metric)[-1]: 1},
                    "Worst-1": {_ranked(index.first, folds[0].labels, self.metric)[0]: 1},
                    "BC-5": select(index, candidates, self.metric, 5),
                    "Unguarded-3": boost(index.probabilities, index.labels, 3, self.metric == "auc"),
                }
            each = {number: tested(number) for number in set().union(*chosen.values())}
            scores = {name: self.score(vote(each, shares)) for name, shares in chosen.items()}
            others = [self.uncleaned(estimator, 1000 * copy) for copy in range(1, len(chosen["BC-3"]))]
            scores["NC ensemble"] = self.score(np.mean([each[UNCLEANED], *others], axis=0))
            failures = [failure.name for failure in (*detected.failures, *candidates.failures, *index.failures)]
            return {"scores": scores, "plan": [recipes[number].name for number in chosen["BC-3"]], "failures": failures}

        return {name: methods(estimator) for name, estimator in models.items()}


def _ranked(probabilities, labels, metric):
    cleaned = [number for number in probabilities if number != UNCLEANED] or [UNCLEANED]
    return sorted(cleaned, key=lambda number: score(metric, probabilities[number], labels))


def run(task: Task, folder: Path, condition: str, seed: int, models=MODELS):
    rows, labels = task.read(folder)
    if condition == "plain":
        return Split(rows, labels, seed).compare(models, task.violations)
    rows = numeric_only(rows) if condition != "spoiled" else rows
    if rows.empty:
        return {}
    spoiled, restored = spoil(rows, seed, VARIED if condition == "varied" else USUAL)
    results = Split(spoiled, labels, seed).compare(models)
    for name, frame in (("Unspoiled", rows), ("Oracle", restored)):
        split = Split(frame, labels, seed)
        for model, estimator in models.items():
            results[model]["scores"][name] = split.score(split.uncleaned(estimator))
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--only", nargs="+", default=[task.name for task in TASKS])
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=CONDITIONS[:3])
    parser.add_argument("--models", nargs="+", choices=list(MODELS), default=list(MODELS))
    parser.add_argument("--seeds", type=int, default=10, help="run no task with more seeds than this")
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    models = {name: MODELS[name] for name in options.models}
    options.results.mkdir(parents=True, exist_ok=True)
    for done, seed in enumerate(range(options.first_seed, options.first_seed + options.seeds)):
        for task in (task for task in TASKS if task.name in options.only and done < task.seeds):
            for condition in options.conditions:
                path = options.results / f"{task.name}-{condition}-{seed}.json"
                if not path.exists():
                    start = time.process_time()
                    path.write_text(json.dumps(run(task, options.tasks, condition, seed, models), indent=1))
                    print(f"{path.stem}: {time.process_time() - start:.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
