"""Check every file that a command will write before the work starts, so that nothing of the user's is lost."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from cellmend.cli.options import Input
from cellmend.errors import InputError
from cellmend.labels import holds_corrections
from cellmend.shell import command_line
from cellmend.sources import PathLike, Scan
from cellmend.sources.export import protect
from cellmend.sources.outputs import check_writable
from cellmend.sources.paths import FORMATS, PACKED, STANDARD, check_suffix, same_file, suffix_of

Named = Mapping[str, PathLike | None]


def check_targets(scan: Scan, outputs: Named, inputs: Named) -> None:
    """Both are files by the option that names them."""
    taken = {option: path for option, path in inputs.items() if path}
    for option, target in outputs.items():
        if target is None:
            continue
        path = Path(target)
        for other, used in taken.items():
            if same_file(used, path):
                raise InputError(
                    f"{target} is given as {other} and would be overwritten; choose another name for {option}"
                )
        taken[option] = target
        if os.fspath(target) == STANDARD:
            continue
        protect(scan.source, target)
        check_suffix(target)
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{target} cannot be written: {option} needs a file name in a folder that exists")
        check_writable(path)
        if path.is_file() and holds_corrections(path):
            raise InputError(f"{target} holds labels that you have corrected; choose another name for {option}")


def _named_path(scan: Scan) -> Path | None:
    """The table's file or folder, unless it is a database or came through a pipe."""
    source = scan.source
    return source.path if source.format or source.stand_in else None


def as_typed(scan: Scan, reading: Input) -> str:
    """The table in a command that is suggested, and how to read it. A URL may hold a password, so it is left out."""
    words = [str(_named_path(scan) or "TABLE")]
    for name, value in asdict(reading).items():
        if value:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    return command_line(words)


def beside(scan: Scan, word: str, suffix: str | None = None) -> Path | None:
    """NAME.word.csv beside the input NAME.csv, if that is a file or a folder."""
    if (path := _named_path(scan)) is None:
        return None
    path = path.resolve() if path.name in ("", "..") else path
    packed = path.suffix if path.suffix.lower() in PACKED else ""
    zipped = path.suffix.lower() == ".zip" and suffix_of(path.stem) in FORMATS
    plain = path.with_suffix("") if packed or zipped else path
    own = scan.source.stand_in.suffix if scan.source.stand_in else plain.suffix + packed
    return plain.with_name(f"{plain.stem}.{word}{suffix or own}")


def stand_in_note(scan: Scan, target: PathLike | None) -> list[str]:
    """The line that says why the table was not written in the form that it came in, if it was not."""
    stand_in = scan.source.stand_in
    if stand_in is None or target is None or suffix_of(target) != stand_in.suffix:
        return []
    return [f"The output is {stand_in.suffix}, as {stand_in.reason}."]
