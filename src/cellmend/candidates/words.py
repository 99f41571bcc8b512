"""Candidates for values that occur once, whose truth is not in the column: mend one word."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from cellmend.candidates.query import Proposals, Query
from cellmend.profile.letters import LONGEST
from cellmend.profile.lexicon import english
from cellmend.profile.words import NO_WORDS, WORD, cased_like, words_of

# A change must make the words this much likelier, as a log, to be worth scoring.
LEAST_GAIN = 3.0
# A word in more distinct values than this is taken as meant, unless the lexicon lacks it.
RARE_WORD = 2
# So is a word that makes up more of English than this.
COMMON_WORD = 1e-4
# And so is any word in this share of the column's distinct values.
ESTABLISHED_WORD = 0.02
# A column holds codes if fewer of its characters are letters, or more of its unlisted words occur only once.
FEW_LETTERS, MOSTLY_ALONE = 0.1, 0.9


def mended_words(query: Query) -> Proposals:
    words, position, listed = query.profile.words, query.position, english().shares
    counts = words.columns[position]
    in_lexicon, alone = words.usual_familiarity[position]
    codes = query.column.summary["letters"] < FEW_LETTERS or (in_lexicon < NO_WORDS and alone > MOSTLY_ALONE)
    if codes or not counts:
        return Proposals.of([])
    texts = query.texts(query.rare)
    seen = set(words_of(*(text for _, text in texts)))
    doubtful = {word for word in seen if counts[word] <= RARE_WORD and listed.get(word, 0) < COMMON_WORD}
    doubtful |= {
        word for word in seen if word not in listed and counts[word] < ESTABLISHED_WORD * len(query.column.known.texts)
    }
    if not doubtful:
        return Proposals.of([])
    near = words.respell(sorted(word for word in doubtful if len(word) > 1), position)
    respelt = {word: better for word, better in near.items() if better.gain > LEAST_GAIN}
    mendable = {word for word in doubtful if word in respelt or word not in listed}

    @cache
    def share(word: str, own: int = 0) -> float:
        return words.log_share(word.lower(), position, own)

    def respaced(found: re.Match[str], text: str) -> Iterator[tuple[str, float]]:
        """Texts in which a space next to this word, or within it, is put back."""
        word, (start, end) = found[0], found.span()
        lower = word.lower()
        for cut in range(2, len(word) - 1):
            if lower[:cut] in words.table and lower[cut:] in words.table:
                gain = share(word[:cut]) + share(word[cut:]) - share(word, 1)
                yield f"{text[: start + cut]} {text[start + cut :]}", gain
        if text[end : end + 1] == " " and (following := WORD.match(text, end + 1)):
            joined = word + following[0]
            for cut in dict.fromkeys((len(word) - 1, len(word) + 1, len(joined))):
                parts = [part for part in (joined[:cut], joined[cut:]) if part]
                if cut and all(part.lower() in words.table or part.lower() in listed for part in parts):
                    gain = sum(map(share, parts)) - share(word, 1) - share(following[0], 1)
                    yield text[:start] + " ".join(parts) + text[following.end() :], gain

    proposed: list[tuple[int, str, float]] = []
    for value, text in texts:
        if mendable.isdisjoint(words_of(text)):
            continue
        options: list[tuple[str, float]] = []
        matches = list(WORD.finditer(text, 0, LONGEST))
        unlisted = [found[0].lower() not in listed and found[0].lower() in doubtful for found in matches]
        for at, found in enumerate(matches):
            if better := respelt.get(found[0].lower()):
                mended = text[: found.start()] + cased_like(better.word, found[0]) + text[found.end() :]
                options.append((mended, better.gain))
            if any(unlisted[at : at + 2]):
                options += respaced(found, text)
        options.sort(key=lambda option: -option[1])
        proposed += [(value, mended, gain) for mended, gain in options[:2] if gain > LEAST_GAIN]
    return Proposals.of(each[:2] for each in proposed)._replace(gains=np.array([gain for _, _, gain in proposed]))
