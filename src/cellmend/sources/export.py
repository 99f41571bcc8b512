"""Write a table to a file: by the source itself if the file is of its own format, or else converted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import polars as pl

from cellmend.errors import InputError, shown
from cellmend.sources.files import FORMATS, SQLITE, UNREAD, PathLike, output, same_file, suffix_of
from cellmend.sources.scan import Scan
from cellmend.sources.source import Source

SHEET_ROWS, SHEET_CELL = 1_048_576, 32_767
# Characters that XML cannot carry, and text that would be mistaken for their escape.
UNSPEAKABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def protect(source: Source, target: PathLike) -> None:
    if source.file and same_file(source.file.path, target):
        raise InputError(f"{target} is the input, which is never overwritten; choose another name")


def check_suffix(target: PathLike) -> None:
    """Any other name gets text, but under these it would pass for what it is not, or replace a database."""
    if (suffix := suffix_of(target)) in UNREAD + SQLITE:
        raise InputError(f"{target}: {suffix} files are not written; name a table .csv, .xlsx, .parquet or .jsonl")


def write_table(scan: Scan, edits: pl.DataFrame, target: PathLike, *, replace: bool = True) -> None:
    source = scan.source
    protect(source, target)
    check_suffix(target)
    wanted = FORMATS.get(suffix_of(target), source.format or "text")
    with output(target, replace=replace) as stream:
        if wanted == source.format:
            source.write(edits, stream)
            return
        typed = source.typed_parts(edits)
        if typed is not None and wanted in ("parquet", "jsonl"):
            write_frames(typed, target, stream)
        elif (typed is not None and source.opaque) or len(scan.margins["uneven"]):
            raise InputError(f"{target} would lose values that are nested or out of line; keep the input's format")
        else:
            write_frames(scan.frames(edits), target, stream)


def write_frames(frames: Iterable[pl.DataFrame], target: PathLike, stream: IO[bytes]) -> None:
    """Write the parts of one table in the format that `target` names, CSV by default."""
    check_suffix(target)
    suffix = suffix_of(target)
    match FORMATS.get(suffix):
        case "parquet":
            _write_parquet(iter(frames), stream)
        case "excel":
            whole = pl.concat(frames)
            if whole.height >= SHEET_ROWS:
                raise InputError(f"{target}: {whole.height:,} rows do not fit a sheet; write a .csv file")
            _write_sheet([whole.columns, *whole.iter_rows()], target, stream)
        case "jsonl":
            stream.writelines(frame.write_ndjson().encode() for frame in frames)
        case _:
            separator = "\t" if suffix in (".tsv", ".tab") else ","
            for part, frame in enumerate(frames):
                stream.write(frame.write_csv(separator=separator, include_header=not part).encode())


def _write_parquet(frames: Iterator[pl.DataFrame], stream: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    first = next(frames).to_arrow()
    with pq.ParquetWriter(stream, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for frame in frames:
            writer.write_table(frame.to_arrow())


def sheet_text(text: str) -> str:
    """Text as a workbook stores it."""
    return UNSPEAKABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _write_sheet(rows: Sequence[Sequence[Any]], target: PathLike, stream: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    for value in (value for row in rows for value in row):
        if isinstance(value, str) and len(sheet_text(value)) > SHEET_CELL:
            raise InputError(f"{target}: {shown(value)} is too long for a sheet's cell; write a .csv file")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if value is not None and not isinstance(value, str):
            return value
        # Text stays text: "=1+1" is no formula, and what the user types over it is not reformatted.
        made = WriteOnlyCell(sheet, sheet_text(value) if value else None)
        made.data_type, made.number_format = "s" if value else "n", "@"
        return made

    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(stream)
