"""The contents and style of samples.gpkg, and reading the samples back from it."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from observation_cases import SAMPLE_TABLE_COLUMNS
from rasters import compute_cell_centres
from samples import SampleWorkspace, make_box_wkt, write_sample_csv

from exactforest import api
from exactforest.engine.observations.status_layers import write_sample_layers
from exactforest.engine.runs.directory import open_run_directory
from exactforest.engine.runs.samples import read_hard_data_points, read_sample_table
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback

POINT_XY = compute_cell_centres([(0, 0), (0, 0), (0, 0), (7, 7), (90, 0)]) + 1.5
SQL_FIELD_NAME = 'a"; DROP TABLE samples; --'
# A status, a text with markup and expression syntax, and a non-Latin name.
AWKWARD_CLASS_NAMES = ["overruled", '<b>"O\'Neill" & [% 1 %]</b>', "砂岩"]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return SampleWorkspace(tmp_path_factory.mktemp("status_layers"))


@pytest.fixture(scope="module")
def layers(workspace):
    """Five points, of which the third is outvoted and the last is outside the grid, and one polygon."""
    columns = {"class": list("aabbc"), "status": list("vwxyz"), "fid": ["007"] * 5, SQL_FIELD_NAME: [1, 2, 3, 4, 5]}
    points = write_sample_csv(workspace.make_unique_path(".csv"), POINT_XY, columns)
    outcrop = workspace.write_geometries([make_box_wkt(10, 10, 15, 15)], ["a"], depth=[2.5])
    return {"samples": points, "more_samples": (outcrop,)}


@pytest.fixture(scope="module")
def inputs(workspace, layers):
    return workspace.load_inputs(**layers)


@pytest.fixture(scope="module")
def features(workspace, inputs):
    return workspace.export_features(inputs, score=np.arange(len(inputs.training_set)) + 0.5)


@pytest.fixture(scope="module")
def run_directory(workspace, layers):
    output_directory = workspace.directory / "run"
    api.predict(**workspace.make_options(**layers), method="knn", out=output_directory)
    return open_run_directory(output_directory)


@pytest.fixture
def run_copy(tmp_path, run_directory):
    return open_run_directory(shutil.copytree(run_directory.path, tmp_path / "run"))


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        pytest.param("score", [0.5, 0.5, None, 1.5, None, 2.5], id="sample_column"),
        pytest.param("label", list("aabbca"), id="label"),
        pytest.param("source_status", [*"vwxyz", None], id="conflicting_name"),
        pytest.param("depth", [None, None, None, None, None, 2.5], id="field_of_one_layer"),
        pytest.param("fid_2", ["007", "007", "007", "007", "007", None], id="reserved_name"),
        pytest.param(SQL_FIELD_NAME, [*"12345", None], id="sql_in_name"),
    ],
)
def test_write_sample_layers_writes_field_for_every_feature(features, field, expected):
    assert [feature[field] for feature in features] == expected


def test_write_sample_layers_wide_table_keeps_first_fields(tmp_path):
    workspace = SampleWorkspace(tmp_path)
    spectra = {f"nm{wavelength}": [1, 2] for wavelength in range(2100)}
    inputs = workspace.load_inputs(workspace.write_points([(0, 0), (0, 1)], ["a", "b"], **spectra))
    assert [feature["nm0"] for feature in workspace.export_features(inputs)] == ["1", "2"]


@pytest.mark.parametrize("column", SAMPLE_TABLE_COLUMNS)
def test_sample_table_round_trips(run_directory, inputs, column):
    actual = getattr(read_sample_table(run_directory), column)
    np.testing.assert_array_equal(actual, getattr(inputs.training_set, column), strict=True)


def test_read_hard_data_points_returns_binding_stations(run_directory):
    xy, class_indices = read_hard_data_points(run_directory)
    np.testing.assert_array_equal(xy, POINT_XY[[0, 1, 3]])
    np.testing.assert_array_equal(class_indices, [0, 0, 1])


def test_read_sample_table_null_target_raises(run_copy):
    with closing(sqlite3.connect(run_copy.samples_path)) as database, database:
        database.execute("UPDATE training_cells SET target = NULL WHERE fid = 1")
    with pytest.raises(UserError, match="damaged"):
        read_sample_table(run_copy)


def test_read_sample_table_truncated_file_raises(run_copy):
    run_copy.samples_path.write_bytes(run_copy.samples_path.read_bytes()[:5000])
    with pytest.raises(UserError, match="damaged"):
        read_sample_table(run_copy)


@pytest.fixture
def styled_case(tmp_path, qgis_app):
    """A QGIS layer with a point of each awkward class, then a second 砂岩 and an outvoted point, and its legend."""
    from qgis.core import QgsVectorLayer

    workspace = SampleWorkspace(tmp_path)
    cells = [(0, 0), (0, 1), (0, 2), (0, 2), (0, 2)]
    inputs = workspace.load_inputs(workspace.write_points(cells, [*AWKWARD_CLASS_NAMES, "砂岩", "overruled"]))
    path = workspace.make_unique_path(".gpkg")
    write_sample_layers(path, inputs.gridded_observations, {}, Feedback())
    return QgsVectorLayer(f"{path}|layername=samples"), inputs.legend


def render_feature_colours(layer):
    from qgis.core import QgsExpressionContextUtils, QgsRenderContext

    context = QgsRenderContext()
    context.expressionContext().appendScope(QgsExpressionContextUtils.layerScope(layer))
    renderer = layer.renderer()
    renderer.startRender(context, layer.fields())
    colours = []
    for feature in layer.getFeatures():
        context.expressionContext().setFeature(feature)
        colours.append(renderer.symbolForFeature(feature, context).color().name())
    renderer.stopRender(context)
    return colours


def test_sample_style_draws_classes_and_problems(styled_case):
    layer, legend = styled_case
    colours_by_class = dict(zip(legend.names, legend.colours, strict=True))
    class_colours = [colours_by_class[name] for name in [*AWKWARD_CLASS_NAMES, "砂岩"]]
    assert render_feature_colours(layer) == [*class_colours, "#ff0033"]


def test_sample_style_labels_categories_verbatim(styled_case):
    layer, _ = styled_case
    assert set(AWKWARD_CLASS_NAMES) <= {category.label() for category in layer.renderer().categories()}


def test_sample_layer_has_feature_count_and_extent(styled_case):
    layer, _ = styled_case
    assert layer.featureCount() == 5
    assert layer.extent().width() == 20
