import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cellmend
from tests.detect.values.mended import mended, outcome, suggested
from tests.tables import drawn
from training.mess import clusters

PLACES = drawn(["Ashford Heights", "Bramley Cross", "Colchester", "Dover Road", "Parks and Gardens"])
FIRMS = drawn(["Alder Mills Ltd", "Corvid Optics Inc.", "Tern & Sons Ltd"])


def run(columns, **options):
    return cellmend.clean(pl.DataFrame(columns), disable=["statistics"], **options)


@pytest.mark.parametrize(
    ("values", "odd", "truth"),
    [
        (PLACES, "COLCHESTER", "Colchester"),
        (PLACES, "Bramley-Cross", "Bramley Cross"),
        (PLACES, "BramleyCross", "Bramley Cross"),
        (PLACES, "Dover Rd.", "Dover Road"),
        (PLACES, "Parks & Gardens", "Parks and Gardens"),
        (PLACES, "Colchetser", "Colchester"),
        (PLACES, "parks and gradens", "Parks and Gardens"),
        (FIRMS, "Alder Mills", "Alder Mills Ltd"),
        (FIRMS, "Corvid Optics, Incorporated", "Corvid Optics Inc."),
        (drawn(["QX", "RB", "ZT"]), "qx", "QX"),
    ],
)
def test_a_spelling_that_can_mean_nothing_else_is_merged(values, odd, truth):
    assert mended([*values, odd]) == {odd: truth}


@pytest.mark.parametrize(("usual", "odd"), [("Warranty desk", "Warrenty desk"), ("Vellingstranden", "Vellingstrandem")])
def test_a_slip_in_a_long_word_is_applied_only_where_its_row_confirms_it(usual, odd):
    names = [usual, "Orchard", "Plymouth"] * 40
    codes = ["K1", "M2", "P3"] * 40
    assert run({"unit": [*names, odd], "code": [*codes, "K1"]}).table["unit"][-1] == usual
    assert run({"unit": [*names, odd], "code": [*codes, "Z9"]}).table["unit"][-1] == odd


def test_a_non_word_is_corrected_though_it_fills_a_fifth_of_the_column():
    assert mended(["Shipped"] * 50 + ["Returned"] * 30 + ["Shippef"] * 20) == {"Shippef": "Shipped"}


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("Kansas City", "Kansas City, MO"),
        ("Salt Lake City", "SLC"),
        ("Saint Albans", "St. Albans"),
        ("Tulsa", "Tulsa metro area"),
    ],
)
def test_an_alias_is_asked_about(usual, odd):
    values = [*drawn([usual, "Omaha", "Reno"]), odd]
    assert suggested(values, name="city") == {odd: usual}
    assert not mended(values, name="city")


@pytest.mark.parametrize(
    ("values", "odd"),
    [
        (["MW", "kW", "GW"], "mW"),
        (["Lantern", "Trowel"], "Lantern XL"),
        (["Panadero", "Carnicero"], "Panadera"),
        (["copper sulfate", "zinc oxide"], "copper sulfite"),
        (["Sandqvist", "Okonkwo"], "Sandkvist"),
        (["IT Manager", "Clerk"], "Investment Manager"),
        (["Grade B", "Grade C"], "Grade B-"),
        (["Leeds - York", "Hull - York"], "York - Leeds"),
    ],
)
def test_a_rare_relative_is_not_listed(values, odd):
    assert not suggested([*drawn(values), odd])


def test_two_spellings_with_their_own_ids_are_two_things():
    names = {"A1": "Trail Head", "B2": "Mill Lane", "C3": "Old Quarry"}
    codes = drawn(list(names))
    for code, merged in (("Z9", 0), ("A1", 1)):
        table = {"code": [*codes, code], "name": [*map(names.get, codes), "Trail-head"]}
        assert run(table).findings.height == merged


def test_one_cluster_is_one_fix_that_can_be_rejected():
    table = {"x": [*PLACES, "DOVER ROAD", "Dover Rd", "dover raod", "Dover Road."]}
    assert run(table).fixes.select("id", "description").rows() == [
        ("x:merge-dover-road", "Merge 4 spellings in x into 'Dover Road'")
    ]
    assert run(table, reject=["x:merge-dover-road"]).table["x"].to_list() == table["x"]


def test_a_suffix_on_most_categories_is_one_open_fix():
    values = [text + " (old)" * (at % 5 == 0) for at, text in enumerate(PLACES)]
    assert run({"x": values}).fixes.select("id", "cells", "status").rows() == [("x:suffix", 60, "open")]


def test_a_label_chooses_the_spelling():
    result = run(
        {"x": ["Data analyst"] * 20 + ["Data Analyst"] * 3 + ["IT Manager"] * 9}, labels={0: {"x": "Data Analyst"}}
    )
    assert set(result.table["x"]) == {"Data Analyst", "IT Manager"}


def test_a_model_merges_spellings_that_it_has_not_seen():
    model = cellmend.fit(pl.DataFrame({"x": PLACES}), disable=["statistics"])
    cleaned = cellmend.clean(pl.DataFrame({"x": ["dover rd", "Colchetser", "Rye"]}), model=model).table
    assert cleaned["x"].to_list() == ["Dover Road", "Colchester", "Rye"]


def test_most_generated_variants_are_merged_and_only_by_this_detector():
    with_it, without = outcome(clusters.categories), outcome(clusters.categories, disable=["clusters"])
    assert with_it.suggested > 0.6 > without.suggested
    assert with_it.harmed == 0


@pytest.mark.parametrize("generator", [clusters.relatives, clusters.long_tails])
def test_generated_correct_tables_are_unharmed(generator):
    assert outcome(generator, tables=6).harmed == 0


@pytest.mark.parametrize("generator", [clusters.categories, clusters.proper_names, clusters.evenly_split])
@pytest.mark.parametrize("seed", range(3))
def test_a_second_run_changes_nothing(generator, seed):
    once = run(generator(random.Random(seed)).dirty).table
    assert run(once.to_dict()).findings.filter("applied").is_empty()


PIECES = st.sampled_from(
    [*" .,-&'/()\n\0é%;[\"1aB", "Road", "rd", "St", "the", "Ltd", "Manager", "ß", "İ", "\u0301", "\ufffd"]
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(PIECES, max_size=5).map("".join), min_size=1, max_size=12), st.sampled_from(["x", "city"]))
def test_no_spelling_is_both_merged_and_merged_into(texts, name):
    values = ["Mill Road"] * 9 + [text for at, text in enumerate(texts) for _ in range(1 + at % 3)]
    merges = run({name: values}).findings.filter("applied", detector="clusters")
    assert set(merges["value"]).isdisjoint(merges["suggestion"])
