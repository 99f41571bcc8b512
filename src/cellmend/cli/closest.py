"""cellmend closest"""

from pathlib import Path
from typing import Literal

from cellmend.cli.options import INPUT, TELLING, Input, TableArgument, Telling
from cellmend.cli.policy import Top, Value
from cellmend.errors import InputError, shown


def closest(
    source: TableArgument,
    value: Value,
    /,
    *,
    by: Literal["context", "spelling"] | None = None,
    top: Top = 5,
    labels: Path | None = None,
    embeddings: Path | None = None,
    schema: Path | None = None,
    seed: int = 0,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """List the values nearest to a value in DeepRepair's embeddings.

    In place of the table, name a .cellmend file from `cellmend fit --model deeprepair` to skip the training.

    Parameters
    ----------
    value
        Any text.
    by
        By default a value that the table holds is placed by its context, and any other by its spelling.
    top
        How many values to list.
    labels
        Rows that you have checked, from `cellmend sample`.
    embeddings
        A word2vec or fastText file to use instead of training one.
    schema
        A Table Schema, such as one from `cellmend schema`.
    seed
        The same input and seed give the same embeddings.
    """
    from cellmend import api
    from cellmend.cli.terminal import progress, tell

    if source.endswith(".cellmend"):
        if labels or embeddings:
            raise InputError(f"{source} is already trained: drop --labels and --embeddings, or name the table")
        model = api.load(source)
    else:
        scan = reading.open(source)
        with progress(scan, telling) as begin:
            model = api.fit(
                scan, labels, model="deeprepair", seed=seed, schema=schema, embeddings=embeddings, progress=begin
            )
    nearest = model.closest(value, top, by)
    lines = [f"{cosine:6.3f}  {text}" for text, cosine in nearest]
    facts = [{"value": text, "cosine": cosine} for text, cosine in nearest]
    tell(telling, lines or [f"The embedding knows nothing of {shown(value)}."], {"value": value, "closest": facts})
