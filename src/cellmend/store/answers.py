"""The answers file: a decisions file with a line for each fix, which cellmend keeps up to date."""

from pathlib import Path

import polars as pl

from cellmend.decide import Answers
from cellmend.errors import InputError
from cellmend.labels.worksheet import VERSIONS, Worksheet, write_inert
from cellmend.sources import PathLike
from cellmend.sources.source import named_frame
from cellmend.wording import changes

COLUMNS = ("fix", "decision", "description", "examples", f"cellmend decisions v{VERSIONS['decisions']}")


def write_answers(path: PathLike, fixes: pl.DataFrame, answers: Answers) -> None:
    """Add the answers and the open FIXES to the file. Its other lines and columns stay, as they are the user's."""
    names, lines = read_lines(path)
    at = {name.strip().lower(): position for position, name in reversed(list(enumerate(names)))}
    said = dict.fromkeys(sorted(answers.accepted), "accept") | dict.fromkeys(sorted(answers.rejected), "reject")
    asked = fixes.filter((pl.col("status") == "open") | pl.col("id").is_in(list(said)))
    updates = {
        fix: {"description": description, "examples": changes(examples)}
        for fix, description, examples in asked.select("id", "description", "examples").iter_rows()
    }
    for fix, decision in said.items():
        updates.setdefault(fix, {})["decision"] = decision
    listed = {(line[at["fix"]] or "").strip() for line in lines}
    lines += [
        [fix if each == at["fix"] else None for each in range(len(names))] for fix in updates if fix not in listed
    ]
    for line in lines:
        for name, text in updates.get((line[at["fix"]] or "").strip(), {}).items():
            if name in at:
                line[at[name]] = text
    columns = [pl.Series([line[position] or None for line in lines], dtype=pl.String) for position in range(len(names))]
    write_inert(path, named_frame(columns, names))


def read_lines(path: PathLike) -> tuple[list[str], list[list[str | None]]]:
    """The header and the lines of an answers file, which need not exist yet."""
    if not Path(path).exists():
        return list(COLUMNS), []
    sheet = Worksheet(path, "decisions")
    if not sheet.positions.keys() >= {"fix", "decision"}:
        raise InputError(f"{sheet.name} has no columns 'fix' and 'decision' to keep answers in; name a new file")
    return sheet.names, [list(line.cells) for line in sheet.lines()]
