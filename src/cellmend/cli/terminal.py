"""Messages, and progress on long work."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from rich.console import Console
from rich.text import Text

from cellmend.cli.options import Telling
from cellmend.errors import hide_passwords

if TYPE_CHECKING:
    from cellmend.sources import Scan


def printable(text: str) -> str:
    """Text that cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def complain(message: str) -> None:
    message = hide_passwords(" ".join(message.splitlines()))  # A usage error may repeat what was typed.
    print(f"cellmend: {printable(message)}", file=sys.stderr)


def tell(telling: Telling, lines: Sequence[Text | str], facts: Mapping[str, object], *, piped: bool = False) -> None:
    """Print the lines, or the facts as JSON. If the table is `piped` to standard output, they go to standard error."""
    stream = sys.stderr if piped else sys.stdout
    if telling.json:
        print(json.dumps(facts, indent=1), file=stream)
    elif not telling.quiet:
        show(lines, stream)


def show(lines: Sequence[Text | str], stream: TextIO) -> None:
    console = Console(file=stream, soft_wrap=True, highlight=False)
    for line in lines:
        text = Text(printable(line)) if isinstance(line, str) else line
        text.plain = text.plain.encode(console.encoding, "replace").decode(console.encoding)
        console.print(text)


@contextmanager
def progress(scan: "Scan", telling: Telling) -> Iterator[Callable[[str], None]]:
    """Show the stage and the rows done on a terminal. Yields the function that names the next stage."""
    console = Console(stderr=True)
    if telling.quiet or not console.is_terminal:
        yield lambda stage: None
        return
    stages = ["Reading"]
    with console.status(stages[0]) as status:

        def begin(stage: str) -> None:
            stages.append(stage)
            status.update(stage)

        before, scan.on_rows = scan.on_rows, lambda rows: status.update(f"{stages[-1]}: {rows:,} rows")
        try:
            yield begin
        finally:
            scan.on_rows = before
