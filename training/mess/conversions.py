"""Columns with a systematic error that a few labels show, and columns whose labels are facts about their rows alone."""

import random
from collections.abc import Callable

from training.mess import MessyTable

Pair = tuple[str, str]

_GIVEN = ("Ada", "Boris", "Chloé", "Dina", "Eli", "Farid", "Greta", "Hugo", "Inês", "Jonas", "Kim", "Lena")
_FAMILY = ("Moss", "Nagy", "Oduya", "Park", "Quist", "O'Neill", "McLean", "Müller", "van Dam", "Rossi", "D'Souza")
_PLACES = (
    "Salem", "Boise", "Ann Arbor", "Idaho Springs", "Santa Fe", "Fort Wayne", "Utica", "Isle of Palms", "Reno",
    "Salt Lake City", "El Paso", "Tacoma",
)  # fmt: skip
_TITLES = (
    "Data Analyst", "Nurse", "IT Manager", "Head of Sales", "Engineer II", "Senior Editor", "UX Designer", "Chef",
    "Store Manager", "Research Fellow",
)  # fmt: skip


def _name(rng: random.Random) -> str:
    return f"{rng.choice(_GIVEN)} {rng.choice(_FAMILY)}"


def _digits(rng: random.Random, count: int) -> str:
    return "".join(rng.choices("0123456789", k=count))


# Each gives a true value, and then what a systematic error makes of it.
_SYSTEMATIC: tuple[tuple[Callable[[random.Random], str], Callable[[str, random.Random], str]], ...] = (
    (_name, lambda text, _: text.upper()),
    (_name, lambda text, _: ", ".join(reversed(text.split(" ", 1)))),
    (_name, lambda text, _: text.replace("'", "''")),
    (_name, lambda text, _: text.replace(" ", "_")),
    (lambda rng: rng.choice(_TITLES), lambda text, _: text.lower()),
    (lambda rng: rng.choice(_TITLES), lambda text, _: text.capitalize()),
    (lambda rng: rng.choice(_PLACES).upper(), lambda text, _: text.title()),
    (lambda rng: rng.choice(_PLACES), lambda text, rng: f"{text} {rng.choice(['OR', 'ID', 'NM', 'WA'])}"),
    (lambda rng: rng.choice(_PLACES), lambda text, _: f"{text} #"),
    (lambda rng: rng.choice(_PLACES), lambda text, rng: f"{text} ({rng.choice(['old', 'closed', 'HQ'])})"),
    (lambda rng: f"{rng.randrange(20_000):06}", lambda text, _: text.lstrip("0")),
    (lambda rng: f"KX-{_digits(rng, 3)}-{_digits(rng, 2)}", lambda text, _: text.replace("-", "")),
    (lambda rng: f"KX-{_digits(rng, 4)}", lambda text, _: text.lower()),
    (lambda rng: f"KX-{_digits(rng, 4)}", lambda text, _: text[3:]),
    (lambda rng: f"{_digits(rng, 3)}/{_digits(rng, 4)}", lambda text, _: text.replace("/", " - ")),
    (lambda rng: f"R{_digits(rng, 4)}", lambda text, _: f"tmp_{text}"),
    (
        lambda rng: str(rng.randrange(2, 9)),
        lambda text, rng: text + rng.choice([" pack", " pack", " pk", "-pack, boxed"]),
    ),
    (lambda rng: str(rng.randrange(20, 900) * 1000), lambda text, _: text[:-3]),
    (lambda rng: rng.choice(["Male", "Female"]), lambda text, _: text[0]),
    (lambda rng: rng.choice(["low", "high", "medium"]), lambda text, _: str(len(text))),
    (lambda rng: rng.choice(["-1", _digits(rng, 2), _digits(rng, 2)]), lambda text, _: "" if text == "-1" else text),
    (lambda rng: rng.choice(["", *_PLACES[:4]]), lambda text, _: text or "unknown"),
    (lambda rng: rng.choice(_PLACES), lambda text, _: text.replace("Springs", "Sprigns").replace("Lake", "Lk")),
)
# Each gives a usual value, and then what is true of a few rows that hold it.
_ONE_OFF: tuple[tuple[Callable[[random.Random], str], Callable[[str, random.Random], str]], ...] = (
    (lambda rng: rng.choice(_PLACES), lambda _, rng: rng.choice(_PLACES)),
    (lambda rng: rng.choice(_PLACES), lambda text, _: f"{text} (moved)"),
    (lambda rng: rng.choice(_PLACES), lambda text, _: f"North {text}"),
    (lambda rng: rng.choice(_PLACES), lambda text, _: text.split()[0]),
    (lambda rng: rng.choice(_TITLES), lambda text, _: f"{text} II"),
    (lambda rng: rng.choice(["Mr", "Mrs", "Ms", "Dr"]), lambda _, rng: rng.choice(["Mrs", "Prof"])),
    (lambda rng: rng.choice(["A", "A-", "B+", "B", "B-", "C"]), lambda text, _: text[0]),
    (lambda rng: f"{rng.gauss(0, 300):.2f}", lambda text, _: text.lstrip("-")),
    (lambda rng: str(round(rng.lognormvariate(5, 1))), lambda text, _: f"{text}0"),
    (lambda rng: f"{rng.randrange(1, 90)}{rng.choice(['', '', 'A', 'B'])}", lambda text, _: text.rstrip("AB")),
    (lambda rng: f"{rng.randint(1, 12)}/{rng.randint(1, 28)}/2024", lambda text, _: f"{text[:-1]}3"),
    (_name, lambda text, _: f"{text} Jr"),
)


def _labelled(pairs: list[Pair], corrections: int, rng: random.Random) -> MessyTable:
    """The user corrects some wrong cells, and may check other rows too."""
    wrong = [row for row, (value, truth) in enumerate(pairs) if value != truth]
    checked = {*rng.sample(wrong, min(corrections, len(wrong))), *rng.sample(range(len(pairs)), rng.choice([0, 3, 15]))}
    dirty, clean = zip(*pairs, strict=True)
    return MessyTable({"x": list(dirty)}, {"x": list(clean)}, sorted(checked))


def systematic(rng: random.Random) -> MessyTable:
    (draw, spoil), share = rng.choice(_SYSTEMATIC), rng.choice([0.05, 0.2, 0.5, 1])
    truths = [draw(rng) for _ in range(rng.randint(80, 250))]
    pairs = [(spoil(truth, rng) if rng.random() < share else truth, truth) for truth in truths]
    return _labelled(pairs, rng.choice([1, 1, 2, 3, 5]), rng)


def one_off(rng: random.Random) -> MessyTable:
    (draw, edit), edits = rng.choice(_ONE_OFF), rng.choice([1, 1, 2, 2, 3])
    pairs = [(value, value) for value in (draw(rng) for _ in range(rng.randint(80, 250)))]
    edited = [(row, new) for row, (value, _) in enumerate(pairs) if (new := edit(value, rng)) != value]
    for row, new in edited[:edits]:
        pairs[row] = pairs[row][0], new
    return _labelled(pairs, edits, rng)


GENERATORS = (systematic, one_off)
