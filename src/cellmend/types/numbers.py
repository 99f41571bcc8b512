"""Quantities: numbers in any locale's marks, with signs, currencies, multiples and units."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import compress, filterfalse, product
from typing import Self

from cellmend.types.number_survey import LEADING_ZERO, PLAIN, NumberSurvey
from cellmend.types.numerals import (
    EXACT,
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
from cellmend.types.units import PERCENT, factor, is_currency, known_unit, may_be_same, unit_name

# The share of a column that must be numbers, and the share with leading zeros that makes it a column of codes.
LEAST_NUMBERS, CODED = 0.7, 0.03
# A unit that only some numbers have is the whole column's from this many rows and this share. Fewer may be exceptions.
UNIT_ROWS, UNIT_SHARE = 5, 0.02
# The share of the rows that a unit needs for numbers in other units to be converted to it.
MAIN_UNIT = 0.6
# Whole numbers of one length, at least this long, are identifiers.
IDENTIFIER_DIGITS = 8

_CODE_NAME = re.compile(r"id|code|zip|zipcode|postcode|postal|phone|fax|version|year|sku|ref|isbn|ssn")
_YEAR = re.compile(r"(1[89]|20)[0-9]{2}")
_DIGIT_NEAR_START = re.compile(r".{0,6}[0-9]")

# An amount in another unit, with the doubt, detail and group of any assumption behind it.
Converted = tuple[Decimal, tuple[str, ...]]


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
        read = sum(rows for unit, rows in survey.units.items() if kind._is_unit(unit))
        return kind if read >= LEAST_NUMBERS * sample.rows else None

    def surveyed(self, counts: Mapping[str, int], corrections: Sequence[tuple[str, str]]) -> Self:
        return replace(self, survey=NumberSurvey(counts, self.form.mark or self.survey.assumed_mark))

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
        bare_letter = len(form.multiple) == 1 and form.multiple != EXPONENT and not form.unit
        if not self._is_unit(quantity.unit) or (bare_letter and survey.lettered):
            return ()
        if len(read) == 2:
            own, other = read if survey.mark == "." else read[::-1]
            # The other reading counts if the column uses that mark too, or has three decimals where this has a group.
            if survey.marks[other[1].mark] or (own[1].group and survey.most_places == 3):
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
        quantity, own = parse
        assert isinstance(quantity, Quantity) and isinstance(own, NumberForm) and isinstance(form, NumberForm)
        if own.multiple == EXPONENT or (converted := self._in_unit(quantity, form)) is None:
            return None
        amount, unit_doubt = converted
        new = form._replace(
            mark=form.mark or own.mark,
            group=own.group
            if form.group is None and form.mark in (own.mark, None) and own.unit == form.unit
            else form.group,
            negative=form.negative or own.negative,
            multiple=own.multiple if form.multiple else "",
        )
        if own.unit == form.unit and _is_plural_of(own.suffix, form.suffix, amount):
            new = new._replace(suffix=own.suffix)
        kept = write_numeral(amount, new._replace(places=None))
        restyled = kept != write_numeral(quantity.amount, own)
        other_sign = form.negative is None and own.negative not in (None, MINUS)
        other_sign &= restyled or MINUS in self.survey.signs
        if not restyled and not other_sign and form.places is None:
            return None
        new = new._replace(negative=MINUS) if other_sign else new
        if form.places is None and not new.multiple and (places := self.survey.fixed_places or 0) > places_of(amount):
            new = new._replace(places=places)
        if (text := write_numeral(amount, new)) is None:
            return None
        doubt = unit_doubt or self._doubt(amount, own, form, other_sign)
        if not doubt and form.places is not None and write_numeral(amount, new._replace(places=None)) != text:
            doubt = ("decimals" if amount % 1 else "whole", "changing the zeros after the decimal mark")
        return Rewrite(text, *doubt)

    def _doubt(self, amount: Decimal, own: NumberForm, form: NumberForm, other_sign: bool) -> tuple[str, ...]:
        survey = self.survey
        open_ended = own.negative == "{}-" != form.negative and not places_of(amount)
        if other_sign or open_ended:
            return "sign", "taking them for negative numbers"
        letter = len(own.multiple.strip()) == 1 and not form.multiple
        if letter and not survey.multiples[True] and survey.multiples.total() < UNIT_ROWS:
            return "multiple", "taking the letter for thousands, millions or billions"
        # Thousands that are marked as in the column's own convention cannot be misread.
        foreign = own.mark not in (None, survey.mark) or own.group not in (None, "", ".", ",", LAKH, survey.form.group)
        listed = own.mark not in (None, survey.mark) and not survey.most_places and places_of(amount)
        if listed or (foreign and not survey.usual(amount, survey.unit)):
            return "marks", "reading their marks as another locale's"
        return ()

    def _in_unit(self, quantity: Quantity, form: NumberForm) -> Converted | None:
        (amount, unit), survey = quantity, self.survey
        if unit == form.unit:
            return amount, ()
        if {unit, form.unit} == {"", PERCENT}:
            return self._percentage(amount, unit, form)
        target = form.unit or self._implied_unit
        doubt = ("unit", f"taking the whole column to be in {unit_name(target)}", unit_name(target))
        if not unit:
            if not amount or not survey.usual(amount, target):
                return None
            known = is_currency(target) or "-" in target
            return amount, () if known and self._units == [target] and survey.alike("", target) else doubt
        if unit == target:
            fits = is_currency(unit) or survey.usual(amount, "")
            return amount, () if unit == survey.unit or (fits and self._is_shared(unit)) else doubt
        if may_be_same(unit, target):
            doubt = ("currency", f"taking {unit} and {target} for one currency", unit)
            return (amount, doubt) if len(self._units) == 2 else None
        return self._converted(quantity, target)

    def _converted(self, quantity: Quantity, target: str) -> Converted | None:
        (amount, unit), survey = quantity, self.survey
        ratio = factor(unit, target)
        if ratio is None or survey.units[survey.unit] < MAIN_UNIT * survey.units.total():
            return None
        new = EXACT.divide(EXACT.multiply(amount, ratio.numerator), ratio.denominator)
        doubt = ("rescaled", f"converting from {unit_name(unit)} to {unit_name(target)}", unit_name(unit))
        if str(ratio.numerator * ratio.denominator).rstrip("0") != "1":
            new = new.quantize(Decimal(1).scaleb(-survey.most_places), ROUND_HALF_UP, EXACT)
            doubt = ("converted", f"{doubt[1]} and rounding", doubt[2])
        return (EXACT.normalize(new), doubt) if bool(new) == bool(amount) and survey.usual(new, survey.unit) else None

    def _percentage(self, amount: Decimal, unit: str, form: NumberForm) -> Converted | None:
        """Beside 45%, a bare number is 45 or 0.45. The sizes in the column tell which."""
        survey, scaled = self.survey, EXACT.normalize(EXACT.scaleb(amount, -2 if unit else 2))
        if form.fractions is not None:
            return scaled if form.fractions else amount, ()
        if not (bare := survey.middle("")) or not (signed := survey.middle(PERCENT)):
            return (amount, ("percent", "keeping the number before the percent sign")) if unit else None
        fractions = signed / bare > 10
        likelier, other = (scaled, amount) if fractions else (amount, scaled)
        if survey.usual(likelier, form.unit):
            sure = survey.units[unit] >= UNIT_ROWS and not (fractions and not unit and abs(amount) > 1)
            return likelier, () if sure else ("percent", "taking the scale of a percentage from its size")
        return (
            (other, ("percent", "taking the scale of a percentage from its size"))
            if survey.usual(other, form.unit)
            else None
        )

    def _is_unit(self, unit: str) -> bool:
        """An unknown word, or one letter, is a unit only where most numbers have it."""
        if not unit or unit == PERCENT or is_currency(unit) or unit == self.survey.unit:
            return True
        return "-" in unit and not (unit == "duration-second" and not self.survey.unit.startswith("duration"))

    @cached_property
    def _units(self) -> list[str]:
        """The column's units, commonest first."""
        return [unit for unit, _ in self.survey.units.most_common() if unit and self._is_unit(unit)]

    @cached_property
    def _named_unit(self) -> str | None:
        words = sorted(word for word in self.name_words if len(word) > 1 and word not in ("in", "min", "second"))
        return next(filter(None, map(known_unit, words)), None)

    @cached_property
    def _implied_unit(self) -> str:
        """The unit that numbers without one are in."""
        survey, named = self.survey, self._named_unit
        if survey.unit:
            return survey.unit
        if named and named != PERCENT:
            return next((unit for unit in self._units if unit == named or may_be_same(unit, named)), named)
        currencies = list(filter(is_currency, self._units))
        return "" if len(currencies) > 1 else next((unit for unit in self._units if survey.alike(unit, "")), "")

    def _is_shared(self, unit: str) -> bool:
        """Whether the numbers without a unit are surely in this one."""
        survey, named = self.survey, self._named_unit
        if named:
            return named == unit or may_be_same(named, unit)
        common = survey.units[unit] >= max(UNIT_ROWS, UNIT_SHARE * survey.units.total())
        return (
            common
            and self._units == [unit]
            and not survey.unit
            and not survey.lettered
            and not unit.startswith("duration")
        )


def _are_codes(sample: ColumnSample, years: float) -> bool:
    if any(map(_CODE_NAME.fullmatch, sample.name_words)) and not sample.name_words & {"per", "total", "count"}:
        return "version" in sample.name_words or all(text.isdigit() for text in sample.texts[:5])
    lengths = {len(text) if text.isdigit() and not text.endswith("000") else 0 for text in sample.texts[:20]}
    return years > LEAST_NUMBERS or (len(lengths) == 1 and max(lengths) >= IDENTIFIER_DIGITS)


def _is_plural_of(own: str, usual: str, amount: Decimal) -> bool:
    """Whether a unit differs from the usual one only as "day" does from "days"."""
    return own != usual and own.removesuffix("s") == usual.removesuffix("s") and (abs(amount) <= 1 or len(own) > 4)
