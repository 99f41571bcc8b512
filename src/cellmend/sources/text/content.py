"""Choose the source for a text file by its first bytes: names such as .txt and .csv are given to anything."""

import re

from cellmend.errors import InputError
from cellmend.sources.paths import FORMATS
from cellmend.sources.source import Source
from cellmend.sources.text.delimited import Delimited
from cellmend.sources.text.file import TextFile

START = 8 << 10  # Bytes looked at.
BINARY = {
    b"PK\x03\x04": "a workbook or a zip file; name it .xlsx, .ods or .zip, whichever it is",
    b"\xd0\xcf\x11\xe0": "a binary Office file; if it is a workbook, name it .xls",
    b"PAR1\x15": "a Parquet file; name it .parquet",
    b"SQLite format 3\x00": "an SQLite database; give it unpacked, and name its table with --table",
    b"%PDF-": "a PDF file; save its table as .csv or .xlsx",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it first",
}
# An array of objects, arrays or texts, or an object. A header such as [id],[name] is neither.
JSON = re.compile(r'\[\s*(\{\s*["}]|\[\s*["\d\[{-]|"|\]\s*\Z)|\{\s*"(?:[^"\\]|\\.)*"\s*:')
# A tag that is followed by another and later closed, so not a header such as <DATE>,<TIME>.
MARKUP = re.compile(r"<(\?xml|!doctype|!--|html\b)|<[a-z][^<>]*>\s*<[a-z].*?(</[a-z]|/>)", re.IGNORECASE | re.DOTALL)


def open_text(text: TextFile, delimiter: str | None, header: bool) -> Source:
    """What plainly holds no table is refused. A `delimiter` that the user gives outranks the look of the text."""
    file = text.file
    data = next(file.pieces(START), b"")
    for mark, what in BINARY.items():
        if data.startswith(mark):
            raise InputError(f"{file.name} is not text but {what}")
    start = data.decode(text.encoding, "replace").lstrip("\ufeff \t\r\n")
    if FORMATS.get(file.suffix) in ("json", "jsonl") or (not delimiter and JSON.match(start)):
        return _open_json(text, start)
    if not delimiter and MARKUP.match(start):
        raise InputError(f"{file.name} is HTML or XML, which is not read; save its table as .csv or .xlsx")
    return Delimited(text, delimiter, header)


def _open_json(text: TextFile, start: str) -> Source:
    from cellmend.sources.text.json_array import JsonArray
    from cellmend.sources.text.jsonl import ADVICE, JsonLines

    if start.startswith("["):
        return JsonArray(text)
    if not re.match(r"\{[ \t]*[\r\n]", start):
        lines = JsonLines(text)
        if lines.height != 1 or not lines.opaque or FORMATS.get(text.file.suffix) == "jsonl":
            return lines
    raise InputError(f"{text.file.name} is one JSON object, or has objects on several lines; {ADVICE}")
