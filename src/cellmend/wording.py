"""Values and counts as they read in a reason, a note or a summary."""

import re
import zlib
from collections.abc import Iterable, Mapping

from cellmend.errors import shown

LONGEST_SLUG = 24


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('x') else 's'}"


def quote(text: str) -> str:
    """A value as a reason shows it.

    >>> quote(""), quote("Lyon")
    ('a blank', "'Lyon'")
    """
    return shown(text) if text else "a blank"


def change(before: str | None, after: str | None) -> str:
    """A value, and its suggestion if it has one."""
    return " -> ".join(shown(side) if side else "blank" for side in (before or "", after) if side is not None)


def changes(examples: Iterable[Mapping[str, str]]) -> str:
    """The examples of a fix.

    >>> changes([{"before": "Lyno", "after": "Lyon"}, {"before": "n/a", "after": ""}])
    "'Lyno' -> 'Lyon', 'n/a' -> blank"
    """
    return ", ".join(change(each["before"], each["after"]) for each in examples)


def rows_have(count: int) -> str:
    return "1 row has" if count == 1 else f"{count:,} rows have"


def slug(text: str) -> str:
    """A name or a value as part of a fix's id: short, safe to type in a shell, and different for different texts.

    >>> slug("paid"), slug("Due date"), slug("W/F")
    ('paid', 'Due-date', 'W-F~1b113d')
    """
    if len(text) <= LONGEST_SLUG and re.fullmatch(r"\w+( \w+)*", text):
        return text.replace(" ", "-")
    words = "-".join(re.findall(r"\w+", text))[:LONGEST_SLUG] or "_"
    return f"{words}~{zlib.crc32(text.encode('utf-8', 'replace')) >> 8:06x}"
