"""One pass of a model over a table, gathering its suspects and what is to be said about rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from cellmend import rules
from cellmend.api.model import Model, Progress
from cellmend.api.view import View
from cellmend.decide import Policy, gather_suspects
from cellmend.decide.drift import drift_notes
from cellmend.decide.newcomers import Welcoming
from cellmend.decide.notes import duplicate_notes, label_notes, margin_notes, row_hashes
from cellmend.detect.rules import Judge, with_rules
from cellmend.errors import InputError, shown
from cellmend.labels import Checked
from cellmend.profile.census import count_values
from cellmend.sources import Scan
from cellmend.table import VERDICTS, Labels


@dataclass(frozen=True, eq=False)
class Examination:
    """`suspects` is a SUSPECTS frame. `violations` counts the rows that break each of the user's rules."""

    scan: Scan
    model: Model
    labels: Labels
    suspects: pl.DataFrame
    notes: tuple[str, ...]
    violations: int
    rules: tuple[str, ...] = ()


def examine(
    scan: Scan,
    model: Model,
    checked: Checked,
    policy: Policy,
    *,
    counted: bool,
    meet: bool = True,
    more_rules: Sequence[rules.Rule] = (),
    progress: Progress,
) -> Examination:
    """`counted` says that this is the table that the model was fitted to.

    The model first counts the values of any other table, unless `meet` is false: then no row affects another.
    """
    view = View(scan, model.names, policy.missing)
    notes = list(column_notes(scan, model, policy))
    judge: Judge = model.judge
    if meet and not counted:
        progress("Counting values")
        met = count_values(view.chunks)
        judge = Welcoming(model.judge.meet(met), model.census, met.repeats)
        notes += drift_notes(model.census, met, scan.names)
    verdicts, violations = judge.verdicts, 0
    given = [*rules.parse(list(model.rules), model.names, files=False), *more_rules] if model.rules else more_rules
    if given:
        progress("Checking rules")
        ruled = with_rules(judge, given, view.chunks, view.labels(checked.labels), counted)
        verdicts, violations = ruled.verdicts, ruled.violations
        notes += ruled.notes

    progress("Finding and repairing")
    # Labels in the margins, which no chunk holds, are honoured too.
    suspects = [gather_suspects(checked.rows, pl.DataFrame(schema=VERDICTS), checked.labels)]
    hashes = []
    for chunk in scan.chunks():
        found = view.back(verdicts(view.show(chunk), counted)) if len(chunk) else pl.DataFrame(schema=VERDICTS)
        suspects.append(gather_suspects(chunk, found, decisions=policy.decisions))
        hashes.append(row_hashes(chunk))
    merged = pl.concat(suspects[1:])
    merged = (
        pl.concat([merged, suspects[0].join(merged, on=["row", "column"], how="anti")]) if checked.labels else merged
    )
    notes += [*margin_notes(scan), *duplicate_notes(scan, hashes), *label_notes(checked)]
    return Examination(scan, model, checked.labels, merged, tuple(notes), violations, tuple(r.text for r in given))


def column_notes(scan: Scan, model: Model, policy: Policy) -> Iterator[str]:
    if not set(scan.names) & set(model.names):
        raise InputError(f"{scan.source.name} has none of the model's columns, such as {shown(model.names[0])}")
    for names, known, remark in (
        (model.names, scan.names, "the model's columns that this table lacks"),
        (scan.names, model.names, "not checked, as the model does not know them"),
        (
            [decision.column for decision in policy.decisions],
            scan.names,
            "decisions name columns that this table lacks",
        ),
    ):
        if others := dict.fromkeys(names).keys() - set(known):
            yield f"{remark}: " + ", ".join(map(shown, sorted(others)))
