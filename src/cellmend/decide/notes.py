"""Remarks on rows and columns, as opposed to cells."""

from collections.abc import Iterator, Sequence

import numpy as np

from cellmend.errors import shown
from cellmend.profile.tally import MIX, Tally
from cellmend.sources import Scan
from cellmend.sources.scan import Margin
from cellmend.table import Ints, Table
from cellmend.wording import counted

MARGINS: dict[Margin, str] = {
    "title": "of titles and the header above the data",
    "units": "of units below the header",
    "footer": "of totals or footnotes below the data",
    "uneven": "whose fields do not line up with the header",
    "blank": "with nothing in any cell",
}


def row_hashes(chunk: Table) -> Ints:
    hashes = np.zeros(len(chunk), np.int64)
    for column in chunk.columns:
        hashes *= MIX
        hashes += column.values.hash().to_numpy().view(np.int64).take(column.codes)
    return hashes


def duplicate_notes(scan: Scan, hashes: Sequence[Ints]) -> Iterator[str]:
    """`hashes` are the `row_hashes` of each chunk."""
    ordered = np.concatenate(hashes)
    ordered.sort()
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeats) and len(scan.names) > 1:
        repeated = Tally.of(repeats)
        twin = next(found[0] for each in hashes if len(found := each[repeated.find(each) >= 0]))
        data = np.delete(np.arange(len(scan)), np.concatenate(list(scan.margins.values())))
        first, second = scan.source.places(data[np.concatenate([each == twin for each in hashes])][:2].tolist())
        yield f"{counted(len(repeats), 'duplicate row')} kept in place; for example, {second} repeats {first}"


def margin_notes(scan: Scan) -> Iterator[str]:
    for margin, description in MARGINS.items():
        if len(rows := scan.margins[margin]):
            where = ", ".join(scan.source.places(rows[:3].tolist())) + (", …" if len(rows) > 3 else "")
            yield f"{counted(len(rows), 'row')} {description} kept in place and not cleaned: {where}"
    if opaque := sorted(scan.source.opaque):
        yield "passed through unread, as they hold no plain values: " + ", ".join(
            shown(scan.names[at]) for at in opaque
        )
