import numpy as np
import pytest

from cellmend.noise.policy import NoisePolicy

POLICY = NoisePolicy.learn([("60612", "6061x2"), ("a", "b"), ("a", "b")])


def draws(policy, value):
    rng = np.random.default_rng(0)
    return [policy.spoil(value, rng) for _ in range(400)]


def test_probabilities_are_shares_of_all_listed_transformations():
    assert POLICY.probabilities == {("a", "b"): 0.4, ("60612", "6061x2"): 0.2, ("2", "x2"): 0.2, ("", "x"): 0.2}


def test_given_a_value_the_transformations_that_apply_are_renormalised():
    assert POLICY.given("cat") == pytest.approx({("a", "b"): 2 / 3, ("", "x"): 1 / 3})
    assert POLICY.given("") == {("", "x"): 1.0}


def test_draws_follow_the_distribution_and_reach_every_position():
    drawn = draws(POLICY, "cat")
    assert set(drawn) == {"cbt", "xcat", "cxat", "caxt", "catx"}
    assert drawn.count("cbt") / len(drawn) == pytest.approx(2 / 3, abs=0.07)


def test_a_value_that_no_transformation_fits_is_not_spoiled():
    assert set(draws(NoisePolicy.learn([("a", "b")]), "zz")) == set(draws(NoisePolicy.learn([]), "a")) == {None}


@pytest.mark.parametrize(
    ("example", "value", "expected"),
    [
        (("banana", "bxnxnx"), "aha", {"xhx"}),
        (("dalatam", "dalxtam"), "aha", {"xha", "ahx"}),
        (("OR", "OR-*"), "NJ", {"NJ-*"}),
        (("12", "$12"), "345", {"$345"}),
    ],
)
def test_edits_land_where_the_examples_put_them(example, value, expected):
    assert set(draws(NoisePolicy.learn([example]), value)) == expected
