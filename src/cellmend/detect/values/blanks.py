"""Placeholders for a missing value: printed nulls, marks such as `n/a`, and sentinel dates and numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.table import Fix
from cellmend.types import TextType
from cellmend.types.placeholders import DATE, NULL, NUMBER, WORD, placeholder
from cellmend.wording import quote

# The commonest values, which show what a column holds. More is slower on wide tables.
SURVEYED = 200
# With this many spellings of nothing, a column has no convention. With two, `-` may be zero and `n/a` unknown.
SEVERAL = 3
# A sentinel in more of a column's filled cells than this is how that column says "none".
MOST_SHARE = 0.25
# A sentinel number lies this many times the range of all the others beyond them, and these are at least so many.
BEYOND, LEAST_NUMBERS = 3.0, 10
# With a smaller share of distinct values a column holds categories, of which "N/A" may be one.
NAMES = 0.3

# These say something of their own: zero, a refusal, a plan, a tick.
_ANSWER = re.compile(r"none|nil|nat|unknown|unk|empty|blank|missing|tbd|not applicable|not known|undefined|[x*# ]+")
_DIGIT_FIRST = re.compile(r"[^\w]{0,2}\d")
_NEW_YEAR = re.compile(r"01-01|01[/.]01|\b1/1/")

_NULLS = Fix("nulls", "Blank", "null")
_PLACEHOLDERS = Fix("blanks", "Blank", "placeholder")
_SENTINELS = Fix("sentinels", "Blank", "sentinel")


@dataclass(frozen=True, eq=False)
class ColumnBlanks:
    column: ColumnContext

    @cached_property
    def kinds(self) -> dict[str, int]:
        """The kind of each placeholder that was read."""
        known = self.column.profile.known
        kinds = known.traits["placeholder"]
        return {known.texts[at]: int(kinds[at]) for at in np.flatnonzero(kinds).tolist()}

    @cached_property
    def values(self) -> list[str]:
        return list(islice((text for text in self.column.counts if placeholder(text) not in (NULL, WORD)), SURVEYED))

    @cached_property
    def figures(self) -> bool:
        """Whether it holds numbers, dates or the like, among which a word is no value."""
        return sum(bool(_DIGIT_FIRST.match(text)) for text in self.values) > 0.9 * len(self.values)

    @cached_property
    def names(self) -> bool:
        rows = sum(map(self.column.counts.__getitem__, self.values))
        return len(self.column.counts) > SURVEYED or len(self.values) > max(NAMES * rows, SEVERAL)

    @cached_property
    def spellings(self) -> int:
        """How many ways it has to write nothing."""
        texts = {text.strip() for text in self.kinds} & self.column.counts.keys()
        return sum(placeholder(text) in (NULL, WORD) and not self.is_value(text) for text in texts)

    def is_value(self, text: str) -> bool:
        """Whether a text that looks like a placeholder means something in this column."""
        if _ANSWER.fullmatch(text.lower()):
            return not (text == "None" and self.figures)
        if self.figures:
            return False
        if not isinstance(self.column.type, TextType) and self.column.type.read(text):
            return True
        if text.isalpha():  # NA among codes, Nan and Null among names, null among genotypes.
            alike = sum(_style(each) == _style(text) for each in self.values)
            return text not in ("NaN", "NULL") and alike > 0
        # A dash among other signs is one of them.
        return len(text) <= 2 and any(len(each) <= 2 and not each.isalnum() for each in self.values)

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        counted = self.column.profile.vocabulary.index
        kinds = {text: placeholder(text) for text in texts if text in self.kinds or text not in counted}
        found = {text: self.signal(text, kind) for text, kind in kinds.items() if kind}
        found |= {zero: self.sentinel_number(zero) for zero in ("0", "0.0") if zero in texts}
        return {text: signal for text, signal in found.items() if signal and text not in (self.column.reference or ())}

    def signal(self, text: str, kind: int) -> Signal | None:
        if kind == NUMBER:
            return self.sentinel_number(text)
        if kind == DATE:
            return self.sentinel_date(text)
        if self.is_value(text):
            return None
        surname = text == "NULL" and self.names and all(each.isupper() and each.isalpha() for each in self.values)
        if kind == NULL and not text.endswith(("!", "?")) and not (surname and self.values):
            reason = f"{quote(text)} is how a program prints a missing value"
            return Signal("missing", reason, "", "respelling", _NULLS, "printed")
        if not self.values:
            return None
        among = "figures" if self.figures else "names" if self.names else "categories"
        evidence = f"{'several' if self.spellings >= SEVERAL else 'one'} among {among}"
        return Signal("missing", f"{quote(text)} stands for a missing value", "", "respelling", _PLACEHOLDERS, evidence)

    def sentinel_date(self, text: str) -> Signal | None:
        # In a column that names each year by its first day, 1900 and 1970 are years like any other.
        yearly = sum(bool(_NEW_YEAR.search(each)) for each in self.values) > len(self.values) / 2
        if self.is_common(text) or (yearly and re.search("1900|1970", text)):
            return None
        # Among other dates of its decade, the first day of 1970 is somebody's birthday.
        if (year := re.search("190|197", text)) and any(
            re.search(rf"\b{year[0]}\d\b", each) for each in self.values if not placeholder(each)
        ):
            return None
        reason = f"{quote(text)} is a date that programs write when they have none"
        return Signal("missing", reason, "", "replacement", _SENTINELS, "date")

    def sentinel_number(self, text: str) -> Signal | None:
        numbers = self.column.profile.numbers
        if not numbers.throughout or self.is_common(text):
            return None
        number = float(text.replace(",", "."))
        if len(others := numbers.ordered[numbers.ordered != number]) < LEAST_NUMBERS:
            return None
        low, high = others[len(others) // 200], others[-1 - len(others) // 200]
        if not max(low - number, number - high) > BEYOND * (high - low) > 0:
            return None
        reason = f"{quote(text)} looks like a code for no value: nearly all others run from {low:.6g} to {high:.6g}"
        return Signal("missing", reason, "", "replacement", _SENTINELS, "number")

    def is_common(self, text: str) -> bool:
        return self.column.counts.get(text, 0) > MOST_SHARE * self.column.filled


def _style(text: str) -> tuple[bool, bool, bool, bool]:
    return text.isupper(), text.islower(), text[0].isupper(), len(text) <= 2


class Blanks:
    name = "blanks"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            yield ValueCheck(column.position, ColumnBlanks(column).signals)
