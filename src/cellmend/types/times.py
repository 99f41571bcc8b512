"""Columns of times of day."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import time
from typing import Self

from cellmend.types.clock import (
    ClockForm,
    declared_clock,
    looks_like_clock,
    read_clock,
    restyled_clock,
    usual_clock,
    write_clock,
)
from cellmend.types.protocol import ColumnSample, Parse, Rewrite

# The share of a column that must be times, and the share of others such as 37:12 that makes it one of durations.
LEAST_TIMES, DURATIONS = 0.7, 0.05
# Among times with AM and PM, this many such as 14:30 show that the others without are on the 24-hour clock too.
LEAST_AFTERNOONS = 3


@dataclass(frozen=True)
class TimeType:
    """Its meanings are `time`s. With `twelve_hours`, 2:30 without AM or PM could be either. With `exact`, seconds
    are added to a time that is otherwise in the form.

    >>> kind = TimeType.declared("%H:%M:%S")
    >>> kind.write(kind.value("2:30 pm"), kind.form)
    '14:30:00'
    """

    form: ClockForm | None
    twelve_hours: bool = False
    exact: bool = False
    name: str = "time"

    @classmethod
    def declared(cls, pattern: str = "%H:%M:%S") -> Self | None:
        """Times in a `strftime` pattern, or None if that is not one of hours, minutes and seconds with colons."""
        return cls(form, exact=True) if (form := declared_clock(pattern)) else None

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        if not any(map(looks_like_clock, sample.texts[:3])):
            return None
        rows = list(zip(sample.texts, sample.counts, strict=True))
        read = [(*found, count) for text, count in rows if (found := read_clock(text))]
        times, shaped = sum(count for *_, count in read), sum(count for text, count in rows if looks_like_clock(text))
        if times < LEAST_TIMES * sample.rows or shaped - times > DURATIONS * shaped:
            return None
        halves = any(form.half for _, form, _ in read)
        afternoons = sum(moment.hour > 12 and not form.half for moment, form, _ in read) >= LEAST_AFTERNOONS
        return cls(usual_clock((form, count) for _, form, count in read), halves and not afternoons)

    def value(self, text: str) -> time | None:
        """The time, or None if the text is none or is ambiguous."""
        parses = self.read(text)
        return parses[0].meaning if len(parses) == 1 and isinstance(parses[0].meaning, time) else None

    def read(self, text: str) -> Sequence[Parse]:
        if not (found := read_clock(text)):
            return ()
        moment, form = found
        if self.twelve_hours and not form.half and not form.padded and 1 <= moment.hour <= 12:
            return [Parse(moment.replace(hour=moment.hour % 12 + hours), form) for hours in (0, 12)]
        return [Parse(moment, form)]

    def write(self, meaning: Hashable, form: Hashable) -> str:
        assert isinstance(meaning, time) and isinstance(form, ClockForm)
        return write_clock(meaning, form)

    def possible(self, text: str) -> bool:
        """Hours past 23 are possible: timetables count on after midnight."""
        return not looks_like_clock(text) or bool(read_clock(text) or read_clock("0" + text.lstrip("0123456789")))

    def rewrite(self, parse: Parse, form: Hashable) -> Rewrite:
        assert isinstance(parse.form, ClockForm) and isinstance(form, ClockForm)
        inferred = form == self.form and not self.exact
        return Rewrite(self.write(parse.meaning, restyled_clock(parse.form, form) if inferred else form))

    def forms_shown(self, corrections: Sequence[tuple[str, str]]) -> Iterator[Hashable]:
        yield self.form
        yield usual_clock((found[1], 1) for _, truth in corrections if (found := read_clock(truth)))

    def style(self, form: Hashable) -> Hashable:
        assert isinstance(form, ClockForm)
        return form.half, form.seconds
