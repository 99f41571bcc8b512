"""`clean` and `fit` for a Spark frame."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, cast

from pyspark.sql import DataFrame

from cellmend.api.examination import column_notes
from cellmend.api.model import Model, check_name, resolve, teach
from cellmend.api.verbs import (
    GivenDecisions,
    GivenRules,
    blank_marks,
    rules_of,
    schema_for,
    setup_of,
    skipped,
    standing,
)
from cellmend.decide import MIN_CONFIDENCE, MIN_PROBABILITY, Answers, Policy
from cellmend.detect.predictions import Predictor
from cellmend.errors import InputError
from cellmend.labels import Checked, read_labels
from cellmend.sources import PathLike
from cellmend.spark.counting import Lens, count, count_values
from cellmend.spark.frame import Frame
from cellmend.spark.mending import Mender, mend
from cellmend.spark.piece import Piece
from cellmend.spark.rules import check_single_row, with_rules
from cellmend.tableschema import GivenSchema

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
    rules: GivenRules = None,
    schema: GivenSchema | None = None,
    decisions: GivenDecisions = None,
    disable: Iterable[str] = (),
    accept: str | Iterable[str] = (),
    reject: str | Iterable[str] = (),
) -> tuple[DataFrame, DataFrame]:
    """The repaired table and its findings, as Spark frames. The model is fitted now, and applied when they are used.

    `row_id` names a column of distinct whole numbers, none negative, which is not cleaned. Its values are the rows of
    `labels` and of the findings. The other arguments are those of `cellmend.clean`. A rule must be about one row.
    Notes on columns, drift and rules are given as warnings.
    """
    model, frame = resolve(model), Frame.of(dataframe, row_id)
    declared = schema_for(schema, frame.names, model)
    marks, setup = blank_marks(missing, model, declared), setup_of((), disable, (), declared)
    (piece, checked), (decided, answers) = _read_labels(labels, frame), standing(decisions, model)
    answers = answers.then(Answers.of(accept, reject))
    policy = Policy(min_confidence, min_probability, skipped(piece, only, skip), marks, decided, answers)
    counted = isinstance(model, str)
    lens = Lens(frame.names if isinstance(model, str) else model.names, marks)
    given = [*(() if isinstance(model, str) else model.parsed_rules), *rules_of(rules, lens.names)]
    check_single_row(given)
    if isinstance(model, str):
        check_name(model)
        model = teach(model, count(frame, lens, seed), lens.view(piece), checked, given, setup=setup)
    else:
        model = model.with_setup(setup)
    notes, predictor = [*column_notes(piece, model, policy, [row_id])], cast(Predictor, model.predictor)
    if not counted:
        predictor, drift = model.meet(count_values(frame, lens, seed), frame.names)
        notes += drift
    implied = model.schema_rules(frame.names)
    notes += [f"the schema's rule {rule.title} is checked on one machine only" for rule in implied if rule.paired]
    if given := [*given, *(rule for rule in implied if not rule.paired)]:
        predictor = ruled = with_rules(predictor, given, frame, lens, lens.view(piece).labels(checked.labels), counted)
        notes += ruled.notes
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return mend(frame, Mender(predictor, lens, checked.labels, policy, counted))


def fit(
    dataframe: DataFrame,
    row_id: str,
    labels: IdLabels = None,
    model: str = "fast",
    seed: int = 0,
    *,
    missing: Iterable[str] = (),
    rules: GivenRules = None,
    schema: GivenSchema | None = None,
    decisions: GivenDecisions = None,
    disable: Iterable[str] = (),
    accept: str | Iterable[str] = (),
    reject: str | Iterable[str] = (),
) -> Model:
    """A model like that of `cellmend.fit`: it can be saved, and used with or without Spark."""
    check_name(model)
    frame = Frame.of(dataframe, row_id)
    declared, parsed = schema_for(schema, frame.names), rules_of(rules, frame.names)
    (piece, checked), lens = _read_labels(labels, frame), Lens(frame.names, blank_marks(missing, schema=declared))
    (decided, answers), setup = standing(decisions, model), setup_of((), disable, (), declared)
    answers = answers.then(Answers.of(accept, reject))
    if answers.accepted - answers.ids:
        raise InputError("on Spark, fit takes the ids of fixes; give 'all' or 'sure' to clean")
    fitted = teach(model, count(frame, lens, seed), lens.view(piece), checked, parsed, setup=setup)
    return replace(fitted, decisions=decided, answers=answers)


def _read_labels(labels: IdLabels, frame: Frame) -> tuple[Piece, Checked]:
    if not isinstance(labels, Mapping | None) or not all(isinstance(row, Integral) for row in labels or ()):
        raise InputError("on Spark, labels must be {row id: {column: true value}}")
    ids = [int(row) for row in labels or ()]
    piece = frame.fetch([row for row in ids if row.bit_length() < 64])
    if absent := set(ids) - set(piece.ids.tolist()):
        raise InputError(f"labels: the frame has no row with the id {min(absent)}")
    return piece, read_labels(labels, piece)
