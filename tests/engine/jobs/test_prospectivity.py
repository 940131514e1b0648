"""The task `prospectivity`, and the steps that follow it, on generated deposits."""

import html
import re
from types import SimpleNamespace

import numpy as np
import pytest
from osgeo import ogr
from rasters import GRID_ORIGIN, write_raster
from samples import read_features, write_vector
from scipy import ndimage, stats
from scipy.cluster.hierarchy import fclusterdata

from exactforest import api
from exactforest.engine.workflow import mapping

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

GRID_SIZE = 80
CELL_SIZE = 100
BAND_NAMES = ("magnetics", "potassium", "relief")
NODATA_ROW_COUNT = 4


def to_xy(cells):
    return GRID_ORIGIN + (np.reshape(cells, (-1, 2))[:, ::-1] + 0.5) * (CELL_SIZE, -CELL_SIZE)


def write_points(path, cells):
    np.savetxt(path, to_xy(cells), "%.1f", ",", header="x,y", comments="")
    return path


def draw_cells(mask, count, seed=0):
    return np.random.default_rng(seed).choice(np.argwhere(mask), count, replace=False)


def read_report_text(run):
    body = run.report.read_text("utf-8").partition("</header>")[2]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """Deposits that need both high magnetics and intermediate potassium."""
    directory = tmp_path_factory.mktemp("prospectivity")
    noise = np.random.default_rng(0).normal(size=(len(BAND_NAMES), GRID_SIZE, GRID_SIZE))
    bands = stats.zscore(ndimage.gaussian_filter(noise, (0, 2, 2)), axis=None).astype(np.float32)
    bands[:, :NODATA_ROW_COUNT] = np.nan
    is_favourable = (bands[0] > 0.3) & (np.abs(bands[1]) < 0.4)
    cells = draw_cells(is_favourable, 30)
    return SimpleNamespace(
        bands=bands,
        is_favourable=is_favourable,
        cells=cells,
        predictors=write_raster(directory / "stack.tif", bands, cell_size=CELL_SIZE, band_names=BAND_NAMES),
        occurrences=write_points(directory / "deposits.csv", cells),
        directory=directory,
    )


@pytest.fixture(scope="module")
def run(scene):
    return api.prospectivity(
        predictors=scene.predictors, occurrences=scene.occurrences, report=True, threads=1, out=scene.directory / "run"
    )


@pytest.fixture(scope="module")
def targets(scene, run):
    return read_features(api.polygons(run=run, out=scene.directory / "targets.gpkg").out, "targets")


def test_prospectivity_raster_is_percentile_of_area(scene, run):
    percentiles = run.read("prospectivity")
    valid_mask = np.isfinite(scene.bands[0])
    np.testing.assert_array_equal(np.isfinite(percentiles), valid_mask)
    np.testing.assert_array_equal(np.isfinite(run.read("spread")), valid_mask)
    np.testing.assert_allclose(np.percentile(percentiles[valid_mask], [10, 50, 95]), [10, 50, 95], atol=0.1)


def test_prospectivity_interacting_controls_approach_true_ranking(scene, run):
    best_mean_percentile = 100 - 50 * scene.is_favourable.sum() / np.isfinite(scene.bands[0]).sum()
    mean_percentile = run.read("prospectivity")[scene.is_favourable].mean()
    assert mean_percentile > best_mean_percentile - 2
    assert run.has_skill
    assert 100 * run.auc == pytest.approx(mean_percentile, abs=5)


def test_prospectivity_districts_match_single_linkage(scene, run):
    expected = fclusterdata(to_xy(scene.cells), run.record["prospectivity"]["district_distance"], "distance")
    features = read_features(run.samples, "samples")
    districts = np.array([feature["district"] for feature in features])
    np.testing.assert_array_equal(districts == districts[:, np.newaxis], expected == expected[:, np.newaxis])
    assert np.mean([feature["held_out_percentile"] for feature in features]) == pytest.approx(100 * run.auc, abs=0.01)


def test_prospectivity_other_tiles_threads_and_row_order_give_same_rasters(scene, run, tmp_path, monkeypatch):
    monkeypatch.setattr(mapping, "TILE_SIZE", 47)
    occurrences = write_points(tmp_path / "reversed.csv", scene.cells[::-1])
    other_run = api.prospectivity(predictors=scene.predictors, occurrences=occurrences, threads=2, out=tmp_path / "run")
    for name in ("prospectivity", "spread"):
        np.testing.assert_array_equal(other_run.read(name), run.read(name))


def test_prospectivity_random_districts_report_no_skill_first(scene, tmp_path):
    """Each district has four nearly equal occurrences, which a split of single occurrences would predict well."""
    centres = np.random.default_rng(1).integers(NODATA_ROW_COUNT, GRID_SIZE - 1, (12, 1, 2))
    occurrences = write_points(tmp_path / "random.csv", centres + np.array([[0, 0], [0, 1], [1, 0], [1, 1]]))
    run = api.prospectivity(predictors=scene.predictors, occurrences=occurrences, report=True, out=tmp_path / "run")
    assert not run.has_skill
    assert run.warnings[0].startswith("The map shows no skill")
    assert read_report_text(run).startswith("The map shows no skill")
    feedback = api.Feedback()
    api.polygons(run=run, out=tmp_path / "targets.gpkg", feedback=feedback)
    assert feedback.warnings == run.warnings


def test_prospectivity_single_district_states_no_score(scene, tmp_path):
    occurrences = write_points(tmp_path / "camp.csv", [(20, 20), (21, 20), (22, 21)])
    run = api.prospectivity(predictors=scene.predictors, occurrences=occurrences, report=True, out=tmp_path / "run")
    assert not run.has_skill
    assert np.isnan(run.auc)
    assert read_report_text(run).startswith("The map shows no skill: all occurrences form one district")
    assert {feature["held_out_percentile"] for feature in read_features(run.samples, "samples")} == {None}


def test_prospectivity_barren_sites_lower_similar_ground(scene, run, tmp_path):
    is_barren_type = scene.is_favourable & (scene.bands[2] > 0.5)
    is_barren_type[tuple(scene.cells.T)] = False
    barren_cells = [scene.cells[0], (-5, -5), *draw_cells(is_barren_type, 60)]
    barren_run = api.prospectivity(
        predictors=scene.predictors,
        occurrences=scene.occurrences,
        barren_sites=write_points(tmp_path / "barren.csv", barren_cells),
        out=tmp_path / "run",
    )
    assert barren_run.record["samples"] == {"training": 90, "overruled": 1, "outside": 1}
    assert (barren_run.read("prospectivity") - run.read("prospectivity"))[is_barren_type].mean() < -2


def test_prospectivity_outlines_on_category_count_once_and_keep_ties(scene, tmp_path):
    units = np.tile(np.arange(GRID_SIZE, dtype=np.uint8) // 4 % 5 + 1, (GRID_SIZE, 1))
    cells = [(row, column) for row in (10, 40, 70) for column in (9, 29, 49, 69)]
    outlines = [ogr.CreateGeometryFromWkt(f"POINT ({x} {y})").Buffer(120).ExportToWkt() for x, y in to_xy(cells)]
    run = api.prospectivity(
        predictors=write_raster(tmp_path / "units.tif", units, cell_size=CELL_SIZE, band_names=["unit"]),
        categorical=["unit"],
        occurrences=write_vector(tmp_path / "outlines.gpkg", outlines, {"name": list("abcdefghijkl")}),
        report=True,
        out=tmp_path / "run",
    )
    assert run.record["prospectivity"]["occurrences"] == len(cells)
    np.testing.assert_allclose(run.read("prospectivity")[units == 3], 90)
    assert api.open_run(run.out) == run


def test_report_names_true_controls_of_top_target(run, targets):
    text = read_report_text(run)
    top_row = re.search(r"Nearest occurrence \(m\) 1 (.*?) ±", text)[1]
    assert {name for name in BAND_NAMES if name in top_row} == {"magnetics", "potassium"}
    assert top_row.endswith(f"{targets[0]['percentile']:.1f}")
    assert "Prediction-rate curve" in text
    assert not re.search("probab|no skill", text)


def test_polygons_targets_are_ranked_and_avoid_occurrences(scene, run, targets):
    assert [target["rank"] for target in targets] == list(range(1, len(targets) + 1))
    assert targets[0]["area_m2"] > targets[-1]["area_m2"]
    points = [ogr.CreateGeometryFromWkt(f"POINT ({x} {y})") for x, y in to_xy(scene.cells)]
    percentiles = run.read("prospectivity")
    for target in targets:
        assert min(target["geometry"].Distance(point) for point in points) > CELL_SIZE
        column, row = (
            np.subtract((target["peak_x"], target["peak_y"]), GRID_ORIGIN) // (CELL_SIZE, -CELL_SIZE)
        ).astype(int)
        assert target["peak_percentile"] == pytest.approx(percentiles[row, column], abs=0.01)
        assert target["peak_percentile"] >= max(95, target["percentile"])
        assert target["geometry"].Contains(ogr.CreateGeometryFromWkt(f"POINT ({target['peak_x']} {target['peak_y']})"))


def test_polygons_lower_min_percentile_gives_larger_area(run, targets, tmp_path):
    wider_targets = read_features(api.polygons(run=run, min_percentile=80, out=tmp_path / "wide.gpkg").out, "targets")
    assert sum(target["area_m2"] for target in wider_targets) > 3 * sum(target["area_m2"] for target in targets)


@pytest.mark.parametrize(
    ("cells", "expected_message"),
    [
        pytest.param([(20, 20)], "at least two occurrences .* bad.csv has 1 of 1", id="one"),
        pytest.param([(20, 20), (0, 0), (-9, 0)], "bad.csv has 1 of 3", id="one_usable"),
        pytest.param([(20, 20), (20.2, 20), (20, 20.2)], "All 3 usable .* bad.csv lie in one cell", id="one_cell"),
    ],
)
def test_prospectivity_too_few_occurrences_are_refused(scene, tmp_path, cells, expected_message):
    occurrences = write_points(tmp_path / "bad.csv", cells)
    with pytest.raises(api.UserError, match=expected_message):
        api.prospectivity(predictors=scene.predictors, occurrences=occurrences, out=tmp_path / "run")
    assert list(tmp_path.iterdir()) == [occurrences]


@pytest.mark.parametrize("task_name", ["predict", "predict-values", "apply", "summarise", "next-stops", "disagreement"])
def test_inapplicable_task_refuses_prospectivity_run(scene, run, tmp_path, task_name):
    update = {"previous": run, "predictors": scene.predictors, "samples": scene.occurrences}
    options = {
        "predict": update | {"class_field": "x"},
        "predict-values": update | {"value_field": "x"},
        "apply": {"run": run, "predictors": scene.predictors},
        "disagreement": {"run": run, "old_map": scene.occurrences, "old_field": "x"},
    }.get(task_name, {"run": run})
    with pytest.raises(api.UserError, match="holds a prospectivity map"):
        api.run_task(task_name, out=tmp_path / "out.gpkg", **options)


@pytest.mark.parametrize("option_name", ["cutoff", "min_chance", "contact_tolerance"])
def test_polygons_inapplicable_option_is_refused(run, tmp_path, option_name):
    with pytest.raises(api.UserError, match="does not apply to the prospectivity map"):
        api.polygons(run=run, out=tmp_path / "targets.gpkg", **{option_name: 0.5})


def test_live_editing_refuses_prospectivity_run(run):
    with pytest.raises(api.UserError, match="holds a prospectivity map"):
        api.ClassRun.live(run)
