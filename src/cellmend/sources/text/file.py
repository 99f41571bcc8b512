"""A text file seen as UTF-8, and changes to that view carried back to the file's own bytes."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

import webencodings

from cellmend.errors import InputError, shown
from cellmend.sources.inputs import InputFile
from cellmend.sources.splice import Change, spliced

BOM_BYTES = 4


class EncodingError(InputError):
    """Bytes that are not text in the file's encoding. `fault` is the message without its advice."""

    def __init__(self, fault: str, likely: str = "cp1252") -> None:
        super().__init__(f"{fault}; give the file's encoding, as in --encoding {likely}")
        self.fault = fault


class TextFile:
    """A byte order mark names the encoding. Without one, `encoding` does, or else it is UTF-8."""

    def __init__(self, file: InputFile, encoding: str | None) -> None:
        self.file = file
        start = next(file.pieces(BOM_BYTES), b"")
        try:
            "".encode(encoding or "utf-8")
            codec = codecs.lookup(codecs.lookup(encoding or "utf-8").name.removesuffix("-sig"))
            if not codec.name.startswith("utf-32"):  # Its mark starts as that of UTF-16 does.
                codec = webencodings.decode(start, webencodings.Encoding(codec.name, codec))[1].codec_info
        except (LookupError, UnicodeError):
            raise InputError(f"unknown --encoding {shown(encoding)}; give a name such as cp1252 or utf-16") from None
        self.encoding = codec.name
        if self.encoding in ("utf-16", "utf-32"):
            # With a fixed byte order the mark is read as a character, and so is written back once, as it came.
            self.encoding += "-be" if start == codecs.BOM_UTF32_BE else "-le"

    def _texts(self, size: int) -> Iterator[str]:
        return codecs.iterdecode(self.file.pieces(size), self.encoding)

    def pieces(self, size: int) -> Iterator[bytes]:
        """The text as UTF-8, from `size` bytes of the file at a time."""
        given = 0
        try:
            for piece in map(str.encode, self._texts(size)):
                yield piece
                given += 1
        except UnicodeError as error:
            line = 1 + sum(map(_line_ends, islice(self._texts(size), given)))
            if isinstance(error, UnicodeDecodeError):
                line += _line_ends(error.object[: error.start].decode(self.encoding, "replace"))
            raise EncodingError(f"{self.file.name} line {line}: these bytes are not {self.encoding} text") from None

    def can_spell(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def rewrite(self, pieces: Iterable[tuple[bytes, Sequence[Change]]], stream: IO[bytes]) -> None:
        """Write the file again, given all of its text as UTF-8, in pieces, with the changes to each."""
        if self.encoding == "utf-8":
            stream.writelines(spliced(piece, changes) for piece, changes in pieces)
            return
        # Some encodings have two spellings of one character, so what is kept is copied and never encoded again.
        with self.file.open() as original:
            for piece, changes in pieces:
                done = 0
                for start, end, new in changes:
                    stream.write(self._as_stored(piece[done:start], original) + new.decode().encode(self.encoding))
                    self._as_stored(piece[start:end], original)
                    done = end
                stream.write(self._as_stored(piece[done:], original))

    def _as_stored(self, piece: bytes, original: IO[bytes]) -> bytes:
        """Read the bytes that `piece` came from."""
        text = piece.decode()
        stored = original.read(len(text.encode(self.encoding)))
        if stored.decode(self.encoding, "replace") != text:
            raise InputError(f"{self.file.name} cannot be rewritten exactly in {self.encoding}; save it as UTF-8")
        return stored


def _line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")
