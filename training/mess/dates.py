"""Columns of dates, times, months and weekdays in mixed forms, and true values that look like them."""

import random
from collections.abc import Callable
from datetime import date, datetime, time, timedelta

from babel.dates import format_date, format_datetime, format_time

from training.mess import MessyTable
from training.mess.quantities import mixed, true

PATTERNS = (
    *((pattern, "en") for pattern in ("y-MM-dd", "M/d/y", "MM/dd/y", "dd/MM/y", "dd.MM.y", "y/MM/dd", "dd-MM-y")),
    *((pattern, "en") for pattern in ("MMM d, y", "d MMMM y", "dd-MMM-y", "EEEE, MMMM d, y", "yMMdd")),
    ("d. MMMM y", "de"),
    ("d MMM y", "fr"),
    ("d 'de' MMMM 'de' y", "es"),
)
SHORT_YEARS = (("M/d/yy", "en"), ("dd.MM.yy", "en"), ("dd-MMM-yy", "en"))


def _days(rng: random.Random) -> list[date]:
    first, span = rng.choice(((2023, 1), (2019, 5), (1995, 28), (1935, 70)))
    return [date(first, 1, 1) + timedelta(rng.randrange(365 * span)) for _ in range(120)]


def _writer(days: list[date], pattern: tuple[str, str]) -> Callable[[int], str]:
    return lambda row: format_date(days[row], *pattern)


def formats(rng: random.Random) -> MessyTable:
    days = _days(rng)
    usual = _writer(days, rng.choice(PATTERNS))
    others = [_writer(days, each) for each in rng.sample(PATTERNS + SHORT_YEARS, rng.randint(1, 3))]
    return mixed(
        rng, rng.choice(("date", "c2")), list(map(usual, range(len(days)))), lambda row: rng.choice(others)(row)
    )


def converted(rng: random.Random) -> MessyTable:
    """Labels ask for another form than the column has."""
    days = _days(rng)
    wanted, usual, other = (
        _writer(days, rng.choice(each)) for each in (PATTERNS[:5], PATTERNS + SHORT_YEARS, PATTERNS)
    )
    return mixed(rng, "paid", list(map(wanted, range(len(days)))), other, list(map(usual, range(len(days)))))


def day_numbers(rng: random.Random) -> MessyTable:
    days = _days(rng)
    clean = list(map(_writer(days, rng.choice(PATTERNS)), range(len(days))))
    return mixed(rng, "visit", clean, lambda row: str((days[row] - date(1899, 12, 30)).days))


def slips(rng: random.Random) -> MessyTable:
    """A digit of a date is lost or mistyped."""
    days = _days(rng)
    clean = list(map(_writer(days, rng.choice(PATTERNS[:8])), range(len(days))))

    def slip(row: int) -> str:
        at = rng.choice([at for at, character in enumerate(clean[row]) if character.isdigit()])
        return clean[row][:at] + rng.choice(("", str(rng.randrange(10)))) + clean[row][at + 1 :]

    return mixed(rng, "date", clean, lambda row: slip(row) if rng.random() < 0.3 else clean[row])


def times(rng: random.Random) -> MessyTable:
    moments = [datetime.combine(day, time(rng.randrange(24), rng.randrange(60))) for day in _days(rng)]
    usual, other = rng.sample(("HH:mm", "h:mm a", "HH:mm:ss", "hh:mma"), 2)
    if "HH" in usual and "HH" in other:
        other = "h:mm a"
    if rng.random() < 0.5:
        clean = [format_time(each, usual, locale="en") for each in moments]
        return mixed(rng, "start", clean, lambda row: format_time(moments[row], other, locale="en"))
    clean = [format_datetime(each, f"y-MM-dd {usual}", locale="en") for each in moments]
    return mixed(rng, "start", clean, lambda row: format_datetime(moments[row], f"MMM d, y {other}", locale="en"))


def periods(rng: random.Random) -> MessyTable:
    days, locale = _days(rng), rng.choice(("en", "en", "de", "es"))
    usual, other = rng.sample(rng.choice((("LLL", "LLLL"), ("EEE", "EEEE"))), 2)
    case = rng.choice((str, str.upper, str.lower))
    clean = [format_date(day, usual, locale) for day in days]
    return mixed(rng, "when", clean, lambda row: case(format_date(days[row], other, locale)))


def true_dates(rng: random.Random) -> MessyTable:
    """Partial dates, a few true times, versions, durations, and people named after months."""
    days = _days(rng)
    usual, rare = rng.choice(
        (
            (lambda: rng.choice(days), lambda: rng.choice(("2019", "2021-03", "Q3 2020", "ongoing", "99999"))),
            (lambda: rng.choice(days), lambda: f"{rng.choice(days)} 14:30"),
            (lambda: f"{rng.randint(1, 9)}.{rng.randint(1, 12)}.{rng.randint(10, 30)}", lambda: "2.14.31"),
            (lambda: f"{rng.randint(2, 40)}:{rng.randint(10, 59)}", lambda: "1:02:17"),
            (lambda: rng.choice(("April", "June", "May", "Jan", "Tom", "Ann", "Mia")), lambda: "August"),
        )
    )
    return true(rng, "value", usual, rare)


GENERATORS = (formats, converted, day_numbers, slips, times, periods, true_dates)
