"""The container of a saved model: a zip of one JSON description and one safetensors file. Nothing in it is code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from cellmend.errors import InputError, first_line
from cellmend.sources.inputs import InputFile
from cellmend.sources.limits import MAX_ARCHIVE, MAX_PACKING, MEGABYTE, check_unpacked
from cellmend.sources.outputs import output
from cellmend.sources.paths import FORMATS, PathLike, suffix_of

Arrays = dict[str, NDArray[Any]]

FORMAT, VERSION = "cellmend model", 2
DESCRIPTION, ARRAYS = "model.json", "arrays.safetensors"
DETAIL = 100  # Characters of a library's complaint that are repeated. It may quote the whole file.

_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(safetensors.SafetensorError, LookupError, TypeError, ValueError, OverflowError),
)


def check_model_path(path: PathLike) -> None:
    if suffix_of(path) in FORMATS:
        raise InputError(f"{path} is the name of a table; give the model one of its own, such as orders.cellmend")


def write_archive(path: PathLike, description: dict[str, Any], arrays: Arrays) -> None:
    check_model_path(path)
    members = {
        DESCRIPTION: json.dumps({"format": FORMAT, "version": VERSION, **description}).encode(),
        ARRAYS: safetensors.numpy.save(arrays),
    }
    if sum(map(len, members.values())) > MAX_ARCHIVE:
        raise InputError(f"the model is past the limit of {MAX_ARCHIVE // MEGABYTE:,} MB; fit it to fewer columns")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            # A ZipInfo has a fixed date, so that the same model gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    with output(path) as stream:
        stream.write(packed.getbuffer())


def read_archive(path: PathLike) -> tuple[dict[str, Any], Arrays]:
    file = InputFile(path)
    with file.open() as stream, refusing_damage(path):
        if stream.read(2) != b"PK":
            raise _not_a_model(file.name)
        with zipfile.ZipFile(stream) as archive:
            if DESCRIPTION not in archive.namelist():
                raise _not_a_model(file.name)
            check_unpacked(file.name, archive, file.size, MAX_PACKING, "fit the model again")
            description = json.loads(_unpack(archive, DESCRIPTION))
            if not isinstance(description, dict) or description.get("format") != FORMAT:
                raise _not_a_model(file.name)
            if (version := description["version"]) > VERSION:
                raise InputError(
                    f"{file.name} is in model format {version}, and this cellmend reads up to {VERSION}; "
                    "upgrade cellmend, or fit the model again"
                )
            return description, safetensors.numpy.load(_unpack(archive, ARRAYS))


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    """Deflated data is unpacked no further than is asked, so a member is never larger than the zip declares."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is neither stored nor deflated")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _not_a_model(name: str) -> InputError:
    return InputError(f"{name} is not a saved model; make one with `cellmend fit TABLE -o FILE`")


@contextmanager
def refusing_damage(path: PathLike) -> Iterator[None]:
    """Whatever goes wrong in making sense of the file is the file's fault."""
    try:
        yield
    except InputError:
        raise
    except _FAULTS as error:
        detail = f"no {first_line(error)}" if isinstance(error, KeyError) else first_line(error)
        raise InputError(f"{path} is damaged ({detail[:DETAIL]}); copy it again, or fit the model again") from None
