"""BoostClean (Krishnan, Franklin, Goldberg and Wu, 2017) as a scikit-learn classifier."""

import warnings
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import FitFailedWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from cellmend.errors import InputError
from cellmend.ml.boosting import vote
from cellmend.ml.candidates import CandidateRecipes
from cellmend.ml.custom import Function
from cellmend.ml.dataset import MIN_ROWS, Dataset, DatasetLayout, as_frame, seed_of
from cellmend.ml.ensemble import Ensemble
from cellmend.ml.learner import Learner
from cellmend.ml.library import Library
from cellmend.ml.plan import Choice, Gain, Metric, Plan
from cellmend.ml.scoring import gain, metric_for
from cellmend.ml.selection import UNCLEANED, select, softening
from cellmend.ml.threads import together
from cellmend.ml.trials import PredictionIndex, folds_of, sharing_a_training
from cellmend.table import Floats


class BoostClean(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier over a raw frame, which finds the cleaning that helps `estimator` and applies it when predicting.

    Parameters
    ----------
    estimator : a classifier, a pipeline, or a function `train(X, y)` that returns a model. A random forest if None.
    rounds : rounds of boosting, which is the most classifiers that the ensemble can hold.
    random_state : seeds the folds, the detectors, and the estimator unless it has a seed of its own.
    scoring : "accuracy", "auc", or "auto" for AUC where one class has 85% of the rows.
    detectors, featurisers, repairs : lists of plain functions to add to the library.
    skip : names of built-in detectors and repairs to leave out.
    max_candidates : the most cleanings to train a classifier for.
    encode : whether `estimator` gets a matrix of numbers or the cleaned pandas frame. If None, it gets the frame when
        it holds a ColumnTransformer or an encoder of categories.
    n_jobs : threads that train candidates.

    Attributes
    ----------
    plan_ : the held-out gain, whether to use the plan, and its repairs. Print it.
    classes_, n_features_in_, feature_names_in_ : as in scikit-learn.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.linear_model import LogisticRegression
    >>> age = np.random.default_rng(0).integers(20, 80, 400)
    >>> rows = pd.DataFrame({"age": np.where(np.arange(400) % 10, age, -999)})
    >>> model = BoostClean(LogisticRegression(), rounds=1).fit(rows, age > 50)
    >>> model.plan_.choices[0].steps[0].partition(":")[0]
    'age = -999 in 10% of rows'
    """

    def __init__(
        self,
        estimator: Any = None,
        rounds: int = 3,
        random_state: int | np.random.RandomState | None = 0,
        *,
        scoring: Metric | Literal["auto"] = "auto",
        detectors: Sequence[Function] = (),
        featurisers: Sequence[Function] = (),
        repairs: Sequence[Function] = (),
        skip: Sequence[str] = (),
        max_candidates: int = 32,
        encode: bool | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.estimator = estimator
        self.rounds = rounds
        self.random_state = random_state
        self.scoring = scoring
        self.detectors = detectors
        self.featurisers = featurisers
        self.repairs = repairs
        self.skip = skip
        self.max_candidates = max_candidates
        self.encode = encode
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, validation: tuple[Any, Any] | None = None) -> Self:
        """Choose the cleaning, and train on the cleaned rows.

        Parameters
        ----------
        X : a pandas or polars frame, or an array, with text, numbers, dates and blanks.
        y : each row's class. Rows where it is blank are left out.
        validation : a pair (X, y) whose labels can be trusted, to select on in place of folds.
        """
        self._check_settings()
        seed = seed_of(self.random_state)
        library = Library.of(self.detectors, self.featurisers, self.repairs, self.skip)
        learner = Learner.of(self.estimator, self.encode, seed)
        frame = as_frame(X)
        data = Dataset.learn(frame, y)
        validate_data(self, frame, skip_check_array=True)
        held = None if validation is None else self._validation(data.layout, *validation)
        metric = metric_for(data.labels) if self.scoring == "auto" else self.scoring

        detected = library.fit(data, seed, self.n_jobs)
        candidates, folds = together(
            lambda: CandidateRecipes.of(library, detected.labelled, self.max_candidates),
            lambda: folds_of(detected, held, seed),
            self.n_jobs,
        )
        index = PredictionIndex.build(candidates, learner, folds, self.n_jobs)
        shares = select(index, candidates, metric, self.rounds)
        power = softening(index, candidates, shares)

        self.ensemble_ = Ensemble.train(candidates.recipes, shares, power, detected, learner, self.n_jobs)
        self.layout_ = data.layout
        self.classes_ = data.layout.classes
        self.plan_ = Plan(
            tuple(
                Choice(candidates.recipes[number].words, share, _reported(index, metric, {number: 1}))
                for number, share in shares.items()
                if number != UNCLEANED
            ),
            _reported(index, metric, shares),
            metric,
            candidates=len(candidates.recipes) - 1,
            trainings=index.trainings + len(sharing_a_training(candidates.recipes, shares)),
            report_rows=int(index.report.sum()),
            blank_targets=len(frame) - len(data),
            failures=(*detected.failures, *candidates.failures, *index.failures),
        )
        if failures := self.plan_.failures:
            message = f"skipped {len(failures)} (see plan_.failures), such as {failures[0].name}: {failures[0].error}"
            warnings.warn(message, FitFailedWarning, stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Clean the rows of `X` as the plan says, and give each one's probabilities in the order of `classes_`."""
        check_is_fitted(self, "plan_")
        return self.ensemble_.probabilities(self.layout_.read(self._checked(X)))

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row of `X`."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _checked(self, X: Any) -> Any:
        return validate_data(self, as_frame(X), skip_check_array=True, reset=False)

    def _validation(self, layout: DatasetLayout, X: Any, y: Any) -> Dataset:
        held = layout.read_labelled(self._checked(X), y)
        if len(held) < MIN_ROWS:
            raise InputError(f"too few validation rows: {len(held)} have a label, and at least {MIN_ROWS} are needed")
        if (held.labels == held.labels[0]).all():
            only = layout.classes[held.labels[0]]
            raise InputError(f"the validation rows have only one class, '{only}': give rows of at least two classes")
        return held

    def _check_settings(self) -> None:
        for name, least in (("rounds", 1), ("max_candidates", 0)):
            if not isinstance(value := getattr(self, name), Integral) or int(value) < least:
                raise InputError(f"{name} is {value!r}: give a whole number, {least} or more")
        if self.scoring not in ("auto", "accuracy", "auc"):
            raise InputError(f"scoring is {self.scoring!r}: give 'auto', 'accuracy' or 'auc'")


def _reported(index: PredictionIndex, metric: Metric, shares: Mapping[int, float]) -> Gain:
    """The gain on the rows kept from selection: over a constant prediction, if the uncleaned model cannot train."""
    cleaned, labels = vote(index.probabilities, shares)[index.report], index.labels[index.report]
    if UNCLEANED in index.probabilities:
        return gain(metric, cleaned, index.probabilities[UNCLEANED][index.report], labels)
    return gain(metric, cleaned, np.broadcast_to(cleaned.mean(axis=0), cleaned.shape), labels)
