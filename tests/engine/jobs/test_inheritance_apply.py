"""What `apply` inherits from the source run: the units of predictors, and the cell size of derived ones."""

import numpy as np
import pytest
from inheritance_scene import CELL_SIZE, Scene, compute_elevation, read_class_names, write_band
from released_runs import read_raster

from exactforest import api
from exactforest.engine.runs.directory import open_run_directory
from exactforest.engine.runs.training_set import read_training_set
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.apply import ApplySettings
from exactforest.engine.workflow.predictor_matching import open_matched_predictors

METRES_PER_FOOT = 0.3048


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "second").mkdir()
    return Scene(tmp_path)


def apply_to_dem(scene, run, values, cell_size=CELL_SIZE, unit="", **options):
    dem = write_band(scene.directory / "second" / "dem.tif", values, cell_size, unit)
    predictors = [dem, scene.predictors[1]]
    return api.apply(run=run.out, predictors=predictors, **options, threads=1, overwrite=True, out=dem.parent / "run")


@pytest.mark.parametrize(
    ("first_unit", "first_options", "factor", "unit", "options"),
    [
        pytest.param("m", {}, 1 / METRES_PER_FOOT, "ft", {}, id="both_stated"),
        pytest.param("", {"terrain": ["dem"]}, 1 / METRES_PER_FOOT, "ft", {}, id="first_assumed"),
        pytest.param("", {"elevation": "dem", "height_unit": "feet"}, METRES_PER_FOOT, "m", {}, id="first_option"),
        pytest.param("m", {"terrain": ["dem"]}, 1 / METRES_PER_FOOT, "", {"height_unit": "feet"}, id="second_option"),
        pytest.param("ft", {"terrain": ["dem"]}, 1, "", {}, id="second_unstated"),
    ],
)
def test_apply_other_height_unit_gives_same_map(scene, first_unit, first_options, factor, unit, options):
    write_band(scene.predictors[0], scene.elevation, unit=first_unit)
    run = scene.predict("first", **first_options)
    expected = read_class_names(apply_to_dem(scene, run, scene.elevation, unit=first_unit))
    actual = read_class_names(apply_to_dem(scene, run, scene.elevation * factor, unit=unit, **options))
    assert (actual == expected).mean() > 0.99


def test_apply_inconvertible_unit_raises_unless_dropped(scene):
    write_band(scene.predictors[0], scene.elevation, unit="ppm")
    run = scene.predict("first")
    with pytest.raises(api.UserError, match="dem is in mg/kg here, and was in ppm"):
        apply_to_dem(scene, run, scene.elevation, unit="mg/kg")
    applied = apply_to_dem(scene, run, scene.elevation, unit="mg/kg", drop=["predictors"])
    actual = read_class_names(applied)
    np.testing.assert_array_equal(actual, read_class_names(apply_to_dem(scene, run, scene.elevation, unit="ppm")))


def test_apply_inherits_nodata_ranges(scene):
    predictors = [api.RasterSource(str(scene.predictors[0]), nodata=((1, 400, 9000),)), scene.predictors[1]]
    applied = apply_to_dem(scene, scene.predict("first", predictors=predictors), scene.elevation)
    np.testing.assert_array_equal(read_class_names(applied) == "", scene.elevation >= 400)


def test_apply_finer_dem_derives_terrain_of_block_means(scene):
    """The fine DEM spans several tiles, and has roughness that would dominate a slope on its own cells."""
    block_size = 12
    fine_size = CELL_SIZE / block_size
    fine_elevation = compute_elevation(fine_size)
    fine_elevation += scene.rng.normal(0, 5, fine_elevation.shape)
    block_means = fine_elevation.reshape(24, block_size, 24, block_size).mean(axis=(1, 3))
    write_band(scene.predictors[0], block_means)
    run = open_run_directory(scene.predict("first", predictors=scene.predictors[:1], terrain=["dem"]).out)
    derived = api.derive(predictors=scene.predictors[:1], terrain=["dem"], out=scene.directory / "derived.tif")

    dem = api.RasterSource(str(write_band(scene.directory / "second" / "dem.tif", fine_elevation, fine_size)))
    settings = ApplySettings.from_flat_dict({"run": run.path, "predictors": (dem,), "out": scene.directory})
    source_grid = read_training_set(run, 1, Feedback()).predictor_grid
    predictors = open_matched_predictors(run, source_grid, settings, Feedback())
    expected = read_raster(derived.out).repeat(block_size, axis=1).repeat(block_size, axis=2)
    np.testing.assert_allclose(predictors.read(predictors.grid.full_window)[1:], expected, atol=2e-3, rtol=1e-3)


def test_apply_coarser_dem_maps_and_warns(scene):
    run = scene.predict("first", terrain=["dem"])
    applied = apply_to_dem(scene, run, compute_elevation(200), cell_size=200)
    assert any("cells of 200 m" in warning for warning in applied.warnings)
