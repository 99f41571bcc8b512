"""The model file. It keeps what was counted and what the user said, so that a release with other features can refit it.

docs/formats.md defines it. Names here are spelt out, never taken from a class, as they must outlive any refactoring.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import polars as pl

from cellmend.decide import Answers, Decision
from cellmend.engine import DEFAULT, Setup
from cellmend.profile.dependencies import Dependency
from cellmend.profile.table_counts import TableCounts
from cellmend.profile.tally import Tally
from cellmend.profile.vocabulary import Vocabulary
from cellmend.sources import PathLike
from cellmend.store.archive import Arrays, read_archive, refusing_damage, write_archive
from cellmend.table import Column, Ints, Label, Labels, Table
from cellmend.tableschema import Schema

T = TypeVar("T")

WEIGHTS = "network/"
# The id of every value that is not listed for its column.
UNLISTED = -1
LARGEST = np.iinfo(np.int64).max
ADDED_IN_VERSION_2: dict[str, Any] = {
    "accepted": [],
    "rejected": [],
    "decisions": [],
    "disabled": [],
    "schema": None,
    "references": {},
    "other_detectors": [],
}


@dataclass(frozen=True, eq=False)
class Saved:
    """A model as plain data. `network` and `weights` are what a neural model learned."""

    name: str
    table_counts: TableCounts
    labels: Labels
    checked: Table
    rules: tuple[str, ...]
    missing: frozenset[str]
    network: dict[str, Any] | None = None
    weights: Arrays = field(default_factory=dict)
    answers: Answers = field(default_factory=Answers)
    setup: Setup = DEFAULT
    other_detectors: frozenset[str] = frozenset()
    decisions: tuple[Decision, ...] = ()


def write_model(path: PathLike, saved: Saved) -> None:
    table_counts, arrays = saved.table_counts, {WEIGHTS + name: weights for name, weights in saved.weights.items()}
    for at, vocabulary in enumerate(table_counts.vocabularies):
        arrays[f"counts/{at}"] = _narrow(vocabulary.counts)
    for at, (dependency, pairs) in enumerate(zip(table_counts.dependencies, table_counts.pairs, strict=True)):
        arrays[f"pairs/{at}/ids"] = _narrow(_pair_ids(table_counts, dependency, pairs))
        arrays[f"pairs/{at}/counts"] = _narrow(pairs.counts)
    description = {
        "model": saved.name,
        "seed": int(table_counts.seed),
        "rows": table_counts.size,
        "columns": table_counts.names,
        "missing": sorted(saved.missing),
        "rules": saved.rules,
        "labels": [[int(label.row), label.column, label.value, label.truth] for label in saved.labels],
        "dependencies": [{"key": d.key, "target": d.target, "strength": d.strength} for d in table_counts.dependencies],
        "values": [vocabulary.texts for vocabulary in table_counts.vocabularies],
        "sample": _write_rows(table_counts.sample, "sample", arrays),
        "checked": _write_rows(saved.checked, "checked", arrays),
        "network": saved.network,
        "accepted": sorted(saved.answers.accepted),
        "rejected": sorted(saved.answers.rejected),
        "decisions": [[d.column, d.value, d.replacement, d.everywhere, d.suggested] for d in saved.decisions],
        "disabled": sorted(saved.setup.disabled),
        "schema": saved.setup.schema and saved.setup.schema.descriptor,
        "references": {name: list(values) for name, values in saved.setup.references.items()},
        "other_detectors": sorted(saved.other_detectors),
    }
    write_archive(path, description, arrays)


def _narrow(numbers: Ints) -> Ints:
    return np.ascontiguousarray(numbers, np.min_scalar_type(-1 - int(numbers.max(initial=0))))


def _pair_ids(table_counts: TableCounts, dependency: Dependency, pairs: Tally) -> Ints:
    """A line of ids for each column of the key, and one for the target."""
    radices = [table_counts.radix(column) for column in (*dependency.key, dependency.target)]
    ids = np.array(np.unravel_index(pairs.keys, radices))
    ids[-1, ids[-1] == radices[-1] - 1] = UNLISTED
    return ids


def _write_rows(table: Table, part: str, arrays: Arrays) -> list[list[str | None]]:
    arrays[f"{part}/rows"] = _narrow(table.rows)
    arrays[f"{part}/cells"] = _narrow(np.array([column.codes for column in table.columns]))
    return [column.values.to_list() for column in table.columns]


def read_model(path: PathLike) -> Saved:
    description, arrays = read_archive(path)
    with refusing_damage(path):
        if description["version"] == 1:
            description |= ADDED_IN_VERSION_2
        names = _list_of(str, description["columns"])
        _require(0 < len(names) == len(set(names)), "column names")
        checked = _read_rows(names, description["checked"], "checked", arrays)
        return Saved(
            str(description["model"]),
            _read_table_counts(names, description, arrays),
            _read_labels(description["labels"], checked),
            checked,
            tuple(_list_of(str, description["rules"])),
            _names(description["missing"]),
            description["network"],
            {name.removeprefix(WEIGHTS): array for name, array in arrays.items() if name.startswith(WEIGHTS)},
            Answers(_names(description["accepted"]), _names(description["rejected"])),
            Setup(
                disabled=_names(description["disabled"]),
                references=_read_references(description["references"]),
                schema=None if description["schema"] is None else Schema.of(dict(description["schema"])),
            ),
            _names(description["other_detectors"]),
            tuple(_read_decision(*each) for each in description["decisions"]),
        )


def _read_references(listed: Any) -> dict[str, list[str]]:
    _require(isinstance(listed, dict), "reference lists")
    return {name: list(_list_of(str, values)) for name, values in listed.items()}


def _read_decision(column: Any, value: Any, replacement: Any, everywhere: Any, suggested: Any) -> Decision:
    _list_of(str, [column, value, *(text for text in (replacement, suggested) if text is not None)])
    _list_of(bool, [everywhere])
    return Decision(column, value, replacement, everywhere, suggested)


def _read_labels(listed: Any, checked: Table) -> Labels:
    labels, rows = tuple(Label(*each) for each in listed), set(checked.rows.tolist())
    for label in labels:
        _list_of(int, [label.row, label.column])
        _list_of(str, [label.value, label.truth])
        _require(label.row in rows and 0 <= label.column < len(checked.columns), "labels")
    return labels


def _read_table_counts(names: Sequence[str], description: dict[str, Any], arrays: Arrays) -> TableCounts:
    size, seed = _list_of(int, [description["rows"], description["seed"]])
    sample, vocabularies = _read_rows(names, description["sample"], "sample", arrays), []
    _require(len(sample) <= size <= LARGEST, "rows")
    for at, (sampled, listed) in enumerate(zip(sample.columns, description["values"], strict=True)):
        texts = _list_of(str, listed)
        vocabulary = Vocabulary.of(texts, _numbers(arrays, f"counts/{at}", (len(texts),), 0, size), size, sampled)
        _require(len(vocabulary.index) == len(texts) and vocabulary.index.keys() >= set(sampled.distinct()), "values")
        vocabularies.append(vocabulary)
    dependencies = tuple(
        Dependency(tuple(_list_of(int, each["key"])), each["target"], float(each["strength"]))
        for each in description["dependencies"]
    )
    table_counts = TableCounts(size, seed, sample, tuple(vocabularies), dependencies)
    return table_counts.finish(tuple(_read_pairs(table_counts, at, arrays) for at in range(len(dependencies))))


def _read_pairs(table_counts: TableCounts, at: int, arrays: Arrays) -> Tally:
    dependency, shape = table_counts.dependencies[at], (arrays[f"pairs/{at}/counts"].size,)
    columns = _list_of(int, [*dependency.key, dependency.target])
    _require(len(columns) in (2, 3) and min(columns) >= 0, "dependencies")
    stored = _numbers(arrays, f"pairs/{at}/ids", (len(columns), *shape), UNLISTED, LARGEST)
    stored[-1, stored[-1] == UNLISTED] = table_counts.radix(dependency.target) - 1
    codes = np.ravel_multi_index(tuple(stored), [table_counts.radix(column) for column in columns])
    return Tally.gather(np.asarray(codes), _numbers(arrays, f"pairs/{at}/counts", shape, 1, table_counts.size))


def _read_rows(names: Sequence[str], texts: Any, part: str, arrays: Arrays) -> Table:
    rows = _numbers(arrays, f"{part}/rows", (arrays[f"{part}/rows"].size,), 0, LARGEST)
    cells = _numbers(arrays, f"{part}/cells", (len(names), len(rows)), 0, LARGEST)
    columns = []
    for name, values, codes in zip(names, texts, cells, strict=True):
        _list_of(str, [value for value in values if value is not None])
        _require(codes.max(initial=-1) < len(values), f"{part}/cells")
        columns.append(Column(name, pl.Series(values, dtype=pl.String), codes.astype(np.int32)))
    return Table(tuple(columns), rows)


def _numbers(arrays: Arrays, name: str, shape: tuple[int, ...], least: int, most: int) -> Ints:
    array = arrays[name]
    _require(array.dtype.kind == "i" and array.shape == shape, name)
    _require(not array.size or least <= int(array.min()) <= int(array.max()) <= most, name)
    return array.astype(np.int64)


def _names(items: Any) -> frozenset[str]:
    return frozenset(_list_of(str, items))


def _list_of(kind: type[T], items: Any) -> list[T]:
    _require(isinstance(items, list) and set(map(type, items)) <= {kind}, f"list of {kind.__name__}")
    return list(items)


def _require(holds: bool | np.bool_, part: str) -> None:
    if not holds:
        raise ValueError(f"impossible {part}")
