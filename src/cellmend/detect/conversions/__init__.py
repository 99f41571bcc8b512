"""The detector `conversions`: systematic errors, learned from the user's corrections as small guarded programs.

A conversion is applied only where it keeps the meaning, covers a form that a label showed, and contradicts no label.
Anything wider is an open fix, or is not suggested.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from cellmend.detect.context import TableContext
from cellmend.detect.conversions.applicability import FEW_LABELS, RESPELLING, SAME_VALUE, WIDER, Conversion
from cellmend.detect.conversions.converters import Map
from cellmend.detect.conversions.synthesis import synthesise
from cellmend.detect.protocol import Cells, RowCheck, Signal, ValueCheck, by_value
from cellmend.detect.values.forms import TargetForm
from cellmend.profile.letters import skeleton
from cellmend.table import Fix, Kind, Table
from cellmend.types import TextType
from cellmend.types.placeholders import placeholder
from cellmend.wording import quote, slug

# What sets apart the id and the description of a program's fixes, by evidence.
_VARIANTS = {
    RESPELLING: ("-sure", ""),
    FEW_LABELS: ("-doubtful", ", on few labels"),
    WIDER: ("-wider", ", in forms that no label shows"),
}


class Conversions:
    name = "conversions"

    def fit(self, table: TableContext) -> Iterator[ValueCheck | RowCheck]:
        for column in table.columns:
            if not any(label.wrong for label in column.labels):
                continue
            programs = synthesise(column.labels, column.profile)
            target = None if isinstance(column.type, TextType) or not programs else TargetForm.of(column)
            written = _written(target, [label.value for label in column.labels if label.wrong])
            conversions = [
                Conversion(program, column)
                for program in programs
                if any(written.get(label.value) != label.truth for label in program.examples)
            ]
            if conversions:
                yield ValueCheck(column.position, partial(_beyond_forms, target, conversions))
            # A check of values never sees a blank.
            if blank := _signals(conversions, [""]):
                yield RowCheck(partial(_in_blanks, column.position, blank))


def _written(target: TargetForm | None, texts: Sequence[str]) -> dict[str, str | None]:
    """What the detector `forms` makes of some texts. A conversion is learned only for labels that it gets wrong."""
    signals = target.signals(list(filter(None, texts))) if target else {}
    return {text: signal.suggestion for text, signal in signals.items()}


def _beyond_forms(target: TargetForm | None, conversions: list[Conversion], texts: Sequence[str]) -> dict[str, Signal]:
    signals = _signals(conversions, texts)
    written = _written(target, list(signals))
    return {text: signal for text, signal in signals.items() if written.get(text) != signal.suggestion}


def _signals(conversions: Sequence[Conversion], texts: Sequence[str]) -> dict[str, Signal]:
    found: dict[str, Signal] = {}
    for conversion in conversions:
        # A lone label is no evidence for itself. With no signal on it, the forests learn from it as a one-off error.
        lone = conversion.program.examples[0].value
        lone_cell = not conversion.firm and conversion.column.counts.get(lone) == 1
        for text in texts:
            if text not in found and not (lone_cell and text == lone) and (judged := conversion.judge(text)):
                found[text] = _signal(conversion, text, *judged)
    return found


def _signal(conversion: Conversion, text: str, new: str, evidence: str) -> Signal:
    converter, (example, *others) = conversion.converter, conversion.program.examples
    reason = f"you corrected {quote(example.value)} to {quote(example.truth)}"
    reason += f" and {len(others)} more like it" * bool(others)
    kind: Kind = "format"
    if not isinstance(converter, Map):
        reason += f": {converter}"
    elif not text or placeholder(text):
        kind = "missing"
    elif evidence == SAME_VALUE and skeleton(text) != skeleton(new) and abs(len(text) - len(new)) < 2:
        kind = "typo"
    suffix, remark = _VARIANTS.get(evidence, ("", ""))
    fix = Fix(slug(str(converter)) + suffix, "Convert", detail=f"as your labels show ({converter}){remark}")
    return Signal(kind, reason, new, "respelling" if evidence == RESPELLING else "replacement", fix, evidence)


def _in_blanks(position: int, signals: dict[str, Signal], chunk: Table) -> list[Cells[Signal]]:
    return [by_value(chunk, position, signals)]
