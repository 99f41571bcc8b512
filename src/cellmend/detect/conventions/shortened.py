"""A value that is another one abbreviated, or cut short."""

from bisect import bisect_right
from collections import Counter

from cellmend.detect.conventions.convention import LEAD, LIKELY, POSSIBLE, Check, Convention
from cellmend.detect.legacy import Opinion
from cellmend.profile.letters import spelt_within
from cellmend.profile.lexicon import english
from cellmend.profile.words import WORD
from cellmend.wording import quote

# In a column with no more values than this, a whole value may be the abbreviation of another: F for Female.
FEW_VALUES = 12

# A text shorter than this, or in a column of shorter ones, is too seldom cut short to be tried.
SHORTEST = 12
SHORTEST_COLUMN = 10


def abbreviations(convention: Convention) -> Check | None:
    """Values that agree but for their last word, which one of them shortens: MAIN ST and MAIN STREET."""
    known = convention.column.known
    if not convention.worded:
        return None
    endings: dict[str, list[str]] = {}
    for text in convention.column.vocabulary.common(LEAD):
        head, _, last = text.rpartition(" ")
        if (len(head) > 3 or (not head and len(known.texts) <= FEW_VALUES)) and last.rstrip(".").isalpha():
            endings.setdefault(head, []).append(text)

    def check(texts: list[str]) -> dict[str, Opinion]:
        opinions = {}
        for text in texts if endings else ():
            head, _, last = text.rpartition(" ")
            own = last.rstrip(".").lower()
            twins = [
                twin
                for twin in endings.get(head, ())
                if twin != text and _shortens(own, twin.rpartition(" ")[2].rstrip(".").lower(), bool(head))
            ]
            if (
                len(twins) == 1
                and convention.count(twins[0]) >= (LEAD if head else 4 * LEAD) * max(convention.count(text), 1)
                and not convention.stands_apart(text, twins[0])
            ):
                opinions[text] = Opinion(POSSIBLE, "format", convention.outnumbers(twins[0], text), twins[0], POSSIBLE)
        return opinions

    return check


def _shortens(own: str, other: str, in_phrase: bool) -> bool:
    """Whether one of two words abbreviates the other. A word that is the whole value may be cut to its initial.

    >>> _shortens("rd", "road", True), _shortens("east", "eastern", True), _shortens("f", "female", False)
    (True, False, True)
    """
    short, long = sorted((own, other), key=len)
    a_word = len(short) > 3 and short in english().shares
    sized = 1 < len(short) < len(long) if in_phrase else short == own and 0 < len(short) < len(long) - 1
    return sized and short[0] == long[0] and not a_word and bool(set(long) - set("ivx")) and spelt_within(short, long)


def truncations(convention: Convention) -> Check | None:
    """A value that stops in the middle of a word where another goes on. The whole one is right however rare."""
    known, listed = convention.column.known, english().shares
    if not convention.worded or convention.column.summary["length"] < SHORTEST_COLUMN:
        return None
    ordered = sorted(known.texts)
    lengths = Counter(map(len, known.texts))

    def check(texts: list[str]) -> dict[str, Opinion]:
        opinions = {}
        for text in texts:
            at = bisect_right(ordered, text)
            if len(text) < SHORTEST or at == len(ordered) or not ordered[at].startswith(text) or not text[-1].isalpha():
                continue
            whole, rest = ordered[at], WORD.match(ordered[at], len(text))
            stump = WORD.findall(text)[-1].lower()
            # Many values of exactly this length show the width at which a program cut them.
            cut_here = lengths[len(text)] > 3 * (lengths[len(text) + 1] + 1)
            if rest and stump + rest[0].lower() in listed and stump not in listed and (len(stump) > 4 or cut_here):
                opinions[text] = Opinion(
                    LIKELY, "typo", f"it stops in the middle of a word of {quote(whole)}", whole, LIKELY
                )
        return opinions

    return check
