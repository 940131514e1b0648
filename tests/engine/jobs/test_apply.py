"""The `apply` task: transfer of a run from its source area to a target area."""

import json
import shutil

import numpy as np
import pytest
from field_area import read_run_json
from rasters import GRID_ORIGIN, compute_cell_centres, read_raster, write_raster
from samples import read_features, write_sample_csv
from scipy import ndimage

from exactforest import api

GRID_SHAPE = (40, 50)
TARGET_ORIGIN = (GRID_ORIGIN[0] + 90_000, GRID_ORIGIN[1])
BAND_NAMES = ("mag", "k", "soil")
RENAMED_BAND_NAMES = ("mag", "k", "cover")
MAG_BAND = BAND_NAMES.index("mag")
SOIL_BAND = BAND_NAMES.index("soil")
CLASS_NAMES = ("basalt", "granite", "sand")
SAND_INDEX = CLASS_NAMES.index("sand")
SAND_SOIL_CODE = 20
OUTSIDE_APPLICABILITY_CODE = 2
SHUFFLED_CELLS = np.random.default_rng(0).permutation(np.argwhere(np.ones(GRID_SHAPE)))


def make_predictor_stack(seed):
    """Return two continuous bands and the categorical band "soil", (3, row_count, column_count)."""
    noise = np.random.default_rng(seed).normal(size=(len(BAND_NAMES), *GRID_SHAPE))
    smoothed_noise = ndimage.gaussian_filter(noise, sigma=(0, 2, 2))
    stack = (smoothed_noise / smoothed_noise.std()).astype(np.float32)
    soil_codes = np.array([10, 30, SAND_SOIL_CODE])
    stack[SOIL_BAND] = soil_codes[np.digitize(stack[SOIL_BAND], bins=[-0.5, 0.7])]
    return stack


def compute_true_classes(stack):
    """Return the class indices (row_count, column_count): sand on one soil, and elsewhere by the sign of "mag"."""
    return np.where(stack[SOIL_BAND] == SAND_SOIL_CODE, SAND_INDEX, stack[MAG_BAND] > 0)


def compute_accuracy(result, true_classes):
    return np.mean(read_raster(result.prediction)[0] == true_classes + 1)


def apply_run(run, directory, stack, band_names=BAND_NAMES, origin=TARGET_ORIGIN, **options):
    """Write `stack` to `directory / "target.tif"`, and apply `run` to it."""
    raster = write_raster(directory / "target.tif", stack, band_names=band_names, origin=origin)
    return api.apply(run=run, predictors=raster, out=directory / "out", overwrite=True, **options)


SOURCE_STACK = make_predictor_stack(seed=1)
TARGET_STACK = make_predictor_stack(seed=2)
TARGET_CLASSES = compute_true_classes(TARGET_STACK)


def fit_source_run(directory, task, **options):
    """Run `task` on the source area, delete its input files, and return the run directory."""
    cells = SHUFFLED_CELLS[:250]
    columns = {
        "rock": np.array(CLASS_NAMES)[compute_true_classes(SOURCE_STACK)[*cells.T]],
        "cu": np.exp(SOURCE_STACK[MAG_BAND, *cells.T]),
    }
    raster_path = directory / "source.tif"
    samples_path = directory / "source.csv"
    write_raster(raster_path, SOURCE_STACK, band_names=BAND_NAMES)
    write_sample_csv(samples_path, compute_cell_centres(cells), columns)
    task(predictors=raster_path, samples=samples_path, categorical=["soil"], out=directory / "run", **options)
    raster_path.unlink()
    samples_path.unlink()
    return directory / "run"


@pytest.fixture(scope="module")
def classification_run(tmp_path_factory):
    return fit_source_run(tmp_path_factory.mktemp("classification"), api.predict, class_field="rock")


@pytest.fixture(scope="module")
def regression_run(tmp_path_factory):
    return fit_source_run(tmp_path_factory.mktemp("regression"), api.predict_values, value_field="cu", log=True)


@pytest.fixture(scope="module")
def transfer_result(classification_run, tmp_path_factory):
    """The result for a distant target area whose bands are in reverse order."""
    directory = tmp_path_factory.mktemp("transfer")
    return apply_run(classification_run, directory, TARGET_STACK[::-1], band_names=BAND_NAMES[::-1], report=True)


def test_apply_is_invariant_to_location_and_band_order(classification_run, transfer_result, tmp_path):
    overlapping_result = apply_run(classification_run, tmp_path, TARGET_STACK, origin=GRID_ORIGIN)
    assert np.array_equal(read_raster(transfer_result.probabilities), read_raster(overlapping_result.probabilities))


def test_apply_predicts_target_classes(transfer_result):
    assert transfer_result.class_names == CLASS_NAMES
    assert compute_accuracy(transfer_result, TARGET_CLASSES) > 0.95


def test_apply_reports_unknown_accuracy(transfer_result):
    assert api.open_run(transfer_result.out).estimated_accuracy is None
    assert "accuracy of this map is unknown" in transfer_result.report.read_text("utf-8")


def test_next_stops_accepts_applied_run(transfer_result, tmp_path):
    assert read_features(api.next_stops(run=transfer_result, out=tmp_path / "stops.gpkg").out)


def test_polygons_accepts_applied_run(transfer_result, tmp_path):
    assert read_features(api.polygons(run=transfer_result, out=tmp_path / "map.gpkg").out, "units")


def test_apply_flags_outliers_and_unseen_categories(classification_run, tmp_path):
    stack = TARGET_STACK.copy()
    stack[MAG_BAND, :5] += 30
    stack[SOIL_BAND, -5:] = 40
    result = apply_run(classification_run, tmp_path, stack)
    is_outside = read_raster(result.applicability)[0] == OUTSIDE_APPLICABILITY_CODE
    assert is_outside[:5].all()
    assert is_outside[-5:].all()
    assert is_outside[5:-5].mean() < 0.2


def test_apply_uses_predictor_constant_in_target_area(classification_run, tmp_path):
    stack = TARGET_STACK.copy()
    stack[SOIL_BAND] = SAND_SOIL_CODE
    result = apply_run(classification_run, tmp_path, stack)
    assert (read_raster(result.prediction) == SAND_INDEX + 1).all()


@pytest.mark.parametrize(
    ("sample_count", "min_accuracy"),
    [pytest.param(1, 0.3, id="one_sample"), pytest.param(20, 0.7, id="twenty_samples")],
)
def test_apply_with_samples_adds_and_honours_new_class(classification_run, tmp_path, sample_count, min_accuracy):
    class_names = (*CLASS_NAMES, "arkose")
    true_classes = TARGET_CLASSES.copy()
    true_classes[:, :25] = class_names.index("arkose")
    first_arkose_index = np.argmax(SHUFFLED_CELLS[:, 1] < 25)
    cells = SHUFFLED_CELLS[first_arkose_index : first_arkose_index + sample_count]
    sample_classes = true_classes[*cells.T]
    xy = compute_cell_centres(cells, origin=TARGET_ORIGIN)
    samples = write_sample_csv(tmp_path / "target.csv", xy, {"rock": np.array(class_names)[sample_classes]})

    result = apply_run(classification_run, tmp_path, TARGET_STACK, samples=samples)

    assert result.class_names == class_names
    assert read_raster(result.probabilities)[sample_classes, *cells.T] == pytest.approx(1)
    assert compute_accuracy(result, true_classes) > min_accuracy


def test_apply_regression_predicts_target_values(regression_run, tmp_path):
    mean = read_raster(apply_run(regression_run, tmp_path, TARGET_STACK).mean)[0]
    assert np.median(np.abs(np.log(mean) - TARGET_STACK[MAG_BAND])) < 0.15


@pytest.fixture(scope="module")
def conditioned_regression_result(regression_run, tmp_path_factory):
    """The result with two samples in the target area, whose value field has another name than in the source area."""
    directory = tmp_path_factory.mktemp("conditioned")
    xy = compute_cell_centres(SHUFFLED_CELLS[:2], origin=TARGET_ORIGIN)
    samples = write_sample_csv(directory / "target.csv", xy, {"copper": [7.0, 0.5]})
    return apply_run(
        regression_run, directory, TARGET_STACK, samples=samples, sample_field="copper", realisation_bands=True
    )


def test_apply_regression_honours_samples(conditioned_regression_result):
    mean = read_raster(conditioned_regression_result.mean)[0]
    assert mean[*SHUFFLED_CELLS[:2].T] == pytest.approx([7, 0.5])


def test_apply_regression_realisations_vary_only_away_from_samples(conditioned_regression_result):
    realisations = read_raster(conditioned_regression_result.realisations)
    np.testing.assert_allclose(realisations[:, *SHUFFLED_CELLS[:2].T] / [7, 0.5], 1, rtol=1e-6)
    assert realisations[:, *SHUFFLED_CELLS[2:].T].std(axis=0).min() > 0


def test_apply_class_realisations_have_mapped_probabilities(classification_run, tmp_path):
    result = apply_run(classification_run, tmp_path, TARGET_STACK, realisation_bands=True)
    frequencies = (result.read("realisations") == 1).mean(axis=0)
    assert np.abs(frequencies - result.read("probabilities")[0]).mean() < 0.03


def test_open_run_finds_applicability_of_applied_run(conditioned_regression_result):
    run = api.open_run(conditioned_regression_result.out)
    assert run.applicability == conditioned_regression_result.applicability


def test_apply_missing_predictor_raises(classification_run, tmp_path):
    with pytest.raises(api.UserError, match=r"missing: soil\. Found: mag, k, cover\..*soil=cover"):
        apply_run(classification_run, tmp_path, TARGET_STACK, band_names=RENAMED_BAND_NAMES)
    assert not (tmp_path / "out").exists()


@pytest.fixture(scope="module")
def paired_result(classification_run, tmp_path_factory):
    directory = tmp_path_factory.mktemp("paired")
    return apply_run(classification_run, directory, TARGET_STACK, band_names=RENAMED_BAND_NAMES, pairs=["soil=cover"])


def test_apply_pairs_matches_renamed_predictor(paired_result):
    assert compute_accuracy(paired_result, TARGET_CLASSES) > 0.95


def test_apply_pairs_keeps_predictor_categorical(paired_result):
    predictors = paired_result.record["inputs"]["predictors"]
    assert [predictor["categorical"] for predictor in predictors] == [False, False, True]


def test_apply_of_applied_run_raises(paired_result, tmp_path):
    with pytest.raises(api.UserError, match="Apply that first run"):
        apply_run(paired_result, tmp_path, TARGET_STACK, band_names=RENAMED_BAND_NAMES)


@pytest.fixture
def run_without_training_set(classification_run, tmp_path):
    """A run that lists no `training.npz`, so its predictor values must be read from `tmp_path / "source.tif"`."""
    run_directory = shutil.copytree(classification_run, tmp_path / "run")
    source_raster = write_raster(tmp_path / "source.tif", SOURCE_STACK, band_names=BAND_NAMES)
    metadata = read_run_json(run_directory)
    metadata["files"].remove("training.npz")
    metadata["settings"]["predictors"][0]["path"] = source_raster.path
    (run_directory / "run.json").write_text(json.dumps(metadata))
    return run_directory


def test_apply_without_training_set_reads_source_raster(run_without_training_set, tmp_path):
    result = apply_run(run_without_training_set, tmp_path, TARGET_STACK)
    assert compute_accuracy(result, TARGET_CLASSES) > 0.95


def test_apply_without_training_set_changed_raster_raises(run_without_training_set, tmp_path):
    write_raster(tmp_path / "source.tif", TARGET_STACK, band_names=BAND_NAMES)
    with pytest.raises(api.UserError, match="predictors have changed"):
        apply_run(run_without_training_set, tmp_path, TARGET_STACK)
