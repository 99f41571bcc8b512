"""Tables whose columns follow from each other, with slips that break the link and true exceptions that do too."""

import random
from collections.abc import Callable
from datetime import datetime, timedelta

from training.mess import MessyTable

Columns = dict[str, list[str]]


def _mistyped(text: str, rng: random.Random) -> str:
    """A number after one of the slips that people make in typing it."""
    digits = [at for at, character in enumerate(text) if character.isdigit()]
    at, places = rng.choice(digits), len(text.partition(".")[2])
    slips = [
        f"{float(text) * rng.choice([10, 100, 1000, 0.1]):.{places}f}",
        text[:at] + text[at + 1 : at + 2] + text[at] + text[at + 2 :] if at + 1 in digits else text + text[-1],
        text[:at] + text[at] + text[at:],
        text[:at] + text[at + 1 :],
        text[:at] + str(rng.randrange(10)) + text[at + 1 :],
        text[:at] + rng.choice("oOlx") + text[at + 1 :],
        "",
    ]
    return rng.choice(slips)


def _spoilt(clean: Columns, names: list[str], slip: Callable[[str, int], str], rng: random.Random) -> MessyTable:
    """Up to 4% of the rows get a slip in one of the named columns. A quarter of the tables get none."""
    dirty, rows = {name: list(cells) for name, cells in clean.items()}, len(clean[names[0]])
    for row in rng.sample(range(rows), round(rows * rng.choice([0, 0.01, 0.02, 0.04]))):
        name = rng.choice(names)
        dirty[name][row] = slip(name, row)
    return MessyTable(dirty, clean)


def _with_mistyped_numbers(clean: Columns, rng: random.Random) -> MessyTable:
    def slip(name: str, row: int) -> str:
        if not clean[name][row]:
            return ""
        return rng.choice(clean[name]) if rng.random() < 0.2 else _mistyped(clean[name][row], rng)

    return _spoilt(clean, list(clean), slip, rng)


def _adjusted(total: float, rng: random.Random) -> float:
    """A refund, a gift, a discount, a coupon, a fee or a price that was rounded down."""
    discount = rng.choice([5, 10, 12, 15, 20, 25, 30, 50]) / 100
    return rng.choice([-total, 0, total * (1 - discount), total - rng.choice([2, 5, 10]), total + 4.95, total // 1])


def orders(rng: random.Random) -> MessyTable:
    rows, exceptions = rng.randint(60, 300), rng.choice([0, 0, 0.02, 0.1])
    catalogue = [rng.choice([rng.randrange(200, 9000) / 100, rng.randrange(3, 90) - 0.01]) for _ in range(rows)]
    prices = rng.choices(catalogue[: rng.choice([8, 30, rows])], k=rows)
    quantities = [min(1 + int(rng.expovariate(0.3)), 40) for _ in prices]
    totals = [price * quantity for price, quantity in zip(prices, quantities, strict=True)]
    totals = [_adjusted(total, rng) if rng.random() < exceptions else total for total in totals]
    clean = {
        "price": [f"{price:.2f}" for price in prices],
        "quantity": list(map(str, quantities)),
        "total": [f"{total:.2f}" for total in totals],
    }
    return _with_mistyped_numbers(clean, rng)


def head_counts(rng: random.Random) -> MessyTable:
    """A total may include people of neither group, and a small count may be withheld."""
    rows, size = rng.randint(60, 300), rng.choice([30, 400, 20_000])
    others, withheld = rng.choice([0, 0, 0.05]), rng.choice([0, 0, 0, 0.02, 0.2])
    women, men = ([round(size * rng.lognormvariate(0, 0.7)) for _ in range(rows)] for _ in range(2))
    totals = [a + b + (rng.random() < others) * rng.randint(1, 12) for a, b in zip(women, men, strict=True)]
    least = sorted(women)[int(withheld * rows)]
    clean = {
        "women": [str(count) if count >= least else "" for count in women],
        "men": list(map(str, men)),
        "all": list(map(str, totals)),
    }
    return _with_mistyped_numbers(clean, rng)


def visits(rng: random.Random) -> MessyTable:
    """The parts may be in another time zone than the date, and the year may be a fiscal one."""
    rows, zone, fiscal = rng.randint(60, 300), rng.choice([0, 0, 5]), rng.choice([0, 0, 0, 31])
    times = [datetime(2018, 1, 1) + timedelta(hours=rng.randrange(50_000)) for _ in range(rows)]
    layout, month = rng.choice(["%Y-%m-%d %H:%M", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]), rng.choice(["%B", "%b", "%m"])
    parts = {
        "year": [str((time + timedelta(fiscal)).year) for time in times],
        "month": [time.strftime(month) for time in times],
        "day": [str(time.day) for time in times],
    }
    clean = {"date": [(time + timedelta(hours=zone)).strftime(layout) for time in times]}
    clean |= {name: parts[name] for name in rng.sample(list(parts), rng.randint(1, 3))}
    return _spoilt(clean, list(clean), lambda name, _: rng.choice(clean[name]) if rng.random() < 0.8 else "", rng)


def lab_results(rng: random.Random) -> MessyTable:
    """In half of the tables a few patients really have several times the usual result."""
    usual = {f"test {letter}": 10 ** rng.uniform(0, 3) for letter in "ABCDEF"[: rng.randint(3, 6)]}
    tests, spread, extremes = rng.choices(list(usual), k=300), rng.uniform(0.05, 0.25), rng.choice([0, 0.02])
    factors = [rng.lognormvariate(*((1.6, 0.8) if rng.random() < extremes else (0, spread))) for _ in tests]
    results = [usual[test] * factor for test, factor in zip(tests, factors, strict=True)]
    clean = {"test": tests, "result": [f"{result:.1f}" for result in results]}

    def slip(name: str, row: int) -> str:
        return f"{float(clean[name][row]) * rng.choice([10, 100, 1000]):.1f}"

    return _spoilt(clean, ["result"], slip, rng)


def invoices(rng: random.Random) -> MessyTable:
    """A number is typed twice, or a whole row is. Customers, who may come twice, have codes that look the same."""
    rows, prefix = rng.randint(200, 600), rng.choice(["", "INV-", "A"])
    numbers, customers = list(range(10_000, 10_000 + rows)), 10 ** rng.randint(3, 6)
    if rng.random() < 0.4:
        rng.shuffle(numbers)
    clean = {
        "invoice": [f"{prefix}{number}" for number in numbers],
        "customer": [f"C{rng.randrange(customers):06}" for _ in range(rows)],
        "amount": [f"{rng.lognormvariate(4, 1):.2f}" for _ in range(rows)],
    }
    dirty, row = {name: list(cells) for name, cells in clean.items()}, rng.randrange(1, rows)
    if rng.random() < 0.7:
        dirty["invoice"][row] = clean["invoice"][rng.choice([row - 1, rng.randrange(row), rng.randrange(rows)])]
    else:
        for table in (dirty, clean):
            for cells in table.values():
                cells[row] = cells[row - 1]
    return MessyTable(dirty, clean)


GENERATORS = (orders, head_counts, visits, lab_results, invoices)
