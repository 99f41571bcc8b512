"""cellmend clean"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cellmend.cli.options import (
    ASKING,
    CLEANING,
    INPUT,
    RECORDS,
    TELLING,
    Asking,
    Cleaning,
    Input,
    MoreTables,
    Output,
    Records,
    TableArgument,
    Telling,
)
from cellmend.errors import InputError
from cellmend.shell import command_line

if TYPE_CHECKING:
    from cellmend.api import Result
    from cellmend.cli.answering import Answering
    from cellmend.cli.tables import TableOutcome


def clean(
    source: TableArgument,
    /,
    *more: MoreTables,
    output: Output = None,
    typed: bool = False,
    update: bool = False,
    cleaning: Cleaning = CLEANING,
    asking: Asking = ASKING,
    reading: Input = INPUT,
    records: Records = RECORDS,
    telling: Telling = TELLING,
) -> int:
    """Repair a table's wrong cells, and write it to a new file.

    TABLE may be several files, or a pattern such as 'in/*.csv'. In the name of a file to write, {name} is the table's.

    Parameters
    ----------
    output
        The file to write, or - for standard output. By default NAME.cleaned.csv beside the input.
    typed
        Write real numbers, dates, booleans and categories, by default to NAME.cleaned.parquet.
    update
        Write the repairs into the database, in one transaction, after saving the findings for `cellmend undo`.
    """
    from cellmend.cli.answering import Answering
    from cellmend.cli.tables import TableList, named

    tables, outputs = TableList.of([source, *more]), {"-o": output, **records.outputs}
    tables.check(outputs, {"--labels": cleaning.labels, "--ask": asking.ask, "--update": update})
    answering = Answering(cleaning, asking, telling, tables.several)

    def work(table: str) -> "TableOutcome":
        return _clean(table, named(output, table), typed, update, answering, reading, records.of(table))

    with tables.run(work) as outcomes:
        answering.finish()
    piped = any("-" in (each.facts.get("output"), *map(str, outputs.values())) for each in outcomes)
    return tables.tell(outcomes, telling, piped=piped)


def _clean(
    table: str, output: str | None, typed: bool, update: bool, answering: "Answering", reading: Input, records: Records
) -> "TableOutcome":
    from cellmend.cli.summary import facts, summary
    from cellmend.cli.tables import TableOutcome
    from cellmend.cli.targets import as_typed, beside, stand_in_note
    from cellmend.cli.terminal import progress
    from cellmend.sources import made_from, write_table

    scan = reading.open(table)
    default = None if output else beside(scan, "cleaned", ".parquet" if typed else None)
    target = output or default or ("-" if scan.source.format else None)
    if typed and not target:
        raise InputError("--typed writes a file: name it with -o, such as -o table.parquet")
    undo_file = None
    if update:
        scan.source.check_updatable()
        undo_file, records = _undo_file(records.findings), replace(records, findings=None)
    outputs = {"-o": target, **records.outputs, "--findings": undo_file or records.findings}
    answering.prepare(table, scan, outputs)

    result = answering.clean(scan)
    with progress(scan, answering.telling) as begin:
        begin("Writing")
        with made_from(scan.source):  # The findings go first, as standard output cannot be taken back.
            records.write(result, written=bool(target or undo_file))
            if target and typed:
                result.conversion.write(target, replace=default is None)
            elif target:
                write_table(scan, result.edits, target, replace=default is None)
        if undo_file:
            result.update(undo_file)

    written = {option: str(path) for option, path in (outputs | {"--answers": answering.path}).items() if path}
    closing = _closing(result, as_typed(scan, reading), written, update)
    untyped = result.conversion.notes if typed else ()
    remarks = [f"Note: {note}" for note in untyped] if typed else stand_in_note(scan, target)
    lines = [*summary(result, "changed" if target or update else "fixable"), *remarks, *closing]
    more = {"output": written.get("-o"), "updated": update, "findings_file": written.get("--findings")}
    return TableOutcome(scan.source.name, lines, facts(result) | more | {"notes": (*result.notes, *untyped)})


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
    elif "open" in result.fixes["status"] and "--answers" not in written:
        yield f"Next: to answer the open fixes, run it again with --ask {command_line(['-o', written['-o']])}"
    elif result.outlook.suspected and not result.examination.labels:
        yield f"Next: teach it with a few rows that you check: cellmend sample {table} -o labels.csv"
    elif result.outlook.suspected and "--groups" not in written:
        yield "Next: decide on the suspects with --groups groups.csv, and pass that back as --decisions."
    elif result.outlook.findings and "--findings" not in written:
        yield "Next: --findings findings.csv lists every change with its reason."
