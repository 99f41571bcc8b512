"""Columns of numbers in mixed forms, units and scales, and true numbers that look like them."""

import random
from collections.abc import Callable

from babel.numbers import format_decimal

from training.mess import MessyTable

LOCALES = ("en_US", "de_DE", "fr_FR", "de_CH", "en_IN")
RATES = (0.005, 0.02, 0.08, 0.2, 0.35)


def mixed(
    rng: random.Random, name: str, clean: list[str], other: Callable[[int], str], dirty: list[str] | None = None
) -> MessyTable:
    """Some cells are written by `other`, from their row. The user has checked a few rows, or none."""
    rate = rng.choice(RATES)
    typed = [other(row) if rng.random() < rate else text for row, text in enumerate(dirty or clean)]
    checked = rng.sample(range(len(clean)), rng.choice((5, 20) if dirty else (0, 0, 0, 10)))
    return MessyTable({name: typed}, {name: clean}, checked)


def true(rng: random.Random, name: str, usual: Callable[[], object], rare: Callable[[], object]) -> MessyTable:
    rate = rng.choice(RATES[:2])
    column = [str(rare() if rng.random() < rate else usual()) for _ in range(250)]
    return MessyTable({name: column}, {name: column})


def _amounts(rng: random.Random) -> list[float]:
    size, negative = rng.uniform(3, 8), rng.choice((0, 0.03, 0.3))
    return [round(rng.lognormvariate(size, 1), 2) * (-1 if rng.random() < negative else 1) for _ in range(200)]


def _writer(rng: random.Random, locale: str) -> Callable[[float], str]:
    pattern = rng.choice(("0.00", "#,##,##0.00" if locale == "en_IN" else "#,##0.00"))
    return lambda amount: format_decimal(amount, pattern, locale)


def locales(rng: random.Random) -> MessyTable:
    amounts, (usual, other) = _amounts(rng), (_writer(rng, rng.choice(LOCALES)) for _ in range(2))
    return mixed(rng, "amount", list(map(usual, amounts)), lambda row: other(amounts[row]))


def accounting(rng: random.Random) -> MessyTable:
    amounts, write = _amounts(rng), _writer(rng, rng.choice(LOCALES[:2]))
    money = rng.choice(("${}", "£{}", "{} €", "USD {}", "{} EUR", "{}"))
    negative = rng.choice(("({})", "{}-", "-{}") + ("{} CR",) * money.endswith("}"))

    def other(row: int) -> str:
        return (negative if amounts[row] < 0 else "{}").format(money.format(write(abs(amounts[row]))))

    return mixed(rng, rng.choice(("amount", "c3")), list(map(write, amounts)), other)


def multiples(rng: random.Random) -> MessyTable:
    """A few numbers with K or M among plain ones, or a whole column of them that labels ask to have plain."""
    amounts = [int(float(f"{rng.lognormvariate(11, 2):.2g}")) for _ in range(200)]
    sign, letters = rng.choice(("", "$", "€")), rng.choice((("K", "M"), ("k", "M"), (" thousand", " million")))
    scaled = [(each / 1e6, letters[1]) if each >= 1e6 else (each / 1e3, letters[0]) for each in amounts]
    short = [f"{sign}{size:g}{letter}" if size >= 1 else f"{sign}{size * 1e3:g}" for size, letter in scaled]
    return mixed(rng, "value", list(map(str, amounts)), short.__getitem__, rng.choice((None, short)))


def percentages(rng: random.Random) -> MessyTable:
    points = [rng.randint(1, rng.choice((30, 99))) for _ in range(200)]
    forms = [[f"{each}%" for each in points], [f"{each / 100:.2f}" for each in points], list(map(str, points))]
    clean, other = rng.choice(((0, 1), (0, 2), (1, 0), (2, 0)))
    return mixed(rng, "rate", forms[clean], forms[other].__getitem__)


def units(rng: random.Random) -> MessyTable:
    """Other spellings of the column's unit, another unit, or a unit on only some numbers."""
    spellings, middle, other, size = rng.choice(
        (
            (("{} kg", "{}kg", "{} KG", "{} kgs", "{} kilograms", "{}"), 75, "{} lbs", 0.45359237),
            (("{}cm", "{} cm", "{} cm.", "{} centimetres", "{}"), 175, "{} in", 2.54),
            (("{} km", "{}km", "{} kilometers", "{}"), 400, "{} miles", 1.609344),
            (("{} g", "{}g", "{} grams", "{}"), 9000, "{} kg", 1000),
        )
    )
    foreign = [round(rng.gauss(middle, middle / 10) / size) for _ in range(200)]
    amounts, (usual, stray) = [round(each * size) for each in foreign], rng.sample(spellings, 2)
    converted, clean = rng.random() < 0.4, list(map(usual.format, amounts))
    dirty = list(map(spellings[0].format, amounts)) if usual == "{}" and converted else None
    return mixed(
        rng, "size", clean, lambda row: other.format(foreign[row]) if converted else stray.format(amounts[row]), dirty
    )


def decimals(rng: random.Random) -> MessyTable:
    """Labels ask for a fixed number of decimals, or for no needless zeros."""
    amounts = [rng.randint(1, 400) / rng.choice((1, 2, 4)) for _ in range(200)]
    dirty, clean = rng.sample([[f"{each:g}" for each in amounts], [f"{each:.2f}" for each in amounts]], 2)
    return mixed(rng, "price", clean, dirty.__getitem__, dirty)


def thousands(rng: random.Random) -> MessyTable:
    """Some numbers are in thousands, in cents or per cent."""
    middle, power = rng.choice(((1200, -3), (52_000, -3), (2_400_000, -6), (45, -2), (30, 2), (800, 3)))
    amounts = [round(middle * rng.lognormvariate(0, 0.3)) for _ in range(300)]
    return mixed(rng, "rent", list(map(str, amounts)), lambda row: f"{amounts[row] * 10.0**power:.10g}")


def true_numbers(rng: random.Random) -> MessyTable:
    """Rare values that only look like another form: codes, bounds, other currencies, sizes and fees."""
    whole, money = (lambda: rng.randint(1, 90)), (lambda: f"{rng.uniform(5, 400):.2f}")
    usual, rare = rng.choice(
        (
            (whole, lambda: f"{whole()}{rng.choice('ABKM')}"),
            (whole, lambda: rng.choice(("<5", ">90", "20s", "5+", "1-2", "1,2", "2,3", "12-"))),
            (whole, lambda: f"{rng.randint(2, 18)} months"),
            (money, lambda: rng.choice(("€", "£", "¥")) + money()),
            (money, lambda: f"({money()})"),
            (lambda: f"${money()}", lambda: f"{rng.choice(('€', '£', 'CAD '))}{money()}"),
            (lambda: f"{rng.choice((250, 500, 750))} g", lambda: "1 kg"),
            (lambda: f"{rng.randint(2, 30)} days", lambda: "1 day"),
            (lambda: f"{whole()} mW", lambda: f"{whole()} MW"),
            (lambda: round(rng.gauss(1500, 250)), lambda: rng.choice(("0.99", "1.5", "1", "25.5", "3.25"))),
        )
    )
    return true(rng, "value", usual, rare)


GENERATORS = (locales, accounting, multiples, percentages, units, decimals, thousands, true_numbers)
