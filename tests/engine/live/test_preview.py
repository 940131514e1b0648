"""`PreviewWriter`: the virtual rasters and the outlines through which a GIS displays a live map."""

from typing import NamedTuple

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from editing_survey import CELL_SIZE, make_point_wkt, read_unscaled_raster
from osgeo import ogr
from rasters import compute_cell_centres, write_raster
from samples import write_vector

from exactforest import api
from exactforest.engine.io.raster.quantisation import FRACTION_STEP_COUNT
from exactforest.engine.live.change import Change
from exactforest.engine.live.preview import PreviewWriter
from exactforest.engine.live.session import LiveMap
from exactforest.engine.runtime.feedback import Feedback


class PaintCase(NamedTuple):
    live_map: LiveMap
    change: Change
    original_codes: np.ndarray


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    directory = tmp_path_factory.mktemp("preview")
    predictor_stack = make_random_fields(0, 2, (301, 530))
    cells = sample_random_cells(0, predictor_stack, 40)
    labels = np.where(cells[:, 1] < 265, "west", "east")
    samples = write_vector(directory / "stations.gpkg", compute_cell_centres(cells).tolist(), {"rock": labels})
    raster = write_raster(directory / "predictors.tif", predictor_stack)
    return api.predict(
        predictors=[raster.path], samples=samples.path, class_field="rock", out=directory / "run", trees=8
    )


@pytest.fixture(scope="module")
def paint_case(run):
    """One point of the class west, painted in the south-east corner."""
    original_codes = read_unscaled_raster(run.prediction)
    live_map = run.live()
    change = live_map.paint(make_point_wkt(280, 500), "west")
    return PaintCase(live_map, change, original_codes)


@pytest.fixture
def preview_writer(run, paint_case, tmp_path):
    preview_writer = PreviewWriter(
        paint_case.live_map, {"prediction": run.prediction, "entropy": run.entropy}, tmp_path
    )
    preview_writer.invalidate(paint_case.change)
    return preview_writer


def render_preview(preview_writer, live_map):
    """Render the full grid for a view 130 pixels wide, which gives a stride of 4."""
    return preview_writer.write_view(live_map.grid.bounds, view_width_px=130, feedback=Feedback())


def test_write_view_is_exact_only_at_stride(preview_writer, paint_case):
    actual = read_unscaled_raster(render_preview(preview_writer, paint_case.live_map)["prediction"])
    expected = paint_case.live_map.prediction()
    np.testing.assert_array_equal(actual[::4, ::4], expected[::4, ::4])
    assert (actual != expected).any()


def test_write_full_after_view_is_exact(preview_writer, paint_case):
    live_map = paint_case.live_map
    render_preview(preview_writer, live_map)
    raster_paths = preview_writer.write_full(Feedback())
    assert preview_writer.is_current
    np.testing.assert_array_equal(read_unscaled_raster(raster_paths["prediction"]), live_map.prediction())
    entropy = read_unscaled_raster(raster_paths["entropy"]) / FRACTION_STEP_COUNT
    np.testing.assert_allclose(entropy, live_map.entropy(), atol=1e-6)


def test_preview_leaves_run_raster_unchanged(run, preview_writer, paint_case):
    render_preview(preview_writer, paint_case.live_map)
    preview_writer.write_full(Feedback())
    np.testing.assert_array_equal(read_unscaled_raster(run.prediction), paint_case.original_codes)


def test_trace_change_area_matches_changed_cells(preview_writer, paint_case):
    outlines, reported_area = preview_writer.trace_change(paint_case.change, Feedback())
    outline_area = sum(ogr.CreateGeometryFromWkt(wkt).Area() for wkt in outlines)
    expected = np.count_nonzero(paint_case.live_map.prediction() != paint_case.original_codes) * CELL_SIZE**2
    assert expected > 0
    assert reported_area == pytest.approx(expected, rel=0.01)
    assert outline_area == pytest.approx(expected, rel=0.01)
