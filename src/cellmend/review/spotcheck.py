"""Measure the repairs' precision on a random sample that the user judges."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import sqrt
from typing import Self

from cellmend.table import Label

# With no wrong repair among this many, precision is at least 89%. Twice as many would show 94%.
SAMPLE = 30
Z = 1.96  # For 95% intervals.


@dataclass(frozen=True)
class SpotCheck:
    """`repairs` give the model's suggestion as their truth. `results` say which were right: None if nobody can tell."""

    repairs: tuple[Label, ...]
    population: int
    results: dict[Label, bool | None] = field(default_factory=dict)

    def judged(self, results: Mapping[Label, bool | None]) -> Self:
        drawn = {repair: right for repair, right in results.items() if repair in self.repairs}
        return replace(self, results=self.results | drawn)

    @property
    def waiting(self) -> Label | None:
        return next((repair for repair in self.repairs if repair not in self.results), None)

    @property
    def right(self) -> int:
        return sum(result is True for result in self.results.values())

    @property
    def counted(self) -> int:
        return sum(result is not None for result in self.results.values())

    @property
    def interval(self) -> tuple[float, float]:
        """Once every repair in the table has been judged, nothing is left to chance."""
        return (self.right / self.counted,) * 2 if self.counted == self.population else wilson(self.right, self.counted)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"spot check: {self.right} of {self.counted} changes drawn at random from the {self.population:,} "
            f"made at the time were right (95% interval {low:.0%} to {high:.0%})"
        )


def wilson(right: int, count: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest when every answer is the same.

    >>> [round(bound, 3) for bound in wilson(30, 30)]
    [0.886, 1.0]
    """
    centre = (right + Z * Z / 2) / (count + Z * Z)
    half = Z * sqrt(right * (count - right) / count + Z * Z / 4) / (count + Z * Z)
    return centre - half if right else 0.0, centre + half if right < count else 1.0
