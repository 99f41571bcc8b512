"""E-mail addresses."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple, Self

from cellmend.types.majority import clear_form, forms_read, matching
from cellmend.types.protocol import ColumnSample, Parse

# The share of addresses in one case that makes it the column's. People's own capitals are common, and harmless.
ONE_CASE = 0.85

_ADDRESS = r"(?P<local>[\w!#$%&'*+/=?^`{|}~.-]+) ?@ ?(?P<domain>[\w-]+(?:\.[\w-]+)+)"
_EMAIL = re.compile(rf"(?i:mailto:)?(?P<open><)?{_ADDRESS}(?(open)>)")
_PLAIN = re.compile(r"[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+")
_WITHIN = re.compile(_ADDRESS)


class Email(NamedTuple):
    """The domain is in lower case. So is the local part, unless capitals in it alone suggest that they are meant."""

    local: str
    domain: str


@dataclass(frozen=True)
class EmailType:
    """Its forms are "lower" and "upper". Nothing is rewritten in a column whose form is "other".

    >>> EmailType().write(EmailType().read("mailto:ANA@EXAMPLE.ORG")[0].meaning, "lower")
    'ana@example.org'
    """

    form: str | None = None
    name: str = "email"

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        if not (rows := matching(sample, _EMAIL, bool({"email", "mail"} & sample.name_words))):
            return None
        return cls(clear_form(rows, forms_read(cls()), ONE_CASE) or "other")

    def read(self, text: str) -> Sequence[Parse]:
        if not (found := _EMAIL.fullmatch(text)):
            return ()
        local, domain = found["local"], found["domain"]
        email = Email(local if domain.islower() else local.lower(), domain.lower())
        return [Parse(email, next((form for form in ("lower", "upper") if self.write(email, form) == text), "other"))]

    def screen(self, texts: Sequence[str], form: Hashable) -> Iterable[str]:
        return texts if form == "upper" else filterfalse(_PLAIN.fullmatch, texts)

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        if not isinstance(meaning, Email):
            return None
        text = "@".join(meaning)
        if form == "upper":
            return text.upper() if text.upper().lower() == text else None
        return text if form == "lower" else None

    def possible(self, text: str) -> bool:
        """A cell may hold several addresses, or a name beside one."""
        return bool(_WITHIN.search(text)) and "@@" not in text
