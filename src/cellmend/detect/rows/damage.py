"""The ways in which a spreadsheet destroys a code. Each says what is left of an intact one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from itertools import islice
from typing import Protocol, Self

from cellmend.detect.context import ColumnContext
from cellmend.types import TextType
from cellmend.types.postcode import PostcodeType

# The share of a column's texts that must be intact codes. In a column of fewer, numbers and dates may be meant.
INTACT = 0.5
# Codes have one width if this share of the texts has it, and are padded if this share of those begins with a zero.
ONE_WIDTH, PADDED = 0.6, 0.01
# No more zeros than this are put back. A much shorter number is something else.
MOST_LOST = 3
# A spreadsheet shows at most this many digits of a long number.
SHOWN_DIGITS = 7
# The commonest texts, which show whether a column is of codes.
SCREENED = 100

_ROUNDED = re.compile(r"^[1-9](?:[.,]\d{1,6})?E\+[1-3]\d$", re.MULTILINE | re.IGNORECASE)
_LONG_CODE = re.compile(r"\d{9,}|\d+[Ee]\d\d?")
_DAY_MONTH = re.compile(r"^(?:(\d\d?)(?:-|\. ?)([^\W\d_]{3,5})\.?|([^\W\d_]{3,5})\.?-(\d\d))$", re.MULTILINE)
_NAME_NUMBER = re.compile(r"([A-Za-z]{3,9})[ -]?(\d\d?)")
_TWO_NUMBERS = re.compile(r"(\d\d?)[-/](\d\d?)")


class Damage(Protocol):
    """`cause` begins a reason, and `effect` describes a fix. It is `exact` if few values leave the same remains."""

    name: str
    cause: str
    effect: str
    exact: bool

    @classmethod
    def of(cls, column: ColumnContext, texts: Sequence[str], joined: str) -> Self | None:
        """The damage, if a column with these texts is open to it. `joined` has one text on each line."""

    def shows(self, text: str) -> bool:
        """Whether a text looks damaged in this way."""

    def key(self, damaged: str) -> str:
        """What a damaged text keeps of its value, as `remains` gives it."""

    def remains(self, intact: str) -> Iterable[str]:
        """What the damage could leave of a text."""


class Rounded:
    name, exact = "rounded", False
    cause, effect = "a spreadsheet rounded this code", "a spreadsheet rounded"

    @classmethod
    def of(cls, column: ColumnContext, texts: Sequence[str], joined: str) -> Self | None:
        if "E+" not in joined and "e+" not in joined:
            return None
        intact = [text for text in texts if not _ROUNDED.fullmatch(text)]
        widths = Counter(len(text) for text in intact if _LONG_CODE.fullmatch(text))
        # Amounts differ in length, and codes do not.
        coded = sum(count for _, count in widths.most_common(2)) > ONE_WIDTH * len(intact)
        return cls() if coded or (isinstance(column.type, TextType) and len(intact) > INTACT * len(texts)) else None

    def shows(self, text: str) -> bool:
        return bool(_ROUNDED.fullmatch(text))

    def key(self, damaged: str) -> str:
        return str(Decimal(damaged.replace(",", ".")).normalize())

    def remains(self, intact: str) -> Iterable[str]:
        digits = range(3, SHOWN_DIGITS + 1) if _LONG_CODE.fullmatch(intact) else ()
        return {str(Context(each, ROUND_HALF_UP).create_decimal(intact).normalize()) for each in digits}


@cache
def _months() -> dict[str, int]:
    """Month names and their beginnings, in the languages in which spreadsheets are most used."""
    from babel.dates import get_month_names

    months = {"mrz": 3}  # As Excel writes März.
    for language in ("nl", "pt", "it", "es", "fr", "de", "en"):
        for number, name in get_month_names("wide", locale=language).items():
            months |= {name.casefold()[:length]: number for length in range(3, len(name) + 1)}
    return months


def _as_date(text: str) -> str | None:
    if found := _DAY_MONTH.fullmatch(text):
        month = _months().get((found[2] or found[3]).casefold())
        return f"{month}/{int(found[1] or found[4])}" if month else None
    return None


class Dated:
    name, exact = "dated", True
    cause, effect = "a spreadsheet took this code for a date", "a spreadsheet took for dates"

    @classmethod
    def of(cls, column: ColumnContext, texts: Sequence[str], joined: str) -> Self | None:
        if not isinstance(column.type, TextType) or not (found := [each[0] for each in _DAY_MONTH.finditer(joined)]):
            return None
        others = [text for text in islice(texts, SCREENED) if not _DAY_MONTH.fullmatch(text)]
        codes = sum(" " not in text and (text.isupper() or bool(_TWO_NUMBERS.fullmatch(text))) for text in others)
        return cls() if codes > INTACT * len(others) and any(map(cls().shows, found)) else None

    def shows(self, text: str) -> bool:
        """A code such as `DEC-10` is in capitals, and a spreadsheet's dates are not."""
        return not text.isupper() and _as_date(text) is not None

    def key(self, damaged: str) -> str:
        return _as_date(damaged) or ""

    def remains(self, intact: str) -> Iterable[str]:
        if (found := _NAME_NUMBER.fullmatch(intact)) and (month := _months().get(found[1].casefold())):
            return [f"{month}/{int(found[2])}"]
        if found := _TWO_NUMBERS.fullmatch(intact):
            one, other = map(int, found.groups())
            return {f"{one}/{other}", f"{other}/{one}"}
        return ()


@dataclass
class LostZeros:
    width: int
    name: str = "zeros"
    exact: bool = True
    cause: str = "its leading zeros seem lost"
    effect: str = "lost leading zeros"

    @classmethod
    def of(cls, column: ColumnContext, texts: Sequence[str], joined: str) -> Self | None:
        padded = Counter(map(len, re.findall(r"^0[0-9]{2,}$", joined, re.MULTILINE)))
        if not padded:
            return None
        (width, zeros), widths = padded.most_common(1)[0], Counter(len(text) for text in texts if text.isdigit())
        fixed = widths[width] >= (INTACT if isinstance(column.type, PostcodeType) else ONE_WIDTH) * len(texts)
        return cls(width) if fixed and zeros >= PADDED * widths[width] else None

    def shows(self, text: str) -> bool:
        return max(self.width - MOST_LOST, 2) <= len(text) < self.width and text.isdigit() and text[0] != "0"

    def key(self, damaged: str) -> str:
        return damaged

    def remains(self, intact: str) -> Iterable[str]:
        return [intact.lstrip("0")] if len(intact) == self.width and intact[0] == "0" else ()


DAMAGES: tuple[type[Damage], ...] = (Rounded, Dated, LostZeros)
