"""A code of a fixed layout with a stray character inside it: `KLM-12#3456` among `KLM-123456`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.profile.letters import layout
from cellmend.table import Fix
from cellmend.types import TextType
from cellmend.wording import quote

# A column has a fixed layout if this share of this many of its values have it, and at least this many do.
USUAL_SHARE, SURVEYED, LEAST_VALUES = 0.7, 200, 8
# The least share of digits among its characters.
DIGITS = 0.3

FIX = Fix("stray-characters", "Drop a stray character from", "code")
# Inside a code: a symbol that joins no parts, or a small letter between two digits.
_STRAY = re.compile(r"(?<=[^\W_])[#*~^|@!$%?;=](?=[^\W_])|(?<=\d)[a-z](?=\d)")


class StrayCharacters:
    name = "stray_characters"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            if isinstance(column.type, TextType) and column.profile.summary["digits"] >= DIGITS:
                layouts = Counter(map(layout, islice(column.counts, SURVEYED)))
                usual, values = max(layouts.items(), key=lambda each: each[1], default=("", 0))
                if values >= max(USUAL_SHARE * layouts.total(), LEAST_VALUES) and "a" not in usual:
                    yield ValueCheck(column.position, partial(_signals, column, usual))


def _signals(column: ColumnContext, usual: str, texts: Sequence[str]) -> dict[str, Signal]:
    found = {}
    for text in (text for text in texts if len(text) == len(usual) + 1):
        if (stray := _STRAY.search(text)) and layout(mended := text[: stray.start()] + text[stray.end() :]) == usual:
            reason = f"without its {quote(stray[0])} it is written like most codes in {column.name}"
            evidence = "letter" if stray[0].isalpha() else "symbol"
            found[text] = Signal("typo", reason, mended, "replacement", FIX, evidence)
    return found
