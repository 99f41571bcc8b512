"""Looser likenesses: a legal form or a small word left out, a plural, initials, an abbreviation, a qualifier."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from cellmend.detect.values.clusters.keys import SHORT_FORM, compact, folded
from cellmend.detect.values.clusters.spellings import Link, Spellings
from cellmend.detect.values.slips import is_everyday, plurals
from cellmend.profile.letters import spelt_within
from cellmend.profile.lexicon import english

# How many times commoner the usual spelling must be, where the other may well name something else.
LEAD = 4
# The commonest spellings that others may stand for. More finds smaller clusters, and is slower.
MOST_USUAL = 3_000
# The same for those that are looked up at once, and for the usual ones that agree with one in all but a word.
MOST_ASKED, MOST_ALIKE = 12_000, 8
# With this share of legal forms among its commonest values, a column holds companies.
COMPANIES = 0.3
# In a column with no more values than this, a whole value may abbreviate another: F for Female.
FEW_VALUES = 12

_SMALL_WORDS = frozenset(("the", "of", "and"))
# What people write after a town: its state and postcode, or a word for its surroundings.
_STATE = re.compile(r"(.{3,}?)(?:, ?| (?=[A-Z]{2}\b))([A-Za-z]\.?[A-Za-z]\.?)(?: \d{5})?")
_SURROUNDINGS = re.compile(r"(?:greater |metro )?(.+?)(?: city| area| metro| metro area)?")


@cache
def _legal_forms() -> frozenset[str]:
    from cleanco.termdata import terms_by_type

    forms = folded([term.strip() for terms in terms_by_type.values() for term in terms])
    return frozenset(forms) | {form.replace(" ", "") for form in forms}


def _without_legal_form(key: str) -> str:
    words = key.split(" ")
    sizes = (size for size in range(min(len(words) - 1, 4), 0, -1) if " ".join(words[-size:]) in _legal_forms())
    return " ".join(words[: len(words) - next(sizes, 0)])


def _bag(key: str) -> tuple[str, ...]:
    """The words that matter, shortened and sorted."""
    return tuple(sorted([SHORT_FORM.get(word, word) for word in key.split(" ") if word not in _SMALL_WORDS]))


def _gap(words: list[str], at: int) -> tuple[str, ...]:
    """Some words, with only the initial of one."""
    return (*words[:at], words[at][:1], *words[at + 1 :])


@dataclass(frozen=True, eq=False)
class Aliases:
    spellings: Spellings

    def links(self, texts: Sequence[str]) -> dict[str, Link]:
        spellings, links = self.spellings, {}
        if not self._usual:
            return {}
        texts = texts[:MOST_ASKED]
        for text, key in zip(texts, spellings.fold(texts), strict=True):
            for link in self._candidates(text, key):
                if link.usual != text and self._commoner(link.usual, text):
                    if spellings.relation(text, link.usual) != "apart":
                        links[text] = link
                    break
        return {text: self._followed(link, links) for text, link in links.items()}

    def _commoner(self, usual: str, text: str) -> bool:
        return (self.spellings.lead(usual, text), usual) > (1, text)

    def _followed(self, link: Link, links: dict[str, Link]) -> Link:
        """NYC stands for New York City, and that for New York. One answer then merges them all."""
        while link.change == "replacement" and link.usual in links:
            link = link._replace(usual=links[link.usual].usual)
        return link

    def _candidates(self, text: str, key: str) -> Iterator[Link]:
        spellings, usual, words = self.spellings, self._usual, key.split(" ")
        if len(full := self._by_company.get(key, [])) == 1:
            sure = self._companies and spellings.lead(full[0], text) >= LEAD and self._firms[key] == 1
            evidence = "legal form left out" if sure else "legal form"
            yield Link(full[0], "a legal form", evidence, "respelling" if sure else "replacement")
        if spellings.places:
            yield from self._towns(text, key)
        if len(words) > 1:
            if " ".join(words[:-1]) in usual and len(words[-1]) > 2 and words[-1] in _legal_forms():
                yield Link(usual[" ".join(words[:-1])], "a legal form", "legal form")
            if (other := self._by_bag.get(_bag(key))) and spellings.keys[other] != key:
                yield from self._reworded(text, key, other)
        if (other := self._by_initials.get(key.replace(" ", ""))) and text.partition(" ")[0].isupper():
            yield Link(other, "initials", "initials")
        if len(words) == 1 and len(spellings.counts) > FEW_VALUES:
            for other_word in (key.removesuffix("s"), *plurals(key)):
                if (
                    other_word != key
                    and other_word in usual
                    and (link := self._one_word(text, usual[other_word], key, other_word))
                ):
                    yield link
        elif words[0] in self._first_words or words[-1] in self._last_words or len(words) == 1:
            for at, word in enumerate(words):
                for other_word, other in self._by_gap.get(_gap(words, at), [])[:MOST_ALIKE]:
                    if other_word != word and (link := self._one_word(text, other, word, other_word)):
                        yield link

    def _towns(self, text: str, key: str) -> Iterator[Link]:
        if found := _STATE.fullmatch(text):
            town = folded([found[1]])[0]
            if town in self._usual and self._states.get(town, text) == text:
                yield Link(self._usual[town], "a state after the name", "state")
        elif with_state := self._states.get(key):
            yield Link(with_state, "a state after the name", "state")
        town = found[1] if (found := _SURROUNDINGS.fullmatch(key)) else key
        # Union City is another town than Union.
        if town != key and town in self._usual and (" " in town or not key.endswith(" city")):
            yield Link(self._usual[town], "a word beside the name", "surroundings")

    def _reworded(self, text: str, key: str, other: str) -> Iterator[Link]:
        own, usual = (
            [SHORT_FORM.get(word, word) for word in each.split(" ") if word not in _SMALL_WORDS]
            for each in (key, self.spellings.keys[other])
        )
        if own == usual:
            yield Link(other, "a small word", "small word")
        # "Director, Finance" turns "Finance Director" round, but "Paris - Lyon" is not "Lyon - Paris".
        elif any(re.search(", | of ", each) for each in (text, other)) and text.count(",") != other.count(","):
            yield Link(other, "the order of its words", "order")

    def _one_word(self, text: str, other: str, word: str, other_word: str) -> Link | None:
        spellings, (short, long) = self.spellings, sorted((word, other_word), key=len)
        if not long.isalpha() or len(short) == len(long) or spellings.people:
            return None
        if long in plurals(short):
            likely = len(short) > 2 and spellings.lead(other, text) >= LEAD and is_everyday(short)
            return Link(other, "a plural", "plural") if likely else None
        alone = " " not in spellings.keys[other]
        if alone and word != short:
            return None
        if not spelt_within(short, long) or set(long) <= set("ivx") or len(short) < 2 - alone:
            return None
        dotted = any(f"{short}." in each.lower() for each in (text, other))
        if SHORT_FORM.get(long) == short or (dotted and len(long) > len(short) + 1 and long in english().shares):
            return Link(other, "an abbreviation", "abbreviation")
        # Without its full stop, an abbreviation must be no word or name: Mgmt, but not Art for Artist.
        unspeakable = len(short) > 1 and set(short[1:]).isdisjoint("aeiouy") and len(long) > len(short) + 1
        # Two letters fit many words, so the usual spelling cannot be the short one: IT is not Investment.
        if len(short) == 2 and word != short:
            return None
        if (unspeakable or len(short) == 1) and spellings.lead(other, text) >= LEAD and is_everyday(long):
            return Link(other, "an abbreviation", "contraction")
        return None

    @cached_property
    def _usual(self) -> dict[str, str]:
        """The spellings that repeat, by their keys."""
        spellings = self.spellings
        texts = [] if spellings.coded else [text for text, rows in spellings.counts.items() if rows > 1][:MOST_USUAL]
        return {spellings.keys[text]: text for text in reversed(texts) if spellings.keys[text]}

    @cached_property
    def _by_company(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, text in self._usual.items():
            # Two letters after a town are its state, unless the column holds companies.
            if (bare := _without_legal_form(key)) != key and (len(key) - len(bare) > 3 or self._companies):
                found[bare].append(text)
        return found

    @cached_property
    def _firms(self) -> Counter[str]:
        """With how many legal forms each name is written, if only in one row."""
        keys = {compact(key): key for key in self.spellings.fold(list(self.spellings.counts))}
        return Counter(bare for key in keys.values() if (bare := _without_legal_form(key)) != key)

    @cached_property
    def _companies(self) -> bool:
        keys = self.spellings.fold(self.spellings.surveyed)
        rows = [self.spellings.counts[text] for text in self.spellings.surveyed]
        formed = sum(count for key, count in zip(keys, rows, strict=True) if _without_legal_form(key) != key)
        return not self.spellings.places and formed >= COMPANIES * sum(rows)

    @cached_property
    def _by_bag(self) -> dict[tuple[str, ...], str]:
        return {_bag(key): text for key, text in self._usual.items()}

    @cached_property
    def _by_initials(self) -> dict[str, str]:
        """By their initials, or by the initials of their first words and then the rest: NYC, HR Manager."""
        found: dict[str, list[str]] = defaultdict(list)
        for key, text in self._usual.items():
            words = [word for word in key.split(" ") if word not in _SMALL_WORDS]
            for size in range(2, min(len(words), 4) + 1) if key.replace(" ", "").isalpha() else ():
                if size > 2 or size < len(words):
                    found["".join([word[0] for word in words[:size]] + words[size:])].append(text)
        return {initials: texts[0] for initials, texts in found.items() if len(texts) == 1}

    @cached_property
    def _by_gap(self) -> dict[tuple[str, ...], list[tuple[str, str]]]:
        """By their words with one cut to its initial: that word, and the spelling. Commonest first."""
        found = defaultdict(list)
        for key, text in reversed(self._usual.items()):
            words = key.split(" ")
            for at, word in enumerate(words):
                found[_gap(words, at)].append((word, text))
        return found

    @cached_property
    def _first_words(self) -> set[str]:
        return {key.partition(" ")[0] for key in self._usual}

    @cached_property
    def _last_words(self) -> set[str]:
        return {key.rpartition(" ")[2] for key in self._usual}

    @cached_property
    def _states(self) -> dict[str, str]:
        """For each town that is given a state: that spelling, or "" if there is a town of its name in two."""
        found: dict[str, list[str]] = defaultdict(list)
        for text in self.spellings.counts:
            if town := _STATE.fullmatch(text):
                found[folded([town[1]])[0]].append(text)
        lead = self.spellings.lead
        return {
            town: first if all(lead(first, other) >= LEAD**2 for other in others) else ""
            for town, (first, *others) in found.items()
        }
