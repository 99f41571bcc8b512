"""Placeholders that stand for a blank, and the same texts where they mean something."""

import random
from datetime import date, timedelta

from training.mess import MessyTable
from training.mess.vocabulary import CATEGORIES, names, skewed

PRINTED = ["NULL", "<Null>", "\\N", "#N/A", "(null)", "null"]
TYPED = ["n/a", "N/A", "NA", "-", "--", "?", "n.a.", "NaN", ".", "no data"]
ROWS = 120


def _columns(rng: random.Random) -> dict[str, list[str]]:
    return {
        "amount": [f"{rng.gauss(60, 8):.1f}" for _ in range(ROWS)],
        "day": [str(date(2019, 1, 1) + timedelta(rng.randrange(1500))) for _ in range(ROWS)],
        "name": rng.choices(names(rng, ROWS), k=ROWS),
        "category": skewed(rng, rng.choice(CATEGORIES), ROWS),
    }


def _holed(rng: random.Random, marks: dict[str, list[str]], meant: bool = False) -> MessyTable:
    dirty, clean = _columns(rng), {}
    for name, cells in dirty.items():
        clean[name] = list(cells)
        for row in rng.sample(range(ROWS), rng.choice([3, 10, 25])) if name in marks else ():
            cells[row] = rng.choice(marks[name])
            clean[name][row] = cells[row] if meant else ""
    return MessyTable(dirty, clean)


def exported(rng: random.Random) -> MessyTable:
    return _holed(rng, dict.fromkeys(("amount", "day", "name", "category"), rng.sample(PRINTED, 1)))


def typed_by_many(rng: random.Random) -> MessyTable:
    return _holed(rng, {name: rng.sample(TYPED, rng.randint(3, 6)) for name in ("amount", "day", "name", "category")})


def typed_by_one(rng: random.Random) -> MessyTable:
    return _holed(rng, {name: rng.sample(TYPED, 1) for name in ("amount", "day", "name")})


def deliberate(rng: random.Random) -> MessyTable:
    """A dash for zero, "N/A" for a question that does not apply, and dates and numbers that are codes."""
    marks = {
        "amount": rng.choice([["-"], ["-", "n/a"], ["0"], ["none"], ["<5"]]),
        "day": rng.choice([["N/A"], ["9999-12-31"], ["TBD"], ["ongoing"]]),
        "name": rng.choice([["N/A"], ["Null", "Nan"], ["Unknown"]]),
        "category": rng.choice([["N/A"], ["None"], ["Unknown", "N/A"], ["-"]]),
    }
    return _holed(rng, marks, meant=True)


def sentinels(rng: random.Random) -> MessyTable:
    days = ["1899-12-30", "1900-01-01", "1970-01-01", "0000-00-00", "0001-01-01"]
    return _holed(rng, {"amount": [rng.choice(["-999", "9999", "-9999.0", "99999"])], "day": [rng.choice(days)]})


GENERATORS = [exported, typed_by_many, typed_by_one, deliberate, sentinels]
