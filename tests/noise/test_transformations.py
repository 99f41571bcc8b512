import random

from cellmend.noise.transformations import Transformation, learn_transformations


def test_the_papers_example_follows_the_pseudocode():
    assert learn_transformations("60612", "6061x2") == [("60612", "6061x2"), ("2", "x2"), ("", "x")]


def test_the_recursion_stops_when_nothing_is_shared():
    assert learn_transformations("abc", "xyz") == [("abc", "xyz")]
    assert learn_transformations("abc", "") == [("abc", "")]


def test_equal_texts_teach_nothing():
    assert learn_transformations("same", "same") == learn_transformations("", "") == []


def test_left_is_paired_with_left_on_a_tie():
    assert learn_transformations("a--c", "x--y") == [("a--c", "x--y"), ("a", "x"), ("c", "y")]


def test_sides_that_changed_places_are_paired_crosswise():
    assert learn_transformations("ab----cd", "cx----ab") == [("ab----cd", "cx----ab"), ("cd", "cx"), ("d", "x")]


def test_a_long_text_gives_up_its_one_edit():
    truth = "ab" * 50_000
    assert Transformation("", "x") in learn_transformations(truth, truth[:999] + "x" + truth[999:])
    assert len(learn_transformations(truth, truth.replace("a", "x"))) == 1


def test_every_transformation_is_a_real_change_between_parts_of_the_example():
    rng = random.Random(0)
    for _ in range(300):
        truth, value = ("".join(rng.choices("abc ", k=rng.randrange(9))) for _ in range(2))
        assert all(old != new and old in truth and new in value for old, new in learn_transformations(truth, value))


def test_an_empty_side_is_shown_as_in_the_paper():
    assert str(Transformation("", "x")) == "∅ -> 'x'"
