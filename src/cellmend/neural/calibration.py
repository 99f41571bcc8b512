"""From a network's scores to probabilities: Platt scaling, moved from the training balance to each column's rate."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from cellmend.table import Bools, Floats, Ints

# The weight, in examples, of the prior of slope 1 and no shift. A hold-out of two rows often holds no error at all.
PRIOR_WEIGHT = 3.0


@dataclass(frozen=True, eq=False)
class PlattScaling:
    """The probability of an error is sigmoid(`slope` * score + `shifts`[column])."""

    slope: float
    shifts: Floats

    @classmethod
    def expected(cls, rates: Floats, alpha: float) -> Self:
        """Bayes' rule for a network that saw the share `alpha` of errors, in columns whose shares are `rates`."""
        return cls(1.0, logit(rates) - logit(alpha))

    def scaled(self, scores: Floats, columns: Ints, wrong: Bools, weights: Floats) -> "PlattScaling":
        """Platt scaling: the slope and common shift that make a hold-out likeliest."""

        def moved(by: Floats) -> PlattScaling:
            return PlattScaling(self.slope + float(by[0]), self.shifts + by[1])

        def cost(by: Floats) -> float:
            return moved(by).loss(scores, columns, wrong, weights) + PRIOR_WEIGHT / 2 * float(by @ by)

        return moved(minimize(cost, np.zeros(2), jac="3-point").x)

    def probabilities(self, scores: Floats, columns: Ints) -> Floats:
        return expit(self.slope * scores + self.shifts[columns])  # type: ignore[no-any-return]

    def loss(self, scores: Floats, columns: Ints, wrong: Bools, weights: Floats) -> float:
        margins = (self.slope * scores + self.shifts[columns]) * np.where(wrong, 1, -1)
        return float(weights @ np.logaddexp(0, -margins))
