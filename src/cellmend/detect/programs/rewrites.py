"""Small programs that turn a value into its truth, and how one correction suggests them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from math import isclose
from os.path import commonprefix
from typing import Protocol

from cellmend.detect.verdicts import quote
from cellmend.profile.dates import MONTH_NUMBERS, MONTHS, DateFormat, readings
from cellmend.profile.numbers import decimals, parse

TOKEN = re.compile(r"[0-9]+|[^\W\d_]+")
# Bounds on the search for templates: tokens in a value, and templates from one correction.
MOST_TOKENS, MOST_TEMPLATES = 8, 100

_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)*")


class Rewrite(Protocol):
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


_TIDIES = {
    "write it in upper case": str.upper,
    "write it in lower case": str.lower,
    "capitalise each word": str.title,
    "capitalise it": str.capitalize,
    "drop spare spaces": lambda text: " ".join(text.split()),
    "drop accents": lambda text: "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    ),
    "drop the characters outside ASCII": lambda text: text.encode("ascii", "ignore").decode(),
    "keep the digits alone": lambda text: "".join(filter(str.isdigit, text)) or text,
    "drop the last word": lambda text: text.rpartition(" ")[0].rstrip(",") or text,
    "drop the first word": lambda text: text.partition(" ")[2] or text,
    "drop the closing brackets and their text": lambda text: re.sub(r" ?\([^()]*\)$", "", text) or text,
    "put the part after the comma first": lambda text: " ".join(reversed(text.split(", ", 1))),
}


@dataclass(frozen=True)
class Tidy:
    name: str

    def __call__(self, text: str) -> str | None:
        return _TIDIES[self.name](text)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Pad:
    width: int

    def __call__(self, text: str) -> str | None:
        return text.zfill(self.width) if text.isdigit() else None

    def __str__(self) -> str:
        return f"pad with zeros to {self.width} digits"


@dataclass(frozen=True)
class Number:
    """Keep the one number in a text, read with `mark` and times 10 ** `power`. It gets at least `places` decimals."""

    mark: str
    power: int
    places: int
    new_mark: str

    def __call__(self, text: str) -> str | None:
        number = _only_number(text, self.mark)
        if number is None:
            return None
        number = float(f"{number * 10.0**self.power:.14g}")
        needed = decimals(f"{number:.12f}".rstrip("0")) if abs(number) < 100 else decimals(repr(number).rstrip("0"))
        return f"{number:.{max(needed, self.places)}f}".replace(".", self.new_mark)

    def __str__(self) -> str:
        return f"multiply by {10.0**self.power:g}" if self.power else "keep the plain number"


def _only_number(text: str, mark: str) -> float | None:
    found = _NUMBER.findall(text)
    number = float(parse(found, mark)[0]) if len(found) == 1 else float("nan")
    # Past 14 digits it is an identifier, which arithmetic would round.
    return number if abs(number) < 1e14 else None


@dataclass(frozen=True)
class Redate:
    old: DateFormat
    new: DateFormat

    def __call__(self, text: str) -> str | None:
        return next(
            (self.new.write(day) + time for found, day, time in readings(text) if found.unpadded == self.old), None
        )

    def __str__(self) -> str:
        return "write the date in the other format"


_MONTH_NAMES = {str(number): name[:3].title() for number, name in enumerate(MONTHS, 1)}
_EDITS = {
    "same": lambda token: token,
    "padded": lambda token: token.zfill(2) if token.isdigit() else None,
    "unpadded": lambda token: (token.lstrip("0") or "0") if token.isdigit() else None,
    "last two": lambda token: token[-2:] if token.isdigit() and len(token) > 2 else None,
    "upper": lambda token: token.upper() if token.isalpha() else None,
    "lower": lambda token: token.lower() if token.isalpha() else None,
    "title": lambda token: token.title() if token.isalpha() else None,
    "month name": lambda token: _MONTH_NAMES.get(token.lstrip("0")),
    "month number": lambda token: str(MONTH_NUMBERS.get(token.lower(), "")) or None,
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
        parts = [piece if isinstance(piece, str) else _EDITS[piece[1]](tokens[piece[0]]) for piece in self.pieces]
        return None if None in parts else "".join(parts)  # type: ignore[arg-type]

    def __str__(self) -> str:
        return "rearrange its parts"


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


@dataclass(frozen=True)
class KeepingDate:
    """Another rewrite, except where its result would not be a date in this format."""

    rewrite: Rewrite
    format: DateFormat

    def __call__(self, text: str) -> str | None:
        result = self.rewrite(text)
        return result if result and self.format.read(result) else None

    def __str__(self) -> str:
        return str(self.rewrite)


def suggested_by(value: str, truth: str, dates: DateFormat | None) -> list[Rewrite]:
    """The rewrites that would make this correction, simplest first. `dates` is the column's format, if any."""
    found: list[Rewrite] = [*map(Tidy, _TIDIES), Pad(len(truth)), *_numbers(value, truth), *_replacements(value, truth)]
    found += [Redate(old.unpadded, new) for old, _, _ in readings(value) for new in _formats(truth)]
    if sum(map(str.isdigit, truth)) > len(truth) / 2:
        found.append(Punctuate("".join("\0" if character.isalnum() else character for character in truth)))
    found += _templates(value, truth)
    found = [rewrite for rewrite in found if value and truth and rewrite(value) == truth]
    if dates and dates.read(truth):
        found = [KeepingDate(rewrite, dates) for rewrite in found]
    return [*found, Map(value, truth)]


def _formats(truth: str) -> Iterator[DateFormat]:
    for found, _, _ in readings(truth):
        for padded in (True, False) if found.padded is None else (found.padded,):
            yield DateFormat(found.order, found.separators, found.month, found.long_year, padded)


def _numbers(value: str, truth: str) -> Iterator[Number]:
    new_mark = "," if "," in truth else "."
    (wanted,) = parse([truth], new_mark)
    for mark in ".," if "," in value or new_mark == "," else ".":
        number = _only_number(value, mark)
        for power in range(-6, 7) if number else (0,) if number == 0 else ():
            if isclose((number or 0) * 10.0**power, wanted, rel_tol=1e-9):
                yield from (
                    Number(mark, power, places, new_mark)
                    for places in sorted({0, min(1, decimals(truth, new_mark)), decimals(truth, new_mark)})
                )


def _replacements(value: str, truth: str) -> Iterator[Replace]:
    head = len(commonprefix([value, truth]))
    tail = len(commonprefix([value[head:][::-1], truth[head:][::-1]]))
    old, new = value[head : len(value) - tail], truth[head : len(truth) - tail]
    # Digits are the data, and exchanging some for others is no rule.
    if old and new and any(map(str.isdigit, old + new)):
        return
    if not tail:
        yield Replace(old, new, "end")
    if not head:
        yield Replace(old, new, "start")
    # Widened by what is beside it, the change may be a doubled mark or a whole word.
    left, right = re.search(r"[^\W\d_]*$", value[:head]), re.match(r"[^\W\d_]*", value[len(value) - tail :])
    for before, after in (
        ("", ""),
        (value[max(head - 1, 0) : head], ""),
        (left[0] if left else "", right[0] if right else ""),
    ):
        if before + old + after and (before + after).isalpha() <= (len(before + old + after) > 2):
            yield Replace(before + old + after, before + new + after, "anywhere")
    if value and len(value) == len(truth) and head < len(value):
        yield Replace(value[head], truth[head], "anywhere")
    if head < len(value):
        yield Replace(value[head], "", "anywhere")


def _templates(value: str, truth: str) -> Iterator[Template]:
    tokens, wanted, literals = TOKEN.findall(value), TOKEN.findall(truth), TOKEN.split(truth)
    if not 1 < len(tokens) <= MOST_TOKENS or len(wanted) > MOST_TOKENS or not any(map(str.isdigit, tokens)):
        return
    options: list[list[str | tuple[int, str]]] = [
        [(at, name) for name, edit in _EDITS.items() for at, token in enumerate(tokens) if edit(token) == goal]
        or [goal]
        for goal in wanted
    ]
    # A truth made mostly of literals is another value, and no rearrangement of this one.
    if any(isinstance(each[0], str) and (each[0].isdigit() or len(each[0]) > 3) for each in options):
        return
    fitting = (
        choice
        for choice in islice(product(*options), 50 * MOST_TEMPLATES)
        if len(used := [piece[0] for piece in choice if not isinstance(piece, str)]) == len(set(used)) > 0
    )
    for choice in islice(fitting, MOST_TEMPLATES):
        pieces = [piece for pair in zip(literals, (*choice, ""), strict=True) for piece in pair if piece]
        yield Template(tuple(TOKEN.split(value)), tuple(pieces))
