"""Run the detectors in order. Each check of values sees the sure changes of those before it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.detect.calibration import Calibration
from cellmend.detect.context import ColumnContext, TableContext
from cellmend.detect.predictions import Prediction
from cellmend.detect.protocol import Cells, Detector, RowCheck, Signal, ValueCheck, by_value
from cellmend.table import CHANGES, Label, Labels, Table


@dataclass(frozen=True, eq=False)
class CalibratedValueCheck:
    """`wanted` are the texts that the user gave as true, of which nothing is said."""

    check: ValueCheck
    name: str
    calibration: Calibration
    wanted: frozenset[str]

    def predictions(self, signals: Mapping[str, Signal]) -> dict[str, Prediction]:
        detector, chances = self.calibration.detector, self.calibration.chances
        return {
            text: Prediction.of(signal, detector, self.name, *chances(signal))
            for text, signal in signals.items()
            if text not in self.wanted and signal.suggestion != text
        }


@dataclass(eq=False)
class ValueTrace:
    """What the checks so far made of some texts: the `sure` changes, and what was said since and is not sure."""

    texts: Sequence[str]
    sure: dict[str, Prediction] = field(default_factory=dict)
    unsure: dict[str, Prediction] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.current = self.texts  # The distinct texts after the sure changes.

    def add(self, found: Mapping[str, Prediction]) -> None:
        """`found` is by the current texts."""
        for text in self.texts if found else ():
            before = self.sure.get(text)
            if (new := found.get(text if before is None else before.suggestion or "")) is None:
                continue
            if new.sure:
                self.sure[text] = _after(before, new)
                # A confident suggestion, such as one that labels taught, is still worth asking about.
                asked = self.unsure.get(text)
                if asked and (asked.confidence < MIN_CONFIDENCE or asked.suggestion == new.suggestion):
                    del self.unsure[text]
            elif text not in self.unsure or _strength(new) > _strength(self.unsure[text]):
                self.unsure[text] = _after(before, new)
        if any(each.sure for each in found.values()):
            new_texts = {text: each.suggestion for text, each in self.sure.items()}
            self.current = list(filter(None, dict.fromkeys(map(new_texts.get, self.texts, self.texts))))

    def predictions(self) -> dict[str, Prediction]:
        """A listed suggestion outranks the sure change before it, which stands if the user rejects the suggestion."""
        found = self.unsure | self.sure
        for text in self.unsure.keys() & self.sure.keys():
            if (asked := self.unsure[text]).suggestion is not None and asked.probability > MIN_PROBABILITY:
                found[text] = asked._replace(fallback=self.sure[text].suggestion)
        return {text: each for text, each in found.items() if each.suggestion != text}


def _strength(prediction: Prediction) -> tuple[bool, float, float]:
    return prediction.probability > MIN_PROBABILITY, prediction.confidence, prediction.probability


def _after(first: Prediction | None, second: Prediction) -> Prediction:
    """Two changes to one text. The result belongs to the second's fix, and is as doubtful as the worse of them."""
    if first is None:
        return second
    return second._replace(
        reason=f"{first.reason}; then {second.reason}",
        confidence=min(first.confidence, second.confidence),
        change=max(first.change, second.change, key=CHANGES.index),
    )


@dataclass(frozen=True, eq=False)
class ValuePipeline:
    """The checks of one column. `fitted` is their work on the texts that were counted, whose set is `counted`."""

    checks: list[CalibratedValueCheck]
    counted: Mapping[str, object]
    fitted: dict[str, Prediction]

    def predictions(self, texts: Iterable[str]) -> dict[str, Prediction]:
        """At least those of these texts."""
        if not self.checks or not (new := [text for text in texts if text and text not in self.counted]):
            return self.fitted
        trace = ValueTrace(new)
        for each in self.checks:
            trace.add(each.predictions(each.check.signals(trace.current)))
        return self.fitted | trace.predictions()

    def respelt(self, texts: Iterable[str]) -> dict[str, str]:
        """The new text of those of some texts that a sure change rewrites, unless that undoes a suggestion."""
        found = self.predictions(texts := list(texts))
        changes = ((text, found[text]) for text in texts if text in found)
        news = ((text, each.suggestion if each.sure else each.fallback) for text, each in changes)
        return {text: new for text, new in news if new is not None and (new, text) not in self._asked}

    @cached_property
    def _asked(self) -> set[tuple[str, str | None]]:
        return {(each.fallback or text, each.suggestion) for text, each in self.fitted.items() if not each.sure}


@dataclass(frozen=True, eq=False)
class CalibratedRowCheck:
    """`explained` are the corrections of blanks that it makes too."""

    check: RowCheck
    detector: str
    calibrations: Mapping[int, Calibration]
    explained: frozenset[Label]

    @classmethod
    def learn(cls, check: RowCheck, detector: str, table: TableContext) -> Self:
        labels = {(label.row, label.column): label for label in table.labels}
        checked: dict[int, list[tuple[Signal, Label]]] = defaultdict(list)
        for cells in check.signals(table.checked) if labels else ():
            for row, at in zip(table.checked.rows[cells.rows].tolist(), cells.which.tolist(), strict=True):
                if label := labels.get((row, cells.column)):
                    checked[cells.column].append((cells.items[at], label))
        calibrations = {at: Calibration.learn(detector, each) for at, each in checked.items()}
        made = (label for each in checked.values() for signal, label in each if signal.suggestion == label.truth)
        return cls(check, detector, calibrations, frozenset(label for label in made if label.truth and not label.value))

    def predict(self, chunk: Table) -> Iterator[Cells[Prediction]]:
        for cells in self.check.signals(chunk):
            calibration = self.calibrations.get(cells.column) or Calibration(self.detector, {})
            name = chunk.names[cells.column]
            items = [Prediction.of(each, self.detector, name, *calibration.chances(each)) for each in cells.items]
            yield Cells(cells.column, cells.rows, cells.which, items)


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Every detector, fitted to one table."""

    columns: tuple[ValuePipeline, ...]
    rows: tuple[CalibratedRowCheck, ...]

    @classmethod
    def fit(cls, detectors: Iterable[Detector], table: TableContext) -> Self:
        counted = [_with_labelled(column) for column in table.columns]
        traces = [ValueTrace(list(texts)) for texts in counted]
        checks: list[list[CalibratedValueCheck]] = [[] for _ in counted]
        columns, rows = list(table.columns), []
        for detector in detectors:
            for check in detector.fit(replace(table, columns=tuple(columns))):
                if isinstance(check, RowCheck):
                    rows.append(CalibratedRowCheck.learn(check, detector.name, table))
                    continue
                at, signals = check.column, check.signals(traces[check.column].current)
                checks[at].append(_calibrated(check, detector.name, columns[at], signals))
                traces[at].add(found := checks[at][-1].predictions(signals))
                if sure := {text: each.suggestion or "" for text, each in found.items() if each.sure}:
                    columns[at] = columns[at].changed(sure)
        fitted = (trace.predictions() for trace in traces)
        return cls(tuple(map(ValuePipeline, checks, counted, fitted)), tuple(rows))

    def predict(self, chunk: Table) -> Iterator[Cells[Prediction]]:
        for at, (pipeline, column) in enumerate(zip(self.columns, chunk.columns, strict=True)):
            if pipeline.checks:
                yield by_value(chunk, at, pipeline.predictions(column.distinct()))
        for check in self.rows:
            yield from check.predict(chunk)

    def explained(self, labels: Labels) -> Iterator[Label]:
        """The corrections that a respelling, or a conversion learned from the labels, makes throughout the column."""
        for label in labels:
            found = self.columns[label.column].fitted.get(label.value)
            made = found and found.suggestion == label.truth and found.kind in ("format", "missing")
            if made or any(label in check.explained for check in self.rows):
                yield label


def _with_labelled(column: ColumnContext) -> Mapping[str, object]:
    """A long column's counts may lack the values that were labelled."""
    lacking = {label.value: 0 for label in column.labels if label.value and label.value not in column.counts}
    return {**column.counts, **lacking} if lacking else column.counts


def _calibrated(
    check: ValueCheck, detector: str, column: ColumnContext, signals: Mapping[str, Signal]
) -> CalibratedValueCheck:
    checked = [(signals[label.value], label) for label in column.labels if label.value in signals]
    wanted = frozenset(label.truth for label in column.labels)
    return CalibratedValueCheck(check, column.name, Calibration.learn(detector, checked), wanted)
