"""Show a value so that nothing in it hides, and mark the characters in which two values differ."""

import re
import unicodedata
from bisect import bisect, bisect_left
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

LONGEST = 120  # Characters shown of one value.
# Aligning takes time in the product of the lengths, so longer differences are marked whole.
LONGEST_ALIGNED = 2_000
# If less of the shorter value is kept than this, letters agree by chance, and marking the others would be noise.
LEAST_ALIKE = 0.5

SYMBOLS = {" ": "␣", "\xa0": "⍽", "\u202f": "⍽", "\t": "⇥", "\n": "↵", "\r": "␍"}
PADDING = re.compile(r"\A\s+|\s{2,}|\s+\Z")
# Joiners, marks of direction and the tags of flags. Beside Persian letters or emoji they are part of the text.
SHAPING = re.compile("[\u200c-\u200f\u061c\U000e0020-\U000e007f]")
# How `repr` writes those and spaces, in a value that a sentence quotes.
ESCAPE = re.compile(r"\\\\|\\(?:x(a0)|u(200[0-9ac-f]|202f|3000|061c)|U(000e00[2-7][0-9a-f]))")


class TextRun(NamedTuple):
    text: str
    marked: bool


def visible(text: str | None, longest: int = LONGEST) -> str:
    r"""Text cut to length, with signs for padding and for characters that would hide.

    >>> print(visible(" a b\tc\u200b"))
    ␣a b⇥c⟨U+200B⟩
    """
    text = text or ""
    return "".join(_characters(text if len(text) <= longest else text[: longest - 1] + "…"))


def sentence(text: str, longest: int = 400) -> str:
    r"""A reason or a message, with the values that it quotes shown as they are in a cell.

    >>> sentence(repr("10\xa0kg")) == "'10\xa0kg'"
    True
    """
    return visible(ESCAPE.sub(lambda m: chr(int(m[m.lastindex], 16)) if m.lastindex else m[0], text), longest)


def _characters(text: str) -> list[str]:
    """What is shown for each character."""
    shown = list(text)
    for at, character in enumerate(text if not text.isprintable() else ""):
        category, around = unicodedata.category(character), text[max(at - 1, 0) : at] + text[at + 1 : at + 2]
        shaping = SHAPING.match(character) and not around.isascii()
        if category in ("Cc", "Cf", "Cs", "Zl", "Zp") and not shaping:
            shown[at] = _sign(character)
    for padding in PADDING.finditer(text):
        shown[padding.start() : padding.end()] = map(_sign, padding[0])
    return shown


def _sign(character: str) -> str:
    return SYMBOLS.get(character) or f"⟨U+{ord(character):04X}⟩"


def differences(before: str, after: str, context: int) -> tuple[list[TextRun], list[TextRun]]:
    """Both values as runs of text. In long ones, `context` characters are kept on each side of a difference.

    >>> [[run.text for run in side if run.marked] for side in differences("Lyxn ", "Lyon", 10)]
    [['x', '␣'], ['o']]
    """
    shorter, longer = sorted([len(before), len(after)])
    if longer > LONGEST_ALIGNED or Levenshtein.similarity(before, after) < LEAST_ALIKE * shorter:
        return _from_first_difference(before, after, context), _from_first_difference(after, before, context)
    steps = Levenshtein.opcodes(before, after)
    return (
        _runs(before, [(step.src_start, step.src_end, step.tag != "equal") for step in steps], context),
        _runs(after, [(step.dest_start, step.dest_end, step.tag != "equal") for step in steps], context),
    )


def _from_first_difference(text: str, other: str, context: int) -> list[TextRun]:
    same = Prefix.similarity(text, other)
    if same <= context:
        return [TextRun(visible(text), True)]
    return [TextRun("…" + visible(text[same - context : same]), False), TextRun(visible(text[same:]), True)]


def _runs(text: str, spans: list[tuple[int, int, bool]], context: int) -> list[TextRun]:
    characters, room = _characters(text), LONGEST + 2 * context
    runs: list[TextRun] = []
    for at, (start, end, differs) in enumerate(spans):
        if room <= 0:
            return [*runs, TextRun("…", False)]
        part, head, tail = characters[start:end], context * (at > 0), context * (at < len(spans) - 1)
        if differs:  # A difference must be seen, even if it is a space or a joiner.
            ends = (0, len(part) - 1)
            part = [_sign(c) if not c.isprintable() or (c == " " and i in ends) else c for i, c in enumerate(part)]
            part = part if len(part) <= LONGEST else [*part[: LONGEST - 1], "…"]
        elif len(text) > 2 * context and len(part) > head + tail + 1:
            part = [*part[:head], "…", *part[len(part) - tail :]]
        if part:
            runs.append(TextRun("".join(part), differs))
            room -= len(part)
    return runs


def folded(text: str) -> str:
    """Text as a search compares it, without case, accents or special spaces.

    >>> folded("JOSÉ")
    'jose'
    """
    return "".join(c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c)[0] != "M").lower()


def matches(text: str, sought: str, longest: int) -> list[TextRun]:
    """A value as runs, with the first match of the `folded` text `sought` marked and within the `longest` shown.

    >>> matches("San José", "jose", 40)
    [TextRun(text='San ', marked=False), TextRun(text='José', marked=True), TextRun(text='', marked=False)]
    """
    if not sought or (found := folded(text).find(sought)) < 0:
        return [TextRun(visible(text, longest), False)]
    ends = list(accumulate(len(folded(character)) for character in text))
    start = bisect(ends, found)
    end = bisect(ends, ends[min(bisect_left(ends, found + len(sought)), len(ends) - 1)])
    first = 0 if end < longest else max(start - longest // 3, 0)
    last, shown = max(first + longest, end), _characters(text)
    return [
        TextRun("…" * (first > 0) + "".join(shown[first:start]), False),
        TextRun("".join(shown[start:end]), True),
        TextRun("".join(shown[end:last]) + "…" * (last < len(text)), False),
    ]
