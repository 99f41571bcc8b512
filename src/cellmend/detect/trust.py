"""Rows that report on the same thing from different sources: learn from the labels whom to believe.

A plain vote fails here, since sources copy each other's mistakes. The reports are those of the sample.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellmend.detect.label_index import LabelIndex
from cellmend.detect.legacy import Opinion, Opinions
from cellmend.profile.table import Profile
from cellmend.profile.tally import ranks
from cellmend.table import Bools, Floats, Ints, Kind, Table
from cellmend.wording import quote

# A column is taken to be contested once this many of its checked cells, and this share of them, were wrong.
LEAST_CORRECTIONS, LEAST_CORRECTED = 3, 0.15
# A thing needs this many reports on average, a source may report on it once, and there are at most so many sources.
LEAST_REPORTS, ONCE, MOST_SOURCES = 4, 0.95, 500
# The share of checked things whose truth the other labels must predict.
LEAST_ACCURACY = 0.6
# A source's weight is its accuracy to this power, so that one good source outvotes several poor ones.
SHARPNESS = 4
# A value with this share of the weight is as likely right as not, and the log odds rise this fast with the share.
EVEN_SHARE, STEEPNESS = 0.3, 7
# Rounds in which the verdicts on unchecked things refine the trust, and what such a thing counts against a checked one.
ROUNDS, UNCHECKED = 2, 0.1
# Checked things are held out in this many folds. More measure the accuracy no better on twenty labels.
FOLDS = 5
# Reports that a way of writing starts with against it, and the weight that is kept for a truth which nobody reports.
SHAPE_DOUBT, UNREPORTED = 3, 0.15
# The chance that a report is wrong where no value prevails, and the most that any belief is given.
DISPUTED, SUREST = 0.75, 0.99


@dataclass(frozen=True, eq=False)
class _Reports:
    """The filled cells of a column: the thing that each is about, its source, and its claim: a thing and a value."""

    things: Ints
    sources: Ints
    claims: Ints
    claim_things: Ints
    claim_values: Ints
    claim_shapes: Ints

    def winners(self, truths: Ints) -> tuple[Ints, Floats]:
        """By thing: the value that trusted sources give, and its share of the weight. `truths` is -1 if unknown."""
        believed, weight = truths, 1.0 * (truths >= 0)
        for _ in range(ROUNDS + 1):
            right = self.claim_values[self.claims] == believed[self.things]
            accuracy = _accuracy(self.sources, right, weight[self.things])
            # A way of writing that never proves right, such as a time marked as an estimate, says little.
            plausible = _accuracy(
                self.claim_shapes[self.claims], right, 1.0 * (truths >= 0)[self.things], doubt=SHAPE_DOUBT
            )
            plausible = (plausible / plausible.max())[self.claim_shapes] ** 2
            votes = np.bincount(self.claims, accuracy[self.sources] ** SHARPNESS) * plausible
            best = ranks(self.claim_things, votes) == 0
            winners, shares = np.full(len(truths), -1), np.zeros(len(truths))
            winners[self.claim_things[best]] = self.claim_values[best]
            shares[self.claim_things[best]] = votes[best] / (
                np.bincount(self.claim_things, votes)[self.claim_things[best]] + UNREPORTED
            )
            shares[self.claim_things[best]] *= plausible[best] ** 0.5
            believed, weight = np.where(truths >= 0, truths, winners), np.where(truths >= 0, 1, UNCHECKED * shares)
        return winners, shares


def _accuracy(groups: Ints, right: Bools, weights: Floats, doubt: float = 1) -> Floats:
    return (np.bincount(groups, weights * right) + 0.5) / (np.bincount(groups, weights) + doubt)


@dataclass(frozen=True, eq=False)
class Trust:
    """For one contested column: by the text of its `key`, the believed value, its chance and the evidence."""

    key: int
    target: int
    beliefs: dict[str, tuple[str, float, str]]

    @classmethod
    def learn(cls, profile: Profile, lessons: tuple[LabelIndex, ...], checked: Table) -> Iterator[Self]:
        contested = [
            at
            for at, each in enumerate(lessons)
            if sum(label.wrong for label in each.labels) >= max(LEAST_CORRECTIONS, LEAST_CORRECTED * len(each.labels))
        ]
        ids = profile.table_counts.encode(profile.table_counts.sample) if contested else []
        for target in contested:
            for key, source in _designs(profile, ids, target, contested):
                if beliefs := _beliefs(profile, ids, lessons[target], checked, key, source, target):
                    yield cls(key, target, beliefs)
                    break

    def opinions(self, chunk: Table) -> list[Opinions]:
        keys, values = chunk.columns[self.key], chunk.columns[self.target]
        things, texts = keys.distinct(), values.distinct()
        rows = np.flatnonzero(np.array([thing in self.beliefs for thing in things], bool)[keys.codes])
        claims, which = np.unique(
            keys.codes[rows].astype(np.int64) * len(texts) + values.codes[rows], return_inverse=True
        )
        opinions = []
        for thing, value in zip(*(each.tolist() for each in np.divmod(claims, len(texts))), strict=True):
            truth, chance, reason = self.beliefs[things[thing]]
            kind: Kind = "conflict" if texts[value] else "missing"
            if texts[value] == truth:
                opinions.append(Opinion(1 - chance, kind, reason))
            elif chance < 0.5:
                opinions.append(Opinion(DISPUTED, kind, reason))
            else:
                opinions.append(Opinion(0.5 + chance / 2, kind, reason, truth, chance))
        return [Opinions(self.target, rows, which, opinions)]


def _designs(profile: Profile, ids: list[Ints], target: int, contested: list[int]) -> Iterator[tuple[int, int]]:
    """Pairs of a column that names things and one that names sources. Neither may be in doubt itself."""
    for groups in profile.groups[target]:
        key = groups.dependency.key[0]
        if (
            len(groups.dependency.key) > 1
            or key in contested
            or len(ids[key]) < LEAST_REPORTS * len(np.unique(ids[key]))
        ):
            continue
        for source, column in enumerate(profile.columns):
            sources = len(column.known.texts)
            few = source not in (key, *contested) and sources <= min(MOST_SOURCES, len(ids[key]) / 10)
            if few and len(np.unique(ids[key] * sources + ids[source])) >= ONCE * len(ids[key]):
                yield key, source


def _beliefs(
    profile: Profile, ids: list[Ints], lessons: LabelIndex, checked: Table, key: int, source: int, target: int
) -> dict[str, tuple[str, float, str]] | None:
    column, things, names = profile.columns[target], profile.columns[key], profile.table_counts.names
    filled = (ids[target] != column.blank) & (ids[key] != things.blank)
    radix = profile.table_counts.radix(target)
    claims, claim = np.unique(ids[key][filled] * radix + ids[target][filled], return_inverse=True)
    shapes = np.unique(column.known.shapes[claims % radix], return_inverse=True)[1]
    reports = _Reports(ids[key][filled], ids[source][filled], claim, *np.divmod(claims, radix), shapes)

    thing_of = dict(zip(checked.rows.tolist(), things.vocabulary.encode(checked.columns[key]).tolist(), strict=True))
    told = {thing_of[label.row]: label.truth for label in lessons.labels}
    if any(told[thing_of[label.row]] != label.truth for label in lessons.labels):
        return None
    truths = np.full(profile.table_counts.radix(key), -1)
    truths[list(told)] = column.vocabulary.ids(told.values())

    def predicted(fold: Ints) -> Ints:
        return np.asarray(
            reports.winners(np.where(np.isin(np.arange(len(truths)), fold), -1, truths))[0][fold] == truths[fold]
        )

    # No weighing of the sources could find a truth that none of them reports.
    findable = np.unique(reports.claim_things[reports.claim_values == truths[reports.claim_things]])
    if 2 * len(findable) <= len(told):
        return None
    held_out = np.concatenate([predicted(fold) for fold in np.array_split(findable, min(len(findable), FOLDS))])
    winners, shares = reports.winners(truths)
    accuracy = (held_out.sum() + 1) / (len(held_out) + 1.2)
    # Without disagreement to settle, the usual dependencies do as well and know more about typos.
    reported = np.bincount(claim) / np.bincount(reports.things)[reports.claim_things]
    repeated = (np.bincount(claim) > 1) & (reports.claim_values != winners[reports.claim_things])
    disputed = (reported * repeated).sum() / len(np.unique(reports.things)) + column.summary["blanks"]
    if held_out.mean() < LEAST_ACCURACY or disputed < LEAST_CORRECTED:
        return None

    beliefs = {}
    for thing in np.flatnonzero(winners[:-1] >= 0).tolist():
        about = f"{names[key]} {quote(things.known.texts[thing])}"
        if thing in told:
            beliefs[things.known.texts[thing]] = told[thing], SUREST, f"you gave {quote(told[thing])} for {about}"
        else:
            truth = column.known.texts[winners[thing]]
            chance = min(1 / (1 + np.exp(-STEEPNESS * (shares[thing] - EVEN_SHARE))), accuracy**0.25, SUREST)
            reason = f"for {about}, the values of {names[source]} that proved most reliable give {quote(truth)}"
            beliefs[things.known.texts[thing]] = truth, float(chance), reason
    return beliefs
