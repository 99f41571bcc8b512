"""Slips of the fingers and of spelling, for the generators of text."""

import random
import re

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def _beside(rng: random.Random, letter: str) -> str:
    row = next((row for row in _ROWS if letter.lower() in row), "ea")
    at = row.find(letter.lower())
    key = rng.choice(row[max(at - 1, 0) : max(at, 0)] + row[at + 1 : at + 2])
    return key.upper() if letter.isupper() else key


def mistyped(rng: random.Random, text: str) -> str:
    """A text with one slip in one of its longer words, after the initial."""
    if not (words := list(re.finditer(r"[^\W\d_]{4,}", text))):
        return text
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end())
    head, letter, tail = text[:at], text[at], text[at + 1 :]
    vowel = rng.choice("AEIOU" if letter.isupper() else "aeiou")
    return rng.choice(
        [
            head + tail,
            head + tail,
            head + letter * 2 + tail,
            head + _beside(rng, letter) + tail,
            head + letter + _beside(rng, letter) + tail,
            head + (vowel if letter.lower() in "aeiou" else chr(ord(letter) + 1) if "a" <= letter < "z" else "") + tail,
            *[head + tail[0] + letter + tail[1:]] * 2,
        ]
        if tail[:1].isalpha()
        else [head + tail, head + letter * 2 + tail, head + _beside(rng, letter) + tail]
    )
