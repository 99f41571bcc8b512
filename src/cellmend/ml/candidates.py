"""The cleanings worth a training: detectors by repairs by columns, likeliest first, without repeats and no-ops."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Self

import numpy as np

from cellmend.ml.detectors import Flagged
from cellmend.ml.library import Library
from cellmend.ml.plan import Failure
from cellmend.ml.recipes import Recipe, RepairStep

# A cleaning that changes fewer rows than this cannot be told from noise.
LEAST_SHARE = 0.003
# A cleaning that discards more of the training rows than this is not tried.
MOST_DISCARDED = 2 / 3

# Steps by name: the detectors, of which any may fire, and the repair.
Script = tuple[tuple[str, str], ...]
RESTORE: Script = tuple((name, "suggested") for name in ("type", "spelling", "label", "unit"))
# Sequences that touch only cells and labels with evidence of being wrong.
CAREFUL: tuple[Script, ...] = (
    (*RESTORE, ("code", "blank")),
    (*RESTORE, ("code type", "predicted")),
    (*RESTORE, ("code", "blank"), ("cellmend", "suggested")),
    (*RESTORE, ("code", "blank"), ("contradicted", "discard")),
    (*RESTORE, ("code type", "predicted"), ("contradicted", "discard")),
)
# Sequences that also fill gaps, or change values which are merely unusual.
BOLD: tuple[Script, ...] = (
    (*RESTORE, ("code missing type zero", "predicted")),
    (*RESTORE, ("code type", "predicted"), ("outlier", "clip")),
    (*RESTORE, ("code missing type zero outlier", "predicted")),
)


@dataclass(frozen=True, eq=False)
class CandidateRecipes:
    """`recipes[0]` is no cleaning. The next `careful` recipes are the careful sequences."""

    recipes: tuple[Recipe, ...]
    careful: int
    failures: tuple[Failure, ...]

    @classmethod
    def of(cls, library: Library, rows: Flagged, limit: int) -> Self:
        """At most `limit` candidates need a training of their own, and as many again may share one."""
        recipes = [Recipe.fit((), rows)]
        failures: dict[str, Failure] = {}

        def fill(proposals: Iterator[list[RepairStep]]) -> None:
            for steps in proposals:
                if len({recipe.training for recipe in recipes}) > limit or len(recipes) > 2 * limit:
                    return
                try:
                    recipe = Recipe.fit(steps, rows)
                except Exception as error:
                    name = f"repair {steps[-1].repair.name}"
                    failures.setdefault(name, Failure.of(name, error))
                    continue
                if _worth_trying(recipe, recipes):
                    recipes.append(recipe)

        fill(_sequences(CAREFUL, library, rows))
        careful = len(recipes) - 1
        fill(_sequences(BOLD, library, rows))
        fill([step] for step in _single_steps(library, rows))
        return cls(tuple(recipes), careful, tuple(failures.values()))


def _worth_trying(recipe: Recipe, others: Sequence[Recipe]) -> bool:
    repeats = any((recipe.training, recipe.prediction) == (other.training, other.prediction) for other in others)
    return recipe.share >= LEAST_SHARE and recipe.discarded <= MOST_DISCARDED and not repeats


def _sequences(scripts: Sequence[Script], library: Library, rows: Flagged) -> Iterator[list[RepairStep]]:
    firing = {name for name, found in rows.found.items() if found.flags.any()}
    for script in scripts:
        steps = []
        for names, repair in script:
            detectors = tuple(library.detectors[name] for name in names.split() if name in firing)
            if detectors and repair in library.repairs:
                steps.append(RepairStep(detectors, library.repairs[repair]))
        if steps:
            yield steps


def _single_steps(library: Library, rows: Flagged) -> Iterator[RepairStep]:
    """The user's own parts, then all-column and one-column steps in turn, so that a limit starves neither."""
    whole: list[tuple[float, RepairStep]] = []
    single: list[tuple[float, RepairStep]] = []
    for name, found in rows.found.items():
        detector = library.detectors[name]
        shares = found.flags.mean(axis=0)
        columns = np.flatnonzero(shares >= LEAST_SHARE)
        names = [repair for repair in library.repairs if repair in library.added] + list(detector.repairs)
        for rank, repair in enumerate(library.repairs[repair] for repair in names if repair in library.repairs):
            if not shares.any():
                break
            step = RepairStep((detector,), repair)
            own = bool({name, repair.name} & library.added)
            whole.append((-1 if own else rank, step))
            if repair.name in ("mean", "median", "mode"):
                whole.append((rank + 1, RepairStep((detector,), repair, late=True)))
            # A column flagged in half its rows has most to gain, and each later repair counts for half as much.
            for column in columns:
                promise = shares[column] * (1 - shares[column]) / 2**rank
                single.append((-promise - own, RepairStep((detector,), repair, int(column))))
    whole.sort(key=lambda ranked: ranked[0])
    single.sort(key=lambda ranked: ranked[0])
    yield from (step for rank, step in whole if rank < 0)
    for pair in zip_longest((ranked for ranked in whole if ranked[0] >= 0), single):
        yield from (ranked[1] for ranked in pair if ranked)
