"""Continuous values, which caused most of the report's wrong repairs, predicted from their row by ridge regression."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cellmend.neural.deeprepair.reading import Scales
from cellmend.neural.rows import Rows
from cellmend.table import Bools, Floats, Ints

# A numeric column with this many values is continuous. One with fewer is a category, like any other.
CONTINUOUS_VALUES = 30
# The commonest (column, value) pairs of the other columns, each of which may shift a prediction.
MOST_CATEGORIES = 200
# Rows to fit to, the share of them that is held out, and the numbers needed there to judge a column's estimates.
MOST_ROWS, HOLD_OUT, FEWEST_HELD_OUT = 4_000, 0.2, 4
RIDGE = 1.0
# Numbers further out than this many spreads would decide the fit alone.
FURTHEST = 6.0
# A column is estimated only if that leaves at most this share of the error of always giving its median.
# Identifiers and phone numbers fail this.
USEFUL = 0.7


class Estimate(NamedTuple):
    """`exact` is how often estimates for held-out rows were exactly right, and `error` their median miss."""

    text: str
    exact: float
    error: str


@dataclass(frozen=True, eq=False)
class Estimator:
    """`categories` is [pair, (column, id)]. The other arrays are by target; `errors` is NaN if it has no estimate."""

    categories: Ints
    weights: Floats
    errors: Floats
    exact: Floats

    @classmethod
    def learn(cls, rows: Rows, clean: Bools, scales: Scales, rng: np.random.Generator) -> Self:
        drawn = rng.permutation(len(rows))[:MOST_ROWS]
        rows, clean, vocabularies = rows.take(drawn), clean[drawn], rows.table_counts.vocabularies
        continuous = ~np.isnan(scales.spreads) & np.array([len(v.texts) >= CONTINUOUS_VALUES for v in vocabularies])
        common = [
            (-count, column, at)
            for column in np.flatnonzero(~continuous).tolist()
            for at, count in enumerate(vocabularies[column].counts[:MOST_CATEGORIES].tolist())
        ]
        categories = np.array(sorted(common)[:MOST_CATEGORIES], np.int64).reshape(-1, 3)[:, 1:]
        numbers = scales.standardise(rows)
        inputs, usable = _inputs(rows, numbers, clean, categories), clean & (abs(numbers) < FURTHEST)
        training = np.arange(len(rows)) >= HOLD_OUT * len(rows)
        gram = inputs[training].T @ inputs[training] + RIDGE * np.eye(inputs.shape[1])

        weights, (errors, exact) = np.zeros((rows.width, inputs.shape[1])), np.full((2, rows.width), np.nan)
        for target in np.flatnonzero(continuous & (usable[~training].sum(axis=0) >= FEWEST_HELD_OUT)).tolist():
            unusable, others = inputs[training & ~usable[:, target]], np.arange(inputs.shape[1]) != target
            own = gram - unusable.T @ unusable
            weights[target, others] = np.linalg.solve(own[others][:, others], own[others, target])
            held_out = ~training & usable[:, target]
            misses = abs(inputs[held_out] @ weights[target] - numbers[held_out, target]) * scales.spreads[target]
            if misses.mean() < USEFUL * abs(numbers[held_out, target]).mean() * scales.spreads[target]:
                errors[target] = np.median(misses)
                exact[target] = (misses < 0.5 * 10.0 ** -scales.numbers[target].decimals).sum() / (len(misses) + 1)
        return cls(categories, weights, errors, exact)

    def estimate(self, rows: Rows, clean: Bools, column: int, scales: Scales) -> list[Estimate] | None:
        if np.isnan(self.errors[column]):
            return None
        numbers = scales.numbers[column]
        standard = _inputs(rows, scales.standardise(rows), clean, self.categories) @ self.weights[column]
        predicted = np.clip(scales.middles[column] + scales.spreads[column] * standard, *numbers.ordered[[0, -1]])
        error = numbers.write(float(f"{self.errors[column]:.2g}"))
        rounded = (predicted.round(numbers.decimals) + 0.0).tolist()
        return [Estimate(numbers.write(number), float(self.exact[column]), error) for number in rounded]


def _inputs(rows: Rows, numbers: Floats, clean: Bools, categories: Ints) -> Floats:
    columns, ids = categories.T
    shown = np.nan_to_num(numbers).clip(-FURTHEST, FURTHEST) * clean
    return np.hstack([shown, (rows.ids[:, columns] == ids) & clean[:, columns], np.ones((len(rows), 1))])
