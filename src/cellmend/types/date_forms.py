"""How one date is written. This is the only parser and writer of dates."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from cellmend.types.calendar_names import ENGLISH, LANGUAGES, NameStyle, read_names, write_name
from cellmend.types.clock import ClockForm, clock_pattern, declared_clock, read_clock, usual_clock, write_clock
from cellmend.types.votes import leader

# Where nothing shows their century, two-digit years below this are of the present one.
PIVOT = 50
LONGEST_DATE = 64  # In characters.
# Day 0 of a spreadsheet's day numbers, for all days since March 1900.
EPOCH = datetime(1899, 12, 30)
SERIAL = "serial"

_PART = r"([0-9]{1,4}(?![0-9])(?:st|nd|rd|th|ST|ND|RD|TH)?|[^\W\d_]{3,12}(?:\.(?= ))?)"
_BETWEEN = r"( del? | of |[,.] |[-/., 年月년월]|[년월] |)"
_DATE = re.compile(
    rf"(?:([^\W\d_]{{2,12}}\.?)(,? ))??{_PART}{_BETWEEN}{_PART}{_BETWEEN}{_PART}([日일.]?)"
    r"(?:(T| |, | at )([0-9]{1,2}(?::.*| ?[AaPp].{1,3})))?"
)
_SERIAL = re.compile(r"[1-7][0-9]{4}(?:\.[0-9]+)?")
_COMPACT = re.compile(r"[0-9]{8}")


class DateForm(NamedTuple):
    """How a date is written. A part is None where the text does not show it.

    Attributes:
        order: "ymd", "mdy" or "dmy", or SERIAL for a spreadsheet's day number.
        separators: What follows each of the three parts.
        long_year: Whether the year has four digits.
        month: The style of the month's name, or None for a number.
        padded_month: Whether a month below 10 has a zero before it.
        padded_day: The same for the day.
        ordinal: Whether the day is written as 1st.
        weekday: The style of a weekday before the date, and what follows it.
        clock: What stands before the time, and its form.
    """

    order: str = "ymd"
    separators: tuple[str, str, str] = ("-", "-", "")
    long_year: bool = True
    month: NameStyle | None = None
    padded_month: bool | None = None
    padded_day: bool | None = None
    ordinal: bool = False
    weekday: tuple[NameStyle, str] | None = None
    clock: tuple[str, ClockForm] | None = None

    @property
    def layout(self) -> tuple[str, tuple[str, str, str], bool, bool, bool, bool]:
        """What every date in one format shows."""
        return self.order, self.separators, self.long_year, bool(self.month), self.ordinal, bool(self.weekday)

    @property
    def bare(self) -> bool:
        """Whether it is all digits, and so could be a number."""
        return self.order == SERIAL or not (self.month or any(self.separators))


DateReading = tuple[date, DateForm]


def looks_like_date(text: str) -> bool:
    """A quick test that every date passes, except a day number or eight bare digits."""
    return len(text) <= LONGEST_DATE and _DATE.fullmatch(text) is not None


@lru_cache(maxsize=20_000)
def read_dates(text: str, languages: tuple[str, ...] = (ENGLISH,)) -> tuple[DateReading, ...]:
    """Every reading of a text as a date, or as a `datetime` if a time follows. Bare digits are not read.

    >>> sorted({str(day) for text in ("03/04/2021", "3rd Jul 2021 2pm", "1/17/009") for day, _ in read_dates(text)})
    ['2021-03-04', '2021-04-03', '2021-07-03 14:00:00']
    """
    if len(text) > LONGEST_DATE or not (found := _DATE.fullmatch(text)):
        return ()
    weekday, after_weekday, first, one, second, other, third, end, glue, clock_text = found.groups()
    clock = read_clock(clock_text) if clock_text else None
    if clock_text and not clock:
        return ()
    base = DateForm(separators=(one, other, end), clock=(glue, clock[1]) if clock else None)
    readings = []
    for day, form in _readings((first, second, third), base, languages):
        when = datetime.combine(day, clock[0]) if clock else day
        if not weekday:
            readings.append((when, form))
        for number, style in read_names(weekday, "weekday", languages) if weekday else ():
            if number == day.isoweekday():
                readings.append((when, form._replace(weekday=(style, after_weekday))))
    return tuple(readings)


def _readings(parts: tuple[str, str, str], base: DateForm, languages: Iterable[str]) -> Iterator[DateReading]:
    one, other, _ = base.separators
    for order in ("ymd", "mdy", "dmy"):
        year, month, day = (parts[order.index(part)] for part in "ymd")
        digits = day.rstrip("stndrhSTNDRH")
        if not (year.isdigit() and len(year) in (2, 4) and digits.isdigit() and len(digits) <= 2):
            continue
        if month.isdigit():
            # Unlike marks between numbers are a slip or no date, and so are spaces around a short year.
            marked = one == other and (one in ("-", "/", ".") or (one in (" ", ". ") and len(year) == 4))
            if len(month) > 2 or digits != day or not (marked or one[:1] in ("年", "년")):
                continue
        if order == "ymd" and len(year) == 2 and not (month.isdigit() and len(month + day) == 4):
            continue
        named: list[tuple[int, NameStyle | None]] = (
            [(int(month), None)] if month.isdigit() else [*read_names(month, "month", languages)]
        )
        for number, style in named:
            try:
                when = date(
                    int(year) + (0 if len(year) == 4 else 2000 if int(year) < PIVOT else 1900), number, int(digits)
                )
            except ValueError:
                continue
            yield (
                when,
                base._replace(
                    order=order,
                    long_year=len(year) == 4,
                    month=style,
                    padded_month=len(month) == 2 if number < 10 and not style else None,
                    padded_day=len(digits) == 2 if when.day < 10 else None,
                    ordinal=digits != day,
                ),
            )


def read_digits(text: str) -> list[DateReading]:
    """Every reading of bare digits: 20240306, or a spreadsheet's day number. Only a column shows that they are dates.

    >>> [str(day) for text in ("20240306", "45357", "45357.5") for day, _ in read_digits(text)]
    ['2024-03-06', '2024-03-06', '2024-03-06 12:00:00']
    """
    if _SERIAL.fullmatch(text):
        moment = EPOCH + timedelta(seconds=round(float(text) * 86_400))
        return [(moment.date() if moment.time() == time() else moment, DateForm(SERIAL))]
    if not _COMPACT.fullmatch(text):
        return []
    parted = (f"{text[:4]}-{text[4:6]}-{text[6:]}", f"{text[:2]}-{text[2:4]}-{text[4:]}")
    readings = (each for one in parted for each in read_dates(one) if 1800 < each[0].year < 2200)
    return [(day, form._replace(separators=("", "", ""), padded_month=True, padded_day=True)) for day, form in readings]


def read_in_any_language(text: str) -> tuple[DateReading, ...]:
    """Other languages than English are loaded only for a text that has a word where a month would stand."""
    if (readings := read_dates(text)) or not looks_like_date(text) or not re.search(r"[^\W\d_]{3}", text):
        return readings
    return read_dates(text, LANGUAGES) if len(re.findall(r"[0-9]+", text)) >= 2 else ()


def write_date(day: date, form: DateForm) -> str | None:
    """A date with any time that it has, though not midnight in a form without times. A short year drops its century.

    >>> write_date(date(2024, 3, 1), DateForm("mdy", (" ", ", ", ""), month=NameStyle(), ordinal=True))
    'March 1st, 2024'
    """
    if form.order == SERIAL:
        return None
    shown = next(
        (each for each in (form.padded_day, form.padded_month) if each is not None), not (form.month or form.ordinal)
    )
    day_width, month_width = (1 + (shown if each is None else each) for each in (form.padded_day, form.padded_month))
    suffix = "th" if 11 <= day.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    parts = {
        "y": f"{day.year:04}" if form.long_year else f"{day.year % 100:02}",
        "m": write_name(day.month, "month", form.month) if form.month else f"{day.month:0{month_width}}",
        "d": f"{day.day:0{day_width}}{suffix * form.ordinal}",
    }
    text = "".join(parts[part] + after for part, after in zip(form.order, form.separators, strict=True))
    if form.weekday:
        text = write_name(day.isoweekday(), "weekday", form.weekday[0]) + form.weekday[1] + text
    if not isinstance(day, datetime) or (form.clock is None and day.timetz() == time()):
        return text
    glue, clock = form.clock or (" ", ClockForm(seconds=False))
    return text + glue + write_clock(day.timetz(), clock)


def usual_form(readings: Iterable[tuple[Iterable[DateForm], int]]) -> DateForm | None:
    """The layout with most rows, with each other part as most of those have it. Each text gives its possible forms."""
    texts = [([form for form in forms if form.order != SERIAL], rows) for forms, rows in readings]
    layout = leader((each, rows) for forms, rows in texts for each in {form.layout for form in forms})
    voters = [(form, rows) for forms, rows in texts for form in forms if form.layout == layout]
    if not voters:
        return None
    # A text votes once for each style of its month, so May counts for short names and for long ones.
    styles = [(form.month, rows) for form, rows in voters]
    totals = {style: sum(rows for each, rows in styles if each == style) for style in dict(styles)}
    timed = [(form.clock, rows) for form, rows in voters if form.clock]
    clock = usual_clock((each[1], rows) for each, rows in timed)
    glue = leader((each[0], rows) for each, rows in timed) or " "
    mostly_timed = 2 * sum(rows for _, rows in timed) >= sum(rows for _, rows in voters)
    return voters[0][0]._replace(
        month=max(totals, key=totals.__getitem__),
        padded_month=leader((form.padded_month, rows) for form, rows in voters),
        padded_day=leader((form.padded_day, rows) for form, rows in voters),
        clock=(glue, clock) if clock and mostly_timed else None,
    )


def declared_form(pattern: str) -> DateForm | None:
    """The form of a `strftime` pattern, or None if it is none that `write_date` can write.

    >>> write_date(datetime(2024, 3, 6, 14, 5), declared_form("%-d %b %Y %H:%M"))
    '6 Mar 2024 14:05'
    """
    code = r"%(-?[YymdbB])([^%]*)"
    if not (found := re.fullmatch(rf"(?:%([aA])([^%]+))?{code * 3}(.*)", pattern)):
        return None
    weekday, after_weekday, *parts, rest = found.groups()
    codes, (one, other, end) = parts[::2], parts[1::2]
    order = "".join(each[-1].lower().replace("b", "m") for each in codes)
    clock = declared_clock(rest)
    if order not in ("ymd", "mdy", "dmy") or (rest and not clock):
        return None
    month = NameStyle(wide="B" in codes) if {"b", "B"} & set(codes) else None
    named_day = (NameStyle(wide=weekday == "A"), after_weekday) if weekday else None
    separators, timed = (one, other, "" if clock else end), (end, clock) if clock else None
    return DateForm(
        order, separators, "Y" in codes, month, "-m" not in codes, "-d" not in codes, False, named_day, timed
    )


def strftime_pattern(form: DateForm) -> str | None:
    """The pattern with which `strptime` reads a form, or None if there is none."""
    styles = [each for each in (form.month, form.weekday and form.weekday[0]) if each]
    if form.order == SERIAL or form.ordinal or any(style.language != ENGLISH or style.dot for style in styles):
        return None
    month = "%m" if not form.month else "%B" if form.month.wide else "%b"
    codes = {"y": "%Y" if form.long_year else "%y", "m": month, "d": "%d"}
    pattern = "".join(codes[part] + after for part, after in zip(form.order, form.separators, strict=True))
    if form.weekday:
        pattern = ("%A" if form.weekday[0].wide else "%a") + form.weekday[1] + pattern
    if not form.clock:
        return pattern
    clock = clock_pattern(form.clock[1])
    return clock and pattern + form.clock[0] + clock
