"""The words of a table, counted once for each distinct value so that a misspelling gains nothing by repeating."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import compress, filterfalse
from math import log, nan
from typing import NamedTuple, Self

from cellmend.profile.letters import LONGEST, Letters
from cellmend.profile.lexicon import english
from cellmend.profile.near import NearIndex, distances

WORD = re.compile(r"[^\W\d_]+")
_ASCII_WORDS = bytes(byte | 32 if bytes([byte]).isalpha() else 32 for byte in range(256))
# How a word's chance is shared between its column, the rest of the table, the lexicon and being new.
COLUMN, TABLE, LEXICON, NEW = 0.6, 0.15, 0.15, 0.1
# A new word is spelt from about this many letters, equally likely.
LETTERS = 14
# With a smaller share of its words in the lexicon, a column holds codes, which have no spelling.
NO_WORDS = 0.03
MOST_INDEXED = 100_000


def words_of(*texts: str) -> list[str]:
    """The words of some texts in lower case, as far as a long text is profiled."""
    joined = texts[0][:LONGEST] if len(texts) == 1 else "\n".join([text[:LONGEST] for text in texts])
    if joined.isascii():  # The same words, several times sooner.
        return joined.encode().translate(_ASCII_WORDS).decode().split()
    return WORD.findall(joined.lower())


class Respelling(NamedTuple):
    """A likelier word, and the log of how much likelier."""

    word: str
    gain: float


@dataclass(frozen=True, eq=False)
class Words:
    """Counts of lower-cased words for each column and for the table."""

    columns: tuple[Counter[str], ...]
    table: Counter[str]

    @classmethod
    def of(cls, columns: Iterable[Sequence[str]]) -> Self:
        counted = tuple(Counter(words_of(*texts)) for texts in columns)
        table: Counter[str] = Counter()
        for counts in counted:
            table.update(counts)
        return cls(counted, table)

    @cached_property
    def totals(self) -> list[int]:
        return [counts.total() + 20 for counts in (*self.columns, self.table)]

    @cached_property
    def repeated(self) -> list[str]:
        return [word for word, count in self.table.most_common(MOST_INDEXED) if count > 1]

    @cached_property
    def near(self) -> NearIndex:
        return NearIndex.of(Letters.of(self.repeated))

    def log_share(self, word: str, column: int, own: int = 0) -> float:
        """The log chance of a word in a column, with `own` of its occurrences there left out."""
        return log(
            COLUMN * max(self.columns[column].get(word, 0) - own, 0) / self.totals[column]
            + TABLE * max(self.table.get(word, 0) - own, 0) / self.totals[-1]
            + LEXICON * english().shares.get(word, 0.0)
            + NEW * LETTERS ** -min(len(word) + 1, 40)
        )

    def familiarity(self, text: str, column: int, own: int) -> tuple[float, float, float]:
        """Of a text's words: the share in the lexicon, the number in no other value either, and the least log share."""
        words = words_of(text)
        if not words:
            return nan, nan, nan
        unlisted = list(filterfalse(english().shares.__contains__, words))
        rarest = min(unlisted or words, key=self.table.__getitem__)
        strange = sum(self.table[word] <= own for word in unlisted)
        return 1 - len(unlisted) / len(words), strange, self.log_share(rarest, column, own)

    @cached_property
    def usual_familiarity(self) -> list[tuple[float, float]]:
        """For each column: the share of its words that are in the lexicon, and the share found nowhere else."""
        shares = []
        for counts in self.columns:
            unlisted, total = list(filterfalse(english().shares.__contains__, counts)), counts.total() + 1
            alone = sum(self.table[word] == 1 for word in unlisted)
            shares.append((1 - sum(map(counts.__getitem__, unlisted)) / total, alone / total))
        return shares

    def respell(self, words: list[str], column: int) -> dict[str, Respelling]:
        """For each word that has one, the likeliest word one slip away, in the table or the lexicon."""
        letters, lexicon = Letters.of(words), english()
        pairs = [
            (words[asked], listed[found])
            for listed, index in ((self.repeated, self.near), (lexicon.words, lexicon.near))
            for asked, found in zip(*(ids.tolist() for ids in index.neighbours(letters, 4)), strict=True)
        ]
        apart = distances([word for word, _ in pairs], [other for _, other in pairs])
        best: dict[str, Respelling] = {}
        share = cache(partial(self.log_share, column=column))
        for word, other in compress(pairs, (apart == 1).tolist()):
            gain = share(other) - share(word, own=1)
            if word not in best or gain > best[word].gain:
                best[word] = Respelling(other, gain)
        return best


def cased_like(word: str, model: str) -> str:
    """Write a lower-cased word in the case of another, which may be mistyped.

    >>> cased_like("forest", "oFrest"), cased_like("oak", "OKA")
    ('Forest', 'OAK')
    """
    capitals = sum(map(str.isupper, model))
    return word.upper() if capitals > max(len(model) / 2, 1) else word.capitalize() if capitals else word
