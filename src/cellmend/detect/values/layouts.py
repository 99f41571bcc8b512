"""Codes whose characters fit the column's pattern, and whose spaces and marks do not: `PROJ B009`."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.table import Fix
from cellmend.types import TextType
from cellmend.types.postcode import PostcodeType
from cellmend.wording import quote

# Marks vary for good reasons, so a layout needs this share of the values with its characters, and this many of them.
CLEAR_MAJORITY, FEWEST_VALUES = 0.7, 8
# It also needs this share of all the values, or the column holds phrases and not codes.
SHARE_OF_COLUMN = 0.05
# Above the first number of distinct codes for each row they name rows, and below the second they form a list.
UNIQUE, RECURRING = 0.8, 0.2
# The values that are surveyed, and the first of them that must show a code.
SURVEYED, SCREENED = 2_000, 30
# A mark between digits may make a number or a range, unless the code has this many digits.
FEWEST_DIGITS = 7

_CLASSES = str.maketrans(string.digits + string.ascii_letters, "9" * 10 + "a" * 26 + "A" * 26)
_NO_MARKS = str.maketrans("", "", " -_./:")
_CODE = re.compile(r"(?=.*9)(?=.{4,40}$)[9Aa]+(?:[ _./:-]{1,3}[9Aa]+)*")
_RUNS = re.compile(r"[9Aa]+")


@dataclass(frozen=True)
class Layouts:
    name: str = "layouts"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            coded = isinstance(column.type, TextType | PostcodeType) and len(column.counts) > FEWEST_VALUES
            if coded and (usual := _usual_layouts(column)):
                yield ValueCheck(column.position, partial(_signals, column, usual))


def _keys(layout: str) -> tuple[str, str]:
    """Its characters, and its groups of them. Where codes are grouped in several ways, each way has its own marks."""
    return layout.translate(_NO_MARKS), "|".join(["", *_RUNS.findall(layout)])


def _usual_layouts(column: ColumnContext) -> dict[str, tuple[str, str]]:
    """For each of the `_keys` that has one: its layout, and a text in it."""
    if not any(_CODE.fullmatch(text.translate(_CLASSES)) for text in islice(column.counts, SCREENED)):
        return {}
    texts = list(column.counts)[:: 1 + len(column.counts) // SURVEYED]
    layouts = [text.translate(_CLASSES) for text in texts]
    examples, seen = dict(zip(layouts, texts, strict=True)), defaultdict[str, Counter[str]](Counter)
    for layout, count in Counter(layouts).items():
        if _CODE.fullmatch(layout) and not (" " in layout and "Aa" in layout):  # Not an address or another phrase.
            for key in _keys(layout):
                seen[key][layout] = count
    return {
        key: (layout, examples[layout])
        for key, counts in seen.items()
        for layout, count in counts.most_common(1)
        if count >= max(CLEAR_MAJORITY * counts.total(), FEWEST_VALUES, SHARE_OF_COLUMN * len(texts))
    }


def _signals(column: ColumnContext, usual: Mapping[str, tuple[str, str]], texts: Sequence[str]) -> dict[str, Signal]:
    layouts = [text.translate(_CLASSES) for text in texts]
    odd = {
        own: (evidence, *found)
        for own in set(layouts)
        if (found := next(filter(None, map(usual.get, _keys(own))), None)) and (evidence := _evidence(own, found[0]))
    }
    signals = {}
    for text, own in zip(texts, layouts, strict=True) if odd else ():
        if own in odd:
            evidence, layout, example = odd[own]
            characters = iter(text.translate(_NO_MARKS))
            new = "".join(next(characters) if mark in "9Aa" else mark for mark in layout)
            # Where each row has a code of its own, two that differ in their marks alone may be two codes.
            if new in column.counts and len(column.counts) > UNIQUE * column.filled:
                evidence = "taken"
            # Where codes recur, one that no row has is no better than the text itself.
            if new not in column.counts and len(column.counts) < RECURRING * column.filled:
                continue
            sure = evidence in ("marks", "grouping")
            fix = Fix(f"layout-{evidence}", "Write", "code", "in the column's usual layout")
            reason = f"codes like this one are usually laid out like {quote(example)}"
            signals[text] = Signal("format", reason, new, "respelling" if sure else "replacement", fix, evidence)
    return signals


def _evidence(own: str, usual: str) -> str | None:
    """How two layouts of the same characters differ, if they can be taken for one."""
    if own == usual or not _CODE.fullmatch(own):
        return None
    mine, theirs = (set(accumulate(map(len, _RUNS.findall(each)))) for each in (own, usual))
    content = own.translate(_NO_MARKS)
    # A mark between a letter and a digit parts nothing that was not apart already.
    idle = {at for at in range(1, len(content)) if (content[at - 1] == "9") != (content[at] == "9")}
    if not (mine - idle <= theirs or theirs - idle <= mine):
        return None
    between_digits = [re.findall(r"(?<=9)[^9Aa]+(?=9)", each) for each in (own, usual)]
    if between_digits[0] != between_digits[1] and (mine != theirs or len(mine) < 3):
        new_cut = bool(mine - idle - theirs)
        decimal = any(marks in (["."], [":"], ["/"]) for marks in between_digits)
        if new_cut or decimal or content.count("9") < FEWEST_DIGITS:
            return "digits" if len(theirs) > 1 and not new_cut else None
    return "marks" if mine == theirs else "grouping"
