"""Damage that programs do to text: padding, invisible characters, decomposed and garbled accents, and escapes."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from html.entities import html5
from urllib.parse import unquote

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.detect.values.verbatim import holds_source
from cellmend.table import Fix
from cellmend.wording import quote

# Past this share of a column's rows, a way of writing them is the column's own. Higher rewrites more conventions.
HABIT = 0.5
# Longer texts are prose, in which a doubled space may be layout.
LONGEST_NAME = 80
# Each text with a lost character is compared with this many intact ones. More finds rarer originals, and is slower.
ORIGINALS = 2_000

_ASCII_SIGNS = ("\0 ", " \0", "\0\0", "  ", "\n", "\r", "\t", "&", "%", "''", "\\'", "_x000")
_ODD_SPACES = "\xa0\u2000-\u200a\u202f\u205f"
_ZERO_WIDTH = "\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_MARKS = "\u0300-\u036f\u3099\u309a\u1161-\u11c2"
# A byte that opens a UTF-8 sequence and one that continues it, read as Windows-1252 or Mac Roman, or as Windows-1251.
_MOJIBAKE = re.compile("[Â-ð][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|Ã |√[^\0-\x7f]|‚Ä|[ГРС][\x80-\xbfЂ-Џђ-џ]|вЂ")
_ENTITY = re.compile(r"&(?:#\d{2,6}|#[xX][0-9a-fA-F]{2,5}|[A-Za-z]\w{1,9});")
_PERCENT = re.compile(r"%(?:2[0-9A-F]|3[A-F]|40|[C-E][0-9A-F]%[89AB][0-9A-F])", re.IGNORECASE)
_APOSTROPHE = re.compile(r"(?<=[^\W\d_])(?:''|\\')(?=[^\W\d_])")
_SIGNS = re.compile(
    rf"^[\s\0]|[\s\0]$|\s\s|[^\S ]|[{_ZERO_WIDTH}{_MARKS}\ufffd]|_x000D_|''|\\'|&#?\w+;|%\w\w|{_MOJIBAKE.pattern}"
)
_PADDING = re.compile(r"\A(?:[\s\0]|_x000D_)+|(?<![\s\0])(?:[\s\0]|_x000D_)+\Z")
_INVISIBLE = re.compile(f"[{_ZERO_WIDTH}]")
# Right-to-left and Brahmic scripts, Thai, Khmer and emoji are spelt with zero-width characters.
_NEEDS_INVISIBLE = re.compile("[\u0590-\u1cff\u2600-\u27bf\ufb1d-\ufefc\U0001f000-\U0001faff]")
_ODD_SPACE = re.compile(f"[{_ODD_SPACES}]")
# Typesetters bind a number to its unit or its next group, and French binds a word to some punctuation.
_BINDING_SPACE = re.compile(rf"[\d«§][{_ODD_SPACES}]|[{_ODD_SPACES}][:;?!»%]")
# Two spaces after a sentence are a style, and before a digit they align it.
_DOUBLED_SPACE = re.compile(r"(?<=[^\s.!?:]) {2,3}(?=[^\s\d])")
_DECOMPOSED = re.compile(f".[{_MARKS}]+")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


@dataclass(frozen=True)
class TextRepair:
    """One sort of damage. `mend` gives a text without it."""

    mend: Callable[["ColumnText", str], str]
    reason: str
    fix: Fix


@dataclass(frozen=True, eq=False)
class ColumnText:
    """How one column writes its text. Each fact is worked out when a damaged text first needs it."""

    column: ColumnContext

    def usual(self, pattern: re.Pattern[str], among: Sequence[str]) -> bool:
        rows = self.column.counts
        found = [rows[text] for text in among if pattern.search(text)]
        return len(found) > 1 and sum(found) > HABIT * sum(map(rows.__getitem__, among))

    @cached_property
    def spaced(self) -> list[str]:
        return [text for text in self.column.counts if len(text.split(None, 1)) > 1]

    @cached_property
    def odd_spaced(self) -> bool:
        return self.usual(_ODD_SPACE, self.spaced)

    @cached_property
    def double_spaced(self) -> bool:
        return self.usual(_DOUBLED_SPACE, self.spaced)

    @cached_property
    def url_encoded(self) -> bool:
        """Whether it holds slugs or parts of addresses, which have no plain spaces."""
        return len(self.spaced) < sum(bool(_PERCENT.search(text)) for text in self.column.counts)

    @cached_property
    def markup(self) -> bool:
        return any(map(_TAG.search, self.column.counts))

    @cached_property
    def composed(self) -> bool:
        """Whether it has accented letters as one character, and more than a lone text that has them as two."""
        texts = self.column.counts
        mixed = not unicodedata.is_normalized("NFD", "".join(texts))
        return mixed and sum(not unicodedata.is_normalized("NFC", text) for text in texts) > 1

    @cached_property
    def source(self) -> bool:
        return holds_source(self.column)

    @cached_property
    def indented(self) -> bool:
        """Whether leading spaces show levels, as in an outline: in even steps, and one for each value."""
        texts = self.column.counts
        led = [text for text in texts if text.startswith(("  ", "\t")) and text == text.rstrip()]
        levels = {len(text) - len(text.lstrip()) for text in led}
        if len(led) < 2 or len(set(map(len, led))) == 1 or any(level % min(levels) for level in levels):
            return False
        return len(led) < len(texts) and len(led) > 4 * sum(text.lstrip() in texts for text in led)

    @cached_property
    def respaced(self) -> dict[str, str]:
        """By a text's words: the commonest way in which the column spaces them, once padding and doubling are gone."""
        rows: Counter[str] = Counter()
        for text in self.spaced:
            rows[re.sub(" +", " ", text.strip())] += self.column.counts[text]
        tidy = {text.strip() for text in self.spaced} | {_DOUBLED_SPACE.sub(" ", text.strip()) for text in self.spaced}
        ordered = sorted(rows.keys() & tidy, key=lambda text: (rows[text], text.isprintable(), text))
        return {" ".join(text.split()): text for text in ordered}

    def original(self, text: str) -> str | None:
        """The one intact value that a text could have been before it lost some characters."""
        parts = re.split("\ufffd+", text)
        pattern = re.compile("[^\0-\x7f\ufffd]{1,2}".join(map(re.escape, parts)))
        found = list(filter(pattern.fullmatch, self.accented)) if any(map(str.strip, parts)) else []
        return found[0] if len(found) == 1 else None

    @cached_property
    def accented(self) -> list[str]:
        return [text for text in self.column.counts if not text.isascii() and "\ufffd" not in text][:ORIGINALS]


def _decode(_: ColumnText, text: str) -> str:
    if not _MOJIBAKE.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


def _unescape_html(column: ColumnText, text: str) -> str:
    def character(entity: re.Match[str]) -> str:
        return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])

    if not _ENTITY.search(text) or (_ENTITY.fullmatch(text) and text != "&nbsp;") or column.markup:
        return text
    # In an address, `&copy;` may be a parameter.
    new = text.replace("&amp;", "&") if "://" in text else _ENTITY.sub(character, text)
    return text if _TAG.search(new) else new


def _unescape_url(column: ColumnText, text: str) -> str:
    if not _PERCENT.search(text) or re.search(r"[\s/\\=?]|%(?![0-9a-fA-F]{2})|^[\d.,]+%", text):
        return text
    new = unquote(text)
    whole = "\ufffd" not in new and new == new.strip()  # In `save%20` the sign is a percentage's.
    return new if new in column.column.counts or (whole and not column.url_encoded) else text


def _unescape_apostrophes(_: ColumnText, text: str) -> str:
    """A text with other quotes in it may be a literal, in which the escape belongs."""
    return text if "'" in _APOSTROPHE.sub("", text) else _APOSTROPHE.sub("'", text)


def _compose(column: ColumnText, text: str) -> str:
    new = _DECOMPOSED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    if new == text or column.composed:
        return new
    words = set(new.split()) - set(text.split())
    return new if any(words <= set(other.split()) for other in column.column.counts) else text


def _make_visible(column: ColumnText, text: str) -> str:
    if text.isascii():
        return text
    if not _NEEDS_INVISIBLE.search(text):
        text = _INVISIBLE.sub("", text)
    if _ODD_SPACE.search(text.strip()) and not _BINDING_SPACE.search(text.strip()) and not column.odd_spaced:
        text = _ODD_SPACE.sub(" ", text)
    return text.strip("\ufeff\u200b")


def _trim(column: ColumnText, text: str) -> str:
    return text.rstrip() if text.startswith(("  ", "\t")) and column.indented else _PADDING.sub("", text)


def _respace(column: ColumnText, text: str) -> str:
    if text != text.strip() or ((plain := " ".join(text.split())) == text and text.isascii()):
        return text
    twin = column.respaced.get(plain)
    if twin is not None and twin.replace("\u3000", " ") == plain:
        return twin
    if len(text) > LONGEST_NAME or "\n" in text or not _DOUBLED_SPACE.search(text) or column.double_spaced:
        return text
    return _DOUBLED_SPACE.sub(" ", text)


_SPACES = Fix("spaces", "Remove stray spaces from")
_ESCAPES = Fix("escapes", "Decode the escaped characters of")
_LITERAL = (_SPACES, _ESCAPES)  # In source code, these are meant.
# In the order in which they are undone. A text with several belongs to the fix of the first.
_REPAIRS = {
    "garbled": TextRepair(_decode, "it is UTF-8 read in another encoding", Fix("encoding", "Mend the accents of")),
    "entity": TextRepair(_unescape_html, "it holds an HTML entity", _ESCAPES),
    "percent": TextRepair(_unescape_url, "it holds a URL escape", _ESCAPES),
    "apostrophe": TextRepair(_unescape_apostrophes, "an apostrophe is escaped, as in an SQL literal", _ESCAPES),
    "decomposed": TextRepair(
        _compose, "an accent is stored apart from its letter", Fix("accents", "Compose the accents of")
    ),
    "invisible": TextRepair(
        _make_visible, "it holds an invisible character", Fix("invisible", "Remove invisible characters from")
    ),
    "padding": TextRepair(_trim, "it has spaces or line breaks around it", _SPACES),
    "spacing": TextRepair(_respace, "its words are spaced unlike others here", _SPACES),
}  # fmt: skip


def _signal(column: ColumnText, text: str) -> Signal | None:
    found: list[str] = []
    new, before = text, None
    while new != before:  # Text may have been escaped or decoded wrongly more than once.
        before = new
        for name, repair in _REPAIRS.items():
            if (mended := repair.mend(column, new)) != new and not (repair.fix in _LITERAL and column.source):
                found.append(name)
                new = mended
    if "\ufffd" in new and (original := column.original(new)):
        reason = f"a character was lost in decoding, and only {quote(original)} fits the rest"
        return Signal("format", reason, original, "correction", Fix("lost-characters", "Restore"), "restored")
    if not found:
        reason = "it holds the mark that stands for a character lost in decoding"
        return Signal("format", reason, evidence="lost") if "\ufffd" in text else None
    reason = "; ".join(_REPAIRS[name].reason for name in dict.fromkeys(found))
    return Signal("format", reason, new, "respelling", _REPAIRS[found[0]].fix, found[0])


def _signals(column: ColumnText, texts: Sequence[str]) -> dict[str, Signal]:
    joined = "\0".join(["", *texts, ""])
    if joined.isascii() and not any(sign in joined for sign in _ASCII_SIGNS):
        return {}
    # A plain space is the odd one where the column has ideographic spaces.
    suspects = texts if "\u3000" in joined else filter(_SIGNS.search, texts)
    return {text: signal for text in suspects if (signal := _signal(column, text))}


class Text:
    name = "text"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            yield ValueCheck(column.position, partial(_signals, ColumnText(column)))
