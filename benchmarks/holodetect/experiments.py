"""The paper's tables and figures, as lists of runs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from benchmarks.holodetect import baselines, paradigms
from benchmarks.holodetect.augmented import REPRESENTATIONS, augmented, with_noisy_rules
from benchmarks.holodetect.trial import Scores, Trial, scores
from cellmend.neural.holodetect.detector import ALPHAS
from cellmend.noise.weak import weak_repairs

# The paper labels 10% of a table up to this size, and 5% of a larger one.
SMALL_TABLE = 1_000


@dataclass(frozen=True)
class Run:
    """One method at one share of labelled rows. Without a `share` it gets the pair's usual one."""

    label: str
    method: Callable[..., Any]
    share: float | None = None
    options: dict[str, Any] = field(default_factory=dict)

    def share_in(self, trial: Trial) -> float:
        return self.share or (0.1 if len(trial.table) <= SMALL_TABLE else 0.05)

    def key(self, trial: Trial) -> str:
        """Equal for equal runs, whichever experiments list them."""
        return f"{trial.folder.name} {trial.seed} {self.method.__name__} {self.share_in(trial)} {self.options}"

    def perform(self, trial: Trial) -> Scores | None:
        if self.method is weak_supervision:
            return weak_supervision(trial)
        flagged = self.method(trial, self.share_in(trial), **self.options)
        return None if flagged is None else trial.score(flagged, self.share_in(trial))


def weak_supervision(trial: Trial) -> Scores:
    """Over all rows. A repair counts only if it gives the true value."""
    repairs = weak_repairs(trial.table)
    right = sum(trial.clean[position, column] == imputed for position, column, imputed, _ in repairs)
    return scores(right, len(repairs), int(trial.wrong.sum()))


_LABELLED_ONLY = {"labelled_only": True}

EXPERIMENTS: dict[str, list[Run]] = {
    "table2": [
        Run("AUG, α chosen", augmented, options={"alphas": ALPHAS}),
        Run("AUG, labelled rows only", augmented, options=_LABELLED_ONLY),
        Run("CV", baselines.constraint_violations),
        Run("HC (stand-in)", baselines.repaired_violations),
        Run("OD", baselines.outliers),
        Run("FBI", baselines.forbidden_itemsets),
        Run("LR", baselines.logistic_regression),
        Run("SuperL", paradigms.supervised),
        Run("SemiL", paradigms.self_trained),
        Run("ActiveL", paradigms.active, options={"loops": 100}),
        Run("untrained weights", paradigms.untrained),
    ],
    "figure3": [
        Run("all", augmented),
        *(Run(f"no {name}", augmented, options={"without": name}) for name in REPRESENTATIONS),
    ],
    "table8": [
        *(Run(f"ρ = {kept}", augmented, options={"rules_kept": kept}) for kept in (0.2, 0.4, 0.6, 0.8)),
        Run("ρ = 1", augmented),
    ],
    "figure4": [
        Run("AUG", augmented, 0.05),
        *(Run(f"ActiveL, k = {loops}", paradigms.active, 0.05, {"loops": loops}) for loops in paradigms.LOOPS),
    ],
    "figure5": [Run(f"{share:.1%}", augmented, share) for share in (0.005, 0.01, 0.05, 0.1)],
    "table3": [
        Run(f"{label}, {share:.0%}", method, share, options)
        for share in (0.01, 0.05, 0.1)
        for label, method, options in (
            ("AUG", augmented, {}),
            ("AUG, labelled rows only", augmented, _LABELLED_ONLY),
            ("Resampling", paradigms.resampled, {}),
            ("SuperL", paradigms.supervised, {}),
        )
    ],
    "figure6": [
        Run(f"α = {alpha}", augmented, options={} if alpha == 0.5 else {"alphas": (alpha,)})
        for alpha in (0.1, 0.3, 0.5, 0.7, 0.9)
    ],
    "table4": [
        Run(f"{label}, {share:.0%}", augmented, share, options)
        for share in (0.05, 0.1)
        for label, options in (("AUG", {}), ("random", {"noise": "random"}), ("no policy", {"noise": "no policy"}))
    ],
    "table6": [Run("Naive Bayes", weak_supervision)],
    "table9": [
        Run(f"({low}, {high}]", with_noisy_rules, options={"low": low, "high": high})
        for low, high in ((0.55, 0.65), (0.65, 0.75), (0.75, 0.85), (0.85, 0.95))
    ],
}
