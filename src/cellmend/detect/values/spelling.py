"""Slips in values that have no commoner twin: misspelt words, values cut short, and strays in short columns."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.detect.values.clusters import holds_words
from cellmend.detect.values.misspellings import SHORT_COLUMN, MisspeltWords
from cellmend.detect.values.verbatim import holds_identifiers
from cellmend.profile.lexicon import english
from cellmend.profile.words import WORD
from cellmend.table import Fix
from cellmend.types import placeholders
from cellmend.wording import quote

# A shorter text is too seldom cut short to be tried.
SHORTEST_CUT = 12
# A stray needs this many values to differ from, and they must be distinct in this share of the rows.
FEWEST_VALUES, DISTINCT = 4, 0.7

_SORTS = {
    "an e-mail address": re.compile(r"[^\s@]+@[^\s@]+\.\w+"),
    "a web address": re.compile(r"(https?://|www\.)\S+", re.IGNORECASE),
    "a date": re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2})([ T]\d\d?:\d\d\S*( ?[AP]M)?)?"),
    "a number": re.compile(r"[-+$€£(]{0,2}\d[\d,]*(\.\d+)?[%)]?"),
    "a measure": re.compile(r"\d[\d,.]* ?[^\W\d_]{1,3}\.?"),
    "words": re.compile(r"[^\d@]*[^\W\d_]{3}[^\d@]*"),
    "a code": re.compile(r"(?=\S*\d)\S{4,}"),
}
# These may stand for nearly anything, and a plain number may stand for them.
_LOOSE = ("a code", "a measure")
_FILLER = re.compile(r"test|x{3,}|asdf\w*|dummy|placeholder|to ?do|tb[acd]|unknown|missing|empty|blank|undefined")


@dataclass(frozen=True, eq=False)
class Truncations:
    """A value that stops in the middle of a word where another goes on. The whole one is right however rare."""

    column: ColumnContext

    @cached_property
    def _ordered(self) -> list[str]:
        return sorted(text for text in self.column.counts if len(text) > SHORTEST_CUT)

    @cached_property
    def _lengths(self) -> Counter[int]:
        return Counter(map(len, self.column.counts))

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        ordered, found = self._ordered, {}
        for text in texts if ordered else ():
            at = bisect_right(ordered, text) if len(text) >= SHORTEST_CUT else len(ordered)
            if at < len(ordered) and ordered[at].startswith(text) and text[-1].isalpha():
                alone = at + 1 == len(ordered) or not ordered[at + 1].startswith(text)
                if alone and (signal := self._signal(text, ordered[at])):
                    found[text] = signal
        return found

    def _signal(self, text: str, whole: str) -> Signal | None:
        rest, stump, listed = WORD.match(whole, len(text)), WORD.findall(text)[-1].lower(), english().shares
        if not rest or stump + rest[0].lower() not in listed or stump in listed:
            return None
        # Many values of exactly this length show the width at which a program cut them.
        cut_here = self._lengths[len(text)] > 3 * (self._lengths[len(text) + 1] + 1)
        if not (len(stump) > 4 or cut_here) or rest[0].lower() in ("s", "a", "e"):
            return None
        reason = f"it stops in the middle of a word of {quote(whole)}"
        # Only the word is certain. What follows it may differ from row to row.
        if rest.end() == len(whole) and " " in text:
            return Signal("typo", reason, whole, "correction", Fix("cut-words", "Complete", "value"), "cut word")
        return Signal("typo", reason, whole, "replacement", Fix("cut-values", "Complete", "value"), "cut value")


def _sort(text: str) -> str | None:
    return next((sort for sort, pattern in _SORTS.items() if len(text) < 200 and pattern.fullmatch(text)), None)


def _is_stray(sort: str | None, usual: str) -> bool:
    return sort not in (None, usual, *_LOOSE) and not (sort == "a number" and usual in _LOOSE)


@dataclass(frozen=True, eq=False)
class Strays:
    """In a short column of distinct values: a filler, or the one value of another sort."""

    column: ColumnContext

    @cached_property
    def _usual(self) -> str | None:
        """The sort of all values but one."""
        sorts = Counter(_sort(text) for text in self.column.counts if not placeholders.placeholder(text))
        sort, values = [*sorts.most_common(1), (None, 0)][0]
        return sort if values >= max(sorts.total() - 1, FEWEST_VALUES) else None

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        found, usual = {}, self._usual
        fillers = [text for text in texts if _FILLER.fullmatch(text.lower())]
        for text in texts:
            if text in fillers and len(fillers) == 1 and usual:
                # Among a few single words, "Unknown" is the last of the categories.
                evidence = "filler among words" if usual == "words" and text.istitle() else "filler"
                reason = f"{quote(text)} stands where a value is missing"
                found[text] = Signal("missing", reason, "", "replacement", Fix("fillers", "Blank", "filler"), evidence)
            elif usual and not placeholders.placeholder(text) and _is_stray(sort := _sort(text), usual):
                evidence = "number among words" if usual == "words" and len(text) <= len("1984") else "another sort"
                found[text] = Signal("outlier", f"it is {sort}, and each other value is {usual}", evidence=evidence)
        return found


class Spelling:
    name = "spelling"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            if holds_words(column) and not holds_identifiers(column):
                yield ValueCheck(column.position, Truncations(column).signals)
                yield ValueCheck(column.position, MisspeltWords(column, table.profile).signals)
            short = column.filled <= SHORT_COLUMN and len(column.counts) > max(DISTINCT * column.filled, FEWEST_VALUES)
            if short and column.reference is None:
                yield ValueCheck(column.position, Strays(column).signals)
