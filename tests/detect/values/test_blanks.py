import polars as pl
import pytest

import cellmend
from tests.detect.values.mended import mended, outcome, suggested
from tests.tables import drawn
from training.mess import blanks

WEIGHTS = [f"{20 + at / 10:.1f}" for at in range(60)]
DAYS = [f"2021-03-{day:02}" for day in range(1, 29)]


def test_a_printed_null_is_blanked_however_common():
    assert mended([*WEIGHTS, *["NULL"] * 80]) == {"NULL": ""}


def test_the_placeholders_of_a_column_are_one_fix():
    fixes = cellmend.clean(pl.DataFrame({"x": [*WEIGHTS, "n/a", "-", "?", "-"]}), disable=["statistics"]).fixes
    assert fixes.select("id", "cells", "status").rows() == [("x:blanks", 4, "applied")]


@pytest.mark.parametrize(("values", "odd"), [(WEIGHTS, "-"), (WEIGHTS, "-9999"), (DAYS, "1899-12-30")])
def test_a_mark_or_sentinel_that_may_be_meant_is_asked_about(values, odd):
    assert suggested([*values, odd]) == {odd: ""}
    assert not mended([*values, odd])


@pytest.mark.parametrize(
    ("values", "word"),
    [
        (["ZA", "BW", "MZ"], "NA"),
        (["Mild", "Severe"], "None"),
        (["Okafor", "Lindqvist", "Moreau"], "Null"),
        (["wild type", "heterozygous"], "null"),
        (["+", "++"], "-"),
        (["1971-04-02", "1969-11-23", "1974-06-30"], "1970-01-01"),
    ],
)
def test_a_placeholder_that_is_a_value_here_is_not_listed(values, word):
    assert not suggested([*drawn(values, 60), word, word])


def test_generated_placeholders_are_blanked_and_deliberate_ones_kept():
    assert outcome(blanks.exported).fixed > 0.9 > outcome(blanks.exported, disable=["blanks"]).fixed
    assert outcome(blanks.deliberate).harmed == 0
