"""Denial constraints as HoloClean writes them: `t1&t2&EQ(t1.zip,t2.zip)&IQ(t1.city,t2.city)`."""

from cellmend.errors import InputError
from cellmend.rules.rule import ORDERS, CellReference, Operator, Predicate
from cellmend.rules.scanner import Scanner

OPENING = r"t1\s*&"

_OPERATORS: dict[str, tuple[Operator, bool]] = {
    "EQ": ("=", False),
    "IQ": ("=", True),
    "LT": ("<", False),
    "LTE": ("<=", False),
    "GT": (">", False),
    "GTE": (">=", False),
    "SIM": ("~", False),
    "NSIM": ("~", True),
}
# Between two rows, each order multiplies the work by a logarithm and each negation doubles it.
MAX_ORDERS = 4
MAX_NEGATIONS = 6


def denial(scanner: Scanner) -> tuple[Predicate, ...]:
    scanner.expect(OPENING, "t1&")
    rows = 2 if scanner.take(r"t2\s*&") else 1
    predicates = [_predicate(scanner, rows)]
    while scanner.take("&"):
        predicates.append(_predicate(scanner, rows))
    if all(cell.row for predicate in predicates for cell in predicate.cells):
        predicates = [predicate.mirrored() for predicate in predicates]
    distinct = tuple(dict.fromkeys(predicates))
    for limit, kind, counted in (
        (MAX_ORDERS, "LT, LTE, GT and GTE", [p for p in distinct if p.paired and p.operator in ORDERS]),
        (MAX_NEGATIONS, "IQ and NSIM", [p for p in distinct if p.paired and p.negated]),
    ):
        if sum(len({cell.column for cell in p.cells}) for p in counted) > limit:
            raise InputError(f"{kind} may compare at most {limit} columns between two rows; split or shorten the rule")
    return distinct


def _predicate(scanner: Scanner, rows: int) -> Predicate:
    name = scanner.expect(rf"(?a:{'|'.join(_OPERATORS)})\b", f"one of {', '.join(_OPERATORS)}")
    operator, negated = _OPERATORS[name.upper()]
    scanner.expect(r"\(", "'('")
    left = _operand(scanner, rows, ",")
    scanner.expect(",", "','")
    right = _operand(scanner, rows, r"\)")
    scanner.expect(r"\)", "')'")
    if isinstance(left, str):
        left, operator, right = right, ORDERS.get(operator, operator), left
    if isinstance(left, str):
        raise InputError(f"{name} compares two constants; write a column as t1.name")
    if isinstance(right, str) and not right.strip() and operator == "=":
        return Predicate(left, "blank", negated=negated)
    return Predicate(left, operator, right, negated).oriented()


def _operand(scanner: Scanner, rows: int, follower: str) -> CellReference | str:
    if prefix := scanner.take(r"t[12]\."):
        if int(prefix[1]) > rows:
            raise InputError("t2 is used but not declared; begin the rule with t1&t2&")
        return CellReference(int(prefix[1]) - 1, scanner.column(follower))
    constant = scanner.quoted()
    if constant is None:
        return scanner.expect(r"[-+]?\.?[0-9][-+:/.\w]*", "t1.column, t2.column, a number or a quoted text")
    return constant
