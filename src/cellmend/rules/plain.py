"""The plain spelling of common rules, such as `zip -> city, state` and `age >= 0`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from cellmend.errors import InputError, shown
from cellmend.rules.compare import anchored
from cellmend.rules.rule import CellReference, Operator, Predicate, Rule
from cellmend.rules.scales import scales_of
from cellmend.rules.scanner import END, Scanner, quote, spell

# A rule says what must hold and a denial what must not, so "a != b" denies "a = b", and "a < b" denies its negation.
_SYMBOLS: dict[str, tuple[Operator, bool]] = {
    "<=": ("<=", True),
    "≤": ("<=", True),
    ">=": (">=", True),
    "≥": (">=", True),
    "!=": ("=", False),
    "<>": ("=", False),
    "≠": ("=", False),
    "==": ("=", True),
    "=": ("=", True),
    "<": ("<", True),
    ">": (">", True),
    "~": ("~", True),
    "≈": ("~", True),
}
_SYMBOL = "|".join(_SYMBOLS)
_ARROW = "->|→"
_AFTER_NAME = rf",|{_ARROW}|{_SYMBOL}|(?<=\s)(?:unique|in|matches|not)\b"
_COMMENT = r"(?<=\s)#|$"
_FORMS = "'->', 'unique', 'not blank', 'in (...)', 'matches' or a comparison such as '>='"


def plain(scanner: Scanner, folder: Path | None) -> list[Rule]:
    """`folder` is where reference lists are found, or None if no file may be read."""
    names = scanner.names
    columns = _columns(scanner, _AFTER_NAME)
    if scanner.take(_ARROW):
        dependents = _columns(scanner, f",|{_COMMENT}")
        if shared := set(columns) & set(dependents):
            raise InputError(f"{shown(names[min(shared)])} is on both sides of '->'; remove one")
        return [dependency(columns, dependent, names) for dependent in dependents]
    if scanner.take(r"unique\b"):
        return [Rule(f"{_spelled(columns, names)} unique", _agreeing(columns))]
    if scanner.take(r"not\s+blank\b"):
        return [Rule(f"{spell(names[c])} not blank", (Predicate(CellReference(0, c), "blank"),)) for c in columns]
    if len(columns) > 1:
        raise scanner.lacking("'->', 'unique' or 'not blank' after several columns")
    cell = CellReference(0, columns[0])
    if symbol := scanner.take(_SYMBOL):
        operator, negated = _SYMBOLS[symbol]
        right = _operand(scanner)
        blank = operator == "=" and isinstance(right, str) and not right.strip()
        predicate = Predicate(cell, "blank", negated=negated) if blank else Predicate(cell, operator, right, negated)
        return [Rule(scanner.text[: scanner.at], (predicate,))]
    forbidden = scanner.take(r"not\b") is not None
    if scanner.take(r"matches\b"):
        return [Rule(scanner.text, (Predicate(cell, "matches", _pattern(scanner), not forbidden),))]
    scanner.expect(r"in\b", "'blank', 'in' or 'matches' after 'not'" if forbidden else _FORMS)
    if scanner.take(r"file\b"):
        return [
            replace(membership(cell.column, _reference(scanner, folder), names, forbidden), from_file=not forbidden)
        ]
    return [membership(cell.column, _listed(scanner), names, forbidden)]


def dependency(keys: Sequence[int], dependent: int, names: Sequence[str]) -> Rule:
    differs = Predicate(CellReference(0, dependent), "=", CellReference(1, dependent), negated=True)
    return Rule(f"{_spelled(keys, names)} -> {spell(names[dependent])}", (*_agreeing(keys), differs))


def membership(column: int, values: Iterable[str], names: Sequence[str], forbidden: bool = False) -> Rule:
    listed = frozenset(values)
    text = f"{spell(names[column])} {'not in' if forbidden else 'in'} ({', '.join(map(quote, sorted(listed)))})"
    return Rule(text, (Predicate(CellReference(0, column), "in", listed, not forbidden),))


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{str(path)!r} is not UTF-8 text; save it as UTF-8") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {str(path)!r}: {getattr(error, 'strerror', error)}; check the path") from None


def _spelled(columns: Sequence[int], names: Sequence[str]) -> str:
    # Bare, "a, b" could be read back as the name of a third column.
    guarded = len(columns) > 1 and any("," in name for name in names)
    return ", ".join(quote(names[column], "`") if guarded else spell(names[column]) for column in columns)


def _agreeing(columns: Sequence[int]) -> tuple[Predicate, ...]:
    return tuple(Predicate(CellReference(0, column), "=", CellReference(1, column)) for column in columns)


def _columns(scanner: Scanner, follower: str) -> list[int]:
    columns = [scanner.column(follower)]
    while scanner.take(","):
        columns.append(scanner.column(follower))
    return list(dict.fromkeys(columns))


def _operand(scanner: Scanner) -> CellReference | str:
    if (constant := scanner.quoted()) is not None:
        return constant
    if scanner.sees("`"):
        return CellReference(0, scanner.column(END))
    start = scanner.at
    word = scanner.until(_COMMENT)
    if scales_of(word):  # A number is a number, even in a table whose columns are called 0, 1 and 2.
        scanner.at = scanner.text.index(word, start) + len(word)
        return word
    scanner.at = start
    if (column := scanner.bare_column(_COMMENT)) is not None:
        return CellReference(0, column)
    if not word:
        raise scanner.lacking("a column, a number or a quoted text")
    raise InputError(f"{scanner.unknown(word)}; put a text in quotes")


def _pattern(scanner: Scanner) -> str:
    """The line up to a comment, with its backslashes as they are. Without quotes, `No #\\d` holds no comment."""
    rest = scanner.expect(r"[^\n]+", "a pattern")
    quoted = re.fullmatch(r"""(["'])(.*?)\1(?:\s+#.*)?""", rest)
    pattern = quoted[2] if quoted else re.split(r"(?<!\s)\s+#(?!\S)", rest)[0]
    try:
        for form in (pattern, anchored(pattern)):  # Alone first, or "a)|(b" would escape from its anchors.
            pl.Series([""]).str.contains(form)
    except pl.exceptions.PolarsError as error:
        causes = [line.removeprefix("error: ") for line in str(error).splitlines() if line.startswith("error: ")]
        cause = causes[-1] if causes else "it is too large"
        raise InputError(f"the pattern {shown(pattern)} cannot be used: {cause}") from None
    return pattern


def _listed(scanner: Scanner) -> list[str]:
    scanner.expect(r"\(", "'(' or 'file'")
    values: list[str] = []
    while not values or scanner.take(","):
        value = scanner.quoted()
        values.append(scanner.expect(r"[^,()]+", "a value").strip() if value is None else value)
    scanner.expect(r"\)", "',' or ')'")
    return values


def _reference(scanner: Scanner, folder: Path | None) -> list[str]:
    name = scanner.quoted() or scanner.expect(r"\S+", "a file name")
    if folder is None:
        raise InputError("a stored rule cannot name a file; list the values in the rule")
    values = [value for line in read_lines(folder / name) if (value := line.strip())]
    if not values:
        raise InputError(f"{shown(name)} is empty; write one valid value on each line")
    return values
