import random
from datetime import date, timedelta

import pytest

from tests.tables import beside, changes, drawn, findings, last

RNG = random.Random(0)
TOWNS = drawn(["Ashford", "Bramley Cross", "Colchester", "Dover Road"])
DAYS = [date(2021, 1, 1) + timedelta(RNG.randrange(700)) for _ in range(300)]
ISO_DAYS = [str(day) for day in DAYS]
PHONES = [f"({RNG.randrange(200, 999)}) {RNG.randrange(200, 999)}-{RNG.randrange(9999):04}" for _ in range(300)]
WEIGHTS = [f"{RNG.uniform(10, 30):.1f}" for _ in range(300)]
CODES = [f"{RNG.randrange(1000, 40000):05}" for _ in range(300)]
PLACES = [
    f"{one} {other} {kind}"
    for one in ("North", "Upper", "Little")
    for other in ("Bear", "Stone", "Willow")
    for kind in ("Creek", "Trail", "Camp")
]


@pytest.mark.parametrize(
    ("odd", "truth"), [("Colchester ", "Colchester"), ("Dover  Road", "Dover Road"), ("ASHFORD", "Ashford")]
)
def test_padding_and_case_twins_are_mended_by_default(odd, truth):
    assert changes(beside([*TOWNS, odd])) == {(300, "x"): truth}


@pytest.mark.parametrize(
    ("values", "odd", "truth"),
    [
        (PHONES, "415.555.0134", "(415) 555-0134"),
        (CODES, "4517", "04517"),
        (TOWNS, "Dover Rd", "Dover Road"),
        (TOWNS, "Bramley-Cross", "Bramley Cross"),
        ([*PLACES, "Café Creek"], "CafÃ© Trail", "Café Trail"),
        (PLACES, "Upper Reservior Trail", "Upper Reservoir Trail"),
        (PLACES, "O''Neill Camp", "O'Neill Camp"),
        ([*PLACES, "Office of Emergency Management"], "Office of Emergency Managem", "Office of Emergency Management"),
    ],
)
def test_a_minority_form_is_given_the_majoritys(values, odd, truth):
    assert last([*values, odd])["suggestion"] == truth


@pytest.mark.parametrize(("values", "odd"), [(ISO_DAYS, "1899-12-30"), (WEIGHTS, "99999")])
def test_a_placeholder_is_reported_and_kept(values, odd):
    found = last([*values, odd])
    assert (found["kind"], found["applied"]) == ("missing", False)


@pytest.mark.parametrize(
    "name", ["Safford Creek", "Parris Trail", "Montagne Camp", "Counseling Camp", "Gemeinde Trail"]
)
def test_names_and_other_languages_pass_the_lexicon(name):
    assert last([*PLACES, name]) is None


def test_case_that_carries_meaning_is_kept():
    assert not changes(beside([*drawn(["MW", "kW", "GW"]), "mW", "mW"]))


def test_twins_with_codes_of_their_own_are_distinct():
    names = {"A1": "Trail Head", "B2": "Mill Lane", "C3": "Old Quarry"}
    codes = drawn(list(names))
    assert not findings({"code": [*codes, "Z9", "Z9", "Z9"], "name": [*map(names.get, codes), *["Trailhead"] * 3]})
