"""What the user adds to the engine, or takes out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cellmend.detect.builtin import DETECTORS
from cellmend.detect.protocol import Detector
from cellmend.errors import InputError, nearest, shown
from cellmend.statistics.suggest import STATISTICS
from cellmend.types import ColumnType


@dataclass(frozen=True)
class Setup:
    """`declared` types and `references` are by the column's name. `detectors` run after the built-in ones."""

    detectors: tuple[Detector, ...] = ()
    disabled: frozenset[str] = frozenset()
    types: tuple[type[ColumnType], ...] = ()
    declared: Mapping[str, ColumnType] = field(default_factory=dict)
    references: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def enabled(self) -> list[Detector]:
        return [detector for detector in (*DETECTORS, *self.detectors) if detector.name not in self.disabled]

    def check(self) -> None:
        names = [STATISTICS, *(detector.name for detector in (*DETECTORS, *self.detectors))]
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
        )


DEFAULT = Setup()
