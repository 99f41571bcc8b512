"""Files that are written whole or not at all."""

import filecmp
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from cellmend.errors import InputError, first_line
from cellmend.shell import command_line
from cellmend.sources.packing import COMPRESSIONS
from cellmend.sources.paths import STANDARD, PathLike

PRIVATE, SHARED = 0o600, 0o666  # The least and the most permissions of a new file, before the umask.


@dataclass(frozen=True)
class PendingFile:
    """Written under the name `part`, to be renamed to `final`, which the user calls `target`."""

    target: PathLike
    part: Path
    final: Path


@dataclass(frozen=True)
class OutputGroup:
    mode: int
    files: list[PendingFile]


_group: ContextVar[OutputGroup | None] = ContextVar("group", default=None)


@contextmanager
def together(mode: int = SHARED) -> Iterator[OutputGroup]:
    """The outputs of this block reach their targets, in order, only if all of it ends well.

    New files get no permission that `mode` lacks. A block inside another joins it.
    """
    outer = _group.get()
    group = OutputGroup(mode & outer.mode, outer.files) if outer else OutputGroup(mode, [])
    token, first = _group.set(group), len(group.files)
    try:
        yield group
        for file in [] if outer else group.files:
            with _faults(file.target):
                file.part.replace(file.final)
    except BaseException:
        for file in group.files[first:]:
            with suppress(OSError):  # It may never have been made.
                file.part.unlink()
        del group.files[first:]
        raise
    finally:
        _group.reset(token)


@contextmanager
def output(target: PathLike, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """A stream whose bytes reach `target` only if the block ends well. "-" is standard output.

    A name that ends in .gz, .bz2 or .xz is packed. Without `replace`, a file that is already there and differs is
    kept, and InputError raised.
    """
    if os.fspath(target) == STANDARD:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _faults(target), _atomic(Path(target), replace) as stream:
        if compression := COMPRESSIONS.get(Path(target).suffix.lower()):
            with compression.pack(stream) as packed:
                yield packed
        else:
            yield stream


def check_writable(target: Path) -> None:
    """Renaming would replace a file whatever its permissions, so they are checked first."""
    if target.is_file() and not (target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise InputError(f"{target} is read-only; make it writable, or choose another name")


@contextmanager
def _faults(target: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or first_line(error)}") from None


@contextmanager
def _atomic(target: Path, replace: bool) -> Iterator[IO[bytes]]:
    if target.exists() and not target.is_file():  # A device or a pipe must not be replaced by a file.
        with target.open("wb") as stream:
            yield stream
        return
    check_writable(target)
    final = target.resolve()
    # The name is cut to stay within the 255 bytes that file systems allow, at four bytes to a letter.
    part = final.with_name(f".{final.name[:60]}.{secrets.token_hex(4)}.part")
    with together() as group:
        group.files.append(PendingFile(target, part, final))
        mode = group.mode & final.stat().st_mode if final.exists() else group.mode
        with open(part, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
            if final.exists():
                shutil.copymode(final, part)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if not replace and final.exists() and not filecmp.cmp(part, final, shallow=False):
            option = command_line(["-o", str(target)])
            raise InputError(f"{target} already exists and differs; pass {option} to replace it, or another name")
