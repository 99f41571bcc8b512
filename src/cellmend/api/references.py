"""The lists of allowed values that a user gives for some columns."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cellmend.errors import InputError, shown
from cellmend.rules import Rule
from cellmend.rules.plain import read_lines
from cellmend.sources import PathLike, Scan, open_table

GivenReferences = Mapping[Any, PathLike | Iterable[Any]] | None


def read_references(given: GivenReferences, scan: Scan) -> dict[str, list[str]]:
    """The lists, by the name of each column."""
    references = {}
    for column, listed in (given or {}).items():
        name = scan.names[scan.position(column)]
        values = _read(Path(listed), name) if isinstance(listed, str | os.PathLike) else listed
        texts = (str(value).strip() for value in values if value is not None)
        references[name] = list(dict.fromkeys(filter(None, texts)))
        if not references[name]:
            raise InputError(f"the reference list for {shown(name)} is empty; give the values that it may hold")
    return references


def listed_by(rules: Sequence[Rule], names: Sequence[str]) -> dict[str, list[str]]:
    """The lists that rules of the form `column in file` give."""
    return {names[rule.likeliest]: sorted(rule.valid_values or ()) for rule in rules if rule.from_file}


def _read(path: Path, name: str) -> list[str]:
    """The lines of a text file, or the column of this name in a table, or its only column."""
    if path.suffix.lower() in ("", ".txt"):
        return read_lines(path)
    table = open_table(path)
    named = [at for at, each in enumerate(table.names) if each.strip().casefold() == name.strip().casefold()]
    if not named and len(table.names) > 1:
        raise InputError(f"{path} has no column {shown(name)}; give that name to its column of allowed values")
    values = [text for chunk in table.chunks() for text in chunk.columns[(named or [0])[0]].distinct()]
    # A lone column with another name may have no header, and then that name is its first value.
    return values if named else [table.names[0], *values]
