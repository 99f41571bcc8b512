"""Propose the rules that nearly hold: guess them from a sample, then count them on the whole table."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, permutations

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA

from cellmend.errors import InputError
from cellmend.profile.census import Census, Chunks, Vocabulary, count_values
from cellmend.profile.tally import scramble
from cellmend.rules.parsing import parse
from cellmend.rules.plain import dependency, membership
from cellmend.rules.rule import Rule
from cellmend.rules.scales import CANDIDATES, DATES, NUMBERS, blanks, read
from cellmend.rules.scanner import spell
from cellmend.rules.survey import Survey, survey
from cellmend.table import Column, Floats, Table

# Rows that a rule must apply to. With fewer, too many rules hold by chance.
LEAST_SUPPORT = 20
# How much of a column its key must explain beyond chance. Lower, and every key "determines" a near-constant column.
LEAST_STRENGTH = 0.4
# A list of valid values has at most this many, each seen this often and not one edit from a far commoner one.
MOST_LISTED, LEAST_SEEN, FAR_COMMONER = 12, 3, 10
# Longest text that is taken for a code with a fixed pattern.
LONGEST_CODE = 40
# An order between two columns is news only if it fails this often once their rows are shuffled apart.
LEAST_SURPRISE = 0.15
# Columns that are tried against each other for an order; the work grows with the square.
MOST_ORDERED = 60

_CLASSES = ("[0-9]", "[A-Z]", "[a-z]")


def propose(chunks: Chunks, tolerance: float = 0.05, seed: int = 0) -> str:
    """The text of a rules file. `tolerance` is the largest share of exceptions that a proposed rule may have."""
    if not 0 <= tolerance < 0.5:
        raise InputError(f"the tolerance is {tolerance}; give a share of the rows from 0 up to 0.5, such as 0.05")
    census = Census.begin(count_values(chunks, seed), seed)
    sample = census.sample
    found = _holding(parse(_guesses(census, tolerance), sample.names), lambda: [sample], tolerance)
    if len(sample) < census.size:
        found = _holding(parse([s.rule.text for s in found], sample.names), chunks, tolerance)
    if not found:
        return f"# No rule nearly holds on at least {LEAST_SUPPORT} of these {census.size:,} rows.\n"
    header = f"# Rules that nearly hold in {census.size:,} rows. Delete any that hold by chance, then use --rules.\n"
    return "\n".join([header, *(_entry(surveyed, sample) for surveyed in found)])


def _holding(rules: Sequence[Rule], chunks: Chunks, tolerance: float) -> list[Survey]:
    return [s for s in survey(rules, chunks) if s.tested >= LEAST_SUPPORT and s.violations <= tolerance * s.tested]


def _entry(surveyed: Survey, sample: Table) -> str:
    exceptions = f"{surveyed.violations:,} exception{'s' * (surveyed.violations != 1)}"
    comment = f"holds in {surveyed.tested - surveyed.violations:,} of {surveyed.tested:,} rows, {exceptions}"
    if surveyed.violations:
        comment += "".join(f"; in one, {evidence}" for evidence in surveyed.faults(sample)["evidence"].head(1))
    return f"# {' '.join(comment.split())}\n{surveyed.rule.text}\n"


def _guesses(census: Census, tolerance: float) -> Iterator[str]:
    names, sample = census.names, census.sample
    if len(sample) < LEAST_SUPPORT:
        return
    for found in sorted(census.dependencies, key=lambda found: (found.key, found.target)):
        if found.strength >= LEAST_STRENGTH:
            yield dependency(found.key, found.target, names).text
    ordered = {}
    for position, (column, vocabulary) in enumerate(zip(sample.columns, census.vocabularies, strict=True)):
        name, filled = spell(column.name), column.counts() * ~blanks(column.values)
        if not filled.any():
            continue
        yield f"{name} not blank"
        kind, numbers = _reading(column, (1 - tolerance) * filled.sum())
        if kind:
            ordered[name] = kind, numbers
        pattern = _pattern(column, (1 - tolerance) * filled.sum())
        if np.count_nonzero(filled) >= (1 - tolerance) * filled.sum() and (not kind or _serial(kind, numbers, pattern)):
            yield f"{name} unique"
        if not kind and (listed := _categories(vocabulary)):
            yield membership(position, listed, names).text
        elif pattern:
            yield f"{name} matches {pattern}"
        elif kind == "number":
            yield f"{name} >= 0"
    shuffle = np.argsort(scramble(sample.rows, census.seed))
    for (low, (kind, lows)), (high, (other, highs)) in permutations(list(ordered.items())[:MOST_ORDERED], 2):
        if kind == other and np.mean(lows > highs) <= tolerance and np.mean(lows > highs[shuffle]) >= LEAST_SURPRISE:
            yield f"{low} <= {high}"


def _reading(column: Column, enough: float) -> tuple[str | None, Floats]:
    """Whether enough rows hold numbers, dates or times, and each row's value as one."""
    readings = {scale: read(column.values, scale).to_numpy()[column.codes] for scale in CANDIDATES}
    best = max(readings, key=lambda scale: int(np.isfinite(readings[scale]).sum()))
    kind = "number" if best in NUMBERS else "date" if best in DATES else "time"
    return kind if np.isfinite(readings[best]).sum() >= enough else None, readings[best]


def _serial(kind: str, numbers: Floats, pattern: str | None) -> bool:
    """Whether numbers name rows. Amounts can all differ too, but only by chance."""
    held = numbers[np.isfinite(numbers)]
    return kind == "number" and not np.any(held % 1) and bool(pattern or np.ptp(held) < 2 * len(held))


def _categories(vocabulary: Vocabulary) -> list[str]:
    listed: dict[str, int] = {}
    for text, count in zip(vocabulary.texts, vocabulary.counts.tolist(), strict=True):
        if count < LEAST_SEEN:
            break
        commoner = (other for other, seen in listed.items() if seen >= FAR_COMMONER * count and len(other) > 1)
        if text.strip() and not any(OSA.distance(text, other, score_cutoff=1) <= 1 for other in commoner):
            listed[text] = count
        if len(listed) > MOST_LISTED:
            return []
    return list(listed)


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
