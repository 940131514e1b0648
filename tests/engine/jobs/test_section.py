"""The task `section`, on generated geology whose units are known at every depth."""

import numpy as np
import pytest
from layered_geology import (
    CELL_SIZE_M,
    CONTACT_LEVELS_M,
    DIPPING_FAULT,
    FOLDS,
    HOMOCLINE,
    SHAPE,
    UNCONFORMITY,
    compute_ground_m,
    compute_height_above_fault,
    compute_height_above_unconformity,
    compute_homocline,
    drape,
)
from osgeo import ogr
from rasters import GRID_ORIGIN, read_raster, reproject_xy, write_raster
from samples import RecordingFeedback, read_features, write_sample_csv, write_vector
from section_runs import (
    compute_line_length_m,
    find_classes,
    get_layered_run,
    locate_distances,
    score_section,
    to_xy,
    write_line,
    write_survey,
)

from exactforest import api
from exactforest.cli import main
from exactforest.engine.sections.discontinuities import split_discontinuous_cells
from exactforest.engine.sections.mesh import SectionMesh

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

BENT_LINE = np.array([(10, 0), (28, 36), (22, 59)])
EASTWARD_LINE = np.array([(30, 0), (30, 59)])
GEOLOGIES = {"folds": FOLDS, "unconformity": UNCONFORMITY, "dipping_fault": DIPPING_FAULT}
HOLE_CELLS = np.array([(31, 20), (45, 40)])


def cut_section(run, line, directory, **options):
    line_path = write_line(directory / "line.gpkg", line)
    return api.section(run=run, line=line_path, out=directory / "section.gpkg", threads=1, **{"depth": 600} | options)


def get_vertices(feature):
    return np.array(feature["geometry"].GetPoints())


def assert_agrees_with_map(section, run, line):
    distances_m = np.random.default_rng(0).uniform(0, compute_line_length_m(line), 500)
    ground = np.vstack([get_vertices(feature) for feature in read_features(section.out, "ground")])
    actual = find_classes(read_features(section.out, "units"), distances_m, np.interp(distances_m, *ground.T) - 1e-6)
    cells = locate_distances(line, distances_m).round().astype(int)
    np.testing.assert_array_equal(actual, np.array(run.class_names)[run.read("prediction")[*cells.T] - 1])


@pytest.fixture(scope="module")
def get_run(tmp_path_factory):
    return lambda geology: get_layered_run(tmp_path_factory.getbasetemp(), geology)


@pytest.fixture(scope="module")
def sections(get_run, tmp_path_factory):
    """A section along `BENT_LINE` through each of `GEOLOGIES`."""
    return {
        name: cut_section(get_run(geology), BENT_LINE, tmp_path_factory.mktemp(name))
        for name, geology in GEOLOGIES.items()
    }


@pytest.mark.parametrize("name", GEOLOGIES)
def test_section_top_500_m_matches_truth(sections, name):
    assert score_section(read_features(sections[name].out, "units"), BENT_LINE, GEOLOGIES[name]) >= 0.85


@pytest.mark.parametrize("name", GEOLOGIES)
def test_section_surface_agrees_with_map(sections, get_run, name):
    assert_agrees_with_map(sections[name], get_run(GEOLOGIES[name]), BENT_LINE)


@pytest.mark.parametrize("name", GEOLOGIES)
@pytest.mark.parametrize("layer_name", ["units", "confidence"])
def test_section_polygons_fill_ground_without_overlap(sections, name, layer_name):
    distances_m = np.linspace(0, compute_line_length_m(BENT_LINE), 2000)
    ground_m = drape(locate_distances(BENT_LINE, distances_m))[:, 2]
    expected_area_m2 = (ground_m.mean() - ground_m.min() + 600) * distances_m[-1]
    polygons = [feature["geometry"] for feature in read_features(sections[name].out, layer_name)]
    union = ogr.Geometry(ogr.wkbPolygon)
    for polygon in polygons:
        assert polygon.IsValid()
        union = union.Union(polygon)
    assert union.Area() == pytest.approx(expected_area_m2, rel=0.002)
    assert sum(polygon.Area() for polygon in polygons) == pytest.approx(union.Area())


def test_section_units_have_map_colours(sections, get_run):
    expected = {entry.name: entry.colour for entry in api.read_class_table(get_run(FOLDS).classes)}
    actual = {unit["class"]: unit["colour"] for unit in read_features(sections["folds"].out, "units")}
    assert actual == expected


def test_section_confidence_falls_with_depth(sections):
    zones = [zone | {"class": zone["grade"]} for zone in read_features(sections["folds"].out, "confidence")]
    distances_m = np.linspace(100, 4000, 30)
    ground_m = drape(locate_distances(BENT_LINE, distances_m))[:, 2]
    mean_grades = [find_classes(zones, distances_m, ground_m - depth_m).mean() for depth_m in (10, 250, 550)]
    assert mean_grades[0] < mean_grades[1] < mean_grades[2]


def test_section_dipping_fault_lies_in_its_plane(sections):
    (fault,) = read_features(sections["dipping_fault"].out, "faults")
    distances_m, elevations_m = get_vertices(fault).T
    heights_m = compute_height_above_fault(*locate_distances(BENT_LINE, distances_m).T, elevations_m)
    assert np.abs(heights_m).max() < 10
    assert np.ptp(elevations_m) > 600
    assert (fault["name"], fault["dip"], fault["dip_known"]) == ("Main <fault>", 40, True)


def test_section_units_cut_out_by_fault_leave_no_sliver(sections):
    path = sections["dipping_fault"].out
    (fault,) = read_features(path, "faults")
    fault_zone = fault["geometry"].Buffer(5)
    for unit in read_features(path, "units"):
        near_thick_part = unit["geometry"].Buffer(-3).Buffer(40)
        assert unit["geometry"].Intersection(fault_zone).Difference(near_thick_part).Area() < 1, unit["class"]


def test_split_discontinuous_cells_one_cell_skipping_a_layer_takes_that_of_ground():
    distances_m, elevations_m = np.meshgrid([0.0, 10], [0.0, -2])
    mesh = SectionMesh(distances_m, elevations_m, [], np.zeros((2, 2), dtype=bool), means=[], stds=[])
    faces = split_discontinuous_cells(mesh, np.array([[3, 3], [1, 1]]))
    assert {layer: face.Area() for layer, face in faces.items()} == {3: 20}


def test_section_trace_is_line_on_map(sections):
    (trace,) = read_features(sections["folds"].out, "trace")
    np.testing.assert_allclose(get_vertices(trace), to_xy(BENT_LINE), atol=1e-3, rtol=0)
    assert (trace["label"], trace["exaggeration"]) == ("A", 1)
    assert sections["folds"].picture.read_bytes().startswith(b"\x89PNG")


@pytest.fixture(scope="module")
def intruded_run(tmp_path_factory):
    """A homocline with a granite, alluvium, two units of equal order, two holes and a vertical fault."""
    directory = tmp_path_factory.mktemp("intruded")

    def relabel_stations(cells, names):
        rows, columns = cells.T
        names = np.where((names == "c3") & (columns > 30), "c3 east", names)
        names = np.where((rows > 20) & (np.abs(columns - 8) < 5), "alluvium", names)
        return np.where(np.hypot(rows - 30, columns - 48) < 9, "granite", names)

    options = write_survey(
        directory, HOMOCLINE, relabel=relabel_stations, class_rows=["c3 east,4,basin,", "alluvium,,,yes"]
    )
    logs = HOMOCLINE.drill_holes(HOLE_CELLS)
    collars = {"hole": ["H0", "H1"], "z": drape(HOLE_CELLS)[:, 2]}
    intervals = directory / "logs.csv"
    collar_elevations_m = collars["z"][logs.hole_indices]
    rows = zip(
        logs.hole_indices, logs.class_indices, logs.tops[:, 2], logs.bases[:, 2], collar_elevations_m, strict=True
    )
    lines = [f"H{hole},c{unit},{collar - top:.0f},{collar - base:.0f}" for hole, unit, top, base, collar in rows]
    intervals.write_text("\n".join(["hole,unit,from,to", *lines]))
    options["drill_intervals"] = api.drill_holes(
        collars=write_vector(directory / "collars.gpkg", to_xy(HOLE_CELLS), collars),
        intervals=intervals,
        log_field="unit",
        elevation_field="z",
        depth_unit="metres",
        take="intervals",
        out=directory / "holes.gpkg",
    ).out
    options["faults"] = write_line(directory / "faults.gpkg", [(-1, 27.5), (60, 27.5)])
    return api.predict(**options, out=directory / "run")


@pytest.fixture(scope="module")
def intruded_section(intruded_run, tmp_path_factory):
    directory = tmp_path_factory.mktemp("intruded_section")
    options = {"exaggeration": 2, "projection_distance": 400, "label": "$B$", "picture": directory / "picture.svg"}
    return cut_section(intruded_run, EASTWARD_LINE, directory, **options)


def test_section_with_unmodelled_units_agrees_with_map(intruded_section, intruded_run):
    assert_agrees_with_map(intruded_section, intruded_run, EASTWARD_LINE)


def test_section_unmodelled_units_have_no_depth(intruded_section):
    units = read_features(intruded_section.out, "units")
    assert {unit["class"] for unit in units if not unit["modelled"]} == {"granite", "alluvium"}
    columns = np.array([8, 48])
    ground_m = compute_ground_m(30, columns)
    assert find_classes(units, columns * CELL_SIZE_M, ground_m - 1).tolist() == ["alluvium", "granite"]
    beneath_cover, beneath_granite = find_classes(units, columns * CELL_SIZE_M, ground_m - 30)
    assert beneath_cover.startswith("c")
    assert beneath_granite == ""
    (zone,) = read_features(intruded_section.out, "unmodelled")
    assert zone["start_m"] < 48 * CELL_SIZE_M < zone["end_m"]


def test_section_shows_only_nearby_hole_and_honours_its_log(intruded_section):
    intervals = read_features(intruded_section.out, "holes")
    assert {(interval["hole"], interval["offset_m"]) for interval in intervals} == {("H0", CELL_SIZE_M)}
    distances_m, elevations_m = np.transpose([get_vertices(interval).mean(axis=0) for interval in intervals])
    np.testing.assert_allclose(distances_m, 20 * CELL_SIZE_M)
    actual = find_classes(read_features(intruded_section.out, "units"), distances_m, elevations_m)
    assert [name[:2] for name in actual] == [interval["class"] for interval in intervals]


def test_section_fault_without_dip_is_vertical_and_marked(intruded_section):
    (fault,) = read_features(intruded_section.out, "faults")
    np.testing.assert_allclose(get_vertices(fault)[:, 0], 27.5 * CELL_SIZE_M, atol=0.01)
    assert not fault["dip_known"]


def test_section_picture_states_exaggeration_and_label_as_text(intruded_section):
    assert "Section $B$–$B$′  ·  Vertical exaggeration ×2" in intruded_section.picture.read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "expected_slope"),
    [
        pytest.param([(0, 40), (59, 40)], -0.28 / 0.96, id="down_dip"),
        pytest.param([(59, 0), (0, 59)], 0.28 / 0.96 / 2**0.5, id="obliquely_up_dip"),
    ],
)
def test_section_dip_ticks_have_apparent_dip(get_run, tmp_path, line, expected_slope):
    section = cut_section(get_run(DIPPING_FAULT), line, tmp_path, projection_distance=2000, exaggeration=3)
    dips = read_features(section.out, "dips")
    runs_m, rises_m = np.transpose([np.diff(get_vertices(dip), axis=0)[0] for dip in dips])
    assert (rises_m <= 0).all()
    assert np.median(rises_m / runs_m) == pytest.approx(expected_slope, abs=0.03)
    np.testing.assert_allclose(
        [dip["apparent_dip"] for dip in dips], np.degrees(np.arctan(np.abs(rises_m / runs_m))), atol=0.06
    )


def test_section_line_in_degrees_partly_off_map_keeps_its_distances(get_run, tmp_path):
    degrees = reproject_xy(to_xy([(30, -20.5), (30, 30)]), "EPSG:32633", "EPSG:4326")
    wkt = "LINESTRING ({} {}, {} {})".format(*degrees.ravel())
    line = write_vector(tmp_path / "line.gpkg", [wkt], {"id": [1]}, crs="EPSG:4326")
    feedback = RecordingFeedback()
    section = api.section(run=get_run(FOLDS), line=line, out=tmp_path / "section.gpkg", feedback=feedback)
    (ground,) = read_features(section.out, "ground")
    assert (ground["start_m"], ground["end_m"]) == pytest.approx((20 * CELL_SIZE_M, 50.5 * CELL_SIZE_M))
    assert feedback.warnings == ["1,600 m of the line is off the map, and is left blank."]


def test_section_of_cropped_run_in_feet_with_gap_matches_truth(tmp_path):
    options = write_survey(tmp_path, FOLDS)
    elevations_ft = compute_ground_m(*np.indices(SHAPE)) / 0.3048
    elevations_ft[25:35, 40:43] = np.nan
    write_raster(tmp_path / "dem.tif", elevations_ft, cell_size=CELL_SIZE_M)
    west, north = GRID_ORIGIN
    extent = (west + 11 * CELL_SIZE_M, north - 50 * CELL_SIZE_M, west + 60 * CELL_SIZE_M, north - 15 * CELL_SIZE_M)
    run = api.predict(**options, height_unit="feet", extent=extent, out=tmp_path / "run")
    line = np.array([(30, 11), (30, 59)])
    units = read_features(cut_section(run, line, tmp_path).out, "units")
    assert find_classes(units, [30 * CELL_SIZE_M], [-300]).tolist() == [""]
    assert score_section(units, line, FOLDS) > 0.78  # The gap is 6% of the line.


def test_section_command_without_output_letters_files_in_run(intruded_run, tmp_path):
    line_path = write_line(tmp_path / "line.gpkg", [(5, 5), (5, 9)], [(5, 12), (5, 9)])
    for _ in range(2):
        assert main(["section", "--run", str(intruded_run.out), "--line", str(line_path)]) == 0
    (trace,) = read_features(intruded_run.out / "section-B.gpkg", "trace")
    assert trace["label"] == "B"
    np.testing.assert_allclose(get_vertices(trace), to_xy([(5, 5), (5, 9), (5, 12)]), atol=1e-3, rtol=0)


@pytest.fixture(scope="module")
def unconformity_surfaces(get_run, tmp_path_factory):
    """The elevations and the standard deviations, each `(7, *SHAPE)`, of the bases of c0 to c6."""
    path = tmp_path_factory.mktemp("surfaces") / "surfaces.tif"
    bands = read_raster(api.section(run=get_run(UNCONFORMITY), surfaces=path, depth=900).surfaces)
    return bands[::2], bands[1::2]


def test_surfaces_never_cross_each_other_or_ground(unconformity_surfaces):
    elevations_m, stds_m = unconformity_surfaces
    stack_m = np.concatenate([[compute_ground_m(*np.indices(SHAPE)) + 1e-3], elevations_m])
    assert not (stack_m > np.fmin.accumulate(stack_m)).any()
    assert np.isfinite(elevations_m).any(axis=(1, 2)).all()
    np.testing.assert_array_equal(stds_m > 0, np.isfinite(elevations_m))


def test_surfaces_unconformity_matches_truth_and_map(unconformity_surfaces, get_run):
    elevations_m = unconformity_surfaces[0][1]
    run = get_run(UNCONFORMITY)
    is_cover = np.isin(np.array(run.class_names)[run.read("prediction") - 1], ["c0", "c1"])
    np.testing.assert_array_equal(np.isfinite(elevations_m), is_cover)
    assert np.nanmean(np.abs(compute_height_above_unconformity(*np.indices(SHAPE), elevations_m))) < 40


def test_surfaces_one_contact_is_within_two_stds_of_truth(intruded_run, tmp_path):
    elevations_m, stds_m = read_raster(api.section(run=intruded_run, bases="c2", surfaces=tmp_path / "base.tif").out)
    errors_m = np.abs(compute_homocline(*np.indices(SHAPE), elevations_m) - CONTACT_LEVELS_M[2]) / 0.96
    is_found = np.isfinite(elevations_m)
    assert is_found.mean() > 0.3
    assert not is_found[30, 48]  # Beneath the granite.
    assert errors_m[is_found].mean() < 25
    assert (errors_m < 2 * stds_m)[is_found].mean() > 0.85


@pytest.mark.parametrize(
    ("lines", "options", "expected_message"),
    [
        pytest.param([[(0, 0), (9, 9)], [(20, 0), (20, 9)]], {}, "has 2 separate lines", id="two_lines"),
        pytest.param([[(5, 5), (5, 5)]], {}, "has 0 separate lines", id="no_length"),
        pytest.param([[(-90, 0), (-80, 9)]], {}, "does not cross the map", id="off_map"),
        pytest.param([BENT_LINE], {"bases": "c5"}, "no base for “c5”. Choose from: c0, c1", id="oldest_unit"),
        pytest.param([BENT_LINE], {"picture": "picture.jpg"}, r"ends in \.png", id="picture_format"),
        pytest.param([], {}, "nothing to write", id="no_line"),
        pytest.param([], {"bases": "c1"}, "“Section” needs a “Line of section”", id="section_without_line"),
    ],
)
def test_section_invalid_input_is_refused_without_output(get_run, tmp_path, lines, options, expected_message):
    line_path = write_line(tmp_path / "line.gpkg", *lines) if lines else None
    with pytest.raises(api.UserError, match=expected_message):
        api.section(run=get_run(FOLDS), line=line_path, out=tmp_path / "new" / "section.gpkg", **options)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("omitted_option", "expected_message", "unexpected_text"),
    [
        pytest.param("class_table", "no stratigraphic column", "heights", id="no_column"),
        pytest.param("elevation", "no heights", "stratigraphic", id="no_heights"),
    ],
)
def test_section_run_lacking_input_is_refused(tmp_path, omitted_option, expected_message, unexpected_text):
    options = write_survey(tmp_path, HOMOCLINE)
    del options[omitted_option]
    run = api.predict(**options, out=tmp_path / "run")
    with pytest.raises(api.UserError, match=expected_message) as error:
        cut_section(run, EASTWARD_LINE, tmp_path)
    assert unexpected_text not in str(error.value).partition("cannot give")[2]


def test_polygons_lists_contacts_that_skip_units(tmp_path):
    """The stations form bands of a, b, c, then a again, an unconformable unit, c, cover and a."""
    cells = np.argwhere(np.ones((12, 48)))[::2]
    names = np.array(["a", "b", "c", "a", "young", "c", "sand", "a"])[cells[:, 1] // 6]
    class_table = tmp_path / "column.csv"
    class_table.write_text(
        "name,order,series,cover\nyoung,1,upper,\na,2,lower,\nb,3,lower,\nc,4,lower,\nsand,9,lower,yes"
    )
    options = {
        "predictors": write_raster(tmp_path / "x.tif", np.indices((12, 48))[1] * 1.0, cell_size=CELL_SIZE_M),
        "samples": write_sample_csv(tmp_path / "stations.csv", to_xy(cells), {"unit": names}),
        "class_field": "unit",
        "class_table": class_table,
        "method": "forest",
    }
    feedback = RecordingFeedback()
    run = api.predict(**options, out=tmp_path / "run")
    contacts = read_features(api.polygons(run=run, out=tmp_path / "map.gpkg", feedback=feedback).out, "contacts")
    listed = [contact for contact in contacts if contact["skipped_units"]]
    assert {(*sorted([each["left_class"], each["right_class"]]), each["skipped_units"]) for each in listed} == {
        ("a", "c", "b")
    }
    assert f"skip a unit of the column: {len(listed)} of {len(contacts)}." in feedback.text


def test_polygons_does_not_list_contacts_on_fault(get_run, tmp_path):
    contacts = read_features(api.polygons(run=get_run(DIPPING_FAULT), out=tmp_path / "map.gpkg").out, "contacts")
    on_fault = [contact for contact in contacts if contact["on_fault"]]
    assert any(abs(int(contact["left_class"][1]) - int(contact["right_class"][1])) > 1 for contact in on_fault)
    assert not any(contact["skipped_units"] for contact in on_fault)
