"""Choose the source for a path, a database URL or a frame."""

import os
from pathlib import Path
from typing import Any, TypedDict, Unpack

import polars as pl

from cellmend.errors import InputError, needs_extra, shown
from cellmend.sources.frames.polars_frame import PolarsFrame, PolarsSeries
from cellmend.sources.inputs import InputFile
from cellmend.sources.paths import DATABASES, FORMATS, OTHER_WORKBOOKS, READ_ONLY, STANDARD, UNREAD, PathLike, suffix_of
from cellmend.sources.scan import Scan
from cellmend.sources.source import Source, StandIn
from cellmend.sources.text.content import open_text
from cellmend.sources.text.file import TextFile
from cellmend.sources.urls import database_url


class Reading(TypedDict, total=False):
    """Keyword arguments that say how a source is read."""

    encoding: str | None
    delimiter: str | None
    header: bool
    sheet: str | None
    table: str | None
    chunk_rows: int | None


def open_table(source: Any, **reading: Unpack[Reading]) -> Scan:
    """Open a path, a database URL or a frame. A table that is already open is returned as it is."""
    if unknown := reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if isinstance(source, Scan):
        return source
    opened = _open_path(source, reading) if isinstance(source, str | os.PathLike) else _open_frame(source)
    return Scan(opened, reading.get("chunk_rows"))


def _open_frame(frame: Any) -> Source:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return PolarsFrame(frame)
    if isinstance(frame, pl.Series):
        return PolarsSeries(frame)
    classes = {(cls.__module__.partition(".")[0], cls.__name__) for cls in type(frame).__mro__}
    if classes & {("pandas", "DataFrame"), ("pandas", "Series")}:
        from cellmend.sources.frames.pandas_frame import PandasFrame, PandasSeries

        return PandasSeries(frame) if ("pandas", "Series") in classes else PandasFrame(frame)
    if classes & {("pyarrow", "Table"), ("pyarrow", "RecordBatch")}:
        from cellmend.sources.frames.arrow import ArrowTable

        return ArrowTable(frame)
    raise InputError(f"cannot clean a {type(frame).__name__}; give a path, or a pandas, polars or Arrow table")


def _open_path(path: PathLike, reading: Reading) -> Source:
    suffix, table = suffix_of(path), reading.get("table")
    url = database_url(path)
    if url or suffix in DATABASES or table:
        with needs_extra("sql", "reading a database"):
            from cellmend.sources.sql import open_database

        return open_database(url or InputFile(path), table)
    if os.fspath(path) not in ("", STANDARD) and Path(path).is_dir():
        from cellmend.sources.frames.parquet_folder import ParquetFolder

        return ParquetFolder(path)
    file = InputFile(path)
    source = _open_file(file, reading)
    if file.member and not source.stand_in:
        reason = f"zip files are not written; the table is {shown(file.member.filename)}"
        source.stand_in = StandIn(file.suffix if file.suffix in FORMATS else ".csv", reason)
    return source


def _open_file(file: InputFile, reading: Reading) -> Source:
    suffix, kind = file.suffix, "excel" if file.suffix in OTHER_WORKBOOKS else FORMATS.get(file.suffix, "text")
    if suffix in READ_ONLY + UNREAD and kind != "excel":
        raise InputError(f"{file.name}: {suffix} files are not read; save it as .csv, .xlsx, .parquet or .jsonl")
    if reading.get("sheet") is not None and kind != "excel":
        raise InputError(f"{file.name} is not a workbook, so it has no sheets; leave out --sheet")
    if kind == "excel":
        from cellmend.sources.excel.opening import open_workbook

        return open_workbook(file, reading.get("sheet"), reading.get("header", True))
    if kind == "parquet":
        from cellmend.sources.frames.parquet import Parquet

        return Parquet.of(file)
    return open_text(TextFile(file, reading.get("encoding")), reading.get("delimiter"), reading.get("header", True))
