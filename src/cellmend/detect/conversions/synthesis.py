"""From one column's labels to the guarded programs that explain its systematic errors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import OSA

from cellmend.detect.conversions.converters import Converter, Map, Replace
from cellmend.detect.conversions.guards import ANYTHING, TextGuard, guards
from cellmend.detect.conversions.search import suggested_by
from cellmend.profile.column import ColumnProfile
from cellmend.profile.letters import shape
from cellmend.profile.near import pick
from cellmend.table import Label
from cellmend.types.placeholders import placeholder

# Corrections that programs are drawn from, and checked cells that they are tried on. More would only take longer.
MOST_EXAMPLES, MOST_CHECKS = 24, 200
# Values of the column on which a program is tried, to see whether it makes them more like the rest.
SURVEYED_VALUES = 3_000
# A checked cell that a program would damage cancels this many that it mends.
DAMAGE = 4


@dataclass(frozen=True, eq=False)
class Program:
    """`converters` all fit the labels equally well. Of the checked cells under the guard, they mend the `examples`,
    change `misses` wrong cells to something else, and would damage `damaged` correct ones.

    `conformity` is the share of the values that it changes which become more like the rest of their column.
    """

    converters: tuple[Converter, ...]
    guard: TextGuard
    examples: tuple[Label, ...]
    misses: int
    damaged: int
    conformity: float = 0.0

    def changes(self, text: str) -> bool:
        first = self.converters[0]
        return (text != "" or isinstance(first, Map)) and first(text) not in (None, text) and self.guard(text)

    @property
    def merit(self) -> float:
        return len(self.examples) - DAMAGE * self.damaged - 0.3 * self.misses - 0.2 * (self.guard != ANYTHING)


def synthesise(labels: Sequence[Label], column: ColumnProfile) -> list[Program]:
    """Cover the corrections greedily, best program first."""
    labels = sorted(labels, key=lambda label: not label.wrong)
    labels = labels[: MOST_CHECKS // 2] + labels[MOST_CHECKS // 2 :][-MOST_CHECKS // 2 :]
    corrections = dict.fromkeys((label.value, label.truth) for label in labels if label.wrong)
    converters = dict.fromkeys(
        converter for pair in list(corrections)[:MOST_EXAMPLES] for converter in suggested_by(*pair)
    )
    texts = list(dict.fromkeys(label.value for label in labels))
    # Converters that agree on every checked cell cannot be told apart, and are judged together.
    alike: dict[tuple[str | None, ...], list[Converter]] = {}
    for converter in converters:
        outputs = (converter(text) if text or isinstance(converter, Map) else None for text in texts)
        alike.setdefault(
            tuple(None if output == text else output for output, text in zip(outputs, texts, strict=True)), []
        ).append(converter)
    results = [(tuple(same), dict(zip(texts, outputs, strict=True))) for outputs, same in alike.items()]

    programs: list[Program] = []
    while results:
        fitted = [(_guarded(same, outputs, labels), same, outputs) for same, outputs in results]
        results = [(same, outputs) for program, same, outputs in fitted if program]
        best = max((program for program, _, _ in fitted if program), key=lambda program: program.merit, default=None)
        if best is None:
            break
        labels = [label for label in labels if label not in best.examples]
        if program := _credible(best, column):
            programs.append(program)
            if len(program.examples) > 1:
                labels = [label for label in labels if not (label.wrong and program.changes(label.value))]
    return programs


def _guarded(
    converters: tuple[Converter, ...], outputs: dict[str, str | None], labels: Sequence[Label]
) -> Program | None:
    changed = [label for label in labels if outputs[label.value] is not None]
    examples = tuple(label for label in changed if outputs[label.value] == label.truth)
    if not examples:
        return None
    others = [label for label in changed if label not in examples]
    best, confirmed = None, sum(not label.wrong for label in labels)
    for guard in guards(
        [label.value for label in examples], [label.value for label in others if not label.wrong], confirmed
    ):
        caught = [label.wrong for label in others if guard(label.value)]
        program = Program(converters, guard, examples, sum(caught), len(caught) - sum(caught))
        if program.merit > (best.merit if best else 0):
            best = program
        if not program.damaged:
            break
    return best


def _credible(program: Program, column: ColumnProfile) -> Program | None:
    """Drop what chance would explain as well, and measure what is left against the column."""
    first = program.examples[0]
    general = tuple(converter for converter in program.converters if not isinstance(converter, Map))
    values = {label.value for label in program.examples}
    slip = OSA.distance(first.value, first.truth) == 1 and _letters(first.value) != _letters(first.truth)
    absent = not first.value or bool(placeholder(first.value))
    worded = not any(map(str.isdigit, first.value))
    reworded = bool(general) and isinstance(general[0], Replace) and worded and bool(_letters(general[0].new))
    attested = first.truth in column.vocabulary.index and len(program.examples) > 1
    if len(values) == 1 and (slip or absent or reworded or attested or not general):
        same = Map(first.value, first.truth)
        general = (same,) if same in program.converters or not (program.misses or program.damaged) else ()
    # Random typos agree by chance: the same letter is added twice, or the last one is.
    elif slip and len(values) < 3 and shape(first.value) != shape(first.truth) + "9":
        return None
    if not general:
        return None
    converters = tuple(converter for converter in general if type(converter) is type(general[0]))
    return replace(
        program, converters=converters, conformity=_conformity(replace(program, converters=converters), column)
    )


def _conformity(program: Program, column: ColumnProfile) -> float:
    known, taught = column.known, {label.value for label in program.examples}
    surveyed = range(0, len(known.texts), 1 + len(known.texts) // SURVEYED_VALUES)
    ids = np.array([at for at in surveyed if known.texts[at] not in taught and program.changes(known.texts[at])], int)
    if not len(ids):
        return 0.0
    outputs = [program.converters[0](text) or "" for text in pick(known.texts, ids)]
    after = column.norms.describe(outputs).traits
    commoner = column.vocabulary.rows(outputs) > known.counts[ids]
    usual = [after[name] > 1.3 * known.traits[name][ids] for name in ("layout_share", "shape_share", "alphabet_share")]
    return float(np.mean(np.any([*usual, commoner], axis=0)))


def _letters(text: str) -> str:
    return "".join(character for character in text.lower() if character.isalnum() and character.isascii())
