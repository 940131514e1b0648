"""`LiveMap.save`, and the use of a saved run by other tasks."""

import numpy as np
import pytest
from editing_survey import (
    GNEISS,
    GRANITE,
    SANDSTONE,
    get_class_code,
    make_line_wkt,
    make_point_wkt,
    read_unscaled_raster,
)
from samples import make_box_wkt, read_features

from exactforest import api
from exactforest.engine.core.constraints import Origin


@pytest.fixture(scope="module")
def edited_map(survey):
    """A live map with one stroke of each kind."""
    live_map = survey.run.live()
    live_map.paint(make_box_wkt(20, 20, 60, 60), GNEISS)
    live_map.contact(make_line_wkt((150, 20), (160, 90)), GRANITE, SANDSTONE)
    live_map.fault(make_line_wkt((10, 200), (90, 250)))
    live_map.exclude(make_point_wkt(200, 200), GRANITE)
    live_map.bedding(make_point_wkt(220, 60), dip=30, dip_direction=200, overturned=True)
    return live_map


@pytest.fixture(scope="module")
def saved_run(survey, edited_map, tmp_path_factory):
    """`edited_map`, saved over a run that has only its first stroke."""
    output_directory = tmp_path_factory.mktemp("saving") / "saved"
    earlier_map = survey.run.live()
    earlier_map.update(edited_map.strokes[:1])
    earlier_map.save(output_directory)
    return edited_map.save(output_directory, overwrite=True)


def test_save_existing_run_without_overwrite_raises(edited_map, saved_run):
    with pytest.raises(api.UserError, match="exists"):
        edited_map.save(saved_run.out)


def test_save_over_base_run_raises(survey, edited_map):
    with pytest.raises(api.UserError, match="another folder"):
        edited_map.save(survey.run.out, overwrite=True)


def test_save_keeps_estimated_accuracy(survey, saved_run):
    assert saved_run.estimated_accuracy == pytest.approx(survey.run.estimated_accuracy)


def test_save_records_sample_origins(saved_run):
    origins = {feature["origin"] for feature in read_features(saved_run.samples, "training_cells")}
    assert origins == {Origin.FIELD, Origin.CONTACT, Origin.EDIT}


def test_save_runner_up_differs_from_prediction(survey, edited_map, saved_run):
    is_different = read_unscaled_raster(saved_run.runner_up) != edited_map.prediction()
    assert is_different[survey.valid_mask].all()


def test_save_class_table_counts_edited_cells(edited_map, saved_run):
    cell_count = np.count_nonzero(edited_map.prediction() == get_class_code(GNEISS))
    assert str(cell_count) in saved_run.classes.read_text("utf-8-sig")


@pytest.mark.parametrize("task_name", ["polygons", "next_stops"])
def test_saved_run_is_accepted_by_task(saved_run, tmp_path, task_name):
    output_path = tmp_path / "output.gpkg"
    getattr(api, task_name)(run=saved_run, out=output_path)
    assert output_path.is_file()


def test_save_across_tiles_writes_displayed_rasters(edited_map, saved_run):
    np.testing.assert_array_equal(saved_run.read("prediction"), edited_map.prediction())
    np.testing.assert_array_equal(saved_run.read("entropy"), edited_map.entropy())


@pytest.mark.parametrize(("window", "stride"), [(None, 2), (None, 7), ((256, 4, 14, 280), 4), ((3, 250, 260, 11), 6)])
def test_prediction_with_stride_equals_subsampled_map(edited_map, window, stride):
    row, column, row_count, column_count = window or (0, 0, *edited_map.grid.shape)
    expected = edited_map.prediction()[row : row + row_count : stride, column : column + column_count : stride]
    np.testing.assert_array_equal(edited_map.prediction(window, stride), expected)
