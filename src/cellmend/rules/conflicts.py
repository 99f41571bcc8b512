"""Counting the violations of a rule, row by row."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellmend.rules.compare import Comparison, compare, holds
from cellmend.rules.partners import partners
from cellmend.rules.rule import ORDERS, Predicate, Rule
from cellmend.rules.scales import settle
from cellmend.table import Bools, Floats, Ints, Table


@dataclass(frozen=True, eq=False)
class _Term:
    """The ordered pairs of rows that pass some predicates, and whether they add to the conflicts or come off them."""

    sign: int
    first: Bools
    second: Bools
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True, eq=False)
class Conflicts:
    """Two rows conflict if they break a rule in either order: those of one order, plus the other, less both."""

    terms: tuple[_Term, ...]

    @classmethod
    def of(cls, rule: Rule, table: Table) -> Self:
        forward, backward = set(rule.predicates), {predicate.mirrored() for predicate in rule.predicates}
        compared = {predicate: compare(predicate, table) for predicate in forward | backward if predicate.paired}
        terms = [(1, forward)] if forward == backward else [(1, forward), (1, backward), (-1, forward | backward)]
        return cls(tuple(_term(sign, predicates, compared, table) for sign, predicates in terms))

    def weigh(self, weights: Floats) -> Floats:
        """For each row, the total weight of the rows in conflict with it. An exact copy of the row may be one."""
        return np.asarray(sum(t.sign * partners(t.first, t.second, t.comparisons, weights) for t in self.terms))

    def between(self, first: Ints, second: Ints) -> Bools:
        found = np.zeros(len(first), bool)
        for term in self.terms:
            tests = [comparison.between(first, second) for comparison in term.comparisons]
            found |= np.all([term.first[first], term.second[second], *tests], axis=0)
        return found


def breaks(predicates: Iterable[Predicate], table: Table) -> Bools:
    """The rows that pass all of some predicates about one row."""
    return np.asarray(np.all([np.ones(len(table), bool), *(holds(p, table) for p in predicates)], axis=0))


def violations(rule: Rule, table: Table, among: Table | None = None) -> Ints:
    """For each row, how many other rows it breaks the rule with; for a rule about one row, 0 or 1.

    With `among`, the other rows are that table's, less the one with the same row number. That gives the count a row
    would have if a cell of it were changed.
    """
    [rule] = settle([rule], lambda: [table if among is None else among])
    if not rule.paired:
        return breaks(rule.predicates, table).astype(np.int64)
    asked = np.arange(len(table))
    if among is None:
        conflicts = Conflicts.of(rule, table)
        return np.rint(conflicts.weigh(np.ones(len(table))) - conflicts.between(asked, asked)).astype(np.int64)
    conflicts = Conflicts.of(rule, Table.concat([table, among]))
    counts = conflicts.weigh(np.repeat([0.0, 1.0], [len(table), len(among)]))[asked]
    shared = asked[np.isin(table.rows, among.rows)]
    originals = among.positions(table.rows[shared])
    counts[shared] -= conflicts.between(shared, len(table) + originals)
    return np.rint(counts).astype(np.int64)


def _term(
    sign: int, predicates: Collection[Predicate], compared: Mapping[Predicate, Comparison], table: Table
) -> _Term:
    first, second = (breaks((p for p in predicates if not p.paired and p.left.row == row), table) for row in (0, 1))
    comparisons = []
    for predicate in (p for p in predicates if p.paired):
        comparison = compared[predicate]
        # An order beside its reverse is an equality or impossible. Saying so avoids the slowest kind of count.
        if predicate.operator in ORDERS and replace(predicate, operator=ORDERS[predicate.operator]) in predicates:
            first = first & (predicate.operator in ("<=", ">="))
            comparison = replace(comparison, operator="=")
        comparisons.append(comparison)
    return _Term(sign, first, second, tuple(comparisons))
