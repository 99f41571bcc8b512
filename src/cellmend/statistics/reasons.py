"""Name the kind of each error, and give its evidence in a sentence. Its counts are of the table as read."""

from typing import NamedTuple

from cellmend.profile.column import ColumnProfile
from cellmend.profile.letters import skeleton
from cellmend.table import Kind
from cellmend.wording import quote, rows_have

# Below this share of its column, the way in which a value is written is given as the reason to doubt it.
RARE_SHAPE = 0.05


class Doubt(NamedTuple):
    """What is known of one doubtful cell. `truth` is its best candidate.

    `others` rows have the `key`, if one speaks for the candidate, and `together` of them hold it. `rows` hold the
    value, and `truth_rows` the candidate. Unless `counted`, these are rows of the table that the model was fitted to.
    """

    value: str
    rows: int
    counted: bool
    absent: bool
    number: float | None
    shape_share: float
    home: str | None
    truth: str | None
    truth_rows: int
    near: bool
    corrected: bool
    key: str | None
    together: int
    others: int


def explain(doubt: Doubt, column: ColumnProfile) -> tuple[Kind, str]:
    kind, support = _kind(doubt, column), _support(doubt, column.name)
    parts = [support] if support and kind in ("typo", "format", "conflict") else [_oddity(doubt, kind, column), support]
    return kind, "; ".join(filter(None, parts)) + ("" if doubt.counted else " (by the model's table)")


def _kind(doubt: Doubt, column: ColumnProfile) -> Kind:
    if doubt.absent:
        return "missing"
    if doubt.near and doubt.number is None and skeleton(doubt.truth or "") == skeleton(doubt.value):
        return "format"
    if doubt.home is not None and not doubt.near:
        return "misplaced"
    if doubt.key and not doubt.near and (doubt.rows > doubt.counted or doubt.number is not None):
        return "conflict"
    if _far_out(doubt, column):
        return "outlier"
    if doubt.near:
        return "typo"
    return "outlier" if doubt.shape_share < RARE_SHAPE or doubt.rows <= doubt.counted else "conflict"


def _far_out(doubt: Doubt, column: ColumnProfile) -> bool:
    if doubt.number is None or not column.numbers.prevail:
        return False
    low, high = column.numbers.bulk
    return not low <= doubt.number <= high


def _support(doubt: Doubt, name: str) -> str | None:
    if doubt.truth is None:
        return None
    truth = quote(doubt.truth)
    if doubt.key:
        return f"{doubt.together:,} of the {doubt.others:,} other rows with {doubt.key} have {name} {truth}"
    if doubt.corrected:
        return f"you corrected this value to {truth} in another row"
    if doubt.truth_rows:
        own = f", and {rows_have(doubt.rows)} this value" if doubt.near else ""
        return f"{rows_have(doubt.truth_rows)} {truth}{own}"
    return f"{truth} is {'nearly the same and ' if doubt.near else ''}more like the other values of {name}"


def _oddity(doubt: Doubt, kind: Kind, column: ColumnProfile) -> str:
    if kind == "missing":
        held = f"{quote(doubt.value)} stands for no value" if doubt.value else "the cell is blank"
        others = f"{doubt.rows - doubt.counted:,} of the {column.size - doubt.counted:,} other rows"
        return f"{held}, as in {others if doubt.rows > doubt.counted else 'no other row'}"
    if kind == "misplaced":
        return f"{quote(doubt.value)} looks like a value of {doubt.home}"
    if _far_out(doubt, column):
        low, high = column.numbers.bulk
        span = f"are {low:,.15g}" if low == high else f"lie between {low:,.15g} and {high:,.15g}"
        return f"at least 96% of the numbers in {column.name} {span}"
    if doubt.shape_share < RARE_SHAPE:
        return f"few other values of {column.name} are written like this one"
    if kind == "conflict":
        return f"{rows_have(doubt.rows)} this value, and the rest of this row does not account for it"
    return f"{rows_have(doubt.rows)} this value, and its characters are unusual in {column.name}"
