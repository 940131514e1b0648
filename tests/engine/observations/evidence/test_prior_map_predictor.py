"""The prior map as a predictor, and the classes that it adds."""

import numpy as np
import pytest
from evidence_workspace import GRID_SHAPE, STATION_COUNT, EvidenceWorkspace, get_statuses, make_box

from exactforest.engine.core.constraints import Origin
from exactforest.engine.core.windows import Window

POLYGONS = [make_box(0, 0, 39, 19), make_box(0, 20, 39, 39), make_box(0, 40, 9, 49)]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return EvidenceWorkspace(tmp_path_factory.mktemp("prior_map"))


@pytest.fixture(scope="module", params=["old_map", "more_samples"])
def training_set(request, workspace):
    """With a prior map that is either declared, or detected among the sample layers."""
    layer = workspace.write_layer(["unit"], zip(POLYGONS, ["GRANITE", "Shale", "Tuff"], strict=True))
    return workspace.load_inputs(**{request.param: layer}).training_set


@pytest.fixture(scope="module")
def raster(training_set):
    return training_set.predictor_grid.read_window(Window(0, 0, *GRID_SHAPE))


@pytest.fixture(scope="module")
def coded_layer(workspace):
    """A prior map with a different legend from the samples'."""
    return workspace.write_layer(["code"], zip(POLYGONS, ["g", "s", "t"], strict=True))


def test_prior_map_is_last_categorical_predictor(training_set, raster):
    assert training_set.evidence.prior_map.predictor_index == 2
    assert training_set.predictor_grid.is_categorical[2]
    assert np.bincount(raster[2].astype(int).ravel()).tolist() == [700, 800, 800, 100]


def test_prior_map_overview_and_features_match_raster(training_set, raster):
    rows, columns = training_set.cells.T
    assert np.array_equal(training_set.predictor_grid.overview, raster)
    assert np.array_equal(training_set.features, raster[:, rows, columns].T)


def test_prior_map_adds_no_samples(training_set):
    assert len(training_set) == STATION_COUNT


def test_prior_map_same_legend_adds_all_units(training_set):
    assert training_set.evidence.prior_map.unit_names == ("Granite", "Shale", "Tuff")
    assert training_set.class_names == ("Granite", "Shale", "Tuff")


def test_prior_map_other_legend_adds_no_units(workspace, coded_layer):
    training_set = workspace.load_inputs(old_map=coded_layer, old_field="code").training_set
    assert training_set.class_names == ("Granite", "Shale")


def test_prior_map_other_legend_adds_units_in_class_table(workspace, coded_layer):
    class_table = workspace.write_class_table("name,unit\ng,granite\nt,Tuff\n")
    training_set = workspace.load_inputs(old_map=coded_layer, old_field="code", class_table=class_table).training_set
    assert training_set.evidence.prior_map.unit_names == ("Granite", "s", "Tuff")
    assert training_set.class_names == ("Granite", "Shale", "Tuff")


def test_map_layer_unsupported_method_gives_training_samples(workspace):
    layer = workspace.write_layer(["unit"], [(make_box(0, 0, 39, 49), "Shale")])
    training_set = workspace.load_inputs(more_samples=layer, method="forest").training_set
    assert training_set.evidence.prior_map is None
    assert (training_set.origins == Origin.PRIOR_MAP).any()


@pytest.mark.parametrize("seed", range(3))
def test_prior_map_overlap_smaller_polygon_prevails_in_any_order(workspace, seed):
    rows = [
        (make_box(0, 0, 39, 59), "Granite", "used"),
        (make_box(10, 10, 19, 19), "Shale", "used"),
        (make_box(10, 10, 19, 19), "Basalt", "overruled"),  # Identical polygons are ranked by name.
        (make_box(12, 12, 13, 13), "Tuff", "used"),
    ]
    rows = [rows[index] for index in np.random.default_rng(seed).permutation(len(rows))]
    inputs = workspace.load_inputs(old_map=workspace.write_layer(["unit"], [row[:2] for row in rows]))

    codes = inputs.training_set.predictor_grid.overview[-1].astype(int)
    names = np.array(inputs.training_set.evidence.prior_map.unit_names)[codes - 1]
    assert dict(zip(*np.unique(names, return_counts=True), strict=True)) == {"Granite": 2300, "Shale": 96, "Tuff": 4}
    assert get_statuses(inputs, "old_map") == [status for _, _, status in rows]
