"""Recognise what a spreadsheet does to text that it takes for a number, a date or a truth value."""

import re
import unicodedata
from datetime import datetime, timedelta
from decimal import Decimal

from cellmend.types.clock import read_clock
from cellmend.types.date_forms import EPOCH, read_dates
from cellmend.types.numerals import read_figure
from cellmend.types.units import PERCENT

EXPONENT = re.compile(r"-?[0-9](\.[0-9]+)?[eE][-+][0-9]+")
NUMBER_FORMAT = re.compile(r"[$€£%]|,(?=[0-9]{3}\b)")
SPARE_ZERO = re.compile(r"^-?0[0-9]|[.,][0-9]*0$")
ISO_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
SPREADSHEET_DIGITS = 15
SHOWN_DIGITS = 9  # A "General" cell is saved as it is shown, with at least so many.
SERIAL_SLACK = 1e-3  # In days. Times are compared to the minute.
NO_YEAR = 1600  # Stands in for a year that is not written: a leap year, and one that no spreadsheet holds.
# A spreadsheet runs text that starts so as a formula, so in CSV it is written behind an apostrophe.
FORMULA = r"^'*[=+\-@\t\r]"
LINE_END = re.compile(r"\r\n?")
UNASSIGNED = re.compile("[\x81\x8d\x8f\x90\x9d]")  # Bytes that Windows passes through, and Python's cp1252 lacks.
DAY_AND_CLOCK = re.compile(r"(?P<day>.*?)[ T]?(?<![0-9])(?P<clock>[0-9]{1,2}:[0-9]{2}.*)")


def as_meant(typed: str, written: str | None) -> str:
    """What cellmend wrote in a cell, unless the user has changed it."""
    if written is None or typed == written:
        return typed
    if insists(written, typed):
        return typed[1:]
    return written if retyped(written, typed) or by_spreadsheet(written, typed) else typed


def insists(original: str, typed: str) -> bool:
    """Whether `typed` is a respelling behind an apostrophe, which says that the user made it."""
    return typed != original and typed.startswith("'") and reformatted(original, typed[1:])


def retyped(original: str, typed: str) -> bool:
    """Whether they differ at most as opening and saving a CSV file makes them.

    Editors convert line ends, and some on macOS split accents from their letters. Excel opens UTF-8 as Windows-1252,
    and then saves what it showed: "Köln" as "KÃ¶ln". The apostrophe before a formula stays in a file saved as .xlsx.
    """
    if typed == f"'{original}" and re.match(FORMULA, original):
        return True
    original, typed = (LINE_END.sub("\n", text) for text in (original, typed))
    if typed == original or original.isascii():
        return typed == original
    garbled = original.encode().decode("cp1252", "ignore")
    return typed == unicodedata.normalize("NFD", original) or UNASSIGNED.sub("", typed) == garbled


def loses_digits(original: str, typed: str) -> bool:
    """Whether `typed` is the number `original` less its leading zeros, plus sign, exponent or last digits."""
    original, typed = original.strip(), typed.strip()
    if not _same_number(original, typed):
        return False
    shortened = bool(re.match(r"\+|0[0-9]", original)) and not re.match(r"\+|0[0-9]", typed)
    return shortened or "e" in (original + typed).lower() or _number(original) != _number(typed)


def by_spreadsheet(original: str, typed: str) -> bool:
    """Whether a spreadsheet could have made `typed` of `original` on its own.

    It keeps a currency sign, a percent sign and separators of thousands, adds no zeros to a plain number, writes truth
    values in capitals, and does not turn a local date into ISO's.

    >>> [by_spreadsheet(*pair) for pair in [("00420", "420"), ("€500", "500"), ("3/14/2025", "2025-03-14")]]
    [True, False, False]
    """
    original, typed = original.strip(), typed.strip()
    if not reformatted(original, typed):
        return False
    if original.isalpha():
        return typed.isupper()
    if not _same_number(original, typed):
        return bool(ISO_DAY.match(original) or not ISO_DAY.match(typed))
    signs = set(NUMBER_FORMAT.findall(original))
    if signs != set(NUMBER_FORMAT.findall(typed)):
        return False
    return bool(signs or EXPONENT.fullmatch(typed) or not SPARE_ZERO.search(typed))


def reformatted(original: str, typed: str) -> bool:
    """Whether `typed` is the same number, date or truth value as `original` to a spreadsheet.

    >>> reformatted("00420", "420"), reformatted("2024-03-04", "3/4/2024"), reformatted("420", "402")
    (True, True, False)
    """
    original, typed = original.strip(), typed.strip()
    if original.lower() in ("true", "false"):
        return original.lower() == typed.lower()
    if _same_number(original, typed):
        return True
    if original == typed or shape(original) == shape(typed) or not re.search(r"\d", original):
        return False
    before, after = _moments(original), _moments(typed)
    if (serial := _number(typed)) is not None:
        return any(abs((moment - EPOCH) / timedelta(days=1) - float(serial)) < SERIAL_SLACK for moment in before)
    # A spreadsheet gives a date without a year the present one.
    undated = {(moment.month, moment.day) for moment in before if moment.year == NO_YEAR}
    return bool(before & after) or any((moment.month, moment.day) in undated for moment in after)


def shape(text: str) -> str:
    """A value's form: the length of a whole number's digits does not count, that of any other digits does."""
    text = re.sub(r"[^\W\d]", "a", re.sub(r"[0-9]", "9", text))
    return re.sub(r"^-?9+(?=\.9*$|$)", "9", text)


def _number(text: str) -> Decimal | None:
    if not (found := read_figure(text, ".") or read_figure(text, ",")):
        return None
    return found[0].amount / 100 if found[0].unit == PERCENT else found[0].amount


def _same_number(original: str, typed: str) -> bool:
    before, after = _number(original), _number(typed)
    if before is None or after is None:
        return False
    if EXPONENT.fullmatch(typed):
        return abs(before - after) <= Decimal(1).scaleb(int(after.as_tuple().exponent))
    digits = len(before.as_tuple().digits)
    rounded = digits > SPREADSHEET_DIGITS >= len(after.normalize().as_tuple().digits)
    shown = "." in typed and SHOWN_DIGITS <= len(after.as_tuple().digits) < digits
    return before == after or ((rounded or shown) and abs(before - after) <= abs(before).scaleb(1 - SHOWN_DIGITS))


def _moments(text: str) -> set[datetime]:
    """Every reading of a date or a time, to the minute."""
    found = DAY_AND_CLOCK.fullmatch(text)
    day, clock = (found["day"], read_clock(found["clock"])) if found else (text, None)
    parts = re.findall(r"\d+|[^\W\d]+", day)
    # Two parts lack the year, or else the day.
    whole = [parts] if len(parts) != 2 else [[*parts, str(NO_YEAR)], ["1", *parts], [*parts, "01"]]
    days = {each for one in whole for each, _ in read_dates("-".join(one))} if parts else {EPOCH} if clock else set()
    hour, minute = (clock[0].hour, clock[0].minute) if clock else (0, 0)
    return {datetime(each.year, each.month, each.day, hour, minute) for each in days}
