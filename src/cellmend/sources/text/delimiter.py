"""Which character separates a file's fields, judged from its start."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from cellmend.errors import InputError, shown
from cellmend.shell import command_line
from cellmend.sources.header import HEAD, NUMBER, find_header
from cellmend.sources.text.fields import NO_DELIMITER, Block, Dialect, is_quoted, unquote
from cellmend.sources.text.stray import IN_QUOTES

USUAL = (b"\t", b";", b"|", b",")
# Tried if none of those splits the first line. Hive writes the first two. The last two are common inside values.
UNUSUAL = (b"\x01", b"\x1f", b"^", b"~", b":", b" ")
NAMED = {"tab": b"\t", "\\t": b"\t", "space": b" ", "none": NO_DELIMITER}
MOST = 0.9  # The share of lines that show how a file is laid out. The others may be titles, totals or faults.
FEWEST_ROWS = 3  # Fewer show no layout.
SURE_WIDTH = 4  # One column, as of names or dates, seldom has this many words in its header and in each value.
PHRASE = re.compile(r"[A-Z][a-z]*( \S+)* \(?[a-z]+\)?( \S+)*")  # One name of several words: "Date of birth".
GAP = re.compile(r"\S {2,}\S")


def named_delimiter(option: str) -> bytes:
    chosen = NAMED.get(option) or option.encode(errors="replace")
    if len(chosen) != 1 or chosen in b'"\r\n':
        raise InputError(f"--delimiter {shown(option)} is not usable; give one ASCII character, tab, space or none")
    return chosen


def split_with(data: bytes, dialect: Dialect) -> Block:
    """The text in this dialect, which is told the usual width of a line."""
    widths = Block(data, dialect).fields.widths
    usual = Counter(widths[widths > 1].tolist()).most_common(1)
    return Block(data, replace(dialect, width=usual[0][0]) if usual else dialect)


def split_best(name: str, data: bytes, newline: bytes) -> Block:
    """The text under the delimiter that splits it most evenly. If that is in doubt, the file is refused."""
    blocks = [split_with(data, Dialect(delimiter, newline)) for delimiter in USUAL if delimiter in data]
    blocks = [block for block in blocks if block.dialect.width]
    best = _most_even(name, blocks) if blocks else Block(data, Dialect(NO_DELIMITER, newline))
    if best.fields.widths[0] > 1:
        return best
    titled = best.fields.widths[header_record(best)] > 1
    _refuse_fixed_width(name, data, titled)
    for delimiter in UNUSUAL:
        block = split_with(data, Dialect(delimiter, newline)) if delimiter in data else None
        if block and _is_split(name, block, titled):
            return block
    return best


def header_record(block: Block) -> int:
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


def _most_even(name: str, blocks: list[Block]) -> Block:
    scores = [_evenness(block) for block in blocks]
    *splits, share = max(scores)
    close = [(block, score) for block, score in zip(blocks, scores, strict=True) if score >= (*splits, MOST * share)]
    if len(close) == 1 or not all(splits):
        return blocks[scores.index(max(scores))]
    ranked = sorted(((*_signs(block), score[-1]), -at) for at, (block, score) in enumerate(close))
    (second, other), (first, best) = ranked[-2:]
    if first == second:
        one, two = (close[-at][0].dialect.delimiter.decode() for at in (best, other))
        raise InputError(
            f"{name}: both {one!r} and {two!r} split the lines evenly; "
            f"say which separates the fields, as in {command_line(['--delimiter', two])}"
        )
    return close[-best][0]


def _evenness(block: Block) -> tuple[bool, bool, float]:
    """Whether the delimiter splits the header, whether it splits most lines, and the share of lines split alike."""
    widths = block.fields.widths
    alike = np.bincount(widths[widths > 1]).max(initial=0)
    splits = 2 * np.count_nonzero(widths > 1) >= len(widths)
    return bool(widths[0] > 1 or widths[header_record(block)] > 1), bool(splits), alike / len(widths)


def _signs(block: Block) -> tuple[bool, bool, int, bool]:
    """What tells a delimiter from a character inside values, the surest first.

    It is a tab; quotes enclose whole fields; numbers stand whole and alone, so 1,5;2,5 holds two; no space follows it.
    """
    delimiter, records = block.dialect.delimiter, range(min(len(block.fields.firsts), HEAD))
    fields = [unquote(field) for record in records for field in block.raw(record)[:HEAD]]
    numbers = sum(len(field) for field in fields if NUMBER.fullmatch(field))
    bare = IN_QUOTES.sub(b"", block.data)
    return delimiter == b"\t", block.orderly, numbers, 2 * bare.count(delimiter + b" ") < bare.count(delimiter)


def _refuse_fixed_width(name: str, data: bytes, titled: bool) -> None:
    """`titled`: the file also reads as a title above a delimited table."""
    lines = [line for line in IN_QUOTES.sub(b"x", data).decode().splitlines()[:HEAD] if line.strip()]
    if len(lines) < FEWEST_ROWS or 2 * sum(bool(GAP.search(line)) for line in lines) < len(lines):
        return
    if titled:
        lined_up = bool(GAP.search(lines[0])) and _share_a_gap(lines)
    else:
        # One word above values with one gap is the name of one column. Above more gaps it is a title.
        several = " " in lines[0].strip() or any(len(GAP.findall(line)) > 1 for line in lines)
        lined_up = several and (_share_a_gap(lines[len(lines) // 2 :]) or _equally_long(lines))
    if lined_up:
        raise InputError(
            f"{name}: the columns are lined up with spaces, and fixed-width text is not read; "
            "save it as .csv, or pass --delimiter none if it is one column"
        )


def _share_a_gap(lines: list[str]) -> bool:
    """Whether all have a space at one place, with text on both sides of it in the first."""
    first = lines[0].rstrip()
    spaces = {at for at in range(len(first) - len(first.lstrip()), len(first)) if first[at] == " "}
    for line in filter(lambda line: re.search(r"\w", line), lines):  # A ruler has none.
        spaces = {at for at in spaces if line[at : at + 1] in " "}
    return bool(spaces)


def _equally_long(lines: list[str]) -> bool:
    return Counter(map(len, lines)).most_common(1)[0][1] >= MOST * len(lines)


def _is_split(name: str, block: Block, titled: bool) -> bool:
    """Whether an unusual delimiter separates fields. It may also be a character in the values of one column."""
    delimiter, (width, *widths) = block.dialect.delimiter, block.fields.widths[:HEAD].tolist()
    if not widths:
        return False
    header, rows = block.raw(0), [block.raw(record + 1) for record in range(len(widths))]
    even, with_row_names = (widths.count(count) >= MOST * len(widths) for count in (width, width + 1))
    if (even or with_row_names) and min(widths) > 1 and all(map(is_quoted, header)):
        return True
    if width == 1 or len(rows) < FEWEST_ROWS:
        return False
    if even and (delimiter not in b": " or width >= SURE_WIDTH):
        return not titled or widths.count(width) == len(widths)
    if titled or delimiter != b" " or min(widths) < width or PHRASE.fullmatch(b" ".join(header).decode()):
        return False
    numbered = any(sum(bool(NUMBER.fullmatch(unquote(row[at]))) for row in rows) >= MOST * len(rows) for at in (0, -1))
    if (even and (numbered or width > 2)) or (numbered and width > 2):
        raise InputError(
            f"{name}: the fields may be separated by spaces; pass --delimiter space if they are and values "
            "with spaces have quotes, or --delimiter none if it is one column"
        )
    return False
