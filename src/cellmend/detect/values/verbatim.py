"""Columns that a program reads, in which each character counts: source code, patterns, paths, handles and secrets."""

import re
from collections.abc import Callable
from itertools import islice

from cellmend.detect.context import ColumnContext
from cellmend.types import ColumnSample

# The commonest values, which show what a column holds, and the share of them that must bear its signs.
SURVEYED, MARKED = 50, 0.4

_SOURCE_NAMES = frozenset(("regex", "regexp", "snippet", "sql", "delimiter", "separator", "password", "passphrase"))
_IDENTIFIER_NAMES = _SOURCE_NAMES | {"username", "login", "handle", "slug", "filename", "gene", "token", "lemma"}
# These say so only as the whole header, and not in "Function Room" or "Career Path".
_IDENTIFIER_HEADERS = frozenset(("word", "package", "file", "path", "variable", "symbol"))
_SOURCE = re.compile(r"\w [=!<>]?= \S|[a-z_]{2}\((?!s\))[^()]*\);?$|\\[dsw]|^\^|\][+*]|&&")
_IDENTIFIER = re.compile(r"[/@#~][^\s\d]*[a-z]\S*|\S+\.[a-z]{2,4}|[a-z]{2,}(?:[A-Z][a-z]+)+")


def holds_source(column: ColumnContext) -> bool:
    """Whether spaces and escapes are part of its values."""
    return bool(_SOURCE_NAMES & ColumnSample(column.name, (), ()).name_words) or _marked(column, _SOURCE.search)


def holds_identifiers(column: ColumnContext) -> bool:
    """Whether two of its values that differ in any character may be two things: `/Search` and `/search`."""
    header = ColumnSample(column.name, (), ()).name_words
    named = bool(header & _IDENTIFIER_NAMES) or column.name.lower() in _IDENTIFIER_HEADERS
    return (named and not _marked(column, lambda text: " " in text)) or _marked(column, _IDENTIFIER.fullmatch)


def _marked(column: ColumnContext, sign: Callable[[str], object]) -> bool:
    texts = list(islice(column.counts, SURVEYED))
    return sum(bool(sign(text[:200])) for text in texts) >= max(MARKED * len(texts), 2)
