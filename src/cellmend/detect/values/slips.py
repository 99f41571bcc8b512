"""Whether a word is another one mistyped, or a word or a name of its own."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from rapidfuzz.distance import Prefix

from cellmend.profile.lexicon import english, rare_english

# A word is one of its own if it is written this often for each use of its neighbour. The usual misspellings are rarer.
OWN_WORD = 1 / 60
# Long everyday words are misspelt more often, and seldom have a real neighbour: accomodation.
LONG_WORD, OWN_LONG_WORD = 8, 1 / 30
# A listed word is a misspelling for sure if its neighbour is this much commoner, and it is at most this common.
MISSPELT_RATIO, MISSPELT_SHARE = 300, 5e-7
# Rarer words are names and jargon as often as not. Up to the second share, some have close relatives: ethanol, ethanal.
EVERYDAY, TECHNICAL = 2e-6, 1e-5
# A name takes 's at least this often. A noun that does so has a plural that is commoner still.
POSSESSIVE = 0.002
# Three letters can be said together if this many common words have them. More takes more foreign names for slips.
SAYABLE = 2

# Fingers swap, drop and double letters, and hit the next key. Names and inflections differ in sound and in ending.
Slip = Literal["swap", "neighbour", "dropped", "doubling", "sound", "ending", "other"]

VOWELS = frozenset("aeiouy")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    frozenset((key, other))
    for row, below in zip(_KEY_ROWS, (*_KEY_ROWS[1:], ""), strict=True)
    for at, key in enumerate(row)
    for other in row[at + 1 : at + 2] + below[max(at - 1, 0) : at + 1]
}
_AFFIXES = (
    {"re", "un", "de", "up", "pre", "sub", "non", "out"},
    {"ize", "ise", "ify", "ish", "ism", "ist", "ing", "ers"},
)
_SOUNDS = ("aeiouy", "ckq", "csz", "ijy", "gj", "fvw", "bv", "bp", "dt", "mn", "uvw", "sx")


def slip(truth: str, word: str) -> Slip:
    """The sort of edit between two lower-cased words that are one edit apart.

    >>> [slip("passed", word) for word in ("pasesd", "passes", "pased", "passid", "pssed")]
    ['swap', 'neighbour', 'doubling', 'sound', 'dropped']
    """
    at, longer = Prefix.similarity(truth, word), max(word, truth, key=len)
    last = at >= len(longer) - 1
    if len(word) == len(truth):
        letters = frozenset((word[at], truth[at]))
        if not last and word[at + 1] != truth[at + 1]:
            return "ending" if at == len(word) - 2 and "e" in letters else "swap"
        if any(letters <= set(sound) for sound in _SOUNDS):
            return "ending" if last else "sound"
        return "neighbour" if letters in _NEIGHBOURS else "ending" if last else "other"
    if at and longer[at] == longer[at - 1]:
        return "doubling"
    if last:
        return "ending"
    around = longer[max(at - 1, 0) : at] + longer[at + 1]
    if longer[at] == "h" or (longer[at] in VOWELS and not VOWELS.isdisjoint(around)) or "ck" in longer[at : at + 2]:
        return "sound"
    if longer is truth:
        return "dropped"
    return "neighbour" if any(frozenset((longer[at], other)) in _NEIGHBOURS for other in around) else "other"


def is_inflection(one: str, other: str) -> bool:
    """Whether two words differ as a plural or a feminine does, or in a technical suffix: -ol and -al, -ide and -ite.

    >>> is_inflection("auditor", "auditora"), is_inflection("camarero", "camarera"), is_inflection("passed", "passee")
    (True, True, False)
    """
    short, long = sorted((one, other), key=len)
    if len(short) < len(long):
        return long in (short + "s", short + "a", short + "e")
    at = Prefix.similarity(one, other)
    suffix = at == len(one) - 1 or (at >= len(one) - 3 and max(share(one), share(other)) < TECHNICAL)
    letters = {one[at], other[at]}
    return (
        suffix
        and (letters <= VOWELS or (letters == {"d", "t"} and at < len(one) - 1))
        and one[at + 1 :] == other[at + 1 :]
    )


def share(word: str) -> float:
    """Its share of English text, or 0."""
    return english().shares.get(word) or rare_english().get(word, 0.0)


def is_own_word(word: str, neighbour: str) -> bool:
    """Whether a word is written too often in English to be a slip for its neighbour."""
    often_misspelt = len(neighbour) >= LONG_WORD and share(neighbour) >= TECHNICAL
    return share(word) > (OWN_LONG_WORD if often_misspelt else OWN_WORD) * share(neighbour)


def is_non_word(word: str, neighbour: str) -> bool:
    """Whether a word is so rare, in itself and beside its neighbour, that it cannot be meant."""
    return share(word) < min(MISSPELT_SHARE, share(neighbour) / MISSPELT_RATIO)


def is_unsayable(word: str, neighbour: str) -> bool:
    """Whether a word has three letters in a row that its neighbour lacks, and that words and names hardly ever have.

    >>> is_unsayable("cassqno", "cassano"), is_unsayable("cassaro", "cassano")
    (True, False)
    """
    own, other = ({f" {each} "[at : at + 3] for at in range(len(each))} for each in (word, neighbour))
    return any(letters.isascii() and _common_words().count(letters) < SAYABLE for letters in own - other)


@cache
def _common_words() -> str:
    return " ".join(english().words)


def is_everyday(word: str) -> bool:
    """Whether a word is common in English and no name, so that it has one spelling."""
    shares = english().shares
    if (own := shares.get(word, 0.0)) < EVERYDAY:
        return False
    if (possessive := share(f"{word}'s")) < POSSESSIVE * own:
        return True
    # Williams is no plural of William: it takes 's itself.
    return any(
        shares.get(each, 0) > possessive and share(f"{each}'s") < POSSESSIVE * possessive for each in plurals(word)
    )


def is_compound(word: str) -> bool:
    """Whether a word can be built of two others, or of one and a prefix or suffix: blacktail, regrading, productize."""
    shares = english().shares
    halves = [(word[:at], word[at:]) for at in range(2, len(word) - 2)]
    return any(
        all(
            part in affixes or (len(part) > 3 and shares.get(part, 0) >= EVERYDAY)
            for part, affixes in zip(pair, _AFFIXES, strict=True)
        )
        for pair in halves
    )


def plurals(word: str) -> Iterator[str]:
    yield word + "s"
    if word.endswith(("s", "x", "ch", "sh", "o")):
        yield word + "es"
    if word.endswith("y"):
        yield word[:-1] + "ies"
