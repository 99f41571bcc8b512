import random

import pytest

from tests.tables import beside, changes, drawn, findings, shipments

RNG = random.Random(0)
NUMBERS = RNG.sample(range(101, 999, 2), 80)
PEOPLE = [
    (given, family) for given in ("Ada", "Bo", "Cyril", "Dina", "Eli") for family in ("Moss", "Nagy", "Oduya", "Park")
]
DAYS = [(RNG.randint(13, 28), RNG.randint(1, 9), RNG.randint(2001, 2020)) for _ in range(80)]

CONVERSIONS = {
    "unit": [(f"{n}.0 oz", str(n)) for n in NUMBERS],
    "scale": [(f"{n / 10}%", str(n / 1000)) for n in NUMBERS],
    "prefix": [(f"tmp_{n}", str(n)) for n in NUMBERS],
    "zeros": [(str(n), f"{n:06}") for n in NUMBERS],
    "case": [(f"{a} {b}".upper(), f"{a} {b}") for a, b in PEOPLE],
    "name order": [(f"{b}, {a}", f"{a} {b}") for a, b in PEOPLE],
    "date": [(f"{d}/{m}/{y}", f"{y}-{m:02}-{d:02}") for d, m, y in DAYS],
    "phone": [(f"{n}555{n}1", f"({n}) 555-{n}1") for n in NUMBERS],
}


@pytest.mark.parametrize("pairs", CONVERSIONS.values(), ids=CONVERSIONS)
def test_one_label_suggests_a_conversion_and_agreeing_ones_apply_it(pairs):
    table, truths = beside([value for value, _ in pairs]), {(row, "x"): truth for row, (_, truth) in enumerate(pairs)}
    one = findings(table, {0: {"x": pairs[0][1]}})
    assert [cell for cell, found in one.items() if found["applied"]] == [(0, "x")]
    assert sum(found["suggestion"] == truths[cell] for cell, found in one.items()) > len(pairs) / 2
    assert changes(table, {row: {"x": pairs[row][1]} for row in (0, 6, 11)}, accept="sure") == truths


def test_a_confirmed_cell_narrows_a_program():
    values = [
        "Lyons CO",
        "Utica NY",
        "Idaho Springs",
        "Salem OR",
        "Grand Rapids",
        "Ann Arbor",
        "Boise",
        "Fort Wayne IN",
    ]
    labels = {0: {"x": "Lyons"}, 1: {"x": "Utica"}, 2: {"x": "Idaho Springs"}}
    expected = {(0, "x"): "Lyons", (1, "x"): "Utica", (3, "x"): "Salem", (7, "x"): "Fort Wayne"}
    assert {cell: found["suggestion"] for cell, found in findings(beside(values), labels).items()} == expected


def test_one_mistaken_label_does_not_spread():
    table = shipments()
    row = table["city"].index("Madison")
    assert findings(table, {row: {"city": "Missoula"}}).keys() == {(row, "city")}


def test_converted_output_is_not_converted_again():
    pairs = [(str(n), str(n * 1000)) for n in NUMBERS]
    labels = {row: {"x": pairs[row][1]} for row in range(3)}
    assert not changes(beside([truth for _, truth in pairs]), labels)


@pytest.mark.parametrize(
    ("old", "new"), [("Male", "Female"), ("Mr", "Mrs"), ("L", "XL"), ("1", "10"), ("2023", "2024")]
)
def test_two_corrections_between_common_values_stay_in_their_rows(old, new):
    values = [old, old, *drawn([old, new])]
    assert findings(beside(values), {0: {"x": new}, 1: {"x": new}}).keys() == {(0, "x"), (1, "x")}


def test_two_corrected_signs_do_not_flip_a_ledger():
    amounts = [f"{-n if row % 3 < 2 else n}.50" for row, n in enumerate(NUMBERS)]
    assert len(changes(beside(amounts), {row: {"x": amounts[row][1:]} for row in (0, 1)})) == 2


def test_a_date_that_reads_in_its_columns_order_is_not_swapped():
    dates = ["05/13/2024", "06/27/2024", "03/19/2024", "02/10/2024", *(f"{d}/{m:02}/{y}" for d, m, y in DAYS)]
    changed = changes(beside(dates), {0: {"x": "13/05/2024"}, 1: {"x": "27/06/2024"}})
    assert list(changed.values()) == ["13/05/2024", "27/06/2024", "19/03/2024"]


def test_a_code_is_spelt_out_after_two_labels():
    values = ["M", "M", "M", "M", *drawn(["Male", "Female", "Female", "M"], 40)]
    assert len(changes(beside(values), {0: {"x": "Male"}, 1: {"x": "Male"}}, accept="sure")) == values.count("M")
