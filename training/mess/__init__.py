"""Generated tables with the mess that people make, and with rare true values that look like it.

Each module lists its `GENERATORS`. The detectors' reliability is measured on all of them together.
"""

import importlib
import pkgutil
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class MessyTable:
    """Columns by name, as typed and as they should be. The user has checked the rows in `checked`."""

    dirty: dict[str, list[str]]
    clean: dict[str, list[str]]
    checked: Sequence[int] = ()
    references: dict[str, list[str]] = field(default_factory=dict)
    rules: Sequence[str] = ()


Generator = Callable[[random.Random], MessyTable]


def generators() -> dict[str, Generator]:
    modules = [importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    listed = [(module, each) for module in modules for each in getattr(module, "GENERATORS", ())]
    return {f"{module.__name__.rpartition('.')[2]}.{each.__name__}": each for module, each in listed}
