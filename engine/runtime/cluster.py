"""An executor that runs calls on a Dask cluster."""

import ctypes
import operator
import pkgutil
import platform
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import cache
from typing import Any, override

from .. import VERSION
from .errors import UserError
from .feedback import Feedback
from .messages import format_list, tr
from .redaction import redact_text
from .threads import PENDING_CALLS_PER_THREAD, RemoteExecutor

TIMEOUT_SECONDS = 10  # For the connection to the scheduler, and for the first worker.
_RECONNECT_TIMEOUT_FACTOR = 3
# A model that is sent between different minor releases of these packages may fail to load, or load wrongly.
_SERIALISATION_PACKAGES = ("dask", "distributed", "numpy", "scipy", "scikit-learn")
# Parameters of mallopt(3).
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


class _ClusterError(Exception):
    """The cluster cannot run the job."""


class _DaskExecutor(RemoteExecutor):
    """Runs calls of the one `function`, which is sent to each worker only once."""

    def __init__(self, client: Any, function: Callable[..., Any], feedback: Feedback) -> None:
        import dask

        self._client = client
        self._feedback = feedback
        self._verified_workers: set[str] = set()
        self._last_contact_time = time.monotonic()
        self.check_workers()
        self._executor = client.get_executor(pure=False)
        # Dask recomputes a task's result when its workers die, whereas scattered data would be lost.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            self._remote_function = client.submit(operator.getitem, [function], 0, pure=False)

    @override
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Submit a call of `fn`, which must be the function given to the constructor."""
        return self._executor.submit(_call_on_worker, self._remote_function, *args)

    @override
    def check_workers(self) -> None:
        try:
            workers = set(self._client.nthreads())
            has_new_workers = not workers <= self._verified_workers
            if has_new_workers and (mismatches := _find_version_mismatches(self._client)):
                message = tr("it has other versions than this machine: {names}")
                raise _ClusterError(message.format(names=format_list(mismatches)))
        except (OSError, RuntimeError) as error:
            raise _ClusterError(error) from error

        reconnect_timeout = _RECONNECT_TIMEOUT_FACTOR * TIMEOUT_SECONDS
        if workers:
            self._verified_workers = workers
            self._last_contact_time = time.monotonic()
        elif time.monotonic() - self._last_contact_time > reconnect_timeout:
            raise _ClusterError(tr("it has no workers left"))
        else:
            message = tr("The cluster has no workers left. Waiting {seconds} seconds for one.")
            self._feedback.warn(message.format(seconds=reconnect_timeout))


def _find_version_mismatches(client: Any) -> list[str]:
    """Return "NAME REMOTE ≠ LOCAL" for each package whose version differs on the scheduler or on a worker."""
    versions = client.get_versions(packages=_SERIALISATION_PACKAGES)
    mismatches = set()
    for host in [versions["scheduler"], *versions["workers"].values()]:
        for package in ("python", *_SERIALISATION_PACKAGES):
            local_version = str(versions["client"]["packages"][package])
            remote_version = str(host["packages"].get(package))
            if remote_version.split(".")[:2] != local_version.split(".")[:2]:
                mismatches.add(f"{package} {remote_version} ≠ {local_version}")
    # Running a function on the workers is safe only once their libraries are known to match.
    return sorted(mismatches or _find_engine_mismatches(client))


def _find_engine_mismatches(client: Any) -> set[str]:
    engine_package = __name__.rsplit(".", 2)[0]
    replies = client.run(pkgutil.resolve_name, f"{engine_package}:VERSION", on_error="return")
    # An OSError means that the worker died during the call, which says nothing about its version.
    return {
        f"Exact Forest {reply} ≠ {VERSION}"
        for reply in replies.values()
        if reply != VERSION and not isinstance(reply, OSError)
    }


def _call_on_worker(function: Callable[..., Any], *args: Any) -> Any:
    _raise_malloc_thresholds()
    return function(*args)


@cache
def _raise_malloc_thresholds() -> None:
    """Make glibc keep freed arrays. Dask has it return them to the system, which doubles the time of a tile."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**27)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**25)


@contextmanager
def open_cluster_executor(
    address: str, function: Callable[..., Any], feedback: Feedback
) -> Iterator[tuple[Executor, int]]:
    """Yield an executor of `function` on the scheduler at `address`, and the `max_pending` for `map_ordered`."""
    try:
        import distributed
    except ImportError as error:
        raise UserError(tr("A cluster needs the package “distributed”. Install it, or set no scheduler.")) from error
    if redact_text(address) != address:  # Dask would treat the credentials as part of the host name, and log them.
        raise UserError(tr("The address of a Dask scheduler cannot hold a password or token. Give tcp://HOST:PORT."))

    failure_message = tr(
        "The Dask cluster at {address} failed: {reason}. Check that it runs, and that its workers have Exact Forest "
        "and the rasters."
    )
    try:
        client = distributed.Client(address, timeout=TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(failure_message.format(address=address, reason=error)) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=TIMEOUT_SECONDS)
            thread_count = sum(client.nthreads().values())
            feedback.info(tr("Mapping on {threads} threads of the cluster.").format(threads=thread_count))
            yield _DaskExecutor(client, function, feedback), PENDING_CALLS_PER_THREAD * thread_count
        except (_ClusterError, TimeoutError, ImportError, CancelledError, distributed.KilledWorker) as error:
            raise UserError(failure_message.format(address=address, reason=error)) from error
