"""What the user adds to the engine, or takes out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cellmend.detect.builtin import DETECTORS
from cellmend.detect.protocol import Detector
from cellmend.errors import InputError, nearest, shown
from cellmend.statistics.suggest import STATISTICS
from cellmend.tableschema import Schema, SchemaConstraints
from cellmend.types import ColumnType
from cellmend.types.protocol import DeclaredType


@dataclass(frozen=True)
class Setup:
    """`declared` types and `references` are by the column's name. `detectors` run after the built-in ones.

    The `schema` adds types, lists and a detector of its own.
    """

    detectors: tuple[Detector, ...] = ()
    disabled: frozenset[str] = frozenset()
    types: tuple[type[ColumnType], ...] = ()
    declared: Mapping[str, ColumnType] = field(default_factory=dict)
    references: Mapping[str, Sequence[str]] = field(default_factory=dict)
    schema: Schema | None = None

    @property
    def all_declared(self) -> Mapping[str, ColumnType | DeclaredType]:
        return {**(self.schema.declared if self.schema else {}), **self.declared}

    @property
    def all_references(self) -> Mapping[str, Sequence[str]]:
        return {**(self.schema.references if self.schema else {}), **self.references}

    @property
    def all_detectors(self) -> list[Detector]:
        return [*DETECTORS, *([SchemaConstraints(self.schema)] if self.schema else []), *self.detectors]

    def enabled(self) -> list[Detector]:
        return [detector for detector in self.all_detectors if detector.name not in self.disabled]

    def check(self) -> None:
        names = [STATISTICS, *(detector.name for detector in self.all_detectors)]
        if unknown := self.disabled - set(names):
            raise InputError(f"there is no detector {shown(min(unknown))}; {nearest(min(unknown), names)}")
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two detectors are called {shown(repeated[0])}; give yours another name")

    def then(self, later: "Setup") -> "Setup":
        """This setup with what a later one adds. A detector or a column that both name is the later one's."""
        return Setup(
            tuple({detector.name: detector for detector in (*self.detectors, *later.detectors)}.values()),
            self.disabled | later.disabled,
            tuple(dict.fromkeys((*later.types, *self.types))),
            {**self.declared, **later.declared},
            {**self.references, **later.references},
            later.schema or self.schema,
        )


DEFAULT = Setup()
