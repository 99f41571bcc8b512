"""Cells that hold lists, and columns that have a list of allowed values."""

import json
import random

from training.mess import MessyTable
from training.mess.clusters import RELATIVES, TITLES
from training.mess.typing_slips import mistyped
from training.mess.vocabulary import CATEGORIES, names, skewed

ROWS = 200


def _varied(rng: random.Random, text: str) -> str:
    initials = "".join(word[0] for word in text.split()).upper()
    variants = [mistyped(rng, text), mistyped(rng, text), text.upper(), text.lower(), f"{text}s", f"The {text}"]
    return rng.choice([*variants, mistyped(rng, mistyped(rng, text)), initials if len(initials) > 2 else text + "."])


def tag_lists(rng: random.Random) -> MessyTable:
    family, separator = rng.choice(RELATIVES[:5]), rng.choice([",", ", ", "; ", "|", " / ", None])
    tags = rng.choice([rng.choice(CATEGORIES), rng.choice(CATEGORIES), names(rng, 9, "city", "last_name"), family[::2]])
    dirty, clean = [], []
    for _ in range(ROWS):
        items = rng.sample(tags, rng.randint(1, 4))
        if tags == family[::2] and rng.random() < 0.02:
            items[0] = rng.choice(family[1::2])
        typed = [_varied(rng, item) if rng.random() < 0.02 else item for item in items]
        clean.append(separator.join(items) if separator else json.dumps(items, ensure_ascii=False))
        if separator is None:
            dirty.append(json.dumps(typed, ensure_ascii=False))
        else:
            dirty.append((separator if rng.random() < 0.97 else f" {separator.strip()}").join(typed))
    return MessyTable({"tags": dirty}, {"tags": clean})


def listed(rng: random.Random) -> MessyTable:
    """Up to most of the cells break the list. Some are other things, whose entry nobody can tell from their text."""
    family, dirty, clean = rng.choice(RELATIVES), {}, {}
    references = {
        "kind": rng.choice([*CATEGORIES, rng.sample(TITLES, 8)]),
        "name": names(rng, 30),
        "thing": family[::2],
    }
    for name, entries in references.items():
        share, clean[name] = rng.choice([0.05, 0.3, 0.7]), skewed(rng, entries, ROWS // 2)
        others = family[1::2] if name == "thing" else names(rng, 5)
        dirty[name] = [
            text if rng.random() > share else _varied(rng, text) if rng.random() < 0.95 else rng.choice(others)
            for text in clean[name]
        ]
    return MessyTable(dirty, clean, references=references)


GENERATORS = [tag_lists, listed]
