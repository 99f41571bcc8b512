"""The detectors and repairs of one search: the built-in ones, less those skipped, plus the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from joblib import Parallel, delayed

from cellmend.errors import InputError
from cellmend.ml import custom
from cellmend.ml.detectors import DETECTORS, Detector, Flagged, Found, Predicate
from cellmend.ml.plan import Failure
from cellmend.ml.repairs import REPAIRS, Repair
from cellmend.ml.sheet import Sheet
from cellmend.table import public_names


@dataclass(frozen=True)
class Library:
    detectors: Mapping[str, Detector]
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
        parts: list[Detector | Repair] = [*DETECTORS, *REPAIRS]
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
            {part.name: part for part in parts if isinstance(part, Detector)},
            {part.name: part for part in parts if isinstance(part, Repair)},
            frozenset(names),
        )

    def fit(self, sheet: Sheet, seed: int, n_jobs: int | None) -> "Detected":
        # The slowest detectors are last in the library, and start first.
        jobs = (delayed(_detect)(detector, sheet, seed) for detector in reversed(list(self.detectors.values())))
        outcomes = dict(zip(self.detectors, Parallel(n_jobs, prefer="threads")(jobs)[::-1], strict=True))
        fitted = {name: outcome for name, outcome in outcomes.items() if not isinstance(outcome, Failure)}
        return Detected(
            {name: predicate for name, (predicate, _, _) in fitted.items()},
            Flagged(sheet, {name: found for name, (_, found, _) in fitted.items()}),
            Flagged(sheet.unlabelled(), {name: found for name, (_, _, found) in fitted.items()}),
            tuple(outcome for outcome in outcomes.values() if isinstance(outcome, Failure)),
        )


@dataclass(frozen=True, eq=False)
class Detected:
    """Fitted predicates and their flags on the training rows: with the labels, and as rows to predict, without."""

    predicates: Mapping[str, Predicate]
    labelled: Flagged
    unlabelled: Flagged
    failures: tuple[Failure, ...]


def _detect(detector: Detector, sheet: Sheet, seed: int) -> tuple[Predicate, Found, Found] | Failure:
    try:
        predicate = detector.fit(sheet, seed)
        found = predicate(sheet)
        return predicate, found, predicate(sheet.unlabelled()) if detector.reads_labels else found
    except Exception as error:
        return Failure.of(f"detector {detector.name}", error)
