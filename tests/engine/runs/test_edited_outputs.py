"""An output layer that the user has edited is not overwritten."""

import pytest
from finished_surveys import get_knn_survey, run_polygons
from osgeo import gdal
from samples import read_features, write_vector

from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

REMOVE_CHECKSUMS = "DELETE FROM gpkg_metadata_reference"


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return get_knn_survey(tmp_path_factory.getbasetemp(), "metres")


@pytest.fixture(params=["new_file", "shared_file"])
def output_path(request, survey, tmp_path):
    path = tmp_path / "map.gpkg"
    if request.param == "shared_file":
        write_vector(path, ["POINT (1 2)"], {"note": ["camp"]}, layer_name="notes")
    run_polygons(survey.run, path)
    return path


def execute_statements(path, statements):
    with gdal.OpenEx(str(path), gdal.OF_UPDATE) as dataset:
        for statement in statements:
            dataset.ExecuteSQL(statement)


@pytest.mark.parametrize(
    "statements",
    [
        pytest.param(["UPDATE units SET class = 'Sill' WHERE fid = 1"], id="attribute"),
        pytest.param(["UPDATE units SET geom = (SELECT geom FROM units WHERE fid = 2) WHERE fid = 1"], id="geometry"),
        pytest.param(["DELETE FROM units WHERE fid = 1"], id="deletion"),
        pytest.param(["ALTER TABLE units ADD COLUMN remark TEXT", "UPDATE units SET remark = 'a'"], id="field"),
        pytest.param(
            [REMOVE_CHECKSUMS, "UPDATE gpkg_contents SET last_change = '2099-01-01' WHERE table_name = 'units'"],
            id="release_2",
        ),
    ],
)
def test_polygons_over_edited_layer_is_refused(survey, output_path, statements):
    execute_statements(output_path, statements)
    content = output_path.read_bytes()
    with pytest.raises(UserError, match=r"layer units of .*map\.gpkg has been edited"):
        run_polygons(survey.run, output_path)
    assert output_path.read_bytes() == content


@pytest.mark.parametrize(
    "statements",
    [
        pytest.param(["UPDATE layer_styles SET description = 'mine'"], id="restyled"),
        pytest.param([REMOVE_CHECKSUMS], id="release_2"),
        pytest.param(["DELETE FROM units WHERE fid = 1", "ALTER TABLE units RENAME TO my_units"], id="renamed"),
    ],
)
def test_polygons_over_unedited_layer_replaces_it(survey, output_path, statements):
    polygon_count = len(read_features(output_path, "units"))
    execute_statements(output_path, statements)
    units, _ = run_polygons(survey.run, output_path, min_area=0)
    assert len(units) > polygon_count
    run_polygons(survey.run, output_path)  # The replacement has its own checksum.
