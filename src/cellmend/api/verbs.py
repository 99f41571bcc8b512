"""`clean`, `fit`, `sample` and `schema`."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Unpack

from cellmend import engine
from cellmend.api.examination import examine
from cellmend.api.model import Model, Progress, check_name, embeddings_for, resolve, train
from cellmend.api.references import GivenReferences, listed_by, read_references
from cellmend.api.result import Result
from cellmend.api.view import View
from cellmend.decide import MIN_CONFIDENCE, MIN_PROBABILITY, Answers, Decision, Policy
from cellmend.detect.protocol import Detector
from cellmend.errors import InputError
from cellmend.labels import GivenLabels, read_labels
from cellmend.rules import Rule, parse
from cellmend.sources import PathLike, Reading, Scan, open_table
from cellmend.store.decisions import read_decisions
from cellmend.tableschema import GivenSchema, Schema
from cellmend.types import ColumnType

GivenRules = PathLike | Sequence[str] | None
GivenDecisions = PathLike | Iterable[Decision | PathLike] | None


def _silence(stage: str) -> None:
    """The default for `progress`."""


def clean(
    source: Any,
    labels: GivenLabels = None,
    rules: GivenRules = None,
    model: PathLike | Model = "fast",
    seed: int = 0,
    *,
    min_confidence: float = MIN_CONFIDENCE,
    min_probability: float = MIN_PROBABILITY,
    only: Iterable[Any] = (),
    skip: Iterable[Any] = (),
    missing: Iterable[str] = (),
    references: GivenReferences = None,
    decisions: GivenDecisions = None,
    accept: str | Iterable[str] = (),
    reject: str | Iterable[str] = (),
    schema: GivenSchema | None = None,
    detectors: Iterable[Detector] = (),
    disable: Iterable[str] = (),
    types: Iterable[type[ColumnType]] = (),
    embeddings: PathLike | None = None,
    progress: Progress = _silence,
    **reading: Unpack[Reading],
) -> Result:
    """Find the wrong cells of a file, a database table or a frame, and repair those that are certain enough.

    Args:
        source: A path, a database URL, or a pandas, polars or Arrow table. It is never modified.
        labels: `{row: {column: true value}}` with rows counted from 0, or a file from `cellmend sample`.
        rules: A file of rules, or a list of them.
        model: "fast", "holodetect", "deeprepair", a model from `fit` or `load`, or the path of a saved one.
        seed: The same input and seed give the same result.
        min_confidence: Repairs that are at least this likely to be exactly right are applied.
        min_probability: Cells that are more likely than this to be wrong are listed.
        only: The columns to clean. The others still serve as evidence.
        skip: Columns to leave alone.
        missing: Values that stand for a blank, such as "n/a", and are no errors in themselves.
        references: `{column: its allowed values}`, each a list or the path of a file. Other values are mapped onto
            them or listed.
        decisions: A file from `Result.write_groups` or `Result.write_answers`, or a list of such files and of
            `Decision`s, in which the later outrank the earlier.
        accept: The ids of fixes to apply, from `Result.fixes`; or "all", or "sure" for the confident ones.
        reject: The ids of fixes to leave undone and unlisted.
        schema: A Table Schema, as a path, a dict or a `Schema`. It overrules inference, and a saved model's schema.
        detectors: Your own detectors, to run after the built-in ones.
        disable: The names of detectors to switch off.
        types: Your own column types, to try before the built-in ones.
        embeddings: A word2vec or fastText file for "deeprepair" to use instead of training its own.
        progress: Called with the name of each stage as it starts.
        reading: `encoding`, `delimiter`, `header`, `sheet`, `table` and `chunk_rows`.
    """
    scan, model = open_table(source, **reading), resolve(model)
    pretrained = embeddings_for(model, embeddings)
    declared = schema_for(schema, scan.names, model)
    marks, setup = blank_marks(missing, model, declared), setup_of(detectors, disable, types, declared)
    policy = Policy(min_confidence, min_probability, skipped(scan, only, skip), marks, *standing(decisions, model))
    parsed = rules_of(rules, names := model.names if isinstance(model, Model) else scan.names)
    setup = replace(setup, references=listed_by(parsed, names) | read_references(references, scan))
    if isinstance(model, Model):
        model, checked = model.with_setup(setup), read_labels(labels, scan)
        examination = examine(scan, model, checked, policy, counted=False, more_rules=parsed, progress=progress)
    else:
        check_name(model)
        checked = read_labels(labels, scan)
        fitted = train(View(scan, scan.names, marks), checked, parsed, model, seed, progress, pretrained, setup)
        examination = examine(scan, fitted, checked, policy, counted=True, progress=progress)
    return Result(examination, policy).answer(accept, reject)


def fit(
    source: Any,
    labels: GivenLabels = None,
    rules: GivenRules = None,
    model: str = "fast",
    seed: int = 0,
    *,
    missing: Iterable[str] = (),
    references: GivenReferences = None,
    decisions: GivenDecisions = None,
    accept: str | Iterable[str] = (),
    reject: str | Iterable[str] = (),
    schema: GivenSchema | None = None,
    detectors: Iterable[Detector] = (),
    disable: Iterable[str] = (),
    types: Iterable[type[ColumnType]] = (),
    embeddings: PathLike | None = None,
    progress: Progress = _silence,
    **reading: Unpack[Reading],
) -> Model:
    """Learn what a table's values and errors look like, to clean others like it. The arguments are those of `clean`."""
    check_name(model)
    scan = open_table(source, **reading)
    declared = schema_for(schema, scan.names)
    parsed, view = rules_of(rules, scan.names), View(scan, scan.names, blank_marks(missing, schema=declared))
    checked, setup = read_labels(labels, scan), setup_of(detectors, disable, types, declared)
    setup = replace(setup, references=listed_by(parsed, scan.names) | read_references(references, scan))
    decided, stored = standing(decisions, model)
    fitted = train(view, checked, parsed, model, seed, progress, embeddings_for(model, embeddings), setup)
    answers = Answers.of(accept, reject)
    if answers == Answers():
        return replace(fitted, decisions=decided, answers=stored)
    # The table is judged, so that a mistyped id is refused now.
    policy = Policy(missing=view.missing, decisions=decided, answers=stored)
    result = Result(examine(scan, fitted, checked, policy, counted=True, progress=progress), policy)
    return result.answer(answers.accepted, answers.rejected).model


def sample(
    source: Any,
    n: int = 20,
    labels: GivenLabels = None,
    seed: int = 0,
    *,
    missing: Iterable[str] = (),
    schema: GivenSchema | None = None,
    **reading: Unpack[Reading],
) -> list[int]:
    """The `n` rows most worth checking next, given the `labels` so far. The other arguments are those of `clean`."""
    if n < 0:
        raise InputError(f"cannot choose {n} rows; give a number such as 20")
    scan = open_table(source, **reading)
    marks = blank_marks(missing, schema=schema_for(schema, scan.names))
    view, checked = View(scan, scan.names, marks), read_labels(labels, scan)
    table_counts, known = engine.count(view.chunks, seed=seed), view.labels(checked.labels)
    return engine.choose_rows(table_counts, known, view.checked(checked.rows, known), n) if table_counts.size else []


def schema(source: Any, **cleaning: Any) -> Schema:
    """The Table Schema that a table shows once it is cleaned. The arguments are those of `clean`.

    >>> import polars as pl
    >>> schema(pl.DataFrame({"height": ["170cm", "182cm", "165cm"]})).descriptor["fields"]
    [{'name': 'height', 'type': 'integer', 'bareNumber': False, 'unit': 'centimeter'}]
    """
    return clean(source, **cleaning).schema


def schema_for(given: GivenSchema | None, names: Sequence[str], model: str | Model | None = None) -> Schema | None:
    """A schema, for a table with these columns or for the model that cleans it."""
    return None if given is None else Schema.of(given).named_as(model.names if isinstance(model, Model) else names)


def _listed(given: Iterable[Any]) -> list[Any]:
    return [given] if isinstance(given, str) else list(given)


def blank_marks(
    missing: Iterable[str], model: str | Model | None = None, schema: Schema | None = None
) -> frozenset[str]:
    """The values that stand for a blank: those given now, the schema's, and those that a fitted model was given."""
    return frozenset(_listed(missing)).union(
        model.missing if isinstance(model, Model) else (), schema.marks if schema else ()
    )


def standing(given: GivenDecisions, model: str | Model) -> tuple[tuple[Decision, ...], Answers]:
    """The decisions and answers of a fitted model, and those given now, which outrank them."""
    decisions, answers = (list(model.decisions), model.answers) if isinstance(model, Model) else ([], Answers())
    for each in [given] if isinstance(given, str | os.PathLike) else given or ():
        more, answered = ((each,), Answers()) if isinstance(each, Decision) else read_decisions(each)
        decisions += more
        answers = answers.then(answered)
    return tuple({(d.column, d.value, d.everywhere, d.suggested): d for d in decisions}.values()), answers


def skipped(scan: Scan, only: Iterable[Any], skip: Iterable[Any]) -> frozenset[int]:
    """The positions of the columns to leave alone."""
    wanted = {scan.position(name) for name in _listed(only)}
    unwanted = {at for at in range(len(scan.names)) if wanted and at not in wanted}
    return frozenset(unwanted | {scan.position(name) for name in _listed(skip)})


def setup_of(
    detectors: Iterable[Detector], disable: Iterable[str], types: Iterable[type[ColumnType]], schema: Schema | None
) -> engine.Setup:
    setup = engine.Setup(tuple(detectors), frozenset(_listed(disable)), tuple(types), schema=schema)
    setup.check()
    return setup


def rules_of(given: GivenRules, names: Sequence[str]) -> Sequence[Rule]:
    return () if given is None else parse(given, names)
