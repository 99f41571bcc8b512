"""Ask about the open fixes at the terminal, the most worth answering first."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from rich.text import Text

from cellmend.api import Result
from cellmend.cli.summary import fix_lines
from cellmend.cli.terminal import printable, show
from cellmend.decide import group_findings
from cellmend.wording import change, counted

PROMPT = "Apply? [y]es, [n]o, [s]kip, [m]ore examples, [q]uit: "
REPLIES = {"y": "yes", "n": "no", "s": "skip", "m": "more", "q": "quit"}
MORE_EXAMPLES = 15  # Shown at a time.


def ask(result: Result, path: Path) -> Result:
    """The result after the answers. Each is written to `path` before the next question, so Ctrl-C loses none."""
    passed: list[str] = []
    while (left := result.fixes.filter(~pl.col("id").is_in(passed), status="open")).height:
        if not passed:
            show([f"{counted(left.height, 'fix')} to answer. Each answer is saved at once in {path}."], sys.stderr)
        fix = left.row(0, named=True)
        passed.append(fix["id"])
        show(["", *fix_lines(fix)], sys.stderr)
        if (reply := _reply(_more(result, fix))) == "quit":
            break
        if reply != "skip":
            result = result.answer(accept=fix["id"]) if reply == "yes" else result.answer(reject=fix["id"])
            result.write_answers(path)
    show([""] if passed else [], sys.stderr)
    return result


def _reply(more: Iterator[list[Text | str]]) -> str:
    while True:
        print(PROMPT, end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            return "quit"
        typed = line.strip().lower() or "skip"
        if (reply := REPLIES.get(typed, typed)) == "more":
            show(next(more, ["      That is all of them."]), sys.stderr)
        elif reply in REPLIES.values():
            return reply


def _more(result: Result, fix: dict[str, Any]) -> Iterator[list[Text | str]]:
    for groups in group_findings(result.findings.filter(fix=fix["id"])).iter_slices(MORE_EXAMPLES):
        yield [
            Text(f"      {change(value, suggestion)}, {counted(cells, 'cell')}").append(f"  ({printable(why)})", "dim")
            for value, suggestion, cells, why in groups.select("value", "suggestion", "cells", "reason").iter_rows()
        ]
