"""Rare values that look like errors and may be true are never changed unasked."""

import polars as pl
import pytest

import cellmend
from tests.detect.values.mended import mended
from tests.tables import drawn

BRITISH = ["020 7946 0958", "0161 496 0123", "0113 496 0456", "0121 496 0789", "07700 900123"]
AMERICAN = ["(212) 555-0142", "(415) 555-0199", "(312) 555-0111", "(617) 555-0123"]


@pytest.mark.parametrize(
    ("name", "usual", "odd"),
    [
        ("county", ["Greenville County", "Harris County", "Lake County"], "Greensville County"),
        ("city", ["Stamford", "Hartford", "Norwalk"], "Starford"),
        ("city", ["Münster", "Freiburg", "Kassel"], "Munster"),
        ("x", ["Brassica", "Lactuca", "Quercus"], "Brassia"),
        ("x", ["Meadow", "Harbor", "Garden"], "MeadowW"),
        ("x", ["Payment", "Refund", "Transfer"], "Epayment"),
        ("x", ["Python", "Fortran", "Haskell"], "Jython"),
        ("x", ["Weiß", "Becker", "Schulz"], "Weiss"),
        ("x", ["van Dyke", "de Vries", "Jansen"], "Van Dyke"),
        ("x", ["/search", "/about", "/contact-us"], "/Search"),
        ("x", ["getUser", "setValue", "toString"], "get_user"),
        ("username", ["johnsmith", "sunflower", "techguru"], "john.smith"),
        ("gene", ["EGFR", "KRAS", "PTEN"], "Egfr"),
        ("regex", ["^a+$", "[a-z]+", "x|y"], "a  b "),
        ("x", ["total = 1", "print(total)", "count = 2"], "    return count"),
        ("x", ["free shipping", "gift wrap", "50% off"], "save%20"),
        ("x", ["see https://example.org", "no link"], "https://example.org/?a=1&copy;=2"),
        ("x", ["Left at the café", "Signed for"], "Left with Rene\u0301e"),
        ("x", ["mg", "ml", "kg", "mm", "ms", "pa"], "Mg"),
        ("currency", ["USD", "EUR", "GBP"], "GBp"),
        ("language", ["English", "Latin", "German"], "Ladin"),
        ("phone", AMERICAN, "55 1234 5678"),
        ("phone", BRITISH, "020 7946 0111"),
    ],
)
def test_a_value_that_may_be_true_stays(name, usual, odd):
    assert not mended([*drawn(usual), odd], name=name)


def test_a_firm_is_not_given_a_legal_form_where_the_column_has_two_for_it():
    firms = drawn(["Alder Mills Ltd", "Corvid Optics Inc.", "Tern & Sons Ltd"])
    assert not mended([*firms, "Alder Mills", "Alder Mills GmbH"])


def test_a_possible_name_is_corrected_only_where_slips_run_through_the_column():
    towns = [*drawn(["Cassano", "Bergamo", "Vicenza"]), "Cassaro"]
    assert not mended(towns)
    assert mended([*towns, "Bregamo", "Vicneza", "Casasno"])["Cassaro"] == "Cassano"


@pytest.mark.parametrize(("usual", "odd"), [("Cassano", "Cassqno"), ("Cassano", "Casasno"), ("Seattle", "Seatlte")])
def test_a_slip_that_makes_no_name_is_corrected(usual, odd):
    assert mended([*drawn([usual, "Bergamo", "Trento"]), odd]) == {odd: usual}


def test_a_label_on_capitals_does_not_merge_a_name_that_differs_in_another_way():
    values = ["DE LUCA", *drawn(["De Luca", "Rossi", "Bianchi"]), "DeLuca"]
    assert "DeLuca" not in mended(values, name="last_name", labels={0: {"last_name": "De Luca"}})


def test_a_merge_that_gives_a_spelling_its_lead_is_followed_up_in_the_same_run():
    values = ["Dover Street"] * 5 + ["DOVER STREET"] * 2 + ["Dover St"] * 2 + ["Mill Lane", "Kiln Road"] * 5
    assert mended(values) == {"DOVER STREET": "Dover Street", "Dover St": "Dover Street"}


def changed(columns):
    findings = cellmend.clean(pl.DataFrame(columns), disable=["statistics"]).findings
    return dict(findings.filter("applied").select("value", "suggestion").iter_rows())


@pytest.mark.parametrize("mark", ["*", "e", "?"])
def test_a_footnote_on_a_right_total_stays(mark):
    prices, quantities = [1.25 + 1.37 * at for at in range(40)], [2 + at % 7 for at in range(40)]
    totals = [f"{price * quantity:.2f}" for price, quantity in zip(prices, quantities, strict=True)]
    totals[5] += mark
    assert not changed({"price": [f"{p:.2f}" for p in prices], "quantity": list(map(str, quantities)), "total": totals})


def test_one_short_postcode_may_be_of_another_country():
    zips = [f"{at * 997 % 100_000:05}" for at in range(3, 80)]
    assert not changed({"zip": [*zips, "2000"]})
    assert changed({"zip": [*zips, "2108", "6457", "7030"]}) == {"2108": "02108", "6457": "06457", "7030": "07030"}


def test_a_flat_may_stand_before_its_street():
    streets = [f"{10 + at} {name} Street" for at, name in enumerate(drawn(["Mill", "High", "Park"], 200))]
    flats = [f"Flat {at}" if at % 4 == 0 else "" for at in range(200)]
    assert not changed({"line1": [*streets, "Flat 2"], "line2": [*flats, "10 Kiln Street"]})
