"""Give each country, state, currency or language one spelling, and mend misspelt ones against the reference list."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Signal, ValueCheck
from cellmend.profile.lexicon import english
from cellmend.table import Fix
from cellmend.types.named import NAME, REMARK, NamedType, name_key, words_of
from cellmend.wording import quote, rows_have, slug

# A form or a case is the column's if this share of its things has it. Lower rewrites columns that have no convention.
CLEAR_SHARE = 0.8
# A form that this many things have is a habit of the column, and neither a slip nor a code from another list.
HABIT = 4
# A name is mended from this many letters, and by two edits from this many. Shorter ones are near too many others.
SHORTEST, SHORTEST_FOR_TWO = 5, 10
# A word with this share of running text is spelt right, as Siberia is. Common misspellings have nearly as much.
REAL_WORD = 3e-7


@dataclass(frozen=True)
class NameAliases:
    name: str = "aliases"

    def fit(self, table: TableContext) -> Iterator[ValueCheck]:
        for column in table.columns:
            if isinstance(column.type, NamedType) and column.counts:
                yield ValueCheck(column.position, UsualNames(column, column.type).signals)


def _case(text: str) -> str:
    return "upper" if text.isupper() else "lower" if text.islower() else "mixed"


@dataclass(frozen=True, eq=False)
class UsualNames:
    """How one column writes each thing."""

    column: ColumnContext
    kind: NamedType

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        found = ((text, self._alias(text) if self.kind.read(text) else self._misspelling(text)) for text in texts)
        return {text: signal for text, signal in found if signal and signal.suggestion != text}

    @cached_property
    def spellings(self) -> dict[Hashable, Counter[str]]:
        """The rows of the texts that can mean one thing only."""
        found: dict[Hashable, Counter[str]] = defaultdict(Counter)
        for text, rows in self.column.counts.items():
            if len(parses := self.kind.read(text)) == 1:
                found[parses[0].meaning][text] = rows
        return dict(found)

    @cached_property
    def _forms(self) -> Counter[Hashable]:
        """Each thing has one vote, shared among its rows, so that one common thing does not set the form of all."""
        votes: dict[Hashable, float] = defaultdict(float)
        for texts in self.spellings.values():
            for text, rows in texts.items():
                votes[self._form_of(text)] += rows / texts.total()
        return Counter(votes)

    @cached_property
    def _habits(self) -> set[Hashable]:
        things = Counter(form for texts in self.spellings.values() for form in set(map(self._form_of, texts)))
        return {form for form, count in things.items() if count >= HABIT}

    @cached_property
    def _wanted(self) -> dict[Hashable, str]:
        """The spellings that the user typed."""
        truths = (label.truth for label in self.column.labels if label.wrong)
        return {parses[0].meaning: truth for truth in truths if len(parses := self.kind.read(truth)) == 1}

    @cached_property
    def form(self) -> Hashable:
        taught = {self._form_of(text) for text in self._wanted.values() if not self._everyday(text)}
        if self.kind.form or (len(taught) == 1 and taught <= self._habits):
            return self.kind.form or taught.pop()
        return max(self._forms, key=self._forms.__getitem__, default=NAME)

    @cached_property
    def case(self) -> str | None:
        texts = (self._commonest(meaning) for meaning in self.spellings)
        cases = Counter(_case(text) for text in texts if self._form_of(text) == self.form)
        return next((case for case, n in cases.most_common(1) if n >= max(CLEAR_SHARE * cases.total(), HABIT)), None)

    @cached_property
    def _writes_as_listed(self) -> bool:
        """Whether the column clearly has its form, and the list's own texts for it: not names in another language."""
        pairs = ((self._commonest(meaning), self.kind.write(meaning, self.form)) for meaning in self.spellings)
        listed = sum(name_key(text) == name_key(new or "") for text, new in pairs)
        return listed >= max(CLEAR_SHARE * len(self.spellings), HABIT)

    def _form_of(self, text: str) -> Hashable:
        return self.kind.read(text)[0].form

    def _everyday(self, text: str) -> bool:
        return name_key(text) in self.kind.listing.everyday

    def _in_form(self, text: str) -> bool:
        meaning, form = self.kind.read(text)[0]
        if form == self.form or (self.form == NAME and self._everyday(text)):
            return True
        return name_key(text) == name_key(self.kind.write(meaning, self.form) or "")

    def _commonest(self, meaning: Hashable) -> str:
        """Of those in the column's form, if there are any. The list's own text wins a tie."""
        rows, keys = self.spellings[meaning], Counter[str]()
        for text, count in rows.items():
            keys[name_key(text)] += count
        listed = self.kind.write(meaning, self.form)
        return max(rows, key=lambda text: (self._in_form(text), keys[name_key(text)], rows[text], text == listed))

    def _cased(self, text: str) -> str:
        if self.case is None or _case(text) == self.case or not self._in_form(text) or self._everyday(text):
            return text
        if self.case != "mixed":
            return text.upper() if self.case == "upper" else text.lower()
        listed = self.kind.listing.spellings.get(name_key(text), text)
        return listed if listed.casefold() == text.casefold() else text

    def usual(self, meaning: Hashable, otherwise: str) -> str:
        """The column's one spelling of a thing. `otherwise` is a spelling to fall back on."""
        if meaning in self._wanted:
            return self._wanted[meaning]
        text = self._commonest(meaning) if meaning in self.spellings else otherwise
        # A thing that many rows spell alike, in a form that is no habit of the column, was spelt so on purpose.
        meant = self.column.counts.get(text, 0) >= HABIT and self._form_of(text) not in self._habits
        if self._writes_as_listed and not (meant or self._in_form(text) or self._everyday(text)):
            text = self.kind.write(meaning, self.form) or text
        return self._cased(text)

    def _alias(self, text: str) -> Signal | None:
        parses, noun = self.kind.read(text), self.kind.name
        if len(parses) > 1:
            held = [parse.meaning for parse in parses if parse.meaning in self.spellings]
            return self._doubtful(text, self.usual(held[0], text), "several") if len(held) == 1 else None
        new = self.usual(parses[0].meaning, text)
        if new == text:
            return None
        renamed = parses[0].meaning in self.kind.listing.renamed and parses[0].form == self._form_of(new) == NAME
        if renamed and name_key(new) != name_key(text):
            fix = Fix(f"{noun}-{slug(text)}", "Change", detail=f"from {quote(text)} to {quote(new)}")
            reason = f"it is another name of {quote(new)}, and the choice may be meant"
            return Signal("format", reason, new, "replacement", fix, "renamed")
        if name_key(new) != name_key(text) and self._may_mean_another(text, new):
            return self._doubtful(text, new, "stray code") if new in self.column.counts else None
        fix = Fix(f"{noun}-aliases", "Merge", "spelling", f"into the usual one for each {noun}")
        if rows := self.column.rows_as_read(new):
            reason = f"it is the same {noun} as {quote(new)}, which {rows_have(rows)}"
            return Signal("format", reason, new, "respelling", fix, "twin")
        fix = Fix(f"{noun}-names", "Write", "value", f"as the column writes each other {noun}")
        return Signal("format", f"this column would write this {noun} as {quote(new)}", new, "respelling", fix, "form")

    def _may_mean_another(self, text: str, new: str) -> bool:
        """A code unlike the column's others may be a damaged one, or of another list: `AUS` for Austria."""
        (meaning, form), key = self.kind.read(text)[0], name_key(text)
        if text == "NA":
            return True
        if form == NAME or not 0 < len(key) <= 3:
            return False
        rare = self._forms[form] < (1 - CLEAR_SHARE) * self._forms.total() and self.column.counts.get(text, 0) < HABIT
        others = [self._commonest(each) for each in self.spellings if each != meaning]
        if rare and any(OSA.distance(text, other) == 1 for other in others if len(other) != len(text)):
            return True
        if form in self._habits or self._everyday(text):
            return False
        shortened = (key in (name_key(each)[: len(key)], "".join(w[0] for w in words_of(each))) for each in others)
        return any(shortened) or (self.form == NAME and new not in self.column.counts)

    def _doubtful(self, text: str, new: str, evidence: str) -> Signal:
        fix = Fix(f"{self.kind.name}-{slug(text)}", "Change", detail=f"from {quote(text)} to {quote(new)}")
        reason = f"it can stand for {quote(new)}, though also for something else"
        return Signal("format", reason, new, "replacement", fix, evidence)

    def _misspelling(self, text: str) -> Signal | None:
        listing, key = self.kind.listing, name_key(text)
        if len(key) < SHORTEST or key in listing.parses or REMARK.search(text):
            return None
        most = 2 if len(key) >= SHORTEST_FOR_TWO else 1
        near = process.extract(key, list(listing.spellings), scorer=OSA.distance, score_cutoff=most, limit=None)
        nearest = {p.meaning: name for name, apart, _ in near if apart == near[0][1] for p in listing.parses[name]}
        held = [meaning for meaning in nearest if meaning in self.spellings]
        if len(meanings := held or list(nearest)) != 1:
            return None
        words, listed = words_of(text), listing.spellings[nearest[meanings[0]]]
        real = all(english().shares.get(word, 0) >= REAL_WORD for word in words)
        # A word of its own, such as the N of "N America" or the 2 of "India 2", is no slip.
        added = len(words) > len(words_of(listed)) and key != "".join(words_of(listed)) and real
        if added or (real and near[0][1] > 1) or not self.kind.read(listed):
            return None
        # With no row to go by, only a new word near the usual name is a slip. Lists and people differ on the rest.
        usual_name = name_key(listed) == name_key(listing.things[str(meanings[0])].names[0])
        if not held and (not usual_name or all(word in english().shares for word in words)):
            return None
        if len(words) > 1 and all(map(self.kind.read, words)):  # Several codes, which happen to spell nearly a name.
            return None
        if self.kind.names_another(key):
            return None
        new = self.usual(meanings[0], listed)
        reason = f"it is nearly the name of the {self.kind.name} {quote(new)}"
        if real and len(words) == 1:
            fix = Fix(f"{self.kind.name}-{slug(text)}", "Change", detail=f"from {quote(text)} to {quote(new)}")
            return Signal("typo", reason, new, "replacement", fix, "real word")
        if not held and (near[0][1] > 1 or not self._writes_as_listed):
            fix = Fix(f"{self.kind.name}-typos-unsure", "Correct", "spelling", "to names that no other row has")
            return Signal("typo", reason, new, "replacement", fix, "far from listed")
        fix = Fix(
            f"{self.kind.name}-typos" + "-listed" * (not held), "Correct", "spelling", "to the name it is nearest"
        )
        # With no row that has the name, the text may be a place or a language that the list lacks.
        if not held:
            return Signal("typo", reason, new, "replacement", fix, "near listed")
        return Signal("typo", reason, new, "correction", fix, "near held")
