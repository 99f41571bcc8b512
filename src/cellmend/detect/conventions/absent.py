"""Placeholders. They are reported and never blanked by default, since a code can be deliberate."""

import numpy as np

from cellmend.detect.conventions.convention import LIKELY, POSSIBLE, Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.profile.near import pick
from cellmend.profile.numbers import parse
from cellmend.types.placeholders import DATE, NULL, NUMBER, placeholder
from cellmend.wording import quote

# A placeholder in more of a column's filled cells than this is that column's way of saying "none".
MOST_SHARE = 0.25
# A sentinel number lies this many times the range of all the others beyond them, and these are at least so many.
BEYOND, LEAST_NUMBERS = 3.0, 10
# A column holds names if this share of its cells are unique, and this share of its characters are letters.
NAMES_NOVELTY, NAMES_LETTERS = 0.1, 0.8


def _held(convention: Convention, texts: list[str], kind: int) -> list[str]:
    known, index = convention.column.known, convention.column.vocabulary.index
    kinds = set(pick(known.texts, np.flatnonzero(known.traits["placeholder"] == kind)))
    held = [text for text in texts if text in kinds or (text not in index and placeholder(text) == kind)]
    return held if convention.share(list(kinds)) <= MOST_SHARE else []


def printed_nulls(convention: Convention) -> Check:
    def check(texts: list[str]) -> dict[str, Opinion]:
        # Among values that seldom repeat, "Null" may be somebody's name.
        named = convention.column.novelty > NAMES_NOVELTY and convention.column.summary["letters"] > NAMES_LETTERS
        return {
            text: Opinion(LIKELY, "missing", f"{quote(text)} is how a program prints a missing value", "", 0.5, True)
            for text in _held(convention, texts, NULL)
            if not (named and text.istitle() and text.isalpha())
        }

    return check


def sentinel_dates(convention: Convention) -> Check:
    def check(texts: list[str]) -> dict[str, Opinion]:
        # In a column that names each year by its first day, 1900 and 1970 are years like any other.
        new_years = sum(
            "01-01" in text or "01/01" in text or "1/1/" in text for text in convention.column.known.texts[:50]
        )
        reason = "{} is a date that programs write when they have none"
        return {
            text: Opinion(LIKELY, "missing", reason.format(quote(text)), "", 0.5, True)
            for text in _held(convention, texts, DATE)
            if new_years < 3 or not ("1900" in text or "1970" in text)
        }

    return check


def sentinel_numbers(convention: Convention) -> Check | None:
    numbers = convention.column.numbers
    if not numbers.throughout or len(numbers.ordered) < LEAST_NUMBERS:
        return None

    def check(texts: list[str]) -> dict[str, Opinion]:
        held = _held(convention, texts, NUMBER)
        held += [text for text in ("0", "0.0") if text in texts and convention.share([text]) < MOST_SHARE]
        opinions = {}
        for text, number in zip(held, parse(held, numbers.mark).tolist(), strict=True):
            low, high = np.quantile(numbers.ordered[numbers.ordered != number], [0.005, 0.995])
            if max(low - number, number - high) > BEYOND * (high - low) > 0:
                reason = f"{quote(text)} looks like a code for no value: the rest run from {low:.6g} to {high:.6g}"
                opinions[text] = Opinion(POSSIBLE, "missing", reason)
        return opinions

    return check
