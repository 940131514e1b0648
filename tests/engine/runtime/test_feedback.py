"""Nested feedback, and warning codes."""

import pytest
from samples import RecordingFeedback

from exactforest.engine.runtime.errors import Cancelled
from exactforest.engine.runtime.feedback import WarningCode


@pytest.fixture
def feedback():
    return RecordingFeedback()


def test_subrange_nested_scales_progress(feedback):
    fractions = []
    feedback.show = lambda stage, fraction: fractions.append(fraction)
    feedback.start_stage("Fitting", 0.5)
    feedback.create_subrange(0.2, 1).create_subrange(0, 0.5).report_progress(1)
    assert fractions[-1] == pytest.approx(0.5 * 0.6)


def test_subrange_warning_reaches_parent(feedback):
    feedback.create_subrange(0.2, 1).create_subrange(0, 0.5).warn("Careful.", WarningCode.OVERRULED)
    assert feedback.warnings == ["Careful."]
    assert feedback.warnings_by_code == {"overruled": "Careful."}
    assert feedback.text == "Careful.\n"


def test_silent_warning_is_discarded(feedback):
    feedback.create_silent().warn("Only in this fold.")
    assert feedback.warnings == []
    assert feedback.text == ""


def test_silent_cancelled_parent_raises(feedback):
    feedback.cancelled = lambda: True
    with pytest.raises(Cancelled):
        feedback.create_silent().create_subrange(0, 1).check_cancelled()
