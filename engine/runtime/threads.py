"""Ordered, cancellable parallel maps on a thread pool.

Work never runs in subprocesses: inside QGIS, starting a Python process can start QGIS itself.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, override

from threadpoolctl import ThreadpoolController

from .feedback import BackgroundFeedback, Feedback

PENDING_CALLS_PER_THREAD = 4
_POLL_INTERVAL_SECONDS = 0.2


class RemoteExecutor(Executor):
    """An executor whose workers can disconnect."""

    def check_workers(self) -> None:
        """Raise an exception if no worker can deliver a pending result. Called while one is awaited."""


class _SynchronousExecutor(Executor):
    """Runs each call on the calling thread, so that a job limited to one thread uses one core."""

    @override
    def submit[Result](self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


def resolve_thread_count(thread_count: int | None) -> int:
    """Return `thread_count`, or for None the number of cores that this process may use."""
    if thread_count:
        return thread_count
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _get_threadpool_controller() -> ThreadpoolController:
    """Scan once for BLAS libraries. Before threadpoolctl 3.7, a scan can deadlock with an import on another thread."""
    import_module("scipy.linalg")  # Loads numpy's BLAS and SciPy's, which differ in their wheels.
    return ThreadpoolController()


class _SharedBlasLimit:
    """BLAS's thread count is global, so it is restored only when the last of several overlapping jobs ends."""

    def __init__(self) -> None:
        self._lock = threading.RLock()  # Reentrant, since garbage collection can close a generator that holds it.
        self._holder_count = 0
        self._limits = ExitStack()

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._lock:
            if self._holder_count == 0:
                self._limits.enter_context(_get_threadpool_controller().limit(limits=1, user_api="blas"))
            self._holder_count += 1
        try:
            yield
        finally:
            with self._lock:
                self._holder_count -= 1
                if self._holder_count == 0:
                    self._limits.close()


_BLAS_LIMIT = _SharedBlasLimit()


def limit_blas_threads() -> AbstractContextManager[None]:
    """Limit BLAS to one thread, so that results do not depend on the core count and our pool has every core."""
    return _BLAS_LIMIT.hold()


@contextmanager
def open_thread_pool(thread_count: int | None) -> Iterator[tuple[Executor, int]]:
    """Yield an executor, and the `max_pending` to pass to `map_ordered` with it."""
    thread_count = resolve_thread_count(thread_count)
    executor = ThreadPoolExecutor(thread_count) if thread_count > 1 else _SynchronousExecutor()
    try:
        with limit_blas_threads():
            yield executor, 1 + PENDING_CALLS_PER_THREAD * (thread_count - 1)
    finally:
        # A cancelled job need not wait for the running calls, because they write no files.
        executor.shutdown(wait=False, cancel_futures=True)


def map_ordered[Item, Result](
    executor: Executor,
    function: Callable[[Item], Result],
    items: Iterable[Item],
    item_count: int,
    max_pending: int,
    feedback: Feedback,
) -> Iterator[Result]:
    """Yield `function(item)` for each of `items` in order, submitting at most `max_pending` calls ahead."""
    remaining_items = iter(items)
    pending_futures = deque(executor.submit(function, item) for item in islice(remaining_items, max_pending))
    try:
        for completed_count in range(item_count):
            feedback.report_progress(completed_count / item_count)
            while not wait([pending_futures[0]], timeout=_POLL_INTERVAL_SECONDS).done:
                feedback.report_progress(completed_count / item_count)
                if isinstance(executor, RemoteExecutor):
                    executor.check_workers()
            pending_futures.extend(executor.submit(function, item) for item in islice(remaining_items, 1))
            yield pending_futures.popleft().result()
    finally:
        for future in pending_futures:
            future.cancel()


def map_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], thread_count: int | None, feedback: Feedback
) -> Iterator[Result]:
    """Yield `function(item)` for each of `items` in order, and report the progress of the current stage."""
    item_list = list(items)
    with open_thread_pool(thread_count) as (executor, max_pending):
        yield from map_ordered(executor, function, item_list, len(item_list), max_pending, feedback)


def run_cancellable[Result](function: Callable[[], Result], feedback: Feedback) -> Result:
    """Call `function`, which cannot poll for cancellation, on a worker thread while the calling thread polls."""
    (result,) = map_parallel(lambda _: function(), [None], thread_count=2, feedback=feedback.create_silent())
    return result


@contextmanager
def prefetch_result[Result](
    function: Callable[[Feedback], Result], thread_count: int | None, feedback: Feedback
) -> Iterator[Callable[[Feedback], Result]]:
    """Start `function` on another thread, and yield a replacement for it that waits for that call's result.

    This lets independent steps use the cores that each other's serial parts leave idle. The step's log messages are
    discarded, and it is cancelled when the block ends. If `thread_count` is less than the number of cores, two steps
    together would exceed it, so `function` itself is yielded.
    """
    if resolve_thread_count(thread_count) < max(resolve_thread_count(None), 2):
        yield function
        return

    with (
        open_thread_pool(thread_count=2) as (executor, _),
        closing(BackgroundFeedback(feedback)) as background_feedback,
    ):
        future = executor.submit(function, background_feedback)

        def wait_for_result(waiting_feedback: Feedback) -> Result:
            while not wait([future], timeout=_POLL_INTERVAL_SECONDS).done:
                waiting_feedback.report_progress(background_feedback.fraction)
            return future.result()

        yield wait_for_result
