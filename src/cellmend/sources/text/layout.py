"""How a delimited file is laid out, judged from its start: the delimiter, the header and where the rows begin."""

import re
from dataclasses import dataclass, replace

from cellmend.errors import InputError, UnreadableRowsError
from cellmend.sources.header import HEAD, numbered
from cellmend.sources.limits import MAX_RECORD, check_columns, too_long
from cellmend.sources.text.delimiter import FEWEST_ROWS, MOST, header_record, named_delimiter, split_best, split_with
from cellmend.sources.text.fields import NO_DELIMITER, Block, Dialect, is_quoted, unquote
from cellmend.sources.text.file import EncodingError, TextFile
from cellmend.sources.text.stray import IN_QUOTES

SAMPLE = 32 << 10  # The least text that is judged.
LONG_SAMPLE = 64 * SAMPLE  # Past this, three lines will do.
ZERO_SAMPLE = 400  # In the first bytes of UTF-16 or of a binary file, over a quarter are zeros.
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
    chosen = named_delimiter(delimiter) if delimiter else prefix[1]
    if not body.strip():
        raise InputError(f"{name} is empty: a table needs at least a header")
    block = split_with(body, Dialect(chosen, _newline(body))) if chosen else split_best(name, body, _newline(body))
    check_columns(name, int(block.fields.widths[:HEAD].max()))
    if not header:
        width = int(block.fields.widths.max())
        block = _without_padding(block if width > 1 else _one_column(block), 0)
        return Layout(block.dialect, numbered(width), prefix[0])

    at = header_record(block)
    block = _without_padding(block, at)
    unnamed = [""] if _has_row_names(name, block, at) else []
    if block.fields.widths[at] == 1 and not unnamed:
        block, at = _one_column(block), 0
    widths = block.fields.widths
    # In a file that is a plain rectangle every line after the first is a row, as it is to any other CSV reader.
    lead = at if (widths[:at] == widths[at]).all() else 0
    preamble = prefix[0] + block.data[: block.start(at - lead + 1)]
    return Layout(block.dialect, [*unnamed, *map(unquote, block.raw(at))], preamble, lead)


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


def _newline(data: bytes) -> bytes:
    """A line ends at a lone CR only if most do."""
    first_end = re.search(rb"\r\n|\r|\n", IN_QUOTES.sub(b"", data[:SAMPLE]) + data[SAMPLE:])
    return b"\r" if first_end and first_end[0] == b"\r" and data.count(b"\r") > 2 * data.count(b"\r\n") else b"\n"


def _has_row_names(name: str, block: Block, at: int) -> bool:
    """Whether the header leaves out a first column of row names, as R's write.table does.

    Any other table whose lines are too long for its header is refused, as it would have no row to clean.
    """
    header = block.raw(at)
    rows = [block.raw(record) for record in range(at + 1, min(len(block.fields.firsts), at + HEAD))]
    longer = [row for row in rows if len(row) > len(header)]
    filled = sum(any(unquote(field).strip() for field in row[len(header) :]) for row in longer)
    if len(longer) < MOST * len(rows) or filled <= (1 - MOST) * len(rows):
        return False
    fitting = [row for row in longer if len(row) == len(header) + 1]
    quoted = all(map(is_quoted, [*header, *(row[0] for row in fitting)]))
    # Without quotes, the field too many may be half of a value, such as 3,50.
    sure = quoted or (len(rows) >= FEWEST_ROWS and block.dialect.delimiter not in (b", " if header[1:] else b",;|: "))
    if sure and len({row[0] for row in fitting}) >= MOST * len(rows):
        return True
    if len(header) == 1 or len(rows) < FEWEST_ROWS:
        return False
    raise UnreadableRowsError(
        f"{name}: the header has {len(header):,} fields and most lines have {len(longer[0]):,}; "
        "name every column, and put quotes around values that hold the delimiter"
    )


def _one_column(block: Block) -> Block:
    return Block(block.data, Dialect(NO_DELIMITER, block.dialect.newline))


def _without_padding(block: Block, header: int) -> Block:
    """Count the space after a delimiter as part of it, if most have it and the rest precede a quote or a line end."""
    lines, delimiter = IN_QUOTES.sub(b'"', block.data[block.start(header) :]), block.dialect.delimiter
    spaced = delimiter != b" " and 2 * lines.count(delimiter + b" ") > lines.count(delimiter)
    if not spaced or re.search(re.escape(delimiter) + rb'[^ "\r\n]', lines):
        return block
    return Block(block.data, replace(block.dialect, padded=True))
