"""Two spellings of one value in a column, which differ in padding, case or punctuation."""

import re
from collections.abc import Callable

from cellmend.detect.conventions.convention import LEAD, LIKELY, POSSIBLE, SURE, Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.profile.words import WORD

# A column has a case when this share of its values is written in it, and is strict about it at the second share.
USUAL_CASE, STRICT_CASE = 0.75, 0.99
# The commonest values that settle a column's case if it has twins, and if not. It is strict only with this many.
SURVEYED_VALUES, FEW_SURVEYED, STRICT_VALUES = 2_000, 200, 50
# Up to this length a text may be a symbol or a code, in which case and marks are the meaning.
SYMBOL = 3

# Marks such as ? + % and brackets can carry meaning, and so can any mark between or before digits.
_IDLE_MARKS = re.compile(r"(?<![0-9])[.,;:/_ '’](?![0-9])|(?<=[^\W\d])[-.,;:/_ '’]+|[-.,;:/_ ]+(?=[^\W\d])")
_CASES: dict[str, Callable[[str], bool]] = {
    "upper": str.isupper,
    "lower": str.islower,
    "title": lambda text: (
        all(word[1:].islower() or len(word) == 1 for word in WORD.findall(text)) and text[:1].isupper()
    ),
}


def case_twins(convention: Convention) -> Check | None:
    known = convention.column.known
    if not convention.lettered:
        return None
    twins: dict[str, list[str]] = {}
    for text in known.texts:
        twins.setdefault(text.lower(), []).append(text)

    surveyed = [text for text in known.texts[:SURVEYED_VALUES] if text.lower() != text.upper()]
    twinned = len(twins) < len(known.texts)
    weights = (
        {text: convention.count(text) ** 0.5 for text in surveyed}
        if twinned
        else dict.fromkeys(surveyed[:FEW_SURVEYED], 1.0)
    )
    total = max(sum(weights.values()), 1)
    shares = {name: sum(map(weights.__getitem__, filter(holds, weights))) / total for name, holds in _CASES.items()}
    case = max(shares, key=shares.__getitem__)
    usual = _CASES[case] if shares[case] >= USUAL_CASE else None
    strict = case != "title" and shares[case] >= STRICT_CASE and len(surveyed) >= STRICT_VALUES

    def check(texts: list[str]) -> dict[str, Opinion]:
        opinions = {}
        for text in texts:
            others = twins.get(text.lower(), ())
            if len(others) > (text in others):
                twin = max(others, key=lambda other: (bool(usual and usual(other)), convention.count(other)))
                if twin != text and (opinion := _recased(convention, text, twin, usual)):
                    opinions[text] = opinion
            elif (
                strict
                and usual
                and not usual(text)
                and sum(map(str.isalpha, text)) > SYMBOL
                and (text.istitle() or text.islower() or text.isupper())
            ):
                reason = f"{shares[case]:.0%} of the values in this column are in {case} case"
                opinions[text] = Opinion(POSSIBLE, "format", reason, getattr(text, case)(), POSSIBLE)
        return opinions

    return check


def _recased(convention: Convention, text: str, twin: str, usual: Callable[[str], bool] | None) -> Opinion | None:
    in_case = usual is not None and usual(twin) and not usual(text)
    outnumbered = convention.count(twin) >= LEAD * max(convention.count(text), 1)
    if not (in_case or outnumbered) or convention.stands_apart(text, twin):
        return None
    # In a symbol or a short code, case is often the meaning: mW and MW.
    worded = max(map(len, WORD.findall(text)), default=0) > SYMBOL
    if not worded and not (in_case and outnumbered and convention.count(text) < 10):
        return None
    plain = worded and in_case and outnumbered
    return Opinion(
        SURE if plain else LIKELY, "format", convention.outnumbers(twin, text), twin, SURE if plain else LIKELY
    )


def punctuation_twins(convention: Convention) -> Check | None:
    if not convention.lettered:
        return None
    commonest = {_unmarked(text): text for text in reversed(convention.column.vocabulary.common(LEAD))}

    def check(texts: list[str]) -> dict[str, Opinion]:
        twins = {text: commonest.get(_unmarked(text), text) for text in texts} if commonest else {}
        return {
            text: Opinion(LIKELY, "format", convention.outnumbers(twin, text), twin, LIKELY)
            for text, twin in twins.items()
            if twin.lower() != text.lower()
            and convention.count(twin) >= 2 * convention.count(text)
            and not convention.stands_apart(text, twin)
        }

    return check


def _unmarked(text: str) -> str:
    return _IDLE_MARKS.sub("", text.lower()) if len(text) > SYMBOL else text
