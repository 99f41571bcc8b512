import pickle

import numpy as np
import pandas as pd
import pytest

from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors import DETECTORS

BY_NAME = {detector.name: detector for detector in DETECTORS}


def judge(name, training, new):
    """Fit a detector to one column, and give the new cells that it flags, each with its suggestion."""
    data = Dataset.learn(pd.DataFrame({"a": training}), np.arange(len(training)) % 2)
    found = BY_NAME[name].fit(data, 0)(data.layout.read(pd.DataFrame({"a": new}))).part(name)
    suggested = found.suggested.spell(0) if found.suggested else [None] * len(new)
    return {new[row]: suggested[row] for row in np.flatnonzero(found.flags[:, 0])}


def weights(seed=0, size=500):
    return np.random.default_rng(seed).normal(70, 12, size).round(1)


def test_missing_values():
    assert list(judge("missing", ["red", "blue"] * 10, ["red", " ? ", "N/A", "", "none"])) == [" ? ", "N/A", ""]
    assert list(judge("missing", weights(), [1.0, np.inf])) == [np.inf]


def test_numbers_that_do_not_parse():
    found = judge("type", weights().astype(str), ["12 kg", "heavy", "$1,200", "7,5", "?"])
    assert found == {"12 kg": "12", "heavy": "heavy"}


@pytest.mark.parametrize(
    ("name", "texts", "spelt"),
    [
        ("paid", ["$1,200.50", "($79.96)", "$3.00"], ["1200.5", "-79.96", "3"]),
        ("value", ["€1.5M", "€200K", "€3M"], ["1500000", "200000", "3000000"]),
        ("height", ["170cm", "182cm", "165cm"], ["170", "182", "165"]),
        ("year", ["1999", "2004", "2021"], ["1999", "2004", "2021"]),
        ("born", ["25/03/2021", "March 6th, 2024", "01/02/2020"], ["2021-03-25", "2024-03-06", "2020-02-01"]),
        (
            "seen",
            ["2021-03-25 10:30", "2021-03-26", "2021-03-27T01:00:00+01:00"],
            ["2021-03-25 10:30:00", "2021-03-26", "2021-03-27"],
        ),
    ],
)
def test_cells_are_read_as_the_engine_reads_them(name, texts, spelt):
    data = Dataset.learn(pd.DataFrame({name: texts * 10}), [0, 1] * 15)
    assert not np.isnan(data.numbers).any()
    assert data.spell(0)[:3].tolist() == spelt


def test_decimal_commas_are_numbers():
    assert judge("type", ["1,5", "20,25"] * 10, ["3,5", "2,5 m"]) == {"2,5 m": "2,5"}


def test_dates_that_do_not_parse():
    found = judge("type", ["25/03/2021", "01/02/2020"] * 10, ["31/12/2022", "2021-04-05", "31/02/2021"])
    assert found == {"31/02/2021": "31/02/2021"}


def test_addresses_that_do_not_parse():
    streets = [f"{number} Elm Street" for number in range(20)]
    assert list(judge("type", streets, ["7 Oak Ave", "PO Box 4", "call first"])) == ["call first"]


def test_a_code_is_told_from_an_ordinary_999():
    assert list(judge("code", [*weights(), -999, 9999], [-999, 9999, 70])) == [-999, 9999]
    assert not judge("code", np.arange(2000), [99, 999])
    assert not judge("code", [-1, 0, 1] * 20, [-1])


def test_zero_is_a_gap_only_where_it_stands_apart():
    assert judge("zero", [*weights(), *[0] * 100], [0, 70]) == {0: None}
    assert not judge("zero", np.random.default_rng(0).geometric(0.1, 1000) - 1, [0])


@pytest.mark.parametrize("factor", [100, 1000, 0.001])
def test_a_unit_slip_is_undone(factor):
    training = weights() * np.where(np.arange(500) % 20, 1, factor)
    assert list(judge("unit", training, [68.5, 68.5 * factor]).values()) == ["68.5"]


@pytest.mark.parametrize("seed", range(5))
def test_a_long_tail_is_no_unit_slip(seed):
    incomes = np.random.default_rng(seed).lognormal(8, 0.5 + seed / 2, 2000).round()
    assert len(judge("unit", incomes, incomes)) < 10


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


def test_a_label_is_contradicted_only_by_rows_like_its_own():
    size = np.arange(600)
    data = Dataset.learn(pd.DataFrame({"size": size}), (size >= 300) ^ (size % 50 == 25))
    predicate = BY_NAME["contradicted"].fit(data, 0)
    flagged = np.flatnonzero(predicate(data).flags[:, -1])
    assert flagged[abs(flagged - 300) > 3].tolist() == size[25::50].tolist()
    assert not predicate(data.unlabelled()).flags.any()


def test_one_or_two_values_near_zero_are_not_another_unit():
    data = Dataset.learn(pd.DataFrame(np.random.default_rng(0).normal(size=(150, 60))), np.arange(150) % 2)
    assert not BY_NAME["unit"].fit(data, 0)(data).part("unit").flags.any()


def test_a_label_is_not_blamed_for_a_number_in_the_wrong_unit():
    draws = np.random.default_rng(0)
    weight = draws.normal(70, 10, 600).round(1)
    slipped = (np.arange(600) % 20 == 0) & (weight < 65)
    data = Dataset.learn(pd.DataFrame({"weight": np.where(slipped, 1000 * weight, weight)}), weight > 70)
    assert slipped.sum() > 5
    assert not BY_NAME["contradicted"].fit(data, 0)(data).flags[slipped].any()


@pytest.mark.parametrize("classes", [3, 12])
@pytest.mark.parametrize("rare", [0, 1])
def test_labels_are_judged_however_many_and_rare_the_classes(classes, rare):
    size = np.arange(1200)
    labels = size * classes // 1200
    labels[50], labels[:rare] = classes - 1, classes
    data = Dataset.learn(pd.DataFrame({"size": size}), labels)
    flags = BY_NAME["contradicted"].fit(data, 0)(data).flags[:, -1]
    assert flags[50] and flags.mean() < 0.05


def test_misspellings_take_the_common_spelling():
    training = ["oncology"] * 200 + ["grade 1"] * 200 + ["grade 2"] * 9 + ["f"] * 200 + ["t"] * 9
    found = judge("spelling", training, ["onoclogy", "ONCOLOGY ", "grade 2", "t", "surgery"])
    assert found == {"onoclogy": "oncology", "ONCOLOGY ": "oncology"}


def test_a_misspelt_label_is_mended():
    data = Dataset.learn(pd.DataFrame({"a": range(41)}), ["sick", "well"] * 20 + ["Well"])
    found = BY_NAME["label"].fit(data, 0)(data)
    assert np.flatnonzero(found.flags[:, -1]).tolist() == [40]
    assert data.layout.classes[found.suggested.labels[40]] == "well"


def test_a_rare_class_is_no_misspelt_label():
    data = Dataset.learn(
        pd.DataFrame({"a": range(203)}), ["grade 1", "employed"] * 100 + ["grade 2", "unemployed", "other"]
    )
    assert not BY_NAME["label"].fit(data, 0)(data).flags.any()


def test_outliers_on_either_side():
    assert list(judge("outlier", weights(), [70, 78, 900, -5])) == [900, -5]
    assert not judge("outlier", [0] * 99 + [1], [1])


@pytest.mark.parametrize(("name", "repeats"), [("word2vec", 15), ("cellmend", 0)])
def test_a_value_that_does_not_belong_in_its_row(name, repeats):
    """The isolation forest needs such rows in training. The engine takes one that recurs for a true exception."""
    places = [("Paris", "France", "euro"), ("Osaka", "Japan", "yen"), ("Perth", "Australia", "dollar")]
    rows = pd.DataFrame(places * 400, columns=["city", "country", "money"])
    rows.loc[rows.index[::30][:repeats], "country"] = "Japan"
    rows.loc[1:450:45, "country"] = [f"Jap{letter}n" for letter in "bcdefghijk"]
    data = Dataset.learn(rows, np.arange(len(rows)) % 2)
    predicate = pickle.loads(pickle.dumps(BY_NAME[name].fit(data, 0)))
    new = pd.DataFrame([*places, ("Paris", "Japan", "euro"), ("Osaka", "Japxn", "yen")], columns=rows.columns)
    assert predicate(data.layout.read(new)).flags[:, 1].tolist() == [False, False, False, True, True]
