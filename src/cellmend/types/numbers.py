"""Quantities: numbers in any locale's marks, with signs, currencies, multiples and units."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from functools import cached_property
from itertools import compress, filterfalse, product
from typing import Self

from cellmend.types.number_survey import LEADING_ZERO, PLAIN, NumberSurvey
from cellmend.types.number_units import UNIT_ROWS, ColumnUnits
from cellmend.types.numerals import (
    EXPONENT,
    LAKH,
    MINUS,
    NumberForm,
    Quantity,
    places_of,
    read_numerals,
    write_numeral,
)
from cellmend.types.protocol import ColumnSample, Parse, Rewrite

# The share of a column that must be numbers, and the share with leading zeros that makes it a column of codes.
LEAST_NUMBERS, CODED = 0.7, 0.03
# Whole numbers of one length, at least this long, are identifiers.
IDENTIFIER_DIGITS = 8
# The digits that binary floating point keeps. Past them, 0.052000000000000005 is noise.
DOUBLE_DIGITS = 15

_CODE_NAME = re.compile(r"id|code|zip|zipcode|postcode|postal|phone|fax|version|year|sku|ref|isbn|ssn")
_YEAR = re.compile(r"(1[89]|20)[0-9]{2}")
_BINARY_NOISE = re.compile(r"\.[0-9]*(0{8}|9{8})[0-9]{1,2}$")
_SIGN_DOUBT = ("sign", "taking them for negative numbers")
_DIGIT_NEAR_START = re.compile(r".{0,6}[0-9]")


@dataclass(frozen=True, eq=False)
class NumberType:
    """Its meanings are `Quantity`s. Bounds and ranges, such as `<0.5` and `20s`, are possible but are not read.

    >>> kind = NumberType.declared(mark=",", group=".")
    >>> kind.value("(1.234,50 €)"), kind.write(Quantity(Decimal("9876.5")), kind.form)
    (Decimal('-1234.50'), '9.876,5')
    """

    form: NumberForm
    survey: NumberSurvey = field(repr=False)
    name_words: frozenset[str] = frozenset()
    name: str = "number"

    @classmethod
    def declared(cls, mark: str = ".", group: str = "", prefix: str = "", suffix: str = "") -> Self:
        """Numbers with these marks, and with this currency before them or this unit after them."""
        unit = next((quantity.unit for quantity, _ in read_numerals(f"{prefix}1{suffix}")), "")
        return cls(NumberForm(mark, group, MINUS, prefix, suffix, unit), NumberSurvey({}, mark))

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        texts = sample.texts

        def share(pattern: re.Pattern[str], whole: bool = True) -> float:
            return sum(compress(sample.counts, map(pattern.fullmatch if whole else pattern.match, texts))) / sample.rows

        if not any(_DIGIT_NEAR_START.match(text) and read_numerals(text) for text in texts[:5]):
            return None
        survey = NumberSurvey(dict(zip(texts, sample.counts, strict=True)))
        if (plain := share(PLAIN)) > LEAST_NUMBERS and _are_codes(sample, share(_YEAR)):
            return None
        if plain == 1:
            group = "" if any(len(text.lstrip("-").partition(".")[0]) > 3 for text in texts) else None
            joined = "".join(texts)
            form = NumberForm("." if "." in joined else None, group, MINUS if "-" in joined else None)
            return cls(form, survey, sample.name_words)
        if share(LEADING_ZERO, whole=False) > CODED:
            return None
        kind = cls(survey.form, survey, sample.name_words)
        read = sum(rows for unit, rows in survey.units.items() if kind.units.is_unit(unit))
        return kind if read >= LEAST_NUMBERS * sample.rows else None

    def surveyed(self, counts: Mapping[str, int], corrections: Sequence[tuple[str, str]]) -> Self:
        return replace(self, survey=NumberSurvey(counts, self.form.mark or self.survey.assumed_mark))

    @cached_property
    def units(self) -> ColumnUnits:
        return ColumnUnits(self.survey, self.name_words)

    @property
    def unit(self) -> str:
        """The unit of most numbers: "", "%", a currency's code or sign, CLDR's name ("mass-gram") or a word."""
        return self.form.unit

    @property
    def whole(self) -> bool:
        """Whether all the numbers that were surveyed are whole, and written without decimals."""
        return not any(places_of(amount) for each in self.survey.by_unit.values() for amount, *_ in each)

    def value(self, text: str) -> Decimal | None:
        """The amount, or None if the text is no number, is ambiguous, or is in another unit than the column's."""
        quantities = [parse.meaning for parse in self.read(text)]
        if len(quantities) != 1 or not isinstance(quantity := quantities[0], Quantity):
            return None
        return quantity.amount if not self.survey.counts or quantity.unit in ("", self.unit) else None

    def read(self, text: str) -> Sequence[Parse]:
        if (LEADING_ZERO.match(text) and self.survey.counts) or not (read := read_numerals(text)):
            return ()
        (quantity, form), survey = read[0], self.survey
        # One letter after a number is as often part of a code: 12K, 7L.
        lettered = len(form.multiple) == 1 and form.multiple != EXPONENT and not form.unit and survey.lettered
        stray = len(form.suffix) == 1 and form.suffix.isalpha() and not survey.unit
        if lettered or (stray and survey.units[quantity.unit] < UNIT_ROWS) or not self.units.is_unit(quantity.unit):
            return ()
        if len(read) == 2:
            own = read[survey.mark == ","]
            # The other reading counts if the column uses that mark too, or has three decimals where this has a group.
            mixed = survey.mixed_marks and (survey.fixed_places is None or not survey.usual(own[0].amount, survey.unit))
            if mixed or (own[1].group and survey.three_places):
                read = tuple(each for each in read if survey.usual(each[0].amount, survey.unit)) or read
                read = read if len(read) == 2 or own[1].group else (own,)
            else:
                read = (own,)
        return [Parse(*each) for each in read]

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        assert isinstance(meaning, Quantity) and isinstance(form, NumberForm)
        return write_numeral(meaning.amount, form) if meaning.unit == form.unit else None

    def possible(self, text: str) -> bool:
        return True

    def screen(self, texts: Sequence[str], form: Hashable) -> Iterable[str]:
        assert isinstance(form, NumberForm)
        if form.places is not None or form.feet or form.group == LAKH or form.mark not in (None, self.form.mark):
            return texts
        whole = rf"[1-9][0-9]{{0,2}}(?:{re.escape(form.group)}[0-9]{{3}})*" if form.group else "[1-9][0-9]*"
        sign = "-?" if form.negative in (None, MINUS) else ""
        body = rf"(?:0|{whole})(?:[{form.mark or '.'}][0-9]+)?"
        pattern = re.compile(f"{sign}{re.escape(form.prefix)}{body}{re.escape(form.suffix)}")
        others = list(filterfalse(pattern.fullmatch, texts))
        # In a column with another decimal mark than the form's, 1.234 only looks as if it were in the form.
        return texts if others and form.mark and self.survey.mark != form.mark else others

    def style(self, form: Hashable) -> Hashable:
        assert isinstance(form, NumberForm)
        return form.unit, form.multiple.strip().upper(), form.negative not in (None, MINUS) and form.negative

    def forms_shown(self, corrections: Sequence[tuple[str, str]]) -> Iterator[Hashable]:
        yield self.form
        truths = [each for _, truth in corrections for each in read_numerals(truth)]
        for quantity, form in truths:
            alike = [form, *(each for _, each in truths if each.mark in (form.mark, None) or not form.mark)]
            mark = next((each.mark for each in (*alike, self.form) if each.mark), None)
            group = next((each.group for each in alike if each.group is not None), None)
            negative = next((each.negative for each in (*alike, self.form) if each.negative), None)
            for places, fractions in product((None, 0, places_of(quantity.amount)), (None, True, False)):
                yield form._replace(mark=mark, group=group, negative=negative, places=places, fractions=fractions)

    def rewrite(self, parse: Parse, form: Hashable) -> Rewrite | None:
        """None for a number that differs from the form in nothing but its decimals, unless the form fixes those."""
        quantity, own = parse
        assert isinstance(quantity, Quantity) and isinstance(own, NumberForm) and isinstance(form, NumberForm)
        if own.multiple == EXPONENT or (converted := self.units.convert(quantity, form)) is None:
            return None
        (amount, doubt), new = converted, _completed(form, own, converted[0])
        restyled = write_numeral(amount, new._replace(places=None)) != write_numeral(quantity.amount, own)
        # The column shows no form for negative numbers. A minus is suggested if the number changes anyway.
        if form.negative is None and own.negative not in (None, MINUS) and (restyled or MINUS in self.survey.signs):
            new, doubt, restyled = new._replace(negative=MINUS), doubt or _SIGN_DOUBT, True
        if not restyled and form.places is None:
            return None
        if _BINARY_NOISE.search(f"{amount:f}") and len(amount.as_tuple().digits) > DOUBLE_DIGITS:
            amount = Context(prec=DOUBLE_DIGITS).normalize(amount)
        doubt = doubt or self._doubt(amount, own, form)
        if form.places is None and not new.multiple and (places := self.survey.fixed_places or 0) > places_of(amount):
            new = new._replace(places=places)
        text = write_numeral(amount, new)
        if not doubt and form.places is not None and write_numeral(amount, new._replace(places=None)) != text:
            doubt = (
                "whole" if amount == amount.to_integral() else "decimals",
                "changing the zeros after the decimal mark",
            )
        return Rewrite(text, *doubt) if text else None

    def _doubt(self, amount: Decimal, own: NumberForm, form: NumberForm) -> tuple[str, ...]:
        survey = self.survey
        # "12-" could begin a range, and one with more decimals than the column's is not from its ledger.
        if own.negative == "{}-" != form.negative and not 0 < places_of(amount) <= survey.most_places:
            return _SIGN_DOUBT
        letter = len(own.multiple.strip()) == 1 and not form.multiple
        common = survey.multiples.total() >= UNIT_ROWS and survey.multiples_fit
        if letter and not survey.multiples[True] and not common:
            return "multiple" if survey.multiples_fit else "letter", "taking the letter for a thousand or more"
        # Thousands that are marked as in the column's own convention cannot be misread. "1,2" could be two answers.
        foreign = own.mark not in (None, survey.mark) or own.group not in (None, "", ".", ",", LAKH, survey.form.group)
        listed = own.mark not in (None, survey.mark) and not survey.most_places and places_of(amount)
        if listed or (foreign and not survey.usual(amount, survey.unit)):
            return "marks", "reading their marks as another locale's"
        return ()


def _are_codes(sample: ColumnSample, years: float) -> bool:
    if any(map(_CODE_NAME.fullmatch, sample.name_words)) and not sample.name_words & {"per", "total", "count"}:
        return "version" in sample.name_words or all(text.isdigit() for text in sample.texts[:5])
    lengths = {len(text) if text.isdigit() and not text.endswith("000") else 0 for text in sample.texts[:20]}
    return years > LEAST_NUMBERS or (len(lengths) == 1 and max(lengths) >= IDENTIFIER_DIGITS)


def _completed(form: NumberForm, own: NumberForm, amount: Decimal) -> NumberForm:
    """A form with a number's own parts where it has none. A unit keeps its own plural: "1 day" among "5 days"."""
    alike = own.unit == form.unit
    plural = own.suffix.removesuffix("s") == form.suffix.removesuffix("s") and (
        abs(amount) <= 1 or len(own.suffix.strip()) > 4
    )
    return form._replace(
        mark=form.mark or own.mark,
        group=own.group if alike and form.group is None and form.mark in (own.mark, None) else form.group,
        negative=form.negative or own.negative,
        suffix=own.suffix if alike and plural else form.suffix,
        multiple=own.multiple if form.multiple else "",
    )
