"""Share array work between cores. numpy lets go of the interpreter's lock, so threads are enough."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import polars as pl

Item = TypeVar("Item")
Result = TypeVar("Result")

# With shorter arrays, threads spend more time handing the lock over than they save.
LEAST_LENGTH = 20_000
# The Python between array operations runs on one core, so more threads than this only add memory.
MOST_THREADS = 4

_spared = ContextVar("spared", default=0)


@contextmanager
def sparing_a_core() -> Iterator[None]:
    """Work that this thread spreads leaves one core free for whoever is waiting on another."""
    token = _spared.set(1)
    try:
        yield
    finally:
        _spared.reset(token)


def spread(work: Callable[[Item], Result], items: Iterable[Item], length: int) -> list[Result]:
    """Map over items whose work is on arrays of about this length. `POLARS_MAX_THREADS` bounds the threads too."""
    threads = min(pl.thread_pool_size() - _spared.get(), MOST_THREADS)
    if length < LEAST_LENGTH or threads < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
