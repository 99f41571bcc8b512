"""cellmend sample"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from cellmend.cli.options import INPUT, TELLING, Input, Output, TableArgument, Telling, Texts
from cellmend.errors import InputError
from cellmend.shell import command_line


def sample(
    source: TableArgument,
    /,
    *,
    output: Output = None,
    rows: Annotated[int, Parameter(name=["--rows", "-n"])] = 20,
    labels: Path | None = None,
    missing: Texts = (),
    schema: Path | None = None,
    seed: int = 0,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """Write the rows most worth checking, to correct and pass back as --labels.

    Parameters
    ----------
    output
        The file to write, .csv or .xlsx. By default NAME.labels.csv beside the input.
    rows
        How many rows to choose.
    labels
        Rows checked so far. They guide the choice, and are carried into the new file.
    missing
        A value that stands for a blank and is no error, such as n/a. May be repeated.
    schema
        A Table Schema, such as one from `cellmend schema`.
    seed
        The same input and seed give the same rows.
    """
    from cellmend import api
    from cellmend.cli.targets import as_typed, beside, check_targets
    from cellmend.cli.terminal import progress, tell
    from cellmend.labels import read_labels, write_labels
    from cellmend.sources import made_from
    from cellmend.wording import counted

    scan = reading.open(source)
    target = output or beside(scan, "labels", ".csv") or "-"
    if not output and target != "-" and Path(target).exists():
        raise InputError(f"{target} already exists; name the file to write with -o")
    check_targets(scan, {"-o": target}, {"--labels": labels, "--schema": schema})
    with progress(scan, telling) as begin, made_from(scan.source):
        begin("Choosing rows")
        chosen = api.sample(scan, rows, labels, seed, missing=missing, schema=schema)
        earlier = read_labels(labels, scan).labels
        write_labels(target, scan, chosen, earlier)
    lines = [
        f"Wrote {counted(len(chosen), 'row')} to check to {target}"
        + (", below your earlier ones." if earlier else "."),
        "Correct the wrong cells. Every cell that you leave counts as right: type ? in one that you cannot judge,",
        "and delete rows that you skip.",
        f"Next: cellmend clean {as_typed(scan, reading)} --labels {command_line([str(target)])} -o OUTPUT",
    ]
    tell(telling, lines, {"output": str(target), "rows": chosen}, piped=target == "-")
