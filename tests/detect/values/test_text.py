import random
import unicodedata

import polars as pl
import pytest

import cellmend
from tests.detect.values.mended import mended, outcome
from tests.tables import drawn
from training.mess import text

TOWNS = drawn(["Ashford", "Bramley Cross", "Besançon", "Dover Road"], 60)


@pytest.mark.parametrize(
    ("odd", "truth"),
    [
        ("\n\nRye ", "Rye"),
        ("Dover  Road", "Dover Road"),
        ("Dover\nRoad", "Dover Road"),
        ("New\xa0Romney\u200b", "New Romney"),
        ("ZÃ¼rich ", "Zürich"),
        ("Besan\ufffdon", "Besançon"),
        ("Hook &amp;amp; Eye", "Hook & Eye"),
        ("Saint%20Malo", "Saint Malo"),
        ("O''Neill", "O'Neill"),
    ],
)
def test_damage_is_undone_unasked(odd, truth):
    assert mended([*TOWNS, odd]) == {odd: truth}


def test_padding_is_removed_however_common():
    assert mended([town.ljust(20) for town in TOWNS]) == {town.ljust(20): town for town in TOWNS}


def test_a_plain_space_gives_way_to_the_usual_ideographic_one():
    assert mended([*TOWNS, *["佐藤\u3000花子"] * 5, "佐藤 花子"]) == {"佐藤 花子": "佐藤\u3000花子"}


def test_a_column_that_is_all_decomposed_is_left():
    assert not mended([unicodedata.normalize("NFD", town) for town in TOWNS])


@pytest.mark.parametrize("seed", range(3))
def test_characters_that_are_meant_stay(seed):
    assert outcome(text.meant, seed).harmed == 0


def test_most_damage_is_undone_and_only_by_this_detector():
    assert outcome(text.damaged).fixed > 0.85 > outcome(text.damaged, disable=["text"]).fixed


@pytest.mark.parametrize("seed", range(3))
def test_a_second_run_changes_nothing(seed):
    once = cellmend.clean(pl.DataFrame(text.damaged(random.Random(seed)).dirty), disable=["statistics"]).table
    again = cellmend.clean(once, disable=["statistics"]).findings
    assert again.filter("applied", detector="text").is_empty()


def test_accents_are_composed_where_several_texts_or_a_twin_show_the_two_forms():
    assert mended([*TOWNS, "Orle\u0301ans", "Be\u0301ziers"]) == {
        "Orle\u0301ans": "Orléans",
        "Be\u0301ziers": "Béziers",
    }
    assert mended([*TOWNS, "Orléans", "Orle\u0301ans"]) == {"Orle\u0301ans": "Orléans"}
