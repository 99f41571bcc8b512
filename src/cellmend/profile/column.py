"""How ordinary each text is in its column. A text that was counted is always judged by the other texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cellmend.profile.census import Vocabulary
from cellmend.profile.dates import DateFormat
from cellmend.profile.letters import DIGIT, FOREIGN, LOWER, UPPER, Letters
from cellmend.profile.near import NearIndex, distances, pick, slip_log_probability
from cellmend.profile.ngrams import Trigrams
from cellmend.profile.numbers import Numbers, parse
from cellmend.profile.placeholders import placeholder
from cellmend.profile.tally import Tally, ranks
from cellmend.table import Column, Floats, Ints

Features = dict[str, NDArray[Any]]

# The share of cells taken to be mistyped before the table has been judged.
TYPO_RATE = 0.02
# Near spellings tried for each value, itself included. More seldom holds the truth, and each is scored.
NEIGHBOURS = 4
# Where more cells than this hold a value of their own, a number or code being a digit from another means nothing.
SCATTERED = 0.3
# The share of the filled cells that makes a date format the column's own.
MOSTLY_DATES = 0.55

_FORMS = ("layout", "shape", "alphabet", "length")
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
class Described:
    """Texts with their count in the column, their number, shape and alphabet, and the traits that a model reads."""

    texts: list[str]
    counts: Ints
    numbers: Floats
    shapes: Ints
    alphabets: Ints
    oddest: Ints
    traits: Features

    def __add__(self, other: "Described") -> "Described":
        return Described(
            self.texts + other.texts,
            np.concatenate([self.counts, other.counts]),
            np.concatenate([self.numbers, other.numbers]),
            np.concatenate([self.shapes, other.shapes]),
            np.concatenate([self.alphabets, other.alphabets]),
            np.concatenate([self.oddest, other.oddest]),
            {name: np.concatenate([trait, other.traits[name]]) for name, trait in self.traits.items()},
        )


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """`forms` holds a pair of tallies, by rows and by distinct values, for each of layout, shape, alphabet, length."""

    vocabulary: Vocabulary
    size: int
    letters: Letters
    numbers: Numbers
    trigrams: Trigrams
    forms: tuple[tuple[Tally, Tally], ...]
    known: Described

    @classmethod
    def of(cls, vocabulary: Vocabulary, letters: Letters, size: int) -> Self:
        texts, counts = vocabulary.texts, vocabulary.counts
        filled, keys = letters.lengths > 0, _form_keys(letters)
        forms = tuple((Tally.gather(key[filled], counts[filled]), Tally.of(key[filled])) for key in keys)
        # The root keeps a common value from drowning the column, and its misspellings from outvoting it.
        trigrams = Trigrams.of(letters, np.sqrt(counts))
        numbers, parsed = Numbers.of(texts, counts)
        known = _describe(texts, counts, letters, keys, parsed, numbers, trigrams, forms)
        return cls(vocabulary, size, letters, numbers, trigrams, forms, known)

    def describe(self, texts: list[str]) -> Described:
        """Describe texts that are not in the vocabulary."""
        letters, parsed = Letters.of(texts), parse(texts, self.numbers.mark)
        counts = np.zeros(len(texts), np.int64)
        return _describe(texts, counts, letters, _form_keys(letters), parsed, self.numbers, self.trigrams, self.forms)

    def read_numbers(self, column: Column) -> Floats:
        """The number in each cell of a chunk's column, or NaN."""
        texts = column.distinct()
        ids = self.vocabulary.ids(texts)
        numbers, new = np.append(self.known.numbers, np.nan)[ids], np.flatnonzero(ids == len(self.known.texts))
        numbers[new] = parse(pick(texts, new), self.numbers.mark)
        return numbers[column.codes]

    @cached_property
    def dates(self) -> DateFormat | None:
        """The format of most of the column's cells, if they are dates."""
        return DateFormat.of(self.known.texts, self.known.counts, MOSTLY_DATES)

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

    def log_share(self, described: Described, ids: Ints, counts: Ints) -> Floats:
        """The log chance that a correct cell holds each text, given that `counts` other cells do."""
        new = np.log(self.novelty) + described.traits["log_probability"][ids]
        return np.asarray(np.where(counts > 0, np.log(np.maximum(counts - 0.5, 0.5) / (self.size + 1)), new))

    @cached_property
    def near(self) -> NearIndex:
        return NearIndex.of(self.letters)

    def neighbours(self, described: Described, ids: Ints) -> tuple[Ints, Ints]:
        """Pairs of one of `ids` and the id of a text, no rarer, that is spelt nearly the same."""
        if self.novelty > SCATTERED:
            ids = ids[(described.traits["digits"][ids] < 0.6) | (described.traits["layout_share"][ids] < 0.01)]
        if not len(ids):
            return ids, ids
        asked, found = self.near.neighbours(Letters.of(pick(described.texts, ids)), NEIGHBOURS)
        asked = ids[asked]
        keep = (asked != found) & (described.counts[found] >= described.counts[asked]) & (found != self.blank)
        # Among numbers and codes, nearly every text has neighbours that mean nothing.
        counts = described.counts
        lead = self.log_share(described, found, counts[found]) - self.log_share(described, asked, counts[asked] - 1)
        keep &= lead > np.where(np.isnan(described.numbers[asked]), -2, 4)
        return asked[keep], found[keep]

    @cached_property
    def known_neighbours(self) -> tuple[Ints, Ints]:
        ids = np.arange(1, len(self.known.texts))
        return self.neighbours(self.known, ids[ids != self.blank])

    @cached_property
    def originals(self) -> Ints:
        """For each id, that of the much commoner text of which it is probably a misspelling, or its own."""
        known, (asked, found) = self.known, self.known_neighbours
        commoner = known.counts[found] >= 3 * known.counts[asked]
        asked, found = asked[commoner], found[commoner]
        apart = distances(pick(known.texts, asked), pick(known.texts, found))
        odds = self.log_share(known, found, known.counts[found]) - self.log_share(known, asked, known.counts[asked] - 1)
        odds += np.log(max(self.novelty, TYPO_RATE)) + slip_log_probability(apart, known.traits["length"][found])
        best = (ranks(asked, odds) == 0) & (odds > 0) & (apart <= 2)
        originals = np.arange(len(known.texts) + 1)
        originals[asked[best]] = found[best]
        return originals

    @cached_property
    def misspelt(self) -> Ints:
        return np.flatnonzero(self.originals != np.arange(len(self.originals)))


def _form_keys(letters: Letters) -> list[Ints]:
    return [letters.layouts(), letters.shapes(), letters.alphabets(), letters.lengths]


def _describe(
    texts: list[str],
    counts: Ints,
    letters: Letters,
    keys: Sequence[Ints],
    parsed: Floats,
    numbers: Numbers,
    trigrams: Trigrams,
    forms: Sequence[tuple[Tally, Tally]],
) -> Described:
    traits: Features = {}
    own = counts * (letters.lengths > 0)
    for name, key, (rows, values) in zip(_FORMS, keys, forms, strict=True):
        traits[f"{name}_share"] = (rows.get(key) - (own > 0)) / max(rows.counts.sum() - 1, 1)
        traits[f"{name}_peers"] = values.get(key) - 1.0 * (own > 0)

    scored = trigrams.score(letters, np.sqrt(counts))
    worst = np.minimum.reduceat(scored.log_probability, letters.starts)
    at_worst = np.where(scored.log_probability == letters.spread(worst), letters.positions, 0)
    classes, length = letters.classes, np.maximum(letters.lengths, 1)
    log_probability = letters.total(scored.log_probability)
    traits |= numbers.describe(parsed, counts) | {
        "length": letters.lengths,
        "log_probability": log_probability,
        "fluency": log_probability / (letters.lengths + 1),
        "worst_character": worst,
        "rarest_character": np.minimum.reduceat(scored.unigram, letters.starts),
        "rarest_trigram": np.minimum.reduceat(scored.trigram, letters.starts),
        "unseen_trigrams": letters.total(scored.trigram < 0.5),
        "digits": letters.total(classes == DIGIT) / length,
        "letters": letters.total((classes == LOWER) | (classes == UPPER)) / length,
        "foreign": letters.total(classes == FOREIGN),
        "placeholder": np.fromiter(map(placeholder, texts), np.float32, len(texts)),
    }
    traits = {name: trait.astype(np.float32) for name, trait in traits.items()}
    return Described(texts, counts, parsed, keys[1], keys[2], np.maximum.reduceat(at_worst, letters.starts), traits)
