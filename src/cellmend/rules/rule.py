"""Every rule, however it is spelled, is a denial constraint: predicates that must not all hold at once."""

from dataclasses import dataclass, field, replace
from typing import Literal

Operator = Literal["=", "<", "<=", ">", ">=", "~", "in", "matches", "blank"]
Scale = Literal["text", "point", "comma", "clock", "iso", "day-first", "month-first", "unsure-first"]

# Each order operator with the one that says the same when its sides are swapped.
ORDERS: dict[Operator, Operator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}

# Longest rule text in a message. A rule that lists its values can run to megabytes.
TITLE_LENGTH = 160


@dataclass(frozen=True, order=True)
class CellReference:
    """A column of the first (0) or the second (1) row that a rule speaks of."""

    row: int
    column: int


@dataclass(frozen=True)
class Predicate:
    """A test of a cell. A blank cell passes none, negated or not, except the test for blanks.

    `right` is another cell, a constant, a pattern or a list of values. `scale` says how an order reads its texts.
    """

    left: CellReference
    operator: Operator
    right: CellReference | str | frozenset[str] = ""
    negated: bool = False
    scale: Scale | None = None

    @property
    def cells(self) -> tuple[CellReference, ...]:
        return (self.left, self.right) if isinstance(self.right, CellReference) else (self.left,)

    @property
    def paired(self) -> bool:
        return len({cell.row for cell in self.cells}) == 2

    def oriented(self) -> "Predicate":
        """The same test, with the first row on the left."""
        if isinstance(self.right, CellReference) and self.left.row > self.right.row:
            return replace(self, left=self.right, operator=ORDERS.get(self.operator, self.operator), right=self.left)
        return self

    def mirrored(self) -> "Predicate":
        """The test that results when the two rows trade places."""
        right = (
            CellReference(1 - self.right.row, self.right.column)
            if isinstance(self.right, CellReference)
            else self.right
        )
        return replace(self, left=CellReference(1 - self.left.row, self.left.column), right=right).oriented()


@dataclass(frozen=True)
class Rule:
    """`text` parses back to this rule and needs no other file. The values that it allows may have come `from_file`."""

    text: str
    predicates: tuple[Predicate, ...]
    from_file: bool = field(default=False, compare=False)

    @property
    def title(self) -> str:
        return self.text if len(self.text) <= TITLE_LENGTH else self.text[: TITLE_LENGTH - 1] + "…"

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(cell.column for predicate in self.predicates for cell in predicate.cells))

    @property
    def paired(self) -> bool:
        return any(cell.row for predicate in self.predicates for cell in predicate.cells)

    @property
    def keys(self) -> tuple[int, ...]:
        """The columns in which two rows must agree before the rule says anything about them."""
        return self._compared(negated=False)

    @property
    def unique(self) -> bool:
        return len(self.keys) == len(self.predicates)

    @property
    def dependent(self) -> int | None:
        """The column that the keys determine, if the rule is a functional dependency."""
        differing = self._compared(negated=True)
        return differing[0] if differing and len(self.keys) + 1 == len(self.predicates) else None

    @property
    def likeliest(self) -> int:
        """The column to suspect when nothing else tells them apart: rules name their conditions first."""
        return self.columns[-1] if self.dependent is None else self.dependent

    @property
    def valid_values(self) -> frozenset[str] | None:
        first = self.predicates[0]
        return first.right if isinstance(first.right, frozenset) and first.negated else None

    @property
    def needs_whole_table(self) -> bool:
        return any(predicate.paired and predicate.operator != "=" for predicate in self.predicates)

    def _compared(self, negated: bool) -> tuple[int, ...]:
        return tuple(
            p.left.column
            for p in self.predicates
            if p.paired and p.operator == "=" and p.negated == negated and p.right == CellReference(1, p.left.column)
        )
