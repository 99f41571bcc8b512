"""Measure how often each detector is right, by sort of evidence, on generated tables: `python -m training.reliability`.

Each column of a table has one vote for each sort of evidence, so that a fix of many cells does not outweigh the rest.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA

from cellmend import rules
from cellmend.detect.builtin import DETECTORS
from cellmend.detect.calibration import MEASURED, Outcomes, grade
from cellmend.detect.context import TableContext
from cellmend.detect.pipeline import Pipeline
from cellmend.detect.protocol import Detector, RowCheck, Signal, ValueCheck
from cellmend.detect.rules import RULES, with_rules
from cellmend.engine import learn
from cellmend.profile.table import Profile
from cellmend.profile.table_counts import count
from cellmend.table import Label, Table
from training.mess import MessyTable, generators

TABLES = 30  # From each generator.


@dataclass(frozen=True)
class Recorded:
    """A detector, and the checks that it gave."""

    detector: Detector
    checks: list[ValueCheck | RowCheck] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.detector.name

    def fit(self, table: TableContext) -> list[ValueCheck | RowCheck]:
        self.checks.extend(self.detector.fit(table))
        return self.checks


def signals(messy: MessyTable, names: Collection[str]) -> Iterator[tuple[str, int, Signal, bool, bool]]:
    """For each signal on an unchecked cell: its detector and column, and whether the cell is wrong and it is right."""
    table, truths = Table.from_frame(pl.DataFrame(messy.dirty)), list(messy.clean.values())
    values, checked = list(messy.dirty.values()), set(messy.checked)
    labels = tuple(Label(r, c, values[c][r], truths[c][r]) for r in sorted(checked) for c in range(len(values)))
    profile, rows = Profile.of(count(lambda: [table])), table.take(np.array(sorted(checked), np.int64))
    recorded = list(map(Recorded, DETECTORS))
    pipeline = Pipeline.fit(recorded, TableContext.of(profile, labels, rows, messy.references))
    for name, check in ((each.name, check) for each in recorded if each.name in names for check in each.checks):
        if isinstance(check, RowCheck):
            said = [
                (cells.column, row, values[cells.column][row], cells.items[at])
                for cells in check.signals(table)
                for row, at in zip(cells.rows.tolist(), cells.which.tolist(), strict=True)
            ]
        else:
            column = pipeline.columns[check.column]
            before = column.checks[: [each.check for each in column.checks].index(check)]
            new = replace(column, checks=before, counted={}, fitted={}).respelt(set(values[check.column]))
            texts = [new.get(text, text) for text in values[check.column]]
            found = check.signals(list(filter(None, dict.fromkeys(texts))))
            said = [(check.column, row, text, found[text]) for row, text in enumerate(texts) if text in found]
        for column_at, row, text, signal in said:
            if row not in checked:
                truth = truths[column_at][row]
                yield (
                    name,
                    column_at,
                    signal,
                    text != truth,
                    signal.suggestion == truth or _is_step(text, signal, truth),
                )


def _is_step(text: str, signal: Signal, truth: str) -> bool:
    """Whether a signal mends one fault of a cell that has several: it is padded and shifted, or has two typos."""
    new = signal.suggestion
    if new is None or text == truth or signal.change == "replacement":
        return False
    if signal.change == "respelling":
        return _folded(new) == _folded(truth) or new == text.strip()
    return signal.kind == "typo" and OSA.distance(text, new) + OSA.distance(new, truth) == OSA.distance(text, truth)


def _folded(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def rule_signals(messy: MessyTable) -> Iterator[tuple[str, int, Signal, bool, bool]]:
    """The same for the cells that a table's rules blame, with the default model beside them."""
    if not messy.rules:
        return
    table, truths = Table.from_frame(pl.DataFrame(messy.dirty)), list(messy.clean.values())
    model = learn(count(lambda: [table]), (), table.take(np.arange(0)))
    ruled, values = with_rules(model, rules.parse(messy.rules, table.names), lambda: [table]), [*messy.dirty.values()]
    if (charges := ruled.charges(table, ruled.restrained(table))) is not None:
        for row, column, name, offer in charges.select("row", "column", "grade", "offer").iter_rows():
            truth = truths[column][row]
            yield RULES, column, Signal("rule", "", evidence=name), values[column][row] != truth, offer == truth


def measure(names: Collection[str], tables: Iterable[MessyTable]) -> dict[str, dict[str, Outcomes]]:
    """By detector and grade. The detectors are fitted to each table once, together."""
    outcomes: dict[str, dict[str, Outcomes]] = {name: defaultdict(Outcomes) for name in names}
    for messy in tables:
        votes = defaultdict(list)
        found = chain(signals(messy, names), rule_signals(messy) if RULES in names else ())
        for name, column, signal, wrong, right in found:
            votes[name, column, grade(signal)].append((wrong, right))
        for (name, _, graded), cells in votes.items():
            for wrong, right in cells:
                outcomes[name][graded] = outcomes[name][graded].plus(wrong, right, 1 / len(cells))
    return outcomes


def write_measured(detector: str, outcomes: dict[str, Outcomes]) -> None:
    lines = [f"  {json.dumps(name)}: {[round(figure, 2) for figure in each]}" for name, each in outcomes.items()]
    (MEASURED / f"{detector}.json").write_text(text := "{\n" + ",\n".join(lines) + "\n}\n")
    print(f"{detector}: signals, wrong cells, right suggestions", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detectors", nargs="*", help="by default, all of them")
    parser.add_argument("--tables", type=int, default=TABLES, help="from each generator")
    parser.add_argument("--only", default="", help="use the generators whose names begin so, for a quick trial")
    args = parser.parse_args()
    chosen = {name: each for name, each in generators().items() if name.startswith(args.only)}
    tables = [each(random.Random(f"{name} {seed}")) for name, each in chosen.items() for seed in range(args.tables)]
    names = [
        name for name in (*(each.name for each in DETECTORS), RULES) if name in args.detectors or not args.detectors
    ]
    for called, outcomes in measure(names, tables).items():
        write_measured(called, dict(sorted(outcomes.items())))


if __name__ == "__main__":
    main()
