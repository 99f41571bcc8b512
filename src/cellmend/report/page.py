"""Fill the templates. They escape everything, so a table's text is never read as markup."""

from datetime import datetime
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from cellmend.report.listing import FIXES, listed_changes
from cellmend.report.marks import differences, matches, sentence, visible
from cellmend.report.subject import Subject
from cellmend.sources import PathLike, output
from cellmend.wording import counted

# Fixes that a notebook shows of those that are open, and of the others.
BRIEF_FIXES = 8


@cache
def environment(*packages: str) -> Environment:
    """The report's templates, and those of other `packages` that build on them."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "cellmend.report")]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, visible=visible, number="{:,}".format, percent=percent, about=about)
    templates.filters.update(sentence=sentence, fixes=lambda count: f"{count:,} fix{'es' * (count != 1)}")
    templates.globals.update(differences=differences, matches=matches)
    return templates


def percent(share: float, digits: int = 0) -> str:
    """A share that is never rounded to all or nothing.

    >>> percent(0.9996), percent(1), percent(0.0004, 1)
    ('>99%', '100%', '<0.1%')
    """
    least = 10.0 ** -(digits + 2)
    if 0 < share < least:
        return f"<{least:.{digits}%}"
    return f">{1 - least:.{digits}%}" if 1 - least < share < 1 else f"{share:.{digits}%}"


def about(expected: float) -> str:
    """An estimate, with no more digits than it deserves."""
    if not round(expected):
        return "<1" if expected else "0"
    return f"≈{int(float(f'{round(expected):.2g}')):,}"


def write_report(path: PathLike, subject: Subject) -> None:
    template, made = environment().get_template("report.html"), datetime.now().astimezone()
    page = template.render(subject=subject, changes=listed_changes(subject), most=FIXES, made=made)
    with output(path) as stream:
        stream.write(page.encode(errors="replace"))


def brief(subject: Subject) -> str:
    return environment().get_template("brief.html").render(subject=subject, most=BRIEF_FIXES)
