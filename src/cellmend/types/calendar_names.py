"""The names of months and weekdays in the languages that tables are often in, from CLDR by way of babel."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal, NamedTuple

ENGLISH = "en"
# Each language that is loaded costs a few milliseconds, once a column holds words that may be such names.
_OTHERS = "de fr es it pt nl sv da nb fi pl cs tr ru uk ro hu el id"
LANGUAGES = (ENGLISH, *_OTHERS.split())
SHORTEST_ABBREVIATION = 3
# How every name begins, so that other words are ruled out without loading any language. A test checks it against babel.
_STARTS = """
    abr ago agu aoû apr ara aug avr ağu bře cmt cs csü cum cze czw dec des dez di dic die dim din do dom don dub dum
    déc eki elo ene eyl feb fev fr fre fri fév gen gio giu gru h haz hei hel huh hét ian iul iun jan jeu joi jou jue
    jui jul jum jun júl jún k kam kas ke ked kes kvě kwi la lau led lip lis lok lug lun lut lör lør ma maa mag mai maj
    man mar may mei mer mi mie min mit mié mo mon mrt máj már mär mån ne ned nie nis noi nov oca oct okt ons ott out p
    paz paź pe per pią po pon pro pt pzt pá pát pén qua qui rab sa sab sal sam sat seg sel sen sep set sex sie so sob
    son srp st sty stř su sun syy sze szo sáb sâm sön søn tam tem ter thu ti tii tir tis to tor tou tue v vas ven vie
    vin vr vri wed wo woe wrz wt wto za zat zo zon zář ápr çar úno út úte čer čt čtv čvc čvn říj śr śro şub απρ αυγ
    αύγ δεκ δευ ιαν ιου ιού κυρ μάι μάρ μαΐ μαρ νοέ νοε οκτ πέμ παρ σάβ σεπ τετ τρί φεβ авг апр бер вер вос вс вт вто
    вів гру дек жов июл июн кві лип лис лют май мар мая нд нед ноя окт пʼя пн пон пт пят сб сен сер ср сре суб січ тра
    фев чер чет чт янв
"""
STARTS = frozenset(_STARTS.split())

Period = Literal["month", "weekday"]


class NameStyle(NamedTuple):
    """`context` tells a name within a date ("format") from one that stands alone: they differ in some languages."""

    language: str = ENGLISH
    wide: bool = True
    case: Literal["title", "lower", "upper"] = "title"
    dot: bool = False
    context: Literal["format", "stand-alone"] = "format"


@cache
def _names(period: Period, language: str, wide: bool, context: str) -> dict[int, str]:
    """From 1, which is January or Monday."""
    from babel import Locale

    locale = Locale(language)
    names = (locale.months if period == "month" else locale.days)[context]["wide" if wide else "abbreviated"]
    return {number + (period == "weekday"): name for number, name in names.items()}


@cache
def _index(period: Period, language: str) -> dict[str, list[tuple[int, NameStyle]]]:
    found: dict[str, list[tuple[int, NameStyle]]] = {}
    for style in (
        NameStyle(language, wide, context=each) for each in ("format", "stand-alone") for wide in (False, True)
    ):
        for number, name in _names(period, language, style.wide, style.context).items():
            found.setdefault(name.rstrip(".").lower(), []).append((number, style))
    wide = _names(period, language, True, "format")
    for number, name in wide.items():
        for start in (name[:length].lower() for length in range(SHORTEST_ABBREVIATION, min(len(name), 6))):
            if sum(other.lower().startswith(start) for other in wide.values()) == 1:
                found.setdefault(start, [(number, NameStyle(language, False))])
    return found


@lru_cache(maxsize=5_000)
def read_name(word: str, period: Period, language: str) -> tuple[tuple[int, NameStyle], ...]:
    """The number of a month or weekday, with each style that the word could be in.

    >>> read_name("SEPT.", "month", "en")[0], read_name("mardi", "weekday", "fr")[0][0]
    ((9, NameStyle(language='en', wide=False, case='upper', dot=True, context='format')), 2)
    """
    if (key := word.removesuffix(".").lower())[:SHORTEST_ABBREVIATION] not in STARTS or " " in key:
        return ()
    case: Literal["title", "lower", "upper"] = "upper" if word.isupper() else "lower" if word.islower() else "title"
    found = _index(period, language).get(key, ())
    styled = [(number, style._replace(case=case, dot=word.endswith("."))) for number, style in found]
    # A name that is not shortened, such as May, has no dot among abbreviations that have one.
    whole = any(style.wide for _, style in styled)
    return (*styled, *((number, style._replace(dot=True)) for number, style in styled if whole and not style.wide))


def read_names(word: str, period: Period, languages: Iterable[str] = LANGUAGES) -> list[tuple[int, NameStyle]]:
    return [each for language in languages for each in read_name(word, period, language)]


def write_name(number: int, period: Period, style: NameStyle) -> str:
    name = _names(period, style.language, style.wide, style.context)[number].rstrip(".")
    shortened = name != _names(period, style.language, True, style.context)[number]
    name = {"title": name.capitalize(), "lower": name.lower(), "upper": name.upper()}[style.case]
    return name + "." * (style.dot and shortened)


def month_number(word: str) -> int | None:
    """The month that an English name or abbreviation stands for."""
    return next((number for number, _ in read_name(word, "month", ENGLISH)), None) if word.isalpha() else None
