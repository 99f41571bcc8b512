"""The three forests that ship with the package. `training/` makes them, from tables spoiled on purpose."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from cellmend.profile.traits import Features
from cellmend.statistics.examine import Examined
from cellmend.statistics.forest import Forest
from cellmend.statistics.label_index import LabelIndex
from cellmend.statistics.rates import Rates
from cellmend.table import Floats

SHIPPED = Path(__file__).with_name("forests.npz")
# A suspect that the first stage puts below this gets no second stage, unless the user has corrected its column.
SECOND_STAGE, SURPRISED = 0.004, 0.5


@dataclass(frozen=True, eq=False)
class Prior:
    """`first` judges a cell alone, `second` also knows the table's error rates and labels, `ranker` orders truths."""

    first: Forest
    second: Forest
    ranker: Forest

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            forests = [[arrays[f"{forest.name}.{part.name}"] for part in fields(Forest)] for forest in fields(cls)]
        return cls(*(Forest(tuple(names.tolist()), *rest) for names, *rest in forests))

    def save(self, path: Path) -> None:
        arrays = {
            f"{forest.name}.{part.name}": getattr(getattr(self, forest.name), part.name)
            for forest in fields(self)
            for part in fields(Forest)
        }
        np.savez_compressed(path, **arrays)


@cache
def shipped() -> Prior:
    return Prior.load(SHIPPED)


def first_stage(forest: Forest, examined: Examined) -> Floats:
    return forest.probabilities(examined.features) if examined.columns else np.zeros(0)


def second_features(examined: Examined, first: Floats, rates: Rates, label_index: tuple[LabelIndex, ...]) -> Features:
    return examined.features | rates.features(examined, first, label_index)


def second_stage(forest: Forest, features: Features) -> Floats:
    """The probability that each suspect is wrong."""
    probability = features["first"].astype(np.float64)
    close = np.flatnonzero((probability > SECOND_STAGE) | (features["column_type_surprise"] > SURPRISED))
    probability[close] = forest.probabilities({name: features[name][close] for name in set(forest.names)})
    return probability
