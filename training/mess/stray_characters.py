"""Codes with a stray character, and codes in which such a character is meant."""

import random
import string

from training.mess import MessyTable

PATTERNS = ("AAA-999999", "A999A", "99-9999-AA", "AA99999999", "9999/99999")


def _codes(rng: random.Random) -> list[str]:
    pattern, kinds = rng.choice(PATTERNS), {"A": string.ascii_uppercase, "9": string.digits}
    codes = ["".join(rng.choice(kinds.get(mark, mark)) for mark in pattern) for _ in range(rng.choice([30, 300]))]
    return rng.choices(codes, k=300)


def _with_character(codes: list[str], characters: str, rng: random.Random, at: int | None = None) -> list[str]:
    rate, places = rng.choice([0.005, 0.02, 0.1]), range(1, len(codes[0]))
    cuts = [(at or rng.choice(places)) if rng.random() < rate else 0 for _ in codes]
    return [
        code[:cut] + rng.choice(characters) + code[cut:] if cut else code for code, cut in zip(codes, cuts, strict=True)
    ]


def mistyped_codes(rng: random.Random) -> MessyTable:
    """One column in five instead has a second family of codes, whose extra character is true."""
    codes = _codes(rng)
    if rng.random() < 0.2:
        meant = _with_character(codes, rng.choice("#*xab"), rng, at=len(codes[0]) - 2)
        return MessyTable({"code": meant}, {"code": meant})
    characters = rng.choice(["#*~^|@!", string.ascii_lowercase])
    return MessyTable({"code": _with_character(codes, characters, rng)}, {"code": codes})


GENERATORS = (mistyped_codes,)
