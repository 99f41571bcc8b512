"""The chosen cleanings, each with a classifier trained on all the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from joblib import parallel_config

from cellmend.ml.boosting import vote
from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors import Flagged, Predicate
from cellmend.ml.learner import Learner, Trained
from cellmend.ml.library import Detected
from cellmend.ml.recipes import Recipe
from cellmend.ml.scoring import tempered
from cellmend.ml.threads import in_threads
from cellmend.ml.trials import sharing_a_training
from cellmend.table import Floats


@dataclass(frozen=True, eq=False)
class Ensemble:
    predicates: Mapping[str, Predicate]
    members: Mapping[int, tuple[Recipe, Trained]]
    shares: Mapping[int, float]
    power: float

    @classmethod
    def train(
        cls,
        recipes: Sequence[Recipe],
        shares: Mapping[int, float],
        power: float,
        detected: Detected,
        learner: Learner,
        n_jobs: int | None,
    ) -> Self:
        groups = sharing_a_training(recipes, shares)

        def refit(group: list[int]) -> Trained:
            # These few trainings are long, and would leave a core idle if a forest could not share out its trees.
            with parallel_config("threading", n_jobs=n_jobs or 1):
                return learner.train(recipes[group[0]].apply(detected.labelled, "training"))

        models = in_threads(refit, groups, n_jobs)
        members = {
            number: (recipes[number], model) for group, model in zip(groups, models, strict=True) for number in group
        }
        used = {detector.name for number in shares for step in recipes[number].steps for detector in step.detectors}
        predicates = {name: predicate for name, predicate in detected.predicates.items() if name in used}
        return cls(predicates, members, shares, power)

    def probabilities(self, data: Dataset) -> Floats:
        rows = Flagged.by(self.predicates, data)
        each = {
            number: trained.probabilities(recipe.apply(rows, "prediction"))
            for number, (recipe, trained) in self.members.items()
        }
        voted = vote(each, self.shares)
        return voted if self.power == 1 else tempered(voted, self.power)
