"""cellmend apply"""

import warnings
from collections.abc import Callable
from pathlib import Path

from cellmend.cli.options import INPUT, TELLING, Input, Output, TableArgument, Telling
from cellmend.errors import TriggerWarning


def apply(
    source: TableArgument,
    findings: Path,
    /,
    *,
    output: Output = None,
    update: bool = False,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """Make the changes that an edited findings file lists.

    Parameters
    ----------
    findings
        A file from --findings. The lines whose `applied` is true are applied.
    output
        The file to write, or - for standard output.
    update
        Write the changes into the database instead.
    """
    from cellmend import api

    replay(api.apply, "changed", source, findings, output, update, reading, telling)


def replay(
    verb: Callable[..., int],
    done: str,
    source: str,
    findings: Path,
    output: str | None,
    update: bool,
    reading: Input,
    telling: Telling,
) -> None:
    """Run `apply` or `undo`, and say that the cells were `done`."""
    from cellmend.cli.targets import check_targets
    from cellmend.cli.terminal import complain, progress, tell
    from cellmend.wording import counted

    scan = reading.open(source)
    check_targets(scan, {"-o": output}, {"FINDINGS": findings})
    with progress(scan, telling), warnings.catch_warnings(record=True, action="always") as caught:
        cells = verb(scan, findings, output, update=update)
    for warning in caught:
        if warning.category is TriggerWarning:
            complain(str(warning.message))
    line = f"{counted(cells, 'cell')} {done}. " + ("Updated the database." if update else f"Wrote {output}.")
    tell(telling, [line], {done: cells, "output": output, "updated": update}, piped=output == "-")
