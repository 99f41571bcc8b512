"""Systematic errors, learned from the user's corrections as small guarded programs for each column.

One correction only suggests a conversion. It is applied when two agree, or when one does and the result is the
form that most of the column already has.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from rapidfuzz.distance import Indel

from cellmend.detect.legacy import Opinion, Opinions, by_value
from cellmend.detect.programs.licence import licensed, spells_out
from cellmend.detect.programs.rewrites import Map
from cellmend.detect.programs.synthesis import Program, synthesise
from cellmend.profile.column import ColumnProfile
from cellmend.profile.letters import shape
from cellmend.profile.table import Profile
from cellmend.table import Kind, Label, Labels, Table
from cellmend.types.placeholders import placeholder
from cellmend.wording import quote

# The share of changed values that must become more like their column for that to count as a second witness.
CONFORMING = 0.8
# The chance that a program is right where one correction suggests it, and where nothing checked looked like the value.
SUGGESTED, UNLIKE = 0.55, 0.7
# How many labels' worth of doubt there is that a gap always stands for the same value.
GAP_DOUBT = 0.35
# Where more cells than this hold a value of their own, correcting a repeated value says nothing of its other rows.
MOSTLY_UNIQUE = 0.3


@dataclass(frozen=True, eq=False)
class Programs:
    position: int
    column: ColumnProfile
    labels: Labels
    programs: list[Program]

    @classmethod
    def learn(cls, profile: Profile, labels: Labels) -> Iterator[Self]:
        for position in sorted({label.column for label in labels if label.wrong}):
            own, column = tuple(label for label in labels if label.column == position), profile.columns[position]
            if programs := synthesise(own, column):
                yield cls(position, column, own, programs)

    def explained(self) -> set[Label]:
        """The corrections of errors that a program finds throughout the column. They say nothing of other errors."""
        firm = [each for each in self.programs if len(each.examples) > 1 or each.conformity >= CONFORMING]
        return {
            label
            for label in self.labels
            if label.wrong
            and any(each.changes(label.value) and self._opinion(each, label.value, True) for each in firm)
        }

    def opinions(self, chunk: Table) -> list[Opinions]:
        opinions: dict[int, Opinion] = {}
        # A value that the user gave as a truth is already converted, so a second run leaves it alone.
        settled = {label.truth for label in self.labels} - {label.value for label in self.labels if label.wrong}
        texts = [
            (code, text) for code, text in enumerate(chunk.columns[self.position].distinct()) if text not in settled
        ]
        for program in self.programs:
            shapes = {shape(label.value) for label in program.examples}
            for code, text in texts:
                if (
                    code not in opinions
                    and program.changes(text)
                    and (opinion := self._opinion(program, text, shape(text) in shapes))
                ):
                    opinions[code] = opinion
        return [by_value(chunk, self.position, opinions)]

    def _opinion(self, program: Program, text: str, familiar: bool) -> Opinion | None:
        mended, first = len(program.examples), program.rewrites[0]
        outputs = Counter(output for rewrite in program.rewrites if (output := rewrite(text)) is not None)
        truth, votes = outputs.most_common(1)[0]
        if not licensed(program, self.column, text, truth):
            return None
        conforms = program.conformity >= CONFORMING
        witnesses = mended + conforms
        wrong = (witnesses + program.misses) / (witnesses + program.misses + program.damaged + 0.06)
        exact = witnesses / (witnesses + program.misses + 0.03) * votes / outputs.total()
        kind: Kind = "format"
        guess = False
        if isinstance(first, Map):
            absent = not text or bool(placeholder(text))
            ordinary = bool(truth) and truth in self.column.vocabulary.index and not placeholder(truth)
            respelt = bool(truth) and not absent and Indel.normalized_similarity(text.lower(), truth.lower()) > 0.6
            respelt |= not absent and spells_out(text, truth)
            # Which ordinary value belongs in a cell depends on its row, and the prior weighs that.
            if ordinary and not respelt and (absent or mended < 3):
                return None
            if not absent and (program.misses or self.column.novelty > MOSTLY_UNIQUE):
                return None
            kind, guess = "missing" if absent else "typo" if respelt else "format", ordinary and not respelt
            if absent and truth:
                # Labels that fill a few gaps alike may have met the commonest of many truths.
                exact *= mended / (mended + GAP_DOUBT)
            witnesses += absent and not truth and self.column.blank >= 0
        if witnesses < 2:
            wrong = SUGGESTED
        elif not (familiar or conforms or self._whole_column(program)):
            wrong = min(wrong, UNLIKE)
        example = program.examples[0]
        others = f" and {mended - 1} more like it" if mended > 1 else ""
        reason = f"you corrected {quote(example.value)} to {quote(example.truth)}{others}: {first}"
        return Opinion(wrong, kind, reason, truth, wrong * exact, guess)

    def _whole_column(self, program: Program) -> bool:
        return len(program.examples) >= max(4, len(self.labels) / 2) and not program.damaged
