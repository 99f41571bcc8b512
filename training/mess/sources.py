"""Reports from several sources, of which some are careless and some copy, and tables that only share their layout."""

import random
from collections.abc import Callable

from training.mess import MessyTable

_SOURCES = (
    "atlas", "beacon", "cairn", "delta", "ember", "fjord", "grove", "haven", "iris", "juno", "kite", "lumen", "mesa",
    "nova",
)  # fmt: skip
_VALUES: dict[str, Callable[[random.Random], str]] = {
    "opens": lambda rng: f"{rng.randrange(24):02}:{rng.randrange(60):02}",
    "price": lambda rng: f"{rng.uniform(5, 400):.2f}",
    "phone": lambda rng: f"555-{rng.randrange(10_000):04}",
    "founded": lambda rng: str(rng.randrange(1900, 2020)),
}


def _table(rows: list[dict[str, str]]) -> dict[str, list[str]]:
    return {name: [row[name] for row in rows] for name in rows[0]}


def reports(rng: random.Random) -> MessyTable:
    """Careless sources tend to be less complete too. An error is often the same stale value, even without copying."""
    names, things = rng.sample(list(_VALUES), rng.randint(2, 3)), range(rng.randint(25, 45))
    truths, stale = ({(thing, name): _VALUES[name](rng) for thing in things for name in names} for _ in range(2))
    said: list[dict[tuple[int, str], str]] = []
    for _ in range(rng.randint(3, 7)):
        accuracy = rng.choice([rng.uniform(0.85, 1), rng.uniform(0.3, 0.8)])
        blanks, remarks = (rng.choice([0, 0.03, rng.uniform(0, 1 - accuracy)]) for _ in range(2))
        own = {}
        for cell, truth in truths.items():
            wrong = stale[cell] if rng.random() < 0.5 else _VALUES[cell[1]](rng)
            value = truth if rng.random() < accuracy else wrong
            own[cell] = "" if rng.random() < blanks else value + " (est.)" * (rng.random() < remarks)
        said += [own] * rng.choice([1, 1, 1, 2, 4])
    source, coverage = rng.choice(["source", "feed", "site"]), rng.uniform(0.7, 1)
    dirty, clean = [], []
    for site, own in zip(_SOURCES, said, strict=False):
        for thing in (thing for thing in things if rng.random() < coverage):
            row = {source: site, "place": f"P{thing:03}"}
            dirty.append(row | {name: own[thing, name] for name in names})
            clean.append(row | {name: truths[thing, name] for name in names})
    return MessyTable(_table(dirty), _table(clean), rng.sample(range(len(dirty)), rng.choice([0, 0, 5, 20])))


def shop_prices(rng: random.Random) -> MessyTable:
    """Shops of one chain share their prices, and a shop leaves out what it does not stock. Every cell is right."""
    listed = [(_VALUES["price"](rng), str(rng.randrange(100, 900))) for _ in range(rng.randint(25, 45))]
    rows = []
    for chain in range(4):
        own, unstocked = rng.uniform(0, 0.6), rng.choice([0, 0.3])
        offers = [
            (_VALUES["price"](rng), str(rng.randrange(100, 900))) if rng.random() < own else each for each in listed
        ]
        for shop in _SOURCES[3 * chain : 3 * chain + rng.randint(1, 3)]:
            for product, (price, grams) in enumerate(offers):
                price = "" if rng.random() < unstocked else price
                rows.append({"shop": shop, "product": f"P{product:03}", "price": price, "grams": grams})
    return MessyTable(_table(rows), _table(rows), rng.sample(range(len(rows)), rng.choice([0, 0, 5, 20])))


def panel(rng: random.Random) -> MessyTable:
    """Each firm is seen every year, and now and then its details change. Early years lack some. Every cell is right."""
    rows = []
    for firm in range(rng.randint(25, 45)):
        details = {name: _VALUES[name](rng) for name in ("phone", "price")}
        for year in range(2015, 2023):
            details = {name: _VALUES[name](rng) if rng.random() < 0.15 else old for name, old in details.items()}
            rows.append({"firm": f"F{firm:03}", "year": str(year), **details, **({"phone": ""} if year < 2017 else {})})
    return MessyTable(_table(rows), _table(rows), rng.sample(range(len(rows)), rng.choice([0, 0, 5, 20])))


GENERATORS = (reports, shop_prices, panel)
