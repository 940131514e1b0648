"""The task `polygons` on runs that have observed contacts, faults and exclusions."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from field_area import read_predicted_labels
from finished_surveys import (
    SAMPLE_INDICES,
    add_evidence_layer,
    create_point,
    find_containing_features,
    get_knn_survey,
    list_containing_classes,
    make_line_wkt,
    run_polygons,
)
from osgeo import ogr
from samples import read_features, write_vector

from exactforest.engine.io.tables.spreadsheet import read_csv, write_csv
from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")


@pytest.fixture(scope="module", params=["metres", "degrees"])
def survey(request, tmp_path_factory):
    return get_knn_survey(tmp_path_factory.getbasetemp(), request.param)


@pytest.fixture
def run_copy(survey, tmp_path):
    return shutil.copytree(survey.run, tmp_path / "run")


@pytest.fixture
def faulted_run(survey, run_copy):
    add_evidence_layer(survey, run_copy, "faults", [make_line_wkt(survey, (0, 0), (9, 9))], {"name": ["Great"]})
    return run_copy


def make_offset_line_wkt(survey, contact, offset_cells):
    """Return a line of a few long segments near the feature `contact`."""
    simplified_line = contact["geometry"].SimplifyPreserveTopology(0.4 * survey.cell_size)
    xy = np.array(simplified_line.GetPoints()) + offset_cells * survey.cell_size
    coordinates = ", ".join(f"{x} {y}" for x, y in xy)
    return f"LINESTRING ({coordinates})"


@pytest.fixture(scope="module")
def snapped_map(survey, tmp_path_factory):
    """The polygons after adding an observed contact near the longest boundary and a fault near the second longest."""
    directory = tmp_path_factory.mktemp("snapped")
    run_directory = shutil.copytree(survey.run, directory / "run")
    output_path = directory / "map.gpkg"
    original_units, original_contacts = run_polygons(run_directory, output_path)
    longest, second_longest = sorted(original_contacts, key=lambda contact: -contact["geometry"].Length())[:2]
    contact_wkt = make_offset_line_wkt(survey, longest, 0.3)
    fault_wkt = make_offset_line_wkt(survey, second_longest, 0.4)
    side_columns = {field: [longest[field], "Unknown"] for field in ("left_class", "right_class")}
    add_evidence_layer(survey, run_directory, "contacts", [contact_wkt, fault_wkt], side_columns)
    fault_geometries = [None, fault_wkt, "LINESTRING (0 0, 1 1)"]
    add_evidence_layer(survey, run_directory, "faults", fault_geometries, {"name": ["null", "Great", "distant"]})

    units, contacts = run_polygons(run_directory, output_path)
    return SimpleNamespace(
        trace_wkt_by_field={"observed": contact_wkt, "on_fault": fault_wkt},
        original_units=original_units,
        units=units,
        contacts=contacts,
        faults=read_features(output_path, "faults"),
    )


@pytest.mark.parametrize("field", ["observed", "on_fault"])
def test_polygons_flagged_contacts_lie_on_trace(survey, snapped_map, field):
    trace = ogr.CreateGeometryFromWkt(snapped_map.trace_wkt_by_field[field])
    lines = [contact["geometry"] for contact in snapped_map.contacts if contact[field]]
    distances = [create_point(xy).Distance(trace) for line in lines for xy in line.GetPoints()]
    assert sum(line.Length() for line in lines) > 0.5 * trace.Length()
    assert max(distances) < 0.05 * survey.cell_size


def test_polygons_observed_contacts_are_defined(snapped_map):
    assert {contact["grade"] for contact in snapped_map.contacts if contact["observed"]} == {"defined"}


def test_polygons_snapped_units_remain_valid_partition(snapped_map):
    expected_area = sum(unit["geometry"].Area() for unit in snapped_map.original_units)
    assert all(unit["geometry"].IsValid() for unit in snapped_map.units)
    assert sum(unit["geometry"].Area() for unit in snapped_map.units) == pytest.approx(expected_area)


def test_polygons_snapped_units_contain_honoured_samples(survey, snapped_map):
    labels = survey.sample_labels[SAMPLE_INDICES]
    is_honoured = read_predicted_labels(survey.run)[tuple(survey.cells[SAMPLE_INDICES].T)] == labels
    actual = list_containing_classes(snapped_map.units, survey.xy[SAMPLE_INDICES][is_honoured])
    assert actual == [[label] for label in labels[is_honoured]]


def test_polygons_faults_report_followed_length(snapped_map):
    actual = {fault["name"]: fault["followed_m"] > 0 for fault in snapped_map.faults}
    assert actual == {"null": False, "Great": True, "distant": False}


def test_polygons_run_without_faults_removes_earlier_fault_layer(survey, faulted_run, tmp_path):
    output_path = tmp_path / "map.gpkg"
    for run_directory in (faulted_run, faulted_run, survey.run):
        run_polygons(run_directory, output_path)
    assert ogr.Open(str(output_path)).GetLayerByName("faults") is None


def test_polygons_foreign_fault_layer_is_never_replaced(survey, faulted_run, tmp_path):
    output_path = tmp_path / "map.gpkg"
    run_polygons(survey.run, output_path)
    write_vector(output_path, ["LINESTRING (0 0, 1 1)"], {"name": ["Foreign"]}, layer_name="faults")
    run_polygons(survey.run, output_path)
    with pytest.raises(UserError, match="faults that this task did not write"):
        run_polygons(faulted_run, output_path)
    assert [fault["name"] for fault in read_features(output_path, "faults")] == ["Foreign"]


@pytest.mark.parametrize(
    ("kind", "make_wkt"),
    [
        pytest.param("point", lambda survey, cell: f"POINT ({survey.format_wkt_coordinates(cell + 0.5)})", id="point"),
        pytest.param("line", lambda survey, cell: make_line_wkt(survey, cell + 0.2, cell + 0.8), id="line"),
        pytest.param("polygon", lambda survey, cell: survey.make_box_wkt(*cell, *(cell + 1)), id="polygon"),
        pytest.param(
            "point", lambda survey, cell: survey.make_box_wkt(*(cell + 0.1), *(cell + 0.4)), id="point_as_polygon"
        ),
    ],
)
def test_polygons_sieve_respects_exclusion(survey, run_copy, tmp_path, kind, make_wkt):
    def get_polygon_class(units, cell):
        return find_containing_features(units, survey.to_map_coordinates(cell + 0.5))[0]["class"]

    predicted_labels = read_predicted_labels(run_copy)
    units, _ = run_polygons(run_copy, tmp_path / "map.gpkg", min_area=1e9)
    merged_cell = next(
        cell for cell in survey.cells[::3] if get_polygon_class(units, cell) != predicted_labels[tuple(cell)]
    )
    columns = {"kind": [kind], "class": [get_polygon_class(units, merged_cell)]}
    add_evidence_layer(survey, run_copy, "exclusions", [make_wkt(survey, merged_cell)], columns)

    units, _ = run_polygons(run_copy, tmp_path / "map.gpkg", min_area=1e9)
    assert get_polygon_class(units, merged_cell) == predicted_labels[tuple(merged_cell)]


def test_polygons_units_have_legend_columns(run_copy, tmp_path):
    class_rows = read_csv(run_copy / "classes.csv")
    for class_row in class_rows:
        class_row["order"] = "" if class_row["code"] == "2" else class_row["code"]
        class_row["title"] = "=" + class_row["class"]
    write_csv(run_copy / "classes.csv", list(class_rows[0]), [class_row.values() for class_row in class_rows[::-1]])

    units, _ = run_polygons(run_copy, tmp_path / "map.gpkg")
    assert units
    for unit in units:
        assert unit["order"] == (None if unit["code"] == 2 else unit["code"])
        assert unit["title"] == "=" + unit["class"]
