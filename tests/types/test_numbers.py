import math
import random
from decimal import Decimal

import pytest
from babel.numbers import format_decimal

from cellmend.types import infer_type, sample_column
from cellmend.types.numbers import NumberType
from cellmend.types.numerals import LAKH, NumberForm, Quantity, floats, read_figure, read_numeral, write_numeral

RNG = random.Random(0)
AMOUNTS = [
    Decimal(RNG.randrange(-(10**size), 10**size)).scaleb(-RNG.randrange(4)) for size in range(1, 31) for _ in "abc"
]


def inferred(texts, name="x"):
    return infer_type(sample_column(name, texts, [1] * len(texts)))


@pytest.mark.parametrize(("mark", "group"), [(".", ""), (".", ","), (",", "."), (",", " "), (".", "'"), (".", LAKH)])
@pytest.mark.parametrize("negative", ["-{}", "−{}", "({})", "{}-", "{} CR"])
@pytest.mark.parametrize(
    ("prefix", "suffix", "multiple", "unit"),
    [
        ("", "", "", ""),
        ("$", "", "K", "$"),
        ("", " €", "", "EUR"),
        ("", "%", "", "%"),
        ("", " kg", "", "mass-kilogram"),
    ],
)
def test_a_number_that_is_written_and_read_back_is_the_same(mark, group, negative, prefix, suffix, multiple, unit):
    form = NumberForm(mark, group, negative, prefix, suffix, unit, multiple)
    for amount in AMOUNTS[:72]:
        assert read_numeral(write_numeral(amount, form), mark)[0] == Quantity(amount, unit)


def test_a_number_of_thirty_digits_keeps_them_all():
    kind = NumberType.declared()
    assert [kind.value(kind.write(Quantity(amount), kind.form)) for amount in AMOUNTS] == AMOUNTS


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fr_FR", "de_CH", "en_IN", "sv_SE", "pt_BR"])
def test_a_column_is_read_in_its_own_locale(locale):
    amounts = AMOUNTS[:30]
    texts = [format_decimal(amount, locale=locale) for amount in amounts]
    kind = inferred(texts)
    assert [kind.value(text) for text in texts] == amounts


@pytest.mark.parametrize("mark", ".,")
def test_the_bulk_reader_agrees_with_the_parser_on_any_text(mark):
    rng = random.Random(1)
    texts = ["".join(rng.choices("0123456789" * 3 + ".,.,-$€% ()e", k=rng.randint(1, 9))) for _ in range(20_000)]
    for text, number in zip(texts, floats(texts, mark).tolist(), strict=True):
        found = read_figure(text, mark)
        assert float(found[0].amount) == number if found else math.isnan(number), text


@pytest.mark.parametrize("text", ["12m5", "<0.5", "20s", "5+", "1-2", "1.2.3", "1,23,4", "020", "12A", "3rd", "$5 kg"])
def test_bounds_codes_and_slips_are_not_read(text):
    assert not inferred([*map(str, range(1, 90)), text]).read(text)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("x", [f"{number:04}" for number in range(1, 3000, 31)]),
        ("x", [str(year) for year in range(1990, 2025)]),
        ("x", [str(4_810_000_001 + 7 * number) for number in range(50)]),
        ("customer_id", [str(number) for number in range(1, 90)]),
        ("version", ["1.1", "1.10", "2.0", "2.3"]),
    ],
)
def test_codes_years_identifiers_and_versions_are_not_quantities(name, texts):
    assert inferred(texts, name).name != "number"


def test_an_amount_in_another_unit_has_no_typed_value():
    kind = inferred([*(f"{number} kg" for number in range(50, 90)), "160 lbs"])
    assert (kind.unit, kind.value("72 kg"), kind.value("160 lbs")) == ("mass-kilogram", 72, None)
