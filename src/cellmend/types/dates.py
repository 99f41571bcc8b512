"""Columns of dates, with or without times. Day and month are never swapped on a guess."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import filterfalse
from typing import Self

from cellmend.types.calendar_names import read_name, write_name
from cellmend.types.clock import restyled_clock
from cellmend.types.date_forms import (
    SERIAL,
    DateForm,
    declared_form,
    looks_like_date,
    read_digits,
    read_in_any_language,
    strftime_pattern,
    usual_form,
    write_date,
)
from cellmend.types.date_survey import ORDER_ROWS, DateSurvey, as_day, has_time
from cellmend.types.protocol import ColumnSample, Parse, Rewrite

# The share of a column that must be dates. Bare digits need the larger one, and this many distinct texts or a name.
LEAST_DATES, LEAST_DIGIT_DATES, LEAST_DIGIT_TEXTS = 0.6, 0.95, 10
# Above this share of texts that are laid out as dates and are none, the column holds codes or versions.
MOST_IMPOSSIBLE = 0.15

_DATE_NAMES = frozenset(["date", "dob", "dt", "datum", "fecha", "birthday", "birthdate"])
_NUMERIC = re.compile(r"(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2[0-9]{4})")
_DAY_AND_NAME = re.compile(r"(?<![0-9:])(?:29|3[0-9])(?![0-9:])")


@dataclass(frozen=True, eq=False)
class DateType:
    """Its meanings are `date`s, and `datetime`s for texts with a time. With `exact`, no other form is left as it is.

    >>> kind = DateType.declared("%d.%m.%Y")
    >>> kind.value("06.03.2024"), kind.write(kind.value("March 6th, 2024"), kind.form)
    (datetime.date(2024, 3, 6), '06.03.2024')
    """

    form: DateForm | None
    survey: DateSurvey = field(repr=False)
    exact: bool = False
    name: str = "date"

    @classmethod
    def declared(cls, pattern: str = "%Y-%m-%d") -> Self | None:
        """Dates in a `strftime` pattern, or None unless it has a day, a month, a year and at most a time."""
        form = declared_form(pattern)
        return cls(form, DateSurvey({}, assumed_order=form.order), exact=True) if form else None

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        if not sample.texts:
            return None
        common = [*sample.texts[:4], *sample.texts[4 :: 1 + len(sample.texts) // 8]]
        named, marked = bool(sample.name_words & _DATE_NAMES), any(map(read_in_any_language, common))
        compact = sum(len(text) == 8 for text in common[:4]) > 1 and len(sample.texts) >= LEAST_DIGIT_TEXTS
        if "version" in sample.name_words or not (marked or ((named or compact) and any(map(read_digits, common)))):
            return None
        survey = DateSurvey(dict(zip(sample.texts, sample.counts, strict=True)))
        read = {text: readings for text in survey.rows if (readings := survey.read(text))}
        rows, total = sum(survey.rows[text] for text in read), sum(survey.rows.values())
        shaped = sum(count for text, count in survey.rows.items() if text not in read and looks_like_date(text))
        if rows < (LEAST_DATES if marked else LEAST_DIGIT_DATES) * total or shaped > MOST_IMPOSSIBLE * total:
            return None
        # 1.2.10 is more often a version than a date.
        forms = [form for _, form in next(iter(read.values()))]
        versions = any(
            form.separators[0] == "." and not form.long_year and form.padded_month is False for form in forms
        )
        return None if versions and not named else cls(survey.form, survey)

    def surveyed(self, counts: Mapping[str, int], corrections: Sequence[tuple[str, str]]) -> Self:
        return replace(self, survey=DateSurvey(counts, corrections, self.survey.assumed_order))

    @property
    def timed(self) -> bool:
        """Whether most of the dates have a time."""
        return bool(self.form and self.form.clock)

    @property
    def pattern(self) -> str | None:
        """The `strptime` pattern that reads the column's form, if there is one."""
        return self.form and strftime_pattern(self.form)

    def value(self, text: str) -> date | None:
        """The date or `datetime`, or None if the text is neither or is ambiguous."""
        days = {day for day, _ in self.survey.read(text)}
        return days.pop() if len(days) == 1 else None

    def day(self, text: str) -> date | None:
        """The day, if the text is in the column's own layout. Padding and a time after it do not matter."""
        layout = self.form and self.form.layout
        return (
            next(
                (as_day(day) for day, form in read_in_any_language(text) or read_digits(text) if form.layout == layout),
                None,
            )
            if layout
            else None
        )

    def read(self, text: str) -> Sequence[Parse]:
        return [Parse(*each) for each in self.survey.guess(self.survey.read(text))]

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        assert isinstance(meaning, date) and isinstance(form, DateForm)
        text = write_date(meaning, form)
        if (
            text
            and not form.long_year
            and meaning.year not in (day.year for day, _ in self.survey.placed(read_in_any_language(text)))
        ):
            return None
        return text

    def possible(self, text: str) -> bool:
        """False for what is laid out as a date and is no day of the calendar."""
        if _NUMERIC.fullmatch(text):
            return bool(read_in_any_language(text))
        return bool(read_in_any_language(text)) or not read_in_any_language(_DAY_AND_NAME.sub("28", text, count=1))

    def screen(self, texts: Sequence[str], form: Hashable) -> Iterable[str]:
        """Forms with a weekday or an ordinal are not ruled out in bulk."""
        if not isinstance(form, DateForm) or form.ordinal or form.weekday or form.order == SERIAL:
            return texts
        if self.form is None or (form.layout != self.form.layout) or (self.exact and form.order != "ymd"):
            return texts
        month, day = ({True: "0", False: "", None: "0?"}[each] for each in (form.padded_month, form.padded_day))
        names = {write_name(number, "month", form.month): number for number in range(1, 13)} if form.month else {}
        parts = {
            "y": "[12][0-9]{3}" if form.long_year else "[0-9]{2}",
            "m": f"(?P<month>{'|'.join(map(re.escape, names)) or month + '[1-9]|1[0-2]'})",
            "d": f"(?:{day}[1-9]|1[0-9]|2[0-8]|(?P<late>29|3[01]))",
        }
        pattern = "".join(
            parts[part] + re.escape(after) for part, after in zip(form.order, form.separators, strict=True)
        )
        if form.clock:
            glue, clock = form.clock
            zero = {True: "0", False: "", None: "0?"}[clock.padded]
            hour = f"(?:{zero}[1-9]|1[0-2])" if clock.half else f"(?:{zero}[0-9]|1[0-9]|2[0-3])"
            seconds = r"(?::[0-5][0-9](?:\.[0-9]+)?)" + ("" if clock.seconds else "?")
            half = re.sub("[aA]", lambda a: "[ap]" if a[0] == "a" else "[AP]", re.escape(clock.half))
            pattern += f"{re.escape(glue)}{hour}:[0-5][0-9]{seconds}{half}{re.escape(clock.zone)}"
        matches = re.compile(pattern).fullmatch

        def in_form(text: str) -> bool:
            if not (found := matches(text)):
                return False
            number = names.get(found["month"]) or int(found["month"])
            return not found["late"] or number not in ((2, 4, 6, 9, 11) if found["late"] == "31" else (2,))

        return filterfalse(in_form, texts)

    def style(self, form: Hashable) -> Hashable:
        assert isinstance(form, DateForm)
        return (
            form.separators,
            form.order == "ymd",
            form.order == SERIAL,
            form.long_year,
            bool(form.month),
            bool(form.clock),
        )

    def forms_shown(self, corrections: Sequence[tuple[str, str]]) -> Iterator[Hashable]:
        yield self.form
        shown = []
        for value, truth in corrections:
            days = {(day.year, day.month, day.day) for day, _ in self.survey.read(value)}
            readings = self.survey.placed(read_in_any_language(truth) or read_digits(truth))
            shown.append(([form for day, form in readings if (day.year, day.month, day.day) in days], 1))
        yield usual_form(shown)

    def rewrite(self, parse: Parse, form: Hashable) -> Rewrite | None:
        day, own = parse
        assert isinstance(day, date) and isinstance(own, DateForm) and isinstance(form, DateForm)
        usual = form == self.form and not self.exact
        if own.layout == form.layout and usual:
            if self._is_own_spelling(day, own, form):
                return None
            form = self._keeping(day, own, form)
        elif own.clock and not form.clock:
            form = form._replace(clock=own.clock) if has_time(day) else form
        text = self.write(day, form)
        return Rewrite(text, *self._doubt(day, own, form, usual)) if text else None

    def _is_own_spelling(self, day: date, own: DateForm, form: DateForm) -> bool:
        """Whether the column never writes this month in its usual style: "Sept" among "Aug" and "Oct"."""
        if not own.month or not form.month or own.month.case != form.month.case:
            return False
        words = self.survey.words
        rows = sum(
            count for word, count in words.items() if day.month in dict(read_name(word, "month", form.month.language))
        )
        return rows >= ORDER_ROWS and not words[write_name(day.month, "month", form.month).rstrip(".")]

    def _keeping(self, day: date, own: DateForm, form: DateForm) -> DateForm:
        """The column's form, less what it does not show for this date."""
        kept = {name: getattr(own, name) for name in ("padded_day", "padded_month") if getattr(form, name) is None}
        form = form._replace(**kept, weekday=own.weekday)
        if own.clock and form.clock and own.clock[0] == form.clock[0]:
            form = form._replace(clock=(own.clock[0], restyled_clock(own.clock[1], form.clock[1])))
        elif own.clock and not form.clock and (has_time(day) or self.survey.times):
            form = form._replace(clock=own.clock)
        return form

    def _doubt(self, day: date, own: DateForm, form: DateForm, usual: bool) -> tuple[str, ...]:
        survey = self.survey
        if own.order == SERIAL:
            return ("day number", "taking them for a spreadsheet's day numbers") * (survey.serials < ORDER_ROWS)
        if own.order in ("dmy", "mdy") and not own.month and own.layout != form.layout and day.day != day.month:
            ahead, behind = survey.lead(own, "mdy" if own.order == "dmy" else "dmy")
            first = "day" if own.order == "dmy" else "month"
            twin = own._replace(order=form.order).layout == form.layout
            stray = behind > ahead or (twin and (behind > 0 or not self.exact))
            if stray or (day.day <= 12 and ahead < ORDER_ROWS):
                return "order", f"reading the {first} first", first
        if own.order == "ymd" and not own.long_year and own.layout != form.layout:
            ahead, behind = survey.lead(own, "dmy")
            if behind or ahead < ORDER_ROWS:
                return "order", "reading the year first", "year"
        if isinstance(day, datetime) and own.clock and form.clock and form.clock[1].half and 1 <= day.hour <= 12:
            clock = own.clock[1]
            if own.layout == form.layout and not clock.half and not clock.padded:
                return "half", "reading a time without AM or PM on the 24-hour clock"
        if not own.long_year and form.long_year and not survey.century_is_sure(day.year):
            return "century", "guessing the century"
        pads = ((own.padded_day, form.padded_day), (own.padded_month, form.padded_month))
        strays = {mine for mine, theirs in pads if None not in (mine, theirs) and mine != theirs}
        if usual and own.layout == form.layout and not own.month and strays - survey.paddings:
            return "zero", "taking the odd digit for a leading zero"
        return ()
