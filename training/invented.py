"""Tables of invented people and firms. Public tables seldom hold names, addresses and phone numbers; users' do."""

from functools import cache

import numpy as np
from faker import Faker
from numpy.typing import NDArray

LOCALES = (
    ["en_US"],
    ["en_US"],
    ["en_GB"],
    ["de_DE"],
    ["fr_FR"],
    ["es_MX"],
    ["en_US", "en_IN", "it_IT", "nl_NL", "pt_BR"],
)
FIELDS = (
    "name",
    "first_name",
    "last_name",
    "street_address",
    "city",
    "postcode",
    "phone_number",
    "email",
    "company",
    "job",
    "country",
    "date",
    "sentence",
    "color_name",
)
ROWS = 1_200
NAME_LOCALES = (
    "en_US",
    "en_GB",
    "de_DE",
    "fr_FR",
    "es_ES",
    "pl_PL",
    "sv_SE",
    "it_IT",
    "nl_NL",
    "cs_CZ",
    "en_IN",
    "fi_FI",
)


@cache
def invent_names() -> list[list[str]]:
    """For each locale: its distinct surnames, its first names, and its towns."""
    Faker.seed(0)
    makers = [
        getattr(Faker(each, use_weighting=False), field)
        for each in NAME_LOCALES
        for field in ("last_name", "first_name", "city")
    ]
    return [sorted({make() for _ in range(ROWS)}) for make in makers]


def invent_tables() -> list[NDArray[np.object_]]:
    Faker.seed(0)
    tables = []
    for locales in LOCALES:
        fakers = [Faker(locale, use_weighting=False) for locale in locales]
        # Dates are bounded so that the tables do not depend on the day of training.
        options = {"date": {"end_datetime": 1_700_000_000}}
        rows = [
            [
                getattr(fakers[row % len(fakers)], field)(**options.get(field, {})).replace("\n", ", ")
                for field in FIELDS
            ]
            for row in range(ROWS)
        ]
        tables.append(np.array(rows, object))
    return tables
