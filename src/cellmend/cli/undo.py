"""cellmend undo"""

from pathlib import Path

from cellmend.cli.apply import replay
from cellmend.cli.options import INPUT, TELLING, Input, Output, TableArgument, Telling


def undo(
    cleaned: TableArgument,
    findings: Path,
    /,
    *,
    output: Output = None,
    update: bool = False,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """Take back the changes that a findings file lists.

    Parameters
    ----------
    findings
        The file that --findings wrote when the table was cleaned, or that `cellmend apply` was given.
    output
        The file to write, or - for standard output.
    update
        Restore the cells in the database instead.
    """
    from cellmend import api

    replay(api.undo, "restored", cleaned, findings, output, update, reading, telling)
