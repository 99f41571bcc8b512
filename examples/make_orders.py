"""Write the example: `orders.csv`, a messy export from an invented shop, and `orders_next.csv`, its next month."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

TOWNS = {
    "04101": ("Portland", "ME"),
    "05401": ("Burlington", "VT"),
    "35233": ("Birmingham", "AL"),
    "37902": ("Knoxville", "TN"),
    "53703": ("Madison", "WI"),
    "59801": ("Missoula", "MT"),
    "87102": ("Albuquerque", "NM"),
    "95814": ("Sacramento", "CA"),
    "97204": ("Portland", "OR"),
    "99201": ("Spokane", "WA"),
}
PRODUCTS = {
    "KT-104": ("Copper kettle", "Kitchen", 48.50),
    "KT-230": ("Cast iron skillet", "Kitchen", 32.00),
    "KT-377": ("Bread knife", "Kitchen", 18.75),
    "GD-118": ("Watering can", "Garden", 21.90),
    "GD-452": ("Pruning shears", "Garden", 26.40),
    "GD-560": ("Seed tray", "Garden", 4.25),
    "OF-015": ("Desk lamp", "Office", 39.00),
    "OF-281": ("Fountain pen", "Office", 55.00),
    "OF-693": ("Linen notebook", "Office", 9.80),
}
GIVEN = ["Amara", "Bruno", "Chen", "Dalia", "Emeka", "Freya", "Gustavo", "Hana", "Imran", "José", "Keiko", "Lars"]
FAMILY = ["Abbott", "Brandt", "Castillo", "Dubois", "Eriksen", "Farouk", "Greco", "Huang", "Iyer", "Novak", "Okafor"]
HEADER = [
    "order",
    "date",
    "customer",
    "zip",
    "city",
    "state",
    "sku",
    "product",
    "department",
    "price",
    "quantity",
    "total",
]


def orders(count: int, first: int, start: date, rng: random.Random) -> list[dict[str, str]]:
    homes = random.Random(0)
    customers = [
        (f"{given} {family}", homes.choice(list(TOWNS))) for given in GIVEN for family in homes.sample(FAMILY, 5)
    ]
    rows = []
    for number in range(count):
        (name, code), sku = rng.choice(customers), rng.choice(list(PRODUCTS))
        (product, department, price), quantity = PRODUCTS[sku], rng.choice([1, 1, 1, 2, 2, 3, 4, 6, 12])
        day = start + timedelta(number * 30 // count)
        cells = [
            f"A{first + number}",
            day,
            name,
            code,
            *TOWNS[code],
            sku,
            product,
            department,
            f"{price:.2f}",
            quantity,
        ]
        rows.append(dict(zip(HEADER, map(str, [*cells, f"{price * quantity:.2f}"]), strict=True)))
    return rows


def spoil(rows: list[dict[str, str]], rng: random.Random) -> None:
    def typo(text: str) -> str:
        at = rng.randrange(1, len(text) - 1)
        return text[:at] + rng.choice([text[at + 1 :], text[at + 1] + text[at] + text[at + 2 :], text[at] + text[at:]])

    slips = [
        ("city", typo, 0.02),
        ("city", str.upper, 0.008),
        ("product", typo, 0.015),
        ("customer", typo, 0.008),
        ("department", lambda text: text + " ", 0.008),
        ("department", lambda text: rng.choice(["", "N/A"]), 0.01),
        ("state", lambda text: rng.choice([state for _, state in TOWNS.values()]), 0.01),
        ("zip", lambda text: text.lstrip("0"), 0.04),
        ("date", lambda text: date.fromisoformat(text).strftime("%d %b %Y"), 0.012),
        ("total", lambda text: f"{float(text) * 100:.2f}", 0.005),
    ]
    for row in rows:
        for column, slip in {column: slip for column, slip, rate in slips if rng.random() < rate}.items():
            row[column] = slip(row[column])


def main() -> None:
    rng = random.Random(1)
    for name, count, first, start in (
        ("orders", 600, 10001, date(2026, 3, 1)),
        ("orders_next", 200, 10601, date(2026, 4, 1)),
    ):
        rows = orders(count, first, start, rng)
        spoil(rows, rng)
        with Path(__file__).with_name(f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, HEADER, lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main()
