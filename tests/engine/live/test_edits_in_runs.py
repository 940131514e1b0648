"""The map on screen is the map: through undo, saving, reopening, updates and fresh runs, and with locked ground."""

import numpy as np
import pytest
from editing_survey import make_line_wkt, make_point_wkt, make_station, write_layer
from layered_scene import SHAPE, SILL, UNITS, get_names
from released_runs import copy_run, get_predict_options, read_layers
from samples import make_box_wkt, read_features, write_vector

from exactforest import api

EASTERN_HALF = make_box_wkt(0, 40, 64, 80)


def read_map(source):
    if isinstance(source, api.ClassRun):
        return [source.read(name) for name in ("prediction", "entropy", "probabilities")]
    return [source.prediction(), source.entropy(), source.probabilities((0, 0, *source.grid.shape))]


def assert_same_map(actual, expected):
    for actual_raster, expected_raster in zip(read_map(actual), expected, strict=True):
        np.testing.assert_array_equal(actual_raster, expected_raster)


def get_drawn_layers(run):
    """Return the options that give all the strokes of `run` to another."""
    options = {}
    for layer_name in run.record["revised"]["layers"]:
        option_name = layer_name.removeprefix("drawn_").replace("others", "strokes")
        options.setdefault(option_name, []).append(f"{run.samples}|layername={layer_name}")
    return options


def add_random_stroke(live_map, generator):
    start = generator.uniform(5, np.array(SHAPE) - 5)
    end = start + generator.uniform(-15, 15, 2)
    line = make_line_wkt(start, (start + end) / 2 + generator.uniform(-3, 3, 2), end)
    box = make_box_wkt(*start, *(start + generator.uniform(2, 20, 2)))
    shape = generator.choice([make_point_wkt(*start), line, box])
    first_name, second_name = generator.choice([*UNITS, SILL], 2, replace=False).tolist()
    radius = generator.choice([None, 0, 80])
    match generator.choice(
        ["paint", "exclude", "contact", "fault", "bedding", "lock"], p=[0.3, 0.15, 0.25, 0.1, 0.1, 0.1]
    ):
        case "paint":
            return live_map.paint(str(shape), first_name, radius)
        case "exclude":
            return live_map.exclude(str(shape), first_name, radius)
        case "contact":
            return live_map.contact(line, first_name, second_name, radius)
        case "fault":
            return live_map.fault(line, radius)
        case "bedding":
            return live_map.bedding(make_point_wkt(*start), 60, generator.uniform(0, 360), radius=radius)
    return live_map.lock(box)


def edit_randomly(live_map, generator, step_count):
    """Add strokes and undo some, and check each step against the map before it."""
    for _ in range(step_count):
        before = read_map(live_map)
        change = add_random_stroke(live_map, generator)
        after = read_map(live_map)
        is_outside = np.ones(SHAPE, bool)
        for window in change.windows:
            is_outside[window.slices] = False
        np.testing.assert_array_equal(after[2][:, is_outside], before[2][:, is_outside])
        np.testing.assert_array_equal(change.cells, np.argwhere(after[0] != before[0]))
        np.testing.assert_allclose(after[2].sum(axis=0), 1, rtol=1e-5)
        if generator.random() < 0.3:
            live_map.undo()
            assert_same_map(live_map, before)
            if generator.random() < 0.5:
                live_map.redo()
                assert_same_map(live_map, after)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_one_map_everywhere(scene, seed):
    generator = np.random.default_rng(seed)
    run = scene.run
    for round_index in range(2):
        live_map = run.live()
        assert_same_map(live_map, read_map(run))
        edit_randomly(live_map, generator, step_count=8)
        displayed = read_map(live_map)
        saved_run = live_map.save(scene.directory / f"saved-{seed}-{round_index}")
        assert_same_map(saved_run, displayed)
        run = scene.predict(f"updated-{seed}-{round_index}", previous=saved_run)
        assert_same_map(run, displayed)
        assert run.record["update"]["changed_cells"] == 0

    assert_same_map(scene.predict(f"fresh-{seed}", **get_drawn_layers(run)), displayed)
    station_index = tuple(scene.station_cells.T)
    np.testing.assert_array_equal(get_names(run)[station_index], scene.units[station_index])
    reopened_map = run.live()
    assert reopened_map.strokes == live_map.strokes
    reopened_map.update([])
    assert_same_map(reopened_map, read_map(scene.run))


def test_predict_strokes_option_equals_live_paint(scene, tmp_path):
    shapes = [make_box_wkt(18, 50, 30, 60), make_line_wkt((8, 60), (40, 66))]
    live_map = scene.run.live()
    for shape in shapes:
        live_map.paint(shape, SILL)
    run = scene.predict("plain-strokes", strokes=write_layer(tmp_path / "strokes.gpkg", shapes, {"class": [SILL] * 2}))
    assert_same_map(run, read_map(live_map))
    assert run.record["evidence"]["strokes"] == {"binding": 1, "partly_overruled": 1}

    reopened_map = run.live()
    assert reopened_map.update(live_map.strokes).windows == []
    assert reopened_map.in_run == [stroke.id for stroke in live_map.strokes]


def test_predict_table_of_dock_is_read_as_strokes(scene, tmp_path):
    line = make_line_wkt((42, 23.5), (30, 23.5))
    provenance = {"radius": [60.0], "observed": [0], "author": ["Field party 3"], "date": ["2027-01-08"], "note": [""]}
    columns = {"left_class": ["A"], "right_class": ["B"], **provenance}
    write_vector(tmp_path / "contacts.gpkg", [line], columns, layer_name="contacts")
    live_map = scene.run.live()
    live_map.contact(line, "A", "B", radius=60)
    run = scene.predict("dock-table", contacts=f"{tmp_path / 'contacts.gpkg'}|layername=contacts")
    assert_same_map(run, read_map(live_map))


def test_update_strokes_option_adds_class(scene, tmp_path):
    layer = write_layer(tmp_path / "strokes.gpkg", [make_line_wkt((8, 60), (8, 70))], {"class": ["Dyke"]})
    run = scene.predict("dyke", previous=scene.run, strokes=layer)
    assert (get_names(run)[8, 60:71] == "Dyke").all()
    assert_same_map(scene.predict("dyke-again", previous=run), read_map(run))


@pytest.fixture(scope="module")
def saved_run(scene):
    """A run with every optional output, saved with a sill, a sketched and an observed contact, a fault and a dip."""
    old_map = write_layer(scene.directory / "old.gpkg", [make_box_wkt(0, 46, 64, 80)], {"class": ["D"]})
    entries = [api.Entry(name, order=str(rank)) for rank, name in enumerate(UNITS)]
    api.write_class_table(scene.directory / "cover.csv", [*entries, api.Entry(SILL, cover="yes")])
    options = {"report": True, "realisation_bands": True, "realisations": 6, "beneath_cover": True}
    run = scene.predict("full", old_map=old_map, class_table=scene.directory / "cover.csv", **options)
    live_map = run.live()
    live_map.paint(
        make_line_wkt((10, 64), (60, 64)), SILL, radius=0, author="Field party 3", note="From the photographs"
    )
    live_map.paint(make_box_wkt(38, 48, 43, 54), "A")
    live_map.contact(make_line_wkt((42, 23.5), (30, 23.5)), "A", "B", radius=60)
    live_map.contact(make_line_wkt((58, 27.5), (48, 27.5)), "A", "B", radius=60, observed=True)
    live_map.fault(make_line_wkt((0, 76), (63, 77)))
    live_map.bedding(make_point_wkt(16, 50), 40, 270)
    return live_map.save(scene.directory / "full-saved")


def test_save_writes_report_and_revisions(saved_run):
    assert saved_run.report.is_file()
    assert read_layers(saved_run.revisions)["revisions"]["class"] == ["A"]  # The painted box; the sill is a sliver.


def test_save_realisations_follow_edits(saved_run):
    realisations = saved_run.read("realisations")
    assert (realisations[:, 10:61, 64] == saved_run.class_names.index(SILL) + 1).all()


def test_save_bedrock_has_edits_except_cover(saved_run):
    names = get_names(api.open_run(saved_run.out / "bedrock"))
    assert (names[38:43, 48:54] == "A").all()
    assert (names[10:61, 64] == "D").all()


def test_save_records_provenance(saved_run):
    sill, _ = read_features(saved_run.samples, "strokes")
    assert (sill["observed"], sill["author"], sill["note"]) == (0, "Field party 3", "From the photographs")
    assert np.datetime64(sill["date"]) >= np.datetime64("today") - np.timedelta64(1, "D")
    assert [feature["observed"] for feature in read_features(saved_run.samples, "bedding")] == [0]


def test_polygons_of_saved_run_follow_edits(saved_run, tmp_path):
    layers = read_layers(api.polygons(run=saved_run, min_area=10_000, out=tmp_path / "map.gpkg").out)
    assert layers["units"]["class"].count(SILL) == 2
    assert len(layers["faults"]["followed_m"]) == 1
    contacts = layers["contacts"]
    grades = [grade for grade, is_observed in zip(contacts["grade"], contacts["observed"], strict=True) if is_observed]
    assert grades == ["defined"]  # One of the two contacts.
    assert contacts["grade"].count("defined") == 1


def test_apply_of_saved_run_learns_from_edits(saved_run):
    with np.load(saved_run.out / "training.npz") as archive:
        (origins,) = (archive[key] for key in archive if key.endswith("origins"))
    assert set(origins) == {0, 2, 3}


def test_update_drop_edits_restores_unedited_map(scene):
    live_map = scene.run.live()
    live_map.paint(make_box_wkt(38, 48, 43, 54), "A")
    run = scene.predict("dropped", previous=live_map.save(scene.directory / "to-drop"), drop=["edits"])
    assert_same_map(run, read_map(scene.run))


def test_update_new_station_compares_with_saved_map(scene):
    station = make_station((32, 64), "A")
    live_map = scene.run.live()
    live_map.paint(make_box_wkt(50, 48, 56, 54), SILL)
    live_map.update(live_map.strokes, [*scene.stations, station])
    saved_run = live_map.save(scene.directory / "with-station")
    run = scene.predict("learnt", [station], previous=saved_run)
    expected = np.where(run.read("prediction") != live_map.prediction(), run.read("prediction"), 0)
    np.testing.assert_array_equal(run.read("change"), expected)
    assert run.record["update"]["blind_test"]["right"] == 0
    assert run.record["revised"]["layers"] == ["drawn_strokes"]


def test_lock_overrules_later_stroke_but_keeps_earlier(scene):
    live_map = scene.run.live()
    live_map.paint(make_point_wkt(16, 64), SILL)
    before = read_map(live_map)
    assert len(live_map.lock(EASTERN_HALF).cells) == 0
    change = live_map.paint(make_point_wkt(32, 64), SILL)
    live_map.update(live_map.strokes, [*scene.stations, make_station((48, 64), "A")])
    assert_same_map(live_map, before)
    assert [conflict.prevailing for conflict in change.conflicts] == ["D"]
    assert len(live_map.conflicts) == 2


@pytest.mark.parametrize("is_drawn", [True, False])
def test_update_locked_ground_withholds_contradiction_until_unlocked(scene, tmp_path, is_drawn):
    previous = scene.run
    options = {"locked": write_layer(tmp_path / "locked.gpkg", [EASTERN_HALF])}
    if is_drawn:
        live_map = scene.run.live()
        live_map.lock(EASTERN_HALF)
        previous = live_map.save(tmp_path / "saved")
        options = {}
    contradiction = make_station((32, 41), "A")
    free_station = make_station((16, 38), "D")
    stations = [contradiction, free_station]
    run = scene.predict(f"locked-{is_drawn}", stations, previous=previous, **options)

    for actual, expected in zip(read_map(run), read_map(scene.run), strict=True):
        np.testing.assert_array_equal(actual[..., 40:], expected[..., 40:])
    reference_run = scene.predict(f"reference-{is_drawn}", [free_station], previous=scene.run)
    np.testing.assert_array_equal(run.read("probabilities")[..., :40], reference_run.read("probabilities")[..., :40])
    assert run.record["samples"]["locked"] == 1
    assert run.record["update"]["blind_test"]["samples"] == 2
    (conflict,) = read_features(run.samples, "conflicts")
    assert (conflict["class"], conflict["overruled_by"], conflict["prevailing_class"]) == ("A", "locked", "C")
    assert_same_map(run.live(), read_map(run))

    saved_run = run.live().save(tmp_path / "saved-again")
    assert saved_run.record["update"]["blind_test"]["samples"] == 0
    stations.append(make_station((48, 30), "B"))
    unlocked_run = scene.predict(f"unlocked-{is_drawn}", stations, previous=saved_run, drop=["locked"])
    assert get_names(unlocked_run)[32, 41] == "A"
    assert unlocked_run.record["update"]["blind_test"]["samples"] == 1


def test_predict_locked_without_previous_raises(scene, tmp_path):
    with pytest.raises(api.UserError, match="Previous run"):
        scene.predict("no-previous", locked=write_layer(tmp_path / "locked.gpkg", [EASTERN_HALF]))


def test_save_ignores_later_changes_of_sample_file(scene, tmp_path):
    run = scene.predict("moving-samples")
    (scene.directory / "moving-samples.csv").unlink()
    saved_run = run.live().save(tmp_path / "saved")
    assert read_features(saved_run.samples, "training_cells") == read_features(run.samples, "training_cells")


def test_edits_on_part_of_model_grid_give_one_map(scene, tmp_path):
    west, south, east, north = scene.run.live().grid.bounds
    live_map = scene.predict("cropped", extent=(west + 300, south, east, north - 200)).live()
    live_map.contact(make_line_wkt((42, 42.5), (30, 42.5)), "B", "C", radius=60)
    live_map.paint(make_box_wkt(34, 54, 38, 58), SILL)
    assert [conflict.prevailing for conflict in live_map.conflicts] == ["D"]
    saved_run = live_map.save(tmp_path / "saved")
    assert_same_map(saved_run, read_map(live_map))
    assert_same_map(scene.predict("cropped-update", previous=saved_run), read_map(live_map))


def test_map_saved_by_release_survives_saving_with_further_edit(tmp_path):
    run = api.open_run(copy_run("edited", tmp_path))
    live_map = run.live()
    assert_same_map(live_map, read_map(run))
    ((x, y),) = live_map.grid.get_cell_centres(np.array([[24, 12]]))
    assert len(live_map.paint(f"POINT({x} {y})", "Alluvium", radius=0).cells) == 1
    saved_run = live_map.save(tmp_path / "saved")
    assert_same_map(saved_run, read_map(live_map))
    assert_same_map(saved_run.live(), read_map(live_map))

    options = get_predict_options("edited", tmp_path / "inputs")
    required_options = {name: options[name] for name in ("predictors", "samples", "class_field", "threads")}
    assert_same_map(api.predict(**required_options, previous=saved_run, out=tmp_path / "updated"), read_map(live_map))
