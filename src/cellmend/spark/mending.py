"""Apply a model on the executors. Each row leaves its task repaired and with its own findings, so nothing is joined."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructField, StructType

from cellmend.decide import Policy, decide, findings_of, gather_suspects
from cellmend.detect.predictions import Predictor
from cellmend.spark.counting import Lens
from cellmend.spark.frame import Frame
from cellmend.spark.piece import Piece
from cellmend.store.findings import edits_of
from cellmend.table import FINDINGS, Labels

# Spark takes strings with 32-bit offsets, which polars does not make.
FINDING = pa.schema(
    field.with_type(pa.string()) if FINDINGS[field.name] == pl.String else field
    for field in pl.DataFrame(schema=FINDINGS).to_arrow().schema
)
LISTED = pa.field("findings", pa.list_(pa.struct(FINDING)))


@dataclass(frozen=True, eq=False)
class Mender:
    """All that a task is sent. `counted` says that this is the table that the judge was fitted to."""

    predictor: Predictor
    lens: Lens
    labels: Labels
    policy: Policy
    counted: bool

    def __call__(self, pieces: Iterator[Piece]) -> Iterator[Any]:
        for piece in pieces:
            findings = self._findings(piece)
            edits = edits_of(findings, piece.source)
            starts = np.append(np.searchsorted(findings["row"].to_numpy(), piece.ids), findings.height)
            records = pa.StructArray.from_arrays(
                [findings[field.name].to_arrow().cast(field.type) for field in FINDING], fields=list(FINDING)
            )
            yield piece.mended(edits).append_column(LISTED, pa.ListArray.from_arrays(starts.astype(np.int32), records))

    def _findings(self, piece: Piece) -> pl.DataFrame:
        data, blank = next(piece.chunks()), piece.whole.take(piece.blank)
        predictions = self.lens.view(piece).predict(self.predictor, data, self.counted)
        here = np.isin([label.row for label in self.labels], piece.ids)
        labels = tuple(label for label, inside in zip(self.labels, here, strict=True) if inside)
        suspects = gather_suspects(data, predictions, labels, self.policy.decisions)
        suspects = pl.concat([suspects, gather_suspects(blank, predictions.clear(), labels)])
        return findings_of(decide(suspects, labels, self.policy, piece.source))


def mend(frame: Frame, mender: Mender) -> tuple[DataFrame, DataFrame]:
    """The repaired table and its findings. They share one result on the executors' disks, so the model runs once."""
    schema = StructType([*frame.rows.schema, StructField(LISTED.name, from_arrow_type(LISTED.type))])
    both = frame.each_partition(mender, schema).persist(StorageLevel.DISK_ONLY)
    return frame.as_given(both), both.select(sql.inline(LISTED.name))
