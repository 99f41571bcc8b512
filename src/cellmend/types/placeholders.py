"""Texts that people and programs write where they have no value."""

import re

# What a program prints for a null. Unlike "NA" or "None", none of these is also a name or a category.
_PRINTED_NULL = re.compile(
    r"<null>|\(null\)|\[null\]|null|\\n|<na>|<nil>|#n/[adb]|#nv|#(value|ref|div/0|num|null)!|#name\?|undefined"
)
_NO_VALUE = re.compile(
    r"n/?a|n\.a\.?|nan|nat|nil|none|missing|unknown|unk|empty|blank|\(blank\)|tbd|not (available|applicable|known)"
    r"|no data|n\\a|k\. ?a\.|[-–—?*.#_/x ]+"
)
_SENTINEL_NUMBER = re.compile(r"-?9{3,}([.,][09]+)?|-(1|99?)([.,]0+)?|(?P<digit>\d)(?P=digit){6,}")
# Day zero of spreadsheets, of SQL Server and of Unix, and the ends of the calendar.
_SENTINEL_DATE = re.compile(
    r"(1899[-/]12[-/]3[01]|(12[-/]3[01]|3[01][-/.]12)[-/.](1899|9999)|(1900|1970|0001|1753)[-/]01[-/]01"
    r"|0?1[-/.]0?1[-/.](1900|1970|0001)|0000[-/]00[-/]00|9999[-/]12[-/]31)([ t]0?0:00\S*)?"
)
_ANY = re.compile(
    "|".join(
        f"(?P<{name}>{pattern.pattern})"
        for name, pattern in (("null", _PRINTED_NULL), ("word", _NO_VALUE), ("date", _SENTINEL_DATE))
    )
)
_LONGEST = 30

NULL, WORD, DATE, NUMBER = 1, 2, 3, 4
_KINDS = {"null": NULL, "word": WORD, "date": DATE}


def placeholder(text: str) -> int:
    """Which kind of placeholder a text could be, or 0. Whether it is one depends on its column.

    >>> [placeholder(text) for text in ("<Null>", "n/a", "1899/12/30", "-9999", "Nantes")]
    [1, 2, 3, 4, 0]
    """
    if len(text) > _LONGEST:
        return 0
    if found := _ANY.fullmatch(text.lower()):
        return _KINDS[found.lastgroup or ""]
    return NUMBER if _SENTINEL_NUMBER.fullmatch(text) else 0
