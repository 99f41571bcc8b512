"""JSON Lines: one object to a line."""

import codecs
import json
from collections.abc import Iterator
from typing import Any

from cellmend.errors import InputError, first_line
from cellmend.sources.limits import MAX_RECORD, too_long
from cellmend.sources.text.json_objects import BLOCK, DECODER, JsonObjects

PADDING = b" \t\r\n" + codecs.BOM_UTF8
ADVICE = "a table is an array of objects, or one object on each line"


class JsonLines(JsonObjects):
    format = "jsonl"

    def _lines(self) -> Iterator[tuple[int, list[bytes]]]:
        """Runs of lines, with their ends, and the number of the first."""
        number, rest = 1, b""
        for piece in self.text.pieces(BLOCK):
            lines = (rest + piece).splitlines(keepends=True)
            rest = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
            if lines:
                yield number, lines
            number += len(lines)
            if len(rest) > MAX_RECORD:
                raise too_long(f"{self.name} line {number}", "the line", MAX_RECORD)
        if rest:
            yield number, [rest]

    def _object(self, line: bytes, number: int) -> dict[str, Any]:
        try:
            found = DECODER.decode(line.decode().removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else first_line(error)
            raise InputError(f"{self.name} line {number}: this is not JSON ({cause}); {ADVICE}") from None
        if not isinstance(found, dict):
            raise InputError(f"{self.name} line {number}: this is not an object; {ADVICE}")
        return found

    def _objects(self) -> Iterator[list[dict[str, Any]]]:
        for first, lines in self._lines():
            yield [self._object(line, number) for number, line in enumerate(lines, first) if line.strip(PADDING)]

    def _rows(self) -> Iterator[tuple[int | None, int, bytes]]:
        row = -1
        for first, lines in self._lines():
            for number, line in enumerate(lines, first):
                yield (row := row + 1) if line.strip(PADDING) else None, number, line
