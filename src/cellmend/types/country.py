"""Countries, by their ISO 3166-1 codes and their names in pycountry and the Unicode CLDR."""

from dataclasses import dataclass
from functools import cache
from typing import Self

from cellmend.types.named import Named, NamedType, NameList, iso_records, screened, translated
from cellmend.types.protocol import ColumnSample

HINTS = frozenset({"country", "countries", "nation", "pays", "pais", "país", "paese", "land", "kraj"})

# Usual names that neither library keeps. England and Scotland are parts of a country, and stay as they are.
_ALIASES = {
    "AE": ("UAE",),
    "BA": ("Bosnia", "Bosnia-Herzegovina"),
    "CD": ("DRC", "DR Congo", "Democratic Republic of the Congo"),
    "CI": ("Ivory Coast",),
    "GB": ("UK", "Great Britain", "Britain"),
    "IE": ("Republic of Ireland",),
    "KP": ("Korea",),
    "KR": ("Korea", "Republic of Korea"),
    "MM": ("Burma",),
    "MO": ("Macau",),
    "NL": ("Holland",),
    "PS": ("Palestine",),
    "SZ": ("Swaziland",),
    "TL": ("East Timor",),
    "TR": ("Turkey",),
    "US": ("America", "US of A"),
}
_EVERYDAY = ("us", "usa", "uk", "uae", "drc")
# Their names belong to different times, or are disputed.
_RENAMED = ("CI", "MM", "PS", "SZ", "TL")


def _iso_names(record: dict[str, str]) -> list[str]:
    short = record.get("common_name", record["name"])
    return [short, record["name"], record.get("official_name", short), *_ALIASES.get(record["alpha_2"], ())]


@cache
def _screen() -> frozenset[str]:
    records = iso_records("3166-1")
    texts = ((*each.values(), *_iso_names(each), *translated("3166-1", _iso_names(each)[0])) for each in records)
    return frozenset(text.casefold() for each in texts for text in each)


@cache
def _countries() -> NameList:
    from babel import Locale

    cldr, things = Locale("en").territories, []
    for record in iso_records("3166-1"):
        code, names = record["alpha_2"], _iso_names(record)
        # ISO inverts some names to sort them, as in "Micronesia, Federated States of".
        usual = cldr[code] if "," in names[0] or code in ("RU", "BN") else names[0]
        names = [usual, *names, cldr[code], *translated("3166-1", names[0]), *translated("3166-1", usual)]
        things.append(Named(code, list(dict.fromkeys(names)), {"alpha-2": code, "alpha-3": record["alpha_3"]}))
    return NameList.of(things, _EVERYDAY, _RENAMED)


@dataclass(frozen=True)
class CountryType(NamedType):
    """Its forms are "name", "alpha-2" and "alpha-3".

    >>> CountryType().read("U.S.A.")[0].meaning, CountryType().write("DE", "name")
    ('US', 'Germany')
    """

    name: str = "country"

    @property
    def listing(self) -> NameList:
        return _countries()

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        texts, hinted = screened(sample), bool(HINTS & sample.name_words)
        if not texts or sum(text in _screen() for text in texts) < (1 if hinted else max(len(texts) / 2, 3)):
            return None
        return cls() if _countries().covers(sample, hinted) else None
