"""What countries, states, currencies and languages share: a reference list of things, each with names and codes."""

import gettext
import json
import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cellmend.types.placeholders import placeholder
from cellmend.types.protocol import ColumnSample, Parse

NAME, ABBREVIATION = "name", "abbreviation"
# Names are also read in these languages. Each adds about a millisecond to a run.
TRANSLATIONS = ("de", "es", "fr", "it", "nl", "pl", "pt", "pt_BR", "sv")
LONGEST_NAME = 60
# The commonest texts of a column, of which one must be on a list before the rest are looked up.
SCREENED_TEXTS = 12
# The share of rows, and the number of different things, that a list must cover: where the column's name hints at it,
# where the column holds names, and where it holds codes alone. Short codes are on many lists by chance.
HINTED, BY_NAMES, BY_CODES = (0.5, 1), (0.75, 3), (0.9, 5)
# An abbreviation with no full stop has at most this many letters. Longer ones are often other names: India, Indiana.
LONGEST_UNDOTTED = 5

_WORDS = re.compile(r"[^\W_]+")
_SAME_WORD = {"the": "", "st": "saint"}
# Marks that join two answers or add a remark, so that the text is more than one name.
REMARK = re.compile(r"[?/;|+*<>=~]")


def words_of(text: str) -> list[str]:
    """Without case, accents and marks.

    >>> words_of("The St. Pierre & Miquélon")
    ['saint', 'pierre', 'and', 'miquelon']
    """
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    words = _WORDS.findall(text.casefold().replace("&", " and "))
    return [kept for word in words if (kept := _SAME_WORD.get(word, word))] if len(words) > 1 else words


def name_key(text: str) -> str:
    """What the spellings of one name share."""
    return "".join(words_of(text))


class Named(NamedTuple):
    """One thing on a list. Its usual English name comes first in `names`, and `codes` are by form."""

    meaning: str
    names: Sequence[str]
    codes: Mapping[str, str]


@dataclass(eq=False)
class NameList:
    """Things by their meaning, and the ways to read each `name_key`.

    `everyday` are the keys of codes that people also write among names, such as USA. `spellings` has the listed text
    of each name's key, and `symbols` the texts that are read exactly as they stand. A table may mean something by
    its choice among the names of a thing that is `renamed`.
    """

    things: dict[str, Named] = field(default_factory=dict)
    parses: dict[str, list[Parse]] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    symbols: dict[str, Sequence[Parse]] = field(default_factory=dict)
    everyday: frozenset[str] = frozenset()
    renamed: frozenset[str] = frozenset()

    @classmethod
    def of(cls, things: Iterable[Named], everyday: Iterable[str] = (), renamed: Iterable[str] = ()) -> "NameList":
        made = cls({thing.meaning: thing for thing in things}, everyday=frozenset(everyday), renamed=frozenset(renamed))
        for thing in made.things.values():
            for form, text in (*thing.codes.items(), *((NAME, name) for name in thing.names)):
                parses = made.parses.setdefault(key := name_key(text), [])
                if all(parse.meaning != thing.meaning for parse in parses):
                    parses.append(Parse(thing.meaning, form))
                    if form == NAME:
                        made.spellings.setdefault(key, text)
        return made

    def read(self, text: str) -> Sequence[Parse]:
        if text in self.symbols:
            return self.symbols[text]
        if len(text) > LONGEST_NAME or REMARK.search(text) or (placeholder(text) and text != "NA"):
            return ()
        return self.parses.get(name_key(text), ())

    def abbreviated(self, text: str) -> list[Parse]:
        """The things whose usual name this shortens, word by word: `Calif.`, `Fla.`, `N. Dak.`."""
        short, dotted = words_of(text), "." in text
        letters = sum(map(len, short))
        if letters < 3 or (letters > LONGEST_UNDOTTED and not dotted and len(short) == 1) or REMARK.search(text):
            return []
        alike = (
            (each, words_of(each.names[0])) for each in self.things.values() if each.names[0][0] == text[0].upper()
        )
        names = [(each, words) for each, words in alike if len(words) == len(short)]
        dropped = 1 if dotted else 3 if letters == LONGEST_UNDOTTED else 2
        names = [(each, words) for each, words in names if sum(map(len, words)) - letters >= dropped]
        found = [each for each, words in names if all(map(str.startswith, words, short))]
        if dotted and not found:
            found = [each for each, words in names if all(map(_contracts, words, short))]
        return [Parse(each.meaning, ABBREVIATION) for each in found]

    def covers(self, sample: ColumnSample, hinted: bool, capitals: bool = True) -> bool:
        """Whether enough of a column is on this list to take it for such things, whose codes may be in `capitals`."""
        read = [
            (parses[0], rows)
            for text, rows in zip(sample.texts, sample.counts, strict=True)
            if (parses := self.read(text))
        ]
        named = {parse.meaning for parse, _ in read if parse.form == NAME}
        # Units and other symbols are two small letters too: mg, ml, kg.
        if not hinted and len(named) < 2 and capitals and not sample.texts[0].isupper():
            return False
        share, things = HINTED if hinted else BY_NAMES if len(named) > 1 else BY_CODES
        return sum(rows for _, rows in read) >= share * sample.rows and len({p.meaning for p, _ in read}) >= things


def _contracts(word: str, short: str) -> bool:
    letters = iter(word)
    ends = word[0] == short[0] and word[-1] == short[-1]
    return word.startswith(short) or (ends and all(letter in letters for letter in short))


@dataclass(frozen=True)
class NamedType:
    """A meaning is a code on the list, and a form is "name" or a kind of code, such as "alpha-2".

    An inferred type has no `form`: a column may rightly call one country `USA` and another `France`.
    """

    form: str | None = None
    name: str = "name"

    @property
    def listing(self) -> NameList:
        raise NotImplementedError

    def read(self, text: str) -> Sequence[Parse]:
        return self.listing.read(text)

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        if (thing := self.listing.things.get(str(meaning))) is None:
            return None
        text = thing.names[0] if form == NAME else thing.codes.get(str(form))
        # Another thing may have the same code or name.
        return text if text and [parse.meaning for parse in self.read(text)] == [meaning] else None

    def names_another(self, key: str) -> bool:
        """Whether a `name_key` is that of a thing of this sort that the list leaves out."""
        return False

    def possible(self, text: str) -> bool:
        """A list lacks regions, former names and double answers, so only a number is impossible."""
        return not text.isdigit()


def screened(sample: ColumnSample) -> list[str]:
    """The commonest texts that could be names or codes, in lower case."""
    texts = (text.casefold() for text in sample.texts[:SCREENED_TEXTS] if 1 < len(text) <= LONGEST_NAME)
    return [text for text in texts if text[0].isalpha() and not any(map(str.isdigit, text))]


@cache
def iso_records(standard: str) -> list[dict[str, str]]:
    """The records of one of pycountry's lists. Its own objects take seven times as long to load."""
    import pycountry

    records: list[dict[str, str]] = json.loads(Path(pycountry.DATABASE_DIR, f"iso{standard}.json").read_bytes())[
        standard
    ]
    return records


@cache
def _catalogues(standard: str, languages: tuple[str, ...]) -> list[gettext.NullTranslations]:
    import pycountry

    return [gettext.translation(f"iso{standard}", pycountry.LOCALES_DIR, [each], fallback=True) for each in languages]


def translated(standard: str, name: str, languages: tuple[str, ...] = TRANSLATIONS) -> list[str]:
    return [catalogue.gettext(name) for catalogue in _catalogues(standard, languages)]
