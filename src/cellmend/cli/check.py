"""cellmend check"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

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
    Records,
    TableArgument,
    Telling,
    Texts,
)
from cellmend.errors import InputError, UnreadableRowsError, nearest, shown

if TYPE_CHECKING:
    from cellmend.api import Result
    from cellmend.cli.tables import TableOutcome


def check(
    source: TableArgument,
    /,
    *more: MoreTables,
    max_errors: str = "0",
    allow: Annotated[Texts, Parameter(metavar="KIND")] = (),
    junit: Path | None = None,
    cleaning: Cleaning = CLEANING,
    asking: Asking = ASKING,
    reading: Input = INPUT,
    records: Records = RECORDS,
    telling: Telling = TELLING,
) -> int:
    """Change nothing, and fail if the table is broken or has too many wrong cells.

    TABLE may be several files, or a pattern such as 'in/*.csv'. In the name of a file to write, {name} is the table's.

    Parameters
    ----------
    max_errors
        Exit with 1 if there are more findings, or more violations of --rules, than this: a count, or a share of
        the cells such as 0.5%.
    allow
        Pass a table with this fault: no-rows, unreadable-rows, duplicate-rows, missing-column, blank-column,
        moved-column, wrong-type or rescaled. KIND:COLUMN waives it for one column. May be repeated.
    junit
        Write the outcome here as JUnit XML, for a CI server to show.
    """
    from cellmend.cli.answering import Answering
    from cellmend.cli.junit import check_junit_path, write_junit
    from cellmend.cli.tables import TableList
    from cellmend.decide.faults import FAULT_KINDS
    from cellmend.sources.outputs import together

    if not max_errors.removesuffix("%").replace(".", "", max_errors.endswith("%")).isdecimal():
        raise InputError(f"--max-errors is {max_errors!r}; give a count such as 10, or a share such as 0.5%")
    for kind in (each.partition(":")[0] for each in allow):
        if kind not in FAULT_KINDS:
            raise InputError(f"--allow: there is no fault {shown(kind)}; {nearest(kind, FAULT_KINDS)}")
    tables = TableList.of([source, *more])
    tables.check(records.outputs, {"--labels": cleaning.labels, "--ask": asking.ask})
    if junit:
        check_junit_path(junit, [*tables.tables, *cleaning.inputs.values(), *records.outputs.values(), asking.answers])
    answering = Answering(cleaning, asking, telling, tables.several)

    def work(table: str) -> "TableOutcome":
        try:
            scan, own = reading.open(table), records.of(table)
        except UnreadableRowsError as error:
            return _unreadable(table, str(error))
        answering.prepare(table, scan, own.outputs)
        result = answering.clean(scan)
        with together():
            own.write(result, written=False)
        return _judge(result, max_errors, allow)

    with tables.run(work, alone=junit is not None) as outcomes:
        answering.finish()
        if junit:
            with together(answering.mode):
                write_junit(junit, outcomes)
    return tables.tell(outcomes, telling, piped="-" in map(str, records.outputs.values()))


def _unreadable(table: str, why: str) -> "TableOutcome":
    """No --allow waives this, as there is no table left to check."""
    from cellmend.cli.tables import TableOutcome
    from cellmend.decide.faults import Fault

    fault = Fault("unreadable-rows", None, why)
    facts = {"table": table, "passed": False, "faults": [fault._asdict() | {"allowed": False}]}
    return TableOutcome(table, [f"Failed: {why} ({fault.kind})."], facts, {fault.kind: why})


def _judge(result: "Result", max_errors: str, allow: Texts) -> "TableOutcome":
    from cellmend.cli.summary import facts, summary
    from cellmend.cli.tables import TableOutcome
    from cellmend.decide.faults import FAULT_KINDS

    scan = result.scan
    allowed = float(max_errors.removesuffix("%")) * (len(scan) * len(scan.names) / 100 if "%" in max_errors else 1)
    findings, violations = result.outlook.findings - result.usual, result.examination.violations
    found = f"{findings:,} found" + (f", {violations:,} against the rules" if result.examination.rules else "")
    found += f", {int(allowed):,} allowed"
    found += f", besides {result.usual:,} of a mess that the model's table has too" if result.usual else ""
    too_many = max(findings, violations) > allowed
    waived = {fault: bool({fault.kind, f"{fault.kind}:{fault.column}"} & set(allow)) for fault in result.faults}
    faults = [fault for fault in result.faults if not waived[fault]]

    lines = [*summary(result, "fixable")]
    lines += [f"{'Allowed' if waived[each] else 'Broken'}: {each.message} ({each.kind})." for each in result.faults]
    if faults:
        lines.append(f"Failed: the table is broken. Wrong cells: {found}.")
        lines.append(f"Next: if that is meant, pass --allow {faults[0].kind}, or fit the model again.")
    else:
        lines.append(f"{'Failed' if too_many else 'Passed'}: {found}.")
    if too_many and not faults:
        mend = "repair with `cellmend clean`" if result.outlook.changed else "correct the cells that are wrong"
        lines.append(f"Next: {mend}, or mark values to keep in --groups and pass that as --decisions.")

    checks: dict[str, str | None] = {
        kind: "; ".join(f.message for f in faults if f.kind == kind) or None for kind in FAULT_KINDS
    }
    more = {
        "passed": not (too_many or faults),
        "max_errors": int(allowed),
        "usual": result.usual,
        "faults": [fault._asdict() | {"allowed": waived[fault]} for fault in result.faults],
    }
    return TableOutcome(
        scan.source.name, lines, facts(result) | more, {**checks, "wrong-cells": found if too_many else None}
    )
