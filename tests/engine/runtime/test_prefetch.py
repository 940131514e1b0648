"""A step that runs on another thread while its caller does other work."""

import threading

import pytest

from exactforest.engine.runtime.errors import Cancelled, UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.runtime.threads import prefetch_result

ALL_CORES = 1024
TIMEOUT_SECONDS = 60


def test_prefetch_result_starts_before_result_is_requested():
    has_started = threading.Event()

    def compute_result(feedback):
        has_started.set()
        return 7

    with prefetch_result(compute_result, ALL_CORES, Feedback()) as wait_for_result:
        assert has_started.wait(TIMEOUT_SECONDS)
        assert wait_for_result(Feedback()) == 7


def test_prefetch_result_with_one_thread_runs_on_calling_thread():
    with prefetch_result(lambda _: threading.get_ident(), 1, Feedback()) as wait_for_result:
        assert wait_for_result(Feedback()) == threading.get_ident()


def test_prefetch_result_reraises_error():
    def raise_error(feedback):
        raise UserError("No samples.")

    with prefetch_result(raise_error, ALL_CORES, Feedback()) as wait_for_result, pytest.raises(UserError):
        wait_for_result(Feedback())


def test_prefetch_result_cancels_step_when_block_ends():
    has_started = threading.Event()
    has_block_ended = threading.Event()
    is_cancelled = threading.Event()

    def poll_for_cancellation(feedback):
        has_started.set()
        has_block_ended.wait(TIMEOUT_SECONDS)
        try:
            feedback.check_cancelled()
        except Cancelled:
            is_cancelled.set()

    with prefetch_result(poll_for_cancellation, ALL_CORES, Feedback()):
        assert has_started.wait(TIMEOUT_SECONDS)
    has_block_ended.set()
    assert is_cancelled.wait(TIMEOUT_SECONDS)
