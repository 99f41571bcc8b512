"""Faults of a table as a whole, which no repair of its cells would mend: the gate of `cellmend check`."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np
import polars as pl

from cellmend.decide.notes import row_hashes
from cellmend.defaults import MIN_PROBABILITY
from cellmend.detect.predictions import Predictor
from cellmend.sources import Scan
from cellmend.table import Ints, Table
from cellmend.wording import counted

FaultKind = Literal[
    "no-rows",
    "unreadable-rows",
    "duplicate-rows",
    "missing-column",
    "blank-column",
    "moved-column",
    "wrong-type",
    "rescaled",
]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)

# A sound table may show what is taken for a fault with this chance. Lower needs more rows to tell a broken one.
CHANCE = 1e-4
# The share of rows that may be out of line with the header. A few are wrong cells, and many a wrong delimiter.
MOST_UNREADABLE = 0.1
# The share of rows that may repeat another, beyond twice what the fitted table leads one to expect.
MORE_DUPLICATES = 0.2


# Mess is usual for a source if one fix mends it in this share of the fitted rows, and in this many. Rows that are
# judged to tell: more are slower.
USUAL_SHARE, USUAL_ROWS, JUDGED_ROWS = 0.01, 5, 1_000


class Fault(NamedTuple):
    """`column` is None for a fault of the rows."""

    kind: FaultKind
    column: str | None
    message: str


def usual_fixes(predictor: Predictor, fitted: Table) -> list[str]:
    """The fixes of forms and blanks that the fitted table needs throughout, and so every file from its source will."""
    judged = fitted.take(np.arange(len(fitted))[:: 1 + len(fitted) // JUDGED_ROWS])
    if not len(judged):
        return []
    mess = predictor.predict(judged, True).drop_nulls("fix").filter(pl.col("kind").is_in(["format", "missing"]))
    cells = mess.filter(pl.col("probability") > MIN_PROBABILITY).group_by("fix").len()
    return cells.filter(pl.col("len") >= max(USUAL_SHARE * len(judged), USUAL_ROWS))["fix"].to_list()


def row_faults(scan: Scan, fitted: Table | None) -> Iterator[Fault]:
    """`fitted` is the sample of the table that a saved model was fitted to."""
    data = len(scan) - sum(map(len, scan.margins.values()))
    total = data + len(scan.margins["uneven"])
    unsplit = map(_unsplit, scan.chunks()) if scan.source.format == "text" and len(scan.names) > 1 else ()
    uneven = np.sort(np.concatenate([scan.margins["uneven"], *unsplit]))
    if len(uneven) > MOST_UNREADABLE * total:
        rows = f"{len(uneven):,} of {counted(total, 'row')}"
        where = scan.source.places([int(uneven[0])])[0]
        yield Fault("unreadable-rows", None, f"the fields do not line up with the header in {rows}, from {where}")
    elif not data:
        yield Fault("no-rows", None, "there is a header and no row of data")
    else:
        hashes = np.concatenate([row_hashes(chunk) for chunk in scan.chunks()])
        yield from _duplicates(hashes, None if fitted is None or not len(fitted) else row_hashes(fitted))


def _unsplit(chunk: Table) -> Ints:
    """The rows that are one field, in which another delimiter stands."""
    first, second = chunk.columns[:2]
    delimited = first.values.str.contains("[,;\t|]").fill_null(False).to_numpy()
    rows: Ints = chunk.rows[delimited[first.codes] & second.values.is_null().to_numpy()[second.codes]]
    return rows


def _duplicates(hashes: Ints, fitted: Ints | None) -> Iterator[Fault]:
    repeats = len(hashes) - len(np.unique(hashes))
    if not repeats:
        return
    if times := _copies(hashes):
        if fitted is None or not _copies(fitted):
            yield Fault("duplicate-rows", None, f"the table holds all of its rows {times} times over")
    elif fitted is not None:
        # Rows that coincide by chance become commoner as a table grows, at most in proportion.
        before = len(fitted) - len(np.unique(fitted))
        expected = (before + 1) / len(fitted) * max(len(hashes) / len(fitted), 1)
        if repeats > (2 * expected + MORE_DUPLICATES) * len(hashes) and expected**repeats < CHANCE:
            found = f"{repeats:,} of {len(hashes):,} rows repeat another"
            yield Fault("duplicate-rows", None, f"{found}, against {before / len(fitted):.0%} before")


def _copies(hashes: Ints) -> int:
    """How many times over the rows are there, or 0. The header may stand between the copies, as `cat` leaves it."""
    _, first, place, counts = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    header: Sequence[int] = [int(np.argmin(counts))]
    for left_out in ([], header):
        kept = np.delete(counts, left_out)
        if len(kept) < 2 or (times := int(np.gcd.reduce(kept))) < 2:
            continue
        if left_out and (counts[left_out[0]] != times - 1 or first[left_out[0]] != kept.sum() // times):
            continue
        rows = place[~np.isin(place, left_out)].reshape(times, -1)
        # Each of a few values may be there an even number of times by chance, but hardly in the same order.
        in_order = bool((rows == rows[0]).all()) and len(np.unique(rows[0])) > rows.shape[1] / 2
        if in_order or float(times) ** -len(kept) < CHANCE:
            return times
    return 0
