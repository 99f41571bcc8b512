"""One pass of a model over a table, gathering its suspects and what is to be said about rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cellmend import rules
from cellmend.api.model import Model, Progress
from cellmend.api.view import View
from cellmend.decide import Policy, Suspected, gather_suspects
from cellmend.decide.column_faults import column_faults
from cellmend.decide.faults import Fault, row_faults
from cellmend.decide.notes import duplicate_notes, margin_notes, row_hashes
from cellmend.detect.predictions import Predictor
from cellmend.detect.rules import with_rules
from cellmend.errors import InputError, shown
from cellmend.labels import Checked
from cellmend.profile.table_counts import ValueCounts, count_values
from cellmend.sources import Scan
from cellmend.table import PREDICTIONS, Labels


@dataclass(frozen=True, eq=False)
class Examination:
    """`violations` counts the rows that break each of the user's rules.

    `reformatted` are labels that a spreadsheet may have made, which are asked about and not applied. `met` counts
    the table if the model was fitted to another.
    """

    scan: Scan
    model: Model
    labels: Labels
    suspects: Suspected
    notes: tuple[str, ...]
    violations: int
    rules: tuple[str, ...] = ()
    reformatted: Labels = ()
    met: ValueCounts | None = None

    def faults(self) -> Iterator[Fault]:
        yield from row_faults(self.scan, self.model.table_counts.sample if self.met else None)
        for name in dict.fromkeys((*self.model.names, *(self.model.schema.fields if self.model.schema else ()))):
            if name not in self.scan.names:
                yield Fault("missing-column", name, f"the column {shown(name)} is missing")
        if self.met:
            yield from column_faults(self.model.predictor.profile, self.met, self.scan.names)


def examine(
    scan: Scan,
    model: Model,
    checked: Checked,
    policy: Policy,
    *,
    counted: bool,
    more_rules: Sequence[rules.Rule] = (),
    progress: Progress,
) -> Examination:
    """`counted` says that this is the table that the model was fitted to. The values of any other are counted first."""
    view = View(scan, model.names, policy.missing)
    notes = list(column_notes(scan, model, policy))
    predictor: Predictor = model.predictor
    met = None
    if not counted:
        progress("Counting values")
        predictor, drift = model.meet(met := count_values(view.chunks), scan.names)
        notes += drift
    violations = 0
    if given := [*model.parsed_rules, *more_rules, *model.schema_rules(scan.names)]:
        progress("Checking rules")
        predictor = ruled = with_rules(predictor, given, view.chunks, view.labels(checked.labels), counted)
        violations = ruled.violations
        notes += ruled.notes
    progress("Finding and repairing")
    suspects, hashes = Suspected(gather_suspects(checked.rows, PREDICTIONS.to_frame(), checked.labels)), []
    for chunk in scan.chunks():
        suspects.add(chunk, gather_suspects(chunk, view.predict(predictor, chunk, counted), decisions=policy.decisions))
        hashes.append(row_hashes(chunk))
    notes += [*margin_notes(scan), *duplicate_notes(scan, hashes)]
    return Examination(
        scan,
        model,
        checked.labels,
        suspects,
        tuple(notes),
        violations,
        tuple(r.text for r in given),
        checked.reformatted,
        met,
    )


def column_notes(scan: Scan, model: Model, policy: Policy, unread: Sequence[str] = ()) -> Iterator[str]:
    """`unread` are columns that the table has, and its scan lacks."""
    if not set(scan.names) & set(model.names):
        raise InputError(f"{scan.source.name} has none of the model's columns, such as {shown(model.names[0])}")
    if lacking := model.other_detectors - {detector.name for detector in model.setup.detectors}:
        yield "the model's file holds no code, so pass your detectors again: " + ", ".join(map(shown, sorted(lacking)))
    for names, known, remark in (
        (model.names, scan.names, "the model's columns that this table lacks"),
        (
            model.schema.fields if model.schema else (),
            (*scan.names, *model.names, *unread),
            "the schema's fields that this table lacks",
        ),
        (scan.names, model.names, "not checked, as the model does not know them"),
        (
            [decision.column for decision in policy.decisions],
            scan.names,
            "decisions name columns that this table lacks",
        ),
    ):
        if others := dict.fromkeys(names).keys() - set(known):
            yield f"{remark}: " + ", ".join(map(shown, sorted(others)))
