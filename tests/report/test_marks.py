from hypothesis import given, settings
from hypothesis import strategies as st

from cellmend.report.marks import differences, folded, matches, sentence, visible

WORDS = st.text("abcé<", min_size=1, max_size=30)


@settings(derandomize=True, deadline=None, database=None)
@given(WORDS, WORDS)
def test_the_runs_spell_both_values_and_what_is_unmarked_is_common_to_them(before, after):
    old, new = differences(before, after, 24)
    assert ["".join(run.text for run in side) for side in (old, new)] == [before, after]
    assert [run.text for run in old if not run.marked] == [run.text for run in new if not run.marked]


def test_a_slip_deep_in_a_long_value_is_still_shown():
    old, _ = differences("a" * 700 + "x" + "b" * 700, "a" * 700 + "y" + "b" * 700, 24)
    assert [run.text for run in old if run.marked] == ["x"] and sum(len(run.text) for run in old) < 120


def test_a_huge_value_is_cut():
    assert all(len(run.text) <= 120 for side in differences("ab" * 10**6, "ba" * 10**6, 24) for run in side)


def test_characters_that_hide_or_turn_text_are_spelt_out_and_those_that_shape_it_are_not():
    assert visible("a\u200db\u202e  c\n") == "a⟨U+200D⟩b⟨U+202E⟩␣␣c↵"
    for text in ("می\u200cخواهم", "👩\u200d👧", "10\xa0kg"):
        assert visible(text) == text and sentence(f"1 row has {text!r}") == f"1 row has '{text}'"
    assert sentence(repr("C:\\xa0")) == repr("C:\\xa0")


def test_a_difference_is_seen_even_in_a_space_and_padding_even_where_it_is_the_same():
    assert [run.text for run in differences("10\xa0kg", "10 kg", 24)[0] if run.marked] == ["⍽"]
    assert differences("Lyxn ", "Lyon ", 24)[1][-1].text == "n␣"


def test_the_difference_is_shown_in_values_too_long_to_align():
    assert differences("a" * 3000 + "north", "a" * 3000 + "south", 24)[1][-1] == ("south", True)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("aÉßİﬁe\u0301", min_size=1, max_size=12), st.data())
def test_whatever_a_search_finds_is_marked(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    runs = matches(text, sought := folded(text[start : start + 3]), 40)
    assert "".join(run.text for run in runs) == text
    assert sought in folded("".join(run.text for run in runs if run.marked))
