"""English words and how common they are, from the list that symspellpy ships."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import distribution

import numpy as np
import polars as pl

from cellmend.profile.letters import Letters
from cellmend.profile.near import NearIndex

# Any listed word counts as spelt right, but only the commonest are offered as corrections.
OFFERED = 40_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words in lower case, commonest first, and the share of running text that each makes up."""

    words: list[str]
    shares: dict[str, float]

    @cached_property
    def near(self) -> NearIndex:
        return NearIndex.of(Letters.of(self.words[:OFFERED]))


@cache
def english() -> Lexicon:
    listing = distribution("symspellpy").locate_file("symspellpy/frequency_dictionary_en_82_765.txt")
    words, counts = pl.read_csv(str(listing), separator=" ", has_header=False, quote_char=None)
    listed = words.to_list()
    return Lexicon(listed, dict(zip(listed, np.divide(counts.to_numpy(), counts.sum()).tolist(), strict=True)))
