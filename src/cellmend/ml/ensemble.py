"""The chosen cleanings, each with a classifier trained on all the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from joblib import Parallel, delayed, parallel_config

from cellmend.ml.boosting import vote
from cellmend.ml.detectors import Flagged, Predicate
from cellmend.ml.learner import Learner, Trained
from cellmend.ml.library import Detected
from cellmend.ml.recipes import Recipe
from cellmend.ml.sheet import Sheet
from cellmend.ml.trials import sharing_a_training
from cellmend.table import Floats


@dataclass(frozen=True, eq=False)
class Ensemble:
    predicates: Mapping[str, Predicate]
    members: Mapping[int, tuple[Recipe, Trained]]
    shares: Mapping[int, float]

    @classmethod
    def train(
        cls,
        recipes: Sequence[Recipe],
        shares: Mapping[int, float],
        detected: Detected,
        learner: Learner,
        n_jobs: int | None,
    ) -> Self:
        groups = sharing_a_training(recipes, shares)
        sheets = (recipes[group[0]].apply(detected.labelled, "training") for group in groups)
        if len(groups) == 1:
            # A lone forest can use the cores itself.
            with parallel_config("threading", n_jobs=n_jobs or 1):
                models = [learner.train(next(sheets))]
        else:
            models = Parallel(n_jobs, prefer="threads")(delayed(learner.train)(sheet) for sheet in sheets)
        members = {
            number: (recipes[number], model) for group, model in zip(groups, models, strict=True) for number in group
        }
        used = {detector.name for number in shares for step in recipes[number].steps for detector in step.detectors}
        return cls(
            {name: predicate for name, predicate in detected.predicates.items() if name in used}, members, shares
        )

    def probabilities(self, sheet: Sheet) -> Floats:
        rows = Flagged.by(self.predicates, sheet)
        each = {
            number: trained.probabilities(recipe.apply(rows, "prediction"))
            for number, (recipe, trained) in self.members.items()
        }
        return vote(each, self.shares)
