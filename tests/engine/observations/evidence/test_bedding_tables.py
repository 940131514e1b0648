"""Bedding tables: their conventions, types and way up."""

import numpy as np
import pytest
from evidence_workspace import NORTH, WEST, EvidenceWorkspace, get_statuses, make_point
from rasters import UTM_CRS, reproject_xy

from exactforest.engine.runtime.errors import UserError

# Poles as (south, east, up).
DIPS_30_EAST = np.array([0, 0.5, np.sqrt(0.75)])
DIPS_30_WEST = np.array([0, -0.5, np.sqrt(0.75)])
FACES_NORTHEAST = np.array([-np.sqrt(0.5), np.sqrt(0.5), 0])
FACES_SOUTH = np.array([1, 0, 0])
HORIZONTAL = np.array([0, 0, 1])


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return EvidenceWorkspace(tmp_path_factory.mktemp("structure"))


@pytest.mark.parametrize(
    ("attributes", "options", "expected_pole"),
    [
        pytest.param({"dip": 30, "dip_direction": 90}, {}, DIPS_30_EAST, id="dip_direction"),
        pytest.param({"DIP": 30, "DipDir": 450}, {}, DIPS_30_EAST, id="unwrapped_azimuth"),
        pytest.param({"dip": 30, "strike": 180}, {}, DIPS_30_WEST, id="right_hand"),
        pytest.param({"dip": 30, "strike": 180}, {"strike_rule": "left-hand"}, DIPS_30_EAST, id="left_hand"),
        pytest.param({"dip": 30, "strike": 180, "dip_quadrant": "E"}, {}, DIPS_30_EAST, id="quadrant_field"),
        pytest.param({"dip": 30, "strike": 0, "dip_direction": "west"}, {}, DIPS_30_WEST, id="quadrant_word"),
        pytest.param({"dip": "30°W", "strike": "N0E"}, {}, DIPS_30_WEST, id="quadrant_suffix"),
        pytest.param({"dip": "90 NE", "strike": "N45W"}, {}, FACES_NORTHEAST, id="quadrant_bearing"),
        pytest.param({"dip": 30, "dip_direction": 90, "overturned": "Yes"}, {}, -DIPS_30_EAST, id="overturned_field"),
        pytest.param({"dip": 30, "strike": 0, "attitude": "overturned < 180"}, {}, -DIPS_30_EAST, id="overturned_text"),
        pytest.param({"dip": 30, "strike": 0, "polarity": -1}, {}, -DIPS_30_EAST, id="polarity"),
        pytest.param({"dip": 0, "strike": ""}, {}, HORIZONTAL, id="zero_dip"),
        pytest.param({"dip": "", "strike": "", "attitude": "horizontal"}, {}, HORIZONTAL, id="horizontal_text"),
        pytest.param({"attitude": "180/30E"}, {"strike_field": "attitude"}, DIPS_30_EAST, id="pair_in_named_field"),
        pytest.param({"dip": 30, "dipdir": 102}, {"declination": -12}, DIPS_30_EAST, id="declination"),
        pytest.param({"strike": 90, "id": 1}, {"dip_field": "none"}, FACES_SOUTH, id="no_dip_field"),
        pytest.param({"trend": 90}, {}, FACES_SOUTH, id="trend"),
        pytest.param(
            {"a": 30, "azimuth": 90},
            {"dip_field": "a", "dip_direction_field": "azimuth"},
            DIPS_30_EAST,
            id="user_fields",
        ),
    ],
)
def test_bedding_convention_gives_pole(workspace, attributes, options, expected_pole):
    layer = workspace.write_layer(attributes, [(make_point(3, 4), *attributes.values())])
    bedding = workspace.load_inputs(bedding=layer, bedding_north="grid", **options).training_set.evidence.bedding
    assert np.allclose(bedding.positions, [[3, 4]])
    assert np.allclose(bedding.poles, [expected_pole])


def test_bedding_true_north_is_corrected_for_convergence(workspace):
    layer = workspace.write_layer(["dip", "dip_direction"], [(make_point(0, 0), 90, 0)])
    bedding = workspace.load_inputs(bedding=layer).training_set.evidence.bedding
    ((longitude, latitude),) = reproject_xy([(WEST, NORTH)], UTM_CRS, "EPSG:4326")
    central_meridian = 15
    convergence = np.arctan(np.tan(np.radians(longitude - central_meridian)) * np.sin(np.radians(latitude)))
    assert np.allclose(bedding.poles, [[-np.cos(convergence), -np.sin(convergence), 0]], atol=1e-4)


@pytest.mark.parametrize(
    ("fields", "rows", "expected_message"),
    [
        pytest.param(["dip", "azimuth"], [(30, 90)], "Dip direction field", id="azimuth_field"),
        pytest.param(["dip", "strike"], [(30, strike) for strike in range(0, 180, 10)], "Strike rule", id="hand_rule"),
        pytest.param(["dip", "strike"], [(110, 0)], "overturned", id="dip_above_90"),
        pytest.param(["dip", "strike", "polarity"], [(30, 0, 0), (30, 0, 1)], "“polarity” has “0”", id="polarity"),
        pytest.param(["bed_dip", "strike"], [(30, 0)], "Dip field", id="dip_field"),
        pytest.param(
            ["dip", "strike", "overturned"], [(30, 0, "perhaps")], "“perhaps”.*Overturned field", id="overturned_text"
        ),
        pytest.param(["dip", "strike", "way_up"], [(30, 0, "yes")], "“way_up” has “yes”", id="way_up_flag"),
        pytest.param(["dip", "strike", "attitude"], [(30, 0, "volcado")], "“volcado”", id="way_up_word"),
        pytest.param(["RUMBO", "ECHADO"], [(200, 10)], "“Dip field” to one of ECHADO", id="unknown_dip_heading"),
        pytest.param(["trend", "plunge"], [(200, 10)], "plunge", id="lineation"),
        pytest.param(["dip", "strike", "type"], [(30, 0, "joint")], "“Bedding types”", id="only_joints"),
        pytest.param(["dip", "strike", "quadrant"], [(30, 0, "O")], "“quadrant” has “O”", id="foreign_quadrant"),
        pytest.param(["dip", "strike"], [(30, 0), ("40 NO", 30)], "“dip” has “40 NO”", id="foreign_suffix"),
        pytest.param(["dip", "strike", "sentido"], [(30, 0, "W")], "“sentido” may hold", id="unknown_quadrant_heading"),
        pytest.param(["dip", "strike", "az"], [(30, 0, 270)], "“az” may hold", id="unknown_direction_heading"),
        pytest.param(["dip", "strike"], [("30W", 0), (30, 10)], "row 2 does not say", id="missing_quadrant"),
        pytest.param(["dip", "strike"], [(30, 0), ("30-40", 0)], "“30-40” in row 2", id="range"),
        pytest.param(["dip", "strike"], [(30, "3 0")], "“3 0”", id="spaced_digits"),
        pytest.param(["dip", "strike"], [(-30, 0)], "“-30”", id="negative_dip"),
        pytest.param(["dip", "strike"], [(30, "30/5")], "“30/5”", id="pair_beside_dip"),
        pytest.param(["dip"], [("30/5",)], "Strike field", id="pair_of_unknown_order"),
        pytest.param(["dipdir"], [("45/090",)], "dip comes second", id="pair_in_reverse_order"),
        pytest.param(["dip", "Dip_Value", "strike"], [(30, 40, 0)], "both “dip” and “Dip_Value”", id="two_dip_fields"),
        pytest.param(["dip", "strike"], [(0, 10), (0, 50), (0, 80), (40, 0)], "Dips of 0", id="zero_dips"),
    ],
)
def test_bedding_ambiguous_convention_raises(workspace, fields, rows, expected_message):
    layer = workspace.write_layer(fields, [(make_point(3, 4), *row) for row in rows])
    with pytest.raises(UserError, match=expected_message):
        workspace.load_inputs(bedding=layer)


def test_bedding_unusable_measurements_are_rejected_with_status(workspace):
    point = make_point(3, 4)
    features_and_statuses = [
        ((point, 30, 0, ""), "used"),
        ((point, "", 0, ""), "trend"),
        ((point, 30, "", ""), "no_value"),
        ((point, 30, 0, "N"), "unclear"),
        ((point, 30, 0, 10), "unclear"),
        ((point, 999, 0, ""), "no_value"),
        ((point, 30, -99, ""), "no_value"),
        ((make_point(-5, 0), 30, 0, ""), "used"),
        ((make_point(-500, 0), 30, 0, ""), "outside"),
    ]
    features, expected_statuses = zip(*features_and_statuses, strict=True)
    inputs = workspace.load_inputs(bedding=workspace.write_layer(["dip", "strike", "dip_direction"], features))
    assert get_statuses(inputs, "bedding") == list(expected_statuses)
    assert len(inputs.training_set.evidence.bedding.poles) == 3


def write_readings(workspace, fields, rows):
    return workspace.write_layer(fields, [(make_point(3, index), *row) for index, row in enumerate(rows)])


def load_bedding(workspace, fields, rows, **options):
    return workspace.load_inputs(bedding=write_readings(workspace, fields, rows), bedding_north="grid", **options)


@pytest.mark.parametrize(
    ("heading", "types", "options"),
    [
        pytest.param("Type", ["bedding", "joint", "bedding"], {}, id="known_words"),
        pytest.param("Name", ["bedding", "Bruch", "bedding"], {}, id="known_word_under_other_heading"),
        pytest.param("Type", ["bedding", "joint", "Bedding."], {}, id="other_spelling"),
        pytest.param("Tipo", ["SS", "DI", "SS"], {}, id="known_heading"),
        pytest.param("StrucCode", ["1", "2", "1"], {}, id="numeric_codes"),
        pytest.param("Element", ["Schichtung", "Kluft", "Schichtung"], {}, id="unknown_heading_and_words"),
        pytest.param("Type", ["bedding", "cross-bedding", "bedding"], {}, id="compound_word"),
        pytest.param("n", ["1", "2", "1"], {"bedding_type_field": "n"}, id="named_field"),
    ],
)
def test_bedding_mixed_types_need_listed_types(workspace, heading, types, options):
    rows = [(name, dip, 90) for name, dip in zip(types, [30, "sheared", 30], strict=True)]
    with pytest.raises(UserError, match=f"“{heading}” may distinguish.*“Bedding types”"):
        load_bedding(workspace, [heading, "dip", "dipdir"], rows, **options)

    inputs = load_bedding(workspace, [heading, "dip", "dipdir"], rows, bedding_types=types[0], **options)
    assert get_statuses(inputs, "bedding") == ["used", "ignored", "used"]
    assert np.allclose(inputs.training_set.evidence.bedding.poles, [DIPS_30_EAST] * 2)


@pytest.mark.parametrize(
    ("heading", "texts", "options"),
    [
        pytest.param("Type", ["Bed", "Bedding, showing strike and dip", "inclined bedding"], {}, id="all_bedding"),
        pytest.param("rock_type", ["shale", "sandstone", "shale"], {}, id="rock"),
        pytest.param("notes", ["bedding is cut by joints", "", "windy"], {}, id="notes"),
        pytest.param("Type", ["bedding", "foliation", "bedding"], {"bedding_type_field": "none"}, id="no_type_field"),
    ],
)
def test_bedding_without_other_types_uses_every_row(workspace, heading, texts, options):
    inputs = load_bedding(workspace, [heading, "dip", "dipdir"], [(text, 30, 90) for text in texts], **options)
    assert get_statuses(inputs, "bedding") == ["used"] * 3


def test_bedding_listed_type_absent_raises(workspace):
    with pytest.raises(UserError, match="has the type “beding”"):
        load_bedding(workspace, ["type", "dip", "dipdir"], [("bedding", 30, 90)], bedding_types="beding")


@pytest.mark.parametrize(
    ("heading", "expected_by_text"),
    [
        ("attitude", {"upright": False, "inclined, overturned": True, "inclined, tops unknown": None}),
        ("attitude", {"inclined": False, "overturned?": None, "indeterminate": None, "not overturned": False}),
        ("overturned", {"yes": True, "no": False, "": None, "?": None}),
        ("overturned", {"yes": True, "": False}),
        ("younging", {"up": False, "down": True, "not known": None}),
        ("Type", {"bedding": False, "overturned bedding": True, "bedding, facing unknown": None}),
        ("notes", {"top of the hill": False, "may be overturned here": None, "unknown": False}),
    ],
)
def test_bedding_way_up_has_three_states(workspace, heading, expected_by_text):
    inputs = load_bedding(workspace, [heading, "dip", "dipdir"], [(text, 30, 90) for text in expected_by_text])
    expected = list(expected_by_text.values())
    bedding = inputs.training_set.evidence.bedding
    assert inputs.evidence_log.feature_sets["bedding"].columns["overturned"].tolist() == expected
    assert bedding.is_way_up_known.tolist() == [value is not None for value in expected]
    assert (bedding.poles[:, 2] < 0).tolist() == [bool(value) for value in expected]


def test_bedding_vertical_beds_and_trends_have_unknown_way_up(workspace):
    inputs = load_bedding(workspace, ["dip", "dipdir"], [(90, 10), ("", 10), (89, 10)])
    assert inputs.training_set.evidence.bedding.is_way_up_known.tolist() == [False, False, True]


@pytest.mark.parametrize(("zero_dips", "expected_status"), [("horizontal", "used"), ("unmeasured", "trend")])
def test_bedding_zero_dips_follow_option(workspace, zero_dips, expected_status):
    inputs = load_bedding(workspace, ["dip", "strike"], [(0, 10), (0, 50), (0, 80), (0, "")], zero_dips=zero_dips)
    assert get_statuses(inputs, "bedding") == [expected_status] * 3 + ["used"]


def test_bedding_options_apply_only_to_layers_that_they_describe(workspace):
    layers = [
        write_readings(workspace, ["echado", "rumbo"], [(30, 350)]),
        write_readings(workspace, ["dip", "dipdir"], [(30, 80)]),
        write_readings(workspace, ["stroke_id", "dip", "dip_direction"], [("a", 30, 90)]),
    ]
    inputs = workspace.load_inputs(bedding=layers, dip_field="echado", declination=10)
    dip_directions = inputs.evidence_log.feature_sets["bedding"].columns["dip_direction"]
    assert np.allclose(dip_directions, 86.9, atol=0.1)  # True north is 3.1° west of grid north.


def test_bedding_random_readings_give_same_poles_in_every_notation(workspace):
    generator = np.random.default_rng(0)
    dips = generator.integers(1, 90, 30)
    directions = generator.integers(0, 360, 30)
    strikes = (directions - 90) % 180
    bearings = [f"N{strike}E" if strike <= 90 else f"N{180 - strike}W" for strike in strikes]
    quadrants = ["NESW"[round(direction / 90) % 4] for direction in directions]
    notations = [
        (["Strike_Val", "Dip_Value"], zip((directions - 90) % 360, dips, strict=True)),
        (["dipdir/dip"], [(f"{direction:03}/{dip}",) for direction, dip in zip(directions, dips, strict=True)]),
        (["dip/dipdir"], [(f"{dip}°/{direction}°",) for direction, dip in zip(directions, dips, strict=True)]),
        (["strike/dip"], [("{}/{}{}".format(*row),) for row in zip(strikes, dips, quadrants, strict=True)]),
        (["strike"], [("{}, {} {}".format(*row),) for row in zip(bearings, dips, quadrants, strict=True)]),
        (["strike", "dip", "quadrant"], zip(bearings, dips, quadrants, strict=True)),
    ]
    for fields, rows in notations:
        columns = load_bedding(workspace, fields, rows).evidence_log.feature_sets["bedding"].columns
        assert columns["dip"].tolist() == dips.tolist(), fields
        assert columns["dip_direction"].tolist() == directions.tolist(), fields
