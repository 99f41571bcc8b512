"""Write `donations.csv`: an invented charity's export, typed by several people and passed through a spreadsheet."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

CITIES = {
    "Chicago": "United States",
    "Portland": "United States",
    "Manchester": "United Kingdom",
    "Edinburgh": "United Kingdom",
    "Düsseldorf": "Germany",
    "Montréal": "Canada",
}
ALIASES = {"United States": ["USA", "U.S."], "United Kingdom": ["UK"], "Germany": ["germany"], "Canada": ["CANADA"]}
CAMPAIGNS = ["Winter Appeal", "Spring Gala", "Monthly Giving", "School Libraries"]
GIVEN = ["Amara", "Bruno", "Chen", "Dalia", "Emeka", "Freya", "Gustavo", "Hana", "Imran", "Keiko", "Lars", "Maren"]
FAMILY = ["Abbott", "Brandt", "Castillo", "Dubois", "Eriksen", "Farouk", "Greco", "Huang", "Iyer", "Novak", "Okafor"]


def donation(number: int, rng: random.Random) -> dict[str, str]:
    def usually(usual: str, *others: str, rate: float = 0.08) -> str:
        return rng.choice(others) if rng.random() < rate else usual

    city, campaign, day = rng.choice(list(CITIES)), rng.choice(CAMPAIGNS), date(2026, 1, 5) + timedelta(number // 4)
    country, amount = CITIES[city], round(rng.lognormvariate(4.5, 1.2), 2)
    address = f"{rng.choice(GIVEN)}.{rng.choice(FAMILY)}{rng.randrange(10, 99)}".lower()
    answer = rng.choice([("Yes", "Y", "TRUE"), ("No", "n", "FALSE")])
    return {
        "gift": f"G{4000 + number}",
        "received": usually(str(day), f"{day:%d %b %Y}", str((day - date(1899, 12, 30)).days), rate=0.15),
        "email": f"{address}@{usually(rng.choice(['example.org', 'example.com']), 'example.con', rate=0.01)}",
        "city": usually(city, city.upper(), f"{city} ", city.encode().decode("cp1252")),
        "country": usually(usually(country, *ALIASES[country], rate=0.2), "", rate=0.03),
        # A campaign with a suffix is rare and true.
        "campaign": usually(usually(campaign, campaign[:3] + campaign[4:], rate=0.02), f"{campaign} II", rate=0.005),
        "amount": usually(usually(f"${amount:,.2f}", f"$ {amount:.2f}"), "NULL", rate=0.02),
        "receipt": usually(*answer, rate=0.15),
    }


def main() -> None:
    rng = random.Random(0)
    rows = [donation(number, rng) for number in range(400)]
    with Path(__file__).with_name("donations.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
