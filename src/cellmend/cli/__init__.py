"""The command line. Each command is a function in a module of its own name, imported only when it is run."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cellmend.cli.signals import StopSignals
from cellmend.errors import InputError

if TYPE_CHECKING:
    from cyclopts import App

# New objects between garbage collections. Cleaning makes many objects and few cycles, so the default wastes time.
COLLECT_EVERY = 200_000
# Seconds that a thread waits for the interpreter before it asks for it. Python's 0.005 outlasts most array operations.
HANDOVER = 0.00005

COMMANDS = {
    "clean": "Repair a table's wrong cells, and write it to a new file.",
    "check": "Change nothing, and fail if the table is broken or has too many wrong cells.",
    "sample": "Write the rows most worth checking, to correct and pass back as --labels.",
    "review": "Teach the model and review its findings in your browser.",
    "fit": "Learn from a table and save the model, to clean later files with --model.",
    "schema": "Write each column's type and form as a Table Schema, to edit and pass back as --schema.",
    "rules": "Propose the rules that nearly hold, to edit and pass back as --rules.",
    "boost": "Find the cleaning that helps a classifier, and say how much.",
    "apply": "Make the changes that an edited findings file lists.",
    "undo": "Take back the changes that a findings file lists.",
    "policy": "Show how this table's errors would spoil a value: HoloDetect's learned policy.",
    "closest": "List the values nearest to a value in DeepRepair's embeddings.",
}


def build() -> "App":
    from cyclopts import App, Parameter

    app = App(
        name="cellmend",
        help="Find the wrong cells in a table and mend them.",
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_int_as_exit_code_else_zero",
        suppress_keyboard_interrupt=False,
    )
    for order, (name, summary) in enumerate(COMMANDS.items()):
        app.command(f"cellmend.cli.{name}:{name}", name=name, help=summary, sort_key=order)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 `check` failed, 2 bad input or usage, and 128 plus a signal that stopped it."""
    signals = StopSignals()
    try:
        if arguments is None:  # The process is ours.
            signals.install()
            gc.set_threshold(COLLECT_EVERY)
            sys.setswitchinterval(HANDOVER)
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except BaseException as error:  # An import that is interrupted may raise an error of its own.
        if signals.received or isinstance(error, KeyboardInterrupt):
            return 128 + (signals.received or signal.SIGINT)
        raise
    finally:
        if arguments is None:
            gc.freeze()  # Python would search all that is left for cycles as it exits.


def _run(tokens: list[str]) -> int:
    from cyclopts import CycloptsError, UnusedCliTokensError

    app = build()
    try:
        if tokens and tokens[0] in COMMANDS and not {"-h", "--help"} & set(tokens):
            from cellmend.cli.settings import read_settings

            app.config = read_settings()
        return int(app(tokens, exit_on_error=False, print_error=False))
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + 13
    except (InputError, CycloptsError, OSError) as error:  # Such as a full disk under standard output.
        from cellmend.cli.terminal import complain

        extra = error.unused_tokens if isinstance(error, UnusedCliTokensError) else None
        complain(f"{extra[0]} is not expected; give one table, and -o before an output" if extra else str(error))
        return 2
