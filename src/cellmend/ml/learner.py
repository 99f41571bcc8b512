"""The user's classifier, pipeline or `train(X, y)` function, as something that trains on a dataset."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder
from sklearn.utils import get_tags

from cellmend.errors import InputError
from cellmend.ml.dataset import UNKNOWN, Dataset
from cellmend.ml.encoding import Encoder
from cellmend.table import Floats

READS_FRAMES = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)


@dataclass(frozen=True, eq=False)
class Trained:
    model: Any
    encoder: Encoder | None
    # The classes that it scores, in its own order, as positions in the layout's.
    seen: tuple[int, ...]

    def probabilities(self, data: Dataset) -> Floats:
        """By row and class. A row that a prediction repair has labelled gets that label."""
        features = self.encoder(data) if self.encoder else data.frame()
        certain = np.eye(len(data.layout.classes), dtype=np.float32)
        result = np.zeros((len(data), len(certain)))
        if hasattr(self.model, "predict_proba"):
            result[:, self.seen] = self.model.predict_proba(features)
        elif hasattr(self.model, "decision_function"):
            scores = np.asarray(self.model.decision_function(features), dtype=float)
            result[:, self.seen] = softmax(np.column_stack([-scores, scores]) if scores.ndim == 1 else scores, axis=1)
        else:
            codes = data.layout.codes(getattr(self.model, "predict", self.model)(features))
            if (codes == UNKNOWN).any():
                raise InputError("the model predicted a label that is not one of the target's classes")
            result[:] = certain[codes]
        if not np.isfinite(result).all():
            raise InputError("the model gave a probability that is not a number")
        return np.where((data.labels == UNKNOWN)[:, None], result, certain[data.labels])


@dataclass(frozen=True, eq=False)
class Learner:
    estimator: Any
    encode: bool

    @classmethod
    def of(cls, estimator: Any, encode: bool | None, seed: int) -> Self:
        """Seed the estimator where the user did not, so that candidates differ by their cleaning alone."""
        if estimator is None:
            estimator = RandomForestClassifier()
        if isinstance(estimator, type) or not (hasattr(estimator, "fit") or callable(estimator)):
            raise InputError(f"estimator is {estimator!r}: give a classifier instance, or a function train(X, y)")
        parts = []
        if hasattr(estimator, "get_params"):
            estimator = clone(estimator)
            settings = estimator.get_params()
            unset = [key for key, value in settings.items() if key.endswith("random_state") and value is None]
            # An SVC's scores must be one for each class, not for each pair. That changes none of its predictions.
            paired = [key for key in settings if key.endswith("decision_function_shape")]
            estimator.set_params(**dict.fromkeys(unset, seed), **dict.fromkeys(paired, "ovr"))
            parts = list(settings.values())
        return cls(estimator, not any(isinstance(part, READS_FRAMES) for part in parts) if encode is None else encode)

    def train(self, data: Dataset) -> Trained:
        data = data.take(np.flatnonzero(data.labels != UNKNOWN))
        seen = tuple(np.unique(data.labels))
        if len(seen) < 2:
            raise InputError("its training rows hold fewer than two classes")
        encoder = Encoder.learn(data, self._needs_positive()) if self.encode else None
        features, labels = encoder(data) if encoder else data.frame(), data.layout.classes[data.labels]
        if hasattr(self.estimator, "fit"):
            model = clone(self.estimator, safe=False)
            model.fit(features, labels)
        else:
            model = self.estimator(features, labels)
        if hasattr(model, "classes_") and UNKNOWN not in (listed := data.layout.codes(model.classes_)):
            seen = tuple(listed)
        return Trained(model, encoder, seen)

    def _needs_positive(self) -> bool:
        parts = [step for _, step in self.estimator.steps] if isinstance(self.estimator, Pipeline) else [self.estimator]
        return any(hasattr(part, "__sklearn_tags__") and get_tags(part).input_tags.positive_only for part in parts)
