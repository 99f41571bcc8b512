"""cellmend rules"""

from pathlib import Path

from cellmend.cli.options import INPUT, Input, Output, TableArgument, Texts
from cellmend.errors import InputError


def rules(
    source: TableArgument,
    /,
    *,
    output: Output = None,
    tolerance: float = 0.05,
    missing: Texts = (),
    schema: Path | None = None,
    seed: int = 0,
    reading: Input = INPUT,
) -> None:
    """Propose the rules that nearly hold, to edit and pass back as --rules.

    Parameters
    ----------
    output
        The file to write. By default the rules are printed.
    tolerance
        The largest share of rows that may break a proposed rule.
    missing
        A value that stands for a blank, such as n/a. May be repeated.
    schema
        A Table Schema, such as one from `cellmend schema`.
    seed
        The same input and seed give the same rules.
    """
    from cellmend import sources
    from cellmend.api.verbs import blank_marks, schema_for
    from cellmend.api.view import View
    from cellmend.cli.targets import check_targets
    from cellmend.rules.discovery import propose

    scan, target = reading.open(source), output or "-"
    check_targets(scan, {"-o": target}, {"--schema": schema})
    marks = blank_marks(missing, schema=schema_for(schema, scan.names))
    text = propose(View(scan, scan.names, marks).chunks, tolerance, seed).encode()
    if target != "-" and Path(target).is_file() and Path(target).read_bytes() not in (b"", text):
        raise InputError(f"{target} already exists and may hold your edits; delete it or choose another name for -o")
    with sources.made_from(scan.source), sources.output(target) as file:
        file.write(text)
