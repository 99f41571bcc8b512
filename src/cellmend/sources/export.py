"""Write a table to a file: by the source itself if the file is of its own format, or else converted."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import polars as pl

from cellmend.errors import InputError, first_line, shown
from cellmend.sources.outputs import output, together
from cellmend.sources.paths import FORMATS, STANDARD, PathLike, check_suffix, same_file, suffix_of
from cellmend.sources.scan import Scan
from cellmend.sources.source import Batch, Source, named_frame

# What pyarrow and polars raise on a type that the other, or the format, lacks.
UNCONVERTIBLE = (ValueError, TypeError, NotImplementedError, pl.exceptions.PolarsError, pl.exceptions.PanicException)


@contextmanager
def made_from(source: Source, *targets: PathLike) -> Iterator[None]:
    """The files written in this block appear together or not at all, and are as private as the input.

    None of the `targets` may be the input.
    """
    for target in targets:
        protect(source, target)
    with together(source.mode):
        yield


def protect(source: Source, target: PathLike) -> None:
    if source.path is None or os.fspath(target) == STANDARD:
        return
    if same_file(source.path, target):
        raise InputError(f"{target} is the input, which is never overwritten; choose another name")
    if Path(target).resolve().is_relative_to(source.path.resolve()):
        raise InputError(f"{target} would become part of the input; choose a name outside {source.name}")


def write_table(scan: Scan, edits: pl.DataFrame, target: PathLike, *, replace: bool = True) -> None:
    source, suffix = scan.source, suffix_of(target)
    check_suffix(target)
    own = source.file.suffix if source.file else None
    # Under the input's own suffix the output has the input's format, such as JSON in a .txt file.
    wanted = source.format if source.format and suffix == own else FORMATS.get(suffix, source.format or "text")
    if FORMATS.get(suffix) == source.format == "excel" and suffix != (right := own if own == ".xlsm" else ".xlsx"):
        raise InputError(f"{target}: Excel opens a copy of this workbook only under its own suffix; name it {right}")
    with made_from(source, target), output(target, replace=replace) as stream:
        if wanted == source.format:
            source.write(edits, stream)
        elif source.typed and wanted in ("parquet", "jsonl", "json"):
            _write_typed(source, source.typed_parts(edits), target, stream)
        elif (source.typed and source.opaque) or len(scan.margins["uneven"]):
            raise InputError(f"{target} would lose values that are nested or out of line; keep the input's format")
        else:
            source.check_convertible(edits)
            write_frames(scan.frames(edits), target, stream)


def write_typed(source: Source, parts: Iterable[pl.DataFrame], target: PathLike, *, replace: bool = True) -> None:
    """Write a new file from the typed parts of a source's table. In JSON, a decimal is a number with all its digits."""
    kind = FORMATS.get(suffix_of(target))
    if source.typed and source.opaque and kind not in ("parquet", "jsonl", "json"):
        raise InputError(f"{target} would lose values that are nested; write .parquet")
    if kind == "excel":
        parts = (part.cast({pl.Categorical: pl.String}) for part in parts)
    with made_from(source, target), output(target, replace=replace) as stream:
        _write_typed(source, parts, target, stream, bare_decimals=True)


def _write_typed(
    source: Source, parts: Iterable[pl.DataFrame], target: PathLike, stream: IO[bytes], bare_decimals: bool = False
) -> None:
    try:
        write_frames(parts, target, stream, bare_decimals)
    except InputError:
        raise
    except UNCONVERTIBLE as error:
        raise InputError(
            f"{target} cannot hold the types of {source.name} ({first_line(error)}); choose another format"
        ) from None


def write_frames(
    frames: Iterable[pl.DataFrame], target: PathLike, stream: IO[bytes], bare_decimals: bool = False
) -> None:
    """Write the parts of one table in the format that `target` names, CSV by default."""
    check_suffix(target)
    match FORMATS.get(suffix_of(target)):
        case "parquet":
            _write_parquet(iter(frames), stream)
        case "excel":
            from cellmend.sources.excel.new_workbook import write_workbook

            write_workbook(frames, target, stream)
        case "jsonl":
            stream.writelines(_json_lines(frame, target, bare_decimals) for frame in frames)
        case "json":
            _write_json_array((_json_lines(frame, target, bare_decimals) for frame in frames), stream)
        case _:
            _write_delimited(frames, "\t" if suffix_of(target) in (".tsv", ".tab") else ",", stream)


def _write_delimited(frames: Iterable[pl.DataFrame], delimiter: str, stream: IO[bytes]) -> None:
    for part, frame in enumerate(frames):
        null = '""' if frame.width == 1 else ""  # An empty line is no row.
        stream.write(frame.write_csv(separator=delimiter, include_header=not part, null_value=null).encode())


def _write_json_array(parts: Iterable[bytes], stream: IO[bytes]) -> None:
    stream.write(b"[")
    for part, lines in enumerate(filter(None, parts)):
        stream.write((b",\n" if part else b"\n") + lines.rstrip().replace(b"\n", b",\n"))
    stream.write(b"\n]\n")


def _json_lines(frame: pl.DataFrame, target: PathLike, bare_decimals: bool) -> bytes:
    for name, column in zip(frame.columns, frame, strict=True):
        if _holds_bytes(column.dtype) or (column.dtype.is_float() and column.alias("values").is_infinite().any()):
            raise InputError(f"{target}: JSON cannot hold the bytes or infinities in {shown(name)}; write .parquet")
    if not (bare_decimals and frame.height and pl.Decimal in frame.dtypes):
        return frame.write_ndjson().encode()
    members = Batch.of([_json_members(column) for column in frame]).cells
    return "".join(members.select(pl.format("{{{}}}\n", pl.concat_str(pl.all(), separator=","))).to_series()).encode()


def _json_members(column: pl.Series) -> pl.Series:
    """Each cell as `"name":value`. polars would write a decimal in quotes."""
    members = pl.Series(named_frame([column], [column.name]).write_ndjson().split("\n")[:-1]).str.slice(1).str.head(-1)
    return members.str.replace('"([-.0-9]+)"$', "$1") if column.dtype == pl.Decimal else members


def _holds_bytes(dtype: Any) -> bool:
    if isinstance(dtype, pl.Struct):
        return any(_holds_bytes(field.dtype) for field in dtype.fields)
    if isinstance(dtype, pl.BaseExtension):
        return _holds_bytes(dtype.ext_storage())
    return _holds_bytes(dtype.inner) if isinstance(dtype, pl.List | pl.Array) else bool(dtype == pl.Binary)


def _write_parquet(frames: Iterator[pl.DataFrame], stream: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    first = next(frames).to_arrow()
    with pq.ParquetWriter(stream, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for frame in frames:
            writer.write_table(frame.to_arrow())
