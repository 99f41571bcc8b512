"""The rewrites that one correction suggests."""

import re
from collections.abc import Iterator
from itertools import islice, product
from math import isclose

from rapidfuzz.distance import Postfix, Prefix

from cellmend.detect.programs.rewrites import (
    EDITS,
    TIDIES,
    TOKEN,
    KeepingDate,
    Map,
    Number,
    Pad,
    Punctuate,
    Redate,
    Replace,
    Rewrite,
    Template,
    Tidy,
    only_number,
)
from cellmend.profile.dates import DateFormat, readings
from cellmend.profile.numbers import decimals, parse

# Bounds on the search for templates: tokens in a value, and templates from one correction.
MOST_TOKENS, MOST_TEMPLATES = 8, 100


def suggested_by(value: str, truth: str, dates: DateFormat | None) -> list[Rewrite]:
    """The rewrites that would make this correction, simplest first. `dates` is the column's format, if any."""
    found: list[Rewrite] = [*map(Tidy, TIDIES), Pad(len(truth)), *_numbers(value, truth), *_replacements(value, truth)]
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
        number = only_number(value, mark)
        for power in range(-6, 7) if number else (0,) if number == 0 else ():
            if isclose((number or 0) * 10.0**power, wanted, rel_tol=1e-9):
                yield from (
                    Number(mark, power, places, new_mark)
                    for places in sorted({0, min(1, decimals(truth, new_mark)), decimals(truth, new_mark)})
                )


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
