"""What the user did, one step at a time, and what those steps add up to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from cellmend.decide import Answers, Decision, Policy
from cellmend.review.spotcheck import SpotCheck
from cellmend.table import Label, Labels


@dataclass(frozen=True)
class ReviewStep:
    """One thing that can be undone, less its rulings. It is stored by these field names, so new fields need defaults.

    Attributes:
        labels: What the model learns from.
        decisions: What is remembered by value for the next file.
        answers: What is remembered by the ids of fixes.
        row: The row that was taught or skipped. It was `surprising` if the user overruled the model in it.
        repairs: Those drawn for a spot check from a `population`, or the one that was judged.
        types: The types that were chosen, by column. "" puts back the type that it was first taken for.
        key: The fix that was answered, as the page names it.
        tab: The browser tab in which the step was taken.
    """

    kind: Literal["taught", "skipped", "decided", "corrected", "threshold", "drawn", "judged", "carried", "typed"]
    summary: str
    labels: Labels = ()
    decisions: tuple[Decision, ...] = ()
    answers: Answers = Answers()  # noqa: RUF009 (it is frozen)
    min_confidence: float | None = None
    row: int | None = None
    surprising: bool = False
    repairs: tuple[Label, ...] = ()
    population: int = 0
    types: Mapping[str, str] = field(default_factory=dict)
    key: str = ""
    tab: str = ""


@dataclass(frozen=True)
class Work:
    """Where a review stands. `taught` says, for each row in the order of teaching, whether it was surprising."""

    labels: Labels
    policy: Policy
    types: Mapping[str, str] = field(default_factory=dict)
    taught: tuple[bool, ...] = ()
    seen: frozenset[int] = frozenset()
    check: SpotCheck | None = None

    def after(self, steps: Iterable[ReviewStep]) -> Self:
        """A later step about a cell, a value or a fix outranks an earlier one."""
        labels, decisions, answers = list(self.labels), list(self.policy.decisions), self.policy.answers
        threshold, taught, seen, check = self.policy.min_confidence, list(self.taught), set(self.seen), self.check
        types = dict(self.types)
        for step in steps:
            labels += step.labels
            decisions += step.decisions
            answers = answers.then(step.answers)
            types |= step.types
            if step.min_confidence is not None:
                threshold = step.min_confidence
            if step.row is not None:
                seen.add(step.row)
            if step.kind == "taught":
                taught.append(step.surprising)
            elif step.kind == "drawn":
                check = SpotCheck(step.repairs, step.population)
            elif step.kind == "judged" and check and not step.labels:
                check = check.judged({step.repairs[0]: None})
        by_cell = {(label.row, label.column): label for label in labels}
        return type(self)(
            tuple(by_cell[cell] for cell in sorted(by_cell)),
            replace(self.policy, min_confidence=threshold, decisions=latest(decisions), answers=answers),
            {column: name for column, name in types.items() if name},
            tuple(taught),
            frozenset(seen),
            check,
        )

    def teaches_as(self, other: Self) -> bool:
        """Whether a model would propose the same after both."""
        return self.labels == other.labels and self.types == other.types


def latest(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    return tuple({(d.column, d.value, d.everywhere, d.suggested): d for d in decisions}.values())
