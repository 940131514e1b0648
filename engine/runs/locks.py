"""File locks. The operating system releases a lock when its process ends, so a killed job blocks nothing."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl


# On Windows, an antivirus scanner or a search indexer briefly opens each new file, which prevents moving it.
_RETRY_DELAYS_SECONDS = (0.05, 0.15, 0.3, 0.5, 1.0)


def replace_with_retries(source: Path, target: Path) -> None:
    """Call `os.replace`, and retry after each of `_RETRY_DELAYS_SECONDS` while it raises `PermissionError`."""
    for delay_seconds in _RETRY_DELAYS_SECONDS:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(delay_seconds)
    return os.replace(source, target)


def is_file_in_use(path: Path) -> bool:
    """Return whether an open handle prevents moving `path`. Only Windows has that rule, even for a move onto itself."""
    try:
        replace_with_retries(path, path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def acquire_file_lock(path: Path) -> BinaryIO:
    """Create `path` and return it open. `is_file_locked(path)` is True until it is closed."""
    file = path.open("wb")
    if sys.platform != "win32":
        with suppress(OSError):  # Some network drives do not support locks.
            fcntl.flock(file, fcntl.LOCK_EX)
    return file


def is_file_locked(path: Path) -> bool:
    if sys.platform == "win32":
        return is_file_in_use(path)
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
