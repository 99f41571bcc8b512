"""cellmend policy"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from cellmend.cli.options import INPUT, TELLING, Input, TableArgument, Telling
from cellmend.errors import shown

Value = Annotated[str, Parameter(allow_leading_hyphen=True)]
Top = Annotated[int, Parameter(name=["--top", "-n"], validator=validators.Number(gte=1))]


def policy(
    source: TableArgument,
    value: Value,
    /,
    *,
    labels: Path | None = None,
    top: Top = 10,
    schema: Path | None = None,
    seed: int = 0,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """Show how this table's errors would spoil a value: HoloDetect's learned policy.

    Parameters
    ----------
    value
        Any text. The transformations that apply to it are listed with their probabilities.
    labels
        Rows that you have checked, from `cellmend sample`. Without them, errors are found by weak supervision.
    top
        How many transformations to list.
    schema
        A Table Schema, such as one from `cellmend schema`.
    seed
        The same input and seed give the same policy.
    """
    from cellmend import api
    from cellmend.cli.terminal import progress, tell

    scan = reading.open(source)
    with progress(scan, telling) as begin:
        likeliest = list(api.fit(scan, labels, seed=seed, schema=schema, progress=begin).policy(value).items())[:top]
    lines = [f"{probability:6.1%}  {transformation}" for transformation, probability in likeliest]
    facts = [{"old": old, "new": new, "probability": probability} for (old, new), probability in likeliest]
    nothing = f"No transformation learned from this table applies to {shown(value)}. More --labels may show one."
    tell(telling, lines or [nothing], {"value": value, "transformations": facts})
