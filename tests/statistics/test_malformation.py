import polars as pl
import pytest

from cellmend.profile.table import Profile
from cellmend.profile.table_counts import count
from cellmend.statistics.malformation import Malformation, malformation
from cellmend.table import Table


def judged(value, truth):
    table = Table.from_frame(pl.DataFrame({"x": [truth] * 30 + ["something else"] * 30 + [value]}))
    return malformation(value, truth, Profile.of(count(lambda: [table])).columns[0])


@pytest.mark.parametrize(
    ("value", "truth"),
    [
        ("020A", "020"),
        ("0.5", "5"),
        ("307.6", "307"),
        ("(79.96)", "79.96"),
        ("20s", "20"),
        (">50", "50"),
        ("30?", "30"),
        ("Kettle XL", "Kettle"),
        ("Uncleared", "Cleared"),
        ("Mechanikerin", "Mechaniker"),
        ("Austria", "Australia"),
        ("C#", "C"),
        ("mW", "MW"),
        ("4 hours daily", "24 hours daily"),
        ("ThinkPad T14s", "ThinkPad T14"),
        ("Building 2B", "Building 2A"),
        ("NO BAIL", "50000.00"),
        ("東京都", "京都"),
        ("n/a", "na"),
        ("£", "$"),
        ("price in £", "price in $"),
        ("Chicagos Stationers", "Chicago Stationers"),
        ("1234", "12345"),
    ],
)
def test_a_word_a_number_or_an_affixed_value_could_be_true(value, truth):
    assert judged(value, truth) == Malformation.NONE


@pytest.mark.parametrize(
    ("value", "truth"), [("Sacramnto", "Sacramento"), ("Fine Particulat eMatter", "Fine Particulate Matter")]
)
def test_a_slip_inside_a_word_is_plain(value, truth):
    assert judged(value, truth) == Malformation.PLAIN


@pytest.mark.parametrize(("value", "truth"), [("Nowicka", "Nowicki"), ("2s4 hours", "24 hours"), ("Ja#in", "Jalin")])
def test_an_odd_ending_or_a_stray_character_is_only_slight(value, truth):
    assert judged(value, truth) == Malformation.SLIGHT
