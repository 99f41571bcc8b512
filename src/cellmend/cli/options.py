"""Options that several commands share."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY
from cellmend.errors import InputError, shown

if TYPE_CHECKING:
    from cellmend.api import Model, Result
    from cellmend.api.model import Progress
    from cellmend.sources import Scan

TableArgument = Annotated[
    str,
    Parameter(
        name="TABLE",
        allow_leading_hyphen=True,
        help="A .csv, .tsv, .xlsx, .parquet or .json file, a database URL, or - for standard input.",
    ),
]
MoreTables = Annotated[str, Parameter(show=False)]
Output = Annotated[str | None, Parameter(name=["--output", "-o"], allow_leading_hyphen=True, metavar="FILE")]
Texts = Annotated[tuple[str, ...], Parameter(allow_leading_hyphen=True, json_list=False, show_default=False)]


def reference_files(given: tuple[str, ...]) -> dict[str, Path]:
    """The files of `--reference`, by column."""
    for each in given:
        if not all(each.partition("=")):
            raise InputError(f"--reference {shown(each)} needs a column and a file, as in country=countries.txt")
    return {column: Path(path) for column, _, path in (each.partition("=") for each in given)}


@Parameter(name="*", group=Group("Reading the table", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class Input:
    encoding: str | None = None
    """Of a text file, if it is not UTF-8 and has no BOM: cp1252 and so on."""
    delimiter: str | None = None
    """Between fields, if it is not found: one character, tab, space or none."""
    no_header: bool = False
    """The first line is data. Columns are called column_1, column_2 and so on."""
    sheet: str | None = None
    """The sheet of a workbook, if not the first that holds a table."""
    table: str | None = None
    """The table of a database: NAME or SCHEMA.NAME."""

    def open(self, source: str) -> "Scan":
        from cellmend.sources import open_table

        return open_table(
            source,
            encoding=self.encoding,
            delimiter=self.delimiter,
            header=not self.no_header,
            sheet=self.sheet,
            table=self.table,
        )


@Parameter(name="*", group=Group("Cleaning", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class Cleaning:
    labels: Path | None = None
    """Rows that you have checked, from `cellmend sample`."""
    rules: Path | None = None
    """Rules that the table should obey, one to a line."""
    schema: Path | None = None
    """A Table Schema with the columns' types and forms, such as one from `cellmend schema`."""
    reference: Annotated[Texts, Parameter(metavar="COL=FILE")] = ()
    """A file of the values that a column may hold. Others are mapped onto them, or listed. May be repeated."""
    decisions: Path | None = None
    """Values to replace or keep, and answers to fixes, from --groups or --answers."""
    accept: Annotated[Texts, Parameter(metavar="ID")] = ()
    """Apply the fix with this id. `all` is every fix, and `sure` those that reach --min-confidence. May be repeated."""
    reject: Annotated[Texts, Parameter(metavar="ID")] = ()
    """Leave the fix with this id undone and unlisted. May be repeated."""
    model: str = "fast"
    """fast, holodetect, deeprepair, or a file from `cellmend fit`."""
    embeddings: Path | None = None
    """A word2vec or fastText file for deeprepair to use instead of training its own."""
    min_confidence: float = MIN_CONFIDENCE
    """Apply the repairs that are at least this likely to be right."""
    min_probability: float = MIN_PROBABILITY
    """List the cells that are more likely than this to be wrong (down to 0.2)."""
    only: Texts = ()
    """Clean this column and no other. May be repeated."""
    skip: Texts = ()
    """Leave this column alone. May be repeated."""
    missing: Texts = ()
    """A value that stands for a blank and is no error, such as n/a. May be repeated."""
    disable: Annotated[Texts, Parameter(metavar="DETECTOR")] = ()
    """Switch off a detector, by its name in the findings. May be repeated."""
    seed: int = 0
    """The same input and seed give the same output."""

    @property
    def inputs(self) -> dict[str, Path | None]:
        saved = Path(self.model) if Path(self.model).is_file() else None
        return {
            "--labels": self.labels,
            "--rules": self.rules,
            "--schema": self.schema,
            "--decisions": self.decisions,
            "--model": saved,
            "--embeddings": self.embeddings,
            **{f"--reference {column}": path for column, path in reference_files(self.reference).items()},
        }

    def run(
        self, scan: "Scan", progress: "Progress", model: "Model | str | None" = None, answers: Path | None = None
    ) -> "Result":
        """`model` is `self.model`, if it is loaded already. `answers` outrank the decisions."""
        from cellmend.api import clean

        return clean(
            scan,
            self.labels,
            self.rules,
            model or self.model,
            self.seed,
            min_confidence=self.min_confidence,
            min_probability=self.min_probability,
            only=self.only,
            skip=self.skip,
            missing=self.missing,
            references=reference_files(self.reference),
            decisions=filter(None, (self.decisions, answers)),
            schema=self.schema,
            accept=self.accept,
            reject=self.reject,
            disable=self.disable,
            embeddings=self.embeddings,
            progress=progress,
        )


@Parameter(name="*", group=Group("Answering fixes", sort_key=1.5))
@dataclass(frozen=True, kw_only=True)
class Asking:
    ask: bool = False
    """Go through the open fixes at the terminal. Each answer is saved at once, in --answers or NAME.answers.csv."""
    answers: Path | None = None
    """Keep the answers here (.csv or .xlsx). The file is read if it exists, and gains new answers and open fixes."""


@Parameter(name="*", group=Group("Files about the findings", sort_key=3))
@dataclass(frozen=True, kw_only=True)
class Records:
    findings: Path | None = None
    """Write every finding here (.csv or .xlsx), to read, or to edit for `cellmend apply`."""
    groups: Path | None = None
    """Write one line for each repeated change here, to decide on and pass back as --decisions."""
    quarantine: Path | None = None
    """Write a copy of the rows that still hold a suspected error here."""
    report: Path | None = None
    """Write a report here: one .html page that opens in any browser, to read or send on."""

    @property
    def outputs(self) -> dict[str, Path | None]:
        return {
            "--findings": self.findings,
            "--groups": self.groups,
            "--quarantine": self.quarantine,
            "--report": self.report,
        }

    def of(self, table: str) -> "Records":
        """With the table's name in place of {name}."""
        from cellmend.cli.tables import named

        return replace(self, **{key: Path(str(named(path, table))) for key, path in vars(self).items() if path})

    def write(self, result: "Result", *, written: bool) -> None:
        """`written` says whether the changes go into a table."""
        for path, write in (
            (self.findings, result.write_findings),
            (self.groups, result.write_groups),
            (self.quarantine, result.write_quarantine),
            (self.report, lambda path: result.report(path, written=written)),
        ):
            if path:
                write(path)


@Parameter(name="*", group=Group("Messages", sort_key=4))
@dataclass(frozen=True, kw_only=True)
class Telling:
    json: bool = False
    """Print the summary as JSON."""
    quiet: Annotated[bool, Parameter(alias="-q")] = False
    """Print nothing but errors."""


INPUT, CLEANING, ASKING, RECORDS, TELLING = Input(), Cleaning(), Asking(), Records(), Telling()
