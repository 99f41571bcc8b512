"""A minority's way of writing numbers: units, decimal marks and scale. It is converted after a label."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from cellmend.detect.conventions.convention import LIKELY, Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.profile.numbers import parse, shifted
from cellmend.wording import quote

# The share of the values surveyed that makes plain numbers a column's form, and that makes a unit its form.
PLAIN_SHARE, UNIT_SHARE, SURVEYED_VALUES = 0.6, 0.4, 1_000
# A column of quantities has at least this share of digits among its characters.
LEAST_DIGITS = 0.2
# Letters stuck to a number are taken for a unit from this many rows.
UNIT_ROWS = 3
# Slips of scale are sought where the quartiles lie within this factor, which rules out a heavy tail, and
# beyond a gap of this factor with no number in it.
TIGHT, GAP = 4, 8
# It takes this many distinct numbers in the column, and this many in the cluster, this share of which must then fit.
LEAST_NUMBERS, LEAST_SLIPS, FITTING = 30, 3, 0.9
# Per cent, thousands and millions. A cluster one decade out may be real.
POWERS = (2, 3, 6)

_QUANTITY = re.compile(r"([$€£¥] ?)?([-+]?[0-9][0-9.,]*?)( ?(?:[%°€$£]|[^\W\d_]{1,9}\.?))?")
_MULTIPLES = {"k", "m", "b", "bn", "mm", "million", "billion", "thousand"}


def number_formats(convention: Convention) -> Check | None:
    """Units, currency signs and decimal marks that most of the column's numbers do without, or spell otherwise."""
    column = convention.column
    if column.summary["digits"] < LEAST_DIGITS:
        return None
    units: Counter[tuple[str, str]] = Counter()
    for text, count in zip(column.known.texts[:SURVEYED_VALUES], column.known.counts.tolist(), strict=False):
        found = _QUANTITY.fullmatch(text)
        units[(found[1] or "", found[3] or "") if found else ("?", "?")] += count * bool(text)
    (before, after), rows = units.most_common(1)[0]
    if before == "?" or rows < (UNIT_SHARE if before + after else PLAIN_SHARE) * units.total():
        return None
    numbers = column.numbers
    low, high = numbers.quantiles(0.01, 0.99) if len(numbers.ordered) else (-np.inf, np.inf)
    fractional = bool((numbers.ordered % 1).any())
    plain = set(compress(column.known.texts, ~np.isnan(column.known.numbers)))

    def mend(text: str) -> str | None:
        found = _QUANTITY.fullmatch(text)
        if not found:
            return None
        own, digits, unit = (found[1] or "", found[3] or ""), found[2], (found[3] or "").strip(" .").lower()
        if before + after:
            same_unit = unit == after.strip(" .").lower() and own[0].strip() == before.strip()
            return before + digits + after if same_unit and own != (before, after) else None
        (number,) = parse([digits], numbers.mark)
        if np.isnan(number):
            other = "," if numbers.mark == "." else "."
            (number,) = parse([digits], other)
            return numbers.write(number) if fractional and low <= number <= high else None
        # A letter stuck to a number is as often part of a code (12B) as a unit, and a multiple changes the number.
        if (
            own == ("", "")
            or unit in _MULTIPLES
            or (unit.isalpha() and own[1][0] != " " and units[own] < UNIT_ROWS)
            or (len(unit) == 1 and unit.isalpha())
        ):
            return None
        if low <= number <= high:
            return digits
        return numbers.write(number / 100) if unit == "%" and low <= number / 100 <= high else None

    def check(texts: list[str]) -> dict[str, Opinion]:
        reason = f"most numbers in this column are written like {quote(next(filter(None, column.known.texts)))}"
        mended = {text: mend(text) for text in texts if before + after or text not in plain}
        return {text: Opinion(LIKELY, "format", reason, truth, LIKELY) for text, truth in mended.items() if truth}

    return check


def scale_slips(convention: Convention) -> Check | None:
    """A second cluster of numbers, across an empty gap, that a power of ten moves onto the first."""
    numbers = convention.column.numbers
    if not numbers.throughout or len(numbers.ordered) < LEAST_NUMBERS:
        return None
    lower, middle, upper = numbers.quantiles(0.25, 0.5, 0.75)
    if not 0 < upper < TIGHT * lower:
        return None
    positive = numbers.ordered[numbers.ordered > 0]
    clusters = np.split(positive, np.flatnonzero(positive[1:] > GAP * positive[:-1]) + 1)
    body = next(cluster for cluster in clusters if cluster[0] <= middle <= cluster[-1])
    slips = []
    for cluster in clusters:
        power = round(np.log10(middle / np.median(cluster)))
        moved = cluster * 10.0**power
        # Small whole numbers are codes or counts of their own, and long ones that do not end in zeros are IDs.
        slipped = (cluster % 1).any() if power > 0 else np.allclose(moved, np.round(moved, numbers.decimals), 1e-12)
        fitting = np.mean((moved >= body[0]) & (moved <= body[-1])) > FITTING
        if slipped and fitting and len(cluster) >= LEAST_SLIPS and abs(power) in POWERS:
            slips.append((cluster[0] / 2, cluster[-1] * 2, power))

    def check(texts: list[str]) -> dict[str, Opinion]:
        opinions = {}
        for text, number in zip(texts, parse(texts, numbers.mark).tolist(), strict=True) if slips else ():
            for low, high, power in slips:
                if low <= number <= high:
                    truth = numbers.write(shifted(number, power))
                    side = "smaller" if power > 0 else "larger"
                    reason = f"it is among a few numbers {10 ** abs(power):,} times {side} than the rest"
                    opinions[text] = Opinion(LIKELY, "format", reason, truth, LIKELY)
        return opinions

    return check
