"""Tests of the report's notes about predictors with negligible importance."""

import numpy as np

from exactforest.engine.report.accuracy import build_importance_elements
from exactforest.engine.validation.scores import BootstrapScore


def build_notes(*importances):
    """Return the notes for the `importances` of the predictors a, b and c, followed by that of all together."""
    scores = [BootstrapScore(np.full(3, importance)) for importance in importances]
    _, _, *notes = build_importance_elements(("a", "b", "c"), scores, "")
    return notes


def test_importance_notes_name_negligible_predictors():
    assert "tiny importance: b, c." in build_notes(0.3, 0.001, -0.01, 0.1)[0]


def test_importance_notes_all_negligible_says_so():
    assert "All predictors" in build_notes(0.001, 0.001, 0, 0.4)[0]


def test_importance_notes_none_negligible_is_empty():
    assert build_notes(0.3, 0.1, 0.05, 0.4) == []
