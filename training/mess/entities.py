"""Countries, states, phones, addresses and codes, spelt in several ways beside true values that look like slips."""

import random
import string
from collections.abc import Callable, Sequence

from training.mess import MessyTable

COUNTRIES = [
    ("United States", "US", "USA", "U.S.A.", "United States of America", "America"),
    ("United Kingdom", "GB", "GBR", "UK", "Great Britain"),
    ("Germany", "DE", "DEU", "Deutschland"),
    ("Netherlands", "NL", "NLD", "The Netherlands", "Holland"),
    ("Australia", "AU", "AUS"),
    ("Switzerland", "CH", "CHE", "Schweiz"),
    ("Philippines", "PH", "PHL", "the Philippines"),
    ("Brazil", "BR", "BRA", "Brasil"),
    ("Portugal", "PT", "PRT"),
    ("Nigeria", "NG", "NGA"),
    ("Czechia", "CZ", "CZE", "Czech Republic"),
    ("South Africa", "ZA", "ZAF"),
    ("Myanmar", "MM", "MMR", "Burma"),
    ("Serbia", "RS", "SRB"),
    ("Colombia", "CO", "COL"),
]
STATES = [
    ("California", "CA", "CA", "Calif."),
    ("Texas", "TX", "TX", "Tex."),
    ("Florida", "FL", "FL", "Fla."),
    ("New York", "NY", "NY", "N.Y."),
    ("Massachusetts", "MA", "MA", "Mass."),
    ("Pennsylvania", "PA", "PA", "Penn."),
    ("North Dakota", "ND", "ND", "N. Dak."),
    ("Indiana", "IN", "IN", "Ind."),
    ("Arkansas", "AR", "AR", "Ark."),
    ("Michigan", "MI", "MI", "Mich."),
    ("Alaska", "AK", "AK"),
]
CURRENCIES = [
    ("Euro", "EUR", "EUR", "€", "euros"),
    ("US Dollar", "USD", "USD", "US$", "$"),
    ("British Pound", "GBP", "GBP", "£", "Pound Sterling"),
    ("Swiss Franc", "CHF", "CHF"),
    ("Japanese Yen", "JPY", "JPY", "Yen"),
    ("Swedish Krona", "SEK", "SEK"),
]
LANGUAGES = [
    ("English", "en", "eng"),
    ("German", "de", "deu", "Deutsch"),
    ("French", "fr", "fra", "Français"),
    ("Spanish", "es", "spa", "Español"),
    ("Portuguese", "pt", "por"),
    ("Japanese", "ja", "jpn"),
]
# True values that are not on the lists, or that resemble another which is.
LOOKALIKES = {
    "country": "Niger|Austria|Siberia|Prussia|South America|Scotland|Europe|Nigerian|Faeroe Islands"
    "|Brazil, Portugal|NA",
    "state": "India|Kansas|Ontario|New York City|South Dakota|Texas; Florida|Alsace|Indianapolis",
    "currency": "Other|Bitcoin|AUD/NZD|Points",
    "language": "pt-BR|Swiss German|Old English|Cantonese|English, French",
}
PROVIDERS = ["gmail.com", "yahoo.com", "hotmail.com", "outlook.com", "icloud.com", "orange.fr", "libero.it", "web.de"]
REAL_DOMAINS = ["ymail.com", "mail.com", "email.com", "hotmail.ca", "yahoo.ca", "wed.de", "cloud.com", "orange.es"]
PHONES = [
    ("212#######", ["{3}-{3}-{4}", "({3}) {3}-{4}", "{3}.{3}.{4}", "{3}{3}{4}", "+1 {3} {3} {4}", "+1{3}{3}{4}"]),
    ("612######", ["0{1} {2} {2} {2} {2}", "0{1}.{2}.{2}.{2}.{2}", "0{1}{2}{2}{2}{2}", "+33 {1} {2} {2} {2} {2}"]),
    ("207946####", ["0{2} {4} {4}", "(0{2}) {4} {4}", "+44 {2} {4} {4}", "+44{2}{4}{4}"]),
]


def filled(rng: random.Random, mask: str) -> str:
    marks = {"#": string.digits, "%": "23456789", "@": "ABCEGHJKLMNPRSTVXY"}
    return "".join(rng.choice(marks.get(mark, mark)) for mark in mask)


def slip(rng: random.Random, text: str) -> str:
    at = rng.randrange(1, len(text) - 1)
    head, letter, tail = text[:at], text[at], text[at + 1 :]
    other = rng.choice(string.ascii_lowercase)
    return rng.choice([head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:], head + other + tail])


def _one_column(rng: random.Random, name: str, cells: Sequence[tuple[str, str]]) -> MessyTable:
    name = rng.choice([name, "value"])
    return MessyTable({name: [typed for typed, _ in cells]}, {name: [truth for _, truth in cells]})


def _spoilt(rng: random.Random, rate: float, truth: str, spoil: Callable[[], str]) -> tuple[str, str]:
    return spoil() if rng.random() < rate else truth, truth


def _names(rng: random.Random, name: str, listed: Sequence[tuple[str, ...]]) -> MessyTable:
    things, form = rng.sample(listed, len(listed)), rng.choice([0, 0, 0, 1, 2])
    aliases, typos, case = rng.choice([0, 0.04, 0.25]), rng.choice([0, 0.02]), rng.choice([str, str, str.upper])
    cells = []
    for thing in rng.choices(things[2:], k=rng.randint(100, 250)):
        truth = case(thing[form])
        if rng.random() < typos and len(truth) > 2:
            cells.append((case(slip(rng, truth)), truth))
        else:
            cells.append((rng.choice([*map(case, thing), truth.lower()]) if rng.random() < aliases else truth, truth))
    for thing in things[:2]:
        cells.append((case(rng.choice([thing[0], slip(rng, thing[0]), thing[form]])), case(thing[form])))
    true = rng.sample(LOOKALIKES[name].split("|"), 3)
    return _one_column(rng, name, cells + [(case(text), case(text)) for text in true if form == 0])


def countries(rng: random.Random) -> MessyTable:
    return _names(rng, "country", COUNTRIES)


def states(rng: random.Random) -> MessyTable:
    return _names(rng, "state", STATES)


def currencies_and_languages(rng: random.Random) -> MessyTable:
    return _names(rng, *rng.choice([("currency", CURRENCIES), ("language", LANGUAGES)]))


def emails(rng: random.Random) -> MessyTable:
    firm = rng.choice(["northwind", "contoso", "abc", "harbourline"])
    domains, rate = [*rng.sample(PROVIDERS, 3), f"{firm}.de"], rng.choice([0, 0.03, 0.08])
    true = [*rng.sample(REAL_DOMAINS, 4), f"{firm}.dk", *rng.sample([f"{firm}s.de", "abb.de", "abc.org", "x.org"], 1)]
    pairs = [_spoilt(rng, rate, each, lambda each=each: slip(rng, each)) for each in rng.choices(domains, k=200)]
    pairs += [(each, each) for each in true]
    return _one_column(rng, "email", [(f"user{at}@{a}", f"user{at}@{b}") for at, (a, b) in enumerate(pairs)])


def _laid_out(digits: str, layout: str) -> str:
    head, *parts = layout.split("{")
    for part in parts:
        head, digits = head + digits[: int(part[0])] + part[2:], digits[int(part[0]) :]
    return head


def phones(rng: random.Random) -> MessyTable:
    mask, layouts = rng.choice(PHONES)
    usual, rate, cells = rng.choice(layouts[:2] + layouts[-1:]), rng.choice([0.05, 0.3]), []
    for _ in range(120):
        digits = filled(rng, mask.replace("#", "%", 1))
        cells.append(
            (_laid_out(digits, rng.choice(layouts) if rng.random() < rate else usual), _laid_out(digits, usual))
        )
    true = ["+493012345678", "212-555-0100 ext. 4"]
    return _one_column(rng, "phone", cells + [(text, text) for text in true])


def codes(rng: random.Random) -> MessyTable:
    """The rare layouts are slips in most columns, and in the rest are the true codes of another series."""
    usual, slips, true = rng.choice(
        [
            ("INV-####", ["INV ####", "INV####", "INV_####"], ["INV-####A", "CN-####"]),
            ("@@-@###", ["@@ @###", "@@-@-###", "@@@###"], ["@@-@###-R", "@@-####"]),
            ("###-##-####", ["#########", "### ## ####"], ["##-#######"]),
            ("@@/####/###", ["@@-####-###", "@@ #### ###"], ["@@/####/####"]),
            ("@%.#.#", ["@%-#-#"], ["@%.##", "@%#.#"]),
            ("@%-###", ["@% ###"], ["@%#-##", "@%###"]),
            ("@#@ #@#", ["@#@#@#", "@#@-#@#"], ["#####"]),
        ]
    )
    rate, cells = rng.choice([0, 0.03, 0.1]), []
    for truth in (filled(rng, usual) for _ in range(150)):
        characters = filter(str.isalnum, truth)
        typed = "".join(next(characters) if each.isalnum() or each in "#@%" else each for each in rng.choice(slips))
        cells.append((typed if rng.random() < rate else truth, truth))
    return _one_column(rng, "code", cells + [(text, text) for text in (filled(rng, each) for each in true)])


def _through_spreadsheet(
    rng: random.Random, name: str, damaged: dict[str, str], true: Sequence[str] = ()
) -> MessyTable:
    """`damaged` has what a spreadsheet makes of each value. Half the tables have a key that tells the value."""
    rate, keys = rng.choice([0.05, 0.2]), {value: f"K{at}" for at, value in enumerate([*damaged, *true])}
    clean = rng.choices(list(damaged), k=250)
    dirty = [damaged[each] if rng.random() < rate else each for each in clean]
    key = {"key": [keys[each] for each in (*clean, *true)]} if rng.random() < 0.5 else {}
    return MessyTable(key | {name: [*dirty, *true]}, key | {name: [*clean, *true]})


def rounded_codes(rng: random.Random) -> MessyTable:
    mark, values = rng.choice(".,"), [filled(rng, "%###########") for _ in range(rng.choice([15, 45, 600]))]
    return _through_spreadsheet(rng, "code", {each: f"{int(each):.5E}".replace(".", mark) for each in values})


def dated_codes(rng: random.Random) -> MessyTable:
    months = zip(("OCT", "NOV", "MARC"), rng.choice([("Oct", "Nov", "Mar"), ("Okt", "Nov", "Mrz")]), strict=True)
    damaged = {f"{name}{number}": f"{number}-{month}" for name, month in months for number in (1, 4)}
    others = [filled(rng, "@@@@%") for _ in range(rng.choice([15, 45]))]
    return _through_spreadsheet(rng, "code", damaged | dict(zip(others, others, strict=True)))


def unpadded_codes(rng: random.Random) -> MessyTable:
    """Some columns of accounts have an older series that is a digit shorter."""
    name = rng.choice(["zip", "account"])
    values = [filled(rng, rng.choice(["0%###", "%####", "%####"])) for _ in range(rng.choice([15, 45, 600]))]
    true = [filled(rng, "%###") for _ in range(rng.choice([0, 3]) if name == "account" else 0)]
    return _through_spreadsheet(rng, name, {each: each.lstrip("0") for each in values}, true)


GENERATORS = (
    countries,
    states,
    currencies_and_languages,
    emails,
    phones,
    codes,
    rounded_codes,
    dated_codes,
    unpadded_codes,
)
