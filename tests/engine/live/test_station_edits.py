"""Stations in a live map: their precedence over strokes, and additions, relabellings and removals."""

from typing import NamedTuple

import numpy as np
import pytest
from editing_survey import (
    get_class_code,
    get_next_class,
    make_point_wkt,
    make_station,
    render_map,
)
from layered_scene import get_names
from samples import make_box_wkt

from exactforest.engine.editing.stroke import Conflict, Stroke
from exactforest.engine.live.change import Change
from exactforest.engine.live.session import LiveMap


def test_station_prevails_over_strokes_with_conflicts(survey, live_map):
    row, column = survey.station_cells[0]
    x, y, class_name = survey.stations[0]
    paint = Stroke("paint", "paint", make_box_wkt(row, column, row + 2, column + 2), get_next_class(class_name))
    exclusion = Stroke("exclusion", "exclude", make_point_wkt(row, column), class_name)
    for strokes in ([paint], [paint, exclusion]):
        change = live_map.update(strokes)
        assert change.conflicts == [Conflict(strokes[-1].id, x, y, class_name)]
        assert live_map.prediction()[row, column] == get_class_code(class_name)
    assert [conflict.stroke for conflict in live_map.conflicts] == ["paint", "exclusion"]


def test_update_unchanged_stations_changes_nothing(survey, live_map):
    assert live_map.update([], survey.stations).windows == []


class StationEditCase(NamedTuple):
    live_map: LiveMap
    change: Change
    valid_stations: list


@pytest.fixture(scope="module")
def edit_case(survey):
    """One update that relabels station 0, removes station 1, and adds two stations and a stroke.

    The stroke contradicts the station added at `survey.remote_cell`. The other added station has an unknown class.
    """
    x, y, class_name = survey.stations[0]
    relabelled_station = (x, y, get_next_class(class_name))
    added_station = make_station(survey.remote_cell, survey.competing_class)
    valid_stations = [relabelled_station, *survey.stations[2:], added_station]
    stroke = Stroke("contradicting", "paint", make_point_wkt(*survey.remote_cell), survey.remote_class)
    live_map = survey.run.live()
    change = live_map.update([stroke], [*valid_stations, make_station((5, 5), "Basalt")])
    return StationEditCase(live_map, change, valid_stations)


def test_update_relabelled_station_is_honoured(survey, edit_case):
    row, column = survey.station_cells[0]
    _, _, original_class = survey.stations[0]
    assert edit_case.live_map.prediction()[row, column] == get_class_code(get_next_class(original_class))
    assert edit_case.live_map.entropy()[row, column] == 0


def test_update_added_station_prevails_over_stroke(survey, edit_case):
    assert edit_case.live_map.prediction()[survey.remote_cell] == get_class_code(survey.competing_class)
    assert edit_case.live_map.entropy()[survey.remote_cell] == 0
    assert [conflict.stroke for conflict in edit_case.change.conflicts] == ["contradicting"]


def test_update_unedited_stations_stay_honoured(survey, edit_case):
    station_codes = edit_case.live_map.prediction()[survey.station_index]
    np.testing.assert_array_equal(station_codes[2:], survey.station_codes[2:])


def test_update_station_of_unknown_class_is_reported(edit_case):
    assert "Basalt" in str(edit_case.change.problems)


@pytest.fixture(scope="module")
def saved_run(edit_case, tmp_path_factory):
    return edit_case.live_map.save(tmp_path_factory.mktemp("station_edits"))


def test_save_keeps_station_edits(edit_case, saved_run):
    reopened_map = saved_run.live()
    assert reopened_map.update(edit_case.live_map.strokes, edit_case.valid_stations).windows == []
    np.testing.assert_array_equal(render_map(reopened_map), render_map(edit_case.live_map))


def test_update_original_stations_reverts_saved_edits(survey, saved_run):
    reopened_map = saved_run.live()
    reopened_map.update([], survey.stations)
    np.testing.assert_array_equal(reopened_map.prediction(), survey.original_codes)


def test_update_removed_station_loses_its_patch(scene):
    live_map = scene.predict("mislabelled", [make_station((32, 64), "A")], previous=scene.run).live()
    surroundings = np.s_[28:37, 60:69]
    assert get_names(live_map)[32, 64] == "A"
    live_map.update([], scene.stations)
    assert (get_names(live_map)[surroundings] == "D").all()
