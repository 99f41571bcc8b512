"""What a file's name says about it."""

import os
from pathlib import Path
from typing import Literal

from cellmend.errors import InputError

PathLike = str | os.PathLike[str]
Format = Literal["text", "excel", "parquet", "jsonl", "json"]

STANDARD = "-"  # Standard input or output.
FORMATS: dict[str, Format] = {
    ".csv": "text",
    ".tsv": "text",
    ".tab": "text",
    ".txt": "text",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
}
PACKED = (".gz", ".bz2", ".xz")
DATABASES = (".db", ".sqlite", ".sqlite3", ".duckdb", ".ddb")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods")
READ_ONLY = (*OTHER_WORKBOOKS, ".zip")  # Their sources name a `stand_in`.
UNREAD = (".numbers", ".zst", ".7z", ".rar", ".tar", ".tgz", ".feather", ".arrow", ".pdf")


def suffix_of(path: PathLike) -> str:
    """The suffix that tells a file's format, under any that tells its compression."""
    named = Path(os.fspath(path).lower())
    return Path(named.stem).suffix if named.suffix in PACKED else named.suffix


def same_file(one: PathLike, other: PathLike) -> bool:
    one, other = Path(one), Path(other)
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def check_suffix(target: PathLike) -> None:
    """Any other name gets text, but under these it would pass for what it is not, or replace a database."""
    if (suffix := suffix_of(target)) in READ_ONLY + UNREAD + DATABASES:
        raise InputError(f"{target}: {suffix} files are not written; name a table .csv, .xlsx, .parquet or .jsonl")
