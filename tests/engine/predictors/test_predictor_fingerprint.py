"""Tests of the predictors' fingerprint, which is part of the stored format."""

import hashlib

import numpy as np
from arrays import make_random_fields
from osgeo import ogr
from predictor_data import NORTH, WEST
from rasters import open_test_predictors, write_raster
from samples import make_box_wkt, write_vector

from exactforest.engine.settings.rasters import PolygonInputs


def compute_fingerprint(path, values, **settings):
    source = write_raster(path, values, band_names=["K"])
    return open_test_predictors(source, **settings).to_metadata()["fingerprint"]


def test_fingerprint_ignores_path(tmp_path):
    values = make_random_fields(0, 1, (9, 9))
    assert compute_fingerprint(tmp_path / "a.tif", values) == compute_fingerprint(tmp_path / "b.tif", values)


def test_fingerprint_depends_on_values(tmp_path):
    first_fingerprint = compute_fingerprint(tmp_path / "a.tif", make_random_fields(0, 1, (9, 9)))
    assert compute_fingerprint(tmp_path / "a.tif", make_random_fields(1, 1, (9, 9))) != first_fingerprint


def test_fingerprint_hashes_documented_bytes(tmp_path):
    # The raster is one row of three cells. The polygon covers the first, and the point is at the centre of the first.
    polygon_wkt = make_box_wkt(top=0, left=0, bottom=1, right=1)
    polygon_layer = write_vector(tmp_path / "soil.gpkg", [polygon_wkt], {"unit": ["clay"]})
    point = (WEST + 5, NORTH - 5)
    actual = compute_fingerprint(
        tmp_path / "a.tif",
        np.float32([[1, 2, np.nan]]),
        polygons=PolygonInputs(polygon_layers=(polygon_layer,), polygon_fields=("unit",)),
        distance_to=(write_vector(tmp_path / "vent.gpkg", [point], {}),),
    )

    header = (
        b"((500000.0, 10.0, 0.0, 6000000.0, 0.0, -10.0), (1, 3), "
        b"('K', 'soil.unit', 'distance(vent)'), (False, True, False))"
    )
    clay_code = 2_434_764  # The CRC-32 of the label, modulo 2**24, plus 1.
    overview = np.float32([[1, 2, -3e38], [clay_code, 0, -3e38], [0, 10, -3e38]])
    polygon_wkb = ogr.CreateGeometryFromWkt(polygon_wkt).ExportToWkb()
    polygon_hash = hashlib.sha256(np.float32([0, clay_code]).tobytes() + polygon_wkb).hexdigest()
    segment_hash = hashlib.sha256(np.float64([point, point]).tobytes()).hexdigest()
    expected = hashlib.sha256(header + overview.tobytes() + (polygon_hash + segment_hash).encode()).hexdigest()
    assert actual == expected
