"""Yes and no, in the words and letters that people and programs use."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from cellmend.types.protocol import ColumnSample, Parse

# The share of a column that must be yes or no. The rest may be other answers, such as "Maybe".
LEAST_BOOLEANS = 0.8

_PAIRS = (
    "yes/no true/false y/n t/f 1/0 1.0/0.0 ja/nein ja/nee ja/nej j/n oui/non sí/no si/no sì/no sim/não tak/nie да/нет"
    " evet/hayır kyllä/ei wahr/falsch vrai/faux verdadero/falso vero/falso verdadeiro/falso waar/onwaar"
)


class BooleanForm(NamedTuple):
    """The two words. One is "" where the column does not show it."""

    true: str
    false: str


def _spellings() -> dict[str, list[Parse]]:
    found: dict[str, list[Parse]] = {}
    for pair in _PAIRS.split():
        for cased in dict.fromkeys((pair.title(), pair, pair.upper())):
            form = BooleanForm(*cased.split("/"))
            for word, meaning in zip(form, (True, False), strict=True):
                found.setdefault(word, []).append(Parse(meaning, form))
    return found


_SPELLINGS = _spellings()


@dataclass(frozen=True)
class BooleanType:
    """Its meanings are `True` and `False`. `unread` are letters and digits that may be codes in this column.

    >>> kind = BooleanType.declared(["Yes"], ["No"])
    >>> kind.value("TRUE"), kind.write(False, kind.form)
    (True, 'No')
    """

    form: BooleanForm | None
    unread: frozenset[str] = frozenset()
    trues: tuple[str, ...] = ()
    falses: tuple[str, ...] = ()
    name: str = "boolean"

    @classmethod
    def declared(cls, trues: Sequence[str], falses: Sequence[str]) -> Self:
        """A type that also reads these words, and writes the first of each."""
        return cls(BooleanForm(trues[0], falses[0]), trues=tuple(trues), falses=tuple(falses))

    @classmethod
    def infer(cls, sample: ColumnSample) -> Self | None:
        if sample.texts[0] not in _SPELLINGS:
            return None
        rows = dict(zip(sample.texts, sample.counts, strict=True))
        votes: Counter[Hashable] = Counter()
        for text, count in rows.items():
            votes.update({parse.form: count for parse in _SPELLINGS.get(text, ())})
        ((form, support),) = votes.most_common(1)
        assert isinstance(form, BooleanForm)
        unread = _codes(sample.texts, form)
        read = {text: count for text, count in rows.items() if text in _SPELLINGS and text not in unread}
        both = len({_SPELLINGS[text][0].meaning for text in read}) == 2
        words = [text for text in read if text.isalpha()]
        if sum(read.values()) < LEAST_BOOLEANS * sample.rows or not any(both or len(word) > 2 for word in words):
            return None
        shown = BooleanForm(*(word if word in rows else "" for word in form))
        return cls(shown if 2 * support > sum(read.values()) else None, unread)

    def read(self, text: str) -> Sequence[Parse]:
        if text in self.trues or text in self.falses:
            return [Parse(text in self.trues, self.form)]
        return () if text in self.unread else _SPELLINGS.get(text, ())

    def value(self, text: str) -> bool | None:
        """The typed value of a text, or None if it has none."""
        return next((bool(parse.meaning) for parse in self.read(text)), None)

    def write(self, meaning: Hashable, form: Hashable) -> str | None:
        assert isinstance(form, BooleanForm)
        return (form.true if meaning else form.false) or None

    def possible(self, text: str) -> bool:
        return True


def _codes(texts: Sequence[str], usual: BooleanForm) -> frozenset[str]:
    """Beside a 2, a 1 is a count. Beside a U, a T is a code of its own, unless it begins one of the usual words."""
    others = [text for text in texts if text not in _SPELLINGS]
    counts = any(text.lstrip("-").replace(".", "").isdigit() for text in others)
    letters = any(len(text) == 1 and text.isalpha() for text in others)
    initials = {word[0].lower() for word in usual}
    # Among initials, one letter of another pair is as likely a third code: Y, N and T for temporary.
    shown = {text.lower() for text in texts}
    letters |= len(usual.true) == 1 and usual.true.isalpha() and not {"y", "n", "t", "f"} <= shown
    return frozenset(
        text
        for text in _SPELLINGS
        if (counts and text[0].isdigit())
        or (letters and len(text) == 1 and text.isalpha() and text.lower() not in initials)
    )
