"""Write a review's results into a new folder, with the commands that make them again."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from cellmend.errors import InputError
from cellmend.labels import write_labels
from cellmend.review.snapshot import Snapshot
from cellmend.review.steps import Work
from cellmend.shell import command_line
from cellmend.sources import made_from, output
from cellmend.store.decisions import write_decisions

FINDINGS, LABELS, DECISIONS = "findings.csv", "labels.csv", "decisions.csv"
MODEL, REPORT, COMMANDS = "model.cellmend", "report.html", "replay.txt"


@dataclass(frozen=True)
class Invocation:
    """How the review was started: the `table`, the `options` that hold for any table, and those that only `fitting`
    needs. `cleaned` names the file for the cleaned table."""

    table: str
    cleaned: str = "cleaned.csv"
    options: Sequence[str] = ()
    fitting: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Export:
    """`work` tells whether it is still up to date."""

    folder: Path
    work: Work
    replay: str
    next_file: str


def export(now: Snapshot, home: Path, invocation: Invocation) -> Export:
    """Earlier exports are left alone, as the user may have edited or sent them."""
    folder = next(path for number in count(1) if not (path := home / f"export-{number}").exists())
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.strerror}") from None
    made = Export(folder, now.work, *_commands(now, folder, invocation))
    try:
        with made_from(now.result.scan.source):
            _write(now, made, invocation)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return made


def _write(now: Snapshot, made: Export, invocation: Invocation) -> None:
    result, check, folder = now.result, now.work.check, made.folder
    result.write(folder / invocation.cleaned)
    result.write_findings(folder / FINDINGS)
    write_labels(folder / LABELS, result.scan, [], now.work.labels)
    write_decisions(folder / DECISIONS, now.work.policy.decisions)
    result.examination.model.save(folder / MODEL)
    if check and check.told:
        result = replace(result, examination=replace(result.examination, notes=(str(check), *result.notes)))
    result.report(folder / REPORT)
    with output(folder / COMMANDS) as stream:
        lines = f"# The same table again\n{made.replay}\n\n# The next file\n{made.next_file}\n"
        stream.write(lines.encode(errors="surrogateescape"))


def _commands(now: Snapshot, folder: Path, invocation: Invocation) -> tuple[str, str]:
    terms = ["--decisions", str(folder / DECISIONS), "--min-confidence", str(now.work.policy.min_confidence)]
    terms += invocation.options
    replay = [invocation.table, "--labels", str(folder / LABELS), *terms, *invocation.fitting]
    return (
        command_line(["cellmend", "clean", *replay]),
        command_line(["cellmend", "clean", "NEXT_TABLE", "--model", str(folder / MODEL), *terms]),
    )
