"""A result as a report tells it."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING

import polars as pl

from cellmend.errors import shown
from cellmend.report import Subject, sectioned
from cellmend.store.findings import positioned
from cellmend.wording import counted

if TYPE_CHECKING:
    from cellmend.api.result import Result


def subject_of(result: "Result", *, written: bool = True) -> Subject:
    scan, source, types = result.scan, result.scan.source, result.types
    unchecked = result.policy.skip | source.opaque

    def places(cells: pl.DataFrame) -> pl.Series:
        return source.trace(positioned(cells.with_columns(value=pl.lit("")), source))["place"]

    return Subject(
        source.title,
        len(scan),
        {name: None if at in unchecked else types.get(name) for at, name in enumerate(scan.names)},
        sectioned(result.decided),
        result.outlook,
        result.notes,
        tuple(_settings(result)),
        places,
        written,
    )


def _settings(result: "Result") -> Iterator[tuple[str, str]]:
    examination, policy = result.examination, result.policy
    model, labels = examination.model, examination.labels
    yield (
        "Model",
        f"{model.name}, fitted to {counted(model.table_counts.size, 'row')} with seed {model.table_counts.seed}",
    )
    yield "Applied unasked", f"respellings and corrections, at a confidence of {policy.min_confidence:g} or more"
    yield "Suspects listed", f"at a probability over {policy.min_probability:g}"
    checked = f"{counted(len(labels), 'cell')} in {counted(len({label.row for label in labels}), 'row')}"
    yield "Labels", f"{checked}, {sum(label.wrong for label in labels):,} of them corrected" if labels else "none"
    yield "Decisions by value", f"{len(policy.decisions):,}" if policy.decisions else "none"
    yield "Rules", "; ".join(examination.rules) or "none"
    if policy.missing:
        yield "Taken for a blank", ", ".join(map(shown, sorted(policy.missing)))
    if model.setup.disabled:
        yield "Detectors switched off", ", ".join(sorted(model.setup.disabled))
    yield "Version", f"cellmend {_version()}"


@cache
def _version() -> str:
    return version("cellmend")
