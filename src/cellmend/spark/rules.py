"""Rules about one row, counted on the executors and assessed on the driver as on one machine."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as sql

from cellmend.detect.predictions import Predictor
from cellmend.detect.rules import Ruled
from cellmend.errors import InputError
from cellmend.rules import Rule
from cellmend.rules.assessment import assess, rows_to_examine
from cellmend.rules.scales import scale_votes, settled, unsettled_columns
from cellmend.rules.survey import Survey, survey
from cellmend.spark.counting import Lens
from cellmend.spark.frame import Frame
from cellmend.spark.piece import Piece
from cellmend.table import Ints, Labels, Table


def check_single_row(rules: Sequence[Rule]) -> None:
    if paired := next((rule for rule in rules if rule.paired), None):
        raise InputError(f"the rule {paired.title} compares rows, which is checked on one machine only; leave it out")


def with_rules(
    model: Predictor, rules: Sequence[Rule], frame: Frame, lens: Lens, labels: Labels, counted: bool
) -> Ruled:
    if columns := unsettled_columns(rules):
        votes = _added_up(frame, lens, lambda chunk: np.array([scale_votes(chunk.columns[at]) for at in columns]))
        rules = settled(rules, dict(zip(columns, votes.reshape(len(columns), -1), strict=True)))

    def counts(chunk: Table) -> Ints:
        return np.array([[each.size, each.tested, each.violations] for each in survey(rules, lambda: [chunk])])

    totals = _added_up(frame, lens, counts).reshape(len(rules), -1).tolist()
    surveys = [Survey(rule, size, tested, broken) for rule, (size, tested, broken) in zip(rules, totals, strict=True)]
    broken, labelled = [each for each in surveys if each.violations], [label.row for label in labels]

    def examined(pieces: Iterator[Piece]) -> Iterator[Any]:
        return (
            pa.table({"row": chunk.rows[rows_to_examine(broken, chunk, labelled)]}) for chunk in lens.chunks(pieces)
        )

    rows = [row for (row,) in frame.each_partition(examined, "row long").collect()] if broken else []
    assessments = assess(
        surveys, lens.view(frame.fetch(rows)).chunks, labels, lambda rows: model.predict(rows, counted)
    )
    return Ruled(model, assessments, labels)


def _added_up(frame: Frame, lens: Lens, count: Callable[[Table], Ints]) -> Ints:
    """The sum of an array that is counted in each chunk, flattened."""

    def work(pieces: Iterator[Piece]) -> Iterator[Any]:
        for chunk in lens.chunks(pieces):
            counts = count(chunk).ravel().astype(np.int64)
            yield pa.table({"at": np.arange(len(counts)), "count": counts})

    total = count(next(lens.view(frame.fetch([])).chunks())).ravel().astype(np.int64)
    for at, added in frame.each_partition(work, "at long, count long").groupBy("at").agg(sql.sum("count")).collect():
        total[at] += added
    return total
