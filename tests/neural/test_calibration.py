import numpy as np
import pytest
from scipy.special import expit

from cellmend.neural.calibration import PlattScaling


def test_platt_scaling_recovers_the_slope_and_shift_of_an_overconfident_score():
    rng = np.random.default_rng(0)
    scores, columns = rng.normal(0, 10, 20_000), np.zeros(20_000, int)
    wrong = rng.random(20_000) < expit(0.2 * scores - 2)
    scaled = PlattScaling(1.0, np.zeros(1)).scaled(scores, columns, wrong, np.ones(20_000))
    assert (scaled.slope, scaled.shifts[0]) == pytest.approx((0.2, -2), rel=0.05)


def test_a_score_that_says_nothing_gives_each_column_its_own_error_rate():
    calibration = PlattScaling.expected(np.array([0.01, 0.3]), alpha=0.2)
    assert calibration.probabilities(np.full(2, np.log(0.2 / 0.8)), np.arange(2)) == pytest.approx([0.01, 0.3])


def test_an_empty_hold_out_changes_nothing():
    nothing = np.zeros(0)
    scaled = PlattScaling(1.0, np.array([-3.0])).scaled(nothing, nothing.astype(int), nothing.astype(bool), nothing)
    assert (scaled.slope, scaled.shifts[0]) == (1, -3)
