"""Maps of the parts of a whole."""

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from rasters import compute_cell_centres, write_raster
from samples import read_features, write_sample_csv
from scipy.special import softmax

from exactforest import api
from exactforest.engine.core.soil_texture import TEXTURE_LEGEND, classify_texture

SHAPE = (30, 30)
FIELDS = make_random_fields(0, 4, SHAPE, smoothing_sigma=3)
TRUE_PARTS = 100 * softmax(FIELDS[:3] / FIELDS.std(), axis=0)  # Clay, sand and silt.
STACK = FIELDS[[0, 1, 3]]
STACK[:, 0, 0] = np.nan
VALID_MASK = np.isfinite(STACK[0])
CELLS = sample_random_cells(0, STACK, 70)
PARTS = TRUE_PARTS[:, *CELLS.T].T.round()
PARTS[:4] = [(0, 70, 30), (20, 20, 20), (10, np.nan, 40), (0, 0, 0)]
NAMES = ["Clay_pct", "sand", "silt"]


def predict(directory, parts=PARTS, cells=CELLS, names=NAMES, **options):
    write_sample_csv(directory / "samples.csv", compute_cell_centres(cells), dict(zip(names, parts.T, strict=True)))
    return api.predict_composition(
        predictors=write_raster(directory / "stack.tif", STACK).path,
        samples=directory / "samples.csv",
        out=directory / "out",
        **{"value_fields": names} | options,
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return predict(tmp_path_factory.mktemp("run"), realisation_bands=True, realisations=60, report=True)


@pytest.fixture(scope="module")
def realisations(run):
    return run.read("realisations").reshape(60, 3, *SHAPE)


def test_predict_composition_maps_are_closed_and_honour_samples(run, realisations):
    maps = np.concatenate([run.read("mean")[np.newaxis], realisations])
    assert maps[..., VALID_MASK].min() > 0
    assert np.isnan(maps[..., 0, 0]).all()
    np.testing.assert_allclose(maps.sum(axis=1)[:, VALID_MASK], 100, rtol=1e-5)
    is_positive = (PARTS > 0).all(axis=1)
    expected = 100 * PARTS[is_positive].T / PARTS[is_positive].sum(axis=1)
    np.testing.assert_allclose(maps[..., *CELLS[is_positive].T] - expected, 0, atol=1e-3)


def test_predict_composition_is_close_to_truth(run):
    errors = (run.read("mean") - TRUE_PARTS)[:, VALID_MASK]
    assert errors.std() < 0.5 * TRUE_PARTS.std()
    lower, upper = run.read("quantiles").reshape(2, 3, *SHAPE)
    assert 0.7 < np.mean((lower <= TRUE_PARTS) & (upper >= TRUE_PARTS)) < 0.97
    assert [score["part"] for score in run.record["composition"]["held_out"] if score["has_skill"]] == NAMES


def test_predict_composition_realisations_match_statistics(run, realisations):
    assert np.nanmean(np.abs(realisations.mean(axis=0) - run.read("mean"))) < 1.5
    assert np.nanmean(realisations.std(axis=0)) == pytest.approx(np.nanmean(run.read("standard_deviation")), rel=0.1)
    clay, sand, silt = realisations.swapaxes(0, 1)
    frequencies = np.mean(classify_texture(sand, silt, clay) + 1 == run.read("texture"), axis=0)
    assert np.nanmean(np.abs(frequencies - run.read("texture_probability"))) < 0.07


def test_predict_composition_reports_zeros_sums_and_missing_parts(run):
    clay, sand, silt = run.read("mean")[:, *CELLS[0]]
    assert 0 < clay <= 0.5
    assert sand / silt == pytest.approx(70 / 30, rel=1e-4)
    features = read_features(run.samples, "samples")
    assert [feature["status"] for feature in features[:4]] == ["binding", "binding", "no_value", "no_value"]
    assert (features[1]["value"], features[1]["used_sand"]) == pytest.approx((60, 100 / 3))
    assert any("miss 100 by more than 10%: 1." in warning for warning in run.warnings)
    assert "Zeros in “Clay_pct”" in run.report.read_text("utf-8")


def test_predict_composition_averages_a_cell_and_closes_to_total(tmp_path):
    parts = np.array([(1, 3), (3, 3), (1, 1), (9, 1)])
    run = predict(tmp_path, parts, CELLS[[0, 0, 1, 2]], ["Au", "Ag"], total=8)
    np.testing.assert_allclose(run.read("mean")[:, *CELLS[0]], (3, 5), rtol=1e-5)
    assert run.record["samples"] == {"binding": 2, "averaged": 2}
    assert run.texture is None


def test_predict_composition_constant_partial_sum_is_no_unit_error(tmp_path):
    parts = np.array([(10, 20, 70), (11, 50, 40), (12, 35, 55), (11, 60, 30), (12, 45, 45)])
    assert predict(tmp_path, parts, CELLS[:5]).record["composition"]["total"] == 100


def test_later_steps_composition_run_raise(tmp_path, run):
    assert api.open_run(run) == run
    options = {"predictors": run.out.parent / "stack.tif", "samples": run.out.parent / "samples.csv"}
    steps = [
        lambda: api.polygons(run=run, out=tmp_path / "map.gpkg"),
        lambda: api.apply(run=run, **options, out=tmp_path),
        lambda: api.predict_values(previous=run, **options, value_field="sand", out=tmp_path),
    ]
    for step in steps:
        with pytest.raises(api.UserError, match="holds a composition"):
            step()


@pytest.mark.parametrize(
    ("parts", "options", "expected_message"),
    [
        (np.vstack([(-2, 60, 42), PARTS[1:]]), {}, "“Clay_pct” is -2, and a part cannot be negative"),
        (PARTS / (100, 1, 1), {}, "different units.*“Clay_pct” is multiplied by 100"),
        (PARTS * (1, 1, 10), {"total": 100}, "different units.*“silt” is multiplied by 0.1"),
        (PARTS, {"value_fields": NAMES[:2]}, "not to a whole"),
        (PARTS * (0, 1, 1), {"total": 1}, "“Clay_pct” has the same share"),
        (PARTS, {"value_fields": ["sand", "Sand"]}, "different fields"),
        (PARTS, {"value_fields": ["sand", "gravel"]}, "no field “gravel”"),
        (PARTS, {"value_fields": NAMES[:2], "soil_texture": True}, "needs three fields"),
        (PARTS, {"realisations": 5}, "needs “Write the realisations”"),
    ],
)
def test_predict_composition_invalid_input_raises(tmp_path, parts, options, expected_message):
    with pytest.raises(api.UserError, match=expected_message):
        predict(tmp_path, parts, **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("sand", "clay", "expected"),
    [
        (92, 3, "sand"),
        (85, 0, "loamy sand"),
        (82, 6, "loamy sand"),
        (65, 10, "sandy loam"),
        (48, 5, "sandy loam"),
        (40, 20, "loam"),
        (52, 7, "loam"),
        (20, 15, "silt loam"),
        (7, 5, "silt"),
        (60, 27, "sandy clay loam"),
        (33, 34, "clay loam"),
        (45, 27, "clay loam"),
        (10, 34, "silty clay loam"),
        (52, 42, "sandy clay"),
        (7, 47, "silty clay"),
        (20, 60, "clay"),
    ],
)
def test_classify_texture_matches_usda_triangle(sand, clay, expected):
    assert TEXTURE_LEGEND.names[classify_texture(sand, 100 - sand - clay, clay)] == expected
