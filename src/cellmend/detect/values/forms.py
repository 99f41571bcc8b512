"""Write each value of a typed column in one form: the schema's, the one that labels show, or the column's own."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal, Self

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.table import Fix
from cellmend.types import ColumnType, Parse, TextType
from cellmend.types.named import NamedType
from cellmend.types.placeholders import placeholder
from cellmend.types.protocol import Rewrite, RewritingType, ScreeningType, SurveyingType
from cellmend.wording import quote, slug

# The commonest texts, which vote on a column's form where its type names none. More are slower to read.
VOTERS = 300

# Who chose the form. A "leading" form has more rows than any other, and a "tied" one no more.
Source = Literal["schema", "labels", "majority", "leading", "tied"]
_REASONS: dict[Source, str] = {
    "schema": "the schema asks for this form",
    "labels": "your labels write such values like {}",
    "majority": "this column's usual form is that of {}",
    "leading": "the commonest form in this column is that of {}",
    "tied": "this column mixes forms, one of which is that of {}",
}


@dataclass(frozen=True)
class Forms:
    """Rewrites the texts that read in one way only, and lists those that are ambiguous or impossible."""

    name: str = "forms"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            if column.counts and not isinstance(column.type, TextType):
                yield ValueCheck(column.position, TargetForm.of(column).signals)


def rewritten(kind: ColumnType, parses: Sequence[Parse], form: Hashable) -> Rewrite | None:
    """The one meaning of these readings, written in a form."""
    if form is None or len({parse.meaning for parse in parses}) != 1:
        return None
    if isinstance(kind, RewritingType):
        return kind.rewrite(parses[0], form)
    text = kind.write(parses[0].meaning, form)
    return None if text is None else Rewrite(text)


@dataclass(frozen=True, eq=False)
class TargetForm:
    """The form that a column is to have, and who chose it."""

    column: ColumnContext
    form: Hashable
    source: Source

    @classmethod
    def of(cls, column: ColumnContext) -> Self:
        if isinstance(column.type, SurveyingType):
            corrections = [(label.value, label.truth) for label in column.labels if label.wrong]
            column = replace(column, type=column.type.surveyed(column.counts, corrections))
        usual = column.type.form
        if column.declared and usual is not None:
            return cls(column, usual, "schema")
        if isinstance(column.type, NamedType):  # Each thing has its own usual name, which `NameAliases` chooses.
            return cls(column, None, "tied")
        if (taught := _taught_form(column)) is not None:
            return cls(column, taught, "labels")
        return cls(column, usual, "majority") if usual is not None else cls(column, *_leading_form(column))

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        kind = self.column.type
        screened = kind.screen(texts, self.form) if isinstance(kind, ScreeningType) else texts
        return {text: signal for text in screened if (signal := self._signal(text))}

    def _signal(self, text: str) -> Signal | None:
        kind = self.column.type
        if not (parses := kind.read(text)):
            if (kind.possible(text) and not self.column.declared) or placeholder(text):
                return None
            return Signal("outlier", f"it is not a valid {kind.name}", evidence="impossible")
        if len({parse.meaning for parse in parses}) > 1:
            return self._ambiguous(text, parses)
        new = rewritten(kind, parses, self.form)
        if new is None or new.text == text or self._styles(parses) & self._confirmed:
            return None
        fix = Fix(f"{slug(kind.name)}-form", "Write", _noun(kind), f"like {quote(self._example or new.text)}")
        reason = _REASONS[self.source].format(quote(self._example or new.text))
        labelled = self.source == "labels" and self._styles(parses) & self._corrected
        if new.doubt and not (labelled and new.doubt in self._settled):
            name = "-".join(filter(None, (fix.name, slug(new.doubt), new.group and slug(new.group))))
            fix = fix._replace(name=name, detail=f"{fix.detail}, {new.detail}")
            reason += f"; the suggestion rests on {new.detail}"
            return Signal("format", reason, new.text, "replacement", fix, new.doubt)
        if labelled or self.source == "schema":
            return Signal("format", reason, new.text, "respelling", fix, "asked")
        if self.source == "labels" and self.form != kind.form and new != rewritten(kind, parses, kind.form):
            fix = fix._replace(name=f"{fix.name}-wider", detail=f"{fix.detail}, from forms that no label shows")
            return Signal("format", reason, new.text, "replacement", fix, "wider")
        if self.source == "tied":
            return Signal("format", reason, new.text, "replacement", fix, "tied")
        evidence = "leading" if self.source == "leading" else "majority"
        return Signal("format", reason, new.text, "respelling", fix, evidence)

    def _ambiguous(self, text: str, parses: Sequence[Parse]) -> Signal | None:
        written = [rewritten(self.column.type, [parse], self.form) for parse in parses]
        texts = sorted({each.text for each in written if each})
        if len(texts) < 2 or text in texts:
            return None
        return Signal("format", f"it could mean {' or '.join(map(quote, texts))}", evidence="ambiguous")

    def _styles(self, parses: Sequence[Parse]) -> set[Hashable]:
        return set(_styles(self.column.type, parses))

    @cached_property
    def _shown(self) -> list[tuple[Sequence[Parse], Rewrite]]:
        """The labelled values that the target form corrects as the user did."""
        kind = self.column.type
        read = ((kind.read(label.value), label.truth) for label in self.column.labels if label.wrong)
        return [
            (parses, new) for parses, truth in read if (new := rewritten(kind, parses, self.form)) and new.text == truth
        ]

    @cached_property
    def _corrected(self) -> set[Hashable]:
        return {style for parses, _ in self._shown for style in self._styles(parses)}

    @cached_property
    def _settled(self) -> set[str]:
        """The doubts that a label answered."""
        return {new.doubt for _, new in self._shown}

    @cached_property
    def _confirmed(self) -> set[Hashable]:
        """The other forms that the user's own values have. They stay, unless a schema says otherwise."""
        kind = self.column.type
        truths = {label.truth for label in self.column.labels} if self.source != "schema" else ()
        read = ((truth, kind.read(truth)) for truth in truths)
        others = (parses for truth, parses in read if (new := rewritten(kind, parses, self.form)) and new.text != truth)
        return {style for parses in others for style in self._styles(parses)}

    @cached_property
    def _example(self) -> str | None:
        """A text of the labels or of the table that is in the target form."""
        column, kind = self.column, self.column.type
        taught = [new.text for _, new in self._shown] if self.source == "labels" else []
        voters = islice(column.counts, VOTERS if self.form is not None else 0)
        texts = (
            text for text in voters if any(kind.write(each.meaning, self.form) == text for each in kind.read(text))
        )
        return next(iter(taught), None) or (None if self.source == "schema" else next(texts, None))


def _noun(kind: ColumnType) -> str:
    return "value" if kind.name.endswith(("s", "y")) else kind.name


def _taught_form(column: ColumnContext) -> Hashable | None:
    """The form that explains most corrections, of those in which every truth is written."""
    kind = column.type
    corrections = [(label.value, label.truth) for label in column.labels if label.wrong and label.truth]
    if not corrections:
        return None
    truths = [(truth, kind.read(truth)) for truth in {label.truth for label in column.labels}]
    values = [(truth, kind.read(value)) for value, truth in corrections]
    if isinstance(kind, RewritingType):
        forms = list(kind.forms_shown(corrections))
    else:
        forms = [kind.form, *(parse.form for _, truth in corrections for parse in kind.read(truth))]

    def agreements(form: Hashable, read: Sequence[tuple[str, Sequence[Parse]]]) -> list[bool]:
        return [new.text == truth for truth, parses in read if (new := rewritten(kind, parses, form))]

    explained = {form: sum(agreements(form, values)) for form in dict.fromkeys(forms) if all(agreements(form, truths))}
    return max((form for form, count in explained.items() if count), key=explained.__getitem__, default=None)


def _leading_form(column: ColumnContext) -> tuple[Hashable, Source]:
    kind, votes = column.type, Counter[Hashable]()
    voters = {text: kind.read(text) for text in islice(column.counts, VOTERS)}
    for text, parses in voters.items():
        votes.update(dict.fromkeys(_styles(kind, parses), column.counts[text]))
    (form, first), (_, second) = [*votes.most_common(2), (None, 0), (None, 0)][:2]
    if isinstance(kind, RewritingType):
        # No one text shows all of a form, so the texts in the leading style show it together.
        texts = [(text, text) for text, parses in voters.items() if form in _styles(kind, parses)]
        form = next((each for each in kind.forms_shown(texts) if each is not None), None)
    return form, "leading" if first > second else "tied"


def _styles(kind: ColumnType, parses: Sequence[Parse]) -> list[Hashable]:
    return [kind.style(parse.form) if isinstance(kind, RewritingType) else parse.form for parse in parses]
