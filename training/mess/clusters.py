"""Several spellings of one thing, and different things that are spelt nearly alike."""

import random
import re
import string
import unicodedata
from collections.abc import Callable

from training.mess import MessyTable
from training.mess.typing_slips import mistyped
from training.mess.vocabulary import CATEGORIES, names, pool, skewed

Variant = Callable[[random.Random, str], str]
ROWS = 240

SHORTENED = {"Senior": "Sr.", "Street": "St", "Road": "Rd.", "Avenue": "Ave", "Manager": "Mgr", "Assistant": "Asst."}
SHORTENED |= {"Engineer": "Eng.", "Administrative": "Admin.", "Director": "Dir", "Mount": "Mt", "Resources": "Res."}
SHORTENED |= {"Research": "Rsrch", "Transfer": "trsf", "transfer": "trsf", "Project": "Prjct", "Supplies": "Spls"}
TITLES = [
    f"{rank}{field} {role}"
    for rank in ("", "Senior ")
    for field in ("Human Resources", "Customer Service", "Quality Assurance", "Research and Development", "Finance")
    for role in ("Manager", "Director", "Assistant", "Engineer")
]
# Real things of one family. The first of each is the common one.
RELATIVES = [
    line.split("|")
    for line in """\
potassium nitrate|potassium nitrite|propanol|propanal|pentane|pentene|sodium sulfate|sodium sulfide|methanol|menthol
Consultant|Consultante|Auditor|Auditora|Cocinero|Cocinera|Inspector|Inspectora|Fahrer|Fahrerin|Tecnico|Tecnica
Petersen|Peterson|Nowakowski|Nowakowska|Bergqvist|Bergkvist|Muller|Müller|De Witt|Dewitt|Perez|Pérez|Meier|Meyer
Kathleen|Kathlene|MacLeod|Macleod|Phillip|Philip|Andrew|Andrews|Nicholas|Nikolas|Mary Ann|Maryann|Rene|René
Employee|Employer|Import|Export|Internal|Interval|Licensee|Licensor|Saving|Savings|Custom|Customs|Resign|Re-sign
Grade A|Grade A-|Analyst I|Analyst II|Phase III|Phase VIII|Type B|Type B+|Level 1-2|Level 12|Plan S|Plan Standard
Oslo to Bergen|Bergen to Oslo|Lee, Martin|Martin Lee|Black and White|White and Black|Dublin|Lublin|Weston|Easton
Toaster|Toaster XL|Blender|Blender Pro|Monitor|Monitor arm|Acme|Acme Ltd|Orion GmbH|Orion Inc""".splitlines()
]
# The same where they are one slip apart, by their header.
NEIGHBOURS = {
    header: values.split()
    for header, _, values in (
        line.partition(": ")
        for line in """\
town: Brownville Brownsville Cassano Cassaro Bassano Bassiano Wharton Warton Clarkston Clarkson Münster Munster
genus: Brassica Brassia Microtus Micropus Lactuca Lactura Salvia Salpa Cornus Corvus
district: Meadow MeadowW Harbor HarborN Garden EGarden Valley ValleyS Forest ForestE
channel: Payment Epayment Banking Mbanking Ticket Eticket Voucher Evoucher Learning Mlearning
last_name: Weiß Weiss Strauß Strauss Voß Voss Groß Gross""".splitlines()
    )
}


def _unaccented(_: random.Random, text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def _recased(rng: random.Random, text: str) -> str:
    return rng.choice([text.upper(), text.lower(), text.capitalize(), text.title()])


def _repunctuated(rng: random.Random, text: str) -> str:
    return rng.choice([text + ".", text.replace(" ", "-"), text.replace(".", ""), text.replace(" and ", " & ")])


def _joined(_: random.Random, text: str) -> str:
    return (
        text.replace(" ", "", 1) if " " in text else re.sub(r"(?<=...)(land|ware|lifting|berg|ton|burg)", r" \1", text)
    )


def _shortened(rng: random.Random, text: str) -> str:
    word = rng.choice(text.split())
    return text.replace(word, SHORTENED.get(word, word))


def _reworded(rng: random.Random, text: str) -> str:
    field, _, role = text.rpartition(" ")
    initials = "".join(word[0] for word in field.split() if word != "and")
    return rng.choice([f"{role}, {field}", f"{text}s", f"The {text}", f"{initials} {role}" if initials[1:] else text])


def _legal_form(rng: random.Random, text: str) -> str:
    bare = text.rpartition(" ")[0]
    return rng.choice([bare, bare, text.replace("Ltd", "Limited"), text.replace(" Inc.", ", Inc")])


def _varied(rng: random.Random, columns: dict[str, tuple[list[str], list[Variant]]]) -> MessyTable:
    """Most columns have a few odd cells. In some, a few variants each stand in many rows."""
    dirty, clean = {}, {}
    for name, (values, variants) in columns.items():
        clean[name] = cells = skewed(rng, values, ROWS)
        if rng.random() < 0.3:
            habits = {text: rng.choice(variants)(rng, text) for text in values if cells.count(text) > 20}
            dirty[name] = [habits.get(text, text) if rng.random() < 0.2 else text for text in cells]
        else:
            dirty[name] = [rng.choice(variants)(rng, text) if rng.random() < 0.04 else text for text in cells]
    return MessyTable(dirty, clean)


def categories(rng: random.Random) -> MessyTable:
    usual = [_recased, _repunctuated, _joined, _shortened, _unaccented, mistyped]
    return _varied(
        rng,
        {
            "kind": (rng.choice(CATEGORIES), usual),
            "group": (rng.choice(CATEGORIES), [mistyped]),
            "class": (rng.choice(CATEGORIES), [lambda rng, text: mistyped(rng, mistyped(rng, text))]),
            "title": (rng.sample(TITLES, 8), [_shortened, _reworded]),
            "job": (names(rng, 10, "job"), usual),
        },
    )


def proper_names(rng: random.Random) -> MessyTable:
    def located(rng: random.Random, town: str) -> str:
        state = random.Random(town).choice(["OH", "TX", "WA"])
        return rng.choice([f"{town}, {state}", f"{town} {state}", f"{town} area", f"Greater {town}"])

    firms = [
        f"{name} {rng.choice(['Foods', 'Steel', 'Media'])} {rng.choice(['Ltd', 'Inc.', 'GmbH', 'LLC'])}"
        for name in names(rng, 8, "last_name")
    ]
    usual = [_recased, _joined, _unaccented, mistyped]
    return _varied(
        rng,
        {
            "city": (names(rng, 10, "city"), [*usual, located]),
            "site": (names(rng, 10, "city", "street_name"), usual),
            "supplier": (firms, [_legal_form, _repunctuated]),
            rng.choice(["owner", "name"]): (names(rng, 10, "name", "last_name"), usual),
        },
    )


def evenly_split(rng: random.Random) -> MessyTable:
    """Two people typed the values, each in their own way. One of the two ways is the one wanted."""
    truth = skewed(rng, rng.choice([*CATEGORIES, rng.sample(TITLES, 6), names(rng, 8, "city")]), ROWS)
    variant = rng.choice([_repunctuated, _shortened, _joined, _recased])
    habits = {text: variant(rng, text) for text in dict.fromkeys(truth)}
    return MessyTable({"kind": [habits[text] if rng.random() < 0.4 else text for text in truth]}, {"kind": truth})


def keyed(rng: random.Random) -> MessyTable:
    """Names with their IDs. Some are mistyped, and some that look so have an ID of their own."""
    table = _varied(rng, {"holder": (names(rng, 12, "name", "last_name", "city"), [mistyped, _unaccented, _joined])})
    dirty, clean = table.dirty["holder"], table.clean["holder"]
    for row in rng.sample(range(ROWS), 3):
        dirty[row] = clean[row] = mistyped(rng, clean[row])
    ids = {name: f"N{100 + at}" for at, name in enumerate(dict.fromkeys(clean))}
    return MessyTable(table.dirty | {"id": list(map(ids.get, clean))}, table.clean | {"id": list(map(ids.get, clean))})


def codes(rng: random.Random) -> MessyTable:
    def drawn(letters: str, size: int) -> list[str]:
        return ["".join(rng.choices(letters, k=size)) for _ in range(6)]

    parts = [f"{letters}-{rng.randint(100, 999)}" for letters in drawn(string.ascii_uppercase, 4)]
    return _varied(
        rng,
        {
            "flag": (drawn(string.ascii_uppercase, rng.randint(1, 3)), [lambda _, text: text.lower()]),
            "part": (parts, [lambda rng, text: text.replace("-", rng.choice(["", " ", "_"]))]),
        },
    )


def suffixed(rng: random.Random) -> MessyTable:
    suffix, truth = (
        rng.choice(["*", " (old)", "_1", " Dept", " - Copy", " XL"]),
        skewed(rng, rng.choice(CATEGORIES), ROWS),
    )
    dirty = [text + suffix if rng.random() < 0.2 else text for text in truth]
    return MessyTable({"kind": dirty}, {"kind": dirty if suffix == " XL" else truth})


def relatives(rng: random.Random) -> MessyTable:
    """Nothing is wrong: the rare values are other things."""
    columns = {}
    for at, family in enumerate(rng.sample(RELATIVES, 3)):
        rare = rng.sample(family[1::2], 4)
        columns[f"value {at}"] = [*rng.choices(family[::2], k=ROWS - len(rare)), *rare]
    columns["unit"] = [*rng.choices(["mW", "Mb", "kPa", "ms"], k=ROWS - 3), "MW", "MB", "Ms"]
    columns["genotype"] = rng.choices(["AA", "Aa", "aa"], [16, 8, 1], k=ROWS)
    tokens = ["".join(rng.choices(string.ascii_letters + string.digits, k=5)) for _ in range(8)]
    columns["token"] = [*rng.choices(tokens, k=ROWS - 2), tokens[0].upper(), tokens[1].swapcase()]
    return MessyTable(columns, columns)


def long_tails(rng: random.Random) -> MessyTable:
    """Nothing is wrong: real names of one country, a few of them common and most of them rare."""
    locale, columns = rng.choice(["en_US", "de_DE", "pl_PL", "it_IT", "es_ES", "sv_SE", "nl_NL"]), {}
    for field in ("last_name", "first_name", "city", "job"):
        values = sorted(pool(field, locale), key=lambda text: re.sub(r"\W", "", text))
        start = rng.randrange(max(len(values) - 80, 1))  # Neighbours in the alphabet are the likeliest to be confused.
        near = rng.sample(values[start : start + 80], len(values[start : start + 80]))
        header = rng.choice([field, f"field {len(columns)}"])
        columns[header] = [*rng.choices(near[:8], k=ROWS - len(near)), *near]
    return MessyTable(columns, columns)


def neighbours(rng: random.Random) -> MessyTable:
    """Nothing is wrong: the rare values are real, and one letter or mark from a common one."""
    columns = {}
    for header, family in rng.sample(sorted(NEIGHBOURS.items()), 3):
        rare = rng.sample(family[1::2], 2)
        columns[header] = [*rng.choices(family[::2], k=ROWS - len(rare)), *rare]
    return MessyTable(columns, columns)


def identifiers(rng: random.Random) -> MessyTable:
    """Paths and handles. In half of the tables, those that differ in case or marks were retyped by hand."""
    words = [name.lower() for name in names(rng, 8, "last_name", locale="en_US")]
    truth = [rng.choice(["/", "/", "@"]) + word for word in words]
    truth = skewed(rng, truth, ROWS)
    dirty = [rng.choice([text.title(), f"{text[:3]}_{text[3:]}"]) if rng.random() < 0.02 else text for text in truth]
    return MessyTable({"target": dirty}, {"target": rng.choice([dirty, truth])})


GENERATORS = [
    neighbours,
    identifiers,
    categories,
    proper_names,
    evenly_split,
    keyed,
    codes,
    suffixed,
    relatives,
    long_tails,
]
