"""Check every file that a command will write before the work starts, so that nothing of the user's is lost."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from cellmend.cli.options import Input
from cellmend.errors import InputError
from cellmend.labels.worksheet import Worksheet, kind_of_worksheet
from cellmend.sources import PathLike, Scan
from cellmend.sources.export import check_suffix, protect
from cellmend.sources.files import STANDARD, same_file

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
        if path.is_file() and _holds_corrections(path):
            raise InputError(f"{target} holds labels that you have corrected; choose another name for {option}")


def _holds_corrections(path: Path) -> bool:
    if kind_of_worksheet(path) != "labels":
        return False
    try:
        sheet = Worksheet(path, "labels")
        return any(
            [c for at, c in enumerate(line.cells) if at not in (0, sheet.mark)] != line.exact for line in sheet.lines()
        )
    except InputError:
        return True  # It was readable when it was written.


def as_typed(scan: Scan, reading: Input) -> str:
    """The table in a command that is suggested, and how to read it. A URL may hold a password, so it is left out."""
    file = scan.source.file
    words = [file.name if file and scan.source.format and file.path == file.given else "TABLE"]
    for name, value in asdict(reading).items():
        if value:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    return shlex.join(words)


def beside(scan: Scan, word: str, suffix: str | None = None) -> Path | None:
    """NAME.word.csv beside the input file NAME.csv, if the table is a file."""
    file = scan.source.file
    if file is None or scan.source.format is None or file.path != file.given:
        return None
    packed = file.given.suffix if file.given.suffix.lower() == ".gz" else ""
    plain = file.given.with_suffix("") if packed else file.given
    return plain.with_name(f"{plain.stem}.{word}{suffix or plain.suffix + packed}")
