"""Which cells a formula reads, and so whether a repair outdates its stored result. Nothing is ever calculated."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from cellmend.sources.excel.addresses import (
    AREA,
    MAX_ROWS,
    SHEET,
    WHOLE_SHEET,
    Address,
    AddressIndex,
    Area,
    sheet_name,
)

TOKEN = re.compile(
    rf"""
    "[^"]*" | \#[A-Z/0]+[!?]?
    | (?:(?P<sheet>{SHEET})!)? (?P<area>{AREA}) (?![\w.(\[!])
    | \d+\.?\d*(?:E[-+]?\d+)? | (?:TRUE|FALSE)\b
    | [\w.]* \[ (?P<columns>(?:[^\[\]]|\[[^\[\]]*\])*) \]
    | (?P<function>[\w.]+) \(
    | (?P<other>[\w.]+|[:'])
    """,
    re.VERBOSE | re.IGNORECASE,
)
INDIRECT = ("INDIRECT", "OFFSET")  # Functions that read cells which their arguments do not name.


class Formula(NamedTuple):
    """The `cells` that it fills, and all that it may read on their sheet."""

    cells: Area
    reads: Collection[Area]


def precedents(
    text: str, filled: tuple[int, int], columns: Mapping[str, int], elsewhere: Callable[[str], bool]
) -> Iterator[Area]:
    """What a formula reads as it is `filled` down and across. What cannot be told counts as the whole sheet.

    `columns` has the number of each header in lower case. `elsewhere` says if a sheet is independent of this one.
    """
    for token in TOKEN.finditer(text):
        if token["area"]:
            if not token["sheet"]:
                yield Area.of(token["area"], *filled)
            elif not elsewhere(sheet_name(token["sheet"])):
                yield WHOLE_SHEET
        elif token["columns"] is not None:  # Such as Orders[[#This Row],[qty]].
            names = re.findall(r"\[([^#][^\]]*)\]", token["columns"]) or [token["columns"]]
            numbers = [columns.get(name.lower(), 0) for name in names]
            yield Area(1, min(numbers), MAX_ROWS, max(numbers)) if all(numbers) else WHOLE_SHEET
        elif token["other"] or (token["function"] or "").upper() in INDIRECT:
            yield WHOLE_SHEET


def first_stale(formulas: Iterable[Formula], changed: Collection[Address], top: int) -> tuple[Address, Address] | None:
    """A formula from the row `top` down that may depend on one of the `changed` cells, and that cell."""
    if not changed:
        return None
    index = AddressIndex(changed)

    def cause(formula: Formula) -> Address | None:
        return next((address for area in formula.reads for address in index.within(area)), None)

    # Formulas above the table count only through one that reads them. If any is stale, all of them are taken to be.
    stale_above: Address | None = None
    above: list[Area] = []
    for formula in formulas:
        if formula.cells.bottom < top:
            stale_above = stale_above or cause(formula)
            above.append(formula.cells)
        elif found := cause(formula):
            return formula.cells.corner, found
        elif stale_above and any(area.overlaps(cells) for area in formula.reads for cells in above):
            return formula.cells.corner, stale_above
    return None
