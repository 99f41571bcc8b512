"""What the user did, one step at a time, and what those steps add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

from cellmend.decide import Decision, Policy
from cellmend.review.spotcheck import SpotCheck
from cellmend.table import Label, Labels


@dataclass(frozen=True)
class Step:
    """One thing that can be undone. It is stored by these field names, so new fields need defaults.

    `row` was taught or skipped, and was `surprising` if the user overruled the model in it. `repairs` are those drawn
    for a spot check from a `population`, or the one that was judged.
    """

    kind: Literal["taught", "skipped", "decided", "corrected", "threshold", "drawn", "judged", "carried"]
    summary: str
    labels: Labels = ()
    decisions: tuple[Decision, ...] = ()
    min_confidence: float | None = None
    row: int | None = None
    surprising: bool = False
    repairs: tuple[Label, ...] = ()
    population: int = 0


@dataclass(frozen=True)
class Work:
    """Where a review stands. `taught` says, for each row in the order of teaching, whether it was surprising."""

    labels: Labels
    policy: Policy
    taught: tuple[bool, ...] = ()
    seen: frozenset[int] = frozenset()
    check: SpotCheck | None = None

    def after(self, steps: Iterable[Step]) -> Self:
        """A later step about a cell or a value outranks an earlier one."""
        labels, decisions = list(self.labels), list(self.policy.decisions)
        threshold, taught, seen, check = self.policy.min_confidence, list(self.taught), set(self.seen), self.check
        for step in steps:
            labels += step.labels
            decisions += step.decisions
            if step.min_confidence is not None:
                threshold = step.min_confidence
            if step.row is not None:
                seen.add(step.row)
            if step.kind == "taught":
                taught.append(step.surprising)
            elif step.kind == "drawn":
                check = SpotCheck(step.repairs, step.population)
            elif step.kind == "judged" and check:
                check = check.judged(step.repairs[0], step.labels)
        by_cell = {(label.row, label.column): label for label in labels}
        return type(self)(
            tuple(by_cell[cell] for cell in sorted(by_cell)),
            replace(self.policy, min_confidence=threshold, decisions=latest(decisions)),
            tuple(taught),
            frozenset(seen),
            check,
        )

    def labels_in(self, row: int) -> int:
        return sum(label.row == row for label in self.labels)

    def teaches_as(self, other: Self) -> bool:
        """Whether a model would find the same suspects after both."""
        return self.labels == other.labels and self.policy.decisions == other.policy.decisions


def latest(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    return tuple({(d.column, d.value, d.everywhere, d.suggested): d for d in decisions}.values())
