import numpy as np
import pytest

from cellmend.noise.augment import augment
from cellmend.noise.policy import NoisePolicy

CORRECT = ["cat", "dog", "bat", "emu"] * 25


def run(examples, wrong, alpha, correct=CORRECT):
    policy = NoisePolicy.learn(examples)
    return augment(correct, wrong, lambda i, rng: policy.spoil(correct[i], rng), alpha, np.random.default_rng(0))


def test_an_even_balance_adds_p_minus_n_errors_to_the_values_that_the_policy_fits():
    made = run([("a", "x")], wrong=4, alpha=0.5)
    assert len(made) == 96
    assert {(CORRECT[index], text) for index, text in made} == {("cat", "cxt"), ("bat", "bxt")}


def test_alpha_is_the_share_of_errors():
    assert len(run([("a", "x")], wrong=5, alpha=0.2)) == 20
    assert run([("a", "x")], wrong=50, alpha=0.2) == []


def test_it_ends_when_there_is_nothing_to_spoil():
    assert run([("z", "x")], wrong=0, alpha=0.5) == run([("a", "x")], wrong=0, alpha=0.5, correct=[]) == []


def test_a_set_of_errors_alone_is_refused():
    with pytest.raises(ValueError, match="share of errors"):
        run([("a", "x")], wrong=0, alpha=1)
