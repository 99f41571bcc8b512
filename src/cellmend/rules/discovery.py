"""Propose the rules that nearly hold: guess them from a sample, then count them on the whole table."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, permutations
from typing import NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA

from cellmend.errors import InputError
from cellmend.profile.table_counts import Chunks, TableCounts, count_values
from cellmend.profile.tally import Tally, run_starts, scramble
from cellmend.profile.vocabulary import Vocabulary
from cellmend.rules.nearest import CHARACTERS_PER_EDIT
from cellmend.rules.parsing import parse
from cellmend.rules.plain import dependency, membership
from cellmend.rules.rule import Rule
from cellmend.rules.scales import CANDIDATES, DATES, NUMBERS, blanks, read
from cellmend.rules.scanner import spell
from cellmend.rules.survey import Survey, survey
from cellmend.table import Column, Floats, Ints, Table

# Rows that a rule must apply to. With fewer, too many rules hold by chance.
LEAST_SUPPORT = 20
# How much of a column its key must explain beyond chance. Lower, and every key "determines" a near-constant column.
LEAST_STRENGTH = 0.4
# For the same reason, a key may leave only this share of the exceptions that having no key would.
LEFT_TO_CHANCE = 0.3
# A list of valid values has at most this many, each seen this often and not spelled like a far commoner one.
MOST_LISTED, LEAST_SEEN, FAR_COMMONER = 12, 3, 10
# Longest text that is taken for a code with a fixed pattern.
LONGEST_CODE = 40
# An order between two columns is proposed only if it fails this often once their rows are shuffled apart.
LEAST_SURPRISE = 0.15
# Columns that are tried against all others as a key, or for an order; the work grows with the square.
MOST_CROSSED = 60

_CLASSES = ("[0-9]", "[A-Z]", "[a-z]")


class _Ordered(NamedTuple):
    """A column of numbers, dates or times, with each sampled row's value as a number."""

    name: str
    kind: str
    numbers: Floats


def propose(chunks: Chunks, tolerance: float = 0.05, seed: int = 0) -> str:
    """The text of a rules file. `tolerance` is the largest share of exceptions that a proposed rule may have."""
    if not 0 <= tolerance < 0.5:
        raise InputError(f"the tolerance is {tolerance}; give a share of the rows from 0 up to 0.5, such as 0.05")
    table_counts = TableCounts.begin(count_values(chunks, seed), seed)
    sample = table_counts.sample
    found = _holding(parse(_guesses(table_counts, tolerance), sample.names), lambda: [sample], tolerance)
    if len(sample) < table_counts.size:
        found = _holding(parse([s.rule.text for s in found], sample.names), chunks, tolerance)
    if not found:
        return f"# No rule nearly holds on at least {LEAST_SUPPORT} of these {table_counts.size:,} rows.\n"
    header = (
        f"# Rules that nearly hold in {table_counts.size:,} rows. Delete any that hold by chance, then use --rules.\n"
    )
    return "\n".join([header, *(_entry(surveyed, sample) for surveyed in found)])


def _holding(rules: Sequence[Rule], chunks: Chunks, tolerance: float) -> list[Survey]:
    return [s for s in survey(rules, chunks) if s.tested >= LEAST_SUPPORT and s.violations <= tolerance * s.tested]


def _entry(surveyed: Survey, sample: Table) -> str:
    exceptions = f"{surveyed.violations:,} exception{'s' * (surveyed.violations != 1)}"
    comment = f"holds in {surveyed.tested - surveyed.violations:,} of {surveyed.tested:,} rows, {exceptions}"
    if surveyed.violations:
        comment += "".join(f"; in one, {evidence}" for evidence in surveyed.faults(sample)["evidence"].head(1))
    return f"# {' '.join(comment.split())}\n{surveyed.rule.text}\n"


def _guesses(table_counts: TableCounts, tolerance: float) -> Iterator[str]:
    names, sample = table_counts.names, table_counts.sample
    if len(sample) < LEAST_SUPPORT:
        return
    yield from _dependencies(table_counts, tolerance)
    ordered: list[_Ordered] = []
    for position, (column, vocabulary) in enumerate(zip(sample.columns, table_counts.vocabularies, strict=True)):
        name, filled = spell(column.name), column.counts() * ~blanks(column.values)
        if not filled.any():
            continue
        yield f"{name} not blank"
        enough = (1 - tolerance) * filled.sum()
        kind, numbers = _reading(column, enough)
        if kind:
            ordered.append(_Ordered(name, kind, numbers))
        pattern = _pattern(column, enough)
        distinct = np.count_nonzero(filled) >= enough
        if identifying := distinct and (not kind or _serial(kind, numbers, pattern)):
            yield f"{name} unique"
        if not kind and (listed := _categories(vocabulary)):
            yield membership(position, listed, names).text
        elif pattern:
            yield f"{name} matches {pattern}"
        elif kind == "number" and not identifying:
            yield f"{name} >= 0"
    yield from _orders(ordered[:MOST_CROSSED], np.argsort(scramble(sample.rows, table_counts.seed)), tolerance)


def _orders(ordered: Sequence[_Ordered], shuffle: Ints, tolerance: float) -> Iterator[str]:
    for low, high in permutations(ordered, 2):
        holds = low.kind == high.kind and np.mean(low.numbers > high.numbers) <= tolerance
        if holds and np.mean(low.numbers > high.numbers[shuffle]) >= LEAST_SURPRISE:
            yield f"{low.name} <= {high.name}"


def _dependencies(table_counts: TableCounts, tolerance: float) -> Iterator[str]:
    """The counts keep only the best few keys of each column, so its single keys are tried on the other columns too."""
    found = {(d.key, d.target) for d in table_counts.dependencies if d.strength >= LEAST_STRENGTH}
    columns = table_counts.sample.columns
    filled = [~blanks(column.values)[column.codes] for column in columns]
    for key in sorted({key[0] for key, _ in found if len(key) == 1})[:MOST_CROSSED]:
        repeated = filled[key] & (columns[key].counts()[columns[key].codes] > 1)
        for target, column in enumerate(columns):
            rows = repeated & filled[target]
            exceptions, freedom = _exceptions(columns[key].codes[rows], column.codes[rows])
            by_chance, _ = _exceptions(np.zeros(rows.sum(), int), column.codes[rows])
            explains = exceptions * rows.sum() < LEFT_TO_CHANCE * by_chance * freedom
            if target != key and explains and exceptions <= tolerance * freedom:
                found.add(((key,), target))
    return (dependency(key, target, table_counts.names).text for key, target in sorted(found))


def _exceptions(keys: Ints, values: Ints) -> tuple[int, int]:
    """The rows that lack their key's commonest value, and the most that could."""
    span = int(values.max(initial=0)) + 1
    pairs = Tally.of(keys.astype(np.int64) * span + values)
    starts = run_starts(pairs.keys // span)
    return len(keys) - int(np.maximum.reduceat(pairs.counts, starts).sum()), len(keys) - len(starts)


def _reading(column: Column, enough: float) -> tuple[str | None, Floats]:
    """Whether enough rows hold numbers, dates or times, and each row's value as one."""
    readings = {scale: read(column.values, scale).to_numpy()[column.codes] for scale in CANDIDATES}
    best = max(readings, key=lambda scale: int(np.isfinite(readings[scale]).sum()))
    kind = "number" if best in NUMBERS else "date" if best in DATES else "time"
    return kind if np.isfinite(readings[best]).sum() >= enough else None, readings[best]


def _serial(kind: str, numbers: Floats, pattern: str | None) -> bool:
    """Whether the numbers are identifiers. Amounts can all differ too, but only by chance."""
    held = numbers[np.isfinite(numbers)]
    return kind == "number" and not np.any(held % 1) and bool(pattern or np.ptp(held) < 2 * len(held))


def _categories(vocabulary: Vocabulary) -> list[str]:
    listed: dict[str, int] = {}
    for text, count in zip(vocabulary.texts, vocabulary.counts.tolist(), strict=True):
        if count < LEAST_SEEN:
            break
        commoner = (other for other, seen in listed.items() if seen >= FAR_COMMONER * count and _worded(other))
        if text.strip() and not any(
            OSA.distance(text, other) <= len(other) // CHARACTERS_PER_EDIT for other in commoner
        ):
            listed[text] = count
        if len(listed) > MOST_LISTED:
            return []
    return list(listed)


def _worded(text: str) -> bool:
    """Among short or numbered values, such as Mr and Dr or 1:10 and 1:100, being one edit apart means nothing."""
    return len(text) > CHARACTERS_PER_EDIT and not any(map(str.isdigit, text))


def _pattern(column: Column, enough: float) -> str | None:
    """The pattern of a column of codes, if enough rows have the same digits, letters and marks in the same places."""
    shapes = column.values
    for letters in _CLASSES:
        shapes = shapes.str.replace_all(letters, letters[1])
    counted = pl.DataFrame({"shape": shapes, "rows": column.counts()}).group_by("shape").sum()
    codes = counted.filter(pl.col("rows") >= enough, pl.col("shape").str.contains(rf"^[ -~]{{3,{LONGEST_CODE}}}$"))
    shape = next((shape for shape in codes["shape"] if "0" in shape and shape == shape.strip()), None)
    if shape is None:
        return None
    classes = {letters[1]: letters for letters in _CLASSES} | {'"': '["]', "'": "[']", " ": " ", "-": "-"}
    runs = ((classes.get(mark, re.escape(mark)), len(list(run))) for mark, run in groupby(shape))
    return "".join(mark + f"{{{length}}}" * (length > 1) for mark, length in runs)
