import random
from datetime import datetime, timedelta

import pytest

from tests.tables import findings


def visits(zone=0):
    rng = random.Random(0)
    times = [datetime(2020, 1, 1) + timedelta(hours=rng.randrange(24_000)) for _ in range(400)]
    times[7] = datetime(2020, 3, 15, 12)
    return {
        "stamp": [f"{time + timedelta(hours=zone):%Y-%m-%d %H:%M}" for time in times],
        "year": [str(time.year) for time in times],
        "month": [f"{time:%B}" for time in times],
        "day": [str(time.day) for time in times],
    }


@pytest.mark.parametrize("zone", [0, 5])
def test_a_month_that_its_date_contradicts_is_found_in_any_time_zone(zone):
    table = visits(zone)
    table["month"][7] = "September"
    assert {cell: each["suggestion"] for cell, each in findings(table).items()} == {(7, "month"): "March"}


@pytest.mark.parametrize("stamp", ["2021-08-02 12:00", "2102-03-15 12:00"])
def test_the_date_is_blamed_when_several_parts_disagree_or_its_own_is_unheard_of(stamp):
    table = visits()
    table["stamp"][7] = stamp
    assert list(findings(table)) == [(7, "stamp")]
