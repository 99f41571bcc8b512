import polars as pl
import pytest

import cellmend
from tests.detect.values.mended import found, mended, outcome, suggested
from training.mess import entities

NAMES = ["United States", "Germany", "Australia", "Austria", "Nigeria", "Portugal", "Serbia"] * 20
CODES = ["CA", "TX", "FL", "NY", "AK", "AL", "WA"] * 20
EMAILS = [f"user{at}@{domain}" for at, domain in enumerate(["gmail.com", "yahoo.com", "icloud.com", "firm.de"] * 20)]
PARTS = [f"PROJ-B{number:03}" for number in range(80)]


@pytest.mark.parametrize(
    ("generator", "detector", "floor"),
    [
        (entities.countries, "aliases", 0.8),
        (entities.states, "aliases", 0.8),
        (entities.emails, "mail_domains", 0.4),
        (entities.codes, "layouts", 0.5),
    ],
)
def test_generated_mess_is_fixed_without_harm(generator, detector, floor):
    result = outcome(generator, tables=4)
    assert result.fixed >= floor and result.harmed == 0
    assert outcome(generator, tables=4, disable=[detector]).fixed < floor


@pytest.mark.parametrize(
    ("usual", "changes"),
    [
        (NAMES, {"U.S.A.": "United States", "Deutschland": "Germany", "Portgual": "Portugal"}),
        (CODES, {"Calif.": "CA", "ALASKA": "AK", "Fla.": "FL", "Wyoming": "WY"}),
        (["USD", "EUR", "GBP"] * 20, {"€": "EUR", "US dollars": "USD"}),
        (EMAILS, {"a@gmial.com": "a@gmail.com", "b@yaho.com": "b@yahoo.com", "c@gmail.con": "c@gmail.com"}),
        (PARTS, {"PROJ B109": "PROJ-B109", "PROJ-C-888": "PROJ-C888"}),
        ([f"(415) 555-01{at:02}" for at in range(60)], {"+1 415.555.0199": "(415) 555-0199"}),
    ],
)
def test_a_rare_spelling_takes_the_columns_own(usual, changes):
    assert mended([*usual, *changes]) == changes
    assert not mended([*usual, *changes.values()])


@pytest.mark.parametrize(
    ("usual", "true"),
    [
        (NAMES, ["Niger", "UK", "Viet Nam", "Scotland", "Siberia", "Germany, Austria"]),
        (EMAILS, ["a@ymail.com", "b@mail.com", "c@yahoo.ca", "d@firm.dk", "e@cloud.com", "Ann.Lee@gmail.com"]),
        (PARTS, ["PROJ-B001A", "PROJ-B0011"]),
    ],
)
def test_a_rare_true_value_stays(usual, true):
    assert not mended([*usual, *true])


def test_codes_and_names_at_half_the_column_each_end_in_one_form():
    names = ["California", "Texas", "Florida", "New York", "Alaska", "Alabama", "Washington"]
    table = cellmend.clean(pl.DataFrame({"x": CODES + names * 19 + ["Alaska"] * 3}), disable=["statistics"]).table
    assert set(table["x"]) == set(CODES)


def test_a_code_that_may_be_another_is_only_suggested():
    assert suggested([*NAMES, "AUS"]) == {"AUS": "Australia"} and not mended([*NAMES, "AUS"])
    assert not mended(["USA", "AUS", "DEU", "FRA", "JPN", "BRA"] * 20 + ["US"])


def test_several_codes_in_a_cell_are_no_misspelt_name():
    assert not mended(["IND", "CYP", "USA", "DEU", "FRA", "JPN"] * 20 + ["IND;IMN", "CYM RUS"])


def test_a_former_name_is_only_suggested():
    values = [*NAMES, *["Myanmar"] * 9, "Burma"]
    assert suggested(values) == {"Burma": "Myanmar"} and not mended(values)


def test_a_label_chooses_the_spelling():
    findings = found([*NAMES, "USA", "USA"], labels={0: {"x": "USA"}})
    assert set(findings.filter("applied")["suggestion"]) == {"USA"}
