"""How far the labels behind a program speak for another text: not at all, enough to ask, or enough to apply it.

Two corrections of `Mr` to `Mrs`, or of a refund's sign, are facts about two rows and no conversion of the column.
"""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from rapidfuzz.distance import Indel

from cellmend.detect.context import ColumnContext
from cellmend.detect.conversions.converters import (
    CAPITALISING,
    Converter,
    DropWord,
    KeepNumber,
    Map,
    Replace,
    Tidy,
    around_number,
)
from cellmend.detect.conversions.meaning import keeps_meaning, words
from cellmend.detect.conversions.synthesis import SURVEYED_VALUES, Program
from cellmend.profile.letters import shape, skeleton, spelt_within
from cellmend.profile.numbers import magnitudes, parse
from cellmend.types import TextType
from cellmend.types.dates import DateType
from cellmend.types.placeholders import NULL, WORD, placeholder

# Corrections that show a pattern, and that speak for a whole column if no checked cell is against them.
SEVERAL, MANY = 3, 4
# The share of the changed values that must become more like their column for the column to support a program.
CONFORMING = 0.8
# A number is ordinary if this share of the column is of its size, and a value if it has this share of its truth's rows.
ORDINARY_SIZE, ORDINARY_COUNT = 0.05, 0.25
# Up to this many letters, a word may be a code or a symbol, whose case has a meaning.
CODE_LETTERS = 3
# Texts of more characters than this all have one form, as no two would have the same shape.
PROSE = 30

_SYMBOL = re.compile(r"\w?[a-z][A-Z]\w?")  # Such as `mW`, which is not `MW`.

# The sorts of evidence. Only the first is a respelling, which may be applied unasked.
RESPELLING = "respelling"
SUPPORTED = "supported"  # By several labels on this form, or by labels and the column.
SAME_VALUE = "same value"  # A label on this very value, with a truth that is a spelling of it.
RECODED = "recoded"  # Labels on this very value, with another truth.
FEW_LABELS = "few labels"  # One or two labels on this form, and no support from the column.
WIDER = "wider"  # No label on this form.


@dataclass(frozen=True, eq=False)
class Conversion:
    """A program, and the column whose labels it was learned from."""

    program: Program
    column: ColumnContext

    @property
    def converter(self) -> Converter:
        return self.program.converters[0]

    @property
    def firm(self) -> bool:
        """Whether anything but one label speaks for it."""
        return len(self.program.examples) > 1 or self.program.conformity >= CONFORMING

    def judge(self, text: str) -> tuple[str, str] | None:
        """The new text and the evidence for it, or None where nothing is to be suggested."""
        if not self.program.changes(text):
            return None
        outputs = Counter(new for converter in self.program.converters if (new := converter(text)) is not None)
        new = outputs.most_common(1)[0][0]
        if new == text or not self._plausible(text, new):
            return None
        # Words that the labels take from one value, or add to it, are a fact about that value.
        reworded = self._values == {text} and skeleton(text) != skeleton(new) and not self._rows(new)
        mapped = isinstance(self.converter, Map) or (reworded and not isinstance(self.converter, KeepNumber | Tidy))
        evidence = self._mapped(text, new) if mapped else self._general(text, new)
        if evidence and len(outputs) == 1 and self._respells(text, new):
            return new, RESPELLING
        return (new, evidence) if evidence else None

    def _mapped(self, text: str, new: str) -> str | None:
        labels, new_rows = len(self.program.examples), self._rows(new)
        if not text or placeholder(text):
            if not new or placeholder(new):
                return SAME_VALUE
            # Which ordinary value belongs in a gap depends on its row.
            return None if new_rows or labels < 2 else RECODED
        if self.program.misses:
            return None
        if skeleton(text) == skeleton(new) or _spells_out(text, new):
            return SAME_VALUE
        if labels <= MANY and (any(map(str.isdigit, text)) or self._both_ordinary(text, new)):
            return None
        similar = Indel.normalized_similarity(text.lower(), new.lower()) > 0.6
        if (similar and len(words(text)) == len(words(new))) or (new_rows and (similar or new.startswith(f"{text} "))):
            return SAME_VALUE
        return RECODED if labels >= SEVERAL else None

    def _general(self, text: str, new: str) -> str | None:
        converter, labels = self.converter, len(self.program.examples)
        shown, known = self._shown(text), self._rows(new) > 0 or new in self._results
        if text.casefold() == new.casefold() and text not in self._values and self._keeps_its_case(text, new):
            return None
        if isinstance(converter, KeepNumber) and _unit(text) not in map(_unit, self._values):
            return WIDER if known else None
        if isinstance(converter, DropWord) and re.fullmatch("A?a+", converter.layout) and not self._rows(new):
            return None  # An ordinary word may be part of a name.
        if isinstance(converter, Replace) and len(words(new)) > len(words(text)) and not self._rows(new):
            added_to_all = len(self._values) >= SEVERAL and not any(not each.wrong for each in self.column.labels)
            if skeleton(new) != skeleton(text) and not (added_to_all or self.program.conformity >= CONFORMING):
                return None
        if isinstance(converter, Tidy) and converter.name in CAPITALISING and not self._rows(new):
            given = {word for label in self.column.labels for word in label.truth.split()}.union(text.split())
            initials = any(len(word) <= 2 and word.istitle() and word not in given for word in new.split())
            if initials or self._spellings[text.casefold()] > 1:
                return None  # The capitals may belong elsewhere.
            if not shown:
                return WIDER if labels > 1 else None
        if labels < SEVERAL and len(skeleton(text)) <= CODE_LETTERS and self._both_ordinary(text, new):
            return None  # Two codes of the column, such as the grades `B-` and `B`.
        supported = self.program.conformity >= CONFORMING or self._rows(new) > self._rows(text)
        if supported or (labels >= SEVERAL and (shown or known or self._whole_column)):
            return SUPPORTED if self.firm else FEW_LABELS
        return FEW_LABELS if shown else WIDER if labels > 1 or not isinstance(converter, Tidy) else None

    def _keeps_its_case(self, text: str, new: str) -> bool:
        """A symbol does, an acronym where no label changed capitals, and a spelling no rarer than its twin."""
        acronym = text.isupper() and not new.islower() and not any(map(str.isupper, self._values))
        commoner = len(self.program.examples) < SEVERAL and 0 < self._rows(new) <= self._rows(text)
        return bool(_SYMBOL.fullmatch(text)) or acronym or commoner

    def _respells(self, text: str, new: str) -> bool:
        program, converter = self.program, self.converter
        if program.misses or program.damaged or not text or not self._shown(text):
            return False
        if not new:
            return placeholder(text) in (NULL, WORD) and len(program.examples) > 1
        if _SYMBOL.fullmatch(text) or not keeps_meaning(self.column.type, text, new):
            return False
        wordy = all(map(str.isalpha, words(text))) and len(skeleton(text)) > CODE_LETTERS
        if self._rows(new) > self._rows(text):
            several = len(self._values) > 1 and (wordy or not self._both_ordinary(text, new))
            return several or (wordy and text in self._values)
        # The result is new to the column, so the labels must show that they are about more than their own values.
        guessed = isinstance(converter, Tidy) and converter.name in CAPITALISING
        rejoined = wordy and words(text) != words(new)
        twins = all(self._rows(label.truth) > self._rows(label.value) for label in program.examples)
        enough = len(self._values) + (program.conformity >= CONFORMING) >= SEVERAL
        return enough and not (guessed or rejoined or twins or (not wordy and self._rows(new)))

    def _plausible(self, text: str, new: str) -> bool:
        """To turn one ordinary date or number into another takes many labels."""
        kind, examples = self.column.type, self.program.examples
        many, numbers = len(examples) >= MANY and not self.program.damaged, self.column.profile.numbers
        if self._typed_truths and not kind.read(new):
            return False
        if isinstance(kind, DateType) and (day := kind.value(text)) and kind.value(new) not in (None, day):
            return len(examples) >= MANY and all(kind.read(label.value) for label in examples)
        old_number, new_number = parse([text, new], numbers.mark)
        values = [label.value for label in examples]
        if old_number == new_number and np.isnan(parse(values, numbers.mark)).all():
            return False  # Dropping a unit says nothing of how plain numbers are written.
        if not (numbers.prevail and abs(old_number - new_number) > 0) or not self._ordinary([text]):
            return True
        # Where the truths are unlike anything in the column, all of it is in the wrong unit.
        other_unit = not isinstance(self.converter, Map) and not self._ordinary([label.truth for label in examples])
        return (many or other_unit) and self._ordinary(values)

    def _ordinary(self, texts: list[str]) -> bool:
        """Whether most of some numbers are of a size that is common in the column."""
        usual = self.column.profile.numbers
        numbers, (low, high) = parse(texts, usual.mark), usual.quantiles(0.1, 0.9)
        common = usual.magnitudes.get(magnitudes(numbers)) >= ORDINARY_SIZE * usual.magnitudes.counts.sum()
        return bool(np.mean(common | ((low <= numbers) & (numbers <= high))) > 0.5)

    def _both_ordinary(self, text: str, new: str) -> bool:
        return 0 < ORDINARY_COUNT * self._rows(new) <= self._rows(text)

    def _rows(self, text: str) -> int:
        return self.column.counts.get(text, 0)

    def _shown(self, text: str) -> bool:
        return self._forms(text) <= self._labelled_forms

    def _forms(self, text: str) -> set[Hashable]:
        """What a label on one text shows of another. For words it is their kinds, whatever their number and order."""
        if isinstance(self.converter, KeepNumber):
            return {around_number(text)}
        if len(text) > PROSE:
            return {PROSE}
        if any(map(str.isdigit, text)):
            return {shape(text)}
        return {(shape(word), len(word) > CODE_LETTERS) for word in text.split()}

    @cached_property
    def _values(self) -> set[str]:
        return {label.value for label in self.program.examples}

    @cached_property
    def _spellings(self) -> Counter[str]:
        return Counter(map(str.casefold, self.column.counts))

    @cached_property
    def _labelled_forms(self) -> set[Hashable]:
        return set().union(*map(self._forms, self._values))

    @cached_property
    def _results(self) -> set[str | None]:
        """What it makes of the texts in the forms that were shown."""
        texts = islice(self.column.counts, SURVEYED_VALUES)
        return {self.converter(text) for text in texts if self._shown(text)}

    @cached_property
    def _whole_column(self) -> bool:
        return len(self.program.examples) >= max(MANY, len(self.column.labels) / 2) and not self.program.damaged

    @cached_property
    def _typed_truths(self) -> bool:
        kind = self.column.type
        return not isinstance(kind, TextType) and all(kind.read(label.truth) for label in self.program.examples)


def _unit(text: str) -> str:
    """The first word or sign beside a number.

    >>> _unit("12.0 OZ. can"), _unit("€500"), _unit("€12K")
    ('oz', '€', '€k')
    """
    return (re.sub(r"[#.]", "", around_number(text).lower()).split() or [""])[0]


def _spells_out(text: str, truth: str) -> bool:
    """Whether a text is a short code for its truth.

    >>> _spells_out("M", "Male"), _spells_out("TX", "Texas"), _spells_out("Mr", "Mrs")
    (True, True, False)
    """
    code = skeleton(text)
    short = code.isalpha() and len(code) <= min(CODE_LETTERS, len(truth) - 2)
    return short and code[0] == truth[0].lower() and spelt_within(code, skeleton(truth))
