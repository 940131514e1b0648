"""Classes that are intervals of a numeric field."""

import numpy as np
import pytest
from observation_cases import CONSECUTIVE_GRID_SHAPE, get_targets, write_consecutive_points
from samples import RecordingFeedback, SampleWorkspace

VALUES = np.random.default_rng(0).lognormal(size=100)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return SampleWorkspace(tmp_path_factory.mktemp("intervals"), CONSECUTIVE_GRID_SHAPE)


@pytest.fixture(scope="module")
def break_inputs(workspace):
    source = write_consecutive_points(workspace, ["2", "2.1", "11", "<1", "", "0"])
    return workspace.load_inputs(source, breaks=(10, 2), missing_values=(0,))


@pytest.fixture(scope="module")
def quartile_inputs(workspace):
    return workspace.load_inputs(write_consecutive_points(workspace, VALUES), quantile_classes=4)


@pytest.fixture(scope="module")
def shifted_source(workspace):
    """The lowest of `VALUES`, and then 100 values above all of them."""
    return write_consecutive_points(workspace, [VALUES.min(), *(VALUES + VALUES.max())])


def test_breaks_give_right_closed_intervals(break_inputs):
    assert break_inputs.legend.names == ("≤ 2", "2 – 10", "> 10")
    assert get_targets(break_inputs) == ["≤ 2", "2 – 10", "> 10", "≤ 2"]


def test_breaks_censored_and_missing_values_have_status(workspace, break_inputs):
    assert workspace.export_statuses(break_inputs) == ["binding"] * 3 + ["censored", "no_value", "no_value"]


def test_breaks_value_censored_at_break_lies_beyond_it(workspace):
    source = write_consecutive_points(workspace, [">10", "10", "<2", "2.5", "10"], class_flag=["", "", "", "", ">"])
    assert get_targets(workspace.load_inputs(source, breaks=(2, 10))) == ["> 10", "2 – 10", "≤ 2", "2 – 10", "> 10"]


def test_quantile_classes_have_equal_sizes(quartile_inputs):
    ranks = VALUES.argsort().argsort()
    assert quartile_inputs.training_set.target.tolist() == (ranks // 25).tolist()


def test_quantile_breaks_are_reused_for_test_set(quartile_inputs, shifted_source):
    assert quartile_inputs.load_test_set(shifted_source, RecordingFeedback()).target.tolist() == [0] + [3] * 100


def test_quantile_breaks_are_reused_for_update(workspace, quartile_inputs, shifted_source):
    updated_inputs = workspace.load_inputs(shifted_source, quartile_inputs.legend, quantile_classes=4)
    assert updated_inputs.legend == quartile_inputs.legend
