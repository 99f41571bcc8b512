"""`apply` and `undo`: make or take back the changes that a findings file lists, if the table still matches it."""

from typing import Any, Unpack

import polars as pl

from cellmend.decide.findings import as_held
from cellmend.decide.suspects import values_at
from cellmend.errors import InputError, shown
from cellmend.sources import PathLike, Reading, Scan, open_table, write_table
from cellmend.store.findings import read_changes


def apply(
    source: Any, findings: PathLike, output: PathLike | None = None, *, update: bool = False, **reading: Unpack[Reading]
) -> int:
    """Write the table with the findings marked as applied, or `update` its database. Returns the cells changed."""
    scan = open_table(source, **reading)
    changes = _read(findings, scan)
    changes = changes.with_columns(
        value=_check_cells(scan, changes, "value", "these findings were made for another version of the table")
    )
    locks = scan.source.locks(changes)
    for (row, column, fits), lock in zip(changes.select("row", "column", "fits").rows(), locks, strict=True):
        if lock or not fits:
            why = lock or "the column cannot hold the suggestion"
            raise InputError(f"{scan.source.locate(row, column)}: {why}; correct or delete its line in {findings}")
    return _write(scan, changes.drop("raw"), output, update)


def undo(
    source: Any, findings: PathLike, output: PathLike | None = None, *, update: bool = False, **reading: Unpack[Reading]
) -> int:
    """Write a cleaned table as it was before the findings were applied, or `update` its database to that."""
    scan = open_table(source, **reading)
    changes = _read(findings, scan)
    held = _check_cells(scan, changes, "suggestion", "the table is not the one that these findings produced")
    return _write(scan, changes.with_columns(value=held, suggestion="value"), output, update)


def _read(findings: PathLike, scan: Scan) -> pl.DataFrame:
    changes = read_changes(findings, scan)
    changes = as_held(changes.with_columns(row=scan.source.find_again(changes)), scan.source)
    if (last := changes["row"].max()) is not None and changes.filter(pl.col("row") >= len(scan)).height:
        raise InputError(
            f"{findings} lists row {last!r}, but {scan.source.name} has {len(scan):,} rows, counted from 0"
        )
    return changes


def _check_cells(scan: Scan, changes: pl.DataFrame, expected: str, meaning: str) -> pl.Series:
    """What the cells hold, which must be the column `expected`, but that null and "" count as the same."""
    held = values_at(scan.take(changes["row"].unique().to_numpy()), changes)
    if len(differing := (held.fill_null("") != changes[expected].fill_null("")).arg_true()):
        first = changes.row(differing[0], named=True)
        raise InputError(
            f"{scan.source.locate(first['row'], first['column'])}: {shown(scan.names[first['column']])} holds "
            f"{shown(held[differing[0]])}, not {shown(first[expected])}; {meaning}, so nothing was changed"
        )
    return held


def _write(scan: Scan, changes: pl.DataFrame, output: PathLike | None, update: bool) -> int:
    if update == (output is not None):
        raise InputError("give either an output file (-o) or, for a database, --update")
    if output is None:
        scan.source.check_updatable()
        scan.source.update(changes)
    else:
        write_table(scan, changes.drop("value").rename({"suggestion": "value"}), output)
    return changes.height
