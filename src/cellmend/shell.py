"""Commands for the user to paste into a shell."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import Literal

Shell = Literal["posix", "powershell", "cmd"]

BARE = re.compile(r"--?[\w-]*|[\w./][\w./:=+-]*", re.ASCII)
# What each shell still acts on between double quotes. PowerShell also takes curly quotes for quotes.
ACTIVE: dict[Shell, str] = {"posix": '"$`\\!', "powershell": '"$`“”„', "cmd": '"%'}


def command_line(words: Iterable[str], shell: Shell | None = None) -> str:
    """These words, in quotes that sh, PowerShell and cmd all read alike, or else in those of `shell` or the user's own.

    >>> command_line(["cellmend", "clean", "May's orders.csv"])
    'cellmend clean "May\\'s orders.csv"'
    """
    return " ".join(_quoted(word, shell or _own_shell()) for word in words)


def _own_shell() -> Shell:
    if os.name != "nt" or "MSYSTEM" in os.environ:  # Git Bash sets MSYSTEM, and cmd sets PROMPT.
        return "posix"
    return "cmd" if "PROMPT" in os.environ else "powershell"


def _quoted(word: str, shell: Shell) -> str:
    if BARE.fullmatch(word):
        return word
    if shell == "cmd":
        # A percent sign can be escaped only outside quotes. Backslashes count double before a quote.
        parts = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", part).replace('"', '""') for part in word.split("%"))
        return "^%".join(f'"{part}"' for part in parts)
    if not set(word) & set(ACTIVE[shell]):
        return f'"{word}"'
    return shlex.quote(word) if shell == "posix" else "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"
