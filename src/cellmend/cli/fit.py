"""cellmend fit"""

from pathlib import Path

from cellmend.cli.options import INPUT, TELLING, Input, Output, TableArgument, Telling, Texts, reference_files
from cellmend.errors import InputError
from cellmend.shell import command_line


def fit(
    source: TableArgument,
    /,
    *,
    output: Output = None,
    labels: Path | None = None,
    rules: Path | None = None,
    schema: Path | None = None,
    reference: Texts = (),
    decisions: Path | None = None,
    accept: Texts = (),
    reject: Texts = (),
    model: str = "fast",
    embeddings: Path | None = None,
    missing: Texts = (),
    disable: Texts = (),
    seed: int = 0,
    reading: Input = INPUT,
    telling: Telling = TELLING,
) -> None:
    """Learn from a table and save the model, to clean later files with --model.

    Parameters
    ----------
    output
        The file to write. By default NAME.model.cellmend beside the input. It holds values from the table.
    labels
        Rows that you have checked, from `cellmend sample`.
    rules
        Rules that the table should obey, one to a line. The model keeps them.
    schema
        A Table Schema with the columns' types and forms. The model keeps it.
    reference
        COL=FILE, a file of the values that a column may hold. The model keeps them. May be repeated.
    decisions
        Values to replace or keep, and answers to fixes, from --groups or --answers. The model keeps them.
    accept
        The id of a fix to apply to every later file, or `all` or `sure` for this table's fixes. May be repeated.
    reject
        The id of a fix to leave undone in every later file. May be repeated.
    model
        fast, holodetect or deeprepair.
    embeddings
        A word2vec or fastText file for deeprepair to use instead of training its own.
    missing
        A value that stands for a blank and is no error, such as n/a. May be repeated.
    disable
        A detector to switch off, by its name in the findings. May be repeated.
    seed
        The same input and seed give the same model.
    """
    from cellmend import api
    from cellmend.cli.targets import beside, check_targets
    from cellmend.cli.terminal import progress, tell
    from cellmend.sources import made_from
    from cellmend.store.archive import check_model_path
    from cellmend.wording import counted

    scan = reading.open(source)
    target = output or beside(scan, "model", ".cellmend")
    if target is None or (not output and Path(target).exists()):
        raise InputError(f"{target} already exists; " * bool(target) + "name the file for the model with -o")
    inputs = {
        "--labels": labels,
        "--rules": rules,
        "--schema": schema,
        "--decisions": decisions,
        "--embeddings": embeddings,
    }
    references = reference_files(reference)
    check_targets(scan, {"-o": target}, inputs | {f"--reference {name}": path for name, path in references.items()})
    check_model_path(target)
    with progress(scan, telling) as begin, made_from(scan.source):
        fitted = api.fit(
            scan,
            labels,
            rules,
            model,
            seed,
            missing=missing,
            schema=schema,
            references=references,
            decisions=decisions,
            accept=accept,
            reject=reject,
            disable=disable,
            embeddings=embeddings,
            progress=begin,
        )
        begin("Writing")
        fitted.save(target)
    sizes = {"row": fitted.table_counts.size, "label": len(fitted.labels), "rule": len(fitted.rules)}
    sizes["answer"] = len(fitted.answers.ids) + len(fitted.decisions)
    lines = [
        f"Wrote {target}, learned from {', '.join(counted(size, noun) for noun, size in sizes.items())}.",
        "It holds rows and values of the table: keep it as private as the table itself.",
        f"Next: cellmend clean NEW_TABLE --model {command_line([str(target)])}",
    ]
    facts = {"output": str(target), "model": fitted.name, **{f"{noun}s": size for noun, size in sizes.items()}}
    tell(telling, lines, facts, piped=target == "-")
