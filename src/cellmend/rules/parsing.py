"""From a rules file or a list of texts to rules. A rule is only ever read, never run as code."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from cellmend.errors import InputError
from cellmend.rules.denial import OPENING, denial
from cellmend.rules.plain import plain, read_lines
from cellmend.rules.rule import Rule
from cellmend.rules.scanner import END, Scanner


def parse(source: str | PathLike[str] | Iterable[str], names: Sequence[str], files: bool = True) -> tuple[Rule, ...]:
    """Read rules about the columns `names`. With `files=False` no rule may name a reference list.

    >>> [rule.text for rule in parse(["zip -> city, state  # from the post office"], ["zip", "city", "state"])]
    ['zip -> city', 'zip -> state']
    """
    if isinstance(source, str | PathLike):
        lines, place, folder = read_lines(Path(source)), f"{source} line", Path(source).parent
    elif isinstance(source, Iterable):
        lines, place, folder = list(source), "rule", Path()
    else:
        raise InputError(f"rules must be a path or a list of strings, not {type(source).__name__}")
    rules: dict[object, Rule] = {}
    for number, line in enumerate(lines, 1):
        try:
            for rule in _line(line, names, folder if files else None):
                rules.setdefault(frozenset(rule.predicates), rule)
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
    return tuple(rules.values())


def _line(line: object, names: Sequence[str], folder: Path | None) -> list[Rule]:
    if not isinstance(line, str):
        raise InputError(f"a rule is a string, not {type(line).__name__}")
    try:
        line.encode()
    except UnicodeEncodeError:
        raise InputError("it holds a character that is not valid Unicode; retype it") from None
    scanner = Scanner(line.strip(), names)
    if scanner.sees(END):
        return []
    if scanner.sees(OPENING):
        predicates = denial(scanner)
        rules = [Rule(scanner.text[: scanner.at], predicates)]
    else:
        rules = plain(scanner, folder)
    scanner.expect(END, "the end of the rule")
    return rules
