"""What each kind of stroke does to the map around it. Cells are 10 m wide."""

from itertools import groupby

import numpy as np
import pytest
from editing_survey import CELL_SIZE, make_line_wkt, make_mask, make_point_wkt, render_map, write_layer
from layered_scene import SHAPE, SILL, get_names
from samples import make_box_wkt
from scipy import ndimage

ROW = 32  # Between two rows of stations.


@pytest.fixture(scope="module")
def shared_layered_map(scene):
    return scene.run.live()


@pytest.fixture
def layered_map(shared_layered_map):
    shared_layered_map.update([])
    return shared_layered_map


def list_units(names):
    return [name for name, _ in groupby(names)]


def make_north_line(column):
    """Return a line up the western edge of `column`, across `ROW`."""
    return make_line_wkt((ROW + 3, column - 0.5), (ROW - 3, column - 0.5))


def test_reach_is_quarter_of_sample_spacing(scene, layered_map):
    spacing_m = CELL_SIZE * np.sqrt(np.prod(SHAPE) / len(scene.stations))
    assert layered_map.reach == pytest.approx(spacing_m / 4)


@pytest.mark.parametrize("method_name", ["paint", "exclude"])
@pytest.mark.parametrize("radius", [None, 0, 120])
def test_stroke_changes_nothing_beyond_radius(survey, shared_live_map, method_name, radius):
    shared_live_map.update([])
    before = render_map(shared_live_map)
    row, column = survey.remote_cell
    name = survey.competing_class if method_name == "paint" else survey.remote_class
    getattr(shared_live_map, method_name)(make_line_wkt((row, column - 3), (row, column + 3)), name, radius)
    is_changed = (render_map(shared_live_map) != before).any(axis=0)
    shape_mask = make_mask(np.s_[row, column - 3 : column + 4])
    distances_m = CELL_SIZE * ndimage.distance_transform_edt(~shape_mask)
    radius_m = shared_live_map.reach if radius is None else radius
    assert is_changed[shape_mask].all()
    assert radius_m / 3 <= distances_m[is_changed].max() <= radius_m


def test_paint_thin_sill_stays_thin_and_continuous(layered_map):
    layered_map.paint(make_line_wkt((20, 64), (60, 64)), SILL)
    is_sill = get_names(layered_map)[20:61, 50:] == SILL
    assert is_sill[:, 14].all()
    assert is_sill.sum(axis=1).max() <= 3


def test_paint_later_halo_keeps_earlier_shape(layered_map):
    layered_map.paint(make_point_wkt(ROW, 64), SILL, radius=0)
    layered_map.paint(make_point_wkt(ROW, 65), "A", radius=200)
    assert get_names(layered_map)[ROW, 63:67].tolist() == ["A", SILL, "A", "A"]


def test_exclude_certain_class_gives_nearest_other_class(layered_map):
    layered_map.exclude(make_box_wkt(ROW - 1, 68, ROW + 1, 70), "D", radius=0)
    probabilities = layered_map.probabilities((ROW - 1, 68, 2, 2))
    assert (probabilities[layered_map.class_names.index("D")] == 0).all()
    np.testing.assert_allclose(probabilities.sum(axis=0), 1, rtol=1e-6)
    assert (get_names(layered_map)[ROW - 1 : ROW + 1, 68:70] == "C").all()


@pytest.mark.parametrize("column", [22, 26, 30])
def test_contact_beside_existing_one_moves_it(layered_map, column):
    expected = get_names(layered_map)[ROW]
    layered_map.contact(make_north_line(column), "A", "B", radius=70)
    expected[20:column] = "A"
    expected[column:32] = "B"
    np.testing.assert_array_equal(get_names(layered_map)[ROW], expected)


def test_contact_at_radius_from_existing_one_leaves_no_sliver(layered_map):
    layered_map.contact(make_north_line(31), "A", "B", radius=50)
    assert list_units(get_names(layered_map)[ROW]) == ["A", "B", "C", "D"]


@pytest.mark.parametrize("column", [21, 32, 33])
def test_contact_beyond_default_radius_moves_existing_one(layered_map, column):
    """The default radius is 2.4 cells."""
    expected = get_names(layered_map)
    layered_map.contact(make_line_wkt((ROW + 2, column - 0.5), (ROW - 2, column - 0.5)), "A", "B")
    expected[ROW - 2 : ROW + 3, 20:column] = "A"
    expected[ROW - 2 : ROW + 3, column:35] = "B"
    np.testing.assert_array_equal(get_names(layered_map), expected)


@pytest.mark.parametrize(("column", "left", "radius"), [(37, "A", None), (32, "A", 24), (20, SILL, None)])
def test_contact_beyond_capture_or_stated_radius_leaves_existing_one(layered_map, column, left, radius):
    change = layered_map.contact(make_line_wkt((13, column - 0.5), (6, column - 0.5)), left, "B", radius)
    assert column - 3 <= change.cells[:, 1].min()


def test_contact_bent_toward_existing_one_leaves_no_inlier(layered_map):
    layered_map.contact(make_line_wkt((ROW + 9, 25.5), (ROW, 32.5), (ROW - 9, 25.5)), "A", "B")
    is_b = get_names(layered_map)[16:48] == "B"
    assert not is_b[16, 32]
    assert ndimage.label(is_b)[1] == 1


@pytest.mark.parametrize(("fault_columns", "is_moved"), [((20, 38), True), ((28.5, 28.5), False)])
def test_contact_moves_beside_crossing_fault_but_not_across_parallel_one(layered_map, fault_columns, is_moved):
    layered_map.fault(make_line_wkt((ROW - 12, fault_columns[0]), (ROW + 12, fault_columns[1])), radius=0)
    layered_map.contact(make_line_wkt((ROW + 9, 30.5), (ROW - 9, 30.5)), "A", "B")
    assert (get_names(layered_map)[ROW - 4 : ROW + 5, 27:29] == ("A" if is_moved else "B")).all()


def test_contact_moved_past_sample_leaves_inlier(layered_map):
    layered_map.contact(make_line_wkt((ROW + 8, 36.5), (ROW, 36.5)), "A", "B", radius=130)
    assert get_names(layered_map)[36, 30:38].tolist() == [*"AABBBAAB"]


def test_contact_moved_twice_leaves_one_contact(layered_map):
    layered_map.contact(make_north_line(23), "A", "B", radius=90)
    layered_map.contact(make_north_line(29), "A", "B", radius=90)
    names = get_names(layered_map)[ROW]
    assert list_units(names) == ["A", "B", "C", "D"]
    assert names[28:30].tolist() == ["A", "B"]


def test_contact_moved_past_thin_unit_keeps_order(layered_map):
    """The top of C is moved beyond its base, so C must reappear before D."""
    layered_map.contact(make_north_line(48), "B", "C", radius=100)
    names = get_names(layered_map)[ROW]
    assert list_units(names) == ["A", "B", "C", "D"]
    assert names[47:49].tolist() == ["B", "C"]


def test_contact_inside_older_unit_passes_through_units_between(layered_map):
    layered_map.contact(make_north_line(63), "A", "B", radius=100)
    assert list_units(get_names(layered_map)[ROW, 50:]) == ["D", "C", "B", "A", "B", "C", "D"]


def test_contact_of_zero_radius_changes_only_its_cells(layered_map):
    change = layered_map.contact(make_north_line(30), "A", "B", radius=0)
    assert set(change.cells[:, 1]) == {29}


def test_fault_beside_contact_moves_it_onto_fault(layered_map):
    layered_map.fault(make_line_wkt((10, 27.5), (55, 27.5)), radius=60)
    assert get_names(layered_map)[ROW, 24:31].tolist() == [*"AAAABBB"]


@pytest.mark.parametrize("is_fault_first", [True, False])
def test_fault_stops_paint_in_either_order(layered_map, is_fault_first):
    steps = [
        lambda: layered_map.fault(make_line_wkt((0, 64.5), (63, 64.5)), radius=0),
        lambda: layered_map.paint(make_point_wkt(ROW, 64), SILL, radius=300),
    ]
    for step in steps if is_fault_first else reversed(steps):
        step()
    assert get_names(layered_map)[ROW, 62:67].tolist() == [SILL, SILL, SILL, "D", "D"]


@pytest.mark.parametrize(("dip", "dip_direction", "is_turned"), [(90, 135, True), (90, 90, False), (0, 135, False)])
def test_bedding_turns_contact_toward_strike(layered_map, dip, dip_direction, is_turned):
    """The contact runs north, so a strike toward the north-east turns it clockwise."""
    layered_map.bedding(make_point_wkt(ROW, 26), dip, dip_direction, radius=120)
    first_columns = (get_names(layered_map)[[ROW - 3, ROW + 3]] == "B").argmax(axis=1)
    assert (first_columns[0] > 26 > first_columns[1]) == is_turned


def test_paint_halo_respects_exclusion_of_run(scene, tmp_path):
    exclusions = write_layer(tmp_path / "exclusions.gpkg", [make_box_wkt(20, 65, 44, 70)], {"class": [SILL]})
    live_map = scene.predict("excluded", exclusions=exclusions).live()
    live_map.paint(make_point_wkt(ROW, 64), SILL, radius=300)
    assert get_names(live_map)[ROW, 62:67].tolist() == [SILL, SILL, SILL, "D", "D"]
