"""Files that are read several times, and must not change meanwhile."""

import lzma
import os
import shutil
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from cellmend.errors import InputError, first_line
from cellmend.sources.limits import MAX_PACKING, MEGABYTE, PACKING_ALLOWANCE
from cellmend.sources.packing import MARK_BYTES, Compression, compression_of, table_in
from cellmend.sources.paths import STANDARD, PathLike, suffix_of

# What damaged data raises on unpacking. gzip and bz2 also raise an OSError that has no number.
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError)


class InputFile:
    """A file to read. Standard input and pipes are copied to a temporary file, as cleaning takes passes.

    It is unpacked as it is read. Of a zip file, the one `member` that is a table is read, and `suffix` is that one's.
    """

    def __init__(self, given: PathLike) -> None:
        piped = os.fspath(given) == STANDARD
        self.name = "standard input" if piped else os.fspath(given)
        self.path, self.copied = Path(given), False
        self.suffix = suffix_of(given)
        self.member: zipfile.ZipInfo | None = None
        with self._faults():
            if piped:
                self._spool(sys.stdin.buffer)
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._spool(pipe)
            self.size, self._modified = self._stamp()
            with self.path.open("rb") as stream:
                self._compression = compression_of(stream.read(MARK_BYTES))
                if self.suffix == ".zip":
                    self.member = self._find_member(stream)
                    self.suffix = suffix_of(self.member.filename)
            self.packed = bool(self._compression or self.member)
            if self._compression:
                self._check_packing(self._compression)

    def _find_member(self, stream: IO[bytes]) -> zipfile.ZipInfo:
        with zipfile.ZipFile(stream) as archive:
            member = table_in(self.name, archive)
            self._check_unpacked(member.file_size, self.size)  # zipfile unpacks no more than is declared.
            with archive.open(member) as table:
                while table.read(MEGABYTE):  # The checksum is compared at the end.
                    pass
        return member

    def _check_packing(self, compression: Compression) -> None:
        """Unpack once without parsing, so that damage and excess show before any work is done."""
        with self.path.open("rb") as packed, compression.unpack(packed) as stream:
            while stream.read(MEGABYTE):
                self._check_unpacked(stream.tell(), packed.tell())
            if packed.read(MEGABYTE).strip(b"\0"):  # bz2 and lzma stop in silence at a later stream that is damaged.
                raise EOFError("it cannot be unpacked to its end")

    def _check_unpacked(self, unpacked: int, packed: int) -> None:
        if unpacked > PACKING_ALLOWANCE + MAX_PACKING * packed:
            raise InputError(
                f"{self.name} unpacks to over {MAX_PACKING} times its size, past the limit; unpack it first"
            )

    def _spool(self, pipe: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(prefix="cellmend-", delete=False) as copy:
            self.path, self.copied = Path(copy.name), True
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(pipe, copy)

    def _stamp(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise InputError(f"{self.name}: no such file; check the path") from None
        except (OSError, *DAMAGE) as error:
            if isinstance(error, OSError) and error.errno:
                raise InputError(f"{self.name} cannot be read: {error.strerror}") from None
            raise InputError(f"{self.name}: the packed data is damaged ({first_line(error)}); fetch it again") from None

    def _check_unchanged(self) -> None:
        if self._stamp() != (self.size, self._modified):
            raise InputError(f"{self.name} changed while it was being cleaned; run again once it is complete")

    def open(self) -> IO[bytes]:
        with self._faults():
            self._check_unchanged()
            if self.member:
                with zipfile.ZipFile(self.path) as archive:  # The file stays open until the member is closed.
                    return archive.open(self.member)
            return cast(IO[bytes], self._compression.unpack(self.path)) if self._compression else self.path.open("rb")

    def pieces(self, size: int) -> Iterator[bytes]:
        """The unpacked bytes, `size` at a time."""
        with self._faults(), self.open() as stream:
            while piece := stream.read(size if self.packed else min(size, self.size)):
                yield piece
            self._check_unchanged()
