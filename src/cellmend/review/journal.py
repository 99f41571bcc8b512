"""The user's steps on disk. SQLite makes each one durable, and keeps a second server from writing beside the first."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cellmend.decide import Decision
from cellmend.errors import InputError, first_line
from cellmend.review.steps import Step, latest

VERSION = 1
FILE = "steps.sqlite"
STEP = TypeAdapter(Step)
SCHEMA = """create table if not exists steps (
    number integer primary key, fingerprint text not null, step text not null, undone integer not null default 0)"""


@dataclass(frozen=True)
class Entry:
    number: int
    step: Step
    undone: bool


class Journal:
    """Steps name rows, so they count only for the table with this `fingerprint`. One folder can serve many tables."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.path, self.fingerprint = folder / FILE, fingerprint
        with self._faults():
            folder.mkdir(mode=0o700, exist_ok=True)  # It holds values of the table.
            self._link = sqlite3.connect(self.path, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                self._prepare()
                self.entries = self._read("fingerprint = :table")
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        self._link.executescript("pragma locking_mode = exclusive; pragma synchronous = full; begin exclusive; commit")
        if (found := self._link.execute("pragma user_version").fetchone()[0]) > VERSION:
            raise InputError(f"{self.path} is in format {found}, from a newer cellmend; upgrade to read it")
        self._link.executescript(f"{SCHEMA}; pragma user_version = {VERSION}")

    def _read(self, condition: str) -> tuple[Entry, ...]:
        query = f"select number, step, undone from steps where {condition} order by number"
        lines = self._link.execute(query, {"table": self.fingerprint, "header": self.fingerprint.partition(":")[0]})
        return tuple(Entry(number, STEP.validate_json(step), bool(undone)) for number, step, undone in lines)

    def earlier_decisions(self) -> tuple[Decision, ...]:
        """The decisions by value that were made here about other tables with the same columns."""
        with self._faults():
            entries = self._read("fingerprint != :table and fingerprint like :header || ':%'")
        steps = [entry.step for entry in entries if not entry.undone and entry.step.kind != "carried"]
        return latest(decision for step in steps for decision in step.decisions)

    def add(self, step: Step) -> Entry:
        with self._faults():
            query = "insert into steps (fingerprint, step) values (?, ?)"
            added = self._link.execute(query, [self.fingerprint, STEP.dump_json(step, exclude_defaults=True).decode()])
        self.entries += (Entry(added.lastrowid or 0, step, False),)
        return self.entries[-1]

    def mark(self, number: int, undone: bool) -> Entry:
        """Undo a step, or do it again."""
        old = next((entry for entry in self.entries if entry.number == number), None)
        if old is None:
            raise InputError(f"there is no step {number}; reload the page")
        with self._faults():
            self._link.execute("update steps set undone = ? where number = ?", [undone, number])
        new = Entry(number, old.step, undone)
        self.entries = tuple(new if entry is old else entry for entry in self.entries)
        return new

    def close(self) -> None:
        self._link.close()

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except ValidationError:
            raise InputError(f"{self.path} is damaged; restore it, or start afresh with another --folder") from None
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InputError(f"{self.path} is in use by another review; stop that, or use its page") from None
            why = getattr(error, "strerror", None) or first_line(error)
            raise InputError(f"{self.path} cannot be used: {why}; fix that, or choose another --folder") from None
