"""Shares of a sampled column, by which a type recognises the column and finds its form."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from cellmend.types.protocol import ColumnSample, ColumnType

# The share of rows that must look like a type, where the column's name hints at it and where it does not.
HINTED_SHARE, UNHINTED_SHARE = 0.6, 0.8
# A form is the column's if this share of the rows has it. Lower rewrites columns that have no convention.
CLEAR_SHARE = 0.6
# The commonest texts, of which one must match before the rest are tried.
SCREENED = 8


def matching(sample: ColumnSample, pattern: re.Pattern[str], hinted: bool) -> dict[str, int]:
    """The rows of the texts that match a pattern, or nothing if they are too few to give the column its type."""
    if not any(map(pattern.fullmatch, (*sample.texts[:SCREENED], *sample.texts[-SCREENED:]))):
        return {}
    rows = {text: count for text, count in zip(sample.texts, sample.counts, strict=True) if pattern.fullmatch(text)}
    return rows if sum(rows.values()) >= (HINTED_SHARE if hinted else UNHINTED_SHARE) * sample.rows else {}


def clear_form(rows: dict[str, int], forms: Callable[[str], Iterable[str]], share: float = CLEAR_SHARE) -> str | None:
    """The form that most rows have, if any. A text may have several, and the first that is met wins a tie."""
    votes: Counter[str] = Counter()
    for text, count in rows.items():
        votes.update(dict.fromkeys(forms(text), count))
    return next((form for form, count in votes.most_common(1) if count >= share * sum(rows.values())), None)


def forms_read(kind: ColumnType) -> Callable[[str], list[str]]:
    return lambda text: [str(parse.form) for parse in kind.read(text)]
