"""Measure the repairs' precision on a random sample that the user judges."""

from dataclasses import dataclass, field, replace
from math import sqrt
from typing import Self

from cellmend.table import Label, Labels

# With no wrong repair among this many, precision is at least 89%. Twice as many would show 94%.
SAMPLE = 30
Z = 1.96  # For 95% intervals.


@dataclass(frozen=True)
class SpotCheck:
    """`repairs` give the model's suggestion as their truth. A verdict is None if the user could not tell."""

    repairs: tuple[Label, ...]
    population: int
    predictions: dict[Label, bool | None] = field(default_factory=dict)

    def judged(self, repair: Label, labels: Labels) -> Self:
        if repair not in self.repairs:
            return self
        return replace(
            self, predictions={**self.predictions, repair: labels[0].truth == repair.truth if labels else None}
        )

    @property
    def waiting(self) -> Label | None:
        return next((repair for repair in self.repairs if repair not in self.predictions), None)

    @property
    def right(self) -> int:
        return sum(verdict is True for verdict in self.predictions.values())

    @property
    def told(self) -> int:
        return sum(verdict is not None for verdict in self.predictions.values())

    @property
    def interval(self) -> tuple[float, float]:
        """Once every repair in the table has been judged, nothing is left to chance."""
        return (self.right / self.told,) * 2 if self.told == self.population else wilson(self.right, self.told)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"spot check: {self.right} of {self.told} repairs drawn at random from the {self.population:,} "
            f"applied at the time were right (95% interval {low:.0%} to {high:.0%})"
        )


def wilson(right: int, count: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest when every answer is the same.

    >>> [round(bound, 3) for bound in wilson(30, 30)]
    [0.886, 1.0]
    """
    centre = (right + Z * Z / 2) / (count + Z * Z)
    half = Z * sqrt(right * (count - right) / count + Z * Z / 4) / (count + Z * Z)
    return centre - half if right else 0.0, centre + half if right < count else 1.0
