"""Spellings that differ in case, punctuation, accents, spaces or a standard short form."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from cellmend.detect.values.clusters.keys import accents, compact, folded
from cellmend.detect.values.clusters.spellings import Link, Spellings, is_code
from cellmend.detect.values.slips import is_everyday
from cellmend.profile.lexicon import english

# How many times commoner a spelling must be to be the clear choice. Lower evens out more, with less to go by.
CLEAR_LEAD = 3
# The same where the other could be another name: Muller and Müller.
LEAD = 4
# The same for a code in another case. Two sets of codes, A to F and a to f, are about as common as each other.
CODE_LEAD = 2
# Codes have one case if this share of them is written in it.
ONE_CASE = 0.95
# A column with this share of distinct values names a thing in each row, so that two rows are two things.
UNIQUE = 0.9

_INNER_CAPITAL = re.compile(r"\b[A-Z][a-z]+[A-Z][a-z]+\b")
_PLACE_TITLES = {"st", "ste", "mt", "ft"}
# Families differ in whether these have a capital.
_PARTICLES = {"van", "von", "de", "den", "der", "da", "di", "du", "del", "della", "dos", "le", "la", "ten", "ter"}
_UMLAUT = "\u0308"
_CASES: tuple[Callable[[str], bool], ...] = (str.istitle, str.isupper, str.islower)


@dataclass(frozen=True, eq=False)
class Twins:
    spellings: Spellings

    def links(self, texts: Sequence[str]) -> dict[str, Link]:
        new = [text for text in texts if text not in self.spellings.counts]
        links = {text: self._counted[text] for text in texts if text in self._counted} if self._counted else {}
        for text, key in zip(new, self.spellings.fold(new), strict=True):
            others = [each for each in self._groups.get(compact(key), ()) if each not in self._counted]
            if others and (link := self._best(text, others)):
                links[text] = link
        return links

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for text in self.spellings.counts:
            groups[compact(self.spellings.keys[text])].append(text)
        return groups

    @cached_property
    def _counted(self) -> dict[str, Link]:
        """Each spelling joins one before it in its group. Those that join none for sure can be joined in turn."""
        links = {}
        for group in (group for group in self._groups.values() if len(group) > 1):
            standing: list[str] = []
            for text in sorted(group, key=self._rank, reverse=True):
                if link := self._best(text, standing):
                    links[text] = link
                if link is None or link.change == "replacement":
                    standing.append(text)
        return {text: link for text, link in links.items() if link.change != "replacement" or link.usual not in links}

    def _rank(self, text: str) -> tuple[int, ...]:
        """What the user typed comes first, then the commonest, then what is most like the rest of the column."""
        return text in self._typed, self.spellings.counts[text], self._case(text), len(accents(text)), len(text)

    @cached_property
    def _corrected(self) -> list[tuple[str, str]]:
        """The twins that the user corrected, each with its truth."""
        pairs = [(label.value, label.truth) for label in self.spellings.column.labels if label.wrong]
        return [pair for pair in pairs if len(set(map(compact, folded(pair)))) == 1]

    @cached_property
    def _typed(self) -> set[str]:
        return {truth for _, truth in self._corrected}

    @cached_property
    def _settled(self) -> set[str]:
        """The differences that could make two names, and that a label showed to be errors here."""
        differences = (self._difference(*pair) for pair in self._corrected if pair[1] in self.spellings.counts)
        return {how for how, sure in differences if not sure}

    def _best(self, text: str, others: Iterable[str]) -> Link | None:
        links = [link for usual in others if (link := self._link(text, usual))]
        return min(links, key=lambda link: link.change == "replacement", default=None)

    def _link(self, text: str, usual: str) -> Link | None:
        spellings, relation = self.spellings, self.spellings.relation(text, usual)
        if relation == "apart" or not any(map(str.isalpha, text)) or text[0].isspace() or usual[0].isspace():
            return None
        if self._is_code(usual):
            return self._code(text, usual, relation == "same")
        lead, (how, sure) = spellings.lead(usual, text), self._difference(text, usual)
        # A label on `DE VRIES` says nothing of whether `De Vries` is another family.
        taught = usual in self._typed and (sure or how in self._settled)
        if taught or (relation == "same" and lead > 1):
            return Link(usual, how, how, "respelling")
        if not sure:
            named = not spellings.places and (spellings.people or " " not in usual or lead < CLEAR_LEAD)
            return Link(usual, how, f"{how} in {'a name' if named else 'doubt'}")
        if how == "case":
            sure = lead > 1 or (not self._unique and self._case(usual) > self._case(text))
        else:
            sure = lead >= CLEAR_LEAD or (how == "accents" and lead >= 1)
        return Link(usual, how, how, "respelling") if sure else Link(usual, how, "tied")

    def _is_code(self, text: str) -> bool:
        if not self.spellings.coded:
            return is_code(text) and not (text.isupper() or text.istitle())
        return is_code(text) or (" " not in text and text.lower() not in english().shares)

    def _difference(self, text: str, usual: str) -> tuple[str, bool]:
        """In what two spellings differ, and whether that cannot make them two names."""
        spellings, (own, other) = self.spellings, self.spellings.fold([text, usual])
        if text.casefold() == usual.casefold():
            if text.lower() != usual.lower() and not (text.isupper() or usual.isupper()):
                return "accents", False  # Weiss and Weiß.
            recased = {word.lower() for word in set(text.split()) ^ set(usual.split())}
            if recased <= _PARTICLES and not text.isupper() and (spellings.people or usual[0].islower()):
                return "case", False
            # MacDonald and Macdonald are two families.
            inner = _INNER_CAPITAL.findall(f"{text} {usual}")
            return "case", not any(word.capitalize() in f"{text} {usual}" for word in inner)
        if accents(text) != accents(usual):
            phrase = " " in own and not spellings.people and spellings.lead(usual, text) >= LEAD
            # A vowel with an umlaut is a letter of its own: Munster and Münster are two towns.
            place = spellings.places and (_UMLAUT not in accents(usual) or self._unaccented > 1)
            return "accents", not accents(text) and (place or phrase)
        if own == other:
            return "punctuation", not spellings.people or " " in own
        if own.replace(" ", "") != other.replace(" ", ""):
            # At the start of a name, a short form may be part of it: St. Petersburg is not Saint Petersburg.
            initials = {own.partition(" ")[0]} ^ {other.partition(" ")[0]}
            return "a short form", not spellings.people and _PLACE_TITLES.isdisjoint(initials)
        # Maryann and Dewitt are names of their own, and to resign is not to re-sign.
        whole, parts = sorted((own, other), key=len)
        joined = [word for word in whole.split() if word not in parts.split() and word in english().shares]
        names = spellings.people or (spellings.crowded and " " not in whole)
        return "spaces", not names and all(is_everyday(word) and word[:2] != "re" for word in joined)

    def _code(self, text: str, usual: str, same_row: bool) -> Link | None:
        spellings, lead = self.spellings, self.spellings.lead(usual, text)
        if text.lower() != usual.lower():
            # Codes are cut into parts that mean something: AB-C and A-BC.
            own, other = spellings.fold([text, usual])
            if (
                lead < LEAD
                or sum(map(str.isalnum, text)) < 3
                or list(filter(str.isalnum, text)) != list(filter(str.isalnum, usual))
            ):
                return None
            sure = same_row or own == other
            return Link(
                usual, "punctuation", "code marks" if sure else "code parts", "respelling" if sure else "replacement"
            )
        # A short symbol in mixed case was written so on purpose: Mb among MB and GB, or the genotype Aa.
        plain = all(
            each.isupper() or each.islower() or len(each) > 4 for each in self._groups[compact(spellings.keys[usual])]
        )
        if same_row or (self._one_case and plain and (text.isupper() or text.islower() or len(text) > 4)):
            if lead >= CODE_LEAD or (len(text) > 4 and not self._unique):
                return Link(usual, "case", "code case", "respelling")
            return Link(usual, "case", "tied")
        return None

    @cached_property
    def _unaccented(self) -> int:
        """How many values are written both with their accents and without."""
        return sum(len({bool(accents(text)) for text in group}) > 1 for group in self._groups.values() if group[1:])

    @cached_property
    def _leaders(self) -> list[str]:
        leaders = {text.lower(): text for text in reversed(self.spellings.surveyed) if text.lower() != text.upper()}
        return list(leaders.values())

    @cached_property
    def _cases(self) -> Counter[Callable[[str], bool]]:
        return Counter(case for case in _CASES for text in self._leaders if case(text))

    def _case(self, text: str) -> int:
        """How many of the column's values are in the case of this one."""
        return max((self._cases[case] for case in _CASES if case(text)), default=self._cases[str.istitle] - 1)

    @property
    def _one_case(self) -> bool:
        return max(self._cases[str.isupper], self._cases[str.islower]) >= ONE_CASE * len(self._leaders)

    @property
    def _unique(self) -> bool:
        return len(self.spellings.counts) > UNIQUE * self.spellings.column.filled
