"""The errors that people really make, which follow from a value and its column alone.

They are too rare in any one table for error rates or twenty labels to reveal, so each has a small detector of its
own. Labels then say how far each detector is to be believed in each column.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from cellmend.detect.conventions.codes import lost_zeros, separators
from cellmend.detect.conventions.convention import SURE, Check, Convention
from cellmend.detect.label_index import LabelIndex
from cellmend.detect.legacy import Opinion, Opinions, by_value
from cellmend.profile.table import Profile
from cellmend.table import Table

# The first that has an opinion of a value is heard.
CONVENTIONS: tuple[Callable[[Convention], Check | None], ...] = (
    lost_zeros,
    separators,
)


@dataclass(frozen=True, eq=False)
class Conventions:
    profile: Profile
    lessons: tuple[LabelIndex, ...]
    known: list[dict[str, Opinion]] = field(default_factory=list)

    @classmethod
    def learn(cls, profile: Profile, lessons: tuple[LabelIndex, ...]) -> Self:
        """`known` gets, for each column, the opinions of the values that were counted."""
        learned = cls(profile, lessons)
        learned.known.extend(learned._judge(at, column.known.texts) for at, column in enumerate(profile.columns))
        return learned

    @cached_property
    def _checks(self) -> list[list[Check]]:
        conventions = [Convention(self.profile, at) for at in range(len(self.lessons))]
        return [
            [check for detector in CONVENTIONS if each.column.filled and (check := detector(each))]
            for each in conventions
        ]

    def __getstate__(self) -> dict[str, Any]:
        """The checks are closures, which joblib and Spark cannot send. They are made again on arrival."""
        return {name: value for name, value in vars(self).items() if name != "_checks"}

    def opinions(self, chunk: Table) -> list[Opinions]:
        found = []
        for at, (column, known) in enumerate(zip(chunk.columns, self.known, strict=True)):
            texts, counted = column.distinct(), self.profile.columns[at].vocabulary.index
            if new := [text for text in texts if text not in counted]:
                known = known | self._judge(at, new)
            if known:
                found.append(
                    by_value(chunk, at, {code: known[text] for code, text in enumerate(texts) if text in known})
                )
        return found

    def _judge(self, position: int, texts: list[str]) -> dict[str, Opinion]:
        lessons = self.lessons[position]
        texts = [text for text in dict.fromkeys([*texts, *(label.value for label in lessons.labels)]) if text]
        opinions: dict[str, Opinion] = {}
        for check in self._checks[position]:
            opinions = _taught(check(texts), lessons) | opinions
        return opinions


def _taught(opinions: dict[str, Opinion], lessons: LabelIndex) -> dict[str, Opinion]:
    """One detector's opinions of one column, after the labels that bear on them."""
    outcomes = Counter(
        "right" if label.truth == opinions[label.value].suggestion else "other" if label.wrong else "correct"
        for label in lessons.labels
        if label.value in opinions
    )
    if not outcomes:
        return opinions
    if outcomes["correct"] > outcomes["right"] + outcomes["other"]:
        return {}
    kept = {text: opinion for text, opinion in opinions.items() if not lessons.values[text, False]}
    if outcomes["right"] > 4 * (outcomes["other"] + outcomes["correct"]):
        # A label that agrees with the column's usual form is the second witness that a conversion needs.
        return {
            text: opinion._replace(probability=SURE, confidence=SURE, guess=False)
            if opinion.suggestion is not None and (opinion.kind == "format" or text in lessons.corrections)
            else opinion
            for text, opinion in kept.items()
        }
    share = (outcomes["right"] + 1) / (outcomes.total() + 1)
    return {text: opinion._replace(confidence=opinion.confidence * share) for text, opinion in kept.items()}
