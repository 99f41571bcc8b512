"""A fitted model. This is where the models plug in: each is an object that gives predictions on chunks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Protocol, Self, cast

from cellmend import engine
from cellmend.api.view import View
from cellmend.decide import Answers, Decision
from cellmend.decide.drift import drift_notes
from cellmend.decide.unseen import UnseenCategoryGuard
from cellmend.detect.predictions import Predictor
from cellmend.errors import InputError, nearest, needs_extra, shown
from cellmend.labels import Checked
from cellmend.noise.policy import NoisePolicy
from cellmend.noise.transformations import Transformation
from cellmend.profile.table import Profile
from cellmend.rules import Rule, parse
from cellmend.sources import PathLike
from cellmend.store.archive import refusing_damage
from cellmend.store.model import Saved, read_model, write_model
from cellmend.table import Labels, Table
from cellmend.tableschema import Schema
from cellmend.types import ColumnType

NAMES = ("fast", "holodetect", "deeprepair")

# Hears what is being done, such as "Counting values".
Progress = Callable[[str], None]


class Fitted(Predictor, Protocol):
    """A model that can be told the counts of another table, and given more detectors."""

    @property
    def profile(self) -> Profile: ...

    def meet(self, met: engine.ValueCounts, /) -> Self: ...

    def with_setup(self, setup: engine.Setup, /) -> Self: ...


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` learned from a table. Pass it to `clean` as `model` to treat another table in the same way."""

    name: str
    predictor: Fitted
    table_counts: engine.TableCounts
    labels: Labels
    checked: Table
    rules: tuple[str, ...]
    missing: frozenset[str]
    embeddings: Path | None = None
    setup: engine.Setup = engine.DEFAULT
    answers: Answers = Answers()  # noqa: RUF009 (it is frozen)
    other_detectors: frozenset[str] = frozenset()  # The names of the user's own, which a saved model lacks.
    decisions: tuple[Decision, ...] = ()

    def with_setup(self, more: engine.Setup) -> "Model":
        """The model with more detectors, types or lists. The table is not counted again."""
        if more == engine.DEFAULT:
            return self
        setup = self.setup.then(more)
        return replace(self, predictor=self.predictor.with_setup(setup), setup=setup)

    @property
    def names(self) -> tuple[str, ...]:
        return self.table_counts.names

    @property
    def types(self) -> dict[str, ColumnType]:
        return {column.name: column.type for column in self.predictor.profile.columns}

    @property
    def schema(self) -> Schema | None:
        return self.setup.schema

    def schema_rules(self, names: Sequence[str]) -> list[Rule]:
        """The rules that its schema has for a table with these columns."""
        shared = [name for name in self.names if name in names]
        return [*_parsed([*self.schema.rules(shared)] if self.schema else (), self.names)]

    @property
    def parsed_rules(self) -> Sequence[Rule]:
        """A rule's text lists its values, so one that named a file is known by its column's reference list."""
        lists = {frozenset(values) for values in self.setup.references.values()}
        return [replace(rule, from_file=rule.valid_values in lists) for rule in _parsed(self.rules, self.names)]

    def meet(self, met: engine.ValueCounts, names: Sequence[str]) -> tuple[Predictor, list[str]]:
        """The judge of another table, which has these counts and columns, and notes on how it has drifted."""
        return UnseenCategoryGuard(self.predictor.meet(met), self.table_counts, met.repeats), drift_notes(
            self.table_counts, met, names
        )

    def policy(self, value: str) -> dict[Transformation, float]:
        """How this table's errors would spoil `value`: HoloDetect's learned policy, likeliest transformation first."""
        from cellmend.neural.pool import TrainingPool, randomness

        pool = TrainingPool.gather(self.table_counts, self.labels, self.checked, randomness(self.table_counts))
        return NoisePolicy.learn((example.truth, example.value) for example in pool.examples).given(value)

    def closest(
        self, value: str, n: int = 5, by: Literal["context", "spelling"] | None = None
    ) -> list[tuple[str, float]]:
        """The table's values nearest to `value` in DeepRepair's embeddings, with their cosines.

        By default a value that the table holds is placed by its context, and any other by its spelling.
        """
        if self.name != "deeprepair":
            raise InputError(f"the model {self.name} has no embeddings to search: fit the model deeprepair")
        if n < 1 or by not in (None, "context", "spelling"):
            raise InputError(f"cannot list {n} values by {by}: ask for 1 or more, by context or spelling")
        from cellmend.neural.deeprepair.model import DeepRepair

        return cast(DeepRepair, self.predictor).closest(value, n, by)

    def save(self, path: PathLike) -> None:
        """Write the model for `load`. The file holds rows and values of the table, so keep it as private."""
        saved = Saved(self.name, self.table_counts, self.labels, self.checked, self.rules, self.missing)
        own = self.other_detectors | {detector.name for detector in self.setup.detectors}
        saved = replace(saved, answers=self.answers, decisions=self.decisions, setup=self.setup, other_detectors=own)
        if self.name != "fast":
            from cellmend.neural import models

            network, weights = models.pack(cast(models.Neural, self.predictor))
            saved = replace(saved, network=network, weights=weights)
        write_model(path, saved)


def load(path: PathLike) -> Model:
    """Open a model that `Model.save` or `cellmend fit` wrote, with this release or any earlier one."""
    saved = read_model(path)
    check_name(saved.name)
    rules = _parsed(saved.rules, saved.table_counts.names)
    if saved.name == "fast":
        predictor: Fitted = engine.learn(saved.table_counts, saved.labels, saved.checked, saved.setup)
    else:
        from cellmend.neural import models

        with refusing_damage(path):
            network = dict(saved.network or {})
            predictor = models.unpack(
                saved.name, network, saved.weights, saved.table_counts, saved.labels, saved.checked, rules
            )
        predictor = predictor if saved.setup == engine.DEFAULT else predictor.with_setup(saved.setup)
    model = Model(saved.name, predictor, saved.table_counts, saved.labels, saved.checked, saved.rules, saved.missing)
    model = replace(model, answers=saved.answers, decisions=saved.decisions)
    return replace(model, setup=saved.setup, other_detectors=saved.other_detectors)


def _parsed(rules: Sequence[str], names: Sequence[str]) -> Sequence[Rule]:
    """A model's rules carry their own lists of values, so they name no file."""
    return parse(list(rules), names, files=False) if rules else ()


def resolve(model: PathLike | Model) -> str | Model:
    """The name of a model to fit, or a fitted model: as given, or from its file."""
    if isinstance(model, Model) or model in NAMES:
        return model
    if isinstance(model, str) and model.isalpha() and not Path(model).exists():
        check_name(model)
    return load(model)


def check_name(name: str) -> None:
    if name not in NAMES:
        raise InputError(f"there is no model {shown(name)}; {nearest(name, NAMES)}")
    if name != "fast":
        with needs_extra("neural", f"the model {name}"):
            import gensim  # noqa: F401
            import jax  # noqa: F401


def embeddings_for(model: str | Model, given: PathLike | None) -> Path | None:
    if given is not None and model != "deeprepair":
        raise InputError("pretrained embeddings are only used in fitting the model deeprepair: choose it, or give none")
    return None if given is None else Path(given)


def train(
    view: View,
    checked: Checked,
    rules: Sequence[Rule],
    name: str,
    seed: int,
    progress: Progress,
    embeddings: Path | None = None,
    setup: engine.Setup = engine.DEFAULT,
) -> Model:
    progress("Counting values")
    table_counts = engine.count(view.chunks, seed=seed)
    progress("Learning")
    return teach(name, table_counts, view, checked, rules, embeddings, setup)


def retrain(model: Model, view: View, checked: Checked) -> Model:
    """What `train` would give with these labels in place of the model's, without counting the table again."""
    return teach(model.name, model.table_counts, view, checked, model.parsed_rules, model.embeddings, model.setup)


def teach(
    name: str,
    table_counts: engine.TableCounts,
    view: View,
    checked: Checked,
    rules: Sequence[Rule],
    embeddings: Path | None = None,
    setup: engine.Setup = engine.DEFAULT,
) -> Model:
    """The model `name`, for a table that has been counted."""
    labels = view.labels(checked.labels)
    rows = view.checked(checked.rows, labels)
    predictor = _learn(name, table_counts, labels, rows, rules, embeddings, setup)
    return Model(
        name, predictor, table_counts, labels, rows, tuple(rule.text for rule in rules), view.missing, embeddings, setup
    )


def _learn(
    name: str,
    table_counts: engine.TableCounts,
    labels: Labels,
    checked: Table,
    rules: Sequence[Rule],
    embeddings: Path | None,
    setup: engine.Setup,
) -> Fitted:
    if name == "fast":
        return engine.learn(table_counts, labels, checked, setup)
    from cellmend.neural import models

    fitted = models.fit(name, table_counts, labels, checked, rules, embeddings)
    return fitted if setup == engine.DEFAULT else fitted.with_setup(setup)
