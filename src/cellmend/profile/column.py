"""What kind of column this is, and which of its values are spelt nearly alike."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cellmend.profile.letters import Letters, layout
from cellmend.profile.near import NearIndex, distances, pick, slip_log_probability
from cellmend.profile.numbers import Numbers, decimals, parse
from cellmend.profile.tally import ranks
from cellmend.profile.traits import BATCH, Norms, ValueFeatures
from cellmend.profile.vocabulary import Vocabulary
from cellmend.table import Column, Floats, Ints
from cellmend.types import ColumnType, infer_type, sample_column
from cellmend.types.dates import DateType
from cellmend.types.protocol import DeclaredType

Types = tuple[type[ColumnType], ...]

# The share of cells taken to be mistyped before the table has been judged.
TYPO_RATE = 0.02
# Near spellings tried for each value, itself included. More seldom holds the truth, and each is scored.
NEIGHBOURS = 4
# Where more cells than this hold a value of their own, a number or code being a digit from another means nothing.
SCATTERED = 0.3
# How much commoner, as a log, a neighbour must be to count: for a word, and for a number, which has many.
NEIGHBOUR_LEAD, NUMBER_LEAD = -2, 4
# A text is taken for a misspelling only of one that this many times more rows hold, and this many edits away.
ORIGINAL_LEAD, ORIGINAL_DISTANCE = 3, 2
# A character is the column's own if it is in this share of the values surveyed, or in one that fills this share of it.
USUAL_CHARACTER, SURVEYED_VALUES, COMMON_VALUE = 0.03, 400, 0.05
# The commonest values, which show how many decimals a column keeps.
DECIMAL_VALUES = 30
# The traits whose mean over the column says what is usual there.
_AVERAGED = (
    "layout_share",
    "shape_share",
    "alphabet_share",
    "length",
    "fluency",
    "worst_character",
    "digits",
    "letters",
)


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """`known` describes the vocabulary's texts, and `size` counts the table's rows."""

    name: str
    vocabulary: Vocabulary
    size: int
    type: ColumnType
    declared: bool
    norms: Norms
    known: ValueFeatures

    @classmethod
    def of(
        cls,
        name: str,
        vocabulary: Vocabulary,
        size: int,
        more: Types = (),
        declared: ColumnType | DeclaredType | None = None,
    ) -> Self:
        """`more` are the user's own types to try. A `declared` type is taken without inference."""
        sample = sample_column(name, vocabulary.texts, vocabulary.weights.tolist())
        kind = declared.declare(sample) if isinstance(declared, DeclaredType) else declared or infer_type(sample, more)
        return cls(name, vocabulary, size, kind, declared is not None, *Norms.of(vocabulary))

    @property
    def numbers(self) -> Numbers:
        return self.norms.numbers

    @cached_property
    def places(self) -> int:
        """The most decimals that its common numbers have."""
        return max(decimals(text, self.numbers.mark) for text in self.known.texts[:DECIMAL_VALUES])

    @cached_property
    def characters(self) -> tuple[set[str], list[str]]:
        """The characters that are usual here, and the spaces and marks among them, commonest first."""
        texts = self.known.texts
        surveyed = texts[: SURVEYED_VALUES // 4] + texts[:: 1 + len(texts) // SURVEYED_VALUES]
        uses = Counter(character for text in surveyed for character in dict.fromkeys(text))
        usual = {character for character, count in uses.items() if count > USUAL_CHARACTER * len(surveyed)}
        usual.update(*texts[: int((self.known.counts > COMMON_VALUE * self.size).sum())])
        return usual, [
            character for character, _ in uses.most_common() if character in usual and not character.isalnum()
        ]

    @cached_property
    def layouts(self) -> dict[str, tuple[int, int]]:
        """For each layout: the rows and the distinct values that have it."""
        counted: dict[str, tuple[int, int]] = {}
        for own, count in zip(map(layout, self.known.texts), self.known.counts.tolist(), strict=True):
            rows, values = counted.get(own, (0, 0))
            counted[own] = rows + count, values + 1
        return counted

    def read_numbers(self, column: Column) -> Floats:
        """The number in each cell of a chunk's column, or NaN."""
        texts = column.distinct()
        ids = self.vocabulary.ids(texts)
        numbers, new = np.append(self.known.numbers, np.nan)[ids], np.flatnonzero(ids == len(self.known.texts))
        numbers[new] = parse(pick(texts, new), self.numbers.mark)
        return numbers[column.codes]

    @property
    def dates(self) -> DateType | None:
        """Its type, if it holds dates in a clear form."""
        return self.type if isinstance(self.type, DateType) and self.type.form else None

    @cached_property
    def blank(self) -> int:
        """The id of the blank, or -1."""
        return self.vocabulary.index.get("", -1)

    @cached_property
    def filled(self) -> int:
        return self.size - (int(self.known.counts[self.blank]) if self.blank >= 0 else 0)

    @cached_property
    def shares(self) -> Floats:
        """By id, the one for every other text included: a smoothed share of the rows."""
        return np.asarray((np.append(self.known.counts, 0) + 0.5) / (self.size + 1))

    @cached_property
    def novelty(self) -> float:
        """Good and Turing's estimate of the chance that a cell holds a value that no other does."""
        counts = self.known.counts
        return float(self.size - counts[counts > 1].sum() + 0.5) / (self.size + 1)

    @cached_property
    def summary(self) -> dict[str, float]:
        """What kind of column this is."""
        traits = self.known.traits
        counts = self.known.counts * (traits["length"] > 0)
        shares = counts / max(counts.sum(), 1)
        ordered = np.r_[np.sort(counts)[::-1][:2], 0, 0] / max(self.filled, 1)
        means = {name: float(shares @ traits[name]) for name in _AVERAGED}
        return means | {
            "rows": np.log(self.size + 1),
            "distinct": np.log(len(counts) + 1),
            "blanks": 1 - self.filled / max(self.size, 1),
            "novelty": self.novelty * self.size / max(self.filled, 1),
            "twice": float(shares[counts == 2].sum()),
            "top": ordered[0],
            "second": ordered[1],
            "typical_count": float(shares @ np.log(counts + 1)),
            "numbers": self.numbers.share,
            "foreign": float(shares @ (traits["foreign"] > 0)),
            "unseen": float(shares @ (traits["unseen_trigrams"] > 0)),
        }

    def log_share(self, described: ValueFeatures, ids: Ints, counts: Ints) -> Floats:
        """The log chance that a correct cell holds each text, given that `counts` other cells do."""
        new = np.log(self.novelty) + described.traits["log_probability"][ids]
        return np.asarray(np.where(counts > 0, np.log(np.maximum(counts - 0.5, 0.5) / (self.size + 1)), new))

    @cached_property
    def near(self) -> NearIndex:
        return NearIndex.of(Letters.of(self.known.texts))

    def neighbours(self, described: ValueFeatures, ids: Ints) -> tuple[Ints, Ints]:
        """Pairs of one of `ids` and the id of a text, no rarer, that is spelt nearly the same."""
        if self.novelty > SCATTERED:
            ids = ids[(described.traits["digits"][ids] < 0.6) | (described.traits["layout_share"][ids] < 0.01)]
        if not len(ids):
            return ids, ids
        batches = np.split(ids, range(4 * BATCH, len(ids), 4 * BATCH))
        pairs = [self.near.neighbours(Letters.of(pick(described.texts, batch)), NEIGHBOURS) for batch in batches]
        asked = np.concatenate([batch[at] for batch, (at, _) in zip(batches, pairs, strict=True)])
        found = np.concatenate([each for _, each in pairs])
        keep = (asked != found) & (described.counts[found] >= described.counts[asked]) & (found != self.blank)
        # Among numbers and codes, nearly every text has neighbours that mean nothing.
        counts = described.counts
        lead = self.log_share(described, found, counts[found]) - self.log_share(described, asked, counts[asked] - 1)
        keep &= lead > np.where(np.isnan(described.numbers[asked]), NEIGHBOUR_LEAD, NUMBER_LEAD)
        return asked[keep], found[keep]

    @cached_property
    def known_neighbours(self) -> tuple[Ints, Ints]:
        ids = np.arange(1, len(self.known.texts))
        return self.neighbours(self.known, ids[ids != self.blank])

    @cached_property
    def originals(self) -> Ints:
        """For each id, that of the much commoner text of which it is probably a misspelling, or its own."""
        known, (asked, found) = self.known, self.known_neighbours
        commoner = known.counts[found] >= ORIGINAL_LEAD * known.counts[asked]
        asked, found = asked[commoner], found[commoner]
        apart = distances(pick(known.texts, asked), pick(known.texts, found))
        odds = self.log_share(known, found, known.counts[found]) - self.log_share(known, asked, known.counts[asked] - 1)
        odds += np.log(max(self.novelty, TYPO_RATE)) + slip_log_probability(apart, known.traits["length"][found])
        best = (ranks(asked, odds) == 0) & (odds > 0) & (apart <= ORIGINAL_DISTANCE)
        originals = np.arange(len(known.texts) + 1, dtype=np.int32)
        originals[asked[best]] = found[best]
        return originals

    @cached_property
    def misspelt(self) -> Ints:
        return np.flatnonzero(self.originals != np.arange(len(self.originals)))
