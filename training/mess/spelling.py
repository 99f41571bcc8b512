"""Columns of distinct values, long and short: with one slip or stray in them, or with rare words that are right."""

import random
from datetime import date, timedelta

from training.mess import MessyTable
from training.mess.typing_slips import mistyped
from training.mess.vocabulary import CATEGORIES, LOCALES, names

# Real terms that few lexicons hold.
JARGON = [
    line.split("|")
    for line in """\
Amoxicillin|Cefalexin|Metoprolol|Sertraline|Clonidine|Losartan|Tamsulosin|Ranitidine|Furosemide|Trazodone
Quercus robur|Betula pendula|Salix alba|Alnus glutinosa|Carex riparia|Sorbus torminalis|Populus nigra|Acer campestre
Dewatering|Regrading|Scarifying|Backfilling|Shotcreting|Underpinning|Formwork|Screeding|Parging|Repointing|Grouting
Tokenizer|Linter|Debouncer|Mutex|Sharding|Memoization|Upserting|Serializer|Transpiler|Minifier|Middleware|Webhook
Grindr|Scribd|Fiverr|Shopify|Calendly|Grammarly|Loggly|Segment|Optimizely|Databricks|Plaid|Stripe|Notion|Zapier
Greywacke|Andesite|Rhyolite|Gabbro|Dolostone|Siltstone|Arkose|Tonalite|Phyllite|Marlstone|Conglomerate|Breccia""".splitlines()
]
PLACE_KINDS = [
    "Creek",
    "Trail",
    "Reservoir",
    "Campground",
    "Elementary School",
    "Mountain",
    "Station",
    "Community Center",
]


def _familiar(rng: random.Random, count: int) -> list[str]:
    if rng.random() < 0.2 and count <= 10:
        return list(rng.choice(CATEGORIES[:10]))
    field = rng.choice(["job", "job", "catch_phrase", "bs", "country", "state", "color_name", "language_name"])
    return names(rng, count, field, locale="en_US")


def _places(rng: random.Random, count: int) -> list[str]:
    locale = rng.choice(["en_US", "en_GB", "en_IE", "en_NZ", "de_DE", "en_IN"])
    return [f"{name} {rng.choice(PLACE_KINDS)}" for name in names(rng, count, "last_name", locale=locale)]


def _one_wrong(rng: random.Random, values: list[str], wrong: str | None = None) -> MessyTable:
    dirty, clean, row = list(values), list(values), rng.randrange(len(values))
    dirty[row] = wrong or mistyped(rng, values[row] if rng.random() < 0.85 else mistyped(rng, values[row]))
    return MessyTable({"value": dirty}, {"value": clean})


def short_misspelt(rng: random.Random) -> MessyTable:
    """Each column has one slip."""
    rows, dirty, clean = rng.randint(5, 40), {}, {}
    for at in range(5):
        values = _familiar(rng, rows) if at else _places(rng, rows)
        table = _one_wrong(rng, values)
        dirty[f"field {at}"], clean[f"field {at}"] = (
            each["value"] + [""] * (max(rows, 10) - len(values)) for each in (table.dirty, table.clean)
        )
    return MessyTable(dirty, clean)


def short_correct(rng: random.Random) -> MessyTable:
    """Nothing is wrong. In people's sheets, such columns far outnumber those with a slip."""
    rows, columns = rng.randint(5, 40), {}
    for at in range(24):
        locale = rng.choice([*LOCALES, "en_IE", "en_NZ", "en_IN", "en_GB", "en_US"])
        values = rng.choice(
            [
                names(rng, rows, "last_name", "first_name", "name", "city", "company", "street_name", locale=locale),
                names(rng, rows, "last_name", "name", "city", "job", locale=locale),
                _places(rng, rows),
                _familiar(rng, rows - 1)[: rows - 1] + rng.sample(rng.choice(JARGON), 1),
                rng.choice(JARGON),
            ]
        )
        columns[f"field {at}"] = (values + [""] * rows)[:rows]
    return MessyTable(columns, columns)


def strays(rng: random.Random) -> MessyTable:
    rows = rng.randint(6, 30)
    sorts = {
        "person": names(rng, rows, "name"),
        "day": [str(date(2020, 1, 1) + timedelta(day)) for day in rng.sample(range(900), rows)],
        "amount": [str(each) for each in rng.sample(range(100, 9000), rows)],
        "mail": names(rng, rows, "email", locale="en_US"),
        "order": [f"PO-{each}" for each in rng.sample(range(1000, 9000), rows)],
    }
    dirty = {name: list(values) for name, values in sorts.items()}
    for name, cells in dirty.items():
        other = rng.choice([each for each in sorts if each != name])
        row, filler = rng.randrange(rows), rng.choice(["tbd", "TBC", "xxx", "unknown", "Unknown", "test", "MISSING"])
        if rng.random() < 0.4:
            cells[row], sorts[name][row] = filler, ""
        else:
            cells[row] = rng.choice(sorts[other]) or cells[row]
    return MessyTable(dirty, sorts)


def true_strays(rng: random.Random) -> MessyTable:
    """Nothing is wrong: a title that is a number, a category called Unknown, and a date that is still to come."""
    titles = [*names(rng, 9, "catch_phrase", locale="en_US"), rng.choice(["1984", "300", "Jaws", "Heat", "Alien"])]
    kinds = [*rng.choice(CATEGORIES[:10]), "Unknown"]
    ends = [*(f"{year}-06-30" for year in range(2010, 2019)), rng.choice(["present", "2019-06-30"])]
    columns = {"title": titles, "kind": kinds + [""] * (10 - len(kinds)), "until": ends}
    return MessyTable(columns, columns)


def long_misspelt(rng: random.Random) -> MessyTable:
    clean = {"place": _places(rng, 150), "job": names(rng, 150, "job", locale="en_GB")}
    towns = names(rng, 12, "state", "country", locale="en_US")
    clean["office"] = [f"{rng.choice(towns)} {rng.choice(PLACE_KINDS)} {at}" for at in range(150)]
    clean = {name: (cells + [""] * 150)[:150] for name, cells in clean.items()}
    dirty = {name: [mistyped(rng, text) if rng.random() < 0.015 else text for text in clean[name]] for name in clean}
    return MessyTable(dirty, clean)


def cut_short(rng: random.Random) -> MessyTable:
    jobs = names(rng, 40, "job", locale="en_US")
    width, clean = rng.randint(16, 28), rng.choices(jobs, k=120)
    return MessyTable({"job": [job[:width].strip() if rng.random() < 0.2 else job for job in clean]}, {"job": clean})


GENERATORS = [short_misspelt, short_correct, strays, true_strays, long_misspelt, cut_short]
