"""What a suspect's groups say of its value and of each candidate."""

from typing import NamedTuple, Self

import numpy as np

from cellmend.candidates.context import Context
from cellmend.profile.traits import Features
from cellmend.table import Bools, Floats, Ints

# A candidate is keyed if its share of a group, times the strength of the dependency, is more than this.
KEYED = 0.3
# A group speaks for a candidate that most of it holds if this many times fewer hold the cell's own value.
OUTVOTES = 20


class DependencyTraits(NamedTuple):
    """By dependency, with a last NaN for none."""

    strength: Floats
    purity: Floats
    clarity: Floats
    concentration: Floats

    @classmethod
    def of(cls, context: Context) -> Self:
        listed = [(each.dependency.strength, each.purity, each.clarity, each.concentration) for each in context.groups]
        return cls(*np.array([*listed, [np.nan] * len(cls._fields)]).T)

    def features(self, role: str, chosen: Ints) -> Features:
        return {f"{role}_{name}": trait[chosen] for name, trait in zip(self._fields, self, strict=True)}


def for_values(context: Context, together: Ints, lifts: Floats) -> Features:
    """Features by suspect. Its main dependency is the strongest whose key occurs in another row."""
    traits = DependencyTraits.of(context)
    strength, others = traits.strength[:-1, None], np.maximum(context.others, 1)
    informed = context.others / (context.others + 1) * strength
    main_dependency = _choose(informed)
    return traits.features("main_dependency", main_dependency) | {
        "column_strength": np.full(len(main_dependency), traits.strength[0]),
        "informed_keys": informed.sum(0),
        "best_lift": lifts.max(0, initial=0),
        "most_together": together.max(0, initial=0),
        "main_dependency_others": _at(context.others, main_dependency),
        "main_dependency_share": _at(together / others, main_dependency),
    }


def for_candidates(context: Context, cells: Ints, together: Ints, own: Ints, gains: Floats) -> tuple[Ints, Features]:
    """Each candidate's best dependency, which is the one that speaks most for it or -1, and its features.

    `together` and `own` count the other rows with the candidate and with the value. `gains` is the gain in log lift.
    """
    traits = DependencyTraits.of(context)
    filled, purity = (context.others - context.blanks)[:, cells], traits.purity[:-1, None]
    share = together / (filled + 0.5)
    rest = together / (np.maximum(filled - own, together) + 0.5)
    # A slip that recurs is as particular to the group as its truth is, and gains nothing by the repair.
    speaks = (gains > 0) | ((together > OUTVOTES * own) & (own > 0) & (share > 0.5))
    best_dependency = _choose((share + rest) * (purity + traits.clarity[:-1, None] + 0.1) * speaks)
    return best_dependency, traits.features("best_dependency", best_dependency) | {
        "together": _at(together, best_dependency),
        "others": _at(filled, best_dependency),
        "best_dependency_share": _at(share, best_dependency),
        "best_dependency_rest": _at(rest, best_dependency),
        "best_dependency_own": _at(own, best_dependency),
        "best_dependency_gain": _at(gains, best_dependency),
        "best_dependency_respelt": _at(context.respelt[:, cells], best_dependency),
        "worst_gain": gains.min(0, initial=0),
        "votes_for": ((together > 2 * own) * share * purity).sum(0),
        "votes_against": ((own > 0) * (own >= together) * purity).sum(0),
        "votes_absent": ((together == 0) * filled / (filled + 2) * purity).sum(0),
    }


def is_keyed(features: Features) -> Bools:
    """Which candidates have much of a group behind them, in a dependency of some strength."""
    return np.asarray(features["best_dependency_strength"] * features["best_dependency_share"] > KEYED)


def _at(by_dependency: Bools | Ints | Floats, chosen: Ints) -> Floats:
    """Each item's entry for its chosen dependency, or NaN where that is -1."""
    if not len(by_dependency):
        return np.full(len(chosen), np.nan)
    return np.where(chosen >= 0, by_dependency[chosen, np.arange(len(chosen))], np.nan)


def _choose(scores: Floats) -> Ints:
    """For each item the dependency with the highest positive score, or -1."""
    return np.asarray(np.vstack([np.zeros(scores.shape[1]), scores]).argmax(0) - 1)
