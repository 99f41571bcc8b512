import numpy as np
import pytest

from cellmend.review.spotcheck import SAMPLE, SpotCheck, wilson
from cellmend.table import Label


@pytest.mark.parametrize("precision", [0.5, 0.8, 0.95])
def test_the_interval_covers_the_true_precision_about_95_times_in_100(precision):
    intervals = [wilson(int(right), SAMPLE) for right in np.random.default_rng(0).binomial(SAMPLE, precision, 2000)]
    assert 0.92 < np.mean([low <= precision <= high for low, high in intervals]) < 0.99


def test_judging_every_repair_leaves_no_interval():
    right, wrong = Label(0, 0, "a", "b"), Label(1, 0, "c", "d")
    check = SpotCheck((right, wrong), population=2).judged({right: True})
    assert check.interval[0] < 0.5
    assert check.judged({wrong: False}).interval == (0.5, 0.5)
