import random
import string

import phonenumbers
import pytest
from stdnum import ean, iban

from cellmend.types import infer_type, sample_column
from cellmend.types.coordinate import LatitudeType, LongitudeType
from cellmend.types.country import CountryType
from cellmend.types.currency import CurrencyType
from cellmend.types.email import EmailType
from cellmend.types.identifier import IdentifierType
from cellmend.types.language import LanguageType
from cellmend.types.postcode import PostcodeType
from cellmend.types.state import StateType
from cellmend.types.url import UrlType


def inferred(texts, name="x"):
    return infer_type(sample_column(name, list(texts), [1] * len(texts)))


def filled(rng, mask):
    marks = {"#": string.digits, "@": string.ascii_uppercase, "%": "23456789"}
    return "".join(rng.choice(marks.get(mark, mark)) for mark in mask)


def phones(mask, count=30):
    rng = random.Random(mask)
    return [filled(rng, mask) for _ in range(count)]


def round_trips(kind, texts, forms):
    """How many texts could be written. Each must read back as it was meant."""
    written = 0
    for text in texts:
        (meaning,) = {parse.meaning for parse in kind.read(text)}
        for form in forms:
            if (new := kind.write(meaning, form)) is not None:
                assert [parse.meaning for parse in kind.read(new)] == [meaning], (text, new)
                written += 1
    return written


@pytest.mark.parametrize(
    ("kind", "forms"),
    [
        (CountryType(), ["name", "alpha-2", "alpha-3"]),
        (StateType(countries=("US", "CA", "DE", "BR")), ["name", "iso"]),
        (CurrencyType(), ["name", "code"]),
        (LanguageType(), ["name", "alpha-2", "alpha-3", "bibliographic"]),
    ],
)
def test_every_listed_thing_is_read_back_from_each_form(kind, forms):
    texts = {(meaning, form): kind.write(meaning, form) for meaning in kind.listing.things for form in forms}
    assert sum(map(bool, texts.values())) > 0.95 * len(texts)
    assert all([parse.meaning for parse in kind.read(text)] == [key[0]] for key, text in texts.items() if text)


def an_iban(rng):
    body = filled(rng, "#" * 18)
    return f"DE{iban.calc_check_digits('DE00' + body)}{body}"


def an_isbn(rng):
    return (body := filled(rng, "9780########")) + ean.calc_check_digit(body)


@pytest.mark.parametrize(
    ("kind", "make", "forms"),
    [
        (EmailType(), lambda rng: filled(rng, "@@.@#") + "@Example.org", ["lower", "upper"]),
        (UrlType(), lambda rng: filled(rng, "http:/@@@.org/@#?q=@"), ["standard"]),
        (PostcodeType(system="GB"), lambda rng: filled(rng, "@@##@@").lower(), ["spaced", "compact"]),
        (PostcodeType(system="CA"), lambda rng: filled(rng, "@#@-#@#"), ["spaced", "compact"]),
        (PostcodeType(), lambda rng: filled(rng, "#########"), ["hyphenated", "compact"]),
        (LatitudeType(), lambda rng: filled(rng, "4#.##### S"), ["decimal", "decimal comma"]),
        (LongitudeType(), lambda rng: filled(rng, "1%°30′ W"), ["decimal"]),
        (IdentifierType(name="IBAN"), an_iban, ["compact", "grouped"]),
        (IdentifierType(name="ISBN"), an_isbn, ["compact", "grouped"]),
    ],
)
def test_writing_a_value_and_reading_it_back_loses_nothing(kind, make, forms):
    rng = random.Random(0)
    assert round_trips(kind, [make(rng) for _ in range(100)], forms) == 100 * len(forms)


@pytest.mark.parametrize(
    ("mask", "abroad"),
    [("212-%%%-####", "+1 212 %%% ####"), ("06 12 ## ## ##", "+33612######"), ("020 7946 ####", "0044 20 7946 ####")],
)
def test_a_phone_number_survives_every_form(mask, abroad):
    texts = phones(mask) + phones(abroad, 3)
    kind, forms = inferred(texts, "phone"), ["e164", "national", "international", "international-"]
    assert round_trips(kind, texts, [kind.form, *forms]) == 5 * len(texts)
    assert phonenumbers.parse(kind.write(kind.read(texts[0])[0].meaning, "e164")).country_code == kind.home


def test_a_foreign_number_never_loses_its_country_code():
    for texts in (phones("06 12 ## ## ##"), phones("0612######"), phones("212-%%%-####")):
        kind = inferred([*texts, "+49 30 1234567", "+52 55 1234 5678"], "phone")
        for foreign in ("+49 30 1234567", "+52 55 1234 5678"):
            assert kind.write(kind.read(foreign)[0].meaning, kind.form) is None


def test_minutes_without_an_exact_decimal_are_not_rounded():
    assert LatitudeType().write(LatitudeType().read("41°20′ N")[0].meaning, "decimal") is None


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["Deutschland", "Frankreich", "Italien", "Spanien"], "country"),
        (["US", "GB", "FR", "JP", "CN", "BR"], "country"),
        (["CA", "TX", "NY", "IN", "DE", "WA"], "state"),
        (["Ontario", "Alberta", "BC", "Quebec"], "state"),
        (["USD", "EUR", "GBP"], "currency"),
        (["English", "French", "German"], "language"),
        (phones("(212) %%%-####"), "phone"),
        (phones("@#@ #@#"), "postcode"),
        ([an_iban(random.Random(seed)) for seed in range(9)], "IBAN"),
        (["Fe", "Ca", "Co", "Al", "Cu", "Zn", "Mn"], "text"),
        (["Chad", "Jordan", "Georgia", "Anna", "Peter", "Lena", "Omar"], "text"),
        (phones("###-##-####"), "text"),
        (phones("192.168.1#.1##"), "text"),
    ],
)
def test_a_type_is_known_by_its_values_alone(texts, name):
    assert inferred(texts).name == name


def test_a_missing_value_and_a_double_answer_are_no_country():
    assert not any(map(CountryType().read, ["N/A", "na", "Switzerland & Singapore", "USA?", "Scotland"]))
