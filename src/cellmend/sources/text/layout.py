"""How a delimited file is laid out, judged from its start: the delimiter, the header and where the rows begin."""

import re
from dataclasses import dataclass, replace

import numpy as np

from cellmend.errors import InputError, shown
from cellmend.sources.header import HEAD, find_header, numbered
from cellmend.sources.limits import MAX_RECORD, check_columns, too_long
from cellmend.sources.text.fields import NO_DELIMITER, Block, Dialect, unquote
from cellmend.sources.text.file import EncodingError, TextFile

# In order of preference when two split the lines equally well: a comma is the likeliest to be part of a value.
DELIMITERS = (b"\t", b";", b"|", b",")
SAMPLE = 32 << 10  # The least text that is judged.
LONG_SAMPLE = 64 * SAMPLE  # Past this, three lines will do.
ZERO_SAMPLE = 400  # In the first bytes of UTF-16 or of a binary file, over a quarter are zeros.
IN_QUOTES = re.compile(rb'"[^"]*"')
# A byte order mark, and the line by which Excel names a delimiter.
PREFIX = re.compile(rb'(?:\xef\xbb\xbf)?(?:"?sep=([^\r\n])"?(?:\r\n|\r|\n))?')


@dataclass(frozen=True)
class Layout:
    """`preamble` is the text before the first row. `lead` counts the rows that hold titles and the header."""

    dialect: Dialect
    headers: list[str]
    preamble: bytes
    lead: int = 0


def find_layout(text: TextFile, delimiter: str | None, header: bool) -> Layout:
    name, data = text.file.name, _sample(text)
    if 4 * data.count(0, 0, ZERO_SAMPLE) > len(data[:ZERO_SAMPLE]):
        wider = "utf-32" if text.encoding.startswith("utf-16") else "utf-16"
        raise EncodingError(f"{name} line 1: this is not {text.encoding} text", likely=wider)
    prefix = PREFIX.match(data)
    assert prefix  # Every part is optional.
    body = data[prefix.end() :]
    chosen = _delimiter_option(delimiter) if delimiter else prefix[1]
    block = _best_block(body, (chosen,) if chosen else DELIMITERS)
    if not body.strip():
        raise InputError(f"{name} is empty: a table needs at least a header")
    check_columns(name, int(block.fields.widths[:HEAD].max()))
    if not header:
        width = int(block.fields.widths.max())
        block = _without_padding(block if width > 1 else _one_column(block), 0)
        return Layout(block.dialect, numbered(width), prefix[0])

    at = _header_record(block)
    if block.fields.widths[at] == 1:
        block, at = _one_column(block), 0
    block = _without_padding(block, at)
    widths = block.fields.widths
    # In a file that is a plain rectangle every line after the first is a row, as it is to any other CSV reader.
    lead = at if (widths[:at] == widths[at]).all() else 0
    preamble = prefix[0] + block.data[: block.start(at - lead + 1)]
    return Layout(block.dialect, [unquote(field) for field in block.raw(at)], preamble, lead)


def _sample(text: TextFile) -> bytes:
    """Whole lines from the start: enough to hold titles, a header and some rows."""
    data, lines = bytearray(), 0
    for piece in text.pieces(SAMPLE):
        data += piece
        lines += piece.count(b"\n") or piece.count(b"\r")
        if len(data) >= SAMPLE and (lines > HEAD or (lines > 2 and len(data) > LONG_SAMPLE)):
            return bytes(data[: (data.rfind(b"\n") + 1) or (data.rfind(b"\r") + 1)])
        if len(data) > MAX_RECORD:
            raise too_long(f"{text.file.name} line {lines + 1}", "the line", MAX_RECORD)
    return bytes(data)


def _delimiter_option(delimiter: str) -> bytes:
    chosen = b"\t" if delimiter in ("tab", "\\t") else delimiter.encode()
    if len(chosen) != 1 or chosen in b'"\r\n':
        raise InputError(f"--delimiter {shown(delimiter)} is not usable; give one ASCII character, or tab")
    return chosen


def _best_block(data: bytes, delimiters: tuple[bytes, ...]) -> Block:
    """The text under the delimiter that splits it most evenly. A line ends at a lone CR only if most do."""
    first_end = re.search(rb"\r\n|\r|\n", IN_QUOTES.sub(b"", data[:SAMPLE]) + data[SAMPLE:])
    newline = b"\r" if first_end and first_end[0] == b"\r" and data.count(b"\r") > 2 * data.count(b"\r\n") else b"\n"
    blocks = [Block(data, Dialect(delimiter, newline)) for delimiter in delimiters if delimiter in data]
    blocks = [block for block in blocks if (block.fields.widths > 1).any()]
    return max(blocks, key=_evenness) if blocks else Block(data, Dialect(NO_DELIMITER, newline))


def _evenness(block: Block) -> tuple[bool, bool, float]:
    """Whether the delimiter splits the header, whether it splits most lines, and the share of lines split alike."""
    widths = block.fields.widths
    alike = np.bincount(widths[widths > 1]).max()
    splits = 2 * np.count_nonzero(widths > 1) >= len(widths)
    return bool(widths[0] > 1 or widths[_header_record(block)] > 1), bool(splits), alike / len(widths)


def _header_record(block: Block) -> int:
    if block.fields.widths[0] == block.fields.widths.max() and all(unquote(field).strip() for field in block.raw(0)):
        return 0
    lines: list[list[str]] = []
    records, end = [], 0
    for record in range(min(len(block.fields.firsts), HEAD)):
        if block.data.count(block.dialect.newline, end, block.start(record)) > 1:
            lines.append([])
        records.append(len(lines))
        lines.append([unquote(field) for field in block.raw(record)[:HEAD]])
        end = block.end(record)
    return records.index(find_header(lines))


def _one_column(block: Block) -> Block:
    return Block(block.data, replace(block.dialect, delimiter=NO_DELIMITER))


def _without_padding(block: Block, header: int) -> Block:
    """Count the space after a delimiter as part of it, if every one has it and quoted fields stand behind it."""
    lines, delimiter = block.data[block.start(header) :], block.dialect.delimiter
    unspaced = re.compile(re.escape(delimiter) + rb"[^ \r\n]")
    if delimiter + b' "' not in lines or unspaced.search(IN_QUOTES.sub(b"", lines)):
        return block
    return Block(block.data, replace(block.dialect, padded=True))
