"""Ways to spoil one value. Each maker draws its habits once, and returns the slip that one column then suffers."""

import re
import string
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

Slip = Callable[[str], str]

PLACEHOLDERS = [
    "N/A",
    "NA",
    "n/a",
    "?",
    "-",
    "--",
    "null",
    "NULL",
    "None",
    "unknown",
    "NaN",
    "0",
    "-1",
    "999",
    "99999",
    "*",
    ".",
]
MARKS = "#*$%&@!?_~^;:.-/+'\"0123456789xzqX"


@dataclass(frozen=True)
class Setting:
    """`habits` repeats its draws in every column of a table, and `rng` does not."""

    values: Sequence[str]
    foreign: Callable[[np.random.Generator], str]
    habits: np.random.Generator
    rng: np.random.Generator


def one(items: Sequence[str], rng: np.random.Generator) -> str:
    return items[int(rng.random() * len(items))]


def _mistype(text: str, weights: Sequence[float], alphabet: str, rng: np.random.Generator) -> str:
    at = int(rng.random() * len(text))
    head, own, tail, new = text[:at], text[at : at + 1], text[at + 1 :], one(alphabet, rng)
    if not alphabet.strip("="):
        new = one(
            string.digits if own.isdigit() else string.ascii_uppercase if own.isupper() else string.ascii_lowercase, rng
        )
    edits = [own + new if rng.random() < 0.5 else new + own, "", new, own * 2]
    kind = rng.choice(5, p=weights)
    return head + (edits[kind] + tail if kind < 4 else tail[:1] + own + tail[1:])


def _typist(habits: np.random.Generator) -> tuple[Sequence[float], str]:
    weights = habits.dirichlet([1.2, 1.2, 0.8, 0.3, 1.0])
    return weights, one([string.ascii_lowercase] * 2 + ["="] * 2 + [string.ascii_letters + string.digits], habits)


def typos(setting: Setting) -> Slip:
    weights, alphabet = _typist(setting.habits)
    return lambda text: _mistype(text, weights, alphabet, setting.rng)


def heavy_typos(setting: Setting) -> Slip:
    (weights, alphabet), share = _typist(setting.habits), setting.habits.uniform(0.05, 0.6)

    def slip(text: str) -> str:
        for _ in range(2 + setting.rng.binomial(min(len(text), 14), share)):
            text = _mistype(text, weights, alphabet, setting.rng)
        return text

    return slip


def repeated_typos(setting: Setting) -> Slip:
    """Each value has one or a few misspellings, which recur."""
    (weights, alphabet), variants = _typist(setting.habits), setting.habits.integers(1, 4)
    return lambda text: _mistype(
        text, weights, alphabet, np.random.default_rng([zlib.crc32(text.encode()), setting.rng.integers(variants)])
    )


def marked(setting: Setting) -> Slip:
    """A character gives way to a mark, at one place or at all."""
    habits = setting.habits if setting.habits.random() < 0.6 else setting.rng
    mark, count = (
        one(MARKS + string.ascii_lowercase, habits) * (1 + (habits.random() < 0.15)),
        habits.choice([-1, -1, 1]),
    )
    target = one(["any", "any", "first", "fixed"], habits)
    victims = [one(one(setting.values, setting.rng) or "e", setting.rng) for _ in range(2)]

    def slip(text: str) -> str:
        if target == "first" or not text:
            return mark + text[1:]
        return text.replace(one(victims if target == "fixed" else text, setting.rng), mark, count)

    return slip


def rewritten(setting: Setting) -> Slip:
    """A piece of text that is common in the column is dropped, doubled, reversed or replaced, as by a bad script."""
    rng, rules = setting.rng, []
    for _ in range(rng.integers(1, 4)):
        text = one(setting.values, rng) or "e"
        at = rng.integers(len(text))
        piece = text[at : at + rng.integers(1, 4)]
        rules.append((piece, one(["", piece * 2, piece[::-1], one(MARKS, rng)], rng)))
    return lambda text: text.replace(*rules[rng.integers(len(rules))])


def affixed(setting: Setting) -> Slip:
    habits = setting.habits
    affix = "".join(one(MARKS[:16], habits) for _ in range(habits.integers(1, 3))) * habits.choice([1, 1, 3])
    affix = one([affix, affix, " " + one(["kg", "USD", "x", "etc."], habits)], habits)
    return (lambda text: text + affix) if habits.random() < 0.75 else (lambda text: affix + text)


def stray_characters(setting: Setting) -> Slip:
    rng = setting.rng

    def slip(text: str) -> str:
        at = rng.integers(len(text) + 1)
        return text[:at] + chr(rng.integers(161, _top) if rng.random() < 0.85 else rng.integers(33, 127)) + text[at:]

    _top = setting.habits.choice([256, 900, 2000])
    return slip


def garbage(setting: Setting) -> Slip:
    rng = setting.rng
    kinds: list[Slip] = [
        lambda text: text[::-1],
        lambda text: "".join(rng.permutation(list(text))),
        lambda text: "".join(c * int(rng.integers(1, 3)) for c in text),
        lambda text: "".join(chr(rng.integers(33, 700)) for _ in range(rng.integers(1, 6))),
        lambda text: "".join(one(string.ascii_lowercase, rng) for _ in range(rng.integers(1, 9))),
        lambda text: text[: max(1, int(len(text) * rng.uniform(0.3, 0.95)))],
        lambda text: setting.foreign(rng),
    ]
    used = setting.habits.choice(len(kinds), setting.habits.integers(1, 4))
    return lambda text: kinds[rng.choice(used)](text)


def blanks(setting: Setting) -> Slip:
    return lambda text: ""


def placeholders(setting: Setting) -> Slip:
    habits = setting.habits
    used = [
        one(PLACEHOLDERS, habits) if habits.random() < 0.7 else setting.foreign(habits)
        for _ in range(habits.integers(1, 6))
    ]
    return lambda text: one(used, setting.rng)


def other_rows(setting: Setting) -> Slip:
    pool = setting.values if setting.habits.random() < 0.6 else sorted(set(setting.values))
    return lambda text: one(pool, setting.rng)


def one_value(setting: Setting) -> Slip:
    """One or a few values spread over other rows, as after a bad fill-down or join."""
    pool = [one(setting.values, setting.rng) for _ in range(setting.habits.choice([1, 1, 2, 4, 8]))]
    return lambda text: one(pool, setting.rng)


def recased(setting: Setting) -> Slip:
    def slip(text: str) -> str:
        return one(
            [text.upper(), text.lower(), text.title(), re.sub(r"[-/ .]", one(["", " ", "-", "_"], setting.rng), text)],
            setting.rng,
        )

    return slip


def wrong_numbers(setting: Setting) -> Slip:
    rng, habits = setting.rng, setting.habits
    numbers = [float(text) for text in setting.values[:300] if is_number(text)]
    spread, size = float(np.std(numbers or [1])) + 1e-9, habits.choice([0.3, 1, 3, 10])
    power, kind = habits.choice([-3, -2, -1, 1, 2, 3]), habits.integers(4)

    def slip(text: str) -> str:
        if not is_number(text):
            return text
        number, decimals = float(text), len(text.partition(".")[2])
        if kind == 0:
            return str(round(number * 10.0**power, 9)) if decimals or power < 0 else str(int(number * 10**power))
        moved = [number + rng.normal() * size * spread, number * np.exp(rng.normal() * min(size, 3)), -number][kind - 1]
        return f"{moved:.{decimals}f}"

    return slip


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text))


# How often a table suffers each.
MAKERS: dict[Callable[[Setting], Slip], float] = {
    typos: 5,
    heavy_typos: 0.8,
    repeated_typos: 1.2,
    marked: 1.6,
    rewritten: 1.1,
    affixed: 0.8,
    stray_characters: 0.8,
    garbage: 0.8,
    blanks: 2.5,
    placeholders: 1.2,
    other_rows: 2.5,
    one_value: 2.6,
    recased: 0.6,
    wrong_numbers: 2.4,
}
