"""Identifiers with check digits, as python-stdnum validates and groups them."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Self

from cellmend.types.majority import UNHINTED_SHARE, clear_form, forms_read, matching
from cellmend.types.protocol import ColumnSample, Parse

# This many different values must pass the check. One in ten passes by chance.
FEWEST_VALID = 6
# The values that are checked to choose a scheme. More would only take longer.
CHECKED = 30

# Each scheme's module in stdnum, and a pattern that rules a column out before the module is loaded.
SCHEMES = {
    "IBAN": ("iban", re.compile(r"[A-Za-z]{2}\d{2}(?: ?[A-Za-z\d]){11,30}")),
    "ISBN": ("isbn", re.compile(r"(?:97[89][- ]?)?(?:\d[- ]?){9}[\dXx]")),
    "EAN": ("ean", re.compile(r"\d{8}|(?:\d[- ]?){11,13}\d")),
    "ISSN": ("issn", re.compile(r"\d{4}-\d{3}[\dXx]")),
    "ISIN": ("isin", re.compile(r"[A-Z]{2}[A-Z\d]{9}\d")),
    "VAT": ("eu.vat", re.compile(r"[A-Z]{2} ?[A-Z\d]{2}(?:[ .-]?[A-Z\d]){6,10}")),
    "CPF": ("br.cpf", re.compile(r"\d{3}\.?\d{3}\.?\d{3}-?\d{2}")),
    "CNPJ": ("br.cnpj", re.compile(r"\d{2}\.?\d{3}\.?\d{3}/?\d{4}-?\d{2}")),
}
_FORMS = ("compact", "grouped")
_MARKS = re.compile(r"[ ./-]")


@cache
def _module(scheme: str) -> ModuleType:
    return import_module(f"stdnum.{SCHEMES[scheme][0]}")


@dataclass(frozen=True)
class IdentifierType:
    """`name` is one of SCHEMES. A meaning is the bare identifier, and the forms are "compact" and "grouped".

    >>> kind = IdentifierType(name="ISBN")
    >>> kind.write(kind.read("978 0 306 40615 7")[0].meaning, "grouped"), kind.possible("9780306406158")
    ('978-0-306-40615-7', False)
    """

    form: str | None = None
    name: str = "IBAN"

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        if len(sample.texts) < FEWEST_VALID or max(map(len, sample.texts[:FEWEST_VALID])) < 8:
            return None
        for scheme, (_, pattern) in SCHEMES.items():
            texts = list(matching(sample, pattern, False))
            kind, checked = cls(None, scheme), texts[:: 1 + len(texts) // CHECKED]
            valid = {text: 1 for text in checked if kind.read(text)}
            if len(valid) >= max(FEWEST_VALID, UNHINTED_SHARE * len(checked)):
                form = clear_form(valid, forms_read(kind))
                return cls(form, scheme)
        return None

    def read(self, text: str) -> Sequence[Parse]:
        bare = _MARKS.sub("", text).upper()
        # stdnum also accepts some shortened identifiers, which it pads.
        if not _module(self.name).is_valid(text) or _module(self.name).compact(text) != bare:
            return ()
        forms = (form for form in (self.form, *_FORMS) if self.write(bare, form) == text)
        return [Parse(bare, next(forms, "other"))]

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        if form == "grouped" and hasattr(_module(self.name), "format"):
            return str(_module(self.name).format(meaning))
        return str(meaning) if form == "compact" else None

    def possible(self, text: str) -> bool:
        """One that looks like an identifier must pass the check. Other texts may be of another scheme."""
        return not SCHEMES[self.name][1].fullmatch(text) or bool(_module(self.name).is_valid(text))
