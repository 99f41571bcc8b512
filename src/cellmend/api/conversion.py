"""A result's table with real types, and the schema that describes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from cellmend.errors import InputError, shown
from cellmend.shell import command_line
from cellmend.sources import PathLike
from cellmend.sources.export import write_typed
from cellmend.sources.source import named_frame
from cellmend.tableschema import Schema, TypedColumn, describe_table
from cellmend.wording import counted

if TYPE_CHECKING:
    from cellmend.api.result import Result

NAMED_CELLS = 3  # Of those that keep a column text.
NOUNS = {"integer": "whole numbers", "datetime": "dates with times"}


@dataclass(frozen=True, eq=False)
class TypedConversion:
    """Only text is converted: a column to which its source gives another type keeps that."""

    result: "Result"

    @cached_property
    def _left_out(self) -> pl.Series:
        """The rows of a file that are no data, which no type could hold. A frame keeps all of its rows."""
        scan = self.result.scan
        aside = [scan.margins[margin] for margin in ("title", "units", "footer") if not scan.source.typed]
        return pl.Series(np.sort(np.concatenate([np.arange(0), *aside])))

    def _texts(self) -> Iterator[pl.DataFrame]:
        first = 0
        for frame in self.result.scan.frames(self.result.edits):
            rows = pl.int_range(first, first + frame.height, eager=True)
            first += frame.height
            yield frame.filter(~rows.is_in(self._left_out.implode())) if len(self._left_out) else frame

    @cached_property
    def columns(self) -> list[TypedColumn]:
        result = self.result
        parts: list[list[pl.DataFrame]] = [[] for _ in result.scan.names]
        for frame in self._texts():
            for counts, texts in zip(parts, frame, strict=True):
                counts.append(texts.alias("text").fill_null("").value_counts())
        model = result.examination.model
        fields = model.schema.fields if model.schema else {}
        missing = result.policy.missing - model.schema.marks if model.schema else result.policy.missing
        columns = []
        for name, counts in zip(result.scan.names, parts, strict=True):
            total = pl.concat(counts).group_by("text").sum().sort("count", "text", descending=[True, False])
            columns.append(TypedColumn.of(name, dict(total.iter_rows()), fields.get(name), missing, model.setup.types))
        return columns

    @cached_property
    def _converted(self) -> dict[int, TypedColumn]:
        source = self.result.scan.source
        if not source.typed:
            return dict(enumerate(self.columns))
        if hasattr(getattr(source, "frame", None), "isetitem"):
            kinds = [_is_pandas_text(column) for _, column in source.frame.items()]  # type: ignore[attr-defined]
        else:
            kinds = [dtype == pl.String for dtype in next(source.typed_parts(self.result.edits.clear())).dtypes]
        return {at: column for at, column in enumerate(self.columns) if kinds[at] and at not in source.opaque}

    def parts(self) -> Iterator[pl.DataFrame]:
        scan, edits = self.result.scan, self.result.edits
        if len(uneven := scan.margins["uneven"]):
            raise InputError(f"{scan.source.locate(uneven[0])}: its fields do not line up, so they cannot be typed")
        if not scan.source.typed:
            scan.source.check_convertible(edits)
        for frame in scan.source.typed_parts(edits) if scan.source.typed else self._texts():
            typed = (self._converted[at].converted(c) if at in self._converted else c for at, c in enumerate(frame))
            yield named_frame(list(typed), scan.names)

    def frame(self) -> Any:
        """A pandas or Arrow table for one of those, and else a polars one."""
        source = self.result.scan.source
        table = source.mend(self.result.edits) if source.typed and not source.path else None
        if table is None or isinstance(table, pl.DataFrame | pl.LazyFrame):
            whole = pl.concat(self.parts())
            return source.as_given(whole.lazy() if isinstance(table, pl.LazyFrame) else whole)
        texts = pl.concat(self._texts())
        for at, column in self._converted.items():
            typed = column.converted(texts.to_series(at))
            if hasattr(table, "isetitem"):
                table.isetitem(at, typed.to_pandas(use_pyarrow_extension_array=typed.dtype != pl.Categorical).array)
            else:
                table = table.set_column(at, table.schema.names[at], typed.to_arrow())
        return source.as_given(table)

    def write(self, target: PathLike, *, replace: bool = True) -> None:
        write_typed(self.result.scan.source, self.parts(), target, replace=replace)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was left out, and each column that stays text, with its cells and what would clear them."""
        return tuple(self._notes())

    def _notes(self) -> Iterator[str]:
        source = self.result.scan.source
        if len(self._left_out):
            where = ", ".join(source.places(self._left_out[:NAMED_CELLS].to_list()))
            rows = counted(len(self._left_out), "row")
            yield f"the typed table leaves out {rows} of titles, units or totals: {where}"
        for at, column in self._converted.items():
            if misfits := column.misfits:
                cells = counted(sum(map(column.counts.__getitem__, misfits)), "cell")
                named = ", ".join(f"{shown(text)} ({source.places([row], at)[0]})" for text, row in self._first(at))
                kind = NOUNS.get(column.type, f"{column.type}s")
                yield f"{shown(column.name)} stays text, for {cells} unlike its {kind}: {named}; {self._remedy(column)}"

    def _first(self, at: int) -> list[tuple[str, int]]:
        """The commonest of a column's misfits, each with the first row that holds it."""
        wanted, found, first = self.columns[at].misfits[:NAMED_CELLS], dict[str, int](), 0
        for frame in self.result.scan.frames(self.result.edits):
            for text in wanted:
                for row in (frame.to_series(at) == text).arg_true()[:1]:
                    found.setdefault(text, first + row)
            first += frame.height
            if len(found) == len(wanted):
                break
        return [(text, found[text]) for text in wanted]

    def _remedy(self, column: TypedColumn) -> str:
        cells = self.result.findings.filter(~pl.col("applied"), column=column.name).drop_nulls("fix")
        cells = cells.filter(pl.col("value").str.strip_chars().is_in([text.strip() for text in column.misfits]))
        fixes = cells["fix"].unique(maintain_order=True)[:NAMED_CELLS]
        steps = [command_line(word for fix in fixes for word in ("--accept", fix))] if len(fixes) else []
        if sum(map(column.counts.__getitem__, column.misfits)) > cells["fix"].is_in(fixes.implode()).sum():
            steps.append(f"replace {'the rest' if steps else 'them'} with --decisions, or name blanks with --missing")
        return "to type it, " + " and ".join(steps)

    def schema(self) -> Schema:
        result = self.result

        def texts(cells: pl.DataFrame) -> dict[str, set[str]]:
            listed = cells.drop_nulls("value").group_by("column").agg(pl.col("value").unique())
            return {name: set(values) for name, values in listed.iter_rows()}

        # A value that is wrong in one row only, such as a state beside another's zip code, is still allowed.
        left = result.findings.filter(~pl.col("applied"))
        counts = {column.name: column.counts for column in self.columns}
        everywhere = [
            counts[name].get(value) == n
            for name, value, n in left.group_by("column", "value", maintain_order=True).len().rows()
        ]
        suspected = texts(
            left.unique(["column", "value"], maintain_order=True).filter(pl.Series(everywhere, dtype=pl.Boolean))
        )
        blanked = texts(result.findings.filter("applied", suggestion=""))
        schema = describe_table(self.columns, suspected, blanked, result.examination.model.schema)
        return Schema(schema.descriptor, schema.fields, schema.keys, result.scan.source.mode)


def _is_pandas_text(column: Any) -> bool:
    from pandas.api.types import infer_dtype

    return infer_dtype(column) == "string"
