"""Spellings that are a commoner one with a word mistyped."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import OSA

from cellmend.detect.values.clusters.spellings import Link, Spellings
from cellmend.detect.values.slips import (
    EVERYDAY,
    LONG_WORD,
    TECHNICAL,
    VOWELS,
    is_everyday,
    is_inflection,
    is_non_word,
    is_own_word,
    is_unsayable,
    share,
    slip,
)
from cellmend.profile.letters import LONGEST, Letters
from cellmend.profile.lexicon import english, foreign
from cellmend.profile.near import NearIndex

# Shorter texts are one slip from too many others. A word of a longer text may have three letters.
SHORTEST = 5
# A word this long may hold two slips.
TWO_SLIPS = 9
# A spelling with more than half the rows of its neighbour is taken to be meant.
LEAST_LEAD = 2
# How many times commoner a name must be than its misspelling. Lower takes more rare names for slips.
NAME_LEAD = 5
# The same where the rare spelling is made of real words, as Principle Attorney is.
WORD_LEAD = 100
# The same where the slip could as well be another word: a short one, a foreign one, or a name with one other letter.
WIDE_LEAD = 25
# With this many letters, two names do not come within one slip of each other by chance.
LONG_NAME = 14
# Where this many spellings are plain slips, one that could be a name, and that no lexicon has, is one more.
MANY_SLIPS = 3
NEIGHBOURS = 4
# Up to this many pairs are compared directly, which costs less than an index.
FEW_PAIRS = 400

_COULD_BE = "name that could be"
_INNER_CAPITALS = re.compile(r"(?<=[A-Za-z])[A-Z]+")


def _is_qualified(text: str, usual: str, word: str, truth: str, lead: float) -> bool:
    """Whether the odd letter may be put there on purpose: a capital within a word, or a letter before or after one.

    >>> _is_qualified("OakwoodW", "Oakwood", "oakwoodw", "oakwood", 50)
    True
    """
    own, other = (_INNER_CAPITALS.findall(each) for each in (text, usual))
    if own != other and own and not (text.isupper() or usual.isupper()):
        return True
    if slip(truth, word) == "doubling":
        return False
    return word[1:] == truth or (word[:-1] == truth and lead < NAME_LEAD) or lead < LEAST_LEAD


def _may_be_a_name(word: str, truth: str, vouched: bool) -> bool:
    """Whether a word that is one slip from a name could be another. Its row or its other words may vouch for the slip.

    >>> [_may_be_a_name(word, "greenville", False) for word in ("greensville", "greenvlile", "grenville", "greenvlle")]
    [True, False, True, False]
    """
    if share(word):
        return not is_non_word(word, truth)
    sort = slip(truth, word)
    # The lexicon has the real neighbours of a well-known name, but not those of a village or a technical term.
    known = share(truth) >= EVERYDAY and sort != "other"
    return not (vouched or known or sort == "swap" or is_unsayable(word, truth))


@dataclass(frozen=True, eq=False)
class Typos:
    spellings: Spellings

    @cached_property
    def _usual(self) -> list[str]:
        counts = self.spellings.counts
        return (
            [] if self.spellings.coded else [text for text in counts if counts[text] > 1 and 3 <= len(text) < LONGEST]
        )

    @cached_property
    def _index(self) -> NearIndex:
        return NearIndex.of(Letters.of(self.spellings.fold(self._usual)))

    def links(self, texts: Sequence[str]) -> dict[str, Link]:
        counted = self._counted
        new = self._near([text for text in texts if text not in self.spellings.counts])
        links = {text: counted[text] for text in texts if text in counted} | new
        if sum(link.change == "correction" for link in counted.values()) < MANY_SLIPS:
            return links
        return {
            text: link._replace(evidence="name among slips", change="correction")
            if link.evidence == _COULD_BE
            else link
            for text, link in links.items()
        }

    @cached_property
    def _counted(self) -> dict[str, Link]:
        return self._near(list(self.spellings.counts))

    def _near(self, texts: Sequence[str]) -> dict[str, Link]:
        if not texts or not self._usual:
            return {}
        counts, most = self.spellings.counts, self.spellings.counts[self._usual[0]]
        texts = [text for text in texts if counts.get(text, 1) < most and len(text) >= SHORTEST]
        keys, usual_keys = self.spellings.fold(texts), self.spellings.fold(self._usual)
        if len(texts) * len(self._usual) <= FEW_PAIRS:
            pairs = [(at, other) for at in range(len(texts)) for other in range(len(self._usual))]
        else:
            asked, found = self._index.neighbours(Letters.of(keys), NEIGHBOURS)
            pairs = list(zip(asked.tolist(), found.tolist(), strict=True))
        candidates = defaultdict(list)
        for at, other in pairs:
            text, usual = texts[at], self._usual[other]
            near = counts[usual] > counts.get(text, 1) and 0 < OSA.distance(keys[at], usual_keys[other]) <= 2
            if near and (link := self._link(text, usual, keys[at].split(), usual_keys[other].split())):
                candidates[text].append(link)
        links = {text: link for text, each in candidates.items() if (link := self._choose(each))}
        return {text: link for text, link in links.items() if link.usual not in links}

    def _choose(self, links: list[Link]) -> Link | None:
        """A text that is near two usual spellings may be either, unless one is rare enough to be a slip itself."""
        first, *others = links
        return first if all(self.spellings.lead(first.usual, other.usual) >= WIDE_LEAD for other in others) else None

    def _link(self, text: str, usual: str, own: list[str], other: list[str]) -> Link | None:
        differing = [pair for pair in zip(own, other, strict=False) if pair[0] != pair[1]]
        if len(own) != len(other) or len(differing) != 1:
            return None
        word, truth = differing[0]
        if not (word.isalpha() and truth.isalpha()) or min(len(word), len(truth)) < 3 or VOWELS.isdisjoint(truth):
            return None
        if set(word + truth) <= set("ivxl") or (relation := self.spellings.relation(text, usual)) == "apart":
            return None
        lead = self.spellings.lead(usual, text)
        judged = self._evidence(word, truth, lead, usual, relation == "same")
        if judged and judged[1] and relation != "same" and _is_qualified(text, usual, word, truth, lead):
            judged = "qualified", False
        return judged and Link(
            usual, "a slip in one word", judged[0], "correction" if judged[1] else "replacement", "typo"
        )

    def _evidence(self, word: str, truth: str, lead: float, usual: str, same_row: bool) -> tuple[str, bool] | None:
        """The sort of evidence that a word is mistyped, and whether the word then cannot be true."""
        spellings, phrase = self.spellings, " " in usual
        crowded = spellings.crowded and len(usual) < LONG_NAME
        if crowded and not same_row and (lead < WIDE_LEAD or word[0] != truth[0]):
            return None
        if OSA.distance(word, truth) > 1:
            likely = len(truth) >= TWO_SLIPS and lead >= NAME_LEAD and not share(word) and is_everyday(truth)
            return ("two slips", False) if likely else None
        # A misspelling that is common enough to be listed keeps the first letter. Jython is no slip for Python.
        if share(word) and word[0] != truth[0] and word[1] != truth[0] and word != truth[1:] and not same_row:
            return ("real word", False) if lead >= WORD_LEAD else None
        everyday = is_everyday(truth)
        if is_own_word(word, truth) or (not (everyday and lead >= WIDE_LEAD) and foreign([word])):
            unlikely_word = not crowded and (spellings.places or (phrase and not is_inflection(word, truth)))
            likely = (same_row and lead >= NAME_LEAD) or (lead >= WORD_LEAD and unlikely_word)
            return ("real word", False) if likely and not spellings.people else None
        if is_inflection(word, truth):
            return ("ending", False) if lead >= NAME_LEAD and (spellings.places or share(truth) >= TECHNICAL) else None
        # The rest of the row names the usual spelling, which is far commoner, and the word is too long to be another.
        confirmed = same_row and lead >= WIDE_LEAD and len(truth) >= LONG_WORD and not spellings.people
        if everyday and not spellings.people and (len(truth) >= SHORTEST or lead >= WIDE_LEAD):
            if is_non_word(word, truth):
                # The lexicon takes some towns for words, and towns often differ in one letter.
                town = spellings.places and slip(truth, word) == "other" and not is_unsayable(word, truth)
                return (_COULD_BE, False) if town and not same_row else ("word", True)
            if confirmed and not spellings.places:
                return "word", True
            return ("listed word", False) if phrase or len(truth) >= LONG_WORD else None
        if word in english().shares and not same_row:
            return None
        if len(truth) <= SHORTEST and (not share(truth) or len(word) < 4):
            return None  # An acronym, or a name that has many neighbours.
        by_chance = len(usual) < LONG_NAME and spellings.singles > 2 * spellings.counts[usual]
        clear = lead >= NAME_LEAD and not by_chance
        if slip(truth, word) in ("sound", "doubling", "ending") or (spellings.people and not same_row):
            if confirmed and not share(word) and len(truth) >= TWO_SLIPS:
                return "name", True
            if same_row or (spellings.places and clear):
                return ("variant of a name", False)
            return ("name in doubt", False) if clear and slip(truth, word) in ("swap", "neighbour") else None
        if crowded and not same_row and slip(truth, word) != "swap":
            return "name in doubt", False
        if same_row or (clear and word[0] == truth[0] and (slip(truth, word) != "other" or lead >= WIDE_LEAD)):
            sure = not _may_be_a_name(word, truth, same_row or len(usual) >= LONG_NAME)
            return "name" if sure else "listed name" if share(word) else _COULD_BE, sure
        return None if by_chance and not spellings.places else ("name in doubt", False)
