"""The detector `sources`: rows that report on the same thing from different sources, of which some are wrong.

Prices by product and shop have the same layout, and there every value is right. So a table counts as such reports only
if a column's name or the labels say so, or if some sources write values in a form of their own.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.protocol import Cells, RowCheck, Signal
from cellmend.detect.rows.truth_discovery import ABSENT, BLANK, Reports, discover
from cellmend.table import Bools, Fix, Floats, Ints, Table
from cellmend.types import ColumnSample
from cellmend.types.calendar_names import month_number
from cellmend.wording import quote

# Reports that a thing needs on average, and the most sources. Time and memory grow with the sources.
LEAST_REPORTS, MOST_SOURCES = 3, 200
# A column is contested if this share of its reports are blank or in a minority. Below it, dependencies do as well.
CONTESTED = 0.15
# A trait belongs to some sources if it varies between them this many times more than chance would have it.
DISPERSION = 4
# Corrections that show a table to be reports from several sources.
LEAST_CORRECTIONS = 3
# A belief with a smaller posterior goes in a fix of its own, so that the user can accept the surer ones alone.
CLEAR = 0.95

_NAMES = frozenset({"source", "src", "feed", "reporter"})


class Sources:
    name = "sources"

    def fit(self, table: TableContext) -> Iterator[RowCheck]:
        for key, source in _layouts(table):
            targets = [table.columns[groups.dependency.target] for groups in table.profile.keyed_by[key.position]]
            grid = ReportGrid.of(table, key, source)
            read = ((target, grid.reports(target)) for target in targets if target is not source)
            contested = {target: reports for target, reports in read if reports and _contested(reports)}
            if contested and _are_reports(source, contested):
                for (target, reports), belief in zip(contested.items(), discover([*contested.values()]), strict=True):
                    beliefs = dict(_beliefs(grid, target, reports, *belief))
                    yield RowCheck(Beliefs(key.position, target.position, beliefs).signals)
                return


def _layouts(table: TableContext) -> Iterator[tuple[ColumnContext, ColumnContext]]:
    """Pairs of a column that may name things and one that may name sources, each of which reports on a thing once."""
    sample = table.profile.table_counts.sample
    few = [each for each in table.columns if LEAST_REPORTS <= len(each.counts) <= MOST_SOURCES]
    few = [each for each in few if _named(each) or each.labels or not _periods(each)]
    for key, dependents in zip(table.columns, table.profile.keyed_by, strict=True) if few else ():
        things = sample.columns[key.position]
        if not dependents or len(sample) < LEAST_REPORTS * len(things.values) or len(things.values) < 10:
            continue
        rows = np.flatnonzero(things.codes == things.counts().argmax())
        for source in sorted((each for each in few if 2 * len(each.counts) > len(rows)), key=_named, reverse=True):
            codes = sample.columns[source.position].codes
            if 2 * len(set(codes[rows].tolist())) > len(rows) and source.filled > 10 * len(source.counts):
                pairs = np.unique(things.codes.astype(np.int64) * (codes.max() + 1) + codes)
                if len(pairs) > 0.95 * len(sample):
                    yield key, source


def _named(column: ColumnContext) -> bool:
    return bool(ColumnSample(column.name, [], []).name_words & _NAMES)


def _periods(column: ColumnContext) -> bool:
    """Whether it seems to hold years, months or rounds, between which a value may really change."""
    texts = list(column.counts)[:10]
    return 2 * sum(any(map(str.isdigit, text)) or bool(month_number(text)) for text in texts) > len(texts)


@dataclass(frozen=True, eq=False)
class ReportGrid:
    """The sampled rows by thing and source. `things` gives the place of each text of the key."""

    table: TableContext
    key: ColumnContext
    source: ColumnContext
    things: dict[str, int]

    @classmethod
    def of(cls, table: TableContext, key: ColumnContext, source: ColumnContext) -> "ReportGrid":
        texts = table.profile.table_counts.sample.columns[key.position].distinct()
        return cls(table, key, source, {text: at for at, text in enumerate(texts) if text})

    def given(self, target: ColumnContext) -> set[tuple[str, str]]:
        """Each thing with a truth that the user gave for it."""
        checked = self.table.checked
        rows = checked.positions(np.array([label.row for label in target.labels], np.int64))
        things = checked.columns[self.key.position].read(rows)
        return {(thing, label.truth) for thing, label in zip(things, target.labels, strict=True)}

    def reports(self, target: ColumnContext) -> Reports | None:
        """None if the user gave one thing two truths, which shows that its rows may rightly differ."""
        if len(given := self.given(target)) > len(dict(given)):
            return None
        sample, column = self.table.profile.table_counts.sample, target.profile
        things, sources = sample.columns[self.key.position], sample.columns[self.source.position]
        ids = column.vocabulary.encode(sample.columns[target.position])
        values = np.full((len(things.values), len(sources.values)), ABSENT)
        values[things.codes, sources.codes] = np.where(ids == column.blank, BLANK, ids)
        known = np.full(len(things.values), ABSENT)
        for thing, truth in given:
            if thing in self.things:
                known[self.things[thing]] = column.vocabulary.ids([truth])[0]
        shapes = np.unique(column.known.shapes, return_inverse=True)[1]
        rows = np.bincount(shapes, column.known.counts * (np.arange(len(shapes)) != column.blank)) + 1
        # Shapes that share a column between them, as a.m. and p.m. may, are all usual.
        return Reports(values, np.append(np.minimum(2 * rows / rows.max(), 1)[shapes], 1), known)


def _contested(reports: Reports) -> bool:
    """Whether the reports on a thing agree far more than those on different things, and some sources often differ."""
    _, values, which = reports.claims
    sizes, by_thing = np.bincount(which), reports.filled.sum(1)
    pairs = (by_thing * (by_thing - 1)).sum()
    if not pairs:
        return False
    agreement = (sizes * (sizes - 1)).sum() / pairs
    chance = ((np.bincount(values, sizes) / sizes.sum()) ** 2).sum()
    leaders = reports.winners(np.ones(reports.values.shape))[0]
    present = (reports.values != ABSENT) & (leaders >= 0)[:, None]
    differing = present & (reports.values != leaders[:, None])
    kappa = (agreement - chance) / (1 - chance + 1e-9)
    return bool(kappa > 0.25 and differing.sum() > CONTESTED * present.sum() and _by_source(differing, present))


def _by_source(marked: Bools, present: Bools) -> bool:
    """Whether some reports gather in some sources, by Pearson's chi-squared for each degree of freedom."""
    seen, counts = marked.sum(0), present.sum(0)
    rate = seen.sum() / counts.sum()
    spread = ((seen - rate * counts) ** 2 / np.maximum(rate * (1 - rate) * counts, 1)).sum()
    return bool(spread > DISPERSION * (len(counts) - 1))


def _are_reports(source: ColumnContext, contested: dict[ColumnContext, Reports]) -> bool:
    corrections = sum(label.wrong for target in contested for label in target.labels)
    labels = sum(len(target.labels) for target in contested)
    if corrections >= max(LEAST_CORRECTIONS, CONTESTED * labels):
        return True
    # So many checked cells with so few errors show that the rows rightly differ.
    if CONTESTED * labels >= LEAST_CORRECTIONS > corrections:
        return False
    odd = sum(_by_source(reports.odd, reports.filled) for reports in contested.values())
    return _named(source) or (odd > 1 and not _periods(source))


def _beliefs(
    grid: ReportGrid, target: ColumnContext, reports: Reports, winners: Ints, posteriors: Floats
) -> Iterator[tuple[str, Signal]]:
    given, texts = dict(grid.given(target)), target.profile.known.texts
    for thing, at in grid.things.items():
        about = f"{grid.key.name} {quote(thing)}"
        if thing in given:
            reason = f"you gave {quote(given[thing])} for {about}"
            fix = Fix("sources-labelled", "Replace", detail=f"with the value that you gave for their {grid.key.name}")
            yield thing, Signal("conflict", reason, given[thing], fix=fix, evidence="labelled")
        elif winners[at] >= 0 and posteriors[at] < 0.5:
            reason = f"for {about}, no value has the support of the values of {grid.source.name} that seem reliable"
            yield thing, Signal("conflict", reason, evidence="unsupported")
        elif 0 <= winners[at] < len(texts):
            truth, clear = texts[winners[at]], posteriors[at] >= CLEAR
            reason = f"for {about}, the values of {grid.source.name} that seem most reliable give {quote(truth)}"
            detail = "with the value from the most reliable sources" + ("" if clear else ", where that is a close call")
            fix = Fix("sources" if clear else "sources-doubtful", "Replace", detail=detail)
            yield thing, Signal("conflict", reason, truth, fix=fix, evidence="clear" if clear else "close")


@dataclass(frozen=True, eq=False)
class Beliefs:
    """For one contested column: by the text of its `key`, the signal for a cell that differs from the belief."""

    key: int
    target: int
    by_thing: dict[str, Signal]

    def signals(self, chunk: Table) -> list[Cells[Signal]]:
        keys, values = chunk.columns[self.key], chunk.columns[self.target]
        things, texts = keys.distinct(), values.distinct()
        rows = np.flatnonzero(np.array([thing in self.by_thing for thing in things], bool)[keys.codes])
        claims = keys.codes[rows].astype(np.int64) * len(texts) + values.codes[rows]
        claims, which = np.unique(claims, return_inverse=True)
        signals = []
        for thing, value in zip(*(each.tolist() for each in np.divmod(claims, len(texts))), strict=True):
            signal = self.by_thing[things[thing]]
            if texts[value] == signal.suggestion:
                signal = signal._replace(evidence=f"{signal.evidence}, agrees")
            signals.append(signal if texts[value] else signal._replace(kind="missing"))
        return [Cells(self.target, rows, which, signals)]
