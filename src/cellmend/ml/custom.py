"""Users' plain functions as detectors, featurisers and repairs.

They see a pandas frame. Its last column is the target, which is None in rows to predict.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cellmend.errors import InputError
from cellmend.ml.dataset import UNKNOWN, Dataset
from cellmend.ml.detectors import Detection, DetectorGenerator
from cellmend.ml.detectors.isodetect import IsoDetect
from cellmend.ml.detectors.parsing import stateless
from cellmend.ml.repairs import Repair, as_it_is
from cellmend.table import Floats

Function = Callable[..., Any]


def detector(name: str, function: Function) -> DetectorGenerator:
    """`function(rows)` gives a frame of booleans, or a series: named after a column for its cells, else for rows."""
    return DetectorGenerator(
        name, f"flagged by {name}", partial(stateless, partial(_flag, function)), reads_labels=True
    )


def featuriser(name: str, function: Function) -> DetectorGenerator:
    """`function(column)` gives one or more numbers for each cell, or None to pass over the column."""
    return DetectorGenerator(name, f"an outlier by {name}", partial(IsoDetect.fit, partial(_featurise, function)))


def repair(name: str, function: Function) -> Repair:
    """`function(rows, flagged)` gives the rows mended. Only its changes to rows with a flag are kept."""
    return Repair(name, name, partial(as_it_is, partial(_mend, function)))


def _flag(function: Function, data: Dataset) -> Detection:
    rows = data.frame(target=True)
    names = rows.columns
    answer = function(rows)
    if np.ndim(answer) == 1:
        name = getattr(answer, "name", None)
        answer = pd.Series(answer).to_frame(name if name in names else data.layout.target)
    if not isinstance(answer, pd.DataFrame) or len(answer) != len(data) or not answer.columns.isin(names).all():
        raise InputError("a detector must return one boolean for each row, or a frame of them with the table's names")
    return Detection(
        answer.astype("boolean").fillna(False).reindex(columns=names, fill_value=False).to_numpy(dtype=bool)
    )


def _featurise(function: Function, data: Dataset) -> Mapping[int, Floats]:
    answers = {position: function(data.column(position)) for position in range(len(data.layout.fields))}
    return {at: np.asarray(a, dtype=float).reshape(len(data), -1) for at, a in answers.items() if a is not None}


def _mend(function: Function, data: Dataset, found: Detection) -> Dataset:
    layout, rows = data.layout, data.frame(target=True)
    # Cells are compared after the same round trip, which blanks the ones that do not parse.
    before = layout.read(rows[layout.names])
    answer = function(rows, pd.DataFrame(found.flags, columns=rows.columns, copy=True))
    if not isinstance(answer, pd.DataFrame) or answer.shape != (len(data), len(layout.fields) + 1):
        raise InputError("a repair must return a frame with the rows and columns that it was given")
    after, flagged = layout.read(answer[layout.names]), np.asarray(found.flags.any(axis=1))
    labels = layout.codes(answer[layout.target])
    if (answer[layout.target].notna() & (labels == UNKNOWN)).any():
        raise InputError("a repair may only set a label to one of the classes, or to None to discard the row")
    mended = data.put(flagged[:, None] & after.differs(before), after.numbers, after.texts)
    return replace(mended, labels=np.where(flagged, labels, data.labels))
