import pickle

import numpy as np
import pandas as pd
import pytest

from cellmend.ml.detectors import DETECTORS
from cellmend.ml.sheet import Sheet

BY_NAME = {detector.name: detector for detector in DETECTORS}


def judge(name, training, new):
    """Fit a detector to one column, and give the new cells that it flags, each with its suggestion."""
    sheet = Sheet.learn(pd.DataFrame({"a": training}), np.arange(len(training)) % 2)
    found = BY_NAME[name].fit(sheet, 0)(sheet.layout.read(pd.DataFrame({"a": new})))
    suggested = found.suggested.spell(0) if found.suggested else [None] * len(new)
    return {new[row]: suggested[row] for row in np.flatnonzero(found.flags[:, 0])}


def weights(seed=0, size=500):
    return np.random.default_rng(seed).normal(70, 12, size).round(1)


def test_missing_values():
    assert list(judge("missing", ["red", "blue"] * 10, ["red", " ? ", "N/A", "", "none"])) == [" ? ", "N/A", ""]
    assert list(judge("missing", weights(), [1.0, np.inf])) == [np.inf]


def test_numbers_that_do_not_parse():
    found = judge("type", weights().astype(str), ["12 kg", "heavy", "$1,200", "7,5", "?"])
    assert found == {"12 kg": "12", "heavy": "heavy", "7,5": "7.5"}


def test_decimal_commas_are_numbers():
    assert judge("type", ["1,5", "20,25"] * 10, ["3,5", "2,5 m"]) == {"2,5 m": "2,5"}


def test_dates_that_do_not_parse():
    found = judge("type", ["25/03/2021", "01/02/2020"] * 10, ["31/12/2022", "2021-04-05", "31/02/2021"])
    assert found == {"2021-04-05": "05/04/2021", "31/02/2021": "31/02/2021"}


def test_addresses_that_do_not_parse():
    streets = [f"{number} Elm Street" for number in range(20)]
    assert list(judge("type", streets, ["7 Oak Ave", "PO Box 4", "call first"])) == ["call first"]


def test_a_code_is_told_from_an_ordinary_999():
    assert list(judge("code", [*weights(), -999, 9999], [-999, 9999, 70])) == [-999, 9999]
    assert not judge("code", np.arange(2000), [99, 999])
    assert not judge("code", [-1, 0, 1] * 20, [-1])


@pytest.mark.parametrize("code", [-5, 65535])
def test_a_code_need_not_be_spelt_with_nines(code):
    assert list(judge("code", [*weights(), *[code] * 10], [code, 70])) == [code]
    assert not judge("code", [*weights(), code], [code])


def test_a_code_stands_out_among_round_numbers():
    assert list(judge("code", [1000, 5000, 9999, 10_000, 50_000] * 20, [9999, 10_000])) == [9999]


def test_zero_is_a_gap_only_where_it_stands_apart():
    assert judge("zero", [*weights(), *[0] * 100], [0, 70]) == {0: None}
    assert not judge("zero", np.random.default_rng(0).geometric(0.1, 1000) - 1, [0])


@pytest.mark.parametrize("factor", [10, 100, 1000, 0.001, 60, 2.54, 1 / 60])
def test_a_unit_slip_is_undone(factor):
    training = weights() * np.where(np.arange(500) % 20, 1, factor)
    assert list(judge("unit", training, [68.5, 68.5 * factor]).values()) == ["68.5"]


@pytest.mark.parametrize("seed", range(5))
def test_a_long_tail_is_no_unit_slip(seed):
    incomes = np.random.default_rng(seed).lognormal(8, 0.5 + seed / 2, 2000).round()
    assert len(judge("unit", incomes, incomes)) < 10


def skewed(seed):
    """Mostly close together, with a third that trail off to forty times as much."""
    draws = np.random.default_rng(seed)
    tail = np.where(draws.random(2000) < 0.33, draws.triangular(0, 0, 1.6, 2000), 0)
    return (draws.lognormal(5, 0.25, 2000) * 10**tail).round()


@pytest.mark.parametrize("seed", range(5))
def test_a_tail_on_one_side_is_no_unit_slip(seed):
    assert not judge("unit", skewed(seed), skewed(seed))


@pytest.mark.parametrize("factor", [1000, 0.001])
def test_a_slip_stands_out_from_a_tail_on_one_side(factor):
    training = skewed(0) * np.where(np.arange(2000) % 20, 1, factor)
    assert list(judge("unit", training, [137, 137 * factor]).values()) == ["137"]


def test_a_slip_in_a_wide_column_shows_against_the_rest_of_its_row():
    draws = np.random.default_rng(0)
    people = 10 ** draws.uniform(2, 7, 1000)
    true = pd.DataFrame({"people": people, "homes": people * draws.lognormal(-1, 0.2, 1000)})
    rows = true.assign(homes=true.homes * np.where(true.index % 20, 1, 1000))
    sheet = Sheet.learn(rows, true.index % 2)
    mended = BY_NAME["unit"].fit(sheet, 0)(sheet).suggested.numbers
    assert np.isclose(mended[::20, 1], true.homes[::20]).mean() > 0.9


def test_small_counts_and_dozens_are_no_unit_slips():
    draws = np.random.default_rng(0)
    for values in (draws.choice([1, 2, 5, *[40, 45, 60] * 9], 1000), draws.choice([3, 6, 9, 12, 24, 36, 48], 1000)):
        assert not judge("unit", values, values)


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("A+", "AB+"),
        ("Type 2", "Type 1"),
        ("very likely", "very unlikely"),
        ("employed", "unemployed"),
        ("SVHC", "SVHD"),
    ],
)
@pytest.mark.parametrize("count", [2, 20])
def test_a_rare_answer_is_no_misspelling(common, rare, count):
    assert not judge("spelling", [common] * 200 + [rare] * count, [rare])


def test_scattered_variants_are_misspellings_but_a_category_among_them_is_not():
    typos = ["SVCH", "SHC", "SVVHC", "SxHC", "VHC", "SVHk"]
    found = judge("spelling", ["SVHC"] * 200 + ["SVHD"] * 20 + typos, [*typos, "SVHD"])
    assert found == dict.fromkeys(typos, "SVHC")


def test_a_label_is_contradicted_only_by_rows_like_its_own():
    size = np.arange(600)
    sheet = Sheet.learn(pd.DataFrame({"size": size}), (size >= 300) ^ (size % 50 == 25))
    predicate = BY_NAME["contradicted"].fit(sheet, 0)
    flagged = np.flatnonzero(predicate(sheet).flags[:, -1])
    assert flagged[abs(flagged - 300) > 3].tolist() == size[25::50].tolist()
    assert not predicate(sheet.unlabelled()).flags.any()


def test_one_or_two_values_near_zero_are_not_another_unit():
    sheet = Sheet.learn(pd.DataFrame(np.random.default_rng(0).normal(size=(150, 60))), np.arange(150) % 2)
    assert not BY_NAME["unit"].fit(sheet, 0)(sheet).flags.any()


def test_a_label_is_not_blamed_for_a_number_in_the_wrong_unit():
    draws = np.random.default_rng(0)
    weight = draws.normal(70, 10, 600).round(1)
    slipped = (np.arange(600) % 20 == 0) & (weight < 65)
    sheet = Sheet.learn(pd.DataFrame({"weight": np.where(slipped, 1000 * weight, weight)}), weight > 70)
    assert slipped.sum() > 5
    assert not BY_NAME["contradicted"].fit(sheet, 0)(sheet).flags[slipped].any()


@pytest.mark.parametrize("classes", [3, 12])
@pytest.mark.parametrize("rare", [0, 1])
def test_labels_are_judged_however_many_and_rare_the_classes(classes, rare):
    size = np.arange(1200)
    labels = size * classes // 1200
    labels[50], labels[:rare] = classes - 1, classes
    sheet = Sheet.learn(pd.DataFrame({"size": size}), labels)
    flags = BY_NAME["contradicted"].fit(sheet, 0)(sheet).flags[:, -1]
    assert flags[50] and flags.mean() < 0.05


def test_misspellings_take_the_common_spelling():
    training = ["oncology"] * 200 + ["grade 1"] * 200 + ["grade 2"] * 9 + ["f"] * 200 + ["t"] * 9
    found = judge("spelling", training, ["onoclogy", "ONCOLOGY ", "grade 2", "t", "surgery"])
    assert found == {"onoclogy": "oncology", "ONCOLOGY ": "oncology"}


def test_a_misspelt_label_is_mended():
    sheet = Sheet.learn(pd.DataFrame({"a": range(41)}), ["sick", "well"] * 20 + ["well."])
    found = BY_NAME["label"].fit(sheet, 0)(sheet)
    assert np.flatnonzero(found.flags[:, -1]).tolist() == [40]
    assert sheet.layout.classes[found.suggested.labels[40]] == "well"


def test_outliers_on_either_side():
    assert list(judge("outlier", weights(), [70, 78, 900, -5])) == [900, -5]
    assert not judge("outlier", [0] * 99 + [1], [1])


@pytest.mark.parametrize("name", ["word2vec", "cellmend"])
def test_a_value_that_does_not_belong_in_its_row(name):
    places = [("Paris", "France", "euro"), ("Osaka", "Japan", "yen"), ("Perth", "Australia", "dollar")]
    rows = pd.DataFrame(places * 400, columns=["city", "country", "money"])
    rows.loc[:450:30, "country"] = "Japan"
    rows.loc[1:450:45, "country"] = [f"Jap{letter}n" for letter in "bcdefghijk"]
    sheet = Sheet.learn(rows, np.arange(len(rows)) % 2)
    predicate = pickle.loads(pickle.dumps(BY_NAME[name].fit(sheet, 0)))
    new = pd.DataFrame([*places, ("Paris", "Japan", "euro"), ("Osaka", "Japxn", "yen")], columns=rows.columns)
    assert predicate(sheet.layout.read(new)).flags[:, 1].tolist() == [False, False, False, True, True]
