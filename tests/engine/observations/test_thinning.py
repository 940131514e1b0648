"""Thinning of maps, outcrops and drill patterns."""

from collections import Counter

import numpy as np
import pytest
from observation_cases import get_class_cells, write_random_stations
from samples import RecordingFeedback, SampleWorkspace, get_targets_by_cell, make_box_wkt

from exactforest.engine.settings.execution import ExecutionOptions
from exactforest.engine.settings.predict import CheckSettings
from exactforest.engine.settings.sources import RasterSource, VectorSource
from exactforest.engine.workflow.inputs import load_inputs


def count_training_classes(training_set):
    return Counter(get_targets_by_cell(training_set.training_samples).values())


def write_two_unit_map(workspace):
    polygons = [make_box_wkt(0, 0, 700, 350), make_box_wkt(0, 350, 700, 600)]
    return workspace.write_geometries(polygons, ["old west", "old east"])


def load_real_inputs(shared, area, samples_path, **options):
    options |= {
        "predictors": (RasterSource(str(shared / "data" / area / "predictors.tif")),),
        "samples": VectorSource(str(samples_path)),
        "class_field": "class",
    }
    return load_inputs(CheckSettings.from_flat_dict(options), ExecutionOptions(), RecordingFeedback())


@pytest.fixture(scope="module")
def map_case(tmp_path_factory):
    """60 stations, and a further layer that covers most of the area, for a method that takes no prior map."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("map"), (700, 700))
    more_samples = (write_two_unit_map(workspace),)
    inputs = workspace.load_inputs(write_random_stations(workspace, 700), method="forest", more_samples=more_samples)
    return workspace, inputs.training_set


def test_map_layer_is_training_only(map_case):
    workspace, training_set = map_case
    assert training_set.is_hard_data.sum() == 60
    assert "have these classes: old east, old west." in workspace.log.warnings[0]


def test_map_layer_is_thinned_to_budget(map_case):
    _, training_set = map_case
    assert training_set.is_training_sample.all()
    assert 100 < len(training_set) - 60 <= 200


def test_map_layer_samples_lie_in_their_polygon(map_case):
    _, training_set = map_case
    assert all(column < 350 for _, column in get_class_cells(training_set, "old west"))


def test_map_layer_with_binding_role_is_hard_data(tmp_path):
    workspace = SampleWorkspace(tmp_path, (700, 700))
    stations = write_random_stations(workspace, 700)
    more_samples = (write_two_unit_map(workspace),)
    inputs = workspace.load_inputs(stations, more_samples=more_samples, layer_roles=("auto", "binding"))
    assert inputs.training_set.is_hard_data.sum() >= 700 * 600


def test_detailed_map_is_thinned_by_class(tmp_path):
    workspace = SampleWorkspace(tmp_path, (120, 120))
    boxes = [make_box_wkt(row, column, row + 4, column + 4) for row in range(0, 120, 4) for column in range(0, 120, 4)]
    detailed_map = workspace.write_geometries(boxes, ["rare"] + ["common"] * 899)
    stations = write_random_stations(workspace, 120)
    inputs = workspace.load_inputs(stations, more_samples=(detailed_map,), layer_roles=("auto", "training"))
    class_counts = count_training_classes(inputs.training_set)
    assert class_counts["rare"] > 0
    assert 50 < class_counts["common"] <= 200


@pytest.fixture(scope="module")
def outcrop_training_set(tmp_path_factory):
    """100 stations, an outcrop of 100 × 100 cells and one of 2 × 2."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("outcrop"), (200, 200))
    polygons = [make_box_wkt(0, 0, 100, 100), make_box_wkt(150, 150, 152, 152)]
    outcrops = workspace.write_geometries(polygons, ["large", "small"])
    stations = write_random_stations(workspace, 200, station_count=100)
    return workspace.load_inputs(stations, more_samples=(outcrops,)).training_set


def test_large_outcrop_is_hard_data_in_every_cell(outcrop_training_set):
    assert outcrop_training_set.is_hard_data.all()
    assert len(outcrop_training_set) > 10_000


def test_large_outcrop_is_thinned_evenly(outcrop_training_set):
    rows, columns = np.array(list(get_class_cells(outcrop_training_set.training_samples, "large"))).T
    quadrant_counts, _, _ = np.histogram2d(rows, columns, bins=2, range=[(0, 100), (0, 100)])
    assert len(rows) <= 100
    assert quadrant_counts.min() >= 20


def test_small_outcrop_keeps_training_sample(outcrop_training_set):
    assert get_class_cells(outcrop_training_set.training_samples, "small")


@pytest.fixture(scope="module")
def large_workspace(tmp_path_factory):
    return SampleWorkspace(tmp_path_factory.mktemp("large"), (400, 400))


@pytest.fixture(scope="module")
def drilling_training_set(large_workspace):
    """150 stations, and a pattern of 50 × 50 holes."""
    cells = [(row, column) for row in range(100, 150) for column in range(100, 150)]
    holes = large_workspace.write_points(cells, ["ore"] * len(cells))
    stations = write_random_stations(large_workspace, 400, station_count=150)
    return large_workspace.load_inputs(stations, more_samples=(holes,)).training_set


def test_drill_pattern_is_thinned(drilling_training_set):
    assert 100 < count_training_classes(drilling_training_set)["ore"] < 300


def test_drill_pattern_remains_hard_data(drilling_training_set):
    assert drilling_training_set.is_hard_data.all()


def test_drill_pattern_leaves_stations_unthinned(drilling_training_set):
    class_counts = count_training_classes(drilling_training_set)
    station_count = len(drilling_training_set) - len(get_class_cells(drilling_training_set, "ore"))
    assert class_counts["west"] + class_counts["east"] == station_count


@pytest.fixture(scope="module")
def clustered_cells():
    """The distinct cells of 3,000 points in Gaussian clusters, by the number of clusters."""
    generator = np.random.default_rng(0)
    cells_by_cluster_count = {}
    for cluster_count, cluster_std in ((1, 30), (3, 4), (8, 10), (20, 5)):
        centres = generator.uniform(50, 350, (cluster_count, 1, 2))
        offsets = generator.normal(0, cluster_std, (cluster_count, 3000 // cluster_count, 2))
        cells_by_cluster_count[cluster_count] = np.unique(np.floor(centres + offsets).reshape(-1, 2), axis=0)
    return cells_by_cluster_count


@pytest.mark.parametrize("cluster_count", [1, 3, 8, 20])
def test_clustered_survey_is_not_thinned(large_workspace, clustered_cells, cluster_count):
    cells = clustered_cells[cluster_count]
    source = large_workspace.write_points(cells, np.arange(len(cells)) % 2)
    assert large_workspace.load_inputs(source).training_set.is_training_sample.all()


@pytest.mark.parametrize("case", ["diamantina_traverses", "ebergotzen", "lapland_clusters", "simulated_clusters"])
def test_real_survey_is_not_thinned(shared, case):
    area = case.split("_")[0]
    inputs = load_real_inputs(shared, area, shared / "cases" / case / "train.csv")
    assert inputs.training_set.is_training_sample.all()


def test_real_map_layer_becomes_prior_map(shared):
    map_layer = VectorSource(str(shared / "data/raw/diamantina_polygons/lito_Sirgas.shp"))
    samples_path = shared / "data/diamantina/samples.csv"
    inputs = load_real_inputs(shared, "diamantina", samples_path, more_samples=(map_layer,), more_fields=("Unidades",))
    assert inputs.status_counts == {"binding": 797, "old_map": 47}
    assert "Suíte Meta-ígnea Pedro Lessa" in inputs.training_set.evidence.prior_map.unit_names
