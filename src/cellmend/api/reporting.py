"""A result as a report tells it."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING

from cellmend.errors import shown
from cellmend.report import Subject
from cellmend.wording import counted

if TYPE_CHECKING:
    from cellmend.api.result import Result


def subject_of(result: "Result") -> Subject:
    scan, settings = result.scan, tuple(_settings(result))
    return Subject(
        scan.source.title,
        len(scan),
        scan.names,
        result.findings,
        result.outlook,
        result.policy.min_confidence,
        result.notes,
        settings,
    )


def _settings(result: "Result") -> Iterator[tuple[str, str]]:
    examination, policy = result.examination, result.policy
    model, labels = examination.model, examination.labels
    yield (
        "Model",
        f"{model.name}, fitted to {counted(model.table_counts.size, 'row')} with seed {model.table_counts.seed}",
    )
    yield "Repairs applied", f"at a confidence of {policy.min_confidence:g} or more"
    yield "Suspects listed", f"at a probability over {policy.min_probability:g}"
    checked = f"{counted(len(labels), 'cell')} in {counted(len({label.row for label in labels}), 'row')}"
    yield "Labels", f"{checked}, {sum(label.wrong for label in labels):,} of them corrected" if labels else "none"
    yield "Decisions by value", f"{len(policy.decisions):,}" if policy.decisions else "none"
    yield "Rules", "; ".join(examination.rules) or "none"
    if policy.skip:
        yield "Columns left alone", ", ".join(shown(result.scan.names[at]) for at in sorted(policy.skip))
    if policy.missing:
        yield "Taken for a blank", ", ".join(map(shown, sorted(policy.missing)))
    yield "Version", f"cellmend {version('cellmend')}"
