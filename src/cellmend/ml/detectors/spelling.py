"""Categories and labels that are a rare spelling of a common one."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from cellmend.ml.detectors.found import Found
from cellmend.ml.fields import Texts, is_placeholder
from cellmend.ml.sheet import UNKNOWN, Sheet

# The right spelling is at least this many times commoner. Lower mends more, and merges more real categories.
COMMONER = 4
# Texts this long may be two edits from their spelling.
LONG = 8
# In a text this short, another letter usually makes another category (t and f), unless it is all but unseen.
SHORT = 2
ALL_BUT_UNSEEN = 0.003
MAX_CATEGORIES = 1000


@dataclass(frozen=True, eq=False)
class Spellings:
    counts: Mapping[str, int]
    common: tuple[str, ...]

    @classmethod
    def learn(cls, texts: Texts) -> Self:
        counts = Counter(texts[~is_placeholder(texts)].tolist())
        return cls(counts, tuple(text for text, count in counts.most_common(MAX_CATEGORIES) if count >= COMMONER))

    def mend(self, texts: Texts) -> Texts:
        codes, distinct = pd.factorize(texts)
        folded = [_fold(text) for text in self.common]
        pairs = zip(distinct, is_placeholder(distinct), strict=True)
        return np.array([text if gap else self._spelling(text, folded) for text, gap in pairs], dtype=object)[codes]

    def _spelling(self, text: str, folded: list[str]) -> str:
        count, typed = self.counts.get(text, 0), _fold(text)
        near = process.extract(typed, folded, scorer=OSA.distance, score_cutoff=1 + (len(typed) >= LONG), limit=None)
        for spelling, edits, at in sorted(near, key=lambda match: match[1:]):
            if (rival := self.counts[self.common[at]]) < COMMONER * count:
                continue
            digits = re.findall(r"\d", typed), re.findall(r"\d", spelling)
            other_number = digits[0] != digits[1] and len(digits[0]) >= len(digits[1])
            other_letter = len(typed) == len(spelling) <= SHORT and typed != spelling[::-1]
            if not edits or count <= 2 + ALL_BUT_UNSEEN * rival or not (other_number or other_letter):
                return self.common[at]
        return text


@dataclass(frozen=True, eq=False)
class Misspelt:
    spellings: tuple[Spellings, ...]

    @classmethod
    def fit(cls, sheet: Sheet, seed: int) -> Self:
        return cls(tuple(Spellings.learn(sheet.texts[:, position]) for position in sheet.layout.where(numeric=False)))

    def __call__(self, sheet: Sheet) -> Found:
        texts = sheet.texts.copy()
        for spellings, position in zip(self.spellings, sheet.layout.where(numeric=False), strict=True):
            texts[:, position] = spellings.mend(texts[:, position])
        return Found.cells(texts != sheet.texts, replace(sheet, texts=texts))


@dataclass(frozen=True, eq=False)
class MisspeltLabels:
    """For each class, the class that it is a spelling of."""

    meant: tuple[int, ...]

    @classmethod
    def fit(cls, sheet: Sheet, seed: int) -> Self:
        classes = sheet.layout.classes
        if isinstance(classes[0], str):
            classes = classes.astype(object)
            classes = Spellings.learn(classes[sheet.labels]).mend(classes)
        return cls(tuple(sheet.layout.codes(classes)))

    def __call__(self, sheet: Sheet) -> Found:
        labels = np.array([*self.meant, UNKNOWN])[sheet.labels]
        flags = np.column_stack([np.zeros(sheet.texts.shape, dtype=bool), labels != sheet.labels])
        return Found(flags, replace(sheet, labels=labels))


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())
