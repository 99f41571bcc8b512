"""What a column's dates show: the order of day and month in each layout, and the years that they span."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import filterfalse

from cellmend.types.date_forms import SERIAL, DateForm, DateReading, read_digits, read_in_any_language, usual_form
from cellmend.types.placeholders import placeholder
from cellmend.types.votes import spread

# The texts that are read of each shape. More find rarer evidence of an order, and are slower.
SURVEYED_DATES = 200
# The order of day and month is sure from this many rows that only it reads. One or two could be slips.
ORDER_ROWS = 3
# Rows that only another order reads are taken for slips while they are below this share of those.
STRAY_ORDER = 0.05
# Bare digits are a date within this many years of the column's dates, and a short year is sure within this many.
DIGITS_SLACK, CENTURY_SLACK = 2, 30


def as_day(when: date) -> date:
    return date(when.year, when.month, when.day)


def has_time(day: date) -> bool:
    return isinstance(day, datetime) and (day.tzinfo is not None or day != datetime(day.year, day.month, day.day))


def _family(form: DateForm) -> Hashable:
    """Texts of one family come from one source, and so share their order."""
    return form.separators, form.long_year, bool(form.month)


@dataclass(frozen=True, eq=False)
class DateSurvey:
    """Nothing is read until it is asked for. `corrections` are labelled values and their truths."""

    counts: Mapping[str, int]
    corrections: Sequence[tuple[str, str]] = ()
    assumed_order: str | None = None

    @cached_property
    def rows(self) -> dict[str, int]:
        """Some texts of each shape, with the rows that they stand for."""
        if len(self.counts) <= SURVEYED_DATES:
            return dict(self.counts)
        shapes: dict[str, list[str]] = defaultdict(list)
        for text in self.counts:
            shapes["".join(filterfalse(str.isalnum, text))[:2] + str(text[:4].isdigit())].append(text)
        return {
            text: rows for each in shapes.values() for text, rows in spread(each, self.counts, SURVEYED_DATES).items()
        }

    @cached_property
    def _read(self) -> list[tuple[Sequence[DateReading], int]]:
        found = (
            (read_in_any_language(text) or read_digits(text), rows)
            for text, rows in self.rows.items()
            if not placeholder(text)
        )
        return [(readings, rows) for readings, rows in found if readings]

    @cached_property
    def years(self) -> tuple[int, int] | None:
        """The first and last of the years that are written in full. Bare digits count only where no other dates are."""
        truths = [read_in_any_language(truth) for _, truth in self.corrections]
        first = [readings[0] for readings in (*truths, *(each for each, _ in self._read)) if readings]
        marked = [(day, form) for day, form in first if not form.bare]
        years = sorted(day.year for day, form in marked or first if form.long_year)
        return (years[len(years) // 50], years[-1 - len(years) // 50]) if years else None

    def distance(self, year: int) -> int:
        """How many years this one lies outside those of the column."""
        return max(self.years[0] - year, year - self.years[1], 0) if self.years else 0

    def placed(self, readings: Sequence[DateReading]) -> list[DateReading]:
        """The readings with short years in the column's century, less bare digits that are far from its dates."""
        found = []
        for day, form in readings:
            if not form.long_year and self.years:
                year = min(range(1800 + day.year % 100, 2200, 100), key=lambda each: (self.distance(each), -each))
                day = day if (day.month, day.day, year % 100) == (2, 29, 0) else day.replace(year=year)
            if not form.bare or self.distance(day.year) <= DIGITS_SLACK:
                found.append((day, form))
        return found

    def _nearest(self, readings: list[DateReading]) -> list[DateReading]:
        return [each for each in readings if self.distance(each[0].year) <= DIGITS_SLACK] or readings

    def century_is_sure(self, year: int) -> bool:
        other = min(self.distance(year - 100), self.distance(year + 100))
        return (
            self.years is not None
            and self.distance(year) <= CENTURY_SLACK
            and other > self.distance(year) + DIGITS_SLACK
        )

    @cached_property
    def _orders(self) -> dict[Hashable, Counter[frozenset[str]]]:
        """For each family, the rows by the set of orders that read them."""
        found: dict[Hashable, Counter[frozenset[str]]] = defaultdict(Counter)
        for readings, rows in self._read:
            if placed := self._nearest(self.placed(readings)):
                found[_family(placed[0][1])][frozenset(form.order for _, form in placed)] += rows
        for value, truth in self.corrections:
            days = {as_day(day) for day, _ in read_in_any_language(truth)}
            forms = [form for day, form in self.placed(read_in_any_language(value)) if {as_day(day)} == days]
            if forms:
                found[_family(forms[0])][frozenset(form.order for form in forms)] += ORDER_ROWS
        return found

    def lead(self, form: DateForm, other: str) -> tuple[int, int]:
        """The rows of a form's family that its order reads and another does not, and the reverse."""
        rows = self._orders.get(_family(form), Counter()).items()
        only = [
            sum(count for orders, count in rows if one in orders and two not in orders)
            for one, two in ((form.order, other), (other, form.order))
        ]
        return only[0], only[1]

    def beats(self, form: DateForm, other: str) -> bool:
        """Whether the column rules out another order for texts in this form."""
        ahead, behind = self.lead(form, other)
        if not ahead and not behind:
            # Two digits for the year seldom come first.
            return other == "ymd" or (form.order == self.assumed_order and form.order != "ymd")
        return behind <= STRAY_ORDER * ahead

    def read(self, text: str) -> list[DateReading]:
        readings = read_in_any_language(text) or read_digits(text)
        if len(readings) == 1 and readings[0][1].long_year and not readings[0][1].bare:
            return list(readings)
        placed = self.placed(readings)
        forms = {form.order: form for _, form in placed}
        beaten = {
            order for order in forms for form in forms.values() if order != form.order and self.beats(form, order)
        }
        return self._nearest([each for each in placed if each[1].order not in beaten] or placed)

    def guess(self, readings: list[DateReading]) -> list[DateReading]:
        """Of several readings of which their own family says nothing, those in the order of a larger family."""
        orders = {form.order for _, form in readings}
        if orders != {"dmy", "mdy"} or any(self.lead(next(form for _, form in readings if form.order == "dmy"), "mdy")):
            return readings
        form = self.form
        usual = form and not form.month and form.order in orders and _family(form) != _family(readings[0][1])
        return [each for each in readings if each[1].order == form.order] if form and usual else readings

    @cached_property
    def form(self) -> DateForm | None:
        return usual_form(([form for _, form in self.read(text)], rows) for text, rows in self.rows.items())

    @cached_property
    def words(self) -> Counter[str]:
        """The rows with each word, such as a month's name."""
        rows: Counter[str] = Counter()
        for text, count in self.rows.items():
            rows.update(dict.fromkeys(re.findall(r"[^\W\d_]+", text), count))
        return rows

    @cached_property
    def serials(self) -> int:
        """The rows that hold a spreadsheet's day number near the column's dates."""
        return sum(rows for readings, rows in self._read if readings[0][1].order == SERIAL and self.placed(readings))

    @cached_property
    def times(self) -> bool:
        """Whether any date has a time other than midnight, so that midnight may be a true time too."""
        return any(has_time(readings[0][0]) for readings, _ in self._read)

    @cached_property
    def paddings(self) -> set[bool | None]:
        """Whether several dates have both their zeros, and whether several lack both. No single slip explains that."""
        forms = (readings[0][1] for readings, _ in self._read if readings[0][1].order != SERIAL)
        texts = Counter(form.padded_day for form in forms if form.padded_day is form.padded_month)
        return {padded for padded, count in texts.items() if count > 1}
