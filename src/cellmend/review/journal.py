"""The user's steps on disk. SQLite makes each one durable, and keeps a second server from writing beside the first."""

import io
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl
from pydantic import TypeAdapter, ValidationError

from cellmend.errors import InputError, first_line
from cellmend.review.rulings import NO_RULINGS, gathered
from cellmend.review.steps import ReviewStep

FILE = "steps.sqlite"
# What brings a file from each format to the next. A step of format 1 has no rulings until its table is opened.
MIGRATIONS = (
    """create table if not exists steps (number integer primary key,
        fingerprint text not null, step text not null, undone integer not null default 0)""",
    """alter table steps add column rulings blob;
    create table exports (fingerprint text primary key, export text not null)""",
)
VERSION = len(MIGRATIONS)


@dataclass(frozen=True, eq=False)
class JournalEntry:
    number: int
    step: ReviewStep
    rulings: pl.DataFrame
    undone: bool = False


@dataclass(frozen=True)
class SavedExport:
    """The `steps` that stood when it was made, and the commands that use its files."""

    folder: str
    steps: tuple[int, ...]
    replay: str
    next_file: str


STEP, EXPORT = TypeAdapter(ReviewStep), TypeAdapter(SavedExport)
# Works out the rulings of a step that was stored without them, given the steps before it.
Migration = Callable[[ReviewStep, tuple[JournalEntry, ...]], pl.DataFrame]


class Journal:
    """Steps name rows, so they count only for the table with this `fingerprint`. One folder can serve many tables."""

    def __init__(self, folder: Path, fingerprint: str, migrate: Migration) -> None:
        self.path, self.fingerprint = folder / FILE, fingerprint
        self.entries: tuple[JournalEntry, ...] = ()
        with self._faults():
            folder.mkdir(mode=0o700, exist_ok=True)  # It holds values of the table.
            self._link = sqlite3.connect(self.path, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                self._prepare()
                self._read(migrate)
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        self._link.executescript("pragma locking_mode = exclusive; pragma synchronous = full; begin exclusive; commit")
        if (found := self._link.execute("pragma user_version").fetchone()[0]) > VERSION:
            raise InputError(f"{self.path} is in format {found}, from a newer cellmend; upgrade to read it")
        for version, script in enumerate(MIGRATIONS[found:], found + 1):
            self._link.executescript(f"begin; {script}; pragma user_version = {version}; commit")

    def _read(self, migrate: Migration) -> None:
        query = "select number, step, rulings, undone from steps where fingerprint = ? order by number"
        self._link.execute("begin")
        for number, text, packed, undone in self._link.execute(query, [self.fingerprint]).fetchall():
            step = STEP.validate_json(text)
            if packed is None:
                packed = _packed(migrate(step, self.entries))
                self._link.execute("update steps set rulings = ? where number = ?", [packed, number])
            rulings = gathered([pl.read_parquet(packed)]) if packed else NO_RULINGS
            self.entries += (JournalEntry(number, step, rulings, bool(undone)),)
        self._link.execute("commit")
        saved = self._link.execute("select export from exports where fingerprint = ?", [self.fingerprint]).fetchone()
        self.export = EXPORT.validate_json(saved[0]) if saved else None

    def earlier_steps(self) -> list[ReviewStep]:
        """The steps that were taken here on other tables with the same columns, and not undone."""
        query = "select step from steps where fingerprint != ? and fingerprint like ? and not undone order by number"
        with self._faults():
            lines = self._link.execute(query, [self.fingerprint, self.fingerprint.partition(":")[0] + ":%"])
            return [step for (text,) in lines if (step := STEP.validate_json(text)).kind != "carried"]

    def add(self, step: ReviewStep, rulings: pl.DataFrame) -> JournalEntry:
        line = [self.fingerprint, STEP.dump_json(step, exclude_defaults=True).decode(), _packed(rulings)]
        with self._faults():
            added = self._link.execute("insert into steps (fingerprint, step, rulings) values (?, ?, ?)", line)
        self.entries += (JournalEntry(added.lastrowid or 0, step, rulings),)
        return self.entries[-1]

    def mark(self, old: JournalEntry, undone: bool) -> JournalEntry:
        """Undo a step, or do it again."""
        with self._faults():
            self._link.execute("update steps set undone = ? where number = ?", [undone, old.number])
        new = replace(old, undone=undone)
        self.entries = tuple(new if entry is old else entry for entry in self.entries)
        return new

    def exported(self, export: SavedExport) -> None:
        with self._faults():
            self._link.execute("replace into exports values (?, ?)", [self.fingerprint, EXPORT.dump_json(export)])
        self.export = export

    def close(self) -> None:
        self._link.close()

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (ValidationError, pl.exceptions.ComputeError):
            raise InputError(f"{self.path} is damaged; restore it, or start afresh with another --folder") from None
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InputError(f"{self.path} is in use by another review; stop that, or use its page") from None
            why = getattr(error, "strerror", None) or first_line(error)
            raise InputError(f"{self.path} cannot be used: {why}; fix that, or choose another --folder") from None


def _packed(rulings: pl.DataFrame) -> bytes:
    stream = io.BytesIO()
    if rulings.height:
        rulings.write_parquet(stream, statistics=False)
    return stream.getvalue()
