"""The limit on BLAS's threads, when jobs overlap."""

from contextlib import ExitStack

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from exactforest.engine.runtime.threads import limit_blas_threads


def get_blas_thread_counts():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.fixture
def second_job():
    """The limit of a job that started while an earlier one ran. The earlier job has ended."""
    np.ones((2, 2)).dot(np.ones(2))
    with threadpool_limits(limits=2, user_api="blas"), ExitStack() as second_limit:
        with limit_blas_threads():
            second_limit.enter_context(limit_blas_threads())
        yield second_limit


def test_limit_blas_threads_holds_until_last_job_ends(second_job):
    assert get_blas_thread_counts() == {1}


def test_limit_blas_threads_last_job_restores_thread_count(second_job):
    second_job.close()
    assert get_blas_thread_counts() == {2}
