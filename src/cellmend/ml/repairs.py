"""The repair library. A repair learns from the training cells that are not flagged, and then mends any rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from cellmend.ml.dataset import UNKNOWN, Dataset
from cellmend.ml.detectors import Detection
from cellmend.ml.fields import Texts
from cellmend.ml.imputation import Imputer
from cellmend.table import Floats

Mend = Callable[[Dataset, Detection], Dataset]
# The paper's data repairs run on training rows, and its prediction repairs on rows to predict.
Stage = Literal["training", "prediction", "both"]


@dataclass(frozen=True)
class Repair:
    name: str
    says: str
    fit: Callable[[Dataset, Detection], Mend]
    stage: Stage = "both"


def as_it_is(mend: Mend, data: Dataset, found: Detection) -> Mend:
    """Fit a repair that has nothing to learn."""
    return mend


def _fit_fill(statistic: Callable[[Floats], float], data: Dataset, found: Detection) -> Mend:
    """Text has no mean or median, so it always takes its mode."""
    flags = found.flags[:, :-1]
    numbers, texts = np.full(flags.shape[1], np.nan), np.full(flags.shape[1], "", dtype=object)
    for position in range(flags.shape[1]):
        if data.layout.fields[position].numeric:
            if len(cells := _trusted(data, found, position)):
                numbers[position] = statistic(cells)
        else:
            codes, distinct = pd.factorize(data.texts[:, position])
            counts = np.bincount(codes, ~flags[:, position]) * (distinct != "")
            texts[position] = distinct[counts.argmax()] if counts.any() else ""
    return partial(_fill, numbers, texts)


def _fill(numbers: Floats, texts: Texts, data: Dataset, found: Detection) -> Dataset:
    return data.put(found.flags[:, :-1], numbers, texts)


def _mode(numbers: Floats) -> float:
    values, counts = np.unique(numbers, return_counts=True)
    return float(values[counts.argmax()])


def _fit_clip(data: Dataset, found: Detection) -> Mend:
    columns = (_trusted(data, found, position) for position in range(len(data.layout.fields)))
    return partial(_clip, np.array([(c.min(), c.max()) if len(c) else (-np.inf, np.inf) for c in columns]).T)


def _clip(bounds: Floats, data: Dataset, found: Detection) -> Dataset:
    return data.put(found.flags[:, :-1], data.numbers.clip(*bounds), data.texts)


def _fit_predicted(data: Dataset, found: Detection) -> Mend:
    return partial(_predicted, Imputer.fit(data, found.flags[:, :-1]))


def _predicted(imputer: Imputer, data: Dataset, found: Detection) -> Dataset:
    return imputer(data, found.flags[:, :-1])


def _blank(data: Dataset, found: Detection) -> Dataset:
    return data.put(found.flags[:, :-1], np.nan, "")


def _suggested(data: Dataset, found: Detection) -> Dataset:
    assert found.suggested is not None
    mended = data.put(found.flags[:, :-1], found.suggested.numbers, found.suggested.texts)
    return replace(mended, labels=np.where(found.flags[:, -1], found.suggested.labels, data.labels))


def _fit_default(data: Dataset, found: Detection) -> Mend:
    return partial(_relabel, int(_mode(data.labels[data.labels != UNKNOWN].astype(float))))


def _relabel(label: int, data: Dataset, found: Detection) -> Dataset:
    return replace(data, labels=np.where(found.flags.any(axis=1), label, data.labels))


def _trusted(data: Dataset, found: Detection, position: int) -> Floats:
    cells = data.numbers[:, position]
    return cells[~found.flags[:, position] & ~np.isnan(cells)]


REPAIRS = (
    Repair("mean", "mean", partial(_fit_fill, np.mean)),
    Repair("median", "median", partial(_fit_fill, np.median)),
    Repair("mode", "mode", partial(_fit_fill, _mode)),
    Repair("discard", "discard the training row", partial(as_it_is, partial(_relabel, UNKNOWN)), "training"),
    Repair("default", "predict the commonest class", _fit_default, "prediction"),
    Repair("clip", "clip to the usual range", _fit_clip),
    Repair("blank", "treat as blank", partial(as_it_is, _blank)),
    Repair("predicted", "predict from the rest of the row", _fit_predicted),
    Repair("suggested", "use the suggested value", partial(as_it_is, _suggested)),
)
