"""Clean tables with the answers from the command line, from the answers file and from the terminal."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from cellmend.api import Result
from cellmend.api.model import resolve
from cellmend.api.result import check_known
from cellmend.cli.ask import ask
from cellmend.cli.options import Asking, Cleaning, Telling
from cellmend.cli.targets import Named, beside, check_targets
from cellmend.cli.terminal import progress
from cellmend.decide import Answers
from cellmend.errors import InputError
from cellmend.sources import Scan
from cellmend.sources.outputs import SHARED, together
from cellmend.sources.paths import STANDARD
from cellmend.store.answers import read_lines, write_answers
from cellmend.table import FIXES


class Answering:
    """With `several` tables, an id must be that of a fix in one of them, which `finish` checks."""

    def __init__(self, cleaning: Cleaning, asking: Asking, telling: Telling, several: bool) -> None:
        self.cleaning, self.asking, self.telling, self.several = cleaning, asking, telling, several
        self.given = Answers.of(cleaning.accept, cleaning.reject)
        self.model, self.path = resolve(cleaning.model), asking.answers
        self.fixes, self.answers, self.mode = FIXES.to_frame(), Answers(), SHARED

    def prepare(self, table: str, scan: Scan, outputs: Named) -> None:
        """Check every file that will be written, before the work starts."""
        if STANDARD in (table if self.asking.ask else None, str(self.path)):
            raise InputError("answers cannot go through a pipe along with the table; give both as files")
        if self.asking.ask and self.path is None:
            self.path = beside(scan, "answers", ".csv") or Path("cellmend.answers.csv")
        check_targets(scan, {**outputs, "--answers": self.path}, self.cleaning.inputs)
        if self.path:
            read_lines(self.path)

    def clean(self, scan: Scan) -> Result:
        stored = self.path if self.path and self.path.exists() else None
        with progress(scan, self.telling) as begin:
            result = replace(self.cleaning, accept=(), reject=()).run(scan, begin, self.model, stored)
            result = result.with_answers(self.given)
            self.fixes = pl.concat([self.fixes, result.fixes])
        self.mode &= scan.source.mode
        if self.path:
            self.answers = self.answers.then(result.answers)
        if not self.several:
            self._keep()
        if self.asking.ask and self.path:
            result = ask(result, self.path)
        return result

    def finish(self) -> None:
        if self.several:
            self._keep()

    def _keep(self) -> None:
        check_known(self.given, self.fixes)
        if self.path:
            with together(self.mode):
                write_answers(self.path, self.fixes, self.answers)
