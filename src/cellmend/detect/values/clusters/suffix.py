"""One suffix that is stuck on some of the rows of most categories, as when two exports were put together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cellmend.detect.values.clusters.spellings import Link, Spellings
from cellmend.wording import quote

# Categories are compared in pairs, so a column with more is not searched.
MOST_VALUES = 300
# The suffix must be on this many values, and on this share of them. A size or a grade is on some only.
LEAST_VALUES, LEAST_SHARE = 2, 0.6
# Below this share of the rows, values with a suffix are rare things of their own: Kettle XL.
LEAST_ROWS = 0.05


@dataclass(frozen=True, eq=False)
class StuckSuffix:
    spellings: Spellings

    @cached_property
    def _suffix(self) -> str | None:
        counts = self.spellings.counts
        if len(counts) > MOST_VALUES or self.spellings.coded:
            return None
        ordered, suffixes = sorted(counts), Counter[str]()
        for at, bare in enumerate(ordered):
            while (at := at + 1) < len(ordered) and ordered[at].startswith(bare):
                suffixes[ordered[at][len(bare) :]] += 1
        (suffix, values), (_, rival) = [*suffixes.most_common(2), ("", 0), ("", 0)][:2]
        # Lower-case letters are an inflection, a sign is a grade, and rival suffixes are a scale: II and III.
        if values < LEAST_VALUES or 2 * rival > values or suffix[0].islower() or suffix.strip() in ("+", "-", "II"):
            return None
        rows = sum(count for text, count in counts.items() if text.endswith(suffix))
        bare_values = sum(not text.endswith(suffix) for text in counts)
        return (
            suffix if values >= LEAST_SHARE * bare_values and LEAST_ROWS < rows / sum(counts.values()) < 0.4 else None
        )

    def links(self, texts: Sequence[str]) -> dict[str, Link]:
        if (suffix := self._suffix) is None:
            return {}
        bare = {text: text.removesuffix(suffix) for text in texts if text.endswith(suffix)}
        return {
            text: Link(usual, f"the suffix {quote(suffix)}", "suffix")
            for text, usual in bare.items()
            if usual in self.spellings.counts and self.spellings.relation(text, usual) != "apart"
        }
