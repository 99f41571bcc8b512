"""Files that are read several times and must not change meanwhile, and files that are written whole or not at all."""

import filecmp
import gzip
import os
import secrets
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from cellmend.errors import InputError, first_line
from cellmend.sources.limits import MAX_PACKING, MEGABYTE, PACKING_ALLOWANCE

PathLike = str | os.PathLike[str]
STANDARD = "-"
FORMATS = {
    ".csv": "text",
    ".tsv": "text",
    ".tab": "text",
    ".txt": "text",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
SQLITE = (".db", ".sqlite", ".sqlite3")
UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".json", ".zip", ".bz2", ".xz", ".zst", ".feather", ".arrow", ".pdf")


def suffix_of(path: PathLike) -> str:
    """The suffix that tells a file's format, under any ".gz"."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def same_file(one: PathLike, other: PathLike) -> bool:
    one, other = Path(one), Path(other)
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


class InputFile:
    """A file to read. Standard input and pipes are copied to a temporary file, as cleaning takes passes."""

    def __init__(self, given: PathLike) -> None:
        self.given = Path(given)
        piped = os.fspath(given) == STANDARD
        self.name = "standard input" if piped else os.fspath(given)
        self.path = self.given
        with self._faults():
            if piped:
                self._spool(sys.stdin.buffer)
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._spool(pipe)
            self.stamp = self._stamp()
            with self.path.open("rb") as stream:
                self.packed = stream.read(2) == b"\x1f\x8b"
            if self.packed:
                self._check_packing()

    def _check_packing(self) -> None:
        """Unpack once without parsing, which is quick, so that damage and excess show before any work is done."""
        with self.path.open("rb") as packed, gzip.open(packed) as stream:
            while stream.read(MEGABYTE):
                if stream.tell() > PACKING_ALLOWANCE + MAX_PACKING * packed.tell():
                    raise InputError(
                        f"{self.name} unpacks to over {MAX_PACKING} times its size, past the limit; unpack it first"
                    )

    def _spool(self, pipe: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(prefix="cellmend-", delete=False) as copy:
            self.path = Path(copy.name)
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
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name}: the gzip data is damaged ({first_line(error)}); fetch it again") from None
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror or first_line(error)}") from None

    def _check_unchanged(self) -> None:
        if self._stamp() != self.stamp:
            raise InputError(f"{self.name} changed while it was being cleaned; run again once it is complete")

    def open(self) -> IO[bytes]:
        with self._faults():
            self._check_unchanged()
            return cast(IO[bytes], gzip.open(self.path)) if self.packed else self.path.open("rb")

    def pieces(self, size: int) -> Iterator[bytes]:
        """The unpacked bytes, `size` at a time."""
        with self._faults(), self.open() as stream:
            while piece := stream.read(size if self.packed else min(size, self.stamp[0])):
                yield piece
            self._check_unchanged()


@contextmanager
def output(target: PathLike, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """A stream whose bytes reach `target` only if the block ends well. "-" is standard output, and ".gz" packs.

    Without `replace`, a file that is already there and differs is kept, and InputError raised.
    """
    if os.fspath(target) == STANDARD:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with _atomic(Path(target), replace) as stream:
            if os.fspath(target).lower().endswith(".gz"):
                # No name or time in the header, so that the same table gives the same bytes.
                with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield stream
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or first_line(error)}") from None


@contextmanager
def _atomic(target: Path, replace: bool) -> Iterator[IO[bytes]]:
    if target.exists() and not target.is_file():  # A device or a pipe must not be replaced by a file.
        with target.open("wb") as stream:
            yield stream
        return
    final = target.resolve()
    part = final.with_name(f".{final.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with part.open("xb") as stream:
            if final.exists():
                shutil.copymode(final, part)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if not replace and final.exists() and not filecmp.cmp(part, final, shallow=False):
            raise InputError(f"{target} already exists and differs; pass -o {target} to replace it, or another name")
        part.replace(final)
    finally:
        part.unlink(missing_ok=True)
