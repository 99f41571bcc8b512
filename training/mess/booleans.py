"""Columns of yes and no in several spellings, and codes that look like them."""

import random

from training.mess import MessyTable

PAIRS = [("Yes", "No"), ("yes", "no"), ("Y", "N"), ("TRUE", "FALSE"), ("true", "false"), ("1", "0"), ("Ja", "Nein")]


def spellings(rng: random.Random) -> MessyTable:
    """From a few stray spellings to nearly half of the column. Sometimes the user asks for another pair."""
    usual, *others = rng.sample(PAIRS, rng.randint(2, 5))
    rate, yes = rng.choice((0.02, 0.1, 0.3, 0.42, 0.55 if len(others) > 2 else 0.2)), rng.uniform(0.15, 0.85)
    answers = [rng.random() > yes for _ in range(rng.randint(60, 300))]
    dirty = [(rng.choice(others) if rng.random() < rate else usual)[answer] for answer in answers]
    checked = rng.sample(range(len(dirty)), rng.choice((0, 0, 2, 10)))
    wanted = rng.choice((usual, PAIRS[3])) if checked else usual
    return MessyTable({"answer": dirty}, {"answer": [wanted[answer] for answer in answers]}, checked)


def merged_sources(rng: random.Random) -> MessyTable:
    """Several files were joined, and none has half of the rows. The largest sets the form."""
    sources = rng.sample([PAIRS[0], PAIRS[1], PAIRS[3], PAIRS[4], PAIRS[6]], 3)
    sizes = (rng.randint(70, 90), rng.randint(50, 65), rng.randint(45, 60))
    cells = [(pair, rng.random() < 0.5) for pair, size in zip(sources, sizes, strict=True) for _ in range(size)]
    dirty, clean = [pair[answer] for pair, answer in cells], [sources[0][answer] for _, answer in cells]
    return MessyTable({"answer": dirty}, {"answer": clean})


def lookalikes(rng: random.Random) -> MessyTable:
    texts = rng.choice(("Y N T U", "Y N F", "0 1 2 No", "F M T", "N S Y", "Yes No Maybe 1 2 3", "T F N P")).split()
    column = rng.choices(texts, [30, 20, *[1] * (len(texts) - 2)], k=200)
    return MessyTable({"status": column}, {"status": column})


GENERATORS = (spellings, merged_sources, lookalikes)
