"""The one error that users are meant to see."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# Longer text is cut in messages, which must stay one readable line.
SHOWN = 60
LISTED = 12  # Names offered when none is close to the one that was typed.
# What leads up to a password, as the only group that matches, and the password. A URL may be mistyped, and one that
# was taken for a path has lost a slash.
PASSWORD = re.compile(
    r"""(?<!\S) ([^\s:]+:[/\\]+[^:/\s]*:) \S*(?=@)                             # scheme://user:secret@
      | (?<!\S) ([^\s:]+:[/\\]+[^:/\s]+:) (?![/\\]|\d+(?:[/\s]|$)) [^@]*(?=@)  # The same with spaces, but no port.
      | (?<!\S) ((?:[^\s:]+:/+)?+[^\s:]+:) (?![/\\]) \S+(?=@)                  # user:secret@
      | (\b(?:password|pwd|passwd)=) (?:'[^']*'|[^&\s"']*)""",
    re.IGNORECASE | re.VERBOSE,
)


def hide_passwords(text: str) -> str:
    return PASSWORD.sub(lambda match: f"{match[match.lastindex or 0]}***", text)


class InputError(ValueError):
    """Bad input or usage. The message is one line that says what, where and what to do. It holds no password."""

    def __init__(self, message: str) -> None:
        super().__init__(hide_passwords(message))


class TriggerWarning(UserWarning):
    """`undo` sent a cell's old value, and the database stored another."""


class UnreadableRowsError(InputError):
    """The file opens, but its rows do not fit its header."""


def shown(text: str | None) -> str:
    """A user's text as it appears in a message: quoted, escaped and short."""
    text = text or ""
    return repr(text if len(text) <= SHOWN else text[: SHOWN - 1] + "…")


def nearest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    known = list(known)
    if close := difflib.get_close_matches(name, known, n=1):
        return f"did you mean {shown(close[0])}?"
    return "choose from " + ", ".join(map(shown, known[:LISTED])) + (", …" if len(known) > LISTED else "")


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional package into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("cellmend"):
            raise
        raise InputError(f'{purpose} needs {error.name}: run pip install ".[{extra}]" in a clone of cellmend') from None
