"""The synthetic datasets and `./run demo`."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from qgis.core import QgsPointXY, QgsProject, QgsVectorLayer
from qgis_layers import sample_rendered_labels

from exactforest.demo import geology
from exactforest.demo.geology import generate_geology_example
from exactforest.demo.simulated import generate_paper_example


@pytest.fixture(scope="module")
def centred_predictor_fields():
    """(realisation_count, predictor_count, 100, 100) predictors without their mean. A cell is one unit wide."""
    return np.array([generate_paper_example(seed, size=100).predictors for seed in range(12)]) - 10


@pytest.fixture(scope="module")
def paper_example():
    return generate_paper_example(seed=3)


@pytest.fixture(scope="module")
def geology_example():
    return generate_geology_example()


@pytest.fixture(scope="module")
def moved_demo_directory(tmp_path_factory):
    """The demo's output, renamed so that any absolute path in it is broken."""
    working_directory = tmp_path_factory.mktemp("demo")
    subprocess.run([sys.executable, "-m", "exactforest.demo"], cwd=working_directory, check=True)
    return (working_directory / "demo-output").rename(working_directory / "moved")


def get_column_orders(example):
    """Return the `order` in the class table of each cell's true unit, or NaN outside the column."""
    orders = {entry.name: float(entry.order or "nan") for entry in example.evidence.class_table}
    return np.array([orders[name] for name in example.legend.names])[example.true_classes]


def read_project(path):
    project = QgsProject()
    assert project.read(str(path))
    return project


@pytest.mark.parametrize("lag", [0, 2, 5, 9])
def test_paper_example_covariances_match_models(centred_predictor_fields, lag):
    scaled_lag = lag / 20
    cubic = 1 - 7 * scaled_lag**2 + 8.75 * scaled_lag**3 - 3.5 * scaled_lag**5 + 0.75 * scaled_lag**7
    expected = [np.exp(-((lag / 12) ** 2)), np.exp(-lag / 7), np.sinc(lag / np.pi), cubic]
    products = centred_predictor_fields[..., lag:] * centred_predictor_fields[..., : 100 - lag]
    actual = products.mean(axis=(0, 2, 3))
    assert actual == pytest.approx(expected, abs=0.15)  # About two standard errors for the smoothest field.


def test_paper_example_classes_are_quartiles(paper_example):
    assert np.bincount(paper_example.true_classes.ravel()).tolist() == [10_000] * 4


def test_paper_example_samples_are_balanced(paper_example):
    assert np.bincount(paper_example.target).tolist() == [125] * 4


def test_paper_example_sample_cells_are_unique(paper_example):
    assert len(np.unique(paper_example.sample_cells, axis=0)) == 500


def test_geology_example_samples_every_unit(geology_example):
    assert np.bincount(geology_example.target, minlength=len(geology_example.legend.names)).min() >= 5


@pytest.mark.parametrize(("older_unit", "younger_unit"), list(pairwise(geology.SUCCESSION)))
def test_geology_example_beds_dip_toward_younger_unit(geology_example, older_unit, younger_unit):
    reading_cells = geology_example.evidence.bedding.cells
    azimuths = np.radians(geology_example.evidence.bedding.dip_direction)
    down_dip_positions = reading_cells + 20 * np.column_stack([-np.cos(azimuths), np.sin(azimuths)])
    down_dip_cells = down_dip_positions.astype(int).clip(0, np.subtract(geology.GRID_SHAPE, 1))
    reading_units = geology_example.true_classes[tuple(reading_cells.T)]
    down_dip_units = geology_example.true_classes[tuple(down_dip_cells.T)]

    younging_count = np.sum((reading_units == older_unit) & (down_dip_units == younger_unit))
    reversed_count = np.sum((reading_units == younger_unit) & (down_dip_units == older_unit))
    assert younging_count > 3 * reversed_count


def test_geology_example_contacts_follow_column(geology_example):
    orders = get_column_orders(geology_example)
    order_steps = np.diff(orders, axis=0)[:, 140:]  # East of the fault.
    assert set(order_steps[np.isfinite(order_steps)]) == {-1, 0, 1}


def test_geology_example_fault_has_younger_beds_in_hanging_wall(geology_example):
    fault = geology_example.evidence.fault
    orders = get_column_orders(geology_example)
    rows, columns = fault.vertices[:-1].T.astype(int)
    order_steps = orders[rows, columns + 1] - orders[rows, columns - 1]
    assert 45 < fault.dip_direction < 135
    assert set(order_steps[np.isfinite(order_steps)]) == {-1, 0}


def test_geology_example_prior_map_is_mostly_correct(geology_example):
    assert 0.7 < np.mean(geology_example.evidence.prior_map == geology_example.true_classes) < 0.9


@pytest.mark.parametrize("file_name", ["maps.png", "section.png"])
def test_demo_writes_figure(moved_demo_directory, file_name):
    assert (moved_demo_directory / file_name).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("distance_m", "elevation_m", "expected_unit"),
    [
        pytest.param(3500, 0, "Basalt", id="western_anticline"),
        pytest.param(8000, 100, "Limestone", id="syncline"),
        pytest.param(8000, -350, "Sandstone", id="deep_syncline"),
        pytest.param(12_700, 0, "Basalt", id="buried_anticline"),
    ],
)
def test_demo_section_shows_true_unit_at_depth(qgis_app, moved_demo_directory, distance_m, elevation_m, expected_unit):
    layer = QgsVectorLayer(f"{moved_demo_directory / 'geology' / 'section.gpkg'}|layername=units")
    point = QgsPointXY(distance_m, elevation_m)
    assert [unit["class"] for unit in layer.getFeatures() if unit.geometry().contains(point)] == [expected_unit]


@pytest.mark.parametrize("example_name", ["geology", "simulated"])
def test_demo_moved_project_has_valid_layers(qgis_app, moved_demo_directory, example_name):
    project = read_project(moved_demo_directory / f"{example_name}.qgz")
    assert [layer.name() for layer in project.mapLayers().values() if not layer.isValid()] == []


@pytest.mark.parametrize(("example_name", "run_count"), [("geology", 2), ("simulated", 1)])
def test_demo_predictions_honour_stations(qgis_app, moved_demo_directory, example_name, run_count):
    project = read_project(moved_demo_directory / f"{example_name}.qgz")
    stations = list(project.mapLayersByName("stations")[0].getFeatures())
    points = [station.geometry().asPoint() for station in stations]
    expected = [station["unit"] for station in stations]
    actual = [sample_rendered_labels(layer, points) for layer in project.mapLayersByName("Prediction")]
    assert actual == [expected] * run_count
