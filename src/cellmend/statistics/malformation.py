"""How plainly a value is a damaged copy of its suggestion, by its text and its column's type alone."""

import re
import unicodedata
from collections import Counter
from enum import IntEnum
from math import isnan

from rapidfuzz.distance import OSA, Indel

from cellmend.noise.channel import differing
from cellmend.profile.column import ColumnProfile
from cellmend.profile.letters import layout
from cellmend.profile.lexicon import english, foreign
from cellmend.profile.numbers import parse
from cellmend.profile.words import WORD, words_of
from cellmend.types import TextType
from cellmend.types.placeholders import placeholder

# A suggestion further from its value than two edits must be this similar to it to be its original.
SIMILAR = 0.7
# A word shorter than this may be a code or a symbol. One that no lexicon has counts as a word from the next length.
SHORTEST_WORD, LONG_WORD = 4, 7
# A word with a smaller share of English than this is obscure. The lexicon has most strings of up to three letters.
OBSCURE = 1e-5
# In a value of this many words, one that is a real word can still be a slip.
PHRASE = 3
LIFETIME = 70  # Years.
# A column has a fixed layout if this many of its values and this share of its rows have it. Another layout is out of
# place with fewer than that share of those rows.
FIXED_LAYOUT, LAYOUT_SHARE = 8, 0.25

# Marks that join the parts of true values: 1-2, 3/4, O'Neil, R&D, 0.5.
_JOINING = set(" -/.,'’&+:()_")
_ALPHABETIC = re.compile(r"[^\u0e00-\U0010ffff]*")  # In the scripts above this range, one character makes a word.


class Malformation(IntEnum):
    NONE = 0  # It could be true: a word, a name, a number, a code of the usual layout, or any of these with an affix.
    FAINT = 1  # It is unlikely as it stands: an obscure word, a phrase with one letter changed, or no word at all.
    SLIGHT = 2  # It is odd in a way that true values seldom are: a stray character, or a non-word by its ending.
    PLAIN = 3  # A slip inside a word made a non-word, or the column's type rules the value out.


def malformation(value: str, truth: str, column: ColumnProfile) -> Malformation:
    if not value or not truth or placeholder(value) or value.casefold() == truth.casefold():
        return Malformation.NONE
    typed = not isinstance(column.type, TextType)
    if not any(map(str.isalpha, value)) and not isnan(parse([value.strip()], column.numbers.mark)[0]):
        # Only among codes can digits be malformed, and a shorter code may be another country's.
        code = typed and not column.type.possible(value) if truth.isdigit() else _lost_marks(value, truth)
        return Malformation.FAINT if code and _near(value, truth) else Malformation.NONE
    if typed and column.type.read(value):
        return Malformation.FAINT if column.type.name == "date" and _swapped_year(value, truth) else Malformation.NONE
    if not _near(value, truth):
        return Malformation.FAINT if _is_noise(value, truth) else Malformation.NONE
    if value.startswith(truth) or value.endswith(truth):
        return max(_in_words(value, truth), _in_affix(value, truth))
    if typed and not column.type.possible(value) and column.type.read(truth):
        return Malformation.PLAIN
    return max(_in_words(value, truth), _in_characters(value, truth, column))


def _lost_marks(value: str, truth: str) -> bool:
    """Whether a value is its suggestion without the hyphens or slashes between its digits."""
    return len(value) >= LONG_WORD and value == re.sub(r"(?<=\d)[-/](?=\d)", "", truth)


def _swapped_year(value: str, truth: str) -> bool:
    """Whether two digits traded places, and so moved a date by more than a lifetime."""
    own, meant = (max(map(int, re.findall(r"\d{4}", text)), default=0) for text in (value, truth))
    return OSA.distance(value, truth) == 1 and sorted(value) == sorted(truth) and abs(own - meant) > LIFETIME


def _near(value: str, truth: str) -> bool:
    if len(value) == len(truth) and len({own for own, other in zip(value, truth, strict=True) if own != other}) == 1:
        return True  # One character stands in several places.
    return OSA.distance(value, truth) <= 2 or Indel.normalized_similarity(value, truth) >= SIMILAR


def _is_known(word: str) -> bool:
    return word in english().shares or not _ALPHABETIC.fullmatch(word) or bool(foreign([word]))


def _is_noise(value: str, truth: str) -> bool:
    """Whether a value has no word or number in it, where its suggestion is a number or known words."""
    words = [word for word in words_of(value) if len(word) >= SHORTEST_WORD]
    wordless = bool(words) and not any(map(_is_known, words)) and not any(map(str.isdigit, value))
    return (wordless and all(map(_is_known, words_of(truth)))) or any(map(_is_control, value))


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cn") and not character.isspace()


def _in_words(value: str, truth: str) -> Malformation:
    """By the words of a value that its suggestion lacks."""
    own, wanted = Counter(words_of(value)), Counter(words_of(truth))
    lost, found = list(wanted - own), Malformation.NONE
    for word in own - wanted if lost else ():
        meant = max(lost, key=lambda other: Indel.normalized_similarity(word, other))
        # Languages add prefixes and endings to words, and one of two letters is no slip of the finger.
        affixed = (word.startswith(meant) or word.endswith(meant)) and len(word) > len(meant) + 1
        if affixed and not (len(lost) > 1 and (word in "".join(lost) or len(value) == len(truth))):
            continue
        if word == meant + "s":
            continue
        if not _is_known(word):
            inside = word[0] == meant[0] and word[-1] == meant[-1] and not word.startswith(meant)
            inside |= len(lost) > 1 and word in "".join(lost)  # A space was lost or moved.
            worded = len(meant) >= (SHORTEST_WORD if meant in english().shares else LONG_WORD)
            coded = any(word in token and any(map(str.isdigit, token)) for token in value.lower().split())
            found = max(found, Malformation.PLAIN if inside and worded and not coded else Malformation.SLIGHT)
        elif OSA.distance(value, truth) == 1 and len(meant) > 1 and _ALPHABETIC.fullmatch(word):
            in_phrase = wanted.total() >= PHRASE and len(meant) > 2
            if in_phrase or english().shares.get(word, 0) < OBSCURE:
                found = max(found, Malformation.FAINT)
    return found


def _in_affix(value: str, truth: str) -> Malformation:
    """A suffix, a sign or a qualifier has a meaning. A control character has none, nor has a letter before a date."""
    affix = value.removeprefix(truth) if value.startswith(truth) else value.removesuffix(truth)
    letter = len(affix) == 1 and affix.isalpha() and _ALPHABETIC.fullmatch(affix)
    if any(map(_is_control, affix)):
        return Malformation.SLIGHT
    if letter and value.endswith(truth) and not (affix.isascii() and affix.isupper()) and not truth[0].islower():
        return Malformation.SLIGHT if len(truth) >= LONG_WORD else Malformation.FAINT
    return Malformation.NONE


def _in_characters(value: str, truth: str, column: ColumnProfile) -> Malformation:
    """By a character that is foreign to its word or number (2s4, Ja#in), or by a mark or digit out of place."""
    old, new = differing(truth, value)
    if len(new) == len(value) or (old and not any(map(str.isalnum, old + new)) and new.isprintable()):
        return Malformation.NONE  # One sign for another, as £ is for $, has a meaning of its own.
    added = set(layout(new).lower()) - set(layout(old).lower()) - _JOINING
    if new.isalpha() and len(WORD.findall(value)) == len(WORD.findall(truth)):
        added -= {"a"}  # The letter joined a word, so the lexicon decides.
    if added and len(new) <= len(old) + 1 and _ALPHABETIC.fullmatch(new):
        return Malformation.SLIGHT
    if any(map(str.isdigit, truth)) and layout(value) != layout(truth):
        (rows, _), (usual_rows, usual_values) = (column.layouts.get(layout(text), (0, 0)) for text in (value, truth))
        if rows < LAYOUT_SHARE * usual_rows and usual_rows > LAYOUT_SHARE * column.filled:
            # Where a few values fill the column, a number of another length is one more of them.
            numbered = (old + new).isdigit() and usual_values < FIXED_LAYOUT
            return Malformation.NONE if numbered else Malformation.SLIGHT
    swapped = len(old) == 2 and old == new[::-1] and len(truth) >= LONG_WORD - 1
    unspaced = not new and old in (" ", "(", ")", ":") and len(truth) >= LONG_WORD
    return Malformation.FAINT if (swapped and not old.isalpha()) or unspaced else Malformation.NONE
