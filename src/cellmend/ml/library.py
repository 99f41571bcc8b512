"""The detectors and repairs of one search: the built-in ones, less those skipped, plus the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from cellmend.errors import InputError
from cellmend.ml import custom
from cellmend.ml.dataset import Dataset
from cellmend.ml.detectors import DETECTORS, Detection, DetectorGenerator, Flagged, Predicate
from cellmend.ml.plan import Failure
from cellmend.ml.repairs import REPAIRS, Repair
from cellmend.ml.threads import in_threads
from cellmend.table import Ints, public_names


@dataclass(frozen=True)
class Library:
    detectors: Mapping[str, DetectorGenerator]
    repairs: Mapping[str, Repair]
    added: frozenset[str]

    @classmethod
    def of(
        cls,
        detectors: Sequence[custom.Function] = (),
        featurisers: Sequence[custom.Function] = (),
        repairs: Sequence[custom.Function] = (),
        skip: Sequence[str] = (),
    ) -> Self:
        parts: list[DetectorGenerator | Repair] = [*DETECTORS, *REPAIRS]
        built_in = [part.name for part in parts]
        if unknown := sorted(set(skip) - set(built_in)):
            raise InputError(f"cannot skip '{unknown[0]}': give a list of names from {', '.join(built_in)}")
        kinds = (custom.detector, detectors), (custom.featuriser, featurisers), (custom.repair, repairs)
        if not all(isinstance(given, Sequence) and all(map(callable, given)) for _, given in kinds):
            raise InputError("detectors, featurisers and repairs must each be a list of functions")
        added = [(wrap, function) for wrap, given in kinds for function in given]
        own_names = [getattr(function, "__name__", type(function).__name__) for _, function in added]
        names = public_names(built_in + own_names)[len(built_in) :]
        parts = [wrap(name, function) for name, (wrap, function) in zip(names, added, strict=True)] + parts
        parts = [part for part in parts if part.name not in skip]
        return cls(
            {part.name: part for part in parts if isinstance(part, DetectorGenerator)},
            {part.name: part for part in parts if isinstance(part, Repair)},
            frozenset(names),
        )

    def fit(self, data: Dataset, seed: int, n_jobs: int | None) -> "Detected":
        """Detectors with the same `fit` share one predicate."""
        # The slowest detectors are last in the library, and start first.
        distinct = list({each.fit: each for each in [*self.detectors.values()][::-1]}.values())
        done = in_threads(lambda each: _detect(each, data, seed), distinct, n_jobs)
        by_fit = {each.fit: outcome for each, outcome in zip(distinct, done, strict=True)}
        outcomes = {name: by_fit[each.fit] for name, each in self.detectors.items()}
        fitted = {name: outcome for name, outcome in outcomes.items() if not isinstance(outcome, Failure)}
        return Detected(
            {name: predicate for name, (predicate, _, _) in fitted.items()},
            Flagged(data, {name: found.part(name) for name, (_, found, _) in fitted.items()}),
            Flagged(data.unlabelled(), {name: found.part(name) for name, (_, _, found) in fitted.items()}),
            frozenset(name for name in fitted if self.detectors[name].reads_labels),
            tuple(outcome for outcome in reversed(done) if isinstance(outcome, Failure)),
        )


@dataclass(frozen=True, eq=False)
class Detected:
    """Fitted predicates and their flags on the training rows: with the labels, and as rows to predict, without."""

    predicates: Mapping[str, Predicate]
    labelled: Flagged
    unlabelled: Flagged
    reading_labels: frozenset[str]
    failures: tuple[Failure, ...]

    def training(self, rows: Ints) -> Flagged:
        """These rows to train on. Predicates that read labels run again, without the other rows' labels."""
        part = self.labelled.take(rows)
        again = {name: self.predicates[name](part.data) for name in self.reading_labels}
        return Flagged(part.data, {**part.found, **again})


def _detect(detector: DetectorGenerator, data: Dataset, seed: int) -> tuple[Predicate, Detection, Detection] | Failure:
    try:
        predicate = detector.fit(data, seed)
        found = predicate(data)
        return predicate, found, predicate(data.unlabelled()) if detector.reads_labels else found
    except Exception as error:
        return Failure.of(f"detector {detector.name}", error)
