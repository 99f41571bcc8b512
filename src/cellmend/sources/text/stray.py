"""Two stray quotes, as in "Odd one and a later 7", look like one quoted field that holds the rows between them."""

import re

IN_QUOTES = re.compile(rb'"[^"]*"')
NUMBER = re.compile(rb"\d[\d.:/ -]*")
# The share of the lines that must be whole rows. Less allows for short lines, and mistakes more true fields for rows.
WHOLE_SHARE = 0.8
# The delimiters between the quotes that take it past chance. A true field seldom holds a tab, but an address on two
# lines often holds as many commas as a row of a narrow table.
ENCLOSED_TABS = 2
ENCLOSED_OTHERS = 6
WIDE = 8  # Lines of prose do not fit a table this wide by chance, so it needs no column of numbers to confirm them.


def are_stray(data: bytes, opening: int, closing: int, delimiter: bytes, newline: bytes, width: int) -> bool:
    """Whether the lines from one quote to the other are rows of `width` fields once both count as characters."""
    inside, tabs = data[opening + 1 : closing], delimiter == b"\t"
    if delimiter not in inside or b'"' in inside or not (tabs or newline in inside):
        return False
    start = data.rfind(newline, 0, opening) + 1
    if data.count(delimiter, start, _line_end(data, opening, newline)) < width - 1:
        return False  # The quick test that most true fields fail.
    before = IN_QUOTES.sub(b"", data[start:opening])
    after = IN_QUOTES.sub(b"", data[closing + 1 : _line_end(data, closing, newline)])
    if b'"' in before + after:  # Another field spans lines, so these are not whole.
        return False
    lines = [line.split(delimiter) for line in b'"'.join([before, inside, after]).split(newline) if line.strip()]
    rows = [line for line in lines if len(line) == width]
    if len(rows) < WHOLE_SHARE * len(lines) or not len(lines[0]) == len(lines[-1]) == width:
        return False
    if before.count(delimiter) + after.count(delimiter) + 1 != width:
        return True  # As one field, they would leave a row of the wrong width.
    numbered = any(all(NUMBER.fullmatch(field.strip()) for field in column) for column in zip(*rows, strict=True))
    enclosed = inside.count(delimiter)
    start_alike = bool(NUMBER.fullmatch(lines[0][0])) == bool(NUMBER.fullmatch(lines[-1][0]))
    if tabs:
        return numbered or (start_alike and enclosed >= ENCLOSED_TABS)
    return enclosed >= ENCLOSED_OTHERS and (numbered or (start_alike and width >= WIDE))


def _line_end(data: bytes, at: int, newline: bytes) -> int:
    return end if (end := data.find(newline, at)) >= 0 else len(data)
