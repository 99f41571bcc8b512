"""The compressions that are read and written, and the table inside a zip file."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from cellmend.errors import LISTED, InputError, shown
from cellmend.sources.paths import FORMATS, READ_ONLY, suffix_of


@dataclass(frozen=True)
class Compression:
    """A file is recognised by the `mark` at its start. `unpack` takes a path or a stream, and `pack` a stream."""

    mark: re.Pattern[bytes]
    unpack: Callable[[Any], Any]
    pack: Callable[[IO[bytes]], Any]


COMPRESSIONS = {
    ".gz": Compression(
        re.compile(rb"\x1f\x8b"),
        gzip.open,
        # No name or time in the header, so that the same table gives the same bytes.
        lambda stream: gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0),
    ),
    ".bz2": Compression(re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"), bz2.open, partial(bz2.open, mode="wb")),
    # Higher presets would take longer than the cleaning.
    ".xz": Compression(re.compile(rb"\xfd7zXZ\x00"), lzma.open, partial(lzma.open, mode="wb", preset=1)),
}
MARK_BYTES = 10
# The names of files that describe a table.
ABOUT = re.compile(r"(read_?me|licen[cs]e|copying|notice|citation)\b(?!.*\.[ct]sv)|datapackage\.json", re.IGNORECASE)


def compression_of(start: bytes) -> Compression | None:
    return next((compression for compression in COMPRESSIONS.values() if compression.mark.match(start)), None)


def table_in(name: str, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """The one table in a zip file. Hidden files do not count, nor do a README and the like beside a table."""
    files = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/")
        and not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member.filename).parts)
    ]
    tables = [member for member in files if suffix_of(member.filename) in (*FORMATS, *READ_ONLY)] or files
    tables = [member for member in tables if not ABOUT.match(PurePosixPath(member.filename).name)] or tables
    if len(tables) != 1:
        listed = ", ".join(shown(member.filename) for member in tables[:LISTED])
        held = f"{len(tables):,} files that may be tables ({listed})" if tables else "no table"
        raise InputError(f"{name} holds {held}; unpack it, and give one table")
    # zipfile unpacks the other methods without a bound on memory, or not at all.
    if tables[0].flag_bits & 1 or tables[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} has a password or a compression other than deflate; unpack it first")
    return tables[0]
