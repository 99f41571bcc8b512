"""Candidates that bring an odd value back to its column's pattern."""

from math import asinh
from string import ascii_letters, digits

from cellmend.candidates.query import Proposals, Query
from cellmend.profile.numbers import shifted

# A column has digits, or letters, if they make up this share of its characters. Then none of them is out of place.
USUAL_CLASS = 0.2
# A number is far out if it lies in a tail of this size, and no more of the column is of its magnitude.
TAIL = 0.03
# Slips of scale, as powers of ten: a misplaced decimal mark, per cent, thousands.
SCALES = (1, -1, 2, -2, 3, -3, 6, -6)


def local_edits(query: Query) -> Proposals:
    """Drop the characters that the column does not use, or edit the place where the value is least expected."""
    if not len(query.odd):
        return Proposals.of([])
    (usual, marks), summary = query.column.characters, query.column.summary
    usual = usual.union(digits * (summary["digits"] > USUAL_CLASS), ascii_letters * (summary["letters"] > USUAL_CLASS))
    proposed = []
    for (value, text), at in zip(query.texts(query.odd), query.described.oddest[query.odd].tolist(), strict=True):
        kept = "".join(filter(usual.__contains__, text))
        proposed.append((value, kept))
        if kept != text and len(text) - len(kept) == 1:
            continue
        for place in range(max(at - 1, 0), min(at + 1, len(text))):
            proposed.append((value, text[:place] + text[place + 1 :]))
            proposed.append((value, text[:place] + text[place : place + 2][::-1] + text[place + 2 :]))
        for mark in marks[:2]:
            proposed.append((value, text[:at] + mark + text[at:]))
    return Proposals.of(proposed)


def rescaled_numbers(query: Query) -> Proposals:
    """A far-out number moved by a power of ten, or to the other sign, into the middle of its column."""
    numbers, described = query.column.numbers, query.described
    if not numbers.prevail:
        return Proposals.of([])
    low, middle, high = numbers.quantiles(TAIL, 0.5, 1 - TAIL)
    held = described.numbers[query.rare]
    far = ((held < low) | (held > high)) & (held != 0) & (described.traits["magnitude_share"][query.rare] < TAIL)
    proposed = []
    for value, number in zip(query.rare[far].tolist(), held[far].tolist(), strict=True):
        moved = [shifted(number, scale) for scale in SCALES] + [-number]
        fitting = [other for other in moved if low <= other <= high]
        fitting.sort(key=lambda other: abs(asinh(other) - asinh(middle)))
        proposed += [(value, numbers.write(other)) for other in fitting[:2]]
    return Proposals.of(proposed)


def undone_noise(query: Query) -> Proposals:
    """Undo each of the table's frequent edits, everywhere in the value and at its first place."""
    patterns = query.channel.edit_patterns
    if not patterns:
        return Proposals.of([])
    # A mark that is on many values makes none of them odd, so any rare value is tried. It must then become a known one.
    odd, known = set(query.odd.tolist()), query.column.vocabulary.index
    return Proposals.of(
        (value, undone)
        for value, text in query.texts(query.rare)
        for old, new in patterns
        if new in text
        for count in (-1, 1)
        if (undone := text.replace(new, old, count)) in known or value in odd
    )
