"""How one number is written: its marks, sign, multiple and unit. This is the only parser and writer of numbers."""

import re
from collections.abc import Sequence
from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cellmend.table import Floats
from cellmend.types.units import INCH, PERCENT, currency, unit_of

MARKS = ".,"
MINUS = "-{}"
LONGEST_NUMBER = 48  # In characters. A longer text is not read.
EXACT = Context(prec=2 * LONGEST_NUMBER)
EXPONENT = "e"
MULTIPLES = {
    **dict.fromkeys(("k", "K", "thousand"), 3),
    **dict.fromkeys(("M", "MM", "mn", "Mio", "million"), 6),
    **dict.fromkeys(("B", "bn", "Bn", "Mrd", "billion"), 9),
}
# These are millions and billions in an amount of money only.
_MONEY_MULTIPLES = MULTIPLES | {"m": 6, "mm": 6, "b": 9}

_SPACE = "[ \xa0\u202f]"
_GROUP = "[.,'’ \xa0\u202f]"
_SIGN = r"[^\w\s.,()<>~+−?*#'\"/:;=≤≥≈±-]"
_NUMERAL = re.compile(
    rf"(?P<lead>[-−+]?)(?P<prefix>(?:[A-Z]{{0,3}}{_SIGN}|[A-Za-z]{{3}}|kr\.?){_SPACE}?)?(?P<inner>[-−(]?)"
    rf"(?P<digits>[0-9]+(?:{_GROUP}[0-9]+)*\.?|\.[0-9]+)(?P<exponent>[eE][-+]?[0-9]{{1,3}})?"
    rf"(?P<multiple>{_SPACE}?(?:{'|'.join(sorted(_MONEY_MULTIPLES, key=len, reverse=True))})(?![^\W\d_]|[/²³])\.?)?"
    rf"(?P<suffix>{_SPACE}?(?:°?[^\W\d_]{{1,12}}(?:/[^\W\d_]{{1,4}})?\.?|[A-Z]{{0,3}}{_SIGN}|\"))??"
    r"(?P<tail>[-)]| ?(?:CR|DR|Cr|Dr))?"
)
_FEET = re.compile(r"([1-9])( ?(?:['’′]|ft\.?|feet|foot) ?)(1[01]|[0-9])((?: ?(?:\"|''|”|″|in\.?|inches))?)")
_DIGITS = {
    mark: re.compile(
        rf"(?:[1-9][0-9]{{0,2}}(?P<group>[{other}'’ \xa0\u202f])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*"
        rf"|(?P<lakh>[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})(?!,)|[0-9]*)(?:[{mark}](?P<decimals>[0-9]*))?"
    )
    for mark, other in (".,", ",.")
}
# Digits with at most signs and brackets around them. A whole number before a minus is as likely the start of a range.
_FIGURE = re.compile(
    rf"[-−+(]*(?:{_SIGN}{_SPACE}?)?[-−(]?(?:[0-9]{{1,3}}(?:{_GROUP}[0-9]{{2,3}})*{_GROUP}[0-9]{{3}}|[0-9]*)"
    rf"(?P<decimals>[.,][0-9]*)?(?<=[0-9.])(?:[eE][-+]?[0-9]+)?(?:{_SPACE}?{_SIGN})?(?(decimals)(?:\)|-| CR)?|\)?)"
)
_FIGURE_START = re.compile(r"\W{0,4}[0-9]")
_PLAIN = {".": re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?"), ",": re.compile(r"-?[0-9]{1,30}")}
# The next commonest figures, which `float` reads once their signs and the marks between thousands are gone.
_SIMPLE = {
    mark: re.compile(rf"-?(?:{digits}|[$€£]{digits}|{digits} ?[%€])")
    for mark, other in (".,", ",.")
    for digits in [rf"(?:[0-9]{{1,30}}|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}}){{1,4}})(?:[{mark}][0-9]{{1,15}})?"]
}
_BARE = {mark: str.maketrans(mark, ".", f"{other}$€£% ") for mark, other in (".,", ",.")}
_ORDINALS = ("st", "nd", "rd", "th")
LAKH = "lakh"


class Quantity(NamedTuple):
    """The meaning of a number. `unit` is "" for none. "45%" is 45 with the unit "%"."""

    amount: Decimal
    unit: str = ""


class NumberForm(NamedTuple):
    """How a number is written. A part is None where the text does not show it.

    Attributes:
        mark: The decimal mark.
        group: What separates thousands: "" for nothing, and LAKH for commas as in 12,34,567.
        negative: A negative number, with "{}" for the rest of it.
        prefix: The currency before it, with any space.
        suffix: The unit or currency after it, with any space.
        unit: What the prefix or suffix means.
        multiple: Such as "K" or " million", or EXPONENT.
        feet: What stands between feet and inches, if it is written so.
        places: The fewest decimals. With None, a number keeps those that it has.
        fractions: Whether a number with no percent sign is a fraction of 1, where others have the sign.
    """

    mark: str | None = None
    group: str | None = None
    negative: str | None = None
    prefix: str = ""
    suffix: str = ""
    unit: str = ""
    multiple: str = ""
    feet: str = ""
    places: int | None = None
    fractions: bool | None = None


Numeral = tuple[Quantity, NumberForm]


@lru_cache(maxsize=20_000)
def read_numerals(text: str) -> tuple[Numeral, ...]:
    """Every reading of a text. There are two only where one mark stands before three digits, the point's first.

    >>> [str(quantity.amount) for text in ("($1,200.50)", "1.234", "€1.5M") for quantity, _ in read_numerals(text)]
    ['-1200.50', '1.234', '1234', '1500000']
    """
    if len(text) > LONGEST_NUMBER:
        return ()
    if feet := _FEET.fullmatch(text):
        form = NumberForm(suffix=feet[4], unit=INCH, feet=feet[2])
        return ((Quantity(Decimal(12 * int(feet[1]) + int(feet[3])), INCH), form),)
    bracketed = text.startswith("(") and text.endswith(")")
    found = _NUMERAL.fullmatch(text[1:-1] if bracketed else text)
    if not found or (outer := _affixes(found, bracketed)) is None:
        return ()
    power = _MONEY_MULTIPLES.get(outer.multiple.strip(" .\xa0\u202f"), 0) + int((found["exponent"] or "e0")[1:])
    readings = []
    for mark in MARKS:
        if not (digits := _DIGITS[mark].fullmatch(found["digits"])):
            continue
        whole, decimals = re.sub(r"\D", "", found["digits"].partition(mark)[0]), digits["decimals"]
        amount = Decimal(f"{'-' * bool(outer.negative)}{whole}.{decimals or ''}e{power}")
        amount = Decimal(f"{amount:f}") if outer.multiple not in ("", EXPONENT) else amount
        group = LAKH if digits["lakh"] else digits["group"] or ("" if len(whole) > 3 else None)
        # Points between thousands show a decimal comma as surely as the comma itself.
        shown = mark if decimals is not None or group in (".", ",", LAKH) else None
        readings.append((Quantity(amount, outer.unit), outer._replace(mark=shown, group=group)))
    return tuple(dict.fromkeys(readings))


def _affixes(found: re.Match[str], bracketed: bool) -> NumberForm | None:
    """All of a form but its marks, or None if the parts do not go together."""
    lead, prefix, inner, multiple, suffix, tail = (
        found[part] or "" for part in ("lead", "prefix", "inner", "multiple", "suffix", "tail")
    )
    if multiple and not suffix and not prefix and multiple.strip(" .") not in MULTIPLES:
        multiple, suffix = "", multiple
    unit = currency(prefix.strip()) if prefix else ""
    if unit is None or (inner == "(") != (tail == ")") or suffix in _ORDINALS or (multiple and found["exponent"]):
        return None
    if suffix:
        if prefix and not (currency(suffix.strip()) and unit in "$¥"):
            return None
        unit = unit_of(suffix.strip())
    signs = [
        *["({})"] * bracketed,
        *[lead + "{}"] * (lead in ("-", "−")),
        *[f"¤{inner}{{}}{')' * (inner == '(')}"] * bool(inner),
        *["{}" + tail] * (tail == "-" or tail.upper().endswith("CR")),
    ]
    if len(signs) > 1 or (signs and lead == "+") or (inner and not prefix):
        return None
    return NumberForm(
        None, None, next(iter(signs), None), prefix, suffix, unit, EXPONENT if found["exponent"] else multiple
    )


def write_numeral(amount: Decimal, form: NumberForm) -> str | None:
    """An amount with all of its digits, or None if the form cannot hold it.

    >>> write_numeral(Decimal("-1234.5"), NumberForm(",", ".", "({})", suffix=" €", places=2))
    '(1.234,50 €)'
    """
    if form.feet:
        if not 12 <= amount < 120 or amount != amount.to_integral():
            return None
        return f"{int(amount) // 12}{form.feet}{int(amount) % 12}{form.suffix}"
    size, multiple = amount.copy_abs(), "" if form.multiple == EXPONENT else form.multiple
    if multiple:
        size = EXACT.normalize(EXACT.scaleb(size, -_MONEY_MULTIPLES[multiple.strip(" .\xa0\u202f")]))
    whole, _, decimals = f"{size:f}".partition(".")
    if form.places is not None:
        decimals = decimals.rstrip("0").ljust(form.places, "0")
    if form.group == LAKH:
        whole = re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", whole)
    elif form.group:
        whole = f"{int(whole):,}".replace(",", form.group)
    mark = form.mark or ("," if form.group == "." else ".")
    body = f"{whole}{mark * bool(decimals)}{decimals}{multiple}{form.suffix}"
    sign = (form.negative or MINUS) if amount.is_signed() else "{}"
    return sign.replace("¤", form.prefix).format(body) if "¤" in sign else sign.format(form.prefix + body)


def read_numeral(text: str, mark: str) -> Numeral | None:
    """The reading with this decimal mark."""
    return next((each for each in read_numerals(text) if each[1].mark in (mark, None)), None)


def places_of(amount: Decimal) -> int:
    return max(-int(amount.as_tuple().exponent), 0)


def read_figure(text: str, mark: str) -> Numeral | None:
    """As `read_numeral`, for a number with at most a currency sign or a percent sign. Letters could make it a code."""
    found = read_numeral(text, mark) if _FIGURE.fullmatch(text) else None
    return found if found and (found[0].unit in ("", PERCENT) or currency(found[0].unit)) else None


def floats(texts: Sequence[str], mark: str = ".") -> Floats:
    """Each text as `read_figure` reads it, or NaN. The commonest forms take one step.

    >>> floats(["1.234,5", "-3 €", "n/a"], mark=",").tolist()
    [1234.5, -3.0, nan]
    """
    plain, simple, bare, start = _PLAIN[mark].fullmatch, _SIMPLE[mark].fullmatch, _BARE[mark], _FIGURE_START.match

    def other(text: str) -> float:
        if simple(text):
            return float(text.translate(bare))
        return float(found[0].amount) if (found := read_figure(text, mark)) else np.nan

    return np.array([float(text) if plain(text) else other(text) if start(text) else np.nan for text in texts])
