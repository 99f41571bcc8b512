"""From a network's scores to probabilities: Platt scaling, moved from the training balance to each column's rate."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from cellmend.table import Bools, Floats, Ints

# Examples' worth of belief in a slope of 1 and no shift. A hold-out of two rows often holds no error at all.
BELIEF = 3.0
ITERATIONS = 100


@dataclass(frozen=True, eq=False)
class Calibration:
    """The probability of an error is sigmoid(`slope` * score + `shifts`[column]).

    `missed` is the share of the hold-out's errors that stayed at or below one half.
    """

    slope: float
    shifts: Floats
    missed: float = 0.0

    @classmethod
    def expected(cls, rates: Floats, alpha: float) -> Self:
        """Bayes' rule for a network that saw the share `alpha` of errors, in columns whose shares are `rates`."""
        return cls(1.0, logit(rates) - logit(alpha))

    def scaled(self, scores: Floats, columns: Ints, wrong: Bools, weights: Floats) -> "Calibration":
        """Platt scaling: the slope and common shift that make a hold-out likeliest."""
        inputs, start = np.column_stack([scores, np.ones(len(scores))]), np.array([self.slope, 0.0])
        fitted = start.copy()
        for _ in range(ITERATIONS):
            predicted = expit(inputs @ fitted + self.shifts[columns])
            gradient = inputs.T @ (weights * (predicted - wrong)) + BELIEF * (fitted - start)
            curvature = (inputs.T * weights * predicted * (1 - predicted)) @ inputs + BELIEF * np.eye(2)
            step = np.linalg.solve(curvature, gradient)
            # Far from the optimum a full Newton step overshoots.
            fitted -= step / max(1, 10 * abs(step[0]), abs(step[1]))
        missed = weights @ (wrong & (inputs @ fitted + self.shifts[columns] <= 0)) / max(weights @ wrong, 1e-9)
        return Calibration(float(fitted[0]), self.shifts + fitted[1], float(missed))

    def probabilities(self, scores: Floats, columns: Ints) -> Floats:
        return expit(self.slope * scores + self.shifts[columns])  # type: ignore[no-any-return]

    def loss(self, scores: Floats, columns: Ints, wrong: Bools, weights: Floats) -> float:
        margins = (self.slope * scores + self.shifts[columns]) * np.where(wrong, 1, -1)
        return float(weights @ np.logaddexp(0, -margins))
