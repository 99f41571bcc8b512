"""The list of the tables that the shipped prior was trained on, and the check that a folder holds exactly those."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

MANIFEST = Path(__file__).with_name("corpus.json")


def read_tables(folder: Path) -> Iterator[NDArray[np.object_]]:
    """Each listed table, without the rows in which the manifest knows of a real error."""
    for name, entry in json.loads(MANIFEST.read_bytes())["tables"].items():
        path = folder / name
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != entry["sha256"]:
            raise SystemExit(f"{path} is missing, or is not the file that {MANIFEST.name} lists")
        cells = pl.read_csv(path, infer_schema=False).fill_null("").to_numpy().astype(object)
        yield np.delete(cells, entry.get("without_rows", []), axis=0)
