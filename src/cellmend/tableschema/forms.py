"""A field's type and form as a `ColumnType`, and back. `kind`, `form` and `unit` extend the standard."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cellmend.errors import InputError, nearest, shown
from cellmend.types import ColumnSample, ColumnType, TextType, infer_type
from cellmend.types.booleans import BooleanType
from cellmend.types.calendar_names import NameStyle
from cellmend.types.clock import clock_pattern
from cellmend.types.coordinate import CoordinateType
from cellmend.types.dates import DateType
from cellmend.types.identifier import SCHEMES, IdentifierType
from cellmend.types.inference import TYPES
from cellmend.types.numbers import NumberType
from cellmend.types.numerals import LAKH, MINUS
from cellmend.types.periods import PeriodType
from cellmend.types.times import TimeType
from cellmend.types.units import is_currency, unit_name, unit_of

Descriptor = Mapping[str, Any]

NUMBERS, MOMENTS = ("integer", "number"), ("date", "datetime", "time")
# The standard's types that are read as text, which no detector then takes for anything else.
TEXTS = ("string", "year", "yearmonth", "duration", "object", "array", "list", "geopoint", "geojson")
FIELD_TYPES = (*NUMBERS, *MOMENTS, "boolean", *TEXTS, "any")
ISO = {"date": "%Y-%m-%d", "datetime": "%Y-%m-%dT%H:%M:%S", "time": "%H:%M:%S"}
TRUE, FALSE = ("true", "True", "TRUE", "1"), ("false", "False", "FALSE", "0")
FORMAT_KINDS = {"email": "email", "uri": "url"}
# The forms of each kind. A phone's may also be a mask, such as "###-###-####".
KIND_FORMS = {
    "country": ("name", "alpha-2", "alpha-3"),
    "state": ("name", "code", "iso"),
    "currency": ("name", "code"),
    "language": ("name", "alpha-2", "alpha-3", "bibliographic"),
    "month": ("long", "short"),
    "weekday": ("long", "short"),
    "phone": ("e164", "national", "international"),
    "postcode": ("spaced", "hyphenated", "compact"),
    "email": ("lower", "upper"),
    "url": ("standard",),
    "latitude": ("decimal", "decimal comma"),
    "longitude": ("decimal", "decimal comma"),
    **dict.fromkeys(SCHEMES, ("compact", "grouped")),
}
FORM_KEYS = ("format", "decimalChar", "groupChar", "bareNumber", "unit", "trueValues", "falseValues", "kind", "form")


def form_of(kind: ColumnType) -> dict[str, Any]:
    """The keys of a field that say how a column is written. The standard's defaults are left out."""
    keys: dict[str, Any] = {}
    if isinstance(kind, NumberType):
        form = kind.form
        bare = not (form.prefix or form.suffix or form.multiple or form.feet) and form.negative in (None, MINUS)
        keys = {
            "decimalChar": "," if form.mark == "," else None,
            "groupChar": "," if form.group == LAKH else form.group or None,
            "bareNumber": None if bare else False,
            "unit": unit_name(form.unit) or None,
        }
    elif isinstance(kind, DateType | TimeType):
        pattern = kind.pattern if isinstance(kind, DateType) else kind.form and clock_pattern(kind.form)
        unpadded = isinstance(kind, DateType) and kind.form and False in (kind.form.padded_day, kind.form.padded_month)
        keys = {"format": None if pattern in ISO.values() and not unpadded else pattern or "any"}
    elif isinstance(kind, BooleanType) and kind.form and all(kind.form):
        keys = {"trueValues": [kind.form.true], "falseValues": [kind.form.false]}
    elif isinstance(kind, PeriodType):
        keys = {"kind": kind.name, "form": kind.form and ("long" if kind.form.wide else "short")}
    elif kind.name in KIND_FORMS:
        keys = {"kind": kind.name, "form": kind.form if _is_form(kind.name, kind.form) else None}
        keys["decimalChar"] = "," if kind.form == "decimal comma" else None
    return {key: value for key, value in keys.items() if value is not None}


def declared_type(field: Descriptor, sample: ColumnSample) -> ColumnType:
    """The type of a column with this descriptor. The column's own values supply what the descriptor leaves open."""
    name, given = field.get("type", "any"), {key: field[key] for key in FORM_KEYS if key in field}
    if given.get("format") == "default":
        del given["format"]
    kind = given.get("kind") or (name == "string" and FORMAT_KINDS.get(given.get("format", "")))
    if name in TEXTS and not kind:
        return TextType()
    own = infer_type(sample)
    # A schema cannot say all of a form, such as whether days are padded. One that agrees with the column keeps that.
    agrees = form_of(own) == given
    if kind:
        return own if agrees else _named(kind, given.get("form"), sample)
    if name in NUMBERS:
        return own if agrees and isinstance(own, NumberType) else _number(given, own)
    if name == "boolean":
        if isinstance(own, BooleanType) and not given:
            return BooleanType.declared(*_standard_words(own))
        return BooleanType.declared(given.get("trueValues", TRUE), given.get("falseValues", FALSE))
    return _moment(name, given.get("format", ISO[name]), own, agrees) if name in MOMENTS else own


def _standard_words(own: BooleanType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The standard's words, with the column's own first if they are among them."""
    true, false = own.form or ("", "")
    return ((true, *TRUE), (false, *FALSE)) if true in TRUE and false in FALSE else (TRUE, FALSE)


def _number(given: Descriptor, own: ColumnType) -> NumberType:
    mark, group = given.get("decimalChar", "."), given.get("groupChar", "")
    if mark not in (".", ",") or mark == group or len(group) > 1 or group.isalnum():
        raise InputError(f"decimalChar is {shown(mark)} and groupChar {shown(group)}; give . or , and another mark")
    kind, written = NumberType.declared(mark, group), given.get("unit", "")
    form = kind.form._replace(unit=unit_of(written) if written else "")
    if not given.get("bareNumber", True):
        if isinstance(own, NumberType) and form.unit in ("", own.unit):
            form = own.form._replace(mark=mark, group=group)
        elif written:
            before = is_currency(written) and not written.isalpha()
            form = form._replace(prefix=written) if before else form._replace(suffix=f" {written}")
    return replace(kind, form=form)


def _moment(name: str, pattern: str, own: ColumnType, agrees: bool) -> ColumnType:
    cls = TimeType if name == "time" else DateType
    if isinstance(own, cls) and (agrees or pattern == "any"):
        return own
    pattern = ISO[name] if pattern == "any" else pattern.removeprefix("fmt:")
    if (kind := cls.declared(pattern)) is None:
        raise InputError(f"the format {shown(pattern)} cannot be written; give one such as {ISO[name]}, or any")
    return kind


def _named(name: str, form: str | None, sample: ColumnSample) -> ColumnType:
    if name not in KIND_FORMS:
        raise InputError(f"there is no kind {shown(name)}; {nearest(name, KIND_FORMS)}")
    if form is not None and not _is_form(name, form):
        raise InputError(f"a {name} has no form {shown(form)}; {nearest(form, KIND_FORMS[name])}")
    if name in SCHEMES:
        return IdentifierType(form, name=name)
    cls: Any = next(each for each in TYPES if getattr(each, "name", None) == name)
    # The kind serves as the column's name, which is the hint that a type asks for.
    kind = (cls.infer(replace(sample, name=name)) if sample.texts else None) or cls(None)
    if form is not None and isinstance(kind, PeriodType):
        return replace(kind, form=(kind.form or NameStyle())._replace(wide=form == "long"), kept=())
    fitted: ColumnType = kind if form is None else replace(kind, form=form)
    return fitted


def _is_form(name: str, form: object) -> bool:
    if name == "phone" and isinstance(form, str):
        return "#" in form or form.rstrip("-. ") in KIND_FORMS[name]
    return form in KIND_FORMS[name]


def holds_numbers(kind: ColumnType) -> bool:
    return isinstance(kind, NumberType | CoordinateType)
