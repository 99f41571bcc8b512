"""Words and how common they are, from wordfreq's lists. These count names and places, as a dictionary would not."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice, repeat

from cellmend.profile.letters import Letters
from cellmend.profile.near import NearIndex

# A word is listed if it makes up at least 10 ** -RAREST of running text. Below that, misspellings crowd in.
RAREST = 7
# Any listed word counts as spelt right, but only the commonest are offered as corrections.
OFFERED = 40_000
OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The share of running text that each lower-cased word makes up, commonest first."""

    shares: dict[str, float]

    @cached_property
    def words(self) -> list[str]:
        return [word for word in islice(self.shares, OFFERED) if word.isalpha()]

    @cached_property
    def lines(self) -> str:
        """Those words, each after a line break, to search for the start of one."""
        return "\n".join(["", *self.words])

    @cached_property
    def near(self) -> NearIndex:
        return NearIndex.of(Letters.of(self.words))


@cache
def english() -> Lexicon:
    return Lexicon(_shares(enumerate(_words("en", "large"))))


def _shares(steps: Iterable[tuple[int, list[str]]]) -> dict[str, float]:
    return dict(chain.from_iterable(zip(words, repeat(10 ** (-centibels / 100))) for centibels, words in steps))


@cache
def _foreign_words() -> frozenset[str]:
    return frozenset(chain.from_iterable(words for code in OTHER_LANGUAGES for words in _words(code, "small")))


def _words(language: str, size: str) -> list[list[str]]:
    """The words of each centibel of frequency."""
    from wordfreq import get_frequency_list

    return get_frequency_list(language, size)[: 100 * RAREST + 1]


def foreign(words: Iterable[str]) -> set[str]:
    """Those of some words that another language has. wordfreq folds case, which also writes ß as ss."""
    return {word for word in words if word.casefold() in _foreign_words()}


@cache
def rare_english() -> dict[str, float]:
    """The shares of the words that are too rare to be listed: names and jargon, and the usual misspellings."""
    from wordfreq import get_frequency_list

    return _shares(islice(enumerate(get_frequency_list("en", "large")), 100 * RAREST + 1, None))
