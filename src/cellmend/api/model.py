"""A fitted model. This is where the models plug in: each is an object that gives verdicts on chunks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import polars as pl

from cellmend import engine
from cellmend.api.view import View
from cellmend.errors import InputError, nearest, needs_extra, shown
from cellmend.labels import Checked
from cellmend.rules import Rule
from cellmend.table import Labels, Table

NAMES = ("fast", "holodetect", "deeprepair")

# Hears what is being done, such as "Counting values".
Progress = Callable[[str], None]


class Judge(Protocol):
    @property
    def missed(self) -> float: ...

    def verdicts(self, chunk: Table, counted: bool, /) -> pl.DataFrame: ...

    def meet(self, chunks: engine.Chunks, /) -> Self: ...


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` learned from a table. Pass it to `clean` as `model` to treat another table in the same way."""

    name: str
    judge: Judge
    census: engine.Census
    labels: Labels
    checked: Table
    rules: tuple[str, ...]
    missing: frozenset[str]

    @property
    def names(self) -> tuple[str, ...]:
        return self.census.names


def check_name(name: str) -> None:
    if name not in NAMES:
        raise InputError(f"there is no model {shown(name)}; {nearest(name, NAMES)}")
    if name != "fast":
        with needs_extra("neural", f"the model {name}"):
            import gensim  # noqa: F401
            import jax  # noqa: F401


def train(view: View, checked: Checked, rules: Sequence[Rule], name: str, seed: int, progress: Progress) -> Model:
    progress("Counting values")
    census = engine.count(view.chunks, seed=seed)
    progress("Learning")
    labels = view.labels(checked.labels)
    rows = view.checked(checked.rows, labels)
    judge = _learn(name, census, labels, rows, rules)
    return Model(name, judge, census, labels, rows, tuple(rule.text for rule in rules), view.missing)


def _learn(name: str, census: engine.Census, labels: Labels, checked: Table, rules: Sequence[Rule]) -> Judge:
    return engine.learn(census, labels, checked)
