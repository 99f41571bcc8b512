import pytest

from tests.detect.values.mended import mended, outcome, suggested
from training.mess import spelling

PLACES = [
    f"{one} {other} {kind}"
    for one in ("North", "Upper", "Little")
    for other in ("Bear", "Stone", "Willow")
    for kind in ("Creek", "Trail", "Camp")
]


def test_a_long_word_with_one_reading_is_corrected():
    assert mended([*PLACES, "Lower Watrefall Trail"]) == {"Lower Watrefall Trail": "Lower Waterfall Trail"}


def test_a_value_that_stops_in_its_last_word_is_completed():
    whole = "Office of Environmental Protection"
    assert mended([*PLACES, whole, whole[:-2]]) == {whole[:-2]: whole}


@pytest.mark.parametrize(
    "name", ["Safford Creek", "Parris Trail", "Montagne Camp", "Blacktail Camp", "Gemeinde Trail", "Barrell Creek"]
)
def test_names_and_other_languages_pass(name):
    assert not suggested([*PLACES, name])


@pytest.mark.parametrize(
    ("values", "odd", "truth"),
    [
        (["Physics", "Biology", "History", "Music"], "Chemestry", "Chemistry"),
        (["Boston", "Denver", "Seattle", "Miami"], "Sacramneto", "Sacramento"),
        (["Ann Wong", "Bob Stone", "Eva Hall", "Fay Lee"], "tbd", ""),
        (["ann@a.org", "bob@b.org", "eva@c.org", "fay@d.org"], "Gus Moor", None),
        (["Oslo", "Lima", "Rome", "Cairo", "Perth"], "20417", None),
    ],
)
def test_the_odd_value_of_a_short_column_is_listed(values, odd, truth):
    assert suggested([*values, odd]) == {odd: truth}


def test_generated_slips_are_found_and_only_by_this_detector():
    found, without = (outcome(spelling.short_misspelt, tables=6, disable=off) for off in ([], ["spelling"]))
    assert found.suggested > without.suggested + 0.1


def test_generated_names_and_jargon_are_unharmed_and_seldom_listed():
    found = outcome(spelling.short_correct)
    assert found.harmed == 0 and found.alarms <= 4
