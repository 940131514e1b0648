"""Tests of CRS comparison and of point transformation."""

import numpy as np
import pytest
from predictor_data import LOCAL_FEET_CRS, LOCAL_METRES_CRS, NORTH, WGS84_CRS, add_datum_shift
from rasters import GRID_ORIGIN, UTM_CRS, get_crs_wkt, reproject_xy

from exactforest.engine.io.crs import is_same_crs, transform_points
from exactforest.engine.runtime.errors import UserError

ED50_CRS = "EPSG:4230"
ED50_UTM_CRS = "EPSG:23033"


def test_is_same_crs_ignores_one_sided_datum_shift():
    assert is_same_crs(add_datum_shift(ED50_UTM_CRS, 1, 2, 3), ED50_UTM_CRS)


def test_is_same_crs_different_datum_shifts_is_false():
    assert not is_same_crs(add_datum_shift(ED50_UTM_CRS, 1, 2, 3), add_datum_shift(ED50_UTM_CRS, 100, 2, 3))


def test_is_same_crs_shifted_wgs84_is_false():
    assert not is_same_crs(add_datum_shift(UTM_CRS, 0, 0, 200), UTM_CRS)


def test_transform_points_same_datum_ignores_shift():
    xy = np.array([[15.0, 54.0]])
    expected = reproject_xy(xy, ED50_CRS, ED50_UTM_CRS)
    actual = transform_points(xy, ED50_CRS, add_datum_shift(ED50_UTM_CRS, 100, 2, 3), "points")
    np.testing.assert_allclose(actual, expected)


def test_transform_points_applies_explicit_datum_shift():
    ((_, y),) = transform_points(np.array([GRID_ORIGIN]), add_datum_shift(UTM_CRS, 0, 0, 200), UTM_CRS, "points")
    assert y - NORTH == pytest.approx(200 * np.cos(np.radians(54.15)), abs=0.5)


def test_transform_points_between_local_crss_converts_unit():
    actual = transform_points(np.array([[3.048, 0]]), LOCAL_METRES_CRS, LOCAL_FEET_CRS, "points")
    assert actual[0] == pytest.approx([10, 0])


def test_transform_points_local_to_geographic_raises():
    with pytest.raises(UserError, match="local grid"):
        transform_points(np.array([[3.0, 0]]), LOCAL_FEET_CRS, WGS84_CRS, "points")


@pytest.mark.parametrize(
    ("source_crs", "target_crs", "point"),
    [
        pytest.param("EPSG:4267", WGS84_CRS, (-100, 40), id="geographic"),
        pytest.param("EPSG:31467", "EPSG:25832", (3.5e6, 5.7e6), id="projected"),
        pytest.param("EPSG:4314", "EPSG:3035", (9, 51), id="geographic_to_projected"),
    ],
)
def test_transform_points_with_pipeline_matches_qgis(qgis_app, source_crs, target_crs, point):
    from qgis import core

    source = core.QgsCoordinateReferenceSystem(source_crs)
    target = core.QgsCoordinateReferenceSystem(target_crs)
    operations = core.QgsDatumTransform.operations(source, target)
    pipelines = [operation.proj for operation in operations if operation.isAvailable][:3]

    distinct_results = set()
    for pipeline in pipelines:
        context = core.QgsCoordinateTransformContext()
        context.addCoordinateOperation(source, target, pipeline)
        expected = core.QgsCoordinateTransform(source, target, context).transform(*point)

        transformations = ((source_crs, target_crs, pipeline),)
        xy = np.array([point], float)
        actual = transform_points(xy, get_crs_wkt(source_crs), get_crs_wkt(target_crs), "points", transformations)
        np.testing.assert_allclose(actual[0], [expected.x(), expected.y()], rtol=1e-12)
        round_trip = transform_points(actual, target_crs, source_crs, "points", transformations)
        np.testing.assert_allclose(round_trip[0], point, rtol=1e-8)
        distinct_results.add(actual.tobytes())
    assert len(distinct_results) > 1  # Otherwise the test would pass if the pipeline were ignored.
