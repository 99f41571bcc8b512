"""Cells in the wrong columns and points in the wrong place, beside true rows that are merely unusual."""

import random

from training.mess import MessyTable
from training.mess.entities import filled

PLACES = {
    "Texas": (31, -99, 2.5),
    "Ohio": (40, -83, 1),
    "Brazil": (-12, -50, 7),
    "Kenya": (0.5, 37.5, 2),
    "Australia": (-28, 140, 6),
    "France": (47, 2, 2.5),
    "Germany": (51, 10, 2),
    "Japan": (36, 138, 2),
    "Argentina": (-35, -64, 4),
    "India": (22, 79, 5),
}
LISTS = [
    ["open", "closed", "pending", "held"],
    ["Lyon", "Porto", "Leeds", "Graz", "Turin"],
    ["Oak", "Birch", "Maple", "Scots Pine"],
    ["card", "cash", "transfer"],
]
MASKS = ["202%-0%-1#", "%#.##", "%##", "%", "@@-###", "-%#.####", "user%##@example.org", "1#:%#", "%# Mill Road"]


def _table(names: list[str], dirty: list[list[str]], clean: list[list[str]]) -> MessyTable:
    return MessyTable(*({name: [row[at] for row in rows] for at, name in enumerate(names)} for rows in (dirty, clean)))


def _negated(text: str) -> str:
    return text[1:] if text[0] == "-" else f"-{text}"


def points(rng: random.Random) -> MessyTable:
    places = rng.sample(list(PLACES)[:2] if rng.random() < 0.2 else list(PLACES)[2:], rng.choice([1, 2, 2]))
    spread, rate = rng.choice([1, 1, 0.05]), rng.choice([0, 0.03, 0.1])
    dirty, clean = [], []
    for place in rng.choices(places, k=150):
        north, east, size = PLACES[place]
        lat, lon = (f"{middle + rng.uniform(-size, size) * spread:.4f}" for middle in (north, east))
        typed = rng.choice([[lon, lat], [_negated(lat), lon], [lat, _negated(lon)]])
        dirty.append([place, *(typed if rng.random() < rate else (lat, lon))])
        clean.append([place, lat, lon])
    # True points elsewhere, of which some mirror the table's own.
    north, east, _ = PLACES[places[0]]
    for _ in range(rng.choice([0, 2])):
        lat, lon = rng.choice([(-north, east), (north, -east), (rng.uniform(-60, 60), rng.uniform(-170, 170))])
        row = ["Elsewhere", *(f"{each + rng.uniform(-6, 6):.4f}" for each in (lat, lon))]
        dirty, clean = [*dirty, row], [*clean, row]
    start = rng.choice([0, 0, 1])
    names = ["region", *(["lat", "lon"] if start or rng.random() < 0.7 else ["y", "x"])]
    return _table(names[start:], [row[start:] for row in dirty], [row[start:] for row in clean])


def shifted_rows(rng: random.Random) -> MessyTable:
    kinds = rng.sample([*LISTS, *MASKS, "%##", "%#.##"], rng.randint(4, 8))
    blanks = [rng.choice([0, 0, 0, 0.05, 0.5]) for _ in kinds]
    rate, slip, start = (
        rng.choice([0, 0.02, 0.08]),
        rng.choice(["right", "right", "left", "exchange", "split"]),
        rng.randrange(len(kinds) - 2),
    )
    dirty, clean = [], []
    for number in range(rng.randint(60, 200)):
        cells = [
            rng.choice(kind) if isinstance(kind, list) else filled(rng, kind.replace("@e", "\0")) for kind in kinds
        ]
        cells = [
            "" if rng.random() < blank else cell.replace("\0", "@e") for cell, blank in zip(cells, blanks, strict=True)
        ]
        truth = [*cells, rng.choice(["call back", "12", "see 2021-03-04", "cash"]) if rng.random() < 0.04 else ""]
        if rng.random() < 0.02:  # A true cell of another sort than its column's.
            truth[rng.randrange(len(cells))] = rng.choice(["free", "7", "about 3", "A1"])
        typed, at = list(truth), start if rng.random() < 0.7 else rng.randrange(len(cells) - 1)
        if rng.random() < rate and not truth[-1]:
            if slip == "right":
                typed = [*truth[:at], "", *truth[at:-1]]
            elif slip == "split":
                truth[at] = "Smith, Jones"
                typed = [*truth[:at], "Smith", " Jones", *truth[at + 1 : -1]]
            elif slip == "left":
                truth[at] = ""
                typed = [*truth[:at], *truth[at + 1 :], ""]
            else:
                other = rng.randrange(at + 1, len(cells))
                typed[at], typed[other] = truth[other], truth[at]
        dirty.append([str(1000 + number), *typed])
        clean.append([str(1000 + number), *truth])
    return _table(["id", *(f"field {at}" for at in range(len(kinds))), "note"], dirty, clean)


def addresses(rng: random.Random) -> MessyTable:
    """Some rows have their town and postcode exchanged. Others rightly give the flat before the street."""
    dirty, clean, rate = [], [], rng.choice([0, 0.02, 0.05])
    for _ in range(120):
        lines = [filled(rng, "%# Mill Road"), filled(rng, "Flat %") if rng.random() < 0.3 else ""]
        lines = lines[::-1] if lines[1] and rng.random() < 0.05 else lines
        place = [rng.choice(LISTS[1]), filled(rng, "%####")]
        clean.append([*lines, *place])
        dirty.append([*lines, *(place[::-1] if rng.random() < rate else place)])
    return _table(["line 1", "line 2", "town", "postcode"], dirty, clean)


GENERATORS = (points, shifted_rows, addresses)
