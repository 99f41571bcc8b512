"""The outcome of `check` as JUnit XML: a suite for each table, and a case for each check."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from cellmend.cli.tables import TableOutcome
from cellmend.cli.terminal import printable
from cellmend.errors import InputError
from cellmend.sources import PathLike, output
from cellmend.sources.outputs import check_writable
from cellmend.sources.paths import same_file


def check_junit_path(path: Path, taken: Iterable[PathLike | None]) -> None:
    if path.suffix.lower() != ".xml" or path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: --junit needs a name that ends in .xml, in a folder that exists")
    if any(same_file(other, path) for other in taken if other):
        raise InputError(f"{path} is given twice and would be overwritten; choose another name for --junit")
    check_writable(path)


def write_junit(path: PathLike, outcomes: Sequence[TableOutcome]) -> None:
    """All text goes through `printable`, as XML cannot hold control characters even when they are escaped."""
    root = Element("testsuites", name="cellmend check")
    for outcome in outcomes:
        table = printable(outcome.table)
        suite = SubElement(root, "testsuite", name=table)
        for name, problem in ({"read": outcome.error} if outcome.error else outcome.checks).items():
            case = SubElement(suite, "testcase", classname=table, name=name)
            if problem:
                SubElement(case, "error" if outcome.error else "failure", message=printable(problem), type=name)
        SubElement(suite, "system-out").text = "\n".join(printable(str(line)) for line in outcome.lines)
    for element in (root, *root):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(total, str(len(list(element.iter(tag)))))
    indent(root)
    with output(path) as stream:
        ElementTree(root).write(stream, "utf-8", xml_declaration=True)
