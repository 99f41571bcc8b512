"""cellmend's repairs as a scikit-learn transformer."""

from typing import Any, Self

import pandas as pd
import polars as pl
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from cellmend.decide import MIN_CONFIDENCE, Policy, decide, findings_of, gather_suspects
from cellmend.ml.dataset import as_frame, seed_of
from cellmend.ml.replay import Replay
from cellmend.sources import Source, open_table
from cellmend.table import Table


class Cleaner(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learn what wrong cells look like from the training rows, and repair any rows by that knowledge alone.

    It applies what `cellmend.clean` applies unasked: respellings and corrections, and no value that could be true.
    A row comes out the same whatever rows come with it, so nothing leaks between test rows or into training. The
    output is the input's kind of frame, with its types and index.

    Parameters
    ----------
    min_confidence : how sure of a change it must be, from 0 to 1.
    random_state : seeds the sample of rows that a long table is profiled on.

    Examples
    --------
    >>> towns = ["Birmingham", "Montgomery", "Huntsville"] * 100
    >>> rows = pl.DataFrame({"town": towns, "code": [town[:3].upper() for town in towns]})
    >>> Cleaner().fit(rows).transform(pl.DataFrame({"town": ["BIRMINGHAM "], "code": ["BIR"]})).rows()
    [('Birmingham', 'BIR')]
    """

    def __init__(self, min_confidence: float = MIN_CONFIDENCE, random_state: Any = 0) -> None:
        self.min_confidence = min_confidence
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from `X`, a pandas or polars frame or an array. `y` is ignored."""
        self.policy_ = Policy(min_confidence=self.min_confidence)
        _, table = _read(validate_data(self, as_frame(X), skip_check_array=True))
        self.replay_ = Replay.fit(table, seed_of(self.random_state))
        return self

    def transform(self, X: Any) -> Any:
        """A repaired copy of `X`, which has the training rows' columns."""
        source, findings = self._decide(X)
        applied = findings.filter("applied")
        positions = pl.Series([source.names.index(name) for name in applied["column"]], dtype=pl.Int32)
        mended: Any = source.mend(applied.select("row", column=positions, value="suggestion"))
        if isinstance(X, pl.LazyFrame):
            return mended.lazy()
        return mended if isinstance(X, pl.DataFrame | pd.DataFrame) else mended.to_numpy()

    def findings(self, X: Any) -> pl.DataFrame:
        """What `transform` changes in these rows and why, and what it only suspects, as in `cellmend.clean`."""
        return self._decide(X)[1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _decide(self, X: Any) -> tuple[Source, pl.DataFrame]:
        check_is_fitted(self, "replay_")
        source, table = _read(validate_data(self, as_frame(X), skip_check_array=True, reset=False))
        return source, findings_of(
            decide(gather_suspects(table, self.replay_.predict(table)), (), self.policy_, source)
        )


def _read(frame: Any) -> tuple[Source, Table]:
    """Every row is data here: a fold's last rows are no footer."""
    scan = open_table(frame)
    return scan.source, Table.concat([part.whole() for part in scan.parts()])
