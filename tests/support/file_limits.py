"""Simulation of a full disk with a limit on the size of files."""

import sys
from contextlib import contextmanager

import pytest

requires_resource_limits = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits")


@contextmanager
def limit_file_size(max_bytes):
    """Make every write of this process fail beyond the first `max_bytes` of a file."""
    import resource  # Not available on Windows.

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, hard_limit))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft_limit, hard_limit))
