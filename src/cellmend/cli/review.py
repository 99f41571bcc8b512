"""cellmend review"""

import threading
import webbrowser
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from cellmend.cli.options import CLEANING, INPUT, TELLING, Cleaning, Input, TableArgument
from cellmend.errors import InputError, needs_extra

# Cells judged at a time. A review holds two models while it learns, so it trades a little speed for memory.
CHUNK_CELLS = 150_000
CHUNK_ROWS = 1_000  # At least, as each chunk repeats the work on each column.
# The options of cleaning that neither a saved model nor the review's decisions carry to the next file.
REPEATED = {"min_probability", "only", "skip"}


def review(
    source: TableArgument,
    /,
    *,
    port: int = 0,
    no_browser: bool = False,
    folder: Path | None = None,
    cleaning: Cleaning = CLEANING,
    reading: Input = INPUT,
) -> None:
    """Answer the fixes and teach the model in your browser.

    Parameters
    ----------
    port
        The port to listen on, for this computer only. By default any that is free.
    no_browser
        Only print the address.
    folder
        Where your steps and exports are kept. By default NAME.review beside the input.
    """
    from cellmend.api.model import NAMES
    from cellmend.cli.targets import beside
    from cellmend.cli.terminal import printable, progress

    with needs_extra("review", "cellmend review"):
        from cellmend.review.export import Invocation
        from cellmend.review.guard import AccessKeys
        from cellmend.review.server import listen, serve
        from cellmend.review.session import Session

    if cleaning.model not in NAMES:
        raise InputError(f"a review learns from the table itself, so --model takes a name: {', '.join(NAMES)}")
    with listen(port) as listener:
        scan = reading.open(source)
        scan.chunk_rows = max(CHUNK_CELLS // len(scan.names), CHUNK_ROWS)
        folder = folder or (beside(scan, "review", ".csv") or Path("cellmend.review.csv")).with_suffix("")
        with progress(scan, TELLING) as begin:
            opened = Session(cleaning.run(scan, begin), folder)
        cleaned = beside(scan, "cleaned")
        invocation = Invocation(
            _from_anywhere(source),
            cleaned.name if cleaned else "cleaned.csv",
            list(_typed(reading, vars(reading))),
            list(_typed(cleaning, REPEATED)),
        )
        keys = AccessKeys(listener.getsockname()[1])
        print(f"Reviewing {printable(scan.source.name)} at {keys.address(keys.token)}")
        print(f"Every step is saved in {printable(str(folder))}. Press Ctrl+C to stop.", flush=True)
        if not no_browser:  # Some browsers hold the call until they are closed.
            threading.Thread(target=webbrowser.open, args=[keys.address(keys.ticket)], daemon=True).start()
        with suppress(KeyboardInterrupt):
            serve(opened, invocation, keys, listener)


def _from_anywhere(source: str) -> str:
    """The table, as a command names it in any folder. A URL may hold a password, so it is left out."""
    return "DATABASE_URL" if "://" in source else source if source == "-" else str(Path(source).absolute())


def _typed(options: Cleaning | Input, names: Collection[str]) -> Iterator[str]:
    """The options of these `names` as they would be typed. Those at their defaults are left out."""
    for field in fields(options):
        flag, value = "--" + field.name.replace("_", "-"), getattr(options, field.name)
        if value != field.default and field.name in names:
            for each in value if isinstance(value, tuple) else [value]:
                yield from [flag] if each is True else [flag, str(each)]
