"""A result in a screenful: what was done, the fixes most worth answering, and what is only suspected."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import polars as pl
from rich.text import Text

from cellmend.api import Result
from cellmend.cli.terminal import printable
from cellmend.decide import group_findings
from cellmend.errors import shown
from cellmend.types import TextType
from cellmend.wording import change, changes, counted

# Lines of each section, and names of each type. The findings file and --json have the rest.
SHOWN_FIXES, SHOWN_SUSPECTS, SHOWN_COLUMNS = 5, 3, 6
JSON_GROUPS = 100


def by_column(result: Result) -> pl.DataFrame:
    columns = result.groups.group_by("column", maintain_order=True).agg(
        changed=pl.col("applied").sum(), suspected=(pl.col("cells") - pl.col("applied")).sum()
    )
    return columns.sort(pl.col("changed") + pl.col("suspected"), descending=True, maintain_order=True)


def facts(result: Result) -> dict[str, object]:
    return {
        "table": result.scan.source.name,
        "rows": len(result.scan),
        "columns": len(result.scan.names),
        "findings": result.outlook.findings,
        **{name: round(figure, 2) for name, figure in asdict(result.outlook).items()},
        "violations": result.examination.violations,
        "fixes": result.fixes.with_columns(pl.col("confidence").round(4)).to_dicts(),
        "types": result.types,
        "by_column": by_column(result).to_dicts(),
        "groups": result.groups.head(JSON_GROUPS).to_dicts(),
        "notes": result.notes,
    }


def summary(result: Result, verb: str = "changed") -> Iterator[Text | str]:
    """`verb` says what happens to the cells whose repair is applied."""
    scan, totals, fixes = result.scan, result.outlook, result.fixes
    yield Text(
        f"{printable(scan.source.name)}: {counted(len(scan), 'row')}, {counted(len(scan.names), 'column')}", "bold"
    )
    done = fixes.filter(pl.col("status").is_in(["applied", "accepted"]))
    yield from _section(verb.capitalize(), "green", done.sort("cells", descending=True, maintain_order=True))
    yield from _held_back(result, done)
    yield from _section("Open, until you --accept or --reject them", "yellow", fixes.filter(status="open"))
    yield from _suspects(result)
    yield ""
    yield from _types(result.types)
    yield from (f"Note: {note}" for note in result.notes)
    if not totals.findings:
        yield Text("No wrong cells found.", "bold")
        return
    more = "more " if totals.changed and totals.suspected else ""
    yield Text(f"{counted(totals.changed, 'cell')} {verb}, {totals.suspected:,} {more}suspected.", "bold")
    if totals.changed:
        yield f"Of the repairs, {_at_most(totals.expected_wrong)} may be wrong."
    if totals.suspected:
        yield f"Of the suspects, {_about(totals.expected_remaining - totals.expected_wrong)} should be real errors."
    yield "cellmend cannot tell how many errors remain unnoticed."


def fix_lines(fix: Mapping[str, Any]) -> Iterator[Text]:
    """A row of `Result.fixes`: its sentence and id, then its examples."""
    sure = f" ({min(fix['confidence'], 0.99):.0%} sure)" if fix["status"] == "open" else ""
    yield Text.assemble(f"  {printable(fix['description'])}{sure}  ", (printable(fix["id"]), "cyan"))
    yield Text(f"      {changes(fix['examples'])}", "dim")


def _section(title: str, colour: str, fixes: pl.DataFrame) -> Iterator[Text | str]:
    if fixes.height:
        yield from ("", Text(f"{title}:", f"bold {colour}"))
    first, rest = _cut(fixes, SHOWN_FIXES)
    for fix in first.iter_rows(named=True):
        yield from fix_lines(fix)
    if rest.height:
        yield Text(f"  and {counted(rest.height, 'more fix')} of {counted(int(rest['cells'].sum()), 'cell')}", "dim")


def _suspects(result: Result) -> Iterator[Text | str]:
    groups = result.groups.filter(pl.col("suggestion").is_null())
    if groups.height:
        yield from ("", Text("Suspected, with no repair to offer:", "bold yellow"))
    first, rest = _cut(groups, SHOWN_SUSPECTS)
    yield from map(_group_line, first.iter_rows(named=True))
    if rest.height:
        yield Text(f"  and {counted(int(rest['cells'].sum()), 'more cell')}", "dim")


def _held_back(result: Result, done: pl.DataFrame) -> Iterator[Text | str]:
    """The cells of these fixes that their source would not take."""
    if int(done["cells"].sum()) > result.outlook.changed:
        held = result.findings.filter(~pl.col("applied"), pl.col("fix").is_in(done["id"].implode()))
        yield from ("", Text(f"But for {counted(held.height, 'cell')}:", "bold yellow"))
        yield from map(_group_line, group_findings(held).head(SHOWN_SUSPECTS).iter_rows(named=True))


def _group_line(group: Mapping[str, Any]) -> Text:
    cells = f"{change(group['value'], group['suggestion'])}, {counted(group['cells'], 'cell')}"
    return Text(f"  {_name(group['column'])}: {cells}").append(f"  ({printable(group['reason'] or '')})", "dim")


def _cut(lines: pl.DataFrame, room: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    room += lines.height == room + 1  # A last one takes no more space than the line that counts it.
    return lines[:room], lines[room:]


def _types(types: Mapping[str, str]) -> Iterator[str]:
    columns = defaultdict(list)
    for name, kind in types.items():
        columns[kind].append(name)
    rest = " The rest is text." if columns.pop(TextType().name, None) else ""
    if columns:
        yield "Read as " + "; ".join(f"{kind}: {_names(names)}" for kind, names in columns.items()) + f".{rest}"


def _names(names: Sequence[str]) -> str:
    rest = len(names) - SHOWN_COLUMNS
    return ", ".join(map(_name, names[:SHOWN_COLUMNS])) + (f" and {rest:,} more" if rest > 0 else "")


def _name(name: str) -> str:
    return name if name.isprintable() and name.strip() and len(name) < len(shown(name)) else shown(name)


def _at_most(expected: float) -> str:
    """The forests' confidence leaves out the further evidence that a change needs, so it overstates the risk."""
    return _about(expected).replace("about", "up to")


def _about(expected: float) -> str:
    return "fewer than 1" if expected < 0.5 else f"about {int(float(f'{round(expected):.2g}')):,}"
