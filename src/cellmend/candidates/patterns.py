"""Candidates that bring an odd value back to its column's pattern."""

from collections import Counter

import numpy as np

from cellmend.candidates.query import Proposals, Query

# A character is the column's own if it is in this share of its distinct values, weighted as in the trigram model.
USUAL_SHARE = 0.03
SURVEYED_VALUES = 400
# Slips of scale, as powers of ten: a misplaced decimal mark, per cent, thousands.
SCALES = (1, -1, 2, -2, 3, -3, 6, -6)


def local_edits(query: Query) -> Proposals:
    """Drop the characters that the column does not use, or edit the place where the value is least expected."""
    if not len(query.odd):
        return Proposals.of([])
    known = query.column.known
    step = 1 + len(known.texts) // SURVEYED_VALUES
    surveyed = known.texts[: SURVEYED_VALUES // 4] + known.texts[::step]
    uses = Counter(character for text in surveyed for character in set(text))
    usual = {character for character, count in uses.items() if count > USUAL_SHARE * len(surveyed)}
    usual |= set("".join(known.texts[: min(int((known.counts > 0.05 * query.column.size).sum()), 20)]))
    summary = query.column.summary
    usual |= set("0123456789") if summary["digits"] > 0.2 else set()
    letters = summary["letters"] > 0.2
    marks = [character for character, _ in uses.most_common() if character in usual and not character.isalnum()][:2]

    proposed = []
    for (value, text), at in zip(query.texts(query.odd), query.described.oddest[query.odd].tolist(), strict=True):
        kept = "".join([c for c in text if c in usual or (letters and c.isascii() and c.isalpha())])
        proposed.append((value, kept))
        if kept != text and len(text) - len(kept) == 1:
            continue
        for place in range(max(at - 1, 0), min(at + 1, len(text))):
            proposed.append((value, text[:place] + text[place + 1 :]))
            proposed.append((value, text[:place] + text[place : place + 2][::-1] + text[place + 2 :]))
        for mark in marks:
            proposed.append((value, text[:at] + mark + text[at:]))
    return Proposals.of(proposed)


def rescaled_numbers(query: Query) -> Proposals:
    """A far-out number moved by a power of ten, or to the other sign, into the middle of its column."""
    numbers, described = query.column.numbers, query.described
    if numbers.share < 0.5:
        return Proposals.of([])
    low, middle, high = numbers.quantiles(0.03, 0.5, 0.97)
    held = described.numbers[query.rare]
    far = ((held < low) | (held > high)) & (held != 0) & (described.traits["magnitude_share"][query.rare] < 0.03)
    proposed = []
    for value, number in zip(query.rare[far].tolist(), held[far].tolist(), strict=True):
        moved = [float(f"{number * 10.0**scale:.14g}") for scale in SCALES] + [-number]
        fitting = [other for other in moved if low <= other <= high]
        fitting.sort(key=lambda other: abs(np.arcsinh(other) - np.arcsinh(middle)))
        proposed += [(value, numbers.write(other)) for other in fitting[:2]]
    return Proposals.of(proposed)


def undone_noise(query: Query) -> Proposals:
    """Undo each of the table's habitual edits, everywhere in the value and at its first place."""
    habits = query.channel.habits()
    # A mark that is on many values no longer makes any of them odd.
    return Proposals.of(
        (value, text.replace(new, old, count))
        for value, text in (query.texts(query.rare if query.channel.marked else query.odd) if habits else ())
        for old, new in habits
        if new in text
        for count in (-1, 1)
    )
