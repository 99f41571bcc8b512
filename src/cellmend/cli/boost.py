"""cellmend boost"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from cellmend.cli.options import INPUT, TELLING, Input, Output, TableArgument, Telling
from cellmend.errors import InputError, needs_extra, shown

if TYPE_CHECKING:
    import polars as pl

    from cellmend.ml import BoostClean
    from cellmend.sources import PathLike, Scan
    from cellmend.table import Floats


def boost(
    source: TableArgument,
    /,
    *,
    target: Annotated[str, Parameter(allow_leading_hyphen=True)],
    predict: str | None = None,
    output: Output = None,
    classifier: Literal["forest", "logistic"] = "forest",
    rounds: int = 3,
    seed: int = 0,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """Find the cleaning that helps a classifier, and say whether to use it.

    Parameters
    ----------
    target
        The column that holds the class to predict.
    predict
        A table of new rows with the same columns, to classify. It is read with the same options.
    output
        Where to write those rows with their predictions. By default NAME.predictions.csv beside them.
    classifier
        A random forest, or a logistic regression.
    rounds
        Rounds of boosting, which is the most cleanings that can be chosen.
    seed
        The same input and seed give the same plan.
    """
    import warnings

    from cellmend.cli.terminal import progress, tell

    with needs_extra("ml", "cellmend boost"):
        from sklearn.linear_model import LogisticRegression

        from cellmend.ml import BoostClean
        from cellmend.ml.holdout import fit_and_test

    if output and not predict:
        raise InputError("-o names the file for predictions; give the rows to classify with --predict")
    scan = reading.open(source)
    position = scan.position(target)
    names = [name for at, name in enumerate(scan.names) if at != position]
    if not names:
        raise InputError(f"{scan.source.name} has no column but {shown(target)} to predict it from")
    new = reading.open(predict) if predict else None
    destination = _destination(scan, new, output) if new is not None else None
    new_rows = _columns(new, names) if new is not None else None

    model = BoostClean(LogisticRegression(max_iter=1000) if classifier == "logistic" else None, rounds, seed)
    # The plan reports the candidates that failed, and a warning from each training would bury it.
    with progress(scan, telling) as begin, warnings.catch_warnings(action="ignore"):
        rows, labels = _columns(scan, names), _columns(scan, [scan.names[position]]).to_series()
        begin("Training candidates")
        outcome = fit_and_test(model, rows, labels, seed)
    lines = list(outcome.lines)
    if new is not None and new_rows is not None and destination is not None:
        _write(model, outcome.predict_proba(new_rows), new, destination)
        how = "with the plan" if outcome.use_plan else "without cleaning"
        lines.append(f"Wrote the predictions, made {how}, to {destination}.")
    facts = {
        "held_out": asdict(outcome.held_out),
        "use_plan": outcome.use_plan,
        "plan": asdict(model.plan_),
        "output": destination and str(destination),
    }
    tell(telling, lines, facts, piped=destination == "-")


def _destination(scan: "Scan", new: "Scan", output: str | None) -> "PathLike":
    from cellmend.cli.targets import beside, check_targets

    destination = output or beside(new, "predictions", ".csv") or "-"
    if not output and destination != "-" and Path(destination).exists():
        raise InputError(f"{destination} already exists; name the file to write with -o")
    for each in (scan, new):
        check_targets(each, {"-o": destination}, {})
    return destination


def _columns(scan: "Scan", names: "list[str] | tuple[str, ...]") -> "pl.DataFrame":
    """These columns of the data rows, as text."""
    from cellmend.table import Table

    positions = [scan.position(name) for name in names]
    table = Table.concat(list(scan.chunks()))
    if not len(table):
        raise InputError(f"{scan.source.name} has no rows of data")
    frame = Table(tuple(table.columns[at] for at in positions), table.rows).to_frame()
    frame.columns = list(names)
    return frame


def _write(model: "BoostClean", probabilities: "Floats", new: "Scan", destination: "PathLike") -> None:
    import polars as pl

    from cellmend.sources import made_from, output
    from cellmend.sources.export import write_frames
    from cellmend.table import public_names

    *_, label, sure = public_names([*new.names, "prediction", "probability"])
    added = [
        pl.Series(label, model.classes_[probabilities.argmax(axis=1)].tolist()),
        pl.Series(sure, probabilities.max(axis=1).round(4)),
    ]
    with made_from(new.source), output(destination) as stream:
        write_frames([_columns(new, new.names).hstack(added)], destination, stream)
