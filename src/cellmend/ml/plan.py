"""What BoostClean chose, in words."""

from dataclasses import dataclass
from typing import Literal, Self

from cellmend.errors import first_line

Metric = Literal["accuracy", "auc"]
METRIC_NAMES = {"accuracy": "accuracy", "auc": "AUC"}


@dataclass(frozen=True)
class Gain:
    """Points (hundredths) of accuracy or AUC over no cleaning, with a 95% interval."""

    points: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.points:+.1f} points (95% interval {self.low:+.1f} to {self.high:+.1f})"


@dataclass(frozen=True)
class Failure:
    name: str
    error: str

    @classmethod
    def of(cls, name: str, error: Exception) -> Self:
        return cls(name, first_line(error))


@dataclass(frozen=True)
class Choice:
    """One classifier of the ensemble: its repairs in order, its share of the vote, and its gain alone."""

    steps: tuple[str, ...]
    weight: float
    gain: Gain


@dataclass(frozen=True)
class Plan:
    """No `choices` means that the uncleaned model is kept. Gains come from `report_rows`, which selection never saw."""

    choices: tuple[Choice, ...]
    gain: Gain
    metric: Metric
    candidates: int
    trainings: int
    report_rows: int
    blank_targets: int
    failures: tuple[Failure, ...]

    def __str__(self) -> str:
        figure = (
            f"{self.gain} of {METRIC_NAMES[self.metric]}, on {self.report_rows:,} rows that did not choose the plan."
        )
        return "\n".join([*[f"Held-out gain: {figure}"] * bool(self.choices), self.verdict(self.gain), *self.details()])

    def is_advised(self, gain: Gain) -> bool:
        """Whether to use the plan, given its gain on some held-out rows."""
        return bool(self.choices) and gain.points > 0

    def verdict(self, gain: Gain) -> str:
        if not self.candidates:
            return "No cleaning: there was no candidate to try."
        if not self.choices:
            return f"No cleaning: none of {self.candidates} candidates beat the uncleaned model by more than noise."
        if not self.is_advised(gain):
            return "Do not use the plan: on those rows it did no better than no cleaning."
        if gain.low <= 0:
            return "Use the plan, but do not count on the gain: on this many rows it could be chance."
        return "Use the plan: it beats no cleaning by more than chance."

    def details(self) -> list[str]:
        """Each condition once, with its repairs and the share of the vote that makes each. Then what was left out."""
        shares: dict[str, dict[str, float]] = {}
        for choice in self.choices:
            for condition, _, repair in (step.rpartition(": ") for step in dict.fromkeys(choice.steps)):
                repairs = shares.setdefault(condition, {})
                repairs[repair] = repairs.get(repair, 0) + choice.weight
        lines = []
        for number, (condition, repairs) in enumerate(shares.items(), 1):
            said = (repair + f" ({share:.0%} of the vote)" * (round(share, 2) < 1) for repair, share in repairs.items())
            lines.append(f"{number}. {condition}: {', or '.join(said)}")
        if self.blank_targets:
            lines.append(f"Rows left out for a blank target: {self.blank_targets:,}.")
        by_error: dict[str, list[str]] = {}
        for failure in self.failures:
            by_error.setdefault(failure.error, []).append(failure.name)
        for error, (name, *others) in by_error.items():
            lines.append(f"Skipped ({name}){f' and {len(others)} more' if others else ''}: {error}")
        return lines
