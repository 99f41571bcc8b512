"""The files that a review gives: one at a time to download, or all in a new folder with the commands that use them."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from cellmend.errors import InputError
from cellmend.labels import write_labels
from cellmend.report import write_report
from cellmend.review.journal import SavedExport
from cellmend.review.snapshot import Snapshot
from cellmend.shell import command_line
from cellmend.sources import made_from, output
from cellmend.store.decisions import write_decisions

COMMANDS = "replay.txt"


@dataclass(frozen=True)
class Invocation:
    """How the review was started, with paths that hold in any folder.

    Attributes:
        table: The table, as a command names it.
        cleaned: The name of the file for the cleaned table.
        reading: The options for reading the table.
        cleaning: The options for cleaning that a saved model and its decisions do not carry.
    """

    table: str
    cleaned: str = "cleaned.csv"
    reading: Sequence[str] = ()
    cleaning: Sequence[str] = ()

    def file_name(self, kind: str) -> str:
        return FILES[kind].name or self.cleaned


@dataclass(frozen=True)
class ExportFile:
    """One that `needs_model` is written only once the model has learned from every step.

    One that is not `exported` is only downloaded, as some tables cannot be typed.
    """

    name: str
    write: Callable[[Snapshot, Path], None]
    needs_model: bool = False
    exported: bool = True


def _write_report(now: Snapshot, path: Path) -> None:
    notes = (str(now.check),) if now.check and now.check.counted else ()
    write_report(path, replace(now.subject, notes=(*notes, *now.subject.notes)))


FILES = {
    "table": ExportFile("", lambda now, path: now.result.write(path)),
    "typed": ExportFile("typed.parquet", lambda now, path: now.result.conversion.write(path), True, exported=False),
    "schema": ExportFile("schema.json", lambda now, path: now.result.schema.save(path), True, exported=False),
    "report": ExportFile("report.html", _write_report),
    "findings": ExportFile("findings.csv", lambda now, path: now.result.write_findings(path)),
    "decisions": ExportFile(
        "decisions.csv", lambda now, path: write_decisions(path, now.work.policy.decisions, now.work.policy.answers)
    ),
    "labels": ExportFile("labels.csv", lambda now, path: write_labels(path, now.result.scan, [], now.work.labels)),
    "model": ExportFile("model.cellmend", lambda now, path: now.result.model.save(path), needs_model=True),
}


def write_file(now: Snapshot, kind: str, path: Path) -> None:
    with made_from(now.result.scan.source):
        FILES[kind].write(now, path)


def export(now: Snapshot, home: Path, invocation: Invocation) -> SavedExport:
    """Earlier exports are left alone, as the user may have edited or sent them."""
    folder = next(path for number in count(1) if not (path := home / f"export-{number}").exists())
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.strerror}") from None
    made = SavedExport(str(folder), now.steps, *_commands(now, folder, invocation))
    try:
        with made_from(now.result.scan.source):
            for kind, file in FILES.items():
                if file.exported:
                    file.write(now, folder / invocation.file_name(kind))
            with output(folder / COMMANDS) as stream:
                lines = f"# The same table again\n{made.replay}\n\n# The next file\n{made.next_file}\n"
                stream.write(lines.encode(errors="surrogateescape"))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return made


def _commands(now: Snapshot, folder: Path, invocation: Invocation) -> tuple[str, str]:
    """The first makes the listed changes and runs no model, so it gives the page's table with any release."""
    path = {kind: str(folder / invocation.file_name(kind)) for kind in FILES}
    again = str(folder / f"again.{invocation.cleaned}")
    terms = ["--model", path["model"], "--decisions", path["decisions"]]
    terms += ["--min-confidence", str(now.work.policy.min_confidence), *invocation.cleaning]
    return (
        command_line(["cellmend", "apply", invocation.table, path["findings"], "-o", again, *invocation.reading]),
        command_line(["cellmend", "clean", "NEXT_TABLE", *terms, *invocation.reading]),
    )
