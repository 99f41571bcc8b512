"""What each view of the page needs beyond the snapshot. The templates of the same names draw them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

import numpy as np
import polars as pl

from cellmend.report import SECTIONS, changes_of
from cellmend.report.marks import folded
from cellmend.review.choices import FIELDS
from cellmend.review.columns import ColumnContents
from cellmend.review.journal import JournalEntry
from cellmend.review.rows import ComparedRows
from cellmend.review.session import Session
from cellmend.review.settings import suggested_changes
from cellmend.review.snapshot import Snapshot
from cellmend.table import CELL, Column
from cellmend.types import ColumnType

# How much of each list is on a page at once. More would slow every click.
FIXES, CHANGES, CELLS, ROWS, COLUMNS, CARDS, STEPS = 30, 8, 5, 25, 60, 24, 30
# Changes shown for a step in the history, and new fixes beside a row to teach.
EXAMPLES = 4
# After this many rows in a run with no correction, the page says so. More is surer, and costs rows that teach nothing.
QUIET_ROWS = 5

Context = dict[str, Any]


@dataclass(frozen=True)
class ViewAddress:
    """Where the user is in a view. `at` counts from the top of its list, and stands in for a `key` that is gone."""

    section: str = "open"
    only: int = -1
    at: int = 0
    key: str = ""
    change: int = 0
    cell: int = 0
    row: int = -1
    search: str = ""
    place: str = ""
    flagged: bool = False
    left: int = 0


def link(view: str, address: ViewAddress = ViewAddress(), **changes: Any) -> str:
    """The address of a view after some changes, without the parts that say nothing."""
    parts = {name: part for name, part in (vars(address) | changes).items() if part != getattr(ViewAddress, name)}
    return f"#{view}?{urlencode(parts)}"


def link_to(entry: JournalEntry) -> str:
    """Where a step was taken, to go back there when it is undone."""
    step = entry.step
    if step.row is not None:
        return link("teach", row=step.row)
    return link("fixes", section=step.key.partition("/")[0], key=step.key) if step.key else ""


class ListPage(NamedTuple):
    """The stretch of a list of `total` items that holds the item `at`."""

    at: int
    start: int
    stop: int
    total: int
    size: int

    @classmethod
    def around(cls, at: int, total: int, size: int) -> Self:
        at = max(min(at, total - 1), 0)
        start = at - at % size
        return cls(at, start, min(start + size, total), total, size)

    def of(self, frame: pl.DataFrame) -> list[dict[str, Any]]:
        return frame[self.start : self.stop].to_dicts()


def fixes(session: Session, now: Snapshot, address: ViewAddress) -> Context:
    subject, names = now.subject, session.scan.names
    section = address.section if address.section in SECTIONS else "open"
    only = names[address.only] if 0 <= address.only < len(names) else None
    within = subject.fixes if only is None else subject.fixes.filter(pl.col("column") == only)
    listed = within.filter(section=section)
    known = (listed["key"] == address.key).arg_true()
    page = ListPage.around(known[0] if len(known) else address.at, listed.height, FIXES)
    context = {
        "section": section,
        "only": only,
        "page": page,
        "listed": page.of(listed),
        "listed_cells": listed["cells"].sum(),
        "counts": dict.fromkeys(SECTIONS, 0) | dict(within["section"].value_counts().rows()),
        "troubled": set(subject.fixes["column"]),
        "learned": _learned(now),
        "fix": None,
    }
    if listed.is_empty():
        return context
    return context | _detail(session, now, listed.row(page.at, named=True), address if len(known) else ViewAddress())


def _detail(session: Session, now: Snapshot, fix: dict[str, Any], address: ViewAddress) -> Context:
    """The distinct changes of a fix, the cells of one change, and the evidence for one cell."""
    cells = now.subject.cells.filter(pl.col("key") == fix["key"])
    changes = changes_of(cells)
    among = ListPage.around(address.change, changes.height, CHANGES)
    change = changes.row(among.at, named=True)
    inside = ListPage.around(address.cell, change["cells"], CELLS)
    same_column = cells.filter(pl.col("column") == change["column"])
    cell = same_column.filter(row=change["rows"][inside.at]).row(0, named=True)
    evidence = _evidence(session, now, cell["row"], session.scan.names.index(cell["column"]), cell)
    target = same_column.filter(pl.col("suggestion") == change["suggestion"]) if change["suggestion"] else cells.clear()
    return {
        "fix": fix,
        "among": among,
        "changes": among.of(changes.with_columns(row=pl.col("rows").list.first()).drop("rows")),
        "change": change,
        "target_cells": target.height,
        "inside": inside,
        "cell": cell,
        "evidence": evidence,
        "lines": session.rows.lines(change["rows"][inside.start : inside.stop], evidence.columns),
    }


def columns(session: Session, now: Snapshot, address: ViewAddress) -> Context:
    page = ListPage.around(address.at, len(session.scan.names), CARDS)
    types = now.proposals.examination.model.types
    shown = session.rows.table.columns[page.start : page.stop]
    kinds = now.subject.cells.filter(pl.col("section") != "rejected").group_by("column", "kind").len()
    return {
        "page": page,
        "choices": FIELDS,
        "contents": {column.name: _contents(session, column, types.get(column.name)) for column in shown},
        "kinds": kinds.sort("len", "kind", descending=[True, False]).rows_by_key("column"),
    }


def table(session: Session, now: Snapshot, address: ViewAddress) -> Context:
    rows, at, sought = session.rows.table.rows, address.at, folded(address.search.strip() or address.search)
    found = session.rows.find(address.place) if address.place.strip() else None
    if found is not None:
        at, sought = session.rows.position(found), ""
    else:
        if sought:
            rows = rows[session.rows.search(sought, now.state.changes)]
        if address.flagged:
            rows = rows[np.isin(rows, now.result.findings["row"].to_numpy())]
    page = ListPage.around(at, len(rows), ROWS)
    across = ListPage.around(address.left, len(session.scan.names), COLUMNS)
    rows = rows[page.start : page.stop]
    return {
        "page": page,
        "across": across,
        "lines": session.rows.lines(rows, range(across.start, across.stop)),
        "sought": sought,
        "jumped": found,
        **_by_cell(session, now, rows.tolist()),
    }


def teach(session: Session, now: Snapshot, address: ViewAddress) -> Context:
    """The row stays while the user is on it. The next is chosen only once the model has learned from the last."""
    kept = (
        address.row not in now.work.seen
        and 0 <= address.row < len(session.scan)
        and address.row in session.rows.table.rows
    )
    row = address.row if kept else None if now.learning else now.next_row
    taught = now.work.taught[-QUIET_ROWS:]
    context = {
        "line": None,
        "new_fixes": now.subject.fixes.filter(pl.col("key").is_in(_learned(now))).to_dicts(),
        "quiet": QUIET_ROWS if len(taught) == QUIET_ROWS and not any(taught) else 0,
        "most": EXAMPLES,
    }
    if row is None:
        return context
    columns = [at for at in range(len(session.scan.names)) if at not in session.scan.source.opaque]
    return context | {"line": session.rows.lines([row], columns)[0], **_by_cell(session, now, [row])}


def verify(session: Session, now: Snapshot, address: ViewAddress) -> Context:
    repair = now.check.waiting if now.check else None
    context = {"repair": repair, "curve": session.curve(now), "population": suggested_changes(now.state).height}
    if repair is None:
        return context
    change = _by_cell(session, now, [repair.row])["changed"].get((repair.row, repair.column))
    cell = change or {"suggestion": repair.truth, "reason": ""}
    evidence = _evidence(session, now, repair.row, repair.column, cell)
    return context | {"evidence": evidence, "line": session.rows.lines([repair.row], evidence.columns)[0]}


def history(session: Session, now: Snapshot, address: ViewAddress) -> Context:
    page = ListPage.around(address.at, len(now.entries), STEPS)
    entries = now.entries[::-1][page.start : page.stop]
    return {"page": page, "entries": [(entry, _fate(now, entry), _examples(entry)) for entry in entries]}


def download(session: Session, now: Snapshot, address: ViewAddress) -> Context:
    return {"made": session.export}


def _contents(session: Session, column: Column, kind: ColumnType | None) -> ColumnContents:
    key = (column.name, None if kind is None else (kind.name, kind.form))
    if key not in session.contents:
        session.contents[key] = ColumnContents.of(column, kind)
    return session.contents[key]


def _learned(now: Snapshot) -> list[str]:
    """The keys of the open fixes to which learning has added."""
    return now.subject.cells.filter("learned", section="open")["key"].unique().to_list()


def _fate(now: Snapshot, entry: JournalEntry) -> str:
    """Whether a step still stands."""
    if entry.undone:
        return "undone"
    if entry.rulings.height:
        standing = now.state.standing.get(entry.number, 0)
        return "stands" if standing == entry.rulings.height else "partly overridden" if standing else "overridden"
    step, later = entry.step, (each.step for each in now.entries if each.number > entry.number and not each.undone)
    replaced = any(each.kind == step.kind and each.types.keys() == step.types.keys() for each in later)
    return "overridden" if replaced and step.kind in ("threshold", "typed", "drawn") else "stands"


@lru_cache(2 * STEPS)
def _examples(entry: JournalEntry) -> tuple[list[tuple[str, str, str, int]], int]:
    """The commonest changes that a step made to the page's table, and the number of cells in the others."""
    made = entry.rulings.filter(pl.col("before") != pl.col("suggestion"), status="accepted")
    changes = made.group_by("column", "before", "suggestion", maintain_order=True).len()
    changes = changes.sort("len", descending=True, maintain_order=True)
    return changes.head(EXAMPLES).rows(), int(changes["len"][EXAMPLES:].sum())


def _evidence(session: Session, now: Snapshot, row: int, column: int, cell: dict[str, Any]) -> ComparedRows:
    dependencies = now.proposals.examination.model.table_counts.dependencies
    keys = [key for each in dependencies if each.target == column for key in each.key]
    return session.rows.evidence(row, column, cell["suggestion"], cell["reason"], keys)


def _by_cell(session: Session, now: Snapshot, rows: list[int]) -> Context:
    """The cells of these rows that were `changed`, and those that are `doubted`, by row and position."""
    found: Context = {"changed": {}, "doubted": {}}
    for cell in now.subject.cells.filter(pl.col("row").is_in(rows), pl.col("section") != "rejected").to_dicts():
        row, name = (cell[part] for part in CELL)
        found["changed" if cell["applied"] else "doubted"][row, session.scan.names.index(name)] = cell
    return found


# In the order of the page's tabs and of their keys.
VIEWS = {view.__name__: view for view in (fixes, columns, table, teach, verify, history, download)}
