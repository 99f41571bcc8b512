"""States and provinces, by their ISO 3166-2 codes and names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from cellmend.types import country
from cellmend.types.named import ABBREVIATION, Named, NamedType, NameList, iso_records, screened, translated
from cellmend.types.protocol import ColumnSample, Parse

HINTS = frozenset(
    {"state", "states", "province", "prov", "territory", "estado", "provincia", "uf", "bundesland", "kanton", "canton"}
)
# Another country's states are read too if the column holds the names of this many. One may be a town's by chance.
FURTHER_NAMES = 2

# Names and customary abbreviations that ISO lacks and that no rule tells from another state's.
_ALIASES = {
    "US-DC": ("Washington DC",),
    "US-VI": ("Virgin Islands", "US Virgin Islands"),
    "CA-PE": ("PEI",),
    "CA-NL": ("Newfoundland",),
    "DE-NW": ("NRW",),
}
_ABBREVIATIONS = {"Ala.": "US-AL", "Miss.": "US-MS"}
_EVERYDAY = ("dc", "pei", "nrw")


@cache
def _countries_by_text() -> dict[str, list[tuple[str, bool]]]:
    """For each name and code in lower case: the countries that have it, and whether at their first level."""
    found = defaultdict(list)
    for record in iso_records("3166-2"):
        place = record["code"][:2], "parent" not in record
        found[record["name"].casefold()].append(place)
        found[record["code"][3:].lower()].append(place)
    return dict(found)


@cache
def _states(countries: tuple[str, ...]) -> NameList:
    things = []
    for record in iso_records("3166-2"):
        if (code := record["code"]).startswith(countries):
            # A name may carry a second one in brackets: "Catalunya [Cataluña]".
            names = [name.strip(" ]") for name in record["name"].split("[")]
            english = [] if code.startswith("US") else translated("3166-2", record["name"], ("en",))
            codes = {"code": code[3:], "iso": code} if code[3:].isalpha() else {"iso": code}
            things.append(Named(code, [*names, *english, *_ALIASES.get(code, ())], codes))
    listing = NameList.of(things, _EVERYDAY)
    for text, code in _ABBREVIATIONS.items():
        if code in listing.things:
            listing.symbols |= dict.fromkeys((text, text.upper(), text.lower()), (Parse(code, ABBREVIATION),))
    return listing


@dataclass(frozen=True)
class StateType(NamedType):
    """The states of some `countries`. Its forms are "name", "code" (`CA`) and "iso" (`US-CA`).

    >>> [StateType().read(text)[0].meaning for text in ("Calif.", "N. Dak.", "ALASKA", "ak")]
    ['US-CA', 'US-ND', 'US-AK', 'US-AK']
    """

    name: str = "state"
    countries: tuple[str, ...] = ("US",)

    @property
    def listing(self) -> NameList:
        return _states(self.countries)

    def read(self, text: str) -> Sequence[Parse]:
        return self.listing.read(text) or self.listing.abbreviated(text)

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        hinted = bool(HINTS & sample.name_words)
        if not (texts := screened(sample)) or (country.HINTS & sample.name_words and not hinted):
            return None
        if max(_votes(texts, hinted).values(), default=0) < (1 if hinted else max(len(texts) / 2, 3)):
            return None
        texts = [text.casefold() for text in sample.texts]
        votes = _votes(texts, hinted)
        # Two-letter codes are shared by many countries, and the United States' are the most used.
        countries = [max(votes, key=lambda each: (votes[each], each == "US", each))]
        first = _states(tuple(countries))
        names = _votes([text for text in texts if len(text) > 3 and not first.read(text)], False)
        countries += sorted(each for each, count in names.items() if count >= FURTHER_NAMES and each not in countries)
        return cls(countries=tuple(countries)) if _states(tuple(countries)).covers(sample, hinted) else None


def _votes(texts: Sequence[str], any_level: bool) -> Counter[str]:
    """How many of some texts each country has. Lower levels are mostly named after towns, so they need a hint."""
    places = (_countries_by_text().get(text, ()) for text in set(texts) if not text.isdigit())
    return Counter(code for each in places for code in {code for code, first in each if first or any_level})
