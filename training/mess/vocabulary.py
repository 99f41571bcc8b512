"""Values for the generators of text: categories, and names from Faker in several locales."""

import random
from functools import cache

from faker import Faker

LOCALES = ("en_US", "en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "pt_BR", "it_IT", "nl_NL", "pl_PL", "sv_SE")
POOL = 400

CATEGORIES = [
    line.split("|")
    for line in """\
Pending|Approved|Rejected|Cancelled|In progress|On hold|Completed
Human Resources|Finance|Marketing|Engineering|Customer Service|Legal|Operations|Research and Development
Residential|Commercial|Industrial|Agricultural|Mixed use|Institutional
Passed|Failed|Passed with conditions|Not inspected|Out of business
Strongly agree|Agree|Neutral|Disagree|Strongly disagree
Credit card|Debit card|Bank transfer|Cash on delivery|Gift voucher|Direct debit
Senior Analyst|Project Manager|Software Engineer|Administrative Assistant|Sales Director|Accountant|Vice President
Electronics|Furniture|Office Supplies|Clothing|Home and Garden|Sporting Goods|Groceries
Burglary|Vandalism|Vehicle theft|Assault|Shoplifting|Fraud|Noise complaint
Cardiology|Neurology|Oncology|Radiology|Emergency|Pediatrics|Orthopedics|General Surgery
Offen|Abgeschlossen|In Bearbeitung|Storniert|Zurückgestellt|Genehmigt
Livraison standard|Retrait en magasin|Expédition rapide|Point relais|Commande annulée
Educación|Sanidad|Construcción|Hostelería|Transporte público|Agricultura
Deciduous forest|Grassland|Wetland|Shrubland|Open water|Cultivated crops
Main Street|Station Road|Park Avenue|Church Lane|Harbour Boulevard|Mount Pleasant Drive""".splitlines()
]


@cache
def pool(field: str, locale: str) -> list[str]:
    """Distinct values of one of Faker's fields."""
    faker = Faker(locale, use_weighting=False)
    faker.seed_instance(0)
    make = getattr(faker, field)
    return list(dict.fromkeys(" ".join(make().split()) for _ in range(POOL)))


def names(rng: random.Random, count: int, *fields: str, locale: str | None = None) -> list[str]:
    """At most `count` distinct names of one sort."""
    field = rng.choice(fields or ("name", "city", "company", "job", "last_name", "street_name"))
    values = pool(field, locale or rng.choice(LOCALES))
    return rng.sample(values, min(count, len(values)))


def skewed(rng: random.Random, values: list[str], rows: int) -> list[str]:
    """Cells drawn from some values, the first of them most often."""
    power = rng.uniform(0, 1.2)
    return rng.choices(values, [1 / rank**power for rank in range(1, len(values) + 1)], k=rows)


def words_column(rng: random.Random, rows: int) -> list[str]:
    """Categories, names that repeat, or names that seldom do."""
    values = rng.choice([rng.choice(CATEGORIES), names(rng, rng.randint(5, 30)), names(rng, rows)])
    return skewed(rng, values, rows)
