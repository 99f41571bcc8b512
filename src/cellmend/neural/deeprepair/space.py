"""The table's clean values in two embeddings: word2vec for what shares their rows, fastText for their spelling."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from cellmend.errors import InputError
from cellmend.neural.embeddings import Embedding, Sentences, train_fasttext, train_skipgram, unit
from cellmend.neural.pretrained import Pretrained
from cellmend.neural.rows import Rows
from cellmend.table import Bools, Floats, Ints

By = Literal["context", "spelling"]

# The commonest values are embedded, and only they can be suggested. Each takes about 1 kB.
MOST_VALUES = 30_000
# A row of more columns than this is split into a sentence for each column and its best partners: a sentence costs
# the square of its length.
LONGEST_SENTENCE, SENTENCE_PARTNERS = 32, 3
# Pairs of values that word2vec visits, and n-gram updates in fastText. The first decides how well rows are recalled.
CONTEXT_WORK, SPELLING_WORK = 6e6, 1e6


@dataclass(frozen=True, eq=False)
class ValueSpace:
    """Both embeddings list the same tokens. As in the report, a value is one token in whichever column it stands."""

    context: Embedding
    spelling: Embedding

    @classmethod
    def learn(cls, rows: Rows, clean: Bools, partners: Ints, seed: int, pretrained: Pretrained | None = None) -> Self:
        """Embed the `clean` cells. A pretrained file takes the place of the embedding of its own kind."""
        cells = np.array(rows.cells(*rows.every_cell()), object).reshape(clean.shape)
        cells[~clean] = ""
        tokens = tuple(text for text, _ in Counter(cells[cells != ""].tolist()).most_common(MOST_VALUES))
        if not tokens:
            raise InputError("the table has no values to learn embeddings from: use the default model")
        known = set(tokens)
        sentences = [[text for text in row if text in known] for row in cells.tolist()]

        given = pretrained.embedding(tokens) if pretrained else None
        if given and given.subwords:
            spelling = given
        else:
            spelling = train_fasttext(sentences, seed, SPELLING_WORK, window=5, min_count=1, min_n=2, max_n=4)
        if given and not given.subwords:
            context = given
        else:
            wide = rows.width > LONGEST_SENTENCE
            context = train_skipgram(_split(cells, partners, known) if wide else sentences, seed, CONTEXT_WORK)
        return cls(*(Embedding(tokens, each.embed(tokens), each.subwords) for each in (context, spelling)))

    @property
    def tokens(self) -> tuple[str, ...]:
        return self.context.tokens

    def directions(self, texts: list[str], by: By) -> Floats:
        return unit((self.context if by == "context" else self.spelling).embed(texts))

    def closest(self, value: str, n: int, by: By | None) -> list[tuple[str, float]]:
        """The values nearest to `value`, with their cosines: by context if the table holds it, else by spelling."""
        by = by or ("context" if value in self.context.index else "spelling")
        direction = self.directions([value], by)[0]
        if not direction.any():
            return []
        cosines = self.directions(list(self.tokens), by) @ direction
        nearest = np.argsort(-cosines, kind="stable")[: n + 1].tolist()
        return [(self.tokens[at], float(cosines[at])) for at in nearest if self.tokens[at] != value][:n]


def _split(cells: NDArray[np.object_], partners: Ints, known: set[str]) -> Sentences:
    groups = np.column_stack([np.arange(len(partners)), partners[:, :SENTENCE_PARTNERS]])
    sentences = cells[:, np.unique(np.sort(groups), axis=0)].reshape(-1, groups.shape[1]).tolist()
    return [[text for text in sentence if text in known] for sentence in sentences]
