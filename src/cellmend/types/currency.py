"""Currencies, by their ISO 4217 codes, their names and their signs."""

from dataclasses import dataclass
from functools import cache
from typing import Self

from cellmend.types.named import Named, NamedType, NameList, iso_records, screened, translated
from cellmend.types.protocol import ColumnSample, Parse

HINTS = frozenset({"currency", "ccy", "curr", "devise", "moneda", "moeda", "valuta", "währung", "waehrung"})
# Many currencies use each of these signs at home, so they are read as any that has it in its own.
_SHARED_SIGNS = ("$", "¥")
# Exchanges quote prices in pence and cents under these.
_HUNDREDTHS = ("GBp", "USd", "EUr", "ZAr", "ILs", "AUd", "CAd")


@cache
def _screen() -> frozenset[str]:
    return frozenset(text.casefold() for each in iso_records("4217") for text in (each["alpha_3"], each["name"]))


@cache
def _currencies() -> NameList:
    from babel.numbers import get_currency_name, get_currency_symbol

    things = []
    for record in iso_records("4217"):
        code, name = record["alpha_3"], record["name"]
        cldr = [get_currency_name(code, count, "en") for count in (None, 2)]
        names = [each for each in (*cldr, name, *translated("4217", name)) if each != code]
        things.append(Named(code, names, {"code": code}))
    listing = NameList.of(things)
    signs = {code: get_currency_symbol(code, "en") for code in listing.things}
    for code, sign in signs.items():
        for each in {sign, *(shared for shared in _SHARED_SIGNS if shared in sign)} - {code}:
            listing.symbols[each] = [*listing.symbols.get(each, ()), Parse(code, "sign")]
    listing.symbols["US$"] = [Parse("USD", "sign")]
    listing.symbols |= dict.fromkeys(_HUNDREDTHS, ())
    return listing


@dataclass(frozen=True)
class CurrencyType(NamedType):
    """Its forms are "name" and "code".

    >>> [CurrencyType().read(text)[0].meaning for text in ("€", "Swiss francs", "usd")]
    ['EUR', 'CHF', 'USD']
    """

    name: str = "currency"

    @property
    def listing(self) -> NameList:
        return _currencies()

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        texts, hinted = screened(sample), bool(HINTS & sample.name_words)
        found = {text for text in texts if text in _screen()}
        if len(found) < (1 if hinted else max(len(texts) / 3, 2)):
            return None
        # Few words are currency codes by chance, so two of them say as much as a hint.
        return cls() if _currencies().covers(sample, True) else None
