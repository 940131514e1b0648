"""Measured values: sentinels, negative values and detection limits."""

import math

import pytest
from observation_cases import CONSECUTIVE_GRID_SHAPE, get_targets, write_consecutive_points
from samples import RecordingFeedback, SampleWorkspace

from exactforest.engine.runtime.errors import UserError


@pytest.fixture
def workspace(tmp_path):
    return SampleWorkspace(tmp_path, CONSECUTIVE_GRID_SHAPE)


def load_values(workspace, values, **options):
    return workspace.load_inputs(write_consecutive_points(workspace, values), value_field="class", **options)


@pytest.mark.parametrize("sentinel", [-99, -999, -999.25, -32768, 9999, 65535, 1e10, -1e21])
def test_sentinel_is_dropped_with_warning(workspace, sentinel):
    assert get_targets(load_values(workspace, [5, sentinel, 17.5])) == [5, 17.5]
    assert f"{sentinel:.15g} is taken to mean no value" in workspace.log.warnings[0]


@pytest.mark.parametrize(
    "values",
    [
        pytest.param([-1020, -999, -970, -400], id="minus_999"),
        pytest.param([-99, -60, -20, 15], id="minus_99"),
        pytest.param([12, 999, 340], id="999"),
    ],
)
def test_sentinel_in_data_range_is_measured(workspace, values):
    assert get_targets(load_values(workspace, values)) == values


def test_negatives_ambiguous_raises(workspace):
    with pytest.raises(UserError, match="-1 can be a measurement, or mean below a detection limit of 1"):
        load_values(workspace, [-1, -1, 1.5, 9])


@pytest.mark.parametrize(
    ("values", "negatives"),
    [
        pytest.param([-1, -1, 1.5, 9], "measured", id="declared"),
        pytest.param([-3.2, -1.1, 1.5, 9], "auto", id="not_repeated"),
        pytest.param([-40, 1.5, 9], "auto", id="too_large_for_limit"),
    ],
)
def test_negatives_measured_are_hard_data(workspace, values, negatives):
    inputs = load_values(workspace, values, negatives=negatives)
    assert get_targets(inputs) == values
    assert inputs.training_set.is_hard_data.all()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        pytest.param([-1, -1, 1.5, 9], [1, 1, 1.5, 9], id="one_limit"),
        pytest.param([-3, -1, 1.5, 9], [3, 1, 1.5, 9], id="two_limits"),
    ],
)
def test_negatives_below_detection_become_limits(workspace, values, expected):
    inputs = load_values(workspace, values, negatives="below-detection")
    assert get_targets(inputs) == expected
    assert inputs.training_set.is_limit.tolist() == [True, True, False, False]


def get_intervals(inputs):
    return inputs.training_set.intervals.tolist()


@pytest.fixture
def two_layers(workspace):
    """In the second layer alone, -999 would be a sentinel and "bdl" would stand for <220."""
    first_layer = write_consecutive_points(workspace, ["-180", "-95", "-1010", "4", "300"])
    second_layer = workspace.write_points([(9, 0), (9, 1), (9, 2), (9, 3)], ["-150", "220", "bdl", "-999"])
    return first_layer, second_layer


def test_further_layer_is_parsed_with_first(workspace, two_layers):
    first_layer, second_layer = two_layers
    inputs = workspace.load_inputs(first_layer, value_field="class", more_samples=(second_layer,))
    assert get_targets(inputs)[5:] == [-150, 220, 4, -999]


def test_test_layer_is_parsed_with_training_layer(workspace, two_layers):
    training_layer, test_layer = two_layers
    inputs = workspace.load_inputs(training_layer, value_field="class")
    assert inputs.load_test_set(test_layer, RecordingFeedback()).target.tolist() == [-150, 220, -999]  # No limit.


@pytest.mark.parametrize(
    ("flagged_field", "flag_field", "other_field"),
    [
        ("Lab_Cu", "Lab_Cu_flag", "Lab_Zn"),
        ("ppm_Cu", "ppm_Cu_q", "ppm_Zn"),
        ("Au_ppm", "Au_flag", "Au_repeat"),
        ("Fe", "FeFlag", "Fe2O3"),
        ("Cu", "flag_Cu", "Zn"),
    ],
)
@pytest.mark.parametrize(
    "column_order",
    [
        pytest.param((0, 1, 2), id="flag_after"),
        pytest.param((2, 1, 0), id="flag_before"),
        pytest.param((0, 2, 1), id="flag_beside_other_field"),
    ],
)
def test_flag_field_censors_only_its_element(workspace, flagged_field, flag_field, other_field, column_order):
    columns = [(flagged_field, [2, 6]), (flag_field, ["<", ""]), (other_field, [4, 8])]
    source = write_consecutive_points(workspace, ["a", "a"], **dict(columns[index] for index in column_order))
    assert get_intervals(workspace.load_inputs(source, value_field=flagged_field)) == [[-math.inf, 2], [6, 6]]
    assert get_intervals(workspace.load_inputs(source, value_field=other_field)) == [[4, 4], [8, 8]]


def test_flag_field_censored_value_is_limit(workspace):
    columns = {"Cu_flag": ["", "", "<"], "Co_ppm": [2, 5, 7], "Co_flag": ["<", "!", ""]}
    source = write_consecutive_points(workspace, ["a", "a", "a"], **columns)
    assert workspace.load_inputs(source, value_field="Co_ppm").training_set.is_limit.tolist() == [True, False, False]
