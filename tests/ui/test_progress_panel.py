"""The estimate of a job's remaining time."""

import pytest

from exactforest.ui.progress import format_remaining_time


@pytest.mark.parametrize(
    ("elapsed_seconds", "completed_fraction"),
    [pytest.param(1, 0.5, id="little_time"), pytest.param(10, 0, id="no_progress")],
)
def test_format_remaining_time_too_early_is_empty(elapsed_seconds, completed_fraction):
    assert format_remaining_time(elapsed_seconds, completed_fraction) == ""


@pytest.mark.parametrize(
    ("elapsed_seconds", "completed_fraction", "expected"),
    [
        pytest.param(12, 0.5, "about 15 s left", id="seconds"),
        pytest.param(60, 0.25, "about 3 min left", id="minutes"),
    ],
)
def test_format_remaining_time_estimate_is_rounded(elapsed_seconds, completed_fraction, expected):
    assert format_remaining_time(elapsed_seconds, completed_fraction) == expected
