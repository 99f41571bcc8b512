"""The converters that one correction suggests."""

import re
from collections.abc import Iterator
from itertools import islice, product
from math import isclose

from rapidfuzz.distance import Postfix, Prefix

from cellmend.detect.conversions.converters import (
    EDITS,
    TIDIES,
    TOKEN,
    Converter,
    DropWord,
    KeepNumber,
    Map,
    Pad,
    Punctuate,
    Replace,
    Template,
    Tidy,
    around_number,
    only_number,
)
from cellmend.profile.letters import layout
from cellmend.profile.numbers import decimals, parse

# Bounds on the search for templates: tokens in a value, and templates from one correction.
MOST_TOKENS, MOST_TEMPLATES = 8, 100


def suggested_by(value: str, truth: str) -> list[Converter]:
    """The converters that would make this correction, simplest first."""
    first, last = value.partition(" ")[0], value.rpartition(" ")[2]
    found: list[Converter] = [*map(Tidy, TIDIES), Pad(len(truth)), *_numbers(value, truth)]
    found += [DropWord("last", layout(last)), DropWord("first", layout(first)), *_replacements(value, truth)]
    if sum(map(str.isdigit, truth)) > len(truth) / 2:
        found.append(Punctuate("".join("\0" if character.isalnum() else character for character in truth)))
    found += _templates(value, truth)
    return [*(converter for converter in found if value and truth and converter(value) == truth), Map(value, truth)]


def _numbers(value: str, truth: str) -> Iterator[KeepNumber]:
    new_mark = "," if "," in truth else "."
    (wanted,), shown = parse([truth], new_mark), decimals(truth, new_mark)
    for mark in ".," if "," in value or new_mark == "," else ".":
        number = only_number(value, mark)
        for power in range(-9, 10) if number else (0,) if number == 0 else ():
            if isclose((number or 0) * 10.0**power, wanted, rel_tol=1e-9):
                # A scale belongs to the text around the number: the thousands of `12K` say nothing of `500`.
                arounds = (around_number(value),) if power else (None, around_number(value))
                for around, places in product(arounds, sorted({0, min(1, shown), shown})):
                    yield KeepNumber(mark, power, places, new_mark, around)


def _replacements(value: str, truth: str) -> Iterator[Replace]:
    head = Prefix.similarity(value, truth)
    tail = Postfix.similarity(value[head:], truth[head:])
    old, new = value[head : len(value) - tail], truth[head : len(truth) - tail]
    # A whole value is mapped, not edited. Digits are the data, and exchanging some for others is no rule.
    if old == value or (old and new and any(map(str.isdigit, old + new))):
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
        [(at, name) for name, edit in EDITS.items() for at, token in enumerate(tokens) if edit(token) == goal] or [goal]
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
