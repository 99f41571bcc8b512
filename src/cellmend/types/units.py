"""Units and currencies: their spellings, and the exact factors between units of one dimension."""

import re
import unicodedata
from fractions import Fraction
from functools import cache

PERCENT = "%"
INCH = "length-inch"

# By CLDR's name for the unit, its size in the dimension's base unit. CLDR has the spellings, but babel lacks the sizes.
_SIZES = {
    "length": "millimeter .001 centimeter .01 meter 1 kilometer 1000 inch .0254 foot .3048 yard .9144 mile 1609.344",
    "mass": "microgram 1e-6 milligram .001 gram 1 kilogram 1000 ounce 28.349523125 pound 453.59237",
    "volume": "milliliter .001 centiliter .01 deciliter .1 liter 1",
    "duration": "millisecond .001 second 1 minute 60 hour 3600 day 86400 week 604800",
}
SIZES = {
    f"{dimension}-{unit}": Fraction(size)
    for dimension, sizes in _SIZES.items()
    for unit, size in zip(sizes.split()[::2], sizes.split()[1::2], strict=True)
}
_UNSIZED = ("duration-month", "duration-year")
# Usual spellings that CLDR does not list.
_INFORMAL = {"kilo": "mass-kilogram", "gr": "mass-gram", "gm": "mass-gram", "mcg": "mass-microgram", '"': INCH}
# Signs that stand for one currency. "$" and "¥" stand for several.
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "US$": "USD", "zł": "PLN", "Kč": "CZK"}
_SHARED_SIGNS = {"$": ("USD", "CAD", "AUD", "NZD", "MXN", "SGD", "HKD"), "¥": ("JPY", "CNY")}
_WORDS = {"dollar": "$", "euro": "EUR", "kr": "kr", "percent": PERCENT, "pct": PERCENT, PERCENT: PERCENT}


@cache
def _spellings() -> dict[str, str]:
    from babel import Locale
    from babel.units import format_unit

    found = dict(_INFORMAL)
    for locale in (Locale("en"), Locale("en", "GB")):
        for unit in (*SIZES, *_UNSIZED):
            for length in ("long", "short"):
                for amount in (1, 2):
                    found.setdefault(format_unit(amount, unit, length, locale=locale)[1:].strip().lower(), unit)
    return found


@cache
def _codes() -> frozenset[str]:
    from babel.core import get_global

    return frozenset(get_global("all_currencies"))


@cache
def currency(text: str) -> str | None:
    """The ISO code for a sign or a code, or the sign itself if it has several.

    >>> currency("€"), currency("usd"), currency("$"), currency("R$"), currency("kg")
    ('EUR', 'USD', '$', 'R$', None)
    """
    if text in _SIGNS:
        return _SIGNS[text]
    if text and unicodedata.category(text[-1]) == "Sc":
        return text if re.fullmatch(r"[A-Z]{0,3}.", text) else None
    if text.lower() in ("usd", "eur", "gbp") or (len(text) == 3 and text.isupper() and text in _codes()):
        return text.upper()
    return "kr" if text.rstrip(".") == "kr" else None


@cache
def known_unit(text: str) -> str | None:
    """The unit or currency that a text after a number names.

    >>> known_unit("lbs."), known_unit("Ounces"), known_unit("M"), known_unit("stars")
    ('mass-pound', 'mass-ounce', None, None)
    """
    word = text.removesuffix(".")
    folded = word if len(word) == 1 and word != "L" else word.lower()
    singular = folded.removesuffix("s") if len(folded) > 2 else folded
    return _WORDS.get(singular) or currency(word) or _spellings().get(folded) or _spellings().get(singular)


def unit_of(text: str) -> str:
    """As `known_unit`, but any other text names a unit of its own. Case matters in a short symbol: mW is not MW."""
    word = text.removesuffix(".")
    return known_unit(text) or (word.lower().removesuffix("s") if len(word) > 3 else word)


def is_currency(unit: str) -> bool:
    return currency(unit) is not None


def is_measure(unit: str) -> bool:
    return unit in SIZES or unit in _UNSIZED


def may_be_same(one: str, other: str) -> bool:
    """Whether one is a sign that could stand for the other."""
    return other in _SHARED_SIGNS.get(one, ()) or one in _SHARED_SIGNS.get(other, ())


def factor(source: str, target: str) -> Fraction | None:
    """What a number in one unit is multiplied by to be in another, or None if they do not convert.

    >>> factor("length-foot", INCH), factor("mass-gram", INCH)
    (Fraction(12, 1), None)
    """
    alike = source in SIZES and target in SIZES and source.partition("-")[0] == target.partition("-")[0]
    return SIZES[source] / SIZES[target] if alike else None


def unit_name(unit: str) -> str:
    """A unit as a sentence names it."""
    return unit.partition("-")[2] if is_measure(unit) else unit
