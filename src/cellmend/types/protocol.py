"""What a column type does: read a text into its meaning, write a meaning in a form, and tell what is possible."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self, runtime_checkable


class Parse(NamedTuple):
    """One way to read a text. Texts with equal meanings differ only in how they are written, which is their form."""

    meaning: Hashable
    form: Hashable


@dataclass(frozen=True, eq=False)
class ColumnSample:
    """What a type is inferred from: some of a column's distinct texts, commonest first, and the rows that hold each.

    The texts are stripped of padding. Blanks, and words such as `NULL` that stand for one, are left out.
    """

    name: str
    texts: Sequence[str]
    counts: Sequence[int]

    @cached_property
    def rows(self) -> int:
        return sum(self.counts)

    @cached_property
    def name_words(self) -> frozenset[str]:
        """The words of the column's name in lower case: billing, zip and code for `billingZip_code2`."""
        return frozenset(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name).lower()))


class ColumnType(Protocol):
    """A kind of value, fitted to one column. It is the only parser and writer of its kind."""

    @property
    def name(self) -> str:
        """The kind in a word or two, such as "date"."""

    @property
    def form(self) -> Hashable | None:
        """The form that the column clearly prefers, or None if it has none."""

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        """The type fitted to a column, or None if the column holds something else."""

    def read(self, text: str) -> Sequence[Parse]:
        """Every way to read a text in this column: none if it is no such value, and several if it is ambiguous."""

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        """The text of a meaning in a form, or None if that form would lose or change some of it."""

    def possible(self, text: str) -> bool:
        """Whether a cell could rightly hold this text, even if `read` makes nothing of it: `<5` among numbers."""


@runtime_checkable
class DeclaredType(Protocol):
    """What the user says of a column's type, which its values may complete."""

    def declare(self, sample: ColumnSample) -> ColumnType: ...


class Rewrite(NamedTuple):
    """A value written in another form.

    Attributes:
        text: The new text.
        doubt: A short, constant name for an assumption that this rests on. With one, the change is only suggested.
        detail: The assumption, as the end of a fix's description: "converting from lb, rounded".
        group: Cells with the same doubt and different groups, such as two units, are separate questions.
    """

    text: str
    doubt: str = ""
    detail: str = ""
    group: str = ""


@runtime_checkable
class ScreeningType(Protocol):
    """A type for columns of many distinct texts, which rules most of them out without reading each."""

    def screen(self, texts: Sequence[str], form: Hashable) -> Iterable[str]:
        """The texts, less any that are surely possible and already in this form."""


@runtime_checkable
class RewritingType(Protocol):
    """A type whose forms have parts that one text may not show, or whose changes of form may need an assumption."""

    def rewrite(self, parse: Parse, form: Hashable) -> Rewrite | None:
        """Like `write`, for a value whose present form is known."""

    def forms_shown(self, corrections: Sequence[tuple[str, str]]) -> Iterable[Hashable]:
        """The forms that these pairs of a value and its truth may ask for, the likeliest first."""

    def style(self, form: Hashable) -> Hashable:
        """What two forms share if a label on one speaks for the other."""


@runtime_checkable
class SurveyingType(Protocol):
    """A type for which a rare text can change how others are read, so that a sample of the column is not enough."""

    def surveyed(self, counts: Mapping[str, int], corrections: Sequence[tuple[str, str]]) -> ColumnType:
        """The type with the same form, and with its evidence taken from all these texts and these labels."""
