"""Run jobs side by side. Threads share the rows, start at once, and can run a function that cannot be pickled."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from joblib import Parallel, delayed
from sklearn import config_context, get_config
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")


@contextmanager
def _sharing_filters() -> Iterator[None]:
    """Forests rewrite the process's warning filters for each tree, and two at once can leave them half written.

    scikit-learn takes empty filters for a misuse of its `delayed`, and says so for every tree. No filter can hide that.
    """
    with warnings.catch_warnings():
        show = warnings.showwarning

        def unless_misled(message: Warning | str, *more: Any, **named: Any) -> None:
            if "sklearn.utils.parallel.delayed" not in str(message):
                show(message, *more, **named)

        warnings.showwarning = unless_misled
        yield


def in_threads(job: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None) -> list[Result]:
    # scikit-learn's settings belong to the thread that made them.
    settings = get_config()

    def configured(item: Item) -> Result:
        with config_context(**settings):
            return job(item)

    # Idle BLAS threads spin, on the cores that the jobs need.
    with threadpool_limits(1, user_api="blas"), _sharing_filters():
        return list(Parallel(n_jobs, require="sharedmem")(map(delayed(configured), items)))


def together(first: Callable[[], Result], second: Callable[[], Other], n_jobs: int | None) -> tuple[Result, Other]:
    results: list[Any] = in_threads(lambda job: job(), (first, second), n_jobs)
    return results[0], results[1]
