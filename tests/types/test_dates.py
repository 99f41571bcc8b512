import random
from datetime import UTC, date, datetime, time, timedelta

import pytest
from babel.dates import format_date

from cellmend.types import infer_type, sample_column
from cellmend.types.booleans import BooleanType
from cellmend.types.calendar_names import LANGUAGES
from cellmend.types.dates import DateType
from cellmend.types.times import TimeType

RNG = random.Random(0)
MOMENTS = [datetime(1990, 1, 1) + timedelta(seconds=RNG.randrange(35 * 365 * 86_400)) for _ in range(120)]
DAYS = [moment.date() for moment in MOMENTS]


def inferred(texts, name="x"):
    distinct = list(dict.fromkeys(texts))
    return infer_type(sample_column(name, distinct, [texts.count(text) for text in distinct]))


def assert_round_trip(texts, meanings):
    kind = inferred(texts)
    assert [kind.value(text) for text in texts] == meanings
    assert [kind.write(meaning, kind.form) for meaning in meanings] == texts
    return kind


@pytest.mark.parametrize(
    "pattern",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%B %d, %Y", "%d.%m.%Y", "%Y%m%d", "%d%b%Y", "%a, %d %b %Y"],
)
def test_dates_are_read_and_written_in_their_columns_format(pattern):
    texts = [day.strftime(pattern) for day in DAYS]
    assert assert_round_trip(texts, DAYS).pattern == pattern
    declared = DateType.declared(pattern)
    assert [declared.write(day, declared.form) for day in DAYS] == texts
    assert [declared.value(text) for text in texts] == DAYS


@pytest.mark.parametrize(
    ("pattern", "zone"), [("%Y-%m-%dT%H:%M:%S", None), ("%m/%d/%Y %I:%M:%S %p", None), ("%Y-%m-%d %H:%M:%S%z", UTC)]
)
def test_a_date_keeps_its_time_and_zone(pattern, zone):
    moments = [moment.replace(tzinfo=zone) for moment in MOMENTS]
    assert assert_round_trip([moment.strftime(pattern) for moment in moments], moments).pattern == pattern


@pytest.mark.parametrize("language", LANGUAGES)
def test_months_and_weekdays_are_read_in_each_language(language):
    texts = [format_date(day, "d MMMM y", language) for day in DAYS]
    assert_round_trip(texts, DAYS)
    assert_round_trip([format_date(day, "LLLL", language) for day in DAYS], [day.month for day in DAYS])
    assert_round_trip([format_date(day, "cccc", language) for day in DAYS], [day.isoweekday() for day in DAYS])


@pytest.mark.parametrize("pattern", ["%H:%M:%S", "%I:%M:%S %p", "%H:%M:%S.%f"])
def test_a_time_that_is_written_and_read_back_is_the_same(pattern):
    times = [moment.time() for moment in MOMENTS]
    assert_round_trip([each.strftime(pattern) for each in times], times)
    short = TimeType.declared("%H:%M")
    assert [short.value(short.write(each, short.form)) for each in times] == times


@pytest.mark.parametrize("words", [("Yes", "No"), ("TRUE", "FALSE"), ("y", "n"), ("Oui", "Non")])
def test_a_boolean_that_is_written_and_read_back_is_the_same(words):
    assert_round_trip([*words, *words], [True, False, True, False])
    declared = BooleanType.declared(["on"], ["off"])
    assert [declared.value(text) for text in (*words, "on", "maybe")] == [True, False, True, None]


@pytest.mark.parametrize("text", ["1/17/009", "1/17-2009", "117/2009", "Monday, March 6, 2024", "12345", "2021-03"])
def test_a_slip_is_no_format(text):
    assert not inferred([day.strftime("%m/%d/%Y") for day in DAYS]).read(text)


def test_a_column_that_reads_both_ways_gives_no_dates():
    assert inferred(["01/02/2020", "03/04/2020"]).value("01/02/2020") is None


def test_a_short_year_takes_its_century_from_the_column():
    births = [str(date(1925 + number % 40, 3, 1 + number % 28)) for number in range(90)]
    assert inferred(births).value("25/03/31") == date(1931, 3, 25)


def test_an_hour_without_am_or_pm_is_ambiguous_among_others_with_them():
    kind = inferred([moment.strftime("%I:%M %p") for moment in MOMENTS])
    assert {parse.meaning for parse in kind.read("2:30")} == {time(2, 30), time(14, 30)}
