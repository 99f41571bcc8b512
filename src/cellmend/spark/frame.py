"""A user's Spark frame, checked and under names that no Spark expression can misread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, Self

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import DataType, IntegralType, StructType

from cellmend.errors import InputError, nearest, shown
from cellmend.spark.piece import Piece, pieces
from cellmend.table import public_names

ID = "id"
_NUMBERING = "add one with monotonically_increasing_id(), then save or checkpoint the frame so that it stays the same"


@dataclass(frozen=True, eq=False)
class Frame:
    """`rows` has the columns `names`, called "0", "1" and so on, and then the row id. `given` is what the user sent.

    Columns that Arrow cannot carry, such as intervals of months, are null bytes in `rows` and wait in `aside`.
    """

    given: DataFrame
    rows: DataFrame
    names: tuple[str, ...]
    id_position: int
    aside: DataFrame | None

    @classmethod
    def of(cls, given: DataFrame, row_id: str) -> Self:
        if not isinstance(given, DataFrame) or given.isStreaming:
            raise InputError("cellmend.spark cleans a batch Spark DataFrame; give other tables to cellmend.clean")
        names = public_names(given.columns)
        if row_id not in names:
            raise InputError(f"row_id: the frame has no column {shown(str(row_id))}; {nearest(str(row_id), names)}")
        at = names.index(row_id)
        if not isinstance(given.schema[at].dataType, IntegralType):
            raise InputError(f"row_id: {shown(row_id)} must be a column of whole numbers; {_NUMBERING}")
        if len(names) == 1:
            raise InputError(f"the frame has no column to clean besides {shown(row_id)}")
        plain = [str(position) for position in range(len(names) - 1)]
        rows = given.toDF(*plain[:at], ID, *plain[at:]).select(*plain, ID)
        [(size, distinct)] = rows.agg(sql.count("*"), sql.count_distinct(sql.when(rows[ID] >= 0, rows[ID]))).collect()
        if distinct < size:
            raise InputError(f"row_id: {shown(row_id)} holds repeated, null or negative numbers; {_NUMBERING}")
        left = [field.name for field in rows.schema if not _fits_arrow(field.dataType)]
        aside = rows.select(*left, ID) if left else None
        rows = rows.withColumns(dict.fromkeys(left, sql.lit(None).cast("binary"))) if left else rows
        return cls(given, rows, names[:at] + names[at + 1 :], at, aside)

    def each_partition(self, work: Callable[[Iterator[Piece]], Iterator[Any]], schema: StructType | str) -> DataFrame:
        """Run `work` on the executors. It yields Arrow tables, and must give the same again if its task is retried."""
        names = self.names  # A closure that held `self` would hold the session, which cannot be sent.
        return self.rows.mapInArrow(
            lambda batches: (batch for table in work(pieces(batches, names)) for batch in table.to_batches()), schema
        )

    def fetch(self, ids: Sequence[int]) -> Piece:
        """The rows with these ids, on the driver."""
        wanted = self.rows.sparkSession.createDataFrame([(row,) for row in ids], f"{ID} long")
        rows = self.rows.join(sql.broadcast(wanted), ID, "semi") if ids else self.rows.limit(0)
        return Piece(rows.select(self.rows.columns).toArrow(), self.names)

    def as_given(self, rows: DataFrame) -> DataFrame:
        """Undo the renaming and reordering of the columns, and put back those set aside."""
        plain, at = self.rows.columns[:-1], self.id_position
        if self.aside is not None:
            rows = rows.drop(*self.aside.columns[:-1]).join(self.aside, ID)
        renamed = zip([*plain[:at], ID, *plain[at:]], self.given.schema, strict=True)
        return rows.select([sql.col(name).alias(field.name, metadata=field.metadata) for name, field in renamed])


def _fits_arrow(kind: DataType) -> bool:
    # Later releases of Spark need a zone for a timestamp, and earlier ones take none.
    zone: dict[str, Any] = {"timezone": "UTC"} if "timezone" in signature(to_arrow_type).parameters else {}
    try:
        to_arrow_type(kind, error_on_duplicated_field_names_in_struct=True, **zone)
    except PySparkException:
        return False
    return True
