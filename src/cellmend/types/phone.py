"""Phone numbers. phonenumbers is loaded only where a country code or a national grouping has to be known."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, filterfalse
from typing import TYPE_CHECKING, NamedTuple, Self

from cellmend.types.majority import clear_form, matching
from cellmend.types.protocol import ColumnSample, Parse, Rewrite

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber

HINTS = frozenset(
    {"phone", "phonenumber", "tel", "telephone", "mobile", "fax", "telefon", "telefono", "teléfono", "telefone"}
    | {"téléphone", "telefoon", "celular", "handy"}
)
# The national numbers from which the column's country is worked out. Each is tried against every country.
EXAMPLES = 10
# The share of them that must be valid in a country, or be grouped as it groups them.
FITTING = 0.8
# Fewer numbers than this fit some country by chance.
FEWEST_NUMBERS = 3

_PHONE = re.compile(r"(?=(?:\D*[0-9]){7,15}\D*$)\(?\+?\(?[0-9]+(?:(?:\) ?-?| ?\(| ?[-./] ?| )[0-9]+)*")
_NORTH_AMERICAN = re.compile(r"\(?\d{3}(\) ?|[-. ])\d{3}[-. ]\d{4}")
_WITH_TRUNK_PREFIX = re.compile(r"\(?0[1-9]\d{0,3}\)?([-./ ]+\d{2,8}){1,4}")
_NOT_A_PHONE = re.compile(r"\d+\.\d+|\d{1,2}([-./])\d{1,2}\1\d{2,4}|\d{4}([-./])\d{1,2}\2\d{1,2}")
_GROUPINGS = ("national", "international")
_MARKS = ("", " ", "-", ".")
_NOT_DIGITS = re.compile(r"\D+")


class Phone(NamedTuple):
    """With no `country` code it is a number of the column's own country, and `digits` are as dialled there."""

    country: int | None
    digits: str


@dataclass(frozen=True)
class PhoneType:
    """A form is a mask, such as "(###) ###-####" or "+1 ### ### ####", or "e164", "national" or "international".

    The last two group each number as its country does, and may end in the mark between groups: "national-".
    `examples` are some of the column's national numbers, and `seen` is the country code of most of its others.

    >>> kind = PhoneType(examples=("202-555-0100", "415-555-0185", "303-555-0175"))
    >>> kind.write(kind.read("+1 702 555 0107")[0].meaning, "###-###-####")
    '702-555-0107'
    """

    form: str | None = None
    examples: tuple[str, ...] = ()
    seen: int | None = None
    name: str = "phone"

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        hinted = bool(HINTS & sample.name_words)
        rows = matching(sample, _PHONE, hinted)
        if not rows or 2 * sum(map(bool, map(_NOT_A_PHONE.fullmatch, rows))) > len(rows):
            return None
        abroad = [text for text in rows if _international(text)]
        plain = sum("+" in text[:2] or bool(_NORTH_AMERICAN.fullmatch(text)) for text in rows)
        trunk = sum(map(bool, map(_WITH_TRUNK_PREFIX.fullmatch, rows)))
        if not hinted and 2 * (plain + trunk) <= len(rows):
            return None
        codes = Counter(number.country_code for text in abroad if (number := _parsed(text, None)))
        if not hinted and 2 * (codes.total() + len(rows) - len(abroad)) <= len(rows):
            return None
        seen = next((code for code, n in codes.most_common(1) if n >= max(len(abroad) / 2, FEWEST_NUMBERS)), None)
        national = [text for text in rows if not _international(text)]
        layout = Counter(map(_mask, national))
        national.sort(key=lambda text: -layout[_mask(text)])
        kind = cls(None, tuple(national[:EXAMPLES]), seen)
        if not hinted and 2 * plain <= len(rows) and kind.home is None:
            return None
        # The grouping of a North American number never varies, so its mask says all.
        fixed = all(text.isdigit() or _NORTH_AMERICAN.fullmatch(text) for text in kind.examples)
        masks_only = fixed and 2 * len(national) > len(rows)
        form = clear_form(rows, lambda text: [_mask(text)] if masks_only else kind._forms(text))
        return replace(kind, form=form)

    @cached_property
    def home(self) -> int | None:
        """The country code of the column's national numbers, if one country fits them better than every other."""
        import phonenumbers

        if len(self.examples) < FEWEST_NUMBERS:
            return self.seen if self.seen and self.examples and self._fit(self.seen) > 1 else None
        if self.seen in (None, 1) and all(map(_NORTH_AMERICAN.fullmatch, self.examples)) and self._fit(1) > 2:
            return 1  # The commonest case, which spares loading every country's patterns.
        fits = Counter({code: self._fit(code) for code in phonenumbers.COUNTRY_CODE_TO_REGION_CODE})
        (best, fit), (_, second) = fits.most_common(2)
        return best if fit > max(second, 1) else None

    def _fit(self, code: int) -> float:
        """Points for the examples being valid there, being grouped as there, and for the code being the one seen."""
        import phonenumbers

        needed, numbers = FITTING * len(self.examples), []
        for tried, text in enumerate(self.examples, 1):
            number = _parsed(text, code)
            if number and _digits(_formatted(number, "national")) == _digits(text):
                numbers.append((text, number))
            elif tried - len(numbers) > len(self.examples) - needed:
                return 0
        valid = sum(phonenumbers.is_valid_number(number) for _, number in numbers) >= needed
        alike = sum(not text.isdigit() and _groups(_formatted(n, "national")) == _groups(text) for text, n in numbers)
        return 1.1 * valid + (alike >= needed) + 1.2 * (code == self.seen)

    def read(self, text: str) -> Sequence[Parse]:
        if (phone := self._meaning(text)) is None or not self.possible(text):
            return ()
        form = self.form or ""
        if _mask(text) == form:
            return [Parse(phone, form)]
        # Area codes differ in length, so a number with the mask's marks in other places is left as it is.
        regrouped = "#" in form and not text.isdigit() and _marks(_mask(text)) == _marks(form)
        own = form and (
            self.write(phone, form) == text or (regrouped and not _NORTH_AMERICAN.search(form.replace("#", "0")))
        )
        return [Parse(phone, form if own else _mask(text))]

    def screen(self, texts: Sequence[str], form: Hashable) -> Iterable[str]:
        return filterfalse(re.compile(re.escape(str(form)).replace(r"\#", "[0-9]")).fullmatch, texts)

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        if not isinstance(meaning, Phone) or not isinstance(form, str):
            return None
        national = not (_international(form) or form.startswith(("1", "e164", "international")))
        if national and "#" in form:
            text = None if meaning.country else _filled(form, meaning.digits)
        elif (number := self._number(meaning)) is None or (national and meaning.country):
            return None
        elif "#" in form:
            text = _filled(form, _digits(_formatted(number, "e164"))[len(str(number.country_code)) :])
        else:
            grouping = form.rstrip("".join(_MARKS))
            text, mark = _formatted(number, grouping), form[len(grouping) :]
            text = "+" * text.startswith("+") + mark.join(_groups(text)) if mark else text
        return text if text and self._meaning(text) == meaning else None

    def rewrite(self, parse: Parse, form: Hashable) -> Rewrite | None:
        """Digits that are grouped across the form's groups may be another area's number, or another country's."""
        if parse.form == form or (text := self.write(parse.meaning, form)) is None:
            return None
        own, other = _cuts(str(parse.form)), _cuts(_mask(text))
        if own <= other or other <= own or _international(str(parse.form).replace("#", "1")):
            return Rewrite(text)
        return Rewrite(text, "regrouped", "grouping the digits in another way")

    def forms_shown(self, corrections: Sequence[tuple[str, str]]) -> Iterable[Hashable]:
        return [self.form, *(parse.form for _, truth in corrections for parse in self.read(truth))]

    def style(self, form: Hashable) -> Hashable:
        return form

    def possible(self, text: str) -> bool:
        """Among North American numbers, one with a digit too few or too many is not."""
        if not self.form or not _NORTH_AMERICAN.fullmatch(self.form.replace("#", "0")) or not _PHONE.fullmatch(text):
            return True
        digits = _digits(text)
        return _international(text) or len(digits) not in (9, 11) or digits[0] in "01"

    def _meaning(self, text: str) -> Phone | None:
        if not _PHONE.fullmatch(text) or _NOT_A_PHONE.fullmatch(text):
            return None
        if not _international(text):
            digits = _digits(text)
            long_distance = len(digits) == 11 and digits[0] == "1" and self.home == 1
            return Phone(None, digits[1:] if long_distance else digits)
        if (number := _parsed(text, None)) is None:
            return None
        if number.country_code == self.home:
            return Phone(None, _digits(_formatted(number, "national")))
        return Phone(number.country_code, _digits(_formatted(number, "e164")))

    def _number(self, phone: Phone) -> "PhoneNumber | None":
        if phone.country:
            return _parsed(f"+{phone.digits}", None)
        return _parsed(phone.digits, self.home) if self.home else None

    def _forms(self, text: str) -> Iterator[str]:
        if phone := self._meaning(text):
            named = ["e164", *(_GROUPINGS[1] + mark for mark in _MARKS)]
            named = named if _international(text) else [_GROUPINGS[0] + mark for mark in _MARKS]
            yield from (form for form in named if self.write(phone, form) == text)
        yield _mask(text)


def _international(text: str) -> bool:
    return text.lstrip("(").startswith("+") or (text.startswith("00") and len(text) > 11 and text[2] != "0")


def _digits(text: str) -> str:
    return _NOT_DIGITS.sub("", text)


def _groups(text: str) -> list[str]:
    return _NOT_DIGITS.sub(" ", text).split()


def _cuts(mask: str) -> set[int]:
    """How many digits follow each mark between two groups."""
    return set(accumulate(map(len, re.findall("#+", mask)[:0:-1])))


def _marks(mask: str) -> str:
    return re.sub("#+", "#", mask)


def _mask(text: str) -> str:
    """The text with # for each digit of the national number."""
    kept = 0
    if _international(text) and (number := _parsed(text, None)):
        code = str(number.country_code)
        kept = text.find("(0)") + 3 if "(0)" in text else text.find(code) + len(code)
    return text[:kept] + re.sub(r"\d", "#", text[kept:])


def _filled(mask: str, digits: str) -> str | None:
    return mask.replace("#", "{}").format(*digits) if mask.count("#") == len(digits) and "{" not in mask else None


def _parsed(text: str, code: int | None) -> "PhoneNumber | None":
    import phonenumbers

    region = phonenumbers.region_code_for_country_code(code) if code else None
    try:
        number = phonenumbers.parse(text if code else re.sub("^00", "+", text), region)
    except phonenumbers.NumberParseException:
        return None
    whole = phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
    return number if whole and code in (None, number.country_code) else None


def _formatted(number: "PhoneNumber", grouping: str) -> str:
    from phonenumbers import PhoneNumberFormat, format_number

    formats = {"e164": PhoneNumberFormat.E164, "national": PhoneNumberFormat.NATIONAL}
    return format_number(number, formats.get(grouping, PhoneNumberFormat.INTERNATIONAL))
