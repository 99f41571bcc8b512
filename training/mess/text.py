"""Text that programs damaged, and text in which the same characters are meant."""

import html
import random
import unicodedata
from collections.abc import Callable
from urllib.parse import quote

from training.mess import MessyTable
from training.mess.vocabulary import names, skewed, words_column

DAMAGE: list[Callable[[random.Random, str], str]] = [
    lambda rng, text: rng.choice(["", " ", "\n\n"]) + text + rng.choice([" ", "   ", "\t", "\r\n", "\xa0"]),
    lambda rng, text: text.ljust(40),
    lambda rng, text: text.replace(" ", rng.choice(["  ", "  ", "\t", "\n"]), 1),
    lambda rng, text: text.replace(" ", rng.choice("\xa0\u202f\u2009"), 1),
    lambda rng, text: text[: (at := rng.choice([0, 3, len(text)]))] + rng.choice("\u200b\ufeff\xad\u200e") + text[at:],
    lambda rng, text: unicodedata.normalize("NFD", text),
    lambda rng, text: text.encode().decode("latin-1"),
    lambda rng, text: text.encode().decode("cp1252", "ignore"),
    lambda rng, text: text.encode("latin-1", "ignore").decode("utf-8", "replace"),
    lambda rng, text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    lambda rng, text: quote(text, safe=""),
    lambda rng, text: text.replace("'", rng.choice(["''", "\\'"])),
]


def damaged(rng: random.Random) -> MessyTable:
    rows, dirty, clean = rng.choice([30, 100, 200]), {}, {}
    for at, damage in enumerate(DAMAGE):
        share, truth = rng.choice([0.02, 0.1, 0.3]), words_column(rng, rows)
        if damage(rng, "é").strip() != "é":
            truth = skewed(rng, names(rng, 30, "name", "city", locale=rng.choice(["fr_FR", "es_ES", "sv_SE"])), rows)
        if at == len(DAMAGE) - 1:
            truth = [rng.choice(["O'", "D'", ""]) + name for name in skewed(rng, names(rng, 40, "last_name"), rows)]
        clean[f"field {at}"] = truth
        dirty[f"field {at}"] = [damage(rng, text) if rng.random() < share else text for text in truth]
    return MessyTable(dirty, clean)


def meant(rng: random.Random) -> MessyTable:
    rows = 60
    jobs, people = (skewed(rng, names(rng, rows, field), rows) for field in ("job", "name"))
    columns = {
        "outline": _outline(rng, jobs),
        "body": [rng.choice([f"<p>{html.escape(job)} &amp; more</p>", "Tom &amp; Ann"]) for job in jobs],
        "link": [f"https://example.org/{quote(name)}" for name in people],
        "slug": [quote(name) for name in people],
        "file": [unicodedata.normalize("NFD", name) + ".pdf" for name in people],
        "price": [f"{rng.randint(1, 99)}\u202f{rng.randint(100, 999)}\xa0€" for _ in jobs],
        "logged": [f"Mar {rng.randint(1, 30):2} 10:{rng.randint(10, 59)}" for _ in jobs],
        "note": [f"Called {name}.{' ' * (1 + len(name) % 2)}No answer." for name in people],
        "persian": rng.choices(["می\u200cرود", "کتاب\u200cها", "خانه", "👩\u200d🔬"], k=rows),
        "offer": rng.choices(["10%25kg", "R&D; sales", "50% off", "SÃO PAULO", "5'' nail"], k=rows),
    }
    return MessyTable(columns, columns)


def _outline(rng: random.Random, items: list[str]) -> list[str]:
    levels = {item: rng.randrange(3) for item in items}
    return ["  " * levels[item] + item for item in items]


GENERATORS = [damaged, meant]
