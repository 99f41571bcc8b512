"""A fix as a detector names it: one question with one answer."""

import re
from typing import NamedTuple

from cellmend.wording import counted, slug

_NOUN = re.compile(r"\{([^}]*)\}")


class Fix(NamedTuple):
    """Its description reads: the verb, a count with the noun, "in" the column, and the detail.

    `name` must not depend on counts or on answers, so that the fix has the same id in next month's file. Pass a value
    in it through `cellmend.wording.slug`. The noun "spelling" counts distinct values, "row" rows, and any other cells.
    In a `whole_row` fix, the cells of one row change together or not at all, and the description names no column.

    >>> fix = Fix("dates", "Write", "date", "as 2024-03-06")
    >>> fix.id("paid on"), describe(fix.action("paid on"), cells=797, values=310, rows=797)
    ('paid-on:dates', 'Write 797 dates in paid on as 2024-03-06')
    """

    name: str
    verb: str
    noun: str = "cell"
    detail: str = ""
    whole_row: bool = False

    def id(self, column: str) -> str:
        return self.name if self.whole_row else f"{slug(column)}:{self.name}"

    def action(self, column: str) -> str:
        """The description before its cells are counted."""
        where = "" if self.whole_row else f" in {column}"
        return f"{self.verb} {{{self.noun}}}{where} {self.detail}".rstrip()


def describe(action: str, cells: int, values: int, rows: int) -> str:
    counts = {"spelling": values, "row": rows}
    return _NOUN.sub(lambda noun: counted(counts.get(noun[1], cells), noun[1]), action, count=1)
