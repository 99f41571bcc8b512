import random
from statistics import mean

import polars as pl
import pytest

import cellmend
from tests.tables import beside, changes, drawn, findings, shipments
from training.mess import conversions

RNG = random.Random(0)
NUMBERS = RNG.sample(range(101, 999, 2), 80)
PEOPLE = [
    (given, family) for given in ("Ada", "Bo", "Cyril", "Dina", "Eli") for family in ("Moss", "Nagy", "Oduya", "Park")
]
DAYS = [(RNG.randint(13, 28), RNG.randint(1, 9), RNG.randint(2001, 2020)) for _ in range(80)]

CONVERSIONS = {
    "words": [(f"{n}.0 oz in a can", str(n)) for n in NUMBERS],
    "scale": [(str(n), str(n * 1000)) for n in NUMBERS],
    "prefix": [(f"tmp_{n}", str(n)) for n in NUMBERS],
    "zeros": [(str(n), f"{n:06}") for n in NUMBERS],
    "case": [(f"{a} {b}".upper(), f"{a} {b}") for a, b in PEOPLE],
    "name order": [(f"{b}, {a}", f"{a} {b}") for a, b in PEOPLE],
    "parts": [(f"lot {n}/{n % 7}", f"{n % 7}-{n}") for n in NUMBERS],
    "phone": [(f"{n}555{n}1", f"({n}) 555-{n}1") for n in NUMBERS],
}


@pytest.mark.parametrize("pairs", CONVERSIONS.values(), ids=CONVERSIONS)
def test_one_label_suggests_a_conversion_and_three_cover_the_column(pairs):
    table, truths = beside([value for value, _ in pairs]), {(row, "x"): truth for row, (_, truth) in enumerate(pairs)}
    one = findings(table, {0: {"x": pairs[0][1]}})
    assert [cell for cell, found in one.items() if found["applied"]] == [(0, "x")]
    assert sum(found["suggestion"] == truths[cell] for cell, found in one.items()) > len(pairs) / 2
    assert changes(table, {row: {"x": pairs[row][1]} for row in (0, 6, 11)}, accept="all") == truths


def labelled(values, corrections):
    """The changes and the suggestions of this detector, by value, after the first cell of some values is corrected."""
    found = findings(beside(values), {values.index(old): {"x": new} for old, new in corrections.items()})
    own = [each for each in found.values() if each["detector"] == "conversions"]
    return [{each["value"]: each["suggestion"] for each in own if each["applied"] == applied} for applied in (1, 0)]


def test_a_respelling_is_applied_in_the_forms_that_labels_show_and_asked_about_in_others():
    codes = [*(f"kx{n}" for n in NUMBERS), "kx-12b"]
    applied, asked = labelled(codes, {code: code.upper() for code in codes[:3]})
    assert applied == {code: code.upper() for code in codes[3:-1]} and asked == {"kx-12b": "KX-12B"}


def test_a_conversion_that_changes_the_meaning_is_one_open_fix():
    lots = [f"{n}-{n % 7}-old" for n in NUMBERS]
    labels = {row: {"x": lots[row].removesuffix("-old")} for row in range(5)}
    fixes = cellmend.clean(pl.DataFrame(beside(lots)), labels).fixes.filter(status="open")
    assert fixes["cells"].to_list() == [75] and fixes["confidence"][0] > 0.9


@pytest.mark.parametrize(
    ("values", "corrections", "spread"),
    [
        (["Acme", "Globex", "Initech Co"], {"Initech Co": "Initech Co of Ohio"}, set()),
        (["San Francisco", "Fort Collins", "Reno"], {"Reno NV": "Reno"}, {"Reno NV"}),
        (["San Francisco", "Fort Collins", "Reno"], {"Reno Nevada": "Reno"}, {"Reno Nevada"}),
        (["IT Manager", "Engineer II", "Head of HR"], {"Data analyst": "Data Analyst"}, {"Data analyst"}),
        (["IT MANAGER", "UX DESIGNER"], {"DATA ANALYST": "Data Analyst"}, {"DATA ANALYST"}),
        (["CEO", "CFO"], {"Data analyst": "Data Analyst", "Lab aide": "Lab Aide"}, {"Data analyst", "Lab aide"}),
        (["Stapler", "Desk lamp"], {"Desk lamp": "Floor lamp"}, set()),
        (["A", "A-", "B", "B-", "C", "C-"], {"A-": "A", "B-": "B"}, set()),
        (["Ada Moss", "Bo Nagy", "Eli Park"], {"Ada Moss": "Ada Moss (left)", "Bo Nagy": "Bo Nagy (left)"}, set()),
    ],
)
def test_a_label_says_nothing_of_values_unlike_its_own(values, corrections, spread):
    applied, asked = labelled([*drawn(values), *corrections, *corrections], corrections)
    assert applied.keys() | asked.keys() <= spread


@pytest.mark.parametrize(
    ("values", "corrections"),
    [
        (["mW", "MW", "MW", "mV", "MV", "MV", "kW"], {"mW": "MW", "mV": "MV"}),
        (
            [f"{n / 10} tabs daily" for n in range(11, 99)],
            {f"{n / 10} tabs daily": f"{n} tabs daily" for n in (5, 6, 7)},
        ),
    ],
    ids=["symbols", "decimal points"],
)
def test_labels_that_change_the_meaning_are_not_applied_to_other_cells(values, corrections):
    applied, asked = labelled([*drawn(values), *corrections], corrections)
    assert not applied and "kW" not in asked


def test_a_scale_is_learned_for_its_own_suffix_alone():
    doses = [f"{n} {unit}" for n in NUMBERS for unit in ("gross", "kilopills", "pills")]
    corrections = {dose: dose[:3] + "000" * ("kilo" in dose) for dose in doses[:6] if "gross" not in dose}
    labels = {doses.index(old): {"x": new} for old, new in corrections.items()}
    found = findings(beside(doses), labels, disable=["forms"]).values()
    suggested = {each["value"]: each["suggestion"] for each in found if each["confidence"] > 0.8}
    assert suggested == {dose: dose[:3] + "000" * ("kilo" in dose) for dose in doses if "gross" not in dose}


def test_an_alias_is_replaced_where_it_recurs_and_adds_no_words_to_other_values():
    names = [*drawn(["Acme Works of Ohio", "Globex", "Initech Group"]), *["Acme Works", "IG"] * 5]
    corrections = {"Acme Works": "Acme Works of Ohio", "IG": "Initech Group"}
    found = findings(beside(names), {names.index(old): {"x": new} for old, new in corrections.items()})
    assert {each["value"]: each["suggestion"] for each in found.values()} == corrections


def test_labels_that_mark_blanks_alike_suggest_the_mark_for_the_other_blanks():
    volumes = ["", "", "", *drawn([str(n) for n in range(1, 60)] + [""] * 6)]
    found = findings(beside(volumes), {row: {"x": "-1"} for row in range(3)})
    assert {row for (row, _), each in found.items() if each["suggestion"] == "-1"} == {
        row for row, volume in enumerate(volumes) if not volume
    }


def test_generated_systematic_errors_are_mostly_suggested_and_labels_harm_nothing():
    def outcomes(generator, seeds, disable=()):
        for seed in range(seeds):
            messy = generator(random.Random(seed))
            dirty, clean = messy.dirty["x"], messy.clean["x"]
            labels = {row: {"x": clean[row]} for row in messy.checked}
            found = findings(beside(dirty), labels, disable=["statistics", *disable])
            own = {row: each for (row, _), each in found.items() if each["detector"] == "conversions"}
            assert all(each["suggestion"] == clean[row] for row, each in own.items() if each["applied"])
            if wrong := [row for row in range(len(dirty)) if dirty[row] != clean[row] and row not in labels]:
                yield sum(found.get((row, "x"), {}).get("suggestion") == clean[row] for row in wrong) / len(wrong)

    assert (
        mean(outcomes(conversions.systematic, 30)) > 0.7 > mean(outcomes(conversions.systematic, 30, ["conversions"]))
    )
    assert not list(outcomes(conversions.one_off, 30))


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
    table, labels = beside(values), {0: {"x": new}, 1: {"x": new}}
    assert (
        findings(table, labels, disable=["statistics"]).keys() == {(0, "x"), (1, "x")} == changes(table, labels).keys()
    )


def test_two_corrected_signs_do_not_flip_a_ledger():
    amounts = [f"{-n if row % 3 < 2 else n}.50" for row, n in enumerate(NUMBERS)]
    assert len(changes(beside(amounts), {row: {"x": amounts[row][1:]} for row in (0, 1)})) == 2


def test_a_date_that_reads_in_its_columns_order_is_not_swapped():
    dates = ["05/13/2024", "06/27/2024", "03/19/2024", "02/10/2024", *(f"{d}/{m:02}/{y}" for d, m, y in DAYS)]
    changed = changes(beside(dates), {0: {"x": "13/05/2024"}, 1: {"x": "27/06/2024"}})
    assert list(changed.values()) == ["13/05/2024", "27/06/2024", "19/03/2024"]


def test_a_code_is_spelt_out_after_two_labels():
    values = ["M", "M", "M", "M", *drawn(["Male", "Female", "Female", "M"], 40)]
    assert len(changes(beside(values), {0: {"x": "Male"}, 1: {"x": "Male"}}, accept="all")) == values.count("M")


@pytest.mark.parametrize("padding", ["", " "])
def test_the_column_s_old_spelling_does_not_undo_a_suggested_conversion(padding):
    names = [f"{given} {family}" for given, family in PEOPLE if len(given) > 2]
    values = [*(name.upper() for name in names[:3]), *(name.upper() + padding for name in drawn(names))]
    found = findings(beside(values), {row: {"x": names[row]} for row in range(3)})
    assert [found.get((row, "x"), {}).get("suggestion") for row in range(len(values))] == [
        value.strip().title() for value in values
    ]
