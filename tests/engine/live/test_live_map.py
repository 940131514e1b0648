"""`LiveMap` under invalid input, cancellation and concurrent calls."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from editing_survey import CLASS_NAMES, GNEISS, GRANITE, make_line_wkt, make_point_wkt, render_map

from exactforest import api
from exactforest.engine.editing.stroke import Stroke

POINT = make_point_wkt(5, 5)
LINE = make_line_wkt((5, 5), (9, 9))


@pytest.mark.parametrize(
    ("method_name", "arguments", "expected_message"),
    [
        pytest.param("paint", (POINT, "Basalt"), "no class “Basalt”.*make the map again", id="unknown_class"),
        pytest.param("paint", ("POINT (1 2", GRANITE), "no geometry", id="malformed_wkt"),
        pytest.param("paint", ("POINT EMPTY", GRANITE), "no geometry", id="empty_geometry"),
        pytest.param("paint", (None, GRANITE), "no geometry", id="geometry_is_none"),
        pytest.param("paint", ("POINT (25.1 67.3)", GRANITE), "outside the mapped area", id="outside_grid"),
        pytest.param("exclude", (make_point_wkt(105, 105), GRANITE), "outside the mapped area", id="in_nodata"),
        pytest.param("fault", (POINT,), "is a line", id="fault_is_point"),
        pytest.param("fault", (make_line_wkt((5, 5), (5, 5)),), "is a line", id="zero_length_fault"),
        pytest.param("contact", (LINE, GRANITE, GRANITE), "different", id="same_class_on_both_sides"),
        pytest.param("bedding", (POINT, 120, 10), "from 0 to 90", id="dip_out_of_range"),
        pytest.param("bedding", (POINT, 20, None), "from 0 to 360", id="missing_dip_direction"),
        pytest.param("bedding", (LINE, 20, 10), "one point", id="bedding_is_line"),
        pytest.param("paint", (POINT, GRANITE, -1), "radius must", id="negative_radius"),
        pytest.param("lock", (LINE,), "is a polygon", id="lock_is_line"),
        pytest.param("prediction", ((0, 0, 271, 5),), r"shape \(270, 290\)", id="window_out_of_bounds"),
        pytest.param("entropy", (None, 0), "stride must", id="zero_stride"),
    ],
)
def test_live_map_invalid_argument_raises(shared_live_map, method_name, arguments, expected_message):
    shared_live_map.update([])
    with pytest.raises(api.UserError, match=expected_message):
        getattr(shared_live_map, method_name)(*arguments)
    assert shared_live_map.strokes == []


@pytest.fixture
def partly_invalid_strokes(survey):
    return [
        Stroke("invalid", "paint", "not WKT", GRANITE),
        Stroke("valid", "paint", make_point_wkt(*survey.remote_cell), survey.competing_class),
    ]


def test_update_invalid_stroke_does_not_block_others(live_map, partly_invalid_strokes):
    change = live_map.update(partly_invalid_strokes)
    assert list(change.problems) == ["invalid"]
    assert len(change.cells) > 0


def test_save_keeps_invalid_stroke(live_map, partly_invalid_strokes, tmp_path):
    live_map.update(partly_invalid_strokes)
    assert live_map.save(tmp_path).live().strokes == partly_invalid_strokes


class CancellingFeedback(api.Feedback):
    """Reports cancellation once it has been polled more than `poll_count` times."""

    def __init__(self, poll_count):
        super().__init__()
        self.remaining_poll_count = poll_count

    def cancelled(self):
        self.remaining_poll_count -= 1
        return self.remaining_poll_count < 0


def test_update_cancelled_leaves_map_unchanged(survey, live_map):
    strokes = [
        Stroke("fault", "fault", make_line_wkt((10, 90), (130, 60))),
        Stroke("paint", "paint", make_point_wkt(70, 70), GNEISS),
    ]
    for poll_count in range(4):
        with pytest.raises(api.Cancelled):
            live_map.update(strokes, feedback=CancellingFeedback(poll_count))
        assert live_map.strokes == []
        np.testing.assert_array_equal(live_map.prediction(), survey.original_codes)


def test_save_cancelled_writes_nothing(live_map, tmp_path):
    with pytest.raises(api.Cancelled):
        live_map.save(tmp_path / "saved", feedback=CancellingFeedback(poll_count=2))
    assert not (tmp_path / "saved").exists()


def test_live_map_concurrent_edits_match_serial_edits(live_map, shared_live_map):
    stroke_count = 12

    def paint_and_render(index):
        live_map.paint(make_point_wkt(50 + 5 * index, 60), CLASS_NAMES[index % len(CLASS_NAMES)])
        return live_map.prediction()

    with ThreadPoolExecutor(max_workers=4) as executor:
        list(executor.map(paint_and_render, range(stroke_count)))
    shared_live_map.update(live_map.strokes)
    assert len({stroke.id for stroke in live_map.strokes}) == stroke_count
    np.testing.assert_array_equal(render_map(live_map), render_map(shared_live_map))
