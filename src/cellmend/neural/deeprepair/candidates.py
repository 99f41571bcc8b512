"""Candidates for a wrong cell: neighbours in the embeddings that the attribute classifier admits to its column."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from cellmend.neural.deeprepair.classifier import admit, train_classifier
from cellmend.neural.deeprepair.reading import character_bags
from cellmend.neural.deeprepair.space import ValueSpace
from cellmend.neural.layers import Perceptron
from cellmend.neural.rows import Rows
from cellmend.table import Bools, Floats, Ints

# The cells of the row that serve as context, best predictors first, and the neighbours taken from each, from their
# mean, and from the cell's spelling. More neighbours reach more truths, and each must be ranked.
CONTEXT_CELLS, PER_CELL, PER_ROW, PER_SPELLING = 4, 3, 6, 8


@dataclass(frozen=True, eq=False)
class RepairCandidates:
    """The arrays are [cell, candidate], but for `misspelt`. One that is not `open` repeats another, or the cell."""

    texts: list[str]
    open: Bools
    by_context: Floats
    by_spelling: Floats
    misspelt: Bools


@dataclass(frozen=True, eq=False)
class Proposer:
    """`held` lists, as value * width + column, the values that each column's clean cells hold."""

    space: ValueSpace
    classifier: Perceptron
    held: Ints
    width: int

    @classmethod
    def learn(cls, space: ValueSpace, rows: Rows, clean: Bools, rng: np.random.Generator) -> Self:
        positions, columns = np.nonzero(clean)
        values = _positions(space, rows.cells(positions, columns))
        values, columns = values[values >= 0], columns[values >= 0]
        counts = csr_array((np.ones(len(values)), (values, columns)), shape=(len(space.tokens), rows.width))
        classifier = train_classifier(_features(space), counts, rng)
        return cls(space, classifier, np.unique(values * rows.width + columns), rows.width)

    def misspelt(self, texts: list[str], column: int) -> Bools:
        """Algorithm 2: the values that their column does not know. A wrong value that it knows was shuffled."""
        unknown = ~np.isin(_positions(self.space, texts) * self.width + column, self.held)
        return np.logical_and(unknown, [bool(text) for text in texts])

    def propose(self, rows: Rows, clean: Bools, column: int, partners: Ints) -> RepairCandidates:
        """Algorithm 1 from the row's `clean` cells, fastText's neighbours of a misspelt value, and last a blank."""
        own, choices = rows.column(column), [self.space.tokens[at] for at in np.flatnonzero(self.admitted[:, column])]
        choices.append("")
        misspelt, in_context = self.misspelt(own, column), self.space.directions(choices, "context").T
        contexts = [
            self.space.directions(rows.column(partner), "context") * clean[:, partner, None]
            for partner in partners[:CONTEXT_CELLS].tolist()
        ]
        by_context = np.mean(contexts, axis=0) @ in_context
        by_spelling = self.space.directions(own, "spelling") @ self.space.directions(choices, "spelling").T
        by_spelling *= misspelt[:, None]

        blank = len(choices) - 1
        picks = [_best(by_context, PER_ROW), np.where(misspelt[:, None], _best(by_spelling, PER_SPELLING), blank)]
        picks += [_best(direction @ in_context, PER_CELL) for direction in contexts]
        picked = np.sort(np.hstack([*picks, np.full((len(rows), 1), blank)]), axis=1)
        texts = np.array(choices, object)[picked]
        fresh = (np.diff(picked, axis=1, prepend=-1) > 0) & (texts != np.array(own, object)[:, None])
        by_context, by_spelling = (np.take_along_axis(each, picked, axis=1) for each in (by_context, by_spelling))
        return RepairCandidates(texts.ravel().tolist(), fresh, by_context, by_spelling, misspelt)

    @cached_property
    def admitted(self) -> Bools:
        return admit(self.classifier, _features(self.space))


def _positions(space: ValueSpace, texts: list[str]) -> Ints:
    return np.array([space.context.index.get(text, -1) for text in texts], np.int64)


def _features(space: ValueSpace) -> Floats:
    tokens = list(space.tokens)
    directions = [space.directions(tokens, "context"), space.directions(tokens, "spelling")]
    return np.hstack([*directions, character_bags(tokens)])


def _best(cosines: Floats, n: int) -> Ints:
    """The `n` highest of each row, repeating some where there are fewer."""
    have = min(n, cosines.shape[1])
    return np.argpartition(-cosines, have - 1, axis=1)[:, np.arange(n) % have]
