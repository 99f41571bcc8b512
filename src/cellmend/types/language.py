"""The languages that have an ISO 639-1 code, by their codes and names."""

from dataclasses import dataclass
from functools import cache
from typing import Self

from cellmend.types.named import Named, NamedType, NameList, iso_records, name_key, screened, translated
from cellmend.types.protocol import ColumnSample

HINTS = frozenset({"language", "languages", "lang", "langue", "idioma", "lingua", "sprache", "taal"})
_FORMS = {"alpha-2": "alpha_2", "alpha-3": "alpha_3", "bibliographic": "bibliographic"}


@cache
def _records() -> list[dict[str, str]]:
    return [record for record in iso_records("639-3") if "alpha_2" in record]


@cache
def _without_code() -> frozenset[str]:
    return frozenset(name_key(each["name"]) for each in iso_records("639-3") if "alpha_2" not in each)


@cache
def _screen() -> frozenset[str]:
    return frozenset(each[key].casefold() for each in _records() for key in ("name", *_FORMS.values()) if key in each)


@cache
def _languages() -> NameList:
    from babel import Locale

    cldr, things = Locale("en").languages, []
    for record in _records():
        code, name = record["alpha_2"], record["name"]
        codes = {form: record.get(key, record["alpha_3"]) for form, key in _FORMS.items()}
        things.append(Named(code, [cldr.get(code, name), name, *translated("639-3", name)], codes))
    return NameList.of(things)


@dataclass(frozen=True)
class LanguageType(NamedType):
    """Its forms are "name", "alpha-2", "alpha-3" and "bibliographic" (`ger`). `pt-BR` says more, and is not read.

    >>> [LanguageType().read(text)[0].meaning for text in ("German", "Deutsch", "ger", "deu")]
    ['de', 'de', 'de', 'de']
    """

    name: str = "language"

    @property
    def listing(self) -> NameList:
        return _languages()

    def names_another(self, key: str) -> bool:
        return key in _without_code()

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        texts, hinted = screened(sample), bool(HINTS & sample.name_words)
        if not texts or (not hinted and not {"en", "eng", "english"} & set(texts)):
            return None
        if not hinted and sum(text in _screen() for text in texts) < max(len(texts) / 2, 3):
            return None
        return cls() if _languages().covers(sample, hinted, capitals=False) else None
