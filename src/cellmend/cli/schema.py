"""cellmend schema"""

from collections import Counter
from pathlib import Path

from cellmend.cli.options import CLEANING, INPUT, TELLING, Cleaning, Input, Output, TableArgument, Telling
from cellmend.errors import InputError
from cellmend.shell import command_line


def schema(
    source: TableArgument,
    /,
    *,
    output: Output = None,
    cleaning: Cleaning = CLEANING,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """Write each column's type and form as a Table Schema, to edit and pass back as --schema.

    Parameters
    ----------
    output
        The .json file to write. By default the schema is printed.
    """
    from cellmend.cli.targets import as_typed, check_targets
    from cellmend.cli.terminal import progress, tell
    from cellmend.wording import counted

    scan, target = reading.open(source), output or "-"
    check_targets(scan, {"-o": target}, cleaning.inputs)
    with progress(scan, telling) as begin:
        described = cleaning.run(scan, begin).schema
    if target != "-" and Path(target).is_file() and Path(target).read_bytes() not in (b"", described.json):
        raise InputError(f"{target} already exists and may hold your edits; delete it or choose another name for -o")
    described.save(target)
    types = Counter(field.type for field in described.fields.values())
    lines = [
        f"Wrote {target}: {counted(types.total(), 'field')}, "
        + ", ".join(f"{n:,} {t}" for t, n in types.most_common())
        + ".",
        f"Next: edit it, then cellmend clean {as_typed(scan, reading)} --schema {command_line([target])}",
    ]
    if target != "-":
        tell(telling, lines, {"output": target, "types": {name: f.type for name, f in described.fields.items()}})
