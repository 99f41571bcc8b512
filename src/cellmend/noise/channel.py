"""The learned noise run backwards: how well a policy explains a value as a spoiled copy of another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rapidfuzz.distance import Postfix, Prefix

from cellmend.noise.policy import NoisePolicy
from cellmend.noise.transformations import Transformation

# Longer pieces than this belong to one example, and say nothing of other values.
LONGEST_PIECE = 4
# An edit seen in fewer examples than this, or in a smaller share of them, is chance and is not inverted.
EDIT_PATTERN_EXAMPLES, EDIT_PATTERN_SHARE = 3, 0.01
MOST_EDIT_PATTERNS = 40


# The characters lost and gained, each counted up to two, and whether those gained are the same, letters or digits.
Manner = tuple[int, int, bool, bool, bool]


def differing(truth: str, value: str) -> tuple[str, str]:
    """What is left of two texts without the start and the end that they share.

    >>> differing("Madison", "Madxxon")
    ('is', 'xx')
    """
    head = Prefix.similarity(truth, value)
    truth, value = truth[head:], value[head:]
    tail = Postfix.similarity(truth, value)
    return truth[: len(truth) - tail], value[: len(value) - tail]


def manner(old: str, new: str) -> Manner:
    swapped = len(new) == 2 and old == new[::-1]
    return min(len(old), 2), min(len(new), 2), swapped, new.isalpha() > swapped, new.isdigit() > swapped


@dataclass(frozen=True, eq=False)
class Channel:
    """`edits` is the policy's distribution over its short transformations, and `marks` over the texts they insert.

    `manners` gives the share of the examples that were spoiled in each way, whatever the characters.
    """

    policy: NoisePolicy
    examples: int
    edits: dict[Transformation, float]
    marks: dict[str, float]
    manners: dict[Manner, float]

    @classmethod
    def learn(cls, examples: Sequence[tuple[str, str]]) -> Self:
        """Learn from (truth, value) pairs."""
        policy = NoisePolicy.learn(examples)
        short = {
            edit: probability
            for edit, probability in policy.probabilities.items()
            if max(map(len, edit)) <= LONGEST_PIECE and not set(edit.old) & set(edit.new)
        }
        # With few examples every edit would look typical.
        mass = sum(short.values()) * (1 + EDIT_PATTERN_EXAMPLES / max(len(examples), 1))
        edits = {edit: probability / mass for edit, probability in short.items()}
        marks: Counter[str] = Counter()
        for edit, probability in edits.items():
            marks[edit.new] += probability  # type: ignore[assignment]
        manners = Counter(manner(*differing(truth, value)) for truth, value in examples)
        shares = {each: count / (len(examples) + EDIT_PATTERN_EXAMPLES) for each, count in manners.items()}
        return cls(policy, len(examples), edits, dict(marks), shares)

    @cached_property
    def edit_patterns(self) -> list[Transformation]:
        """The edits that insert their text often enough to be worth undoing, commonest first."""
        least = max(EDIT_PATTERN_SHARE, EDIT_PATTERN_EXAMPLES / (self.examples + EDIT_PATTERN_EXAMPLES) / 2)
        return [edit for edit in self.edits if edit.new and self.marks[edit.new] > 4 * least][:MOST_EDIT_PATTERNS]
