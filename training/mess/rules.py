"""Tables with their user's rules. Most breaks are errors, in any of a rule's cells, and some are true."""

import random
from datetime import date, timedelta

from training.mess import MessyTable

_TOWNS = ("Ashford", "Brixham", "Carlisle", "Dorking", "Elgin", "Falkirk", "Goole", "Hexham", "Ilkley", "Jarrow")
_STATUSES = ("open", "closed", "on hold", "cancelled")
_RULES = ("depot -> town", "id unique", "age >= 0", "start <= end", 'status in (open, closed, "on hold", cancelled)')


def _mistyped(text: str, rng: random.Random) -> str:
    at = rng.randrange(len(text) - 1)
    return rng.choice([text[:at] + text[at + 1 :], text[:at] + text[at + 1] + text[at] + text[at + 2 :], text.upper()])


def tickets(rng: random.Random) -> MessyTable:
    """A depot may really serve a second town, and the list of statuses may lack a rare one."""
    rows, depots = rng.randint(100, 250), rng.choice([6, 12, 40, 70])
    towns = {f"D{100 + 7 * depot}": rng.choice(_TOWNS) for depot in range(depots)}
    starts = [date(2023, 1, 1) + timedelta(rng.randrange(500)) for _ in range(rows)]
    clean = {
        "id": [f"T{number}" for number in rng.sample(range(10_000, 99_999), rows)],
        "depot": rng.choices(list(towns), k=rows),
        "age": [str(rng.randrange(18, 80)) for _ in starts],
        "start": list(map(str, starts)),
        "end": [str(start + timedelta(rng.randrange(30))) for start in starts],
        "status": rng.choices(_STATUSES, k=rows),
    }
    agents = [f"{town} {desk}" for town in _TOWNS for desk in ("north", "south", "harbour", "market", "station")]
    clean["agent"] = rng.choices(agents, k=rows)
    clean["town"] = [towns[depot] for depot in clean["depot"]]
    for name, exceptions in (("town", _TOWNS), ("status", ("reopened", "opened", "merged"))):
        if rng.random() < 0.2:
            clean[name][rng.randrange(rows)] = rng.choice(exceptions)
    dirty = {name: list(cells) for name, cells in clean.items()}
    for row in rng.sample(range(1, rows), rng.randint(6, 16)):
        name = rng.choice([*clean, "town", "end", "status"])
        if name == "age":
            dirty[name][row] = rng.choice([f"-{clean[name][row]}", "-1", "n/a"])
        elif name in ("status", "agent") or (name == "town" and rng.random() < 0.5):
            dirty[name][row] = _mistyped(clean[name][row], rng)
        else:  # A cell is copied from another row, more often from an earlier one.
            dirty[name][row] = clean[name][rng.randrange(rng.choice([row, rows]))]
    return MessyTable(dirty, clean, rules=(*_RULES, f"agent in ({', '.join(agents)})"))


def payroll(rng: random.Random) -> MessyTable:
    """Tax rises with pay, and a grade has one band and one manager. Worked-out columns go wrong more than others."""
    grades = rng.choices(range(rng.choice([5, 15, 40])), k=rng.randint(100, 250))
    pays = [rng.randrange(20_000, 90_000) for _ in grades]
    clean = {
        "pay": list(map(str, pays)),
        "tax": [str(pay // 5) for pay in pays],
        "grade": [f"G{grade}" for grade in grades],
        "band": [f"band {grade // 2}" for grade in grades],
        "manager": [_TOWNS[grade % len(_TOWNS)] for grade in grades],
    }
    dirty = {name: list(cells) for name, cells in clean.items()}
    for row in rng.sample(range(len(pays)), rng.randint(2, 8)):
        name = rng.choice([*clean, "tax", "tax"])
        dirty[name][row] = rng.choice(clean[name])
    return MessyTable(dirty, clean, rules=("grade -> band, manager", "t1&t2&GT(t1.pay,t2.pay)&LT(t1.tax,t2.tax)"))


GENERATORS = (tickets, payroll)
