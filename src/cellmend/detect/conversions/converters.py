"""The changes that a conversion can make to a text."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from cellmend.profile.letters import layout
from cellmend.profile.numbers import parse, shifted, written
from cellmend.types.calendar_names import NameStyle, month_number, write_name
from cellmend.wording import quote

TOKEN = re.compile(r"[0-9]+|[^\W\d_]+")

# A text with fewer digits than this is more likely an amount than a code, and its marks and unit have a meaning.
LONG_CODE = 7

_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)*")


class Converter(Protocol):
    """Calling it gives the new text, or None where it does not apply. `str` says what it does."""

    def __call__(self, text: str) -> str | None: ...


@dataclass(frozen=True)
class Map:
    old: str
    new: str

    def __call__(self, text: str) -> str | None:
        return self.new if text == self.old else None

    def __str__(self) -> str:
        return f"write {quote(self.new)} for {quote(self.old)}"


@dataclass(frozen=True)
class Replace:
    old: str
    new: str
    where: str

    def __call__(self, text: str) -> str | None:
        if self.where == "start":
            return self.new + text[len(self.old) :] if text.startswith(self.old) else None
        if self.where == "end":
            return text[: len(text) - len(self.old)] + self.new if text.endswith(self.old) else None
        return text.replace(self.old, self.new)

    def __str__(self) -> str:
        change = (
            f"add {self.new!r}"
            if not self.old
            else f"write {self.new!r} for {self.old!r}"
            if self.new
            else f"drop {self.old!r}"
        )
        return change if self.where == "anywhere" else f"{change} at the {self.where}"


def _capitalised(text: str, shortest: int) -> str:
    """Words with capitals of their own, such as `IT` and `McLean`, keep them unless all of the text is in capitals."""
    words = (text.lower() if text.isupper() else text).split(" ")
    return " ".join(
        word.title() if word.islower() and (len(word) >= shortest or not at) else word for at, word in enumerate(words)
    )


def without_accents(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))


# These guess where the capitals go, so `IT MANAGER` comes out wrong.
CAPITALISING: dict[str, Callable[[str], str]] = {
    "capitalise each long word": lambda text: _capitalised(text, 4),
    "capitalise each word": lambda text: _capitalised(text, 1),
    "capitalise the first word": lambda text: _capitalised(text, len(text) + 1),
}
TIDIES: dict[str, Callable[[str], str]] = {
    "write it in upper case": str.upper,
    "write it in lower case": str.lower,
    **CAPITALISING,
    "drop spare spaces": lambda text: " ".join(text.split()),
    "drop accents": without_accents,
    "drop the characters outside ASCII": lambda text: text.encode("ascii", "ignore").decode(),
    "keep the digits alone": lambda text: digits if len(digits := re.sub(r"\D", "", text)) >= LONG_CODE else text,
    "drop the closing brackets and their text": lambda text: re.sub(r" ?\([^()]*\)$", "", text) or text,
    "put the part after the comma first": lambda text: " ".join(reversed(text.split(", ", 1))),
}


@dataclass(frozen=True)
class Tidy:
    name: str

    def __call__(self, text: str) -> str | None:
        return TIDIES[self.name](text)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class DropWord:
    """Drop the "first" or the "last" word, if it has this layout."""

    which: str
    layout: str

    def __call__(self, text: str) -> str | None:
        word, _, rest = text.partition(" ") if self.which == "first" else text.rpartition(" ")[::-1]
        return rest.rstrip(",") if rest and layout(word) == self.layout else None

    def __str__(self) -> str:
        return f"drop a {self.which} word like {self.layout!r}"


@dataclass(frozen=True)
class Pad:
    width: int

    def __call__(self, text: str) -> str | None:
        return text.zfill(self.width) if text.isdigit() else None

    def __str__(self) -> str:
        return f"pad with zeros to {self.width} digits"


@dataclass(frozen=True)
class KeepNumber:
    """Keep the one number in a text, read with `mark` and times 10 ** `power`. It gets at least `places` decimals.

    This is for what a column's type does not cover: a change of scale, or a number among words. If `around` is given,
    it must be the text around the number.
    """

    mark: str
    power: int
    places: int
    new_mark: str
    around: str | None

    def __call__(self, text: str) -> str | None:
        if self.around not in (None, around_number(text)) or (number := only_number(text, self.mark)) is None:
            return None
        return written(shifted(number, self.power), self.places, self.new_mark)

    def __str__(self) -> str:
        where = f" in {self.around!r}" if self.around not in (None, "#") else ""
        return f"multiply the number{where} by {10.0**self.power:g}" if self.power else f"keep only the number{where}"


def only_number(text: str, mark: str) -> float | None:
    found = _NUMBER.findall(text)
    number = float(parse(found, mark)[0]) if len(found) == 1 else float("nan")
    # Past 14 digits it is an identifier, which arithmetic would round.
    return number if abs(number) < 1e14 else None


def around_number(text: str) -> str:
    """
    >>> around_number("€1.5M")
    '€#M'
    """
    return _NUMBER.sub("#", text)


def _month_name(token: str) -> str | None:
    known = token.isascii() and token.isdigit() and len(token) <= 2 and 1 <= int(token) <= 12
    return write_name(int(token), "month", NameStyle(wide=False)) if known else None


EDITS: dict[str, Callable[[str], str | None]] = {
    "same": lambda token: token,
    "padded": lambda token: token.zfill(2) if token.isdigit() else None,
    "unpadded": lambda token: (token.lstrip("0") or "0") if token.isdigit() else None,
    "last two": lambda token: token[-2:] if token.isdigit() and len(token) > 2 else None,
    "upper": lambda token: token.upper() if token.isalpha() else None,
    "lower": lambda token: token.lower() if token.isalpha() else None,
    "title": lambda token: token.title() if token.isalpha() else None,
    "month name": _month_name,
    "month number": lambda token: str(month_number(token) or "") or None,
}


@dataclass(frozen=True)
class Template:
    """Rebuild a text whose tokens stand between `marks`: each piece is a literal, or a token's place and an edit."""

    marks: tuple[str, ...]
    pieces: tuple[str | tuple[int, str], ...]

    def __call__(self, text: str) -> str | None:
        if tuple(TOKEN.split(text)) != self.marks:
            return None
        tokens = TOKEN.findall(text)
        parts = [piece if isinstance(piece, str) else EDITS[piece[1]](tokens[piece[0]]) for piece in self.pieces]
        return None if None in parts else "".join(map(str, parts))

    def __str__(self) -> str:
        old = "".join(f"{mark}{at}" for at, mark in enumerate(self.marks[:-1], 1)) + self.marks[-1]
        new = "".join(piece if isinstance(piece, str) else str(piece[0] + 1) for piece in self.pieces)
        return f"write its parts {old} as {new}"


@dataclass(frozen=True)
class Punctuate:
    """Write a text's letters and digits into a pattern, in which each stands as `\\0`."""

    pattern: str

    def __call__(self, text: str) -> str | None:
        content = [character for character in text if character.isalnum()]
        if len(content) != self.pattern.count("\0"):
            return None
        return "".join(content.pop(0) if mark == "\0" else mark for mark in self.pattern)

    def __str__(self) -> str:
        return f"write it as {self.pattern.replace(chr(0), '#')!r}"
