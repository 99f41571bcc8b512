"""A JSON array of objects, read a block at a time however its lines are broken."""

import json
import re
from array import array
from collections.abc import Iterator
from itertools import chain
from typing import Any

from cellmend.errors import InputError, first_line
from cellmend.sources.limits import MAX_RECORD, too_long
from cellmend.sources.text.file import TextFile
from cellmend.sources.text.json_objects import BLOCK, DECODER, JsonObjects

# What stands before the first item, and before each later one. The group is the bracket that closes the array.
OPENING = re.compile(r"\ufeff?[ \t\r\n]*\[[ \t\r\n]*(\])?")
BETWEEN = re.compile(r"[ \t\r\n]*(?:,[ \t\r\n]*|(\])|\Z)")
# An error this near the end of a block may only mean that a token goes on in the next. The longest is an escaped emoji.
TOKEN = len(r"\ud83d\ude42")


class JsonArray(JsonObjects):
    format = "json"

    def __init__(self, text: TextFile) -> None:
        self._sizes = array("L")  # For each row, the bytes from the end of the object before it to its own end.
        super().__init__(text)

    def _objects(self) -> Iterator[list[dict[str, Any]]]:
        text, line, closed = "", 1, False
        for piece in chain(self.text.pieces(BLOCK), [None]):
            text += (piece or b"").decode()
            if not closed:
                objects, done, closed = self._whole_items(text, line, last=piece is None)
                line, text = line + text.count("\n", 0, done), text[done:]
                yield objects
            if closed and (extra := text.lstrip()):
                raise self._fault(line + text.count("\n", 0, -len(extra)), "there is more after the array")
            if len(text) > MAX_RECORD:
                raise too_long(f"{self.name} line {line}", "the object", MAX_RECORD)

    def _whole_items(self, text: str, line: int, last: bool) -> tuple[list[dict[str, Any]], int, bool]:
        """The objects that `text` holds whole, how much of it they take, and whether the array closes there."""
        objects: list[dict[str, Any]] = []
        done, plain = 0, text.isascii()
        try:
            while gap := (BETWEEN if self._sizes else OPENING).match(text, done):
                if gap[1]:
                    return objects, gap.end(), True
                if text[gap.end() : gap.end() + 1] not in "{]":
                    at = line + text.count("\n", 0, gap.end())
                    raise InputError(
                        f"{self.name} {self._place(len(self._sizes), at)}: this is not an object; "
                        "a table is an array of objects, one for each row"
                    )
                found, end = DECODER.raw_decode(text, gap.end())
                objects.append(found)
                self._sizes.append(end - done if plain else len(text[done:end].encode()))
                done = end
            rest = text[done:].lstrip("\ufeff \t\r\n")
            raise json.JSONDecodeError("Expecting ',' delimiter", text, len(text) - len(rest))
        except json.JSONDecodeError as error:
            if last or not (error.pos >= len(text) - TOKEN or error.msg.startswith("Unterminated string")):
                raise self._fault(line + error.lineno - 1, error.msg) from None
        except RecursionError as error:
            raise self._fault(line + text.count("\n", 0, done), first_line(error)) from None
        return objects, done, False

    def _fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name} line {line}: this is not JSON ({cause}); correct it, or fetch it again")

    def _rows(self) -> Iterator[tuple[int | None, int, bytes]]:
        pieces, data, at, line = self.text.pieces(BLOCK), b"", 0, 1
        for row, size in enumerate(self._sizes):
            while at + size > len(data):
                data, at = data[at:] + next(pieces), 0
            yield row, line, data[at : at + size]
            line, at = line + data.count(b"\n", at, at + size), at + size
        yield None, line, data[at:] + b"".join(pieces)

    def _place(self, row: int, line: int) -> str:
        return f"line {line}, item {row + 1}"
