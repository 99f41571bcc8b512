"""Whether a conversion only respells a text."""

import re

from cellmend.detect.conversions.converters import LONG_CODE, TOKEN, without_accents
from cellmend.types import ColumnType, TextType

# Marks that only separate or group. Any other, such as the `+` of `A+`, may mean something.
_SEPARATORS = " .,'-_/()"
_DECIMAL = re.compile(r"\d[.,]\d")
_AMOUNT = re.compile(r"\W*\d+([.,]\d+)*\W*")


def keeps_meaning(kind: ColumnType, text: str, new: str) -> bool:
    """Where the column's type cannot tell, they must differ in case, accents, separators or leading zeros alone.

    >>> pairs = [("5551234567", "(555) 123-4567"), ("Évry", "EVRY"), ("(79.96)", "79.96"), ("A-", "A"), ("12B", "12")]
    >>> [keeps_meaning(TextType(), *pair) for pair in pairs]
    [True, True, False, False, False]
    """
    before, after = ({parse.meaning for parse in kind.read(each)} for each in (text, new))
    if before and after and not isinstance(kind, TextType):
        return len(before) == 1 and before == after
    if text.isdigit() and new.isdigit():
        return text.lstrip("0") == new.lstrip("0")
    if any(_AMOUNT.fullmatch(each) and not each.isdigit() for each in (text, new)):
        return False
    digits = re.findall(r"\d+", text)
    if len("".join(digits)) < LONG_CODE and digits != re.findall(r"\d+", new) and _DECIMAL.search(f"{text} {new}"):
        return False
    return _content(text) == _content(new)


def words(text: str) -> list[str]:
    return TOKEN.findall(without_accents(text).casefold())


def _content(text: str) -> tuple[str, bool, bool]:
    """A dash at either end is a sign or a grade, and no separator."""
    kept = "".join(each for each in without_accents(text).casefold() if each not in _SEPARATORS)
    return kept, text.startswith("-"), text.endswith("-")
