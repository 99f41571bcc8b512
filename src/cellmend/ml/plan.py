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
        metric = METRIC_NAMES[self.metric]
        lines = []
        for number, choice in enumerate(self.choices, 1):
            steps = ";\n   ".join(choice.steps)
            lines.append(f"{number}. {steps}, {choice.gain}, {choice.weight:.0%} of the vote")
        if self.choices:
            if (rest := 1 - sum(choice.weight for choice in self.choices)) > 1e-9:
                lines.append(f"The uncleaned model keeps {rest:.0%} of the vote.")
            lines.append(
                f"In all: {self.gain} of {metric}, on {self.report_rows:,} rows that had no say in the choice."
            )
            if self.gain.low <= 0:
                lines.append("Those rows do not confirm the gain that the plan showed on the rows that chose it.")
        elif self.candidates:
            lines.append(
                f"No cleaning: none of {self.candidates} candidates beat the uncleaned model by more than noise."
            )
        else:
            lines.append("No cleaning: there was no candidate to try.")
        if self.blank_targets:
            lines.append(f"Rows left out for a blank target: {self.blank_targets:,}.")
        by_error: dict[str, list[str]] = {}
        for failure in self.failures:
            by_error.setdefault(failure.error, []).append(failure.name)
        for error, (name, *others) in by_error.items():
            lines.append(f"Skipped ({name}){f' and {len(others)} more' if others else ''}: {error}")
        return "\n".join(lines)
