"""Postcodes. A column may hold those of several countries, so none that is of another system is impossible."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from cellmend.types.majority import clear_form, forms_read, matching
from cellmend.types.protocol import ColumnSample, Parse

HINTS = frozenset({"zip", "zipcode", "postcode", "postal", "postalcode", "plz", "postleitzahl", "cep", "pincode"})
DIGITS = "digits"


def _parts(first: str, second: str) -> re.Pattern[str]:
    return re.compile(f"({first})(?:[ -]?({second}))", re.IGNORECASE | re.ASCII)


# The two parts of a code, by country. Those in `_UNMISTAKABLE` need no hint in the column's name.
_SYSTEMS = {
    "CA": _parts(r"[A-Z]\d[A-Z]", r"\d[A-Z]\d"),
    "GB": _parts(r"[A-Z]{1,2}\d[A-Z\d]?", r"\d[A-Z]{2}"),
    "NL": _parts(r"[1-9]\d{3}", r"[A-Z]{2}"),
    "BR": _parts(r"\d{5}", r"\d{3}"),
    DIGITS: re.compile(r"(\d{3,6})|(\d{5})[ -]?(\d{4})", re.ASCII),
}
_UNMISTAKABLE = ("CA", "GB")
_FORMS = {"spaced": " ", "hyphenated": "-", "compact": ""}


@dataclass(frozen=True)
class PostcodeType:
    """A meaning is the parts of a code, and a form the mark between them: "spaced", "hyphenated" or "compact".

    The `system` "digits" has codes of one part, and the ZIP+4 codes of the United States.

    >>> kind = PostcodeType(system="GB")
    >>> kind.write(kind.read("sw1a1aa")[0].meaning, "spaced")
    'SW1A 1AA'
    """

    form: str | None = None
    system: str = DIGITS
    name: str = "postcode"

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        hinted = bool(HINTS & sample.name_words) or {"post", "code"} <= sample.name_words
        for system in _SYSTEMS if hinted else _UNMISTAKABLE:
            if rows := matching(sample, _SYSTEMS[system], hinted):
                kind = cls(None, system)
                form = clear_form({text: rows[text] for text in kind.screen(list(rows), None)}, forms_read(kind))
                return cls(form if form in _FORMS else None, system)
        return None

    def read(self, text: str) -> Sequence[Parse]:
        if not (found := _SYSTEMS[self.system].fullmatch(text)):
            return ()
        parts = tuple(part.upper() for part in found.groups() if part)
        if len(parts) == 1:
            return [Parse(parts, self.form)]
        return [Parse(parts, next((form for form, mark in _FORMS.items() if mark.join(parts) == text), "other"))]

    def screen(self, texts: Sequence[str], form: Hashable) -> Iterable[str]:
        return (text for text in texts if len(text) > 6 or not text.isdigit())

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        return _FORMS[str(form)].join(meaning) if isinstance(meaning, tuple) and form in _FORMS else None

    def possible(self, text: str) -> bool:
        return any(map(str.isdigit, text))
