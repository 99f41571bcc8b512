"""Which unit a column's numbers are in, and what it takes to put another number in it."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from cellmend.types.number_survey import NumberSurvey
from cellmend.types.numerals import EXACT, NumberForm, Quantity
from cellmend.types.units import PERCENT, factor, is_currency, is_measure, known_unit, may_be_same, unit_name

# A unit that only some numbers have is the whole column's from this many rows and this share. Fewer may be exceptions.
UNIT_ROWS, UNIT_SHARE = 5, 0.02
# The share of the rows that a unit needs for numbers in other units to be converted to it.
MAIN_UNIT = 0.6

# An amount in another unit, with the doubt, detail and group of any assumption behind it.
Converted = tuple[Decimal, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class ColumnUnits:
    """A unit is dropped only if the whole column is in it, and a currency is never converted."""

    survey: NumberSurvey
    name_words: frozenset[str]

    def convert(self, quantity: Quantity, form: NumberForm) -> Converted | None:
        """The amount in the unit of a form, or None if it must stay in its own."""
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
            known = is_currency(target) or is_measure(target)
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
            new = new.quantize(Decimal(1).scaleb(-survey.most_places), context=EXACT)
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
        doubt = ("percent", "taking the scale of a percentage from its size")
        if survey.usual(likelier, form.unit):
            sure = survey.units[unit] >= UNIT_ROWS and not (fractions and not unit and abs(amount) > 1)
            return likelier, () if sure else doubt
        return (other, doubt) if survey.usual(other, form.unit) else None

    def is_unit(self, unit: str) -> bool:
        """An unknown word is a unit only where most numbers have it. "20s" is an age, unless among durations."""
        if not unit or unit == PERCENT or is_currency(unit) or unit == self.survey.unit:
            return True
        return is_measure(unit) and not (unit == "duration-second" and not self.survey.unit.startswith("duration"))

    @cached_property
    def _units(self) -> list[str]:
        """The column's units, commonest first."""
        return [unit for unit, _ in self.survey.units.most_common() if unit and self.is_unit(unit)]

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
        # Ages in years stand beside "6 months".
        return common and self._units == [unit] and not (survey.unit or survey.lettered or unit.startswith("duration"))
