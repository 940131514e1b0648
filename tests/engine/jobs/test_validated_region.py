"""The distance from the samples within which a run's accuracy is validated, and the mask of the cells beyond it."""

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from field_area import read_predicted_labels, read_run_json, run_task_with_log
from rasters import compute_cell_centres, read_raster, write_raster
from samples import write_sample_csv
from scipy.spatial import KDTree

CELL_SIZE = 10
GRID_SHAPE = (270, 530)
PREDICTOR_STACK = make_random_fields(seed=0, count=2, shape=GRID_SHAPE, smoothing_sigma=8)
PREDICTOR_STACK[:, 200:220, 100:300] = np.nan
VALID_MASK = np.isfinite(PREDICTOR_STACK[0])
TRUE_LABELS = np.where(PREDICTOR_STACK.sum(axis=0) > 0, "granite", "schist")

CORNER_CELLS = sample_random_cells(seed=0, stack=PREDICTOR_STACK[:, :100, :250], count=150)
INITIAL_CELLS = CORNER_CELLS[:130]
UPDATED_CELLS = np.vstack([CORNER_CELLS, [(250, 500)]])  # 20 more in the corner, and one in the opposite corner.


def predict_from_cells(run_directory, cells, **options):
    """Run `predict` with a sample in each of `cells` (sample_count, 2), and return the log."""
    raster = write_raster(run_directory.with_name("predictors.tif"), PREDICTOR_STACK)
    samples = write_sample_csv(
        run_directory.with_suffix(".csv"), compute_cell_centres(cells), {"rock": TRUE_LABELS[*cells.T]}
    )
    _, log = run_task_with_log(
        "predict", predictors=(raster,), samples=samples, class_field="rock", trees=8, out=run_directory, **options
    )
    return log


def compute_sample_distances(sample_cells):
    """Return the distance in metres from each cell to the nearest of `sample_cells`, (row_count, column_count)."""
    grid_cells = np.moveaxis(np.indices(GRID_SHAPE), 0, -1)
    distances_in_cells, _ = KDTree(sample_cells).query(grid_cells)
    return CELL_SIZE * distances_in_cells


def read_validated_region(run_directory):
    return read_run_json(run_directory)["vouched"]


def assert_mask_matches_validated_distance(run_directory, sample_cells):
    excess_distances = compute_sample_distances(sample_cells) - read_validated_region(run_directory)["distance"]
    expected = (excess_distances > 0) & VALID_MASK
    actual = read_raster(run_directory / "untested.tif")[0] == 1
    # The engine uses distances on the ellipsoid, which differ slightly from projected distances.
    is_unambiguous = np.abs(excess_distances) > 0.5
    np.testing.assert_array_equal(actual[is_unambiguous], expected[is_unambiguous])


@pytest.fixture(scope="module")
def clustered_run_and_log(tmp_path_factory):
    run_directory = tmp_path_factory.mktemp("clustered") / "initial"
    log = predict_from_cells(run_directory, INITIAL_CELLS, report=True)
    return run_directory, log


@pytest.fixture(scope="module")
def clustered_run(clustered_run_and_log):
    """The directory of a run whose samples all lie in one corner of the grid."""
    run_directory, _ = clustered_run_and_log
    return run_directory


@pytest.fixture(scope="module")
def validated_mask(clustered_run):
    validated_distance = read_validated_region(clustered_run)["distance"]
    return (compute_sample_distances(INITIAL_CELLS) <= validated_distance) & VALID_MASK


@pytest.fixture(scope="module")
def updated_run(clustered_run):
    run_directory = clustered_run.with_name("updated")
    predict_from_cells(run_directory, UPDATED_CELLS, previous=clustered_run)
    return run_directory


def test_clustered_samples_give_no_overall_accuracy(clustered_run):
    assert read_run_json(clustered_run)["estimated_accuracy"] is None


def test_extrapolation_mask_matches_validated_distance(clustered_run):
    assert_mask_matches_validated_distance(clustered_run, INITIAL_CELLS)


def test_validated_fraction_matches_cell_count(clustered_run, validated_mask):
    expected = validated_mask.sum() / VALID_MASK.sum()
    assert read_validated_region(clustered_run)["share"] == pytest.approx(expected, abs=0.03)


def test_validated_accuracy_matches_true_accuracy(clustered_run, validated_mask):
    is_correct = read_predicted_labels(clustered_run) == TRUE_LABELS
    expected = is_correct[validated_mask].mean()
    assert read_validated_region(clustered_run)["accuracy"] == pytest.approx(expected, abs=0.1)


def test_validated_fraction_appears_in_warning_and_report(clustered_run_and_log):
    run_directory, log = clustered_run_and_log
    expected_text = f"{read_validated_region(run_directory)['share']:.0%} of the map"
    assert any(expected_text in warning for warning in log.warnings)
    assert expected_text in (run_directory / "report.html").read_text("utf-8")


def test_update_without_refit_keeps_validated_distance(clustered_run, updated_run):
    """The reused folds were not trained on the new samples, so those must not shorten the folds' distances."""
    assert not read_run_json(updated_run)["update"]["full_fit"]
    assert read_validated_region(updated_run)["distance"] > 0.7 * read_validated_region(clustered_run)["distance"]


def test_update_extrapolation_mask_includes_new_samples(updated_run):
    assert_mask_matches_validated_distance(updated_run, UPDATED_CELLS)


def test_uniform_samples_validate_whole_map(tmp_path):
    run_directory = tmp_path / "run"
    predict_from_cells(run_directory, sample_random_cells(seed=0, stack=PREDICTOR_STACK, count=150))
    metadata = read_run_json(run_directory)
    assert metadata["estimated_accuracy"] > 0.5
    assert "vouched" not in metadata
    assert not (run_directory / "untested.tif").exists()
