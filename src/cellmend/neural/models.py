"""Fit, store and restore the neural models by name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cellmend import engine
from cellmend.neural.deeprepair import model as deeprepair
from cellmend.neural.holodetect import model as holodetect
from cellmend.neural.stored import Arrays, flatten, rebuild
from cellmend.rules import Rule
from cellmend.table import Labels, Table

Neural = holodetect.HoloDetect | deeprepair.DeepRepair

# Raise this with any change to what a network reads or holds: stored weights then no longer fit, and are refitted.
VERSION = 1


def fit(
    name: str,
    table_counts: engine.TableCounts,
    labels: Labels,
    checked: Table,
    rules: Sequence[Rule] = (),
    embeddings: Path | None = None,
) -> Neural:
    """Fit "holodetect" or "deeprepair" with the counts' seed. Only the latter takes pretrained `embeddings`."""
    if name == "holodetect":
        return holodetect.HoloDetect.fit(table_counts, labels, checked, rules)
    return deeprepair.DeepRepair.fit(table_counts, labels, checked, embeddings)


def pack(model: Neural) -> tuple[dict[str, Any], Arrays]:
    """What the model learned, as JSON and arrays. The counts, labels and rules are not in it."""
    arrays: Arrays = {}
    return {"version": VERSION, "learned": flatten(model.learned, arrays, "learned")}, arrays


def unpack(
    name: str,
    plain: dict[str, Any],
    arrays: Arrays,
    table_counts: engine.TableCounts,
    labels: Labels,
    checked: Table,
    rules: Sequence[Rule] = (),
) -> Neural:
    """Undo `pack`, given what the model was fitted to. One stored by a release with other networks is refitted."""
    if plain["version"] != VERSION:
        return fit(name, table_counts, labels, checked, rules)
    default = engine.learn(table_counts, labels, checked)
    if name == "holodetect":
        learned = rebuild(holodetect.HoloDetectState, plain["learned"], arrays)
        return holodetect.HoloDetect(default, tuple(rules), learned)
    return deeprepair.DeepRepair(default, rebuild(deeprepair.DeepRepairState, plain["learned"], arrays))
