"""How well a text would fit a column, by its sort, its layout and how often the column holds it."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from cellmend.detect.context import ColumnContext
from cellmend.table import Floats, Ints
from cellmend.types.placeholders import NULL, WORD, placeholder

# A sort of text is foreign to a column below this share of its filled cells, and at home from this share.
FOREIGN, AT_HOME = 0.2, 0.3
# A column is a closed list if fewer than this share of its cells hold a value of their own.
CLOSED = 0.05
# A word belongs to another column if that has it this many times as often, and the column has this many such words.
HOME_LEAD, FEWEST_WORDS = 5, 3
# A column with fewer filled cells shows nothing of what belongs in it.
FEWEST_CELLS = 10
# The texts of a column whose sorts and layouts are counted, from its commonest and from the rest.
SURVEYED = 150
# The chance of one new text of a given layout, and the least chance of a layout or of a blank. Smaller values let one
# cell outweigh the rest of its row.
NEW_TEXT, LEAST_SHARE = 0.002, 0.005

BLANK, NUMBER, WORDS = 0, 1, 2
_SORTS = re.compile(
    r"(\s*)$|([-+(]?[$€£]?[\d.,]*\d[ %)]*)$|([^\d@]*)$|([^@\s]+@\S+)$"
    r"|([\d\W]*\d-[\d\W]*)$|([\d\W]+)$|(\S+)$|(\d.*)|(.+)",
    re.DOTALL,
)
SORTS = _SORTS.groups
_LAYOUT = ((r"[^\W\d_]{4,}(?: [^\W\d_]+)*", "w"), (r"[^\W\d_w]", "a"), (r"\d", "9"), (r"\.9{3,}", ".999"))


def sort_of(text: str) -> int:
    """Blank, number, words, e-mail address, digits with hyphens or with other marks, code, or one of two phrases."""
    found = _SORTS.match(text)
    return (found.lastindex or 1) - 1 if found else BLANK


def sorts_of(texts: Sequence[str]) -> Ints:
    return np.fromiter(map(sort_of, texts), np.int8, len(texts))


def _layout(text: str) -> str:
    for pattern, mark in _LAYOUT:
        text = re.sub(pattern, mark, text)
    return text


@dataclass(frozen=True, eq=False)
class ColumnFit:
    """It describes the column as it was read."""

    column: ColumnContext
    _scores: dict[str, float] = field(default_factory=dict)

    @cached_property
    def counts(self) -> Mapping[str, int]:
        vocabulary = self.column.profile.vocabulary
        return {text: rows for text, rows in zip(vocabulary.texts, vocabulary.counts.tolist(), strict=True) if text}

    @cached_property
    def filled(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def _surveyed(self) -> dict[str, int]:
        step = 1 + len(self.counts) // SURVEYED
        rest = ((text, rows * step) for text, rows in islice(self.counts.items(), SURVEYED, None, step))
        return dict(islice(self.counts.items(), SURVEYED)) | dict(rest)

    @cached_property
    def shares(self) -> Floats:
        """Of each sort, among the filled cells. Where most are placeholders, no sort is foreign or at home."""
        if (
            self.counts
            and placeholder(top := next(iter(self.counts))) in (NULL, WORD)
            and 2 * self.counts[top] > self.filled
        ):
            return np.full(SORTS, FOREIGN)
        rows = np.bincount(sorts_of(list(self._surveyed)), list(self._surveyed.values()), SORTS)
        return np.asarray(rows / max(rows.sum(), 1))

    @cached_property
    def _layouts(self) -> Counter[str]:
        layouts: Counter[str] = Counter()
        for text, rows in self._surveyed.items():
            layouts[_layout(text)] += rows
        return layouts

    @cached_property
    def novelty(self) -> float:
        return (list(self.counts.values()).count(1) + 1) / (self.filled + 2)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words that recur in it, if they are enough to know the column by."""
        common = (
            text for text, rows in islice(self.counts.items(), SURVEYED) if rows >= max(HOME_LEAD, self.filled / 100)
        )
        words = frozenset(text for text in common if sort_of(text) == WORDS and not placeholder(text))
        return words if len(words) >= FEWEST_WORDS else frozenset()

    def foreign(self, text: str) -> bool:
        """Whether the column hardly has texts of this sort. A placeholder may stand anywhere."""
        sort = sort_of(text)
        rare = sort != BLANK and self.filled >= FEWEST_CELLS and self.shares[sort] < FOREIGN
        return bool(rare) and placeholder(text) not in (NULL, WORD)

    def lost_to(self, text: str, other: "ColumnFit") -> bool:
        """Whether a word here is one of another column's, with which this one has little in common."""
        if text not in other.words or other.counts[text] < HOME_LEAD * self.counts.get(text, 1):
            return False
        return self.filled < other.filled / HOME_LEAD or len(self.words & other.words) < len(self.words) / 2

    def takes(self, text: str) -> bool:
        if (sort := sort_of(text)) == BLANK or self.counts.get(text, 0) > 1:
            return not self.foreign(text)
        return bool(self.shares[sort] >= AT_HOME) and (sort != WORDS or self.novelty > CLOSED)

    def score(self, text: str, own: bool) -> float:
        """The log chance of a text in this column. A cell's `own` row does not count."""
        size = self.column.profile.size
        if not text.strip():
            return math.log(max(1 - self.filled / size, LEAST_SHARE))
        if text not in self._scores:
            layout = self._layouts[_layout(text)] / max(self._layouts.total(), 1)
            alike = layout + FOREIGN * self.shares[sort_of(text)] + LEAST_SHARE
            self._scores[text] = max(self.novelty, CLOSED) * alike * NEW_TEXT * max(self.filled / size, LEAST_SHARE)
        return math.log(max(self.counts.get(text, 0) - own, 0) / size + self._scores[text])
