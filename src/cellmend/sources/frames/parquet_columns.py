"""One column of a row group, encoded anew so that it can stand in for the chunk that a file holds."""

import io
import json
import math
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from cellmend.sources.frames.parquet_chunks import FILE_GROUPS, GROUP_CHUNKS, Chunk, read_footer

# What the writer calls each compression that the reader names. It has none for the old Hadoop framing of LZ4.
CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4", "UNKNOWN": "SNAPPY"}
INTEGER_BYTES = {"INT32": 4, "INT64": 8}
DECIMAL_DIGITS = 38


def column_file(table: Any, stored: Any | None = None, like: Any | None = None) -> io.BytesIO:
    """A file of one row group. Its one column has the physical type of `stored`, and is packed `like` another chunk."""
    physical, field = stored.physical_type if stored else "", table.schema.field(0)
    if stored and pa.types.is_decimal(field.type):  # Arrow chooses the number of bytes by the precision.
        size = INTEGER_BYTES.get(physical) or stored.length
        precision = min(int((8 * size - 1) * math.log10(2)), DECIMAL_DIGITS)
        if precision >= field.type.precision:
            table = table.cast(pa.schema([field.with_type(pa.decimal128(precision, field.type.scale))]))
    pq.write_table(
        table,
        file := io.BytesIO(),
        row_group_size=max(len(table), 1),
        compression=CODECS.get(like.compression, like.compression) if like else "SNAPPY",
        write_page_index=bool(like and like.has_offset_index),
        use_deprecated_int96_timestamps=physical == "INT96",
        store_decimal_as_integer=physical in INTEGER_BYTES,
        store_schema=False,
    )
    return file


def only_chunk(file: io.BytesIO) -> Chunk:
    [group] = read_footer(file).items(FILE_GROUPS)
    [description] = group.items(GROUP_CHUNKS)
    return Chunk(description, file)


def can_stand_in(field: Any, stored: Any) -> bool:
    """Whether values of this Arrow field are encoded just as the `stored` column's are."""

    def layout(column: Any) -> tuple[Any, ...]:
        size = column.length if column.physical_type == "FIXED_LEN_BYTE_ARRAY" else None
        unit = json.loads(column.logical_type.to_json()).get("timeUnit")
        return column.physical_type, size, unit, column.max_definition_level, column.max_repetition_level

    return layout(pq.read_metadata(column_file(pa.schema([field]).empty_table(), stored)).schema[0]) == layout(stored)
