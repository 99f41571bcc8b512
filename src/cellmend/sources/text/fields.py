"""Where the fields of delimited text lie. Reading and writing both go by these positions, so they cannot disagree.

A field is quoted if it starts with a quote and the matching quote ends it. Any other quote is an ordinary character,
and so are two that would enclose whole rows.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cellmend.sources.text.stray import are_stray
from cellmend.table import Ints

QUOTE, RETURN, LINE_FEED, SPACE, TAB = b'"\r\n \t'
NO_DELIMITER = b"\xff"  # For a table of one column: this byte never occurs in UTF-8.
QUOTED = re.compile(rb'"(?:[^"]++|"")*+"')


@dataclass(frozen=True)
class Dialect:
    """`newline` is LF, which covers CRLF, or a lone CR. In a `padded` file a space follows each delimiter.

    `width` is the usual number of fields in a line. Where it is known, stray quotes do not join rows.
    """

    delimiter: bytes
    newline: bytes = b"\n"
    padded: bool = False
    width: int = 0

    def spell(self, text: str, old: bytes, alone: bool) -> bytes:
        """The field for `text`, quoted if the field it replaces was, or if it has to be. `alone`: on its line."""
        field = text.encode()
        delimiter = b"," if self.delimiter == NO_DELIMITER else self.delimiter
        bare_quotes = b'"' in old and not field.startswith(b'"')
        if (
            is_quoted(old)
            or delimiter in field
            or "\n" in text
            or "\r" in text
            or ('"' in text and not bare_quotes)
            or (alone and not field.strip())
            or (self.padded and text.startswith(" "))
        ):
            return b'"' + field.replace(b'"', b'""') + b'"'
        return field


def is_quoted(field: bytes) -> bool:
    return field[:1] == b'"' and QUOTED.fullmatch(field) is not None


def unquote(field: bytes) -> str:
    return (field[1:-1].replace(b'""', b'"') if is_quoted(field) else field).decode()


@dataclass(frozen=True)
class Fields:
    """Field i is data[starts[i]:ends[i]]. Record r has `widths[r]` fields from `firsts[r]`. Blank lines have none."""

    starts: Ints
    ends: Ints
    firsts: Ints
    widths: Ints


@dataclass(frozen=True)
class Block:
    """Text that starts at a record."""

    data: bytes
    dialect: Dialect

    @cached_property
    def _bytes(self) -> np.ndarray:
        return np.frombuffer(self.data, np.uint8)

    @cached_property
    def _quotes(self) -> Ints:
        return np.flatnonzero(self._bytes == QUOTE) if b'"' in self.data else np.zeros(0, np.int64)

    @cached_property
    def orderly(self) -> bool:
        """Whether every quote opens a field, closes one or is doubled, as RFC 4180 has it."""
        opens, closes, last = self._quotes[::2], self._quotes[1::2], len(self.data) - 1
        if not len(opens):
            return True
        edge = np.zeros(256, bool)
        edge[[QUOTE, *self.dialect.delimiter, *self.dialect.newline]] = True
        before, after = self._bytes[opens[opens > 0] - 1], closes[closes < last] + 1
        # The CR of a CRLF is passed over.
        after = after + ((self._bytes[after] == RETURN) & (self._bytes[np.minimum(after + 1, last)] == LINE_FEED))
        paired = len(opens) == len(closes) and edge[before].all() and edge[self._bytes[after]].all()
        return bool(paired) and not any(self._are_stray(*pair) for pair in self._doubtful_pairs())

    def _doubtful_pairs(self) -> list[list[int]]:
        """The few pairs of quotes that `are_stray` has to look at, found for all of them at once."""
        delimiter, pairs = self.dialect.delimiter[0], self._quotes.reshape(-1, 2)
        if delimiter != TAB and not (np.searchsorted(self._quotes, self.line_ends) % 2).any():
            return []
        delimiters = np.flatnonzero(self._bytes == delimiter)
        pairs = pairs[np.diff(np.searchsorted(delimiters, pairs))[:, 0] > 0]
        by_line = np.diff(np.searchsorted(delimiters, self.line_ends), prepend=0, append=len(delimiters))
        lines = np.searchsorted(self.line_ends, pairs)
        whole = (by_line[lines] >= self.dialect.width - 1).all(axis=1)
        return list(pairs[whole & ((lines[:, 0] < lines[:, 1]) | (delimiter == TAB))].tolist())

    def _are_stray(self, opening: int, closing: int) -> bool:
        dialect = self.dialect
        return dialect.width > 1 and are_stray(
            self.data, opening, closing, dialect.delimiter, dialect.newline, dialect.width
        )

    @cached_property
    def _quoting(self) -> tuple[Ints, int | None]:
        """Positions at which quoting turns on and off, and that of a quote that is still open at the end."""
        if self.orderly:
            return self._quotes, None
        delimiter, newline = re.escape(self.dialect.delimiter), re.escape(self.dialect.newline)
        padded = b'|(?<=%b ")' % delimiter if self.dialect.padded else b""
        # A quote that starts a field, and what follows up to the quote that ends it or to the end of the text.
        pattern = rb'"(?:(?<![^%b%b]")%b)(?:[^"]++|"")*+(?:(")(?=%b|\r\n|%b|\Z)|\Z)'
        bounds, unclosed = [], None
        for match in re.finditer(pattern % (delimiter, newline, padded, delimiter, newline), self.data):
            if not match[1]:
                # Only doubled quotes follow, and they enclose no delimiter: the search can stop here.
                unclosed = match.start()
            elif not self._are_stray(match.start(), match.end() - 1):
                bounds += [match.start(), match.end() - 1]
        return np.array(bounds, np.int64), unclosed

    @property
    def unclosed(self) -> int | None:
        return self._quoting[1]

    def _separators(self) -> Ints:
        """The positions of the delimiters and line ends that are not quoted."""
        marks = self._bytes == self.dialect.delimiter[0]
        marks |= self._bytes == self.dialect.newline[0]
        if len(bounds := self._quoting[0]):
            runs = np.diff(bounds, prepend=0, append=len(marks))
            marks &= np.repeat(np.arange(len(runs)) % 2 == 0, runs)
        return np.flatnonzero(marks)

    @cached_property
    def fields(self) -> Fields:
        text, size, ends = self._bytes, len(self.data), self._separators()
        lasts = np.flatnonzero(text[ends] == self.dialect.newline[0])
        if size and not (len(lasts) and ends[lasts[-1]] == size - 1):  # The last line has no line end.
            ends, lasts = np.append(ends, size), np.append(lasts, len(ends))
        starts, firsts = np.zeros_like(ends), np.zeros_like(lasts)
        np.add(ends[:-1], 1, out=starts[1:])
        firsts[1:] = lasts[:-1] + 1
        line_ends = ends[lasts]
        ends[lasts] -= (line_ends > starts[lasts]) & (line_ends < size) & (text[line_ends - 1] == RETURN)
        if self.dialect.padded:
            gap = (ends > starts) & (text[np.minimum(starts, size - 1)] == SPACE)
            gap[firsts] = False
            starts += gap
        widths = lasts - firsts + 1
        kept = (widths > 1) | (ends[firsts] > starts[firsts])
        if self.dialect.delimiter != NO_DELIMITER:  # In a table of one column, spaces alone are a value.
            for record in np.flatnonzero(kept & (widths == 1)).tolist():
                kept[record] = not self.data[starts[firsts[record]] : ends[firsts[record]]].isspace()
        return Fields(starts, ends, firsts[kept], widths[kept])

    def is_rectangle(self, rows: int, width: int) -> bool:
        """Whether these many lines, of which none is wider, all have `width` fields."""
        if len(self._quotes):
            return len(self.fields.widths) == rows and bool((self.fields.widths == width).all())
        return int(np.count_nonzero(self._bytes == self.dialect.delimiter[0])) == rows * (width - 1)

    def spelt(self, index: Ints | slice) -> list[bytes]:
        """These fields as the file has them."""
        data, starts, ends = self.data, self.fields.starts[index].tolist(), self.fields.ends[index].tolist()
        return [data[start:end] for start, end in zip(starts, ends, strict=True)]

    def raw(self, record: int) -> list[bytes]:
        first = self.fields.firsts[record]
        return self.spelt(slice(first, first + self.fields.widths[record]))

    def start(self, record: int) -> int:
        firsts = self.fields.firsts
        return int(self.fields.starts[firsts[record]]) if record < len(firsts) else len(self.data)

    def end(self, record: int) -> int:
        return int(self.fields.ends[self.fields.firsts[record] + self.fields.widths[record] - 1])

    @cached_property
    def line_ends(self) -> Ints:
        """Their positions, whether quoted or not."""
        return np.flatnonzero(self._bytes == self.dialect.newline[0])
