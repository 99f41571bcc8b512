import zlib
from dataclasses import fields, is_dataclass
from typing import get_args, get_type_hints

from cellmend.neural import models
from cellmend.neural.stored import stored_name


def stored_names(kind):
    if not is_dataclass(kind):
        return [name for part in get_args(kind) for name in stored_names(part)]
    hints = get_type_hints(kind)
    return [name for field in fields(kind) for name in (stored_name(field), *stored_names(hints[field.name]))]


def test_the_names_that_networks_are_stored_by_change_only_with_the_version():
    """Otherwise saved models would be refused as damaged, where they should be refitted. A name may be dropped."""
    names = stored_names(models.holodetect.HoloDetectState | models.deeprepair.DeepRepairState)
    assert (models.VERSION, zlib.crc32(" ".join(names).encode())) == (1, 3351650399)
