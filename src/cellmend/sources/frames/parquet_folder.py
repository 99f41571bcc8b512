"""A folder of Parquet files, as Spark and Hive write a table. It is written back as one file."""

import base64
import json
import os
from collections.abc import Sequence
from functools import reduce
from operator import and_
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl
import pyarrow as pa

from cellmend.errors import InputError, shown
from cellmend.sources.frames import series
from cellmend.sources.frames.parquet import Parquet
from cellmend.sources.frames.parquet_chunks import (
    ELEMENT_CHILDREN,
    FILE_METADATA,
    FILE_ORDERS,
    FILE_SCHEMA,
    MAGIC,
    PAIR_KEY,
    PAIR_VALUE,
    Chunk,
    read_footer,
)
from cellmend.sources.frames.parquet_columns import column_file, only_chunk
from cellmend.sources.frames.thrift import Struct
from cellmend.sources.inputs import InputFile
from cellmend.sources.outputs import PRIVATE
from cellmend.sources.paths import PathLike
from cellmend.sources.source import StandIn

NULL_KEY = "__HIVE_DEFAULT_PARTITION__"
# These tables keep replaced and deleted rows in their files, and only a log tells which rows are current.
LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi", "metadata": "Iceberg"}
SPARK_SCHEMA, ARROW_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata", b"ARROW:schema"
SPARK_TYPES = {pa.int32(): "integer", pa.int64(): "long", pa.date32(): "date", pa.string(): "string"}


class ParquetFolder(Parquet):
    """Folders named key=value give the last columns."""

    stand_in = StandIn(".parquet", "the files of a folder are joined into one")

    def __init__(self, given: PathLike) -> None:
        self.folder, name = Path(given), os.fspath(given)
        if not (paths := _data_files(self.folder)):
            raise InputError(f"{name} is a folder without Parquet files; name a file")
        keys = [_keys(path.relative_to(self.folder)) for path in paths]
        for path, found in zip(paths, keys, strict=True):
            if list(found) != list(keys[0]):
                raise InputError(f"{path} is partitioned by other columns than {paths[0]}; clean each table alone")
        self.keys = {key: _typed([found[key] for found in keys]) for key in keys[0]}
        super().__init__(name, [InputFile(path) for path in paths])
        self.modes = {PRIVATE | path.stat().st_mode for path in paths}

    def _describe(self, schema: Any) -> None:
        self.keys = {key: values for key, values in self.keys.items() if key not in schema.names}
        self.key_fields = [pa.field(key, values.type) for key, values in self.keys.items()]
        super()._describe(pa.schema([*schema, *self.key_fields], schema.metadata))

    @property
    def path(self) -> Path:
        return self.folder

    @property
    def mode(self) -> int:
        return reduce(and_, self.modes, super().mode)

    def _with_keys(self, part: Any, file: int) -> Any:
        for key, values in self.keys.items():
            part = part.append_column(key, pa.repeat(values[file], len(part)))
        return part

    def _key_chunks(self, file: int, height: int, edits: pl.DataFrame) -> list[Chunk]:
        chunks = []
        for position, (key, values) in enumerate(self.keys.items(), start=len(self.names) - len(self.keys)):
            changes = edits.filter(column=position).with_columns(column=0)
            column = self._patched(pa.table({key: pa.repeat(values[file], height)}), changes)
            chunks.append(only_chunk(column_file(column)))
        return chunks

    def _footer(self) -> Struct:
        footer = super()._footer()
        for field in self.key_fields:
            own = read_footer(column_file(pa.schema([field]).empty_table()))
            footer.items(FILE_SCHEMA)[0].values[ELEMENT_CHILDREN] += 1
            footer.items(FILE_SCHEMA).append(own.items(FILE_SCHEMA)[1])
            footer.items(FILE_ORDERS).extend(own.items(FILE_ORDERS))
        # Spark and Arrow go by their own copies of the schema.
        for pair in (pair.values for pair in footer.items(FILE_METADATA) if self.keys):
            if pair[PAIR_KEY] == SPARK_SCHEMA:
                schema = json.loads(pair[PAIR_VALUE])
                schema["fields"] += [
                    {"name": field.name, "type": SPARK_TYPES[field.type], "nullable": True, "metadata": {}}
                    for field in self.key_fields
                ]
                pair[PAIR_VALUE] = json.dumps(schema).encode()
            elif pair[PAIR_KEY] == ARROW_SCHEMA:
                own = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(pair[PAIR_VALUE])))
                pair[PAIR_VALUE] = base64.b64encode(pa.schema([*own, *self.key_fields], own.metadata).serialize())
        return footer


def _data_files(folder: Path) -> list[Path]:
    """As in Spark, a name that starts with a dot or an underscore is no part of the table."""
    paths: list[Path] = []
    try:
        for log, kind in LOGS.items():
            if (folder / log).is_dir():
                raise InputError(
                    f"{folder} is a table of {kind}, whose files may hold deleted rows; export it as Parquet"
                )
        for path in sorted(folder.iterdir()):
            if path.name.startswith(".") or (path.name.startswith("_") and "=" not in path.name):
                continue
            if path.is_dir() and "=" in path.name:
                paths += _data_files(path)
            elif path.is_file() and _is_parquet(path):
                paths.append(path)
            else:
                raise InputError(
                    f"{folder} is a folder, and {shown(path.name)} in it is not Parquet; "
                    "name one file, or a folder of Parquet files"
                )
    except OSError as error:
        raise InputError(f"{error.filename or folder} cannot be read: {error.strerror}") from None
    return paths


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(MAGIC)) == MAGIC


def _keys(path: Path) -> dict[str, str | None]:
    pairs = (folder.partition("=") for folder in path.parent.parts)
    return {unquote(key): None if value == NULL_KEY else unquote(value) for key, _, value in pairs}


def _typed(values: Sequence[str | None]) -> Any:
    """Whole numbers or dates if all of them read back the same, so that "007" stays text."""
    texts = pl.Series("values", values, pl.String)
    for dtype in (pl.Int32(), pl.Int64(), pl.Date()):
        if series.as_text(typed := series.from_text(texts, dtype)).equals(texts):
            return typed.to_arrow()
    return pa.array(values, pa.string())
