"""What a column's numbers show: its decimal mark, its units, and the sizes that are usual in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import filterfalse
from statistics import median

from cellmend.types.numerals import EXPONENT, MINUS, NumberForm, Numeral, places_of, read_numerals
from cellmend.types.units import is_currency, known_unit
from cellmend.types.votes import leader, spread

# The texts that are read of those in plain digits, and of the others. More find rarer units, and are slower.
SURVEYED_PLAIN, SURVEYED_OTHER = 300, 1_500
# A number is of a usual size within this factor of the column's smallest and largest.
SIZE_SLACK = 3
# The share of the rows that makes a number of decimals, or a sign other than a minus, the column's own.
NEARLY_ALL = 0.9
# A sign other than a minus is the column's own from this many rows. Fewer would rewrite a ledger's only minus.
SIGN_ROWS = 20
# Numbers with marks between thousands show what sizes are usual from this many texts. Fewer could be misread.
SURE_GROUPS = 3
# Below this share of the numbers such as 1,234, those with a clear mark are strays that say nothing of them.
STRAY_MARKS = 0.2
# From this share of numbers with the other decimal mark, 1,234 could be in either convention.
MIXED_MARKS = 0.01
# A column in which this share of numbers have a multiple, such as K, keeps them.
ABBREVIATED = 0.3

PLAIN = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
LEADING_ZERO = re.compile(r"[-+]?0[0-9]")


@dataclass(frozen=True, eq=False)
class NumberSurvey:
    """Nothing is read until it is asked for. `mark` is assumed where no text shows the decimal mark."""

    counts: Mapping[str, int]
    assumed_mark: str = "."

    @cached_property
    def _read(self) -> list[tuple[tuple[Numeral, ...], int]]:
        plain, other = list(filter(PLAIN.fullmatch, self.counts)), list(filterfalse(PLAIN.fullmatch, self.counts))
        rows = spread(plain, self.counts, SURVEYED_PLAIN) | spread(other, self.counts, SURVEYED_OTHER)
        return [
            (read, count)
            for text, count in rows.items()
            if not LEADING_ZERO.match(text) and (read := read_numerals(text))
        ]

    @cached_property
    def marks(self) -> Counter[str]:
        """The rows that show each decimal mark. Those such as 1,234 all count for the mark that others give them."""
        clear = [(*read[0], rows) for read, rows in self._read if len(read) == 1 and read[0][1].mark]
        votes: Counter[str] = Counter()
        for _, form, rows in clear:
            votes[form.mark or ""] += rows
        unclear = Counter[str]()
        for read, rows in self._read:
            if len(read) == 2:
                unclear["," if read[0][1].group else "."] += rows
        for separator, total in unclear.items():
            # A few strays, such as one 12,5, say nothing of many numbers with three digits after their comma.
            alike = Counter[str | None]()
            for quantity, form, rows in clear:
                if form.group == separator or (form.mark == separator and places_of(quantity.amount) == 3):
                    alike[form.mark] += rows
            shown = ((mark, rows) for mark, rows in votes.items() if rows >= STRAY_MARKS * total)
            votes[leader(alike.items()) or leader(shown) or self.assumed_mark] += total
        return votes

    @cached_property
    def mark(self) -> str:
        return leader(self.marks.items()) or self.assumed_mark

    @cached_property
    def mixed_marks(self) -> bool:
        """Whether more than a few strays have the other decimal mark."""
        return self.marks.total() - self.marks[self.mark] > MIXED_MARKS * self.marks.total()

    @cached_property
    def by_unit(self) -> dict[str, list[tuple[Decimal, NumberForm, int]]]:
        found = defaultdict(list)
        for read, count in self._read:
            quantity, form = read[len(read) > 1 and self.mark == ","]
            found[quantity.unit].append((quantity.amount, form, count))
        return dict(found)

    @cached_property
    def units(self) -> Counter[str]:
        """The rows in each unit, of which "" is none."""
        return Counter({unit: sum(count for *_, count in each) for unit, each in self.by_unit.items()})

    @cached_property
    def unit(self) -> str:
        return max(self.units, key=self.units.__getitem__, default="")

    @cached_property
    def lettered(self) -> bool:
        """Whether letters that are no unit follow some numbers, as in 12A. A K or an m is then just another letter."""
        return any(len(unit) == 1 and unit.isalpha() and not known_unit(unit) for unit in self.units)

    @cached_property
    def multiples(self) -> Counter[bool]:
        """The distinct texts with a multiple, by whether decimals or a currency show that it is one."""
        forms = (form for each in self.by_unit.values() for _, form, _ in each if form.multiple not in ("", EXPONENT))
        return Counter(form.mark is not None or is_currency(form.unit) for form in forms)

    @cached_property
    def multiples_fit(self) -> bool:
        """Whether the smaller numbers with a multiple are near the plain ones. 12K among numbers up to 90 is a code."""
        sizes: dict[bool, list[Decimal]] = {True: [], False: [Decimal(0)]}
        for amount, form, _ in self.by_unit.get(self.unit, ()):
            sizes[bool(form.multiple)].append(abs(amount))
        return min(sizes[True], default=0) <= max(sizes[False]) * SIZE_SLACK

    @cached_property
    def _sizes(self) -> dict[str, list[Decimal]]:
        """By unit, the sizes of the numbers that cannot have been misread, or of all if those are few."""
        found = {}
        for unit, held in self.by_unit.items():
            sure = [amount for amount, form, _ in held if form.mark in (self.mark, None) and not form.group]
            grouped = [amount for amount, form, _ in held if form.mark == self.mark and form.group]
            many = len(grouped) >= SURE_GROUPS and not self.three_places
            found[unit] = sorted(
                abs(amount) for amount in (sure + grouped * many or [each[0] for each in held]) if amount
            )
        return found

    @cached_property
    def three_places(self) -> bool:
        """Whether most numbers have three decimals, so that 1,234 may be one of them with another mark."""
        return leader(self._places.items()) == 3

    def usual(self, amount: Decimal, unit: str) -> bool:
        """Whether an amount is of a size that those in this unit have."""
        sizes = self._sizes.get(unit)
        return not amount or not sizes or sizes[0] / SIZE_SLACK <= abs(amount) <= sizes[-1] * SIZE_SLACK

    def middle(self, unit: str) -> Decimal:
        return median(self._sizes.get(unit) or [Decimal(0)])

    def alike(self, unit: str, other: str) -> bool:
        """Whether the middle amount in one unit lies among those in another, or near their middle."""
        sizes, middle = self._sizes.get(other), self.middle(unit)
        if not sizes:
            return False
        low, high = sizes[len(sizes) // 20], sizes[-1 - len(sizes) // 20]
        return low <= middle <= high * (SIZE_SLACK if is_currency(unit) else 1)

    @cached_property
    def _places(self) -> Counter[int]:
        rows: Counter[int] = Counter()
        for amount, form, count in self.by_unit.get(self.unit, ()):
            if not form.multiple and form.mark in (self.mark, None):
                rows[places_of(amount)] += count
        return rows

    @cached_property
    def fixed_places(self) -> int | None:
        """The number of decimals that nearly all have."""
        return leader(self._places.items(), NEARLY_ALL)

    @cached_property
    def most_places(self) -> int:
        return max(self._places, default=0) if self.fixed_places is None else self.fixed_places

    @cached_property
    def signs(self) -> Counter[str]:
        """The rows with each way to write a negative number, in the commonest unit."""
        rows: Counter[str] = Counter()
        for _, form, count in self.by_unit.get(self.unit, ()):
            if form.negative:
                rows[form.negative] += count
        return rows

    @cached_property
    def form(self) -> NumberForm:
        """Each part as most of the numbers in the commonest unit that show it have it."""
        held = self.by_unit.get(self.unit, [])
        # "1 day" says nothing of how "5 days" is written.
        voters = [each for each in held if each[0] != 1] or held
        affixes = Counter[tuple[str, str, str]]()
        for _, form, count in voters:
            affixes[form.prefix, form.suffix, form.feet] += count
        prefix, suffix, feet = max(affixes, key=affixes.__getitem__, default=("", "", ""))
        sign = leader(self.signs.items())
        if sign not in (None, MINUS) and self.signs[sign] < max(SIGN_ROWS, NEARLY_ALL * self.signs.total()):
            sign = None
        mark = self.mark if any(form.mark == self.mark for _, form, _ in held) else None
        clear = [
            each for each in held if not (self.three_places and each[1].group in (".", ",") and not places_of(each[0]))
        ]
        group = leader((form.group, count) for _, form, count in clear if form.mark in (mark, None))
        abbreviated = sum(count for _, form, count in held if form.multiple not in ("", EXPONENT))
        multiple = "K" if abbreviated > ABBREVIATED * self.units[self.unit] else ""
        return NumberForm(mark, group, sign, prefix, suffix, self.unit, multiple, feet)
