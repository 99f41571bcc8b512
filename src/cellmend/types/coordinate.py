"""Latitudes and longitudes."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal, getcontext
from itertools import filterfalse
from typing import ClassVar, Self

from cellmend.types.majority import HINTED_SHARE, clear_form, forms_read, matching
from cellmend.types.protocol import ColumnSample, Parse

_NUMBER = r"[0-9]{1,3}(?:[.,][0-9]+)?"
_COORDINATE = re.compile(
    rf"(?P<before>[-+−]|[NSEW] ?)?(?P<degrees>{_NUMBER})"
    rf"(?:[°º](?: ?(?P<minutes>{_NUMBER})['′](?: ?(?P<seconds>{_NUMBER})(?:\"|″|''))?)?)?(?: ?(?P<after>[NSEW]))?"
)
_PLAIN = re.compile(r"-?[0-9]+([.,][0-9]+)?")
_FORMS = {"decimal": ".", "decimal comma": ","}


@dataclass(frozen=True)
class CoordinateType:
    """A meaning is a Decimal of degrees, and the forms that can be written are "decimal" and "decimal comma"."""

    form: str | None = None
    name: str = "coordinate"

    hints: ClassVar[frozenset[str]]
    hemispheres: ClassVar[str]
    bounds: ClassVar[tuple[int, int]]

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        if not cls.hints & sample.name_words or not (rows := matching(sample, _COORDINATE, True)):
            return None
        kind = cls()
        rows = {text: count for text, count in rows.items() if not text.lstrip("-").isdigit()}
        if sum(count for text, count in rows.items() if kind.possible(text)) < HINTED_SHARE * sample.rows:
            return None
        form = clear_form(rows, forms_read(kind))
        return cls(form if form in _FORMS else None)

    def read(self, text: str) -> Sequence[Parse]:
        return self._parses(text) if self.possible(text) else ()

    def _parses(self, text: str) -> Sequence[Parse]:
        if plain := _PLAIN.fullmatch(text):
            form = self.form if not plain[1] else "decimal comma" if "," in text else "decimal"
            return [Parse(Decimal(text.replace(",", ".")), form)]
        if not (found := _COORDINATE.fullmatch(text)) or (found["before"] and found["after"]):
            return ()
        side = (found["before"] or found["after"] or "+").strip()
        degrees, minutes, seconds = (
            Decimal((found[p] or "0").replace(",", ".")) for p in ("degrees", "minutes", "seconds")
        )
        if side not in f"+-−{self.hemispheres}" or minutes >= 60 or seconds >= 60:
            return ()
        degrees += (60 * minutes + seconds) / 3600 if found["minutes"] else 0
        return [Parse(-degrees if side in "-−SW" else degrees, "sexagesimal" if found["minutes"] else "marked")]

    def screen(self, texts: Sequence[str], form: Hashable) -> Iterable[str]:
        usual = re.compile(rf"-?[0-8]?[0-9]{re.escape(_FORMS.get(str(form), '.'))}[0-9]+")
        return filterfalse(usual.fullmatch, texts) if form in _FORMS else texts

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        """Minutes and seconds that have no exact decimal fill the whole precision, and are not written."""
        if (
            not isinstance(meaning, Decimal)
            or form not in _FORMS
            or len(meaning.as_tuple().digits) >= getcontext().prec
        ):
            return None
        return f"{meaning:f}".replace(".", _FORMS[str(form)])

    def possible(self, text: str) -> bool:
        least, most = self.bounds
        return all(isinstance(each.meaning, Decimal) and least <= each.meaning <= most for each in self._parses(text))


@dataclass(frozen=True)
class LatitudeType(CoordinateType):
    """
    >>> LatitudeType().write(LatitudeType().read("33°51′36″ S")[0].meaning, "decimal")
    '-33.86'
    """

    name: str = "latitude"

    hints = frozenset({"lat", "latitude", "latitud", "latitudine", "breitengrad", "breite"})
    hemispheres = "NS"
    bounds = (-90, 90)


@dataclass(frozen=True)
class LongitudeType(CoordinateType):
    """Some sciences count longitudes eastwards up to 360."""

    name: str = "longitude"

    hints = frozenset({"lon", "lng", "long", "longitude", "longitud", "longitudine", "längengrad", "laengengrad"})
    hemispheres = "EW"
    bounds = (-180, 360)
