from hypothesis import given, settings
from hypothesis import strategies as st

from cellmend.report.marks import differences, visible

WORDS = st.text("abcé<", min_size=1, max_size=30)


@settings(derandomize=True, deadline=None, database=None)
@given(WORDS, WORDS)
def test_the_runs_spell_both_values_and_what_is_unmarked_is_common_to_them(before, after):
    old, new = differences(before, after, 24)
    assert ["".join(run.text for run in side) for side in (old, new)] == [before, after]
    assert [run.text for run in old if not run.differs] == [run.text for run in new if not run.differs]


def test_a_slip_deep_in_a_long_value_is_still_shown():
    old, _ = differences("a" * 700 + "x" + "b" * 700, "a" * 700 + "y" + "b" * 700, 24)
    assert [run.text for run in old if run.differs] == ["x"] and sum(len(run.text) for run in old) < 120


def test_a_huge_value_is_cut():
    assert all(len(run.text) <= 120 for side in differences("ab" * 10**6, "ba" * 10**6, 24) for run in side)


def test_characters_that_hide_or_turn_text_are_spelt_out():
    assert visible("a\u00a0b\u202e  c\n") == r"a\xa0b\u202e␣␣c\n"
