"""The noisy channel that manufactures errors for both networks: the learned policy, blanks and swaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Levenshtein

from cellmend.noise.policy import NoisePolicy
from cellmend.profile.letters import LONGEST
from cellmend.profile.table_counts import TableCounts
from cellmend.profile.vocabulary import Vocabulary
from cellmend.table import Floats

EDIT, BLANK, SWAP, SLIP = range(4)
# The pseudo-count of each kind of error before any is seen. More finds kinds that no example shows, and
# flags more correct cells.
UNSEEN = np.array([0.0, 0.5, 0.5, 1.0])
# The weight, in examples, of the prior that a column's errors are like the whole table's.
TABLE_PRIOR_WEIGHT = 3.0
# An error that is another value of its column, and less similar to its truth than this, is a swap.
ALIKE = 0.5


class Example(NamedTuple):
    column: int
    truth: str
    value: str

    @property
    def alike(self) -> bool:
        """Whether the value could be a respelling of the truth."""
        return Levenshtein.normalized_similarity(self.truth[:LONGEST], self.value[:LONGEST]) >= ALIKE


@dataclass(frozen=True, eq=False)
class ErrorGenerator:
    """Algorithm 1 learns a blank or a swap as `Douglas -> Kings`, which fits no other value. So these are counted
    as kinds of their own in `kinds`, [column, kind], beside edits by the policy and slips that nobody showed.
    """

    vocabularies: tuple[Vocabulary, ...]
    bounds: tuple[Floats, ...]
    kinds: Floats
    policy: NoisePolicy
    policies: tuple[NoisePolicy, ...]
    own_shares: Floats

    @classmethod
    def learn(cls, table_counts: TableCounts, examples: Sequence[Example]) -> Self:
        seen = np.zeros((len(table_counts.names), len(UNSEEN)))
        edits: list[list[tuple[str, str]]] = [[] for _ in table_counts.names]
        for example in examples:
            kind = _kind(table_counts.vocabularies[example.column], example)
            seen[example.column, kind] += 1
            if kind == EDIT:
                edits[example.column].append((example.truth, example.value))
        overall = seen.sum(axis=0) + UNSEEN
        kinds = seen + TABLE_PRIOR_WEIGHT * overall / overall.sum()
        return cls(
            table_counts.vocabularies,
            tuple(np.cumsum(each.counts) / each.counts.sum() for each in table_counts.vocabularies),
            kinds / kinds.sum(axis=1, keepdims=True),
            NoisePolicy.learn(edit for listed in edits for edit in listed),
            tuple(map(NoisePolicy.learn, edits)),
            seen[:, EDIT] / (seen[:, EDIT] + TABLE_PRIOR_WEIGHT),
        )

    def spoil(self, column: int, text: str, rng: np.random.Generator) -> str | None:
        edit, blank, swap, _ = self.kinds[column].tolist()
        draw = rng.random()
        if draw < edit:
            own = self.policies[column].spoil(text, rng) if rng.random() < self.own_shares[column] else None
            spoiled = own or self.policy.spoil(text, rng)
            return spoiled or slip(text, self._any(column, rng), rng)
        if draw < edit + blank:
            return ""
        other = self._any(column, rng)
        return other if draw < edit + blank + swap else slip(text, other, rng)

    def _any(self, column: int, rng: np.random.Generator) -> str:
        return self.vocabularies[column].texts[int(np.searchsorted(self.bounds[column], rng.random()))]


def slip(text: str, alphabet: str, rng: np.random.Generator) -> str:
    """A random typo: one character added, dropped or replaced by one of `alphabet`, or two exchanged."""
    at, character = int(rng.random() * len(text)), alphabet[int(rng.random() * len(alphabet))] if alphabet else "?"
    before, here, after = text[:at], text[at : at + 1], text[at + 1 :]
    slips = (character + here + after, after, character + after, after[:1] + here + after[1:])
    return before + slips[int(rng.random() * len(slips))]


def _kind(vocabulary: Vocabulary, example: Example) -> int:
    if not example.value:
        return BLANK
    repeats = example.value in vocabulary.index and vocabulary.counts[vocabulary.index[example.value]] > 1
    return SWAP if example.truth and repeats and not example.alike else EDIT
