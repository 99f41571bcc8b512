"""How ordinary each text is in its column. A text that was counted is always judged by the other texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cellmend.profile.letters import DIGIT, FOREIGN, LOWER, UPPER, Letters
from cellmend.profile.ngrams import Trigrams
from cellmend.profile.numbers import Numbers, parse
from cellmend.profile.tally import Tally
from cellmend.profile.vocabulary import Vocabulary
from cellmend.table import Floats, Ints
from cellmend.types.placeholders import placeholder

Features = dict[str, NDArray[Any]]

# Texts described at once: few enough for the arrays over their characters to stay in the processor's cache.
BATCH = 4_000


@dataclass(frozen=True, eq=False)
class ValueFeatures:
    """Texts with their count in the column, their number, their shape, and the traits that a model reads.

    `oddest` is the place of each text's least expected character.
    """

    texts: list[str]
    counts: Ints
    numbers: Floats
    shapes: Ints
    oddest: Ints
    traits: Features

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        texts: list[str] = []
        for part in parts:
            texts += part.texts
        arrays = zip(*((part.counts, part.numbers, part.shapes, part.oddest) for part in parts), strict=True)
        counts, numbers, shapes, oddest = map(np.concatenate, arrays)
        traits = {name: np.concatenate([part.traits[name] for part in parts]) for name in parts[0].traits}
        return cls(texts, counts, numbers, shapes, oddest, traits)


class Form(NamedTuple):
    """How often each way of writing occurs: among a column's filled rows, and among its distinct values."""

    rows: Tally
    values: Tally


@dataclass(frozen=True, eq=False)
class Norms:
    """What is usual in a column. `forms` are by layout, shape, alphabet and length."""

    numbers: Numbers
    trigrams: Trigrams
    forms: dict[str, Form]

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> tuple[Self, ValueFeatures]:
        """The norms of a column, and its texts described by them."""
        texts, counts, weights = vocabulary.texts, vocabulary.counts, vocabulary.weights
        letters, (numbers, parsed) = Letters.of(texts), vocabulary.numbers
        filled, keys = letters.lengths > 0, _form_keys(letters)
        forms = {
            name: Form(Tally.gather(key[filled], weights[filled]), Tally.of(key[filled])) for name, key in keys.items()
        }
        # The root keeps a common value from drowning the column, and its misspellings from outvoting it.
        norms = cls(numbers, Trigrams.of(letters, np.sqrt(counts)), forms)
        return norms, norms._describe(texts, counts, weights, letters, keys, parsed)

    def describe(self, texts: list[str]) -> ValueFeatures:
        """Describe one or more texts that were not counted."""
        if len(texts) > BATCH:
            return ValueFeatures.join([self.describe(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)])
        letters, counts = Letters.of(texts), np.zeros(len(texts), np.int64)
        return self._describe(texts, counts, counts, letters, _form_keys(letters), parse(texts, self.numbers.mark))

    def _describe(
        self, texts: list[str], counts: Ints, weights: Ints, letters: Letters, keys: dict[str, Ints], parsed: Floats
    ) -> ValueFeatures:
        traits: Features = {}
        own = (counts > 0) & (letters.lengths > 0)
        for name, (rows, values) in self.forms.items():
            at = rows.find(keys[name])  # Both tallies have the same keys.
            traits[f"{name}_share"] = (rows.at(at) - own * (1 + weights - counts)) / max(rows.counts.sum() - 1, 1)
            traits[f"{name}_other_values"] = values.at(at) - own
        scored = self.trigrams.score(letters, np.sqrt(counts))
        worst = np.minimum.reduceat(scored.log_probability, letters.starts)
        at_worst = np.where(scored.log_probability == letters.spread(worst), letters.positions, 0)
        classes, length = letters.classes, np.maximum(letters.lengths, 1)
        log_probability = letters.total(scored.log_probability)
        traits |= self.numbers.describe(parsed, weights) | {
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
        return ValueFeatures(
            texts, counts, parsed, keys["shape"], np.maximum.reduceat(at_worst, letters.starts), traits
        )


def _form_keys(letters: Letters) -> dict[str, Ints]:
    return {
        "layout": letters.layouts(),
        "shape": letters.shapes(),
        "alphabet": letters.alphabets(),
        "length": letters.lengths,
    }
