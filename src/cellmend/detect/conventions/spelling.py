"""Misspelt words whose right form is nowhere in the column. Names, places and other languages must pass unharmed."""

from collections.abc import Iterable
from math import exp, log

from rapidfuzz.distance import Prefix

from cellmend.detect.conventions.convention import LIKELY, Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.profile.letters import LONGEST
from cellmend.profile.lexicon import english, foreign
from cellmend.profile.words import NO_WORDS, WORD, cased_like, words_of
from cellmend.wording import quote

# Shorter words are one slip from too many others.
SHORTEST = 6
# A column with fewer of its words in the lexicon holds names, codes or another language.
LEAST_LISTED = 0.6
# The share of a column's unlisted words that look like slips, below which each is trusted less.
SLIPS_AMONG_UNLISTED = 0.3

_VOWELS = "aeiouy"
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def misspelt_words(convention: Convention) -> Check | None:
    words, position, listed = convention.profile.words, convention.position, english().shares
    listed_share = words.usual_familiarity[position][0]
    if not convention.lettered or listed_share < NO_WORDS or not words.columns[position]:
        return None

    def log_odds(word: str, truth: str) -> float:
        """That `word` is a slip for `truth`, and not a name or a term that the lexicon lacks."""
        own, known = max(words.table[word], 1), words.table[truth]
        if listed_share < LEAST_LISTED and known < 3 * own:
            return -9.0
        by_table = 0.9 * log((known + 0.3) / own) + 1.5 if known else -0.5 * log(own)
        by_lexicon = 0.35 * log(listed[truth] / 1e-5) if truth in listed else -1.5
        return (
            _slip(truth, word)
            + by_table
            + by_lexicon
            + 0.55 * (min(len(word), 11) - 8)
            + 6 * (max(listed_share, LEAST_LISTED) - 0.9)
        )

    def weigh(candidates: Iterable[str]) -> tuple[int, dict[str, tuple[float, str]]]:
        """How many of some words are unlisted, and for those that look like a slip its log odds and its truth."""
        unlisted = sorted(
            word for word in candidates if len(word) >= SHORTEST and word not in listed and word.isascii()
        )
        respelt = words.respell(unlisted, position) if unlisted else {}
        odds = {word: (log_odds(word, found.word), found.word) for word, found in respelt.items()}
        return len(unlisted), {word: found for word, found in odds.items() if found[0] > 0}

    unlisted, counted = weigh(words.columns[position])
    # Where most unlisted words are nothing like a slip, they are names, and so are the few that look like one.
    doubt = min(0.0, log((len(counted) + 2) / (unlisted + 2) / SLIPS_AMONG_UNLISTED))

    def check(texts: list[str]) -> dict[str, Opinion]:
        seen = set(words_of(*texts))
        odds = counted | weigh(word for word in seen if word not in words.columns[position])[1]
        likely = {word for word, (lead, _) in odds.items() if lead + doubt > 0 and word in seen}
        slips = {word: (odds[word][0] + doubt, odds[word][1]) for word in likely - foreign(likely)}
        opinions = {}
        for text in texts if slips else ():
            if slips.keys().isdisjoint(words_of(text)) or "@" in text or "://" in text:
                continue
            found = max(
                (each for each in WORD.finditer(text, 0, LONGEST) if each[0].lower() in slips),
                key=lambda each: slips[each[0].lower()],
            )
            lead, truth = slips[found[0].lower()]
            # A spelling that many rows hold has been read by more people.
            lead -= 0.25 * log(max(convention.count(text), 1))
            chance, rows = min(1 / (1 + exp(-lead)), LIKELY), words.table[truth]
            where = (
                f"is in {rows:,} other {'value' if rows == 1 else 'values'} of this table"
                if rows
                else "is an English word"
            )
            mended = cased_like(truth, found[0])
            reason = f"{quote(found[0])} is not a known word, and {quote(mended)} {where}"
            opinions[text] = Opinion(
                chance, "typo", reason, text[: found.start()] + mended + text[found.end() :], chance
            )
        return opinions

    return check


def _slip(truth: str, word: str) -> float:
    """The log odds, from the kind of edit alone, that a word is mistyped and not merely a relative of another.

    Fingers swap, drop and double letters within a word. Names and inflections differ at the ends, and in vowels.
    """
    at = Prefix.similarity(truth, word)
    if len(word) == len(truth):
        if sorted(word) == sorted(truth):
            return 2.0 if at < len(word) - 2 else -2.0
        beside = any(word[at] + truth[at] in row or truth[at] + word[at] in row for row in _KEY_ROWS)
        if at in (0, len(word) - 1):
            return -4.0
        return -0.5 if beside else -1.0 if {word[at], truth[at]} <= set(_VOWELS) else -2.5
    longer = max(word, truth, key=len)
    if at == 0 or at >= len(longer) - 1:
        return -4.5
    doubled = longer[at] == longer[at - 1]
    return 1.0 if doubled else 0.7 if longer is truth else -0.8
