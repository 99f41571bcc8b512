"""Numbers as a view of a column's text, read in the column's own convention."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Self

import numpy as np

from cellmend.profile.tally import Tally
from cellmend.table import Floats, Ints
from cellmend.types.numerals import MARKS, NumberForm, floats, read_figure, write_numeral
from cellmend.types.votes import leader

# The values, commonest first, that settle a column's decimal mark and its usual number of decimals.
SURVEYED_VALUES = 200
# The fewer that settle how it writes signs and thousands, each of which is read in full.
FORM_VALUES = 20
# A column with this share of numbers is read as nothing else: it has no words, and may have ranges and sentinels.
NUMERIC = 0.9

_LARGEST = 1e30


def parse(texts: Sequence[str], mark: str = ".") -> Floats:
    """Each text as a number, or NaN. A currency sign or a percent sign is passed over.

    >>> parse(["1.234,5", "(3 €)", "n/a"], mark=",").tolist()
    [1234.5, -3.0, nan]
    """
    numbers = floats(texts, mark)
    return np.where(np.abs(numbers) < _LARGEST, numbers, np.nan)


def decimals(text: str, mark: str = ".") -> int:
    """The digits after the decimal mark."""
    after = text.partition(mark)[2]
    return len(after) - len(after.lstrip("0123456789"))


def shifted(number: float, power: float) -> float:
    """A number times a power of ten, without the noise that binary arithmetic leaves in its last digits.

    >>> shifted(1.1, 2), 1.1 * 100
    (110.0, 110.00000000000001)
    """
    return float(f"{number * 10.0**power:.14g}")


def written(number: float, places: int, mark: str) -> str:
    """A number with this many decimals, or more if it needs them.

    >>> written(1.5, 2, ","), written(0.125, 2, ".")
    ('1,50', '0.125')
    """
    return _written(number, NumberForm(mark, places=places))


def _written(number: float, form: NumberForm) -> str:
    digits = np.format_float_positional(number + 0.0, precision=14, fractional=False, trim="-")
    return write_numeral(Decimal(digits), form) or digits


def _form(texts: Sequence[str], mark: str) -> NumberForm:
    """The signs and the marks between thousands that most of these numbers have."""
    forms = [found[1] for text in texts if not text.replace(mark, "").isdigit() and (found := read_figure(text, mark))]
    plain = [("", "")] * (len(texts) - len(forms))
    prefix, suffix = leader((each, 1) for each in (*plain, *((form.prefix, form.suffix) for form in forms))) or ("", "")
    ungrouped = sum(len(whole := text.partition(mark)[0]) > 3 and whole.isdigit() for text in texts)
    group = leader([("", ungrouped), *((form.group, 1) for form in forms)])
    return NumberForm(mark, group, prefix=prefix, suffix=suffix)


def magnitudes(numbers: Floats) -> Ints:
    """A key for each number's sign and half-decade."""
    size = np.floor(2 * np.log10(np.abs(np.nan_to_num(numbers)) + 1e-20)) + 100
    return np.asarray(size * np.sign(np.nan_to_num(numbers)), np.int64)


@dataclass(frozen=True, eq=False)
class Numbers:
    """How a column's numbers are written and spread. `share` is their part of its filled cells."""

    mark: str
    decimals: int
    form: NumberForm
    share: float
    ordered: Floats
    cumulative: Floats
    magnitudes: Tally

    @classmethod
    def of(cls, texts: Sequence[str], counts: Ints) -> tuple[Self, Floats]:
        surveyed = texts[:SURVEYED_VALUES]
        marked = [text for text in surveyed if "," in text or "." in text]
        mark = (
            max(MARKS, key=lambda mark: np.count_nonzero(~np.isnan(parse(marked, mark))))
            if "," in "".join(marked)
            else "."
        )
        numbers = parse(texts, mark)
        held = np.flatnonzero(~np.isnan(numbers))
        usual = Counter(decimals(texts[at], mark) for at in held[:SURVEYED_VALUES]).most_common(1)
        places = usual[0][0] if usual else 0
        order = held[np.argsort(numbers[held], kind="stable")]
        rows = counts[order].sum()
        filled = counts.sum() - (counts[texts.index("")] if "" in texts else 0)
        return cls(
            mark,
            places,
            _form([texts[at] for at in held[:FORM_VALUES]], mark)._replace(places=places),
            float(rows / max(filled, 1)),
            numbers[order],
            np.cumsum(counts[order]) / max(rows, 1),
            Tally.gather(magnitudes(numbers[held]), counts[held]),
        ), numbers

    @property
    def prevail(self) -> bool:
        """Whether most of the column's filled cells are numbers."""
        return self.share > 0.5

    @property
    def throughout(self) -> bool:
        """Whether all of them are, but for some errors."""
        return self.share >= NUMERIC

    def quantiles(self, *shares: float) -> Floats:
        return self.ordered.take(np.searchsorted(self.cumulative, shares), mode="clip")

    @cached_property
    def bulk(self) -> list[float]:
        """The bounds of the middle 96% of the numbers."""
        return list(map(float, self.quantiles(0.02, 0.98)))

    @cached_property
    def _scales(self) -> tuple[float, float, float, Floats]:
        """The median, a robust spread, the size of the smallest number, and the quartiles on a log scale."""
        low, lower, middle, upper, high = self.quantiles(0.02, 0.25, 0.5, 0.75, 0.98)
        unit = np.abs(self.ordered[self.ordered != 0]).min(initial=1.0)
        return (
            middle,
            max(upper - lower, (high - low) / 4, 1e-9),
            unit,
            np.arcsinh(np.array([lower, middle, upper]) / unit),
        )

    def write(self, number: float) -> str:
        """A number as this column would write it."""
        return _written(number, self.form)

    def describe(self, numbers: Floats, own: Ints) -> dict[str, Floats]:
        """How far out each number lies. `own` is how many of the counted rows hold it."""
        if not len(self.ordered):
            return dict.fromkeys(("spread", "log_spread", "tail", "gap", "magnitude_share"), numbers * np.nan)
        middle, scale, unit, logs = self._scales
        before, after = np.searchsorted(self.ordered, numbers), np.searchsorted(self.ordered, numbers, "right")
        fenced, shares = np.r_[-np.inf, self.ordered, np.inf], np.r_[0, self.cumulative]
        gap = np.minimum(numbers - fenced[before], fenced[after + 1] - numbers)
        nan = numbers * 0
        alike = self.magnitudes.get(magnitudes(numbers)) - own
        return {
            "spread": np.arcsinh((numbers - middle) / scale),
            "log_spread": (np.arcsinh(numbers / unit) - logs[1]) / (logs[2] - logs[0] + 0.1),
            "tail": np.minimum(shares[after], 1 - shares[before]) + nan,
            "gap": np.arcsinh(np.minimum(gap, _LARGEST) / scale),
            "magnitude_share": alike / self.magnitudes.counts.sum() + nan,
        }
