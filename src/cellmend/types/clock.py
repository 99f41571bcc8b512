"""How a time of day is written. This is the only parser and writer of times."""

import re
from collections.abc import Iterable, Sequence
from datetime import time, timedelta, timezone
from typing import NamedTuple

from cellmend.types.votes import leader

_CLOCK = re.compile(
    r"(?P<hour>[0-9]{1,2})(?::(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:\.(?P<fraction>[0-9]{1,9}))?)?)?"
    r"(?P<half>[ \u202f]?[AaPp](?:[Mm]|\.[Mm]\.?))?"
    r"(?P<zone> ?(?:[Zz]|UTC|utc|GMT|(?P<sign>[+-])(?P<ahead>[01][0-9]):?(?P<ahead_minutes>[0-5][0-9])?))?"
)


class ClockForm(NamedTuple):
    """How a time is written.

    Attributes:
        padded: Whether an hour below 10 has a zero before it, or None if the text does not show that.
        half: How "AM" is written, with any space before it, or "" for the 24-hour clock.
        seconds: Whether they are written even if they are zero.
        decimals: The fewest decimals of a second.
        zone: The time zone as it is written.
    """

    padded: bool | None = True
    half: str = ""
    seconds: bool = True
    decimals: int = 0
    zone: str = ""


def _match(text: str) -> re.Match[str] | None:
    found = _CLOCK.fullmatch(text)
    if not found or not (found["minute"] or found["half"]):
        return None
    # 09:00-17:00 is a span of time, and no time with a zone.
    return None if found["sign"] == "-" and not found["second"] and ":" in found["zone"] else found


def looks_like_clock(text: str) -> bool:
    return _match(text) is not None


def read_clock(text: str) -> tuple[time, ClockForm] | None:
    """The time, or None if the text is none or has more decimals than a `time` holds.

    >>> read_clock("7:05 p.m.")
    (datetime.time(19, 5), ClockForm(padded=False, half=' a.m.', seconds=False, decimals=0, zone=''))
    """
    if not (found := _match(text)):
        return None
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    half, fraction, zone = found["half"] or "", found["fraction"] or "", found["zone"] or ""
    if not (1 <= hour <= 12 if half else hour < 24) or minute > 59 or second > 59 or fraction[6:].strip("0"):
        return None
    padded = len(found["hour"]) == 2 if hour < 10 else None
    hour = hour % 12 + 12 * ("p" in half.lower()) if half else hour
    ahead = timedelta(hours=int(found["ahead"] or 0), minutes=int(found["ahead_minutes"] or 0))
    offset = timezone(-ahead if found["sign"] == "-" else ahead) if zone else None
    form = ClockForm(padded, half.replace("p", "a").replace("P", "A"), bool(found["second"]), len(fraction), zone)
    return time(hour, minute, second, int(fraction[:6].ljust(6, "0")), offset), form


def write_clock(moment: time, form: ClockForm) -> str:
    """A time with all that it holds: seconds that are not zero, and its own zone."""
    hour = (moment.hour - 1) % 12 + 1 if form.half else moment.hour
    padded = not form.half if form.padded is None else form.padded
    decimals = f"{moment.microsecond:06}".rstrip("0").ljust(form.decimals, "0")
    text = f"{hour:0{1 + padded}}:{moment.minute:02}"
    text += f":{moment.second:02}" * bool(form.seconds or moment.second or decimals) + f".{decimals}" * bool(decimals)
    text += form.half.replace("a", "p").replace("A", "P") if moment.hour >= 12 else form.half
    if moment.tzinfo is None:
        return text
    usual = read_clock(f"00:00:00{form.zone}")
    return text + (form.zone if usual and usual[0].utcoffset() == moment.utcoffset() else moment.isoformat()[-6:])


def restyled_clock(own: ClockForm, usual: ClockForm) -> ClockForm:
    """The form for a time that is in another. A time that differs only in its precision or its zone keeps its own."""
    alike = own.half == usual.half and (None in (own.padded, usual.padded) or own.padded == usual.padded)
    return own if alike else usual


def usual_clock(forms: Iterable[tuple[ClockForm, int]]) -> ClockForm | None:
    """Each part as most of these forms have it, given the rows in each."""
    voters: Sequence[tuple[ClockForm, int]] = list(forms)
    if (half := leader((form.half, rows) for form, rows in voters)) is None:
        return None
    voters = [(form, rows) for form, rows in voters if form.half == half]
    return ClockForm(
        leader((form.padded, rows) for form, rows in voters),
        half,
        bool(leader((form.seconds, rows) for form, rows in voters)),
        leader((form.decimals, rows) for form, rows in voters) or 0,
        leader((form.zone, rows) for form, rows in voters) or "",
    )


def declared_clock(pattern: str) -> ClockForm | None:
    """The form of a `strftime` pattern for a time, or None if it is none that `write_clock` can write."""
    found = re.fullmatch(r"%(-?)([HI]):%M(:%S(\.%f)?)?( ?%p)?(Z| ?%z)?", pattern)
    if not found or (found[2] == "I") != bool(found[5]):
        return None
    half, zone = (found[5] or "").replace("%p", "AM"), (found[6] or "").replace("%z", "+0000")
    return ClockForm(not found[1], half, bool(found[3]), 6 * bool(found[4]), zone)


def clock_pattern(form: ClockForm) -> str | None:
    """The pattern with which `strptime` reads a form, or None if there is none."""
    if "." in form.half or form.decimals > 6 or form.zone.strip().upper() in ("UTC", "GMT"):
        return None
    pattern = ("%I:%M" if form.half else "%H:%M") + ":%S" * form.seconds + ".%f" * bool(form.decimals)
    return pattern + re.sub(r"\S+", "%p", form.half) + re.sub(r"\S+", "%z", form.zone)
