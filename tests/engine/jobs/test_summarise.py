"""The task `summarise`, against NumPy and SciPy on whole arrays."""

import tracemalloc
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from arrays import make_random_fields
from field_area import run_task_with_log
from finished_surveys import get_knn_survey
from osgeo import gdal
from rasters import GRID_ORIGIN, UTM_CRS, reproject_xy
from realisation_runs import CLASS_NAMES, write_realisation_run
from samples import read_features, write_sample_csv, write_vector
from scipy import ndimage

from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

SHAPE = (270, 40)  # Two rows of tiles.
REALISATION_COUNT = 70  # Two batches of bands.
NODATA_SLICES = np.s_[:, 100:110, 10:20]
CELL_AREA_M2 = 100
CUTOFFS = (4.0, 6.0)
BOXES = {"seam": (240, 5, 265, 30), "overlap": (250, 0, 270, 20), "hole": (95, 5, 115, 25), "edge": (-10, 30, 10, 50)}


def to_xy(positions):
    """Convert fractional (row, column) `positions` to coordinates on the default grid."""
    return np.array(positions)[:, ::-1] * (10.0, -10.0) + GRID_ORIGIN


def format_polygon(xy):
    return "POLYGON (({}))".format(", ".join(f"{x} {y}" for x, y in [*xy, xy[0]]))


def make_box(top, left, bottom, right, crs=UTM_CRS):
    xy = to_xy([(top, left), (top, right), (bottom, right), (bottom, left)])
    return format_polygon(reproject_xy(xy, UTM_CRS, crs))


def select_box(realisations, top, left, bottom, right):
    return realisations[:, max(top, 0) : bottom, left:right].reshape(len(realisations), -1)


def summarise(run, directory, **settings):
    """Run the task, and return its result, its log and the features of each layer that it wrote."""
    result, log = run_task_with_log("summarise", run=run, out=directory / "out.gpkg", **settings)
    uris = {name: getattr(result, name) for name in ("polygons", "statistics", "connections")}
    layers = {name: read_features(*uri.split("|layername=")) for name, uri in uris.items() if uri}
    return SimpleNamespace(result=result, log=log, **layers)


def find_row(rows, **fields):
    (row,) = [row for row in rows if fields.items() <= row.items()]
    return row


def assert_row_matches(row, outcomes, tolerance=1e-6):
    expected = [outcomes.mean(), *np.quantile(outcomes, [0.1, 0.5, 0.9])]
    actual = [row[field] for field in ("expected", "p10", "p50", "p90")]
    assert actual == pytest.approx(expected, rel=tolerance, abs=tolerance / 1000)


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    directory = tmp_path_factory.mktemp("runs")
    fields = make_random_fields(0, REALISATION_COUNT, SHAPE, 5)
    values = (5 + 2 * fields / fields.std()).astype(np.float32)
    codes = (1 + np.digitize(values, (3, 4))).astype(np.uint8)
    values[NODATA_SLICES] = np.nan
    codes[NODATA_SLICES] = 0
    return SimpleNamespace(
        values=values,
        codes=codes,
        value_run=write_realisation_run(directory / "values", values, CUTOFFS),
        class_run=write_realisation_run(directory / "classes", codes),
    )


def write_boxes(directory, crs=UTM_CRS):
    geometries = [make_box(*box, crs) for box in BOXES.values()]
    return write_vector(directory / "boxes.gpkg", geometries, {"owner": ["X"] * 4, "licence": list(BOXES)}, crs=crs)


def test_summarise_without_polygons_covers_whole_map(maps, tmp_path):
    output = summarise(maps.class_run, tmp_path)
    for code, name in enumerate(CLASS_NAMES, start=1):
        areas_km2 = (maps.codes == code).sum(axis=(1, 2)) * CELL_AREA_M2 / 1e6
        assert_row_matches(find_row(output.statistics, **{"class": name}), areas_km2)
        assert f"{name}: {np.median(areas_km2):.3g}" in output.log.text
    assert output.result.summary + "\n" == output.log.text
    assert output.log.warnings == []


@pytest.mark.parametrize("crs", [UTM_CRS, "EPSG:4326"])
def test_summarise_overlapping_polygons_each_get_class_areas(maps, tmp_path, crs):
    output = summarise(maps.class_run, tmp_path, polygons=write_boxes(tmp_path, crs))
    for name, box in BOXES.items():
        for code, class_name in enumerate(CLASS_NAMES, start=1):
            areas_km2 = (select_box(maps.codes, *box) == code).sum(axis=1) * CELL_AREA_M2 / 1e6
            assert_row_matches(find_row(output.statistics, name=name, **{"class": class_name}), areas_km2, 1e-4)
    shares = {polygon["licence"]: polygon["mapped_share"] for polygon in output.polygons}
    assert shares == {"seam": 1, "overlap": 1, "hole": 0.75, "edge": 0.25}
    assert "2 (hole, edge)" in output.log.warnings[0]


@pytest.mark.parametrize(("cutoffs", "expected_cutoffs"), [((), CUTOFFS), ((5.5,), (5.5,))])
def test_summarise_values_gives_mean_total_and_areas(maps, tmp_path, cutoffs, expected_cutoffs):
    rows = summarise(maps.value_run, tmp_path, polygons=write_boxes(tmp_path), cutoffs=cutoffs).statistics
    assert len(rows) == len(BOXES) * (2 + len(expected_cutoffs))
    for name, box in BOXES.items():
        values = select_box(maps.values, *box).astype(float)
        assert_row_matches(find_row(rows, name=name, statistic="mean", unit="thickness_m"), np.nanmean(values, axis=1))
        assert_row_matches(find_row(rows, name=name, statistic="total"), np.nansum(values, axis=1) * CELL_AREA_M2)
        for cutoff in expected_cutoffs:
            areas_km2 = (values > cutoff).sum(axis=1) * CELL_AREA_M2 / 1e6
            assert_row_matches(find_row(rows, name=name, cutoff=cutoff, unit="km²"), areas_km2)


def test_summarise_value_equal_to_cutoff_does_not_exceed_it(tmp_path):
    run = write_realisation_run(tmp_path / "run", np.full((2, 3, 3), 0.1, dtype=np.float32))
    assert find_row(summarise(run, tmp_path, cutoffs=[0.1]).statistics, cutoff=0.1)["p90"] == 0


@pytest.mark.parametrize(
    ("geometry", "expected_cell_count"),
    [
        pytest.param(make_box(3.1, 3.1, 3.3, 3.4), 0.06, id="inside_one_cell"),
        pytest.param(format_polygon(to_xy([(0, 0), (4, 4), (0, 4), (4, 0)])), 8, id="self_crossing"),
        pytest.param(f"GEOMETRYCOLLECTION ({make_box(0, 0, 2, 2)}, {make_box(1, 1, 3, 3)})", 7, id="overlapping_parts"),
    ],
)
def test_summarise_irregular_polygon_counts_its_exact_area(maps, tmp_path, geometry, expected_cell_count):
    rows = summarise(maps.class_run, tmp_path, polygons=write_vector(tmp_path / "in.gpkg", [geometry], {})).statistics
    assert sum(row["expected"] for row in rows) * 1e6 == pytest.approx(expected_cell_count * CELL_AREA_M2)


def test_summarise_unmapped_features_keep_rows_with_nulls(maps, tmp_path):
    geometries = [make_box(0, 0, 5, 5), make_box(0, 50, 5, 60), make_box(101, 11, 105, 15), None, tuple(GRID_ORIGIN)]
    names = ["inside", "outside", "nodata", "empty", "point"]
    polygons = write_vector(tmp_path / "in.gpkg", geometries, {"code": list("abcde"), "label": names})
    output = summarise(maps.value_run, tmp_path, polygons=polygons, name_field="label")
    assert [polygon["name"] for polygon in output.polygons] == names
    assert {row["name"] for row in output.statistics if row["p50"] is None} == set(names[1:])
    assert "4 (outside, nodata, empty, point)" in output.log.warnings[0]


def test_summarise_geographic_grid_across_antimeridian_gives_true_area(tmp_path):
    codes = np.ones((2, 100, 20), dtype=np.uint8)
    run = write_realisation_run(tmp_path / "run", codes, cell_size=0.1, origin=(179.0, 70.0), crs="EPSG:4326")
    corners = [(179.5, 68), (-179.5, 68), (-179.5, 69), (179.5, 69)]
    polygons = write_vector(tmp_path / "in.gpkg", [format_polygon(corners)], {}, crs="EPSG:4326")
    x, y = reproject_xy([(0, 68), (1, 69)], "EPSG:4326", "+proj=cea +datum=WGS84").T
    (polygon,) = summarise(run, tmp_path, polygons=polygons).polygons
    assert polygon["mapped_km2"] == pytest.approx(np.ptp(x) * np.ptp(y) / 1e6, rel=1e-3)


POINT_CELLS = {"P": (250, 10), "Q": (262, 14), "R": (245, 30), "S": (5, 5)}


def write_points(directory, cells_by_name):
    xy = to_xy(np.add(list(cells_by_name.values()), 0.5))
    return write_sample_csv(directory / "points.csv", xy, {"outcrop": list(cells_by_name)})


def assert_connections_match(rows, masks):
    """`masks` (realisation_count, mask_count, row_count, column_count) holds the cells of each class."""
    point_indices = tuple(np.transpose(list(POINT_CELLS.values())))
    labels = np.array([[ndimage.label(mask)[0][point_indices] for mask in realisation] for realisation in masks])
    for (first, first_name), (second, second_name) in combinations(enumerate(POINT_CELLS), 2):
        is_matched = (labels[..., first] > 0) & (labels[..., second] > 0)
        is_connected = is_matched & (labels[..., first] == labels[..., second])
        row = find_row(rows, from_name=first_name, to_name=second_name)
        assert row["chance"] == pytest.approx(is_connected.any(axis=1).mean(), abs=1e-4)
        assert row["match_chance"] == pytest.approx(is_matched.any(axis=1).mean(), abs=1e-4)
    assert any(0 < row["chance"] < row["match_chance"] for row in rows)


def test_summarise_points_on_classes_match_whole_labelling(maps, tmp_path):
    rows = summarise(maps.class_run, tmp_path, points=write_points(tmp_path, POINT_CELLS)).connections
    assert_connections_match(rows, np.stack([maps.codes == code for code in (1, 2, 3)], axis=1))


def test_summarise_points_on_values_match_whole_labelling(maps, tmp_path):
    rows = summarise(maps.value_run, tmp_path, points=write_points(tmp_path, POINT_CELLS)).connections
    for cutoff in CUTOFFS:
        assert_connections_match([row for row in rows if row["cutoff"] == cutoff], maps.values[:, np.newaxis] > cutoff)


def test_summarise_unmapped_points_have_null_chance(maps, tmp_path):
    points = write_points(tmp_path, {"P": (5, 5), "nodata": (105, 15), "Q": (5, 5), "outside": (5, 90)})
    output = summarise(maps.class_run, tmp_path, points=points)
    assert [row["chance"] for row in output.connections] == [None, 1, None, None, None, None]
    assert "2 (nodata, outside)" in output.log.warnings[0]


def test_summarise_overwrite_removes_layers_of_earlier_job(maps, tmp_path):
    summarise(maps.class_run, tmp_path, points=write_points(tmp_path, {"P": (5, 5), "Q": (5, 6)}))
    summarise(maps.class_run, tmp_path, overwrite=True)
    with gdal.OpenEx(str(tmp_path / "out.gpkg")) as dataset:
        layer_names = {dataset.GetLayer(index).GetName() for index in range(dataset.GetLayerCount())}
    assert layer_names == {"summary", "summary_statistics", "layer_styles"}


def test_summarise_peak_memory_is_independent_of_row_count(tmp_path):
    peak_bytes = []
    for row_count in (512, 4096):
        directory = tmp_path / str(row_count)
        directory.mkdir()
        codes = np.random.default_rng(0).integers(1, 4, (2, row_count, 256), dtype=np.uint8)
        codes[:, :, 0] = 1
        run = write_realisation_run(directory / "run", codes)
        points = write_points(directory, {"P": (0, 0), "Q": (row_count - 1, 0)})
        polygons = write_vector(directory / "in.gpkg", [make_box(0, 0, row_count, 256)], {})
        summarise(run, directory, points=points)  # Imports must not count.
        tracemalloc.start()
        summarise(run, directory, points=points, polygons=polygons, overwrite=True)
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peak_bytes[1] < 1.3 * peak_bytes[0]


def assert_summarise_raises(run, directory, expected_message, **settings):
    with pytest.raises(UserError, match=expected_message):
        summarise(run, directory, **settings)
    assert not (directory / "out.gpkg").exists()


def test_summarise_run_without_realisations_raises(tmp_path_factory, tmp_path):
    assert_summarise_raises(
        get_knn_survey(tmp_path_factory.getbasetemp(), "metres").run, tmp_path, "--realisation-bands"
    )


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [({"cutoffs": [1]}, "is for a map of values"), ({"name_field": "licence"}, "needs “Polygons to summarise”")],
)
def test_summarise_inapplicable_option_raises(maps, tmp_path, settings, expected_message):
    assert_summarise_raises(maps.class_run, tmp_path, expected_message, **settings)


def test_summarise_all_polygons_off_map_raises(maps, tmp_path):
    polygons = write_vector(tmp_path / "in.gpkg", [make_box(0, 50, 5, 60)], {})
    assert_summarise_raises(maps.class_run, tmp_path, r"No polygon of in\.gpkg", polygons=polygons)


@pytest.mark.parametrize(
    ("cells", "expected_message"),
    [({"P": (5, 5)}, "needs 2 to 100 points"), ({"P": (5, 5), "Q": (105, 15)}, r"mapped cell: 1 \(Q\)")],
)
def test_summarise_too_few_mapped_points_raises(maps, tmp_path, cells, expected_message):
    assert_summarise_raises(maps.class_run, tmp_path, expected_message, points=write_points(tmp_path, cells))


def test_summarise_points_on_values_without_cutoff_raises(maps, tmp_path):
    run = write_realisation_run(tmp_path / "run", maps.values[:2])
    assert_summarise_raises(run, tmp_path, "Set “Cut-offs”", points=write_points(tmp_path, POINT_CELLS))
