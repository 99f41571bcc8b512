"""Hard negatives: rare true values that look like errors. They are written into a table before it is spoiled."""

from collections.abc import Callable
from functools import cache

import numpy as np
from rapidfuzz.distance import OSA
from wordfreq import top_n_list

from training.invented import invent_names
from training.slips import is_number, one
from training.spoil import determined_columns
from training.tables import Cells

# The share of the tables that get any, and how many kinds such a table gets.
SHARE, KINDS = 0.6, (1, 1, 2, 3)

ENDINGS = (" XL", " II", " Jr.", " Plus", " (old)", " (used)", " set", " Pro", " mini", " 2", " B", " North", "+", "s")
BEGINNINGS = ("Non-", "Un", "Sr. ", "New ", "Ex-", "Pre-", "Not ", "North ", "Assistant ", "e")
QUALIFIERS = ("~{}", "<{}", ">{}", "{}+", "{}s", "{}?", "{}*", "({})", "-{}", "{}-ish", "about {}", "{} (est.)", "≥{}")
REMARKS = ("Exempt", "Waived", "Pending", "Free", "Varies", "No limit", "Trace", "See note", "Closed", "Withheld")
SCALES = (
    ("1", "2", "3", "4", "5"),
    ("0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"),
    ("Never", "Rarely", "Sometimes", "Often", "Always"),
    ("Very dissatisfied", "Dissatisfied", "Neither", "Satisfied", "Very satisfied"),
    ("Low", "Medium", "High"),
    ("No", "Yes"),
    ("F", "E", "D", "C", "B", "A"),
)
# Categories of which the later ones are rare, and as true as the others.
LOPSIDED = (
    ("F", "M", "X", "U"),
    ("Female", "Male", "Non-binary", "Other", "Prefer not to say"),
    ("White", "Black", "Asian", "Hispanic", "Pacific Islander", "Two or more"),
    ("Active", "Inactive", "Reactivated", "Deactivated"),
    ("mg", "ml", "mcg", "g", "mL/h", "IU", "mmol"),
    ("kW", "MW", "mW", "GW", "kWh", "W"),
    ("A", "B", "C", "A+", "B-", "C+", "A*"),
    ("Mr", "Ms", "Mrs", "Dr", "Mx", "Prof"),
    ("0", "1", "2", "3", "5", "12"),
)


def with_exceptions(table: Cells, rng: np.random.Generator) -> Cells:
    if rng.random() >= SHARE:
        return table
    kinds, weights = list(EXCEPTIONS), np.array(list(EXCEPTIONS.values()))
    table = table.copy()
    for at in rng.choice(len(kinds), rng.choice(KINDS), replace=False, p=weights / weights.sum()):
        table = kinds[at](table, rng)
    return table


def _few(rows: int, rng: np.random.Generator, most: float = 0.04) -> np.ndarray:
    """Some rows: from one to a share of `most`."""
    return rng.choice(rows, int(np.exp(rng.uniform(0, np.log(max(most * rows, 2))))) or 1, replace=False)


def _column(table: Cells, rng: np.random.Generator, fits: Callable[[str], bool]) -> int | None:
    fitting = [at for at in range(table.shape[1]) if np.mean([fits(text) for text in table[:40, at]]) > 0.8]
    return int(rng.choice(fitting)) if fitting else None


def _beside(table: Cells, column: list[str]) -> Cells:
    return np.column_stack([table, np.array(column, object)])


def _zipf(values: list[str], rows: int, rng: np.random.Generator, power: float) -> list[str]:
    weights = np.arange(1.0, len(values) + 1) ** -power
    return [values[at] for at in rng.choice(len(values), rows, p=weights / weights.sum())]


def variants(table: Cells, rng: np.random.Generator) -> Cells:
    """A usual name with a word before or after it, or two answers in one cell."""
    if (at := _column(table, rng, lambda text: text[-3:].isalpha() and len(text) < 40)) is not None:
        kind, joint = rng.integers(4), one((", ", " & ", "/", "; ", " and "), rng)
        endings = [one(ENDINGS, rng) for _ in range(rng.integers(1, 5))]
        for row in _few(len(table), rng):
            text, other = table[row, at], one(table[:, at], rng)
            made = (text + one(endings, rng), one(BEGINNINGS, rng) + text, text + joint + other)[max(kind - 1, 0)]
            table[row, at] = made if text and other not in (text, "") else text
    return table


def qualified_numbers(table: Cells, rng: np.random.Generator) -> Cells:
    """Bounds, rough figures, refunds, remarks, and decimals among whole numbers."""
    if (at := _column(table, rng, is_number)) is not None:
        forms = [one(QUALIFIERS, rng) for _ in range(rng.integers(1, 5))]
        forms = [forms, forms, [one(REMARKS, rng) for _ in forms], ["{}.5", "{}.25", "{}.6", "0.5"]][rng.integers(4)]
        for row in _few(len(table), rng):
            form, text = one(forms, rng), table[row, at]
            if is_number(text) and text[0] != "-" and not ("." in text and "{}." in form):
                table[row, at] = form.format(text)
    return table


def suffixed_codes(table: Cells, rng: np.random.Generator) -> Cells:
    """Lots, flats and models, of which some have a letter more."""
    width, prefix = rng.integers(1, 5), one(("", "", "", "A-", "R", "No. "), rng)
    numbers = rng.integers(1, max(10 ** rng.uniform(1, width + 0.5), 3), len(table))
    codes = [f"{prefix}{number:0{width if width > 2 else 1}}" for number in numbers]
    joint = one(("", "", "", "-", " ", "/"), rng)
    for row in _few(len(table), rng, 0.2):
        codes[row] += joint + one("AAABBCD" if rng.random() < 0.8 else "abRX", rng)
    return _beside(table, codes)


@cache
def _related_words(language: str) -> list[tuple[str, list[str]]]:
    """Common words, each with rarer ones that differ in a letter or an ending."""
    words = [word for word in top_n_list(language, 20_000) if word.isalpha() and len(word) > 4]
    alike: dict[str, list[str]] = {}
    for word in words:
        for key in (word[:-1], word[:-2], word, *(f"{word[:at]}_{word[at + 1 :]}" for at in range(len(word)))):
            alike.setdefault(key, []).append(word)
    families = {each[0]: [word for word in each[1:] if OSA.distance(word, each[0]) < 3] for each in alike.values()}
    return [(word, others) for word, others in families.items() if others]


def related_words(table: Cells, rng: np.random.Generator) -> Cells:
    """Categories in some language, of which a few rare ones are spelt nearly like a common one."""
    families = _related_words(one(("en", "en", "en", "de", "es", "fr", "pl", "ru", "fi", "tr"), rng))
    chosen = [families[at] for at in rng.choice(len(families), rng.integers(3, 25))]
    words = _zipf([word for word, _ in chosen], len(table), rng, rng.choice([0, 0.7]))
    for _, others in chosen[: rng.integers(1, 10)]:
        for row in _few(len(table), rng, 0.01):
            words[row] = one(others, rng)
    return _beside(table, list(map([str.title, str.title, str.lower, str.upper][rng.integers(4)], words)))


def rare_names(table: Cells, rng: np.random.Generator) -> Cells:
    """People's names, of which a few are common and many are not."""
    names = invent_names()[rng.integers(len(invent_names()))]
    names = [names[at] for at in rng.permutation(len(names))[: int(10 ** rng.uniform(1.2, 3.2))]]
    return _beside(table, _zipf(names, len(table), rng, rng.uniform(0.7, 2.2)))


def rare_categories(table: Cells, rng: np.random.Generator) -> Cells:
    values = list(LOPSIDED[rng.integers(len(LOPSIDED))])
    common = int(rng.integers(1, 4))
    column = _zipf(values[:common], len(table), rng, rng.choice([0, 1, 2]))
    for value in values[common:]:
        for row in _few(len(table), rng, 0.01):
            column[row] = value
    return _beside(table, column)


def survey_answers(table: Cells, rng: np.random.Generator) -> Cells:
    """Questions on one scale, which each person answers much alike."""
    scale = np.array(SCALES[rng.integers(len(SCALES))], object)
    mood = rng.choice(len(scale), len(table), p=rng.dirichlet(np.linspace(1, rng.uniform(1, 8), len(scale))))
    straying, shape = np.exp(rng.uniform(np.log(0.01), np.log(0.5))), (len(table), rng.integers(3, 10))
    varying = rng.random((len(table), 1)) < rng.choice([0.2, 0.5, 1])
    steps = rng.choice([-1, 1, -1, 1, -1, 1, -2, 2], shape) * (rng.random(shape) < straying / varying.mean()) * varying
    answers = scale[np.clip(mood[:, None] + steps, 0, len(scale) - 1)]
    return np.column_stack([table[:, : rng.integers(1, 7)], answers])


def true_exceptions(table: Cells, rng: np.random.Generator) -> Cells:
    """A column that nearly follows from a key, as a dose does from its drug."""
    keys = np.unique(table[:, rng.integers(table.shape[1])].astype(str), return_inverse=True)[1]
    doses = np.array([0.25, 0.5, 1, 2, 2.5, 5, 10, 20, 25, 40, 50, 75, 100, 250, 500, 1000]) * rng.choice([1, 1, 3, 19])
    usual = rng.integers(len(doses), size=keys.max() + 1)[keys]
    odd = _few(len(table), rng, 0.08)
    usual[odd] = np.clip(usual[odd] + rng.choice([-3, -2, -1, -1, 1, 1, 2], len(odd)), 0, len(doses) - 1)
    return _beside(table, list(map(one(("{:g}", "{:.2f}"), rng).format, doses[usual])))


def changes_over_time(table: Cells, rng: np.random.Generator) -> Cells:
    """From some late row on, a price is higher, a name is new, a thing has moved, or a field is not yet filled."""
    if not (determined := sorted(determined_columns(table, rng))):
        return table
    at, reverse = int(rng.choice(determined)), rng.random() < 0.2
    column = table[::-1, at] if reverse else table[:, at]
    if rng.random() < 0.2:
        column[-len(_few(len(table), rng, 0.1)) :] = ""
        return table
    for old in {one(column, rng) for _ in range(rng.integers(1, 5))} - {""}:
        rows = np.flatnonzero(column == old)
        new = old + one(ENDINGS, rng) if rng.random() < 0.4 else one(column, rng)
        if is_number(old):
            new = f"{float(old) * rng.uniform(1.02, 1.3):.{len(old.partition('.')[2])}f}"
        column[rows[-len(_few(max(len(rows), 2), rng, 0.25)) :]] = new
    return table


def joined_codes(table: Cells, rng: np.random.Generator) -> Cells:
    """A code made of two other cells, of which one is now and then a rare value that looks like the usual one."""
    if (at := _column(table, rng, lambda text: 1 < len(text) < 12)) is None:
        return table
    usual = "".join(one("ABCDEFGHKLMNPRST", rng) for _ in range(rng.integers(2, 4)))
    prefixes, joint = [usual] * len(table), one("_-/ ", rng)
    for row in _few(len(table), rng, 0.05):
        prefixes[row] = usual[:-1] + "Z"
    codes = [f"{prefix}{joint}{text}" for prefix, text in zip(prefixes, table[:, at], strict=True)]
    return _beside(_beside(table, prefixes), codes)


def round_extremes(table: Cells, rng: np.random.Generator) -> Cells:
    """Amounts with a heavy tail, in which many of the large ones are the same round figure."""
    scale, places = 10 ** rng.uniform(0.5, 3), rng.choice([0, 2])
    amounts = rng.lognormal(np.log(scale), rng.uniform(0.3, 1.2), len(table))
    for _ in range(rng.integers(1, 4)):
        amounts[_few(len(table), rng, 0.02)] = rng.choice([1, 1, 2, 5]) * 10 ** np.ceil(np.log10(scale * 3))
    return _beside(table, [f"{amount:.{places}f}" for amount in amounts])


# How often a table has each.
EXCEPTIONS: dict[Callable[[Cells, np.random.Generator], Cells], float] = {
    variants: 2,
    qualified_numbers: 2,
    suffixed_codes: 1,
    related_words: 1.5,
    rare_names: 1.5,
    rare_categories: 1.5,
    survey_answers: 1.2,
    true_exceptions: 0.6,
    changes_over_time: 1.5,
    joined_codes: 0.8,
    round_extremes: 0.7,
}
