"""What each view of the page needs beyond the snapshot. The templates of the same names draw them."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from urllib.parse import urlencode

import numpy as np
import polars as pl

from cellmend.review.answers import is_everywhere
from cellmend.review.desk import Review
from cellmend.review.snapshot import Snapshot

# How much of each list is on a page at once. More would slow every click.
GROUPS, CELLS, ROWS, COLUMNS, STEPS = 40, 5, 25, 60, 50

Context = dict[str, Any]


@dataclass(frozen=True)
class Address:
    """Where the user is in a view. `at` counts from the top of its list, and stands in for a `key` that is gone."""

    at: int = 0
    key: str = ""
    cell: int = 0
    only: int = -1
    order: Literal["doubt", "size"] = "doubt"
    search: str = ""
    flagged: bool = False
    left: int = 0


def link(view: str, address: Address, **changes: Any) -> str:
    """The address of a view after some changes, without the parts that say nothing."""
    parts = {name: part for name, part in (vars(address) | changes).items() if part != getattr(Address, name)}
    return f"#{view}?{urlencode(parts)}"


class Page(NamedTuple):
    """The stretch of a list of `total` items that holds the item `at`."""

    at: int
    start: int
    stop: int
    total: int
    size: int

    @classmethod
    def around(cls, at: int, total: int, size: int) -> "Page":
        at = max(min(at, total - 1), 0)
        start = at - at % size
        return cls(at, start, min(start + size, total), total, size)


def teach(review: Review, now: Snapshot, address: Address) -> Context:
    if (row := now.next_row) is None:
        return {"line": None}
    columns = [at for at in range(len(review.scan.names)) if at not in review.scan.source.opaque]
    return {"line": review.sheet.lines([row], columns)[0], "found": _by_cell(review, now, [row])}


def groups(review: Review, now: Snapshot, address: Address) -> Context:
    review.showing(now)
    listed, names = now.groups, review.scan.names
    if 0 <= address.only < len(names):
        listed = listed.filter(pl.col("column") == names[address.only])
    if address.order == "doubt":
        listed = listed.sort(pl.col("suggestion").is_null(), "confidence", maintain_order=True)
    known = (listed["key"] == address.key).arg_true()
    page = Page.around(known[0] if len(known) else address.at, listed.height, GROUPS)
    context = {
        "page": page,
        "listed": listed[page.start : page.stop].to_dicts(),
        "counts": dict(now.groups["column"].value_counts().rows()),
        "group": None,
    }
    if listed.is_empty():
        return context
    group = listed.row(page.at, named=True)
    cells, column = now.open.filter(pl.col("key") == group["key"]), names.index(group["column"])
    within = Page.around(address.cell if len(known) else 0, cells.height, CELLS)
    cell = cells.row(within.at, named=True)
    evidence = review.sheet.evidence(cell["row"], column, cell["suggestion"], cell["reason"], _keys(now, column))
    return context | {
        "group": group,
        "everywhere": is_everywhere(review, cells, group["suggestion"]),
        "within": within,
        "cell": cell,
        "evidence": evidence,
        "lines": review.sheet.lines(cells["row"][within.start : within.stop].to_list(), evidence.columns),
    }


def verify(review: Review, now: Snapshot, address: Address) -> Context:
    repair = now.work.check.waiting if now.work.check else None
    if repair is None:
        return {"repair": None}
    finding = _by_cell(review, now, [repair.row]).get((repair.row, repair.column))
    reason = finding["reason"] if finding and finding["suggestion"] == repair.truth else ""
    evidence = review.sheet.evidence(repair.row, repair.column, repair.truth, reason, _keys(now, repair.column))
    return {"repair": repair, "evidence": evidence, "line": review.sheet.lines([repair.row], evidence.columns)[0]}


def table(review: Review, now: Snapshot, address: Address) -> Context:
    rows = review.sheet.table.rows
    if address.search:
        rows = rows[review.sheet.search(address.search)]
    if address.flagged:
        rows = rows[np.isin(rows, now.result.findings["row"].to_numpy())]
    page, across = Page.around(address.at, len(rows), ROWS), Page.around(address.left, len(review.scan.names), COLUMNS)
    rows = rows[page.start : page.stop]
    lines = review.sheet.lines(rows, range(across.start, across.stop))
    return {"page": page, "across": across, "lines": lines, "found": _by_cell(review, now, rows.tolist())}


def history(review: Review, now: Snapshot, address: Address) -> Context:
    page = Page.around(address.at, len(now.entries), STEPS)
    return {"page": page, "entries": now.entries[::-1][page.start : page.stop]}


def plain(review: Review, now: Snapshot, address: Address) -> Context:
    return {}


def _keys(now: Snapshot, column: int) -> list[int]:
    """The columns that say most about this one."""
    return [
        key for each in now.examination.model.table_counts.dependencies if each.target == column for key in each.key
    ]


def _by_cell(review: Review, now: Snapshot, rows: list[int]) -> dict[tuple[int, int], dict[str, Any]]:
    findings = now.result.findings.filter(pl.col("row").is_in(rows)).to_dicts()
    return {(finding["row"], review.scan.names.index(finding["column"])): finding for finding in findings}


# In the order of the page's tabs and of their keys.
VIEWS = {
    "overview": plain,
    "teach": teach,
    "review": groups,
    "verify": verify,
    "table": table,
    "history": history,
    "export": plain,
}
