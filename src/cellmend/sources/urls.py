"""Tell a database's URL from a path, without ever repeating a mistyped URL, which may hold a password."""

import os
import re

from cellmend.errors import InputError, hide_passwords
from cellmend.sources.paths import PathLike

URL = re.compile(r"[\w+]+://")
SERVER_SCHEME = re.compile(r"\W*(jdbc|postgres(ql)?|mysql|mariadb|mssql|oracle)(\+\w+)?(:|;?//)", re.IGNORECASE)
MALFORMED = "the database URL is malformed; write postgresql://USER:***@HOST/NAME, with %40 for an @ in the password"


def database_url(source: PathLike) -> str | None:
    """The URL, or None for a path."""
    if isinstance(source, str) and URL.match(source):
        return source
    typed = os.fspath(source)
    if (SERVER_SCHEME.match(typed) or hide_passwords(typed) != typed) and not os.path.lexists(typed):
        raise InputError(f"no such file, or {MALFORMED}")
    return None
