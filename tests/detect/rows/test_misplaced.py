import random

import polars as pl
import pytest

import cellmend
from tests.detect.values.mended import outcome
from training.mess import entities, misplaced


def cleaned(rows, names):
    return cellmend.clean(pl.DataFrame(rows, names, orient="row"), disable=["statistics"])


def last_row(rows, names):
    return [text or "" for text in cleaned(rows, names).table.row(-1)]


@pytest.mark.parametrize(
    ("generator", "detector", "floor"),
    [
        (misplaced.points, "coordinates", 0.4),
        (misplaced.shifted_rows, "shifts", 0.5),
        (entities.dated_codes, "spreadsheet", 0.7),
        (entities.rounded_codes, "spreadsheet", 0.7),
    ],
)
def test_generated_mess_is_found_without_harm(generator, detector, floor):
    result = outcome(generator, tables=6)
    assert result.suggested >= floor and result.harmed == 0
    assert outcome(generator, tables=6, disable=[detector]).suggested < floor


RNG = random.Random(0)
FIELDS = ["id", "tree", "height", "planted", "state", "note"]
TREES = [
    [str(at), RNG.choice(["Oak", "Ash", "Elm"]), f"{RNG.uniform(10, 30):.1f}", f"2020-01-{10 + at % 19}", "well", ""]
    for at in range(100)
]


@pytest.mark.parametrize(
    ("typed", "truth"),
    [
        (["100", "", "Oak", "12.5", "2020-01-15", "well"], ["100", "Oak", "12.5", "2020-01-15", "well", ""]),
        (["100", "12.5", "2020-01-15", "well", "", ""], ["100", "", "12.5", "2020-01-15", "well", ""]),
        (["100", "Oak", " red", "12.5", "2020-01-15", "well"], ["100", "Oak, red", "12.5", "2020-01-15", "well", ""]),
        (["100", "12.5", "Oak", "2020-01-15", "well", ""], ["100", "Oak", "12.5", "2020-01-15", "well", ""]),
    ],
)
def test_a_shifted_row_or_an_exchanged_pair_moves_back_whole(typed, truth):
    assert last_row([*TREES, typed], FIELDS) == truth


def test_a_rare_credit_among_debits_is_no_shift():
    rows = [[str(at), f"{at}.50", ""] for at in range(100)] + [["100", "", "7.25"]]
    assert "shifts" not in cleaned(rows, ["id", "debit", "credit"]).findings["detector"]


def plots(place, north, east):
    return [[place, f"{north + RNG.uniform(-2, 2):.4f}", f"{east + RNG.uniform(-2, 2):.4f}"] for _ in range(60)]


@pytest.mark.parametrize("typed", [["-99.1234", "31.5678"], ["31.5678", "99.1234"], ["-31.5678", "-99.1234"]])
def test_a_point_is_put_back_in_its_state(typed):
    rows = [*plots("Texas", 31, -99), *plots("Ohio", 40, -83), ["Texas", *typed]]
    assert last_row(rows, ["state", "lat", "lon"]) == ["Texas", "31.5678", "-99.1234"]


def test_a_point_across_greenwich_or_in_another_country_is_not_listed():
    rows = [*plots("Spain", 40, -4), ["Spain", "40.1234", "3.1234"], ["Kenya", "-3.5678", "39.5678"]]
    assert cleaned(rows, ["country", "lat", "lon"]).findings.is_empty()


ADDRESSES = [["02108", "Boston", "US"], ["33602", "Tampa", "US"], ["68102", "Omaha", "US"]] * 30


def test_lost_zeros_come_back_unless_the_row_is_of_another_place():
    names = ["zip", "city", "country"]
    assert last_row([*ADDRESSES, ["2108", "Boston", "US"]], names)[0] == "02108"
    assert cleaned([*ADDRESSES, ["2108", "Sydney", "AU"]], names).findings.is_empty()


def test_accounts_with_and_without_a_zero_may_differ():
    assert cleaned([["0100"], ["0200"], ["1200"], ["2300"]] * 30 + [["100"]], ["account"]).findings.is_empty()


def test_a_rounded_code_that_no_other_row_holds_is_listed_and_not_guessed():
    rows = [[str(204512000000 + 7919_117 * at)] for at in range(80)] + [["2.04512E+11"]]
    assert cleaned(rows, ["chip"]).findings.select("value", "suggestion").rows() == [("2.04512E+11", None)]
