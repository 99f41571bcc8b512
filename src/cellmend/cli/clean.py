"""cellmend clean"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cellmend.cli.options import (
    CLEANING,
    INPUT,
    RECORDS,
    TELLING,
    Cleaning,
    Input,
    Output,
    Records,
    TableArgument,
    Telling,
)
from cellmend.errors import InputError
from cellmend.shell import command_line

if TYPE_CHECKING:
    from cellmend.api import Result


def clean(
    source: TableArgument,
    /,
    *,
    output: Output = None,
    update: bool = False,
    cleaning: Cleaning = CLEANING,
    reading: Input = INPUT,
    records: Records = RECORDS,
    telling: Telling = TELLING,
) -> None:
    """Repair a table's wrong cells, and write it to a new file.

    Parameters
    ----------
    output
        The file to write, or - for standard output. By default NAME.cleaned.csv beside the input.
    update
        Write the repairs into the database, in one transaction, after saving the findings for `cellmend undo`.
    """
    from cellmend.cli.summary import facts, summary
    from cellmend.cli.targets import as_typed, beside, check_targets, stand_in_note
    from cellmend.cli.terminal import progress, tell
    from cellmend.sources import made_from, write_table

    scan = reading.open(source)
    default = None if output else beside(scan, "cleaned")
    target = output or default or ("-" if scan.source.format else None)
    undo_file = None
    if update:
        scan.source.check_updatable()
        undo_file, records = _undo_file(records.findings), replace(records, findings=None)
    outputs = {"-o": target, **records.outputs, "--findings": undo_file or records.findings}
    check_targets(scan, outputs, cleaning.inputs)

    with progress(scan, telling) as begin:
        result = cleaning.run(scan, begin)
        begin("Writing")
        with made_from(scan.source):  # The findings go first, as standard output cannot be taken back.
            records.write(result)
            if target:
                write_table(scan, result.edits, target, replace=default is None)
        if undo_file:
            result.update(undo_file)

    written = {option: str(path) for option, path in outputs.items() if path}
    closing = _closing(result, as_typed(scan, reading), written, update)
    lines = [*summary(result, "changed" if target or update else "fixable"), *stand_in_note(scan, target), *closing]
    more = {"output": written.get("-o"), "updated": update, "findings_file": written.get("--findings")}
    tell(telling, lines, facts(result) | more, piped="-" in written.values())


def _undo_file(named: Path | None) -> Path:
    """The findings of an earlier update are the only way back from it, so they are never replaced."""
    if named is None:
        numbered = (Path(f"cellmend-update-{number}.findings.csv") for number in range(1, 1_000_000))
        return next(path for path in numbered if not path.exists())
    if named.exists() or str(named) == "-":
        raise InputError(f"{named} may be needed to undo an earlier update; give --findings a new file")
    return named


def _closing(result: "Result", table: str, written: dict[str, str], update: bool) -> Iterator[str]:
    if files := [path for path in written.values() if path != "-"]:
        yield f"Wrote {', '.join(files)}."
    if update:
        findings = command_line([written["--findings"]])
        yield f"Updated the database. To go back: cellmend undo URL {findings} --table NAME --update"
    elif "-o" not in written:
        yield "The database was only read. Next: write a file with -o, or the repairs into it with --update."
    elif result.outlook.suspected and not result.examination.labels:
        yield f"Next: teach it with a few rows that you check: cellmend sample {table} -o labels.csv"
    elif result.outlook.suspected and "--groups" not in written:
        yield "Next: decide on the suspects with --groups groups.csv, and pass that back as --decisions."
    elif result.outlook.findings and "--findings" not in written:
        yield "Next: --findings findings.csv lists every change with its reason."
