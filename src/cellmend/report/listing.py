"""The changes that a report lists under each fix, with the place of each cell. Limits keep the page small."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl

from cellmend.report.subject import Subject, changes_of

# Fixes listed in a section, changes listed in all, and cells whose place is given. The rest is counted.
FIXES, CHANGES, PLACES = 100, 1_500, 30_000


def listed_changes(subject: Subject) -> dict[str, list[dict[str, Any]]]:
    """By the key of their fix. Small fixes are listed whole, and the large ones share the room that is left."""
    keys = subject.fixes.group_by("section").head(FIXES)["key"].implode()
    changes = changes_of(subject.cells.filter(pl.col("key").is_in(keys)))
    changes = changes.filter(pl.int_range(pl.len()).over("key") < _cap(changes["key"].unique_counts(), CHANGES))
    changes = changes.with_columns(pl.col("rows").list.head(_cap(changes["cells"], PLACES)))
    places = iter(subject.places(changes.select("column", row="rows").explode("row")) if changes.height else ())
    listed = defaultdict(list)
    for change in changes.iter_rows(named=True):
        listed[change["key"]].append(change | {"where": joined([next(places) for _ in change["rows"]])})
    return listed


def _cap(sizes: pl.Series, room: int) -> int:
    """The largest size to which lists can be cut so that together they fit the room."""
    for left, size in zip(range(len(sizes), 0, -1), sizes.sort(), strict=True):
        if size * left > room:
            return max(room // left, 1)
        room -= size
    return room + int(sizes.sum())


def joined(places: Sequence[str]) -> str:
    """Places that start with the same word.

    >>> joined(["line 3", "line 17"]), joined(["cell B2"])
    ('lines 3, 17', 'cell B2')
    """
    word = places[0].partition(" ")[0]
    return f"{word}{'s' * (len(places) > 1)} " + ", ".join(place.removeprefix(f"{word} ") for place in places)
