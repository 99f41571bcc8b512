"""`clean` and `fit` for a Spark frame."""

import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from pyspark.sql import DataFrame

from cellmend.api.examination import column_notes
from cellmend.api.model import Model, check_name, resolve, teach
from cellmend.api.verbs import blank_marks, skipped
from cellmend.decide import MIN_CONFIDENCE, MIN_PROBABILITY, Answers, Policy
from cellmend.errors import InputError
from cellmend.labels import Checked, read_labels
from cellmend.sources import PathLike
from cellmend.spark.counting import Lens, count, count_values
from cellmend.spark.frame import Frame
from cellmend.spark.mending import Mender, mend
from cellmend.spark.piece import Piece

IdLabels = Mapping[int, Mapping[Any, Any]] | None


def clean(
    dataframe: DataFrame,
    row_id: str,
    labels: IdLabels = None,
    model: PathLike | Model = "fast",
    seed: int = 0,
    *,
    min_confidence: float = MIN_CONFIDENCE,
    min_probability: float = MIN_PROBABILITY,
    only: Iterable[Any] = (),
    skip: Iterable[Any] = (),
    missing: Iterable[str] = (),
    accept: str | Iterable[str] = (),
    reject: str | Iterable[str] = (),
) -> tuple[DataFrame, DataFrame]:
    """The repaired table and its findings, as Spark frames. The model is fitted now, and applied when they are used.

    `row_id` names a column of distinct whole numbers, none negative, which is not cleaned. Its values are the rows of
    `labels` and of the findings. The other arguments are those of `cellmend.clean`. With a fitted model, notes on
    missing columns and drift are given as warnings.
    """
    model = resolve(model)
    if isinstance(model, str):
        check_name(model)
    elif model.rules:
        raise InputError("this model has rules, which are checked on one machine only; fit it again without them")
    frame, marks = Frame.of(dataframe, row_id), blank_marks(missing, model)
    piece, checked = _read_labels(labels, frame)
    answers = Answers() if isinstance(model, str) else model.answers
    policy = Policy(
        min_confidence,
        min_probability,
        skipped(piece, only, skip),
        marks,
        answers=answers.then(Answers.of(accept, reject)),
    )
    if isinstance(model, str):
        lens = Lens(frame.names, marks)
        fitted = teach(model, count(frame, lens, seed), lens.view(piece), checked, ())
        return mend(frame, Mender(fitted.predictor, lens, checked.labels, policy, counted=True))
    lens, notes = Lens(model.names, marks), list(column_notes(piece, model, policy))
    predictor, drift = model.meet(count_values(frame, lens, seed), frame.names)
    for note in (*notes, *drift):
        warnings.warn(note, stacklevel=2)
    return mend(frame, Mender(predictor, lens, checked.labels, policy, counted=False))


def fit(
    dataframe: DataFrame,
    row_id: str,
    labels: IdLabels = None,
    model: str = "fast",
    seed: int = 0,
    *,
    missing: Iterable[str] = (),
) -> Model:
    """A model like that of `cellmend.fit`: it can be saved, and used with or without Spark."""
    check_name(model)
    frame = Frame.of(dataframe, row_id)
    (piece, checked), lens = _read_labels(labels, frame), Lens(frame.names, blank_marks(missing))
    return teach(model, count(frame, lens, seed), lens.view(piece), checked, ())


def _read_labels(labels: IdLabels, frame: Frame) -> tuple[Piece, Checked]:
    if not isinstance(labels, Mapping | None) or not all(isinstance(row, Integral) for row in labels or ()):
        raise InputError("on Spark, labels must be {row id: {column: true value}}")
    ids = [int(row) for row in labels or ()]
    piece = frame.fetch([row for row in ids if row.bit_length() < 64])
    if absent := set(ids) - set(piece.ids.tolist()):
        raise InputError(f"labels: the frame has no row with the id {min(absent)}")
    return piece, read_labels(labels, piece)
