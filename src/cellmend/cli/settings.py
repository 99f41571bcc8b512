"""Defaults for options, from cellmend.toml in the current folder."""

import tomllib
from dataclasses import fields
from pathlib import Path

from cyclopts.config import Dict

from cellmend.cli.options import Cleaning, Input, Telling
from cellmend.errors import InputError, first_line, nearest, shown

SETTINGS = Path("cellmend.toml")
# Outputs and --update are left out: a file that happens to lie in the folder must not be able to overwrite anything.
KEYS = (
    *(f.name.replace("_", "-") for group in (Input, Cleaning, Telling) for f in fields(group)),
    "max-errors",
    "allow",
)


def read_settings() -> list[Dict]:
    if not SETTINGS.is_file():
        return []
    try:
        settings = tomllib.loads(SETTINGS.read_text(encoding="utf-8-sig"))
    except (ValueError, OSError) as error:
        raise InputError(f"{SETTINGS} cannot be read: {first_line(error)}") from None
    settings = {key.replace("_", "-"): value for key, value in settings.items()}
    for key in settings:
        if key not in KEYS:
            raise InputError(f"{SETTINGS}: there is no setting {shown(key)}; {nearest(key, KEYS)}")
    return [Dict(settings, use_commands_as_keys=False, allow_unknown=True, source=str(SETTINGS))]
