"""Generated tables for the engine's tests, and the means to judge them."""

import random

import polars as pl

import cellmend

CITIES = {
    "35233": "Birmingham",
    "37902": "Knoxville",
    "53703": "Madison",
    "59801": "Missoula",
    "87102": "Albuquerque",
    "95814": "Sacramento",
}


def shipments(rows=400, seed=0):
    rng = random.Random(seed)
    codes = [rng.choice(list(CITIES)) for _ in range(rows)]
    return {
        "zip": codes,
        "city": [CITIES[code] for code in codes],
        "status": [rng.choice(["packed", "shipped", "returned"]) for _ in codes],
        "weight": [f"{rng.gauss(40, 6):.1f}" for _ in codes],
    }


def beside(values, seed=0):
    """A table whose column `x` holds the values, beside one that has nothing to do with it."""
    rng = random.Random(seed)
    return {"x": list(values), "other": [rng.choice(["north", "south"]) for _ in values]}


def drawn(choices, rows=300, seed=0):
    rng = random.Random(seed)
    return [rng.choice(choices) for _ in range(rows)]


def findings(columns, labels=None, **options):
    """The findings of a table, by (row, column)."""
    found = cellmend.clean(pl.DataFrame(columns), labels=labels, **options).findings
    return {(each["row"], each["column"]): each for each in found.iter_rows(named=True)}


def last(values, labels=None):
    """The finding for the last of some values, or None."""
    return findings(beside(values), labels).get((len(values) - 1, "x"))


def changes(columns, labels=None, **options):
    return {cell: each["suggestion"] for cell, each in findings(columns, labels, **options).items() if each["applied"]}
