"""Misspelt words whose value has no twin in the column. Names, places, jargon and other languages must pass."""

import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import extractOne

from cellmend.detect.context import ColumnContext
from cellmend.detect.protocol import Signal
from cellmend.detect.values.clusters.keys import folded
from cellmend.detect.values.clusters.spellings import names_people
from cellmend.detect.values.slips import (
    EVERYDAY,
    LONG_WORD,
    VOWELS,
    is_compound,
    is_everyday,
    is_inflection,
    is_non_word,
    is_own_word,
    share,
    slip,
)
from cellmend.profile.letters import LONGEST
from cellmend.profile.lexicon import english, foreign
from cellmend.profile.near import pick
from cellmend.profile.table import Profile
from cellmend.profile.words import cased_like, words_of
from cellmend.table import Fix
from cellmend.wording import quote

# Shorter words are one slip from too many others.
SHORTEST = 5
# A column with fewer of its words in the lexicon holds names, codes or another language.
LEAST_LISTED = 0.6
# Below this share it holds so many names that one of them is a slip from some word of middling length: Shiping.
WORDED = 0.8
# Above this share, its other words are so familiar that an unknown one is likelier a slip than a name.
FAMILIAR = 0.95
# Up to this many cells, counts say nothing of a column, and it is cheap to look for words with two slips.
SHORT_COLUMN = 50
# The usual misspellings are listed up to this share of running text.
COMMONEST_SLIP = 1e-6
# A word is borne out by the table if this many times more of its values hold it than hold the slip.
TABLE_LEAD = 3
# No name is a swap of consonants away from a word as common as this, however short.
COMMON_WORD = 3e-5
# A word has no rival if it is this many times commoner than any other that is as near.
UNRIVALLED = 8
# A value that this many rows hold, with no twin, has been read by many people and may be the official one.
MANY_ROWS = 10
# Where more of a column's rows than this are near copies of a commoner value, its counts say more than a lexicon.
NOISY = 0.02

_NO_PROSE = re.compile(r"@|://|www\.|[a-z]\.(?:com|org|net|[a-z]{3})\b|\\|_")
# A word that touches a digit is part of a code.
_FREE_WORD = re.compile(r"(?<!\w)[^\W\d_]+(?!\w)")
_LONG_FREE_WORD = re.compile(rf"\b[a-z]{{{SHORTEST},}}\b")


class Misspelling(NamedTuple):
    truth: str
    evidence: str
    sure: bool = False


@dataclass(frozen=True, eq=False)
class MisspeltWords:
    column: ColumnContext
    profile: Profile

    def signals(self, texts: Sequence[str]) -> dict[str, Signal]:
        seen = set(_LONG_FREE_WORD.findall("\n".join([text[:LONGEST] for text in texts]).lower()))
        if not seen or self._noisy or self._listed < LEAST_LISTED:
            return {}
        slips = self._slips(seen)
        held = (text for text in texts if not slips.keys().isdisjoint(words_of(text))) if slips else ()
        return {text: signal for text in held if (signal := self._signal(text, slips))}

    def _signal(self, text: str, slips: dict[str, Misspelling]) -> Signal | None:
        """The sure slips of a text, or else its doubtful ones."""
        found = {word: slips[word] for word in _FREE_WORD.findall(text[:LONGEST].lower()) if word in slips}
        if not found or _NO_PROSE.search(text):
            return None
        # Beside words of another language, a near-English one is likelier a cognate than a slip.
        others = [word for word in words_of(text) if word not in found and english().shares.get(word, 0) < EVERYDAY]
        if 2 * len(foreign(others)) > len(words_of(text)) - len(others) - len(found):
            return None
        found = {word: each for word, each in found.items() if each.sure} or found
        if self._more_slips([word for word in others if not share(word)]):
            return None
        word, (truth, evidence, sure) = next(iter(found.items()))

        def mended(match: re.Match[str]) -> str:
            return cased_like(each.truth, match[0]) if (each := found.get(match[0].lower())) else match[0]

        new = _FREE_WORD.sub(mended, text)
        where = "is elsewhere in this table" if self.profile.words.table[truth] else "is a far commoner word"
        reason = f"{quote(word)} is spelt nearly like {quote(truth)}, which {where}"
        if sure and self.column.counts.get(text, 1) >= MANY_ROWS:
            sure, evidence = False, "long word"
        if sure:
            return Signal("typo", reason, new, "correction", Fix("misspellings", "Correct the spelling of"), evidence)
        fix = Fix(f"spell-{truth}", "Respell", detail=f"with {quote(truth)}")
        return Signal("typo", reason, new, "replacement", fix, evidence)

    def _more_slips(self, unknown: list[str]) -> bool:
        """Whether one of these words is near a commoner one of the table, so that a text would be half mended."""
        words = self.profile.words
        near = words.respell(unknown, self.column.position) if unknown else {}
        return any(words.table[each.word] >= TABLE_LEAD * words.table[word] for word, each in near.items())

    @cached_property
    def _noisy(self) -> bool:
        column = self.column.profile
        if column.size <= SHORT_COLUMN:
            return False
        # A copy that differs in case or marks alone is no slip.
        copies = column.misspelt
        own, usual = (folded(pick(column.known.texts, each)) for each in (copies, column.originals[copies]))
        slips = copies[np.array([one != other for one, other in zip(own, usual, strict=True)], bool)]
        return bool(column.known.counts[slips].sum() > max(NOISY * column.size, 5))

    @cached_property
    def _listed(self) -> float:
        """The share of the column's words that are in the lexicon, leaving out one that is not."""
        counts, listed = self.profile.words.columns[self.column.position], english().shares
        unlisted = sum(count for word, count in counts.items() if word not in listed)
        return 1 - max(unlisted - 1, 0) / max(counts.total(), 1)

    def _slips(self, words: Iterable[str]) -> dict[str, Misspelling]:
        listed = english().shares
        rare = sorted(word for word in words if listed.get(word, 0) < COMMONEST_SLIP)
        if not rare:
            return {}
        near = {word: each.word for word, each in self.profile.words.respell(rare, self.column.position).items()}
        found = {word: judged for word, truth in near.items() if (judged := self._one_slip(word, truth))}
        if self.column.filled <= SHORT_COLUMN and self._familiar:
            found |= {word: judged for word in rare if word not in near and (judged := self._two_slips(word))}
        return {word: found[word] for word in found.keys() - foreign(found)} if found else {}

    def _one_slip(self, word: str, truth: str) -> Misspelling | None:
        own, support = max(self.profile.words.table[word], 1), self.profile.words.table[truth]
        if (support <= own and share(truth) < EVERYDAY) or word[0] != truth[0] or len(truth) < SHORTEST:
            return None
        if is_own_word(word, truth) or is_inflection(word, truth):
            return None
        if support <= own and slip(truth, word) != "doubling" and is_compound(word):
            return None
        # The end of a word is where a surname or an abbreviation differs from it: Barrell, Administr.
        if word[-2:] != truth[-2:] and Prefix.similarity(word, truth) >= len(truth) - 1 - (len(word) < len(truth)):
            near_end = is_everyday(truth) and len(truth) >= LONG_WORD and self._familiar and is_non_word(word, truth)
            return Misspelling(truth, "ending") if near_end else None
        judge = self._word if is_everyday(truth) and not names_people(self.column) else self._name
        return judge(word, truth, support / own)

    def _word(self, word: str, truth: str, lead: float) -> Misspelling | None:
        """`lead` is how many times more values of the table hold the truth."""
        # One letter for another is the usual way for two real words to differ: Watchung, exclosure.
        substituted = len(word) == len(truth) and slip(truth, word) != "swap"
        if self._unmistakable(word, truth, lead):
            return Misspelling(truth, "word", True)
        if len(truth) > LONG_WORD or (len(truth) == LONG_WORD and not substituted):
            return Misspelling(truth, "long word")
        if lead > 1 and len(truth) > SHORTEST and (lead >= TABLE_LEAD or not substituted):
            return Misspelling(truth, "word in the table")
        if self._familiar and not substituted and len(truth) >= SHORTEST + (self.column.filled > SHORT_COLUMN):
            return Misspelling(truth, "word among familiar ones")
        if self._familiar and self.column.filled <= SHORT_COLUMN and not share(word):
            return Misspelling(truth, "short word among familiar ones")
        return None

    def _unmistakable(self, word: str, truth: str, lead: float) -> bool:
        """Whether a word can be no name, pun, term or abbreviation, and can stand for one word only."""
        sort, length = slip(truth, word), len(truth)
        vowels = set(word[Prefix.similarity(word, truth) :][:2]) <= VOWELS
        if sort not in ("swap", "dropped", "doubling") and not (sort == "sound" and len(word) < length):
            likely = length >= LONG_WORD and not share(word) and lead >= (1 if len(word) > length else TABLE_LEAD)
        elif share(word):  # Somebody writes it, and it may be their name: Vinyard, Persson.
            likely = length > LONG_WORD or (length >= LONG_WORD - 1 and lead > 1)
        else:
            common = sort == "swap" and not vowels and share(truth) >= COMMON_WORD
            borne_out = lead >= TABLE_LEAD and not vowels and length >= LONG_WORD - 1
            long = length >= LONG_WORD + (self._listed < WORDED and not lead)
            likely = long or borne_out or (common and length > SHORTEST)
        # A spelling that several values share may be the column's own abbreviation.
        if not likely or self.profile.words.table[word] >= TABLE_LEAD or not is_non_word(word, truth):
            return False
        if is_compound(word):
            return False
        return self._unrivalled(word, truth) and f"\n{word}" not in english().lines

    def _name(self, word: str, truth: str, lead: float) -> Misspelling | None:
        sort, people = slip(truth, word), names_people(self.column)
        fingers = sort in ("swap", "dropped", "doubling", "neighbour")
        if word in english().shares or len(truth) <= SHORTEST:
            return None
        if lead >= TABLE_LEAD and len(truth) >= LONG_WORD - 1 and (fingers or len(truth) > LONG_WORD) and not people:
            return Misspelling(truth, "name in the table")
        # Among many names, some are always one slip from a famous one.
        few = self.column.filled <= SHORT_COLUMN or len(truth) > LONG_WORD
        famous = few and self._familiar and share(truth) >= EVERYDAY
        if famous and (sort == "swap" or (len(truth) >= LONG_WORD - 1 and not people)):
            return Misspelling(truth, "name among familiar ones" if fingers else "sound of a name")
        return None

    @property
    def _familiar(self) -> bool:
        return self._listed >= FAMILIAR

    def _two_slips(self, word: str) -> Misspelling | None:
        if len(word) <= LONG_WORD or names_people(self.column):
            return None
        found = extractOne(word, english().words, scorer=OSA.distance, score_cutoff=2)
        truth = found[0] if found else ""
        # A word with another start or ending is a derivation: unwatered, waterer.
        if truth[:2] != word[:2] or truth[-2:] != word[-2:] or is_own_word(word, truth) or is_compound(word):
            return None
        return Misspelling(truth, "two slips")

    def _unrivalled(self, word: str, truth: str) -> bool:
        cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
        edits = {
            head + new + tail[cut:] for head, tail in cuts for cut in (0, 1) for new in ("", *string.ascii_lowercase)
        }
        edits |= {head + tail[1::-1] + tail[2:] for head, tail in cuts}
        rivals, table = edits - {word, truth}, self.profile.words.table
        if table[truth]:
            return not any(table[rival] * UNRIVALLED > table[truth] and rival in english().shares for rival in rivals)
        return all(english().shares.get(rival, 0) * UNRIVALLED < share(truth) for rival in rivals)
