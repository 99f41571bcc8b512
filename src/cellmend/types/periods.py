"""Columns of months and of weekdays, by name."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from cellmend.types.calendar_names import ENGLISH, LANGUAGES, NameStyle, Period, read_names, write_name
from cellmend.types.protocol import ColumnSample, Parse

# The share of a column that must be such names, and how many different ones. Fewer could be people: April, May, June.
LEAST_NAMES, LEAST_PERIODS = 0.8, 4
# Other languages than English are loaded only for a column with at most this many texts.
MOST_TEXTS = 60


@dataclass(frozen=True)
class PeriodType:
    """Its meanings are numbers from 1, which is January or Monday.

    `kept` are spellings such as "Sept" that the column always uses for one of them, whatever its style for the others.
    """

    name: ClassVar[Period]
    form: NameStyle | None
    language: str = ENGLISH
    kept: tuple[tuple[int, str], ...] = ()

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        common = sample.texts[:LEAST_PERIODS]
        if len(common) < LEAST_PERIODS or not all(2 <= len(text) <= 13 and text[:2].isalpha() for text in common):
            return None
        even = len(sample.texts) <= MOST_TEXTS and 2 * sample.counts[0] < sample.rows
        for languages in ((ENGLISH,), LANGUAGES)[: 1 + even]:
            named = sum(bool(read_names(text, cls.name, languages)) for text in common)
            if named >= LEAST_PERIODS - 1 and (kind := cls._fitted(sample, languages)):
                return kind
        return None

    @classmethod
    def _fitted(cls, sample: ColumnSample, languages: Sequence[str]) -> Self | None:
        votes: Counter[NameStyle] = Counter()
        for text, rows in zip(sample.texts, sample.counts, strict=True):
            votes.update({style: rows for _, style in read_names(text, cls.name, languages)})
        ((style, support),) = votes.most_common(1)
        kind, total = cls(style, style.language), 0
        spellings: dict[int, list[str]] = {}
        for text, rows in zip(sample.texts, sample.counts, strict=True):
            if (number := kind.value(text)) is not None:
                spellings.setdefault(number, []).append(text)
                total += rows
        if total < LEAST_NAMES * sample.rows or len(spellings) < LEAST_PERIODS:
            return None
        # One spelling that is as common as the others is no stray.
        usual = sample.rows / len(spellings) / 2
        rows_of = dict(zip(sample.texts, sample.counts, strict=True))
        kept = tuple(
            (number, texts[0])
            for number, texts in spellings.items()
            if rows_of[texts[0]] >= usual and write_name(number, cls.name, style) not in texts
        )
        return cls(style if 2 * support > total else None, style.language, kept)

    def read(self, text: str) -> Sequence[Parse]:
        found = read_names(text, self.name, (self.language,)) or read_names(text, self.name, (ENGLISH,))
        return [Parse(*each) for each in found]

    def value(self, text: str) -> int | None:
        """The number of the month or weekday, or None if the text names none."""
        return next((parse.meaning for parse in self.read(text) if isinstance(parse.meaning, int)), None)

    def write(self, meaning: Hashable, form: Hashable) -> str:
        assert isinstance(meaning, int) and isinstance(form, NameStyle)
        return (dict(self.kept).get(meaning) if form == self.form else None) or write_name(meaning, self.name, form)

    def possible(self, text: str) -> bool:
        return True


class MonthType(PeriodType):
    name = "month"


class WeekdayType(PeriodType):
    name = "weekday"
