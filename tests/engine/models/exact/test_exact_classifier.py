"""The default method for classes, on arrays."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells
from datasets import fit_with_options, make_classification_dataset
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import ndimage
from sklearn.ensemble import RandomForestClassifier

from exactforest.engine.core.model import Classifier
from exactforest.engine.core.samples import TrainingSet
from exactforest.engine.core.windows import iterate_tiles
from exactforest.engine.models import registry
from exactforest.engine.models.exact.method import ExactForest
from exactforest.engine.runs.serialisation import read_npz, write_npz
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.methods import MethodOptions
from exactforest.engine.validation.cross_validation import evaluate_method
from exactforest.engine.validation.evaluation import EvaluationSplit

fit_exact = partial(fit_with_options, "exact")


class GridPrediction(NamedTuple):
    probabilities: np.ndarray  # (class_count, row_count, column_count)
    realisations: np.ndarray  # (realisation_count, row_count, column_count)

    @property
    def classes(self):
        return self.probabilities.argmax(axis=0)

    @property
    def confidence(self):
        return self.probabilities.max(axis=0)


def predict_grid(model, training_set, tile_size=256):
    """Predict all tiles, and check that no realisation has a class whose probability is 0."""
    grid = training_set.predictor_grid
    class_count = len(training_set.class_names)
    probabilities = np.zeros((class_count, *grid.shape), dtype=np.float32)
    realisations = np.zeros((model.realisation_count, *grid.shape), dtype=np.uint8)
    for window in iterate_tiles(grid.shape, tile_size):
        features = grid.read_window(window)
        valid_mask = np.isfinite(features[0])
        if not valid_mask.any():
            continue
        tile = model.predict_tile(features, window, include_realisations=True)
        votes = np.equal.outer(tile.class_indices, tile.realisations[:, valid_mask])
        assert (tile.probabilities[:, valid_mask][votes.any(axis=1)] > 0).all()
        probabilities[tile.class_indices, *window.slices] = tile.probabilities
        realisations[:, *window.slices] = tile.realisations
    return GridPrediction(probabilities, realisations)


def fit_and_predict(training_set, **options):
    return predict_grid(fit_exact(training_set, **options), training_set)


def fit_unconditioned(training_set, **options):
    return registry.fit_method("exact", training_set, MethodOptions.from_flat_dict(options), Feedback())


def condition_and_predict(fitted_model, training_set):
    return predict_grid(fitted_model.condition(training_set, thread_count=1, feedback=Feedback()), training_set)


def make_geology(seed, shape, sample_count, smoothing_sigma=10):
    """Return samples of four units that the predictors only partly determine, and the true class map."""
    latent_fields = make_random_fields(seed, 4, shape, smoothing_sigma)
    true_classes = latent_fields.argmax(axis=0)
    stack = latent_fields[:2] + 0.5 * make_random_fields(seed + 1, 2, shape, smoothing_sigma / 5)
    cells = sample_random_cells(seed, stack, sample_count)
    return make_training_set(stack, cells, true_classes[*cells.T]), true_classes


def assert_honours_samples(prediction, training_set):
    assert (prediction.realisations[:, *training_set.cells.T] == training_set.target).all()


@settings(max_examples=15)
@example(
    seed=1,
    shape=(300, 280),
    sample_count=12,
    class_count=3,
    tree_count=5,
    cell_size=(1, 1),
    has_constant_predictors=False,
    is_clustered=True,
)
@example(
    seed=2,
    shape=(30, 30),
    sample_count=700,
    class_count=5,
    tree_count=2,
    cell_size=(1, 1),
    has_constant_predictors=True,
    is_clustered=False,
)
@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(st.integers(1, 70), st.integers(6, 70)),
    sample_count=st.integers(2, 150),
    class_count=st.integers(2, 9),
    tree_count=st.integers(2, 12),
    cell_size=st.sampled_from([(1, 1), (30, 10), (111, 19.3), (0.01, 0.01)]),
    has_constant_predictors=st.booleans(),
    is_clustered=st.booleans(),
)
def test_classifier_random_labels_honours_samples(
    seed, shape, sample_count, class_count, tree_count, cell_size, has_constant_predictors, is_clustered
):
    rng = np.random.default_rng(seed)
    stack = np.ones((2, *shape), dtype=np.float32) if has_constant_predictors else make_random_fields(seed, 2, shape)
    nodata_mask = rng.random(shape) < 0.15
    nodata_mask[0, :6] = False
    stack[:, nodata_mask] = np.nan
    cells = sample_random_cells(seed, stack[:, :5, :12] if is_clustered else stack, sample_count)
    target = rng.integers(class_count, size=len(cells))
    target[0] = class_count  # An additional class with a single sample.
    training_set = make_training_set(stack, cells, target, cell_size=cell_size)

    model = fit_exact(training_set, trees=tree_count, seed=seed, realisations=7 * tree_count)
    prediction = predict_grid(model, training_set)
    assert_honours_samples(prediction, training_set)
    assert (model.predict_realisations(training_set.features, training_set.cells).T == training_set.target).all()
    assert (prediction.probabilities[training_set.target, *training_set.cells.T] == 1).all()
    np.testing.assert_allclose(prediction.probabilities.sum(axis=0)[~nodata_mask], 1, atol=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"correction_range": 1e7, "short_share": 0.01, "margin": 5}, id="longest_range"),
        pytest.param({"correction_range": 300, "short_share": 0.01, "margin": 0.2}, id="long_range"),
        pytest.param({"correction_range": 0.001, "short_share": 1, "margin": 0.2}, id="shortest_range"),
    ],
)
def test_classifier_extreme_options_honours_adjacent_samples(options):
    stack = make_random_fields(0, 2, (40, 40))
    cells = sample_random_cells(0, stack[:, :16, :16], 200)
    training_set = make_training_set(stack, cells, np.random.default_rng(0).integers(3, size=200))
    assert_honours_samples(fit_and_predict(training_set, trees=6, **options), training_set)


@pytest.fixture(scope="module")
def untrained_class():
    """The cell of the only sample of a class, which is hard data but not a training sample, and the class's votes."""
    training_set, _ = make_geology(0, (80, 80), 120)
    is_new_sample = np.arange(120) == 60
    training_set = replace(
        training_set,
        class_names=(*training_set.class_names, "new"),
        target=np.where(is_new_sample, 4, training_set.target),
        is_training_sample=~is_new_sample,
    )
    return training_set.cells[60], fit_and_predict(training_set, trees=16).realisations == 4


def test_classifier_untrained_class_honours_its_sample(untrained_class):
    sample_cell, votes = untrained_class
    assert votes[:, *sample_cell].all()


def test_classifier_untrained_class_forms_local_patch(untrained_class):
    sample_cell, votes = untrained_class
    patch_cells = np.argwhere(votes.mean(axis=0) > 0.1)
    assert len(patch_cells) > 1
    assert np.abs(patch_cells - sample_cell).max() < 20


def test_classifier_thinned_outcrops_honours_all_cells():
    outcrops = np.full((120, 120), -1)
    outcrops[10:50, 10:40] = 0
    outcrops[10:50, 40:70] = 1
    outcrops[80:110, 30:100] = 2
    cells = np.argwhere(outcrops >= 0)
    training_set = make_training_set(make_random_fields(3, 2, (120, 120)), cells, outcrops[*cells.T])
    training_set = replace(training_set, is_training_sample=np.random.default_rng(0).random(len(cells)) < 0.02)
    assert_honours_samples(fit_and_predict(training_set, trees=12), training_set)


def test_classifier_is_certain_only_at_hard_data():
    training_set, _ = make_geology(1, (80, 80), 200)
    is_mislabelled = np.arange(200) % 10 == 0
    target = np.where(is_mislabelled, (training_set.target + 1) % 4, training_set.target)
    training_set = replace(training_set, target=target, is_hard_data=~is_mislabelled)
    probabilities = fit_exact(training_set, trees=32).predict(training_set.features, training_set.cells)
    label_probabilities = probabilities[np.arange(200), target]
    assert (label_probabilities[~is_mislabelled] == 1).all()
    assert (label_probabilities[is_mislabelled] < 1).all()


class FittedCase(NamedTuple):
    training_set: TrainingSet
    model: Classifier
    prediction: GridPrediction


@pytest.fixture(
    scope="module",
    params=[pytest.param(((150, 170), 200), id="node_in_every_cell"), pytest.param(((420, 400), 60), id="lattice")],
)
def tiling_case(request):
    shape, sample_count = request.param
    training_set, _ = make_geology(2, shape, sample_count, smoothing_sigma=shape[0] / 15)
    model = fit_exact(training_set, trees=16, realisations=25)
    return FittedCase(training_set, model, predict_grid(model, training_set))


@pytest.mark.parametrize("tile_size", [100, 53])
def test_predict_tile_is_independent_of_tile_size(tiling_case, tile_size):
    actual = predict_grid(tiling_case.model, tiling_case.training_set, tile_size).realisations
    assert (actual == tiling_case.prediction.realisations).mean() >= 0.9999


def test_predict_realisations_matches_predict_tile(tiling_case):
    stack = tiling_case.training_set.predictor_grid.overview
    cells = sample_random_cells(0, stack, 5000)
    actual = tiling_case.model.predict_realisations(stack[:, *cells.T].T, cells)
    expected = tiling_case.prediction.realisations[:, *cells.T].T
    assert (actual == expected).mean() >= 0.9999


def simulate_small_map(*, threads, seed):
    training_set, _ = make_geology(3, (70, 70), 150)
    return fit_and_predict(training_set, trees=16, threads=threads, seed=seed).realisations


@pytest.fixture(scope="module")
def single_thread_realisations():
    return simulate_small_map(threads=1, seed=0)


def test_classifier_more_threads_gives_same_realisations(single_thread_realisations):
    np.testing.assert_array_equal(simulate_small_map(threads=3, seed=0), single_thread_realisations)


def test_classifier_other_seed_gives_different_realisations(single_thread_realisations):
    assert (simulate_small_map(threads=1, seed=1) != single_thread_realisations).any()


class AccuracyCase(NamedTuple):
    training_set: TrainingSet
    true_classes: np.ndarray
    prediction: GridPrediction


@pytest.fixture(scope="module")
def accuracy_case():
    training_set, true_classes = make_geology(4, (120, 120), 300)
    return AccuracyCase(training_set, true_classes, fit_and_predict(training_set))


def test_classifier_halves_error_of_random_forest(accuracy_case):
    training_set, true_classes, prediction = accuracy_case
    random_forest = RandomForestClassifier(random_state=0).fit(training_set.features, training_set.target)
    baseline_classes = random_forest.predict(training_set.predictor_grid.overview.reshape(2, -1).T)
    assert (prediction.classes != true_classes).mean() < 0.5 * (baseline_classes != true_classes.ravel()).mean()


def test_classifier_mean_confidence_matches_accuracy(accuracy_case):
    _, true_classes, prediction = accuracy_case
    accuracy = (prediction.classes == true_classes).mean()
    assert prediction.confidence.mean() == pytest.approx(accuracy, abs=0.05)


def test_realisations_frequency_tends_to_probability(accuracy_case):
    prediction = accuracy_case.prediction
    frequencies = (prediction.realisations == prediction.classes).mean(axis=0)
    binomial_variances = prediction.confidence * (1 - prediction.confidence) / len(prediction.realisations)
    assert np.square(frequencies - prediction.confidence).mean() < 1.5 * binomial_variances.mean()


def test_realisations_contact_length_matches_true_map(accuracy_case):
    _, true_classes, prediction = accuracy_case
    actual = np.count_nonzero(np.diff(prediction.realisations)) / len(prediction.realisations)
    assert 0.8 < actual / np.count_nonzero(np.diff(true_classes)) < 1.5


def test_realisations_area_range_covers_true_area(accuracy_case):
    _, true_classes, prediction = accuracy_case

    def count_block_cells(class_maps):
        return np.equal.outer(class_maps, range(4)).reshape(-1, 4, 30, 4, 30, 4).sum(axis=(2, 4))

    lower, upper = np.quantile(count_block_cells(prediction.realisations), (0.1, 0.9), axis=0)
    (true_counts,) = count_block_cells(true_classes)
    is_covered = (lower <= true_counts) & (true_counts <= upper)
    assert 0.7 < is_covered[upper > 50].mean() < 0.97


def test_classifier_samples_stratified_by_class_do_not_inflate_rare_class():
    latent_field, *stack = make_random_fields(10, 3, (120, 120), smoothing_sigma=8)
    is_rare = latent_field > np.quantile(latent_field, 0.9)
    rng = np.random.default_rng(0)
    cells = np.unique([*rng.choice(np.argwhere(is_rare), 150), *rng.choice(np.argwhere(~is_rare), 150)], axis=0)
    training_set = make_training_set(np.array(stack), cells, is_rare[*cells.T].astype(int))
    probabilities = fit_and_predict(training_set, trees=16, realisations=1).probabilities
    assert probabilities[1].mean() == pytest.approx(0.1, abs=0.04)


def test_classifier_samples_are_not_isolated_cells(accuracy_case):
    training_set, _, prediction = accuracy_case
    same_class_counts = ndimage.generic_filter(
        prediction.classes, lambda block: (block == block[4]).sum(), size=3, mode="constant", cval=-1
    )
    assert (same_class_counts[*training_set.cells.T] == 1).mean() < 0.01


def test_fold_fitter_random_labels_scores_at_chance():
    stack = make_random_fields(5, 3, (60, 60))
    target = np.random.default_rng(0).integers(2, size=400)
    training_set = make_training_set(stack, sample_random_cells(5, stack, 400), target)
    fit_fold = fit_unconditioned(training_set, trees=8).create_fold_fitter(thread_count=1, feedback=Feedback())
    result = evaluate_method(fit_fold, EvaluationSplit(training_set, np.arange(400) % 5), Feedback())
    assert result.scores.accuracy.value == pytest.approx(0.5, abs=0.08)


@pytest.fixture(scope="module")
def clean_and_noisy_cases():
    """Fits to the same samples, with their true labels and with half of the labels drawn at random."""
    clean_set, _ = make_geology(6, (120, 120), 500)
    rng = np.random.default_rng(0)
    noisy_target = np.where(rng.random(500) < 0.5, rng.integers(4, size=500), clean_set.target)
    cases = []
    for training_set in (clean_set, replace(clean_set, target=noisy_target)):
        model = fit_exact(training_set, trees=8, realisations=50)
        cases.append(FittedCase(training_set, model, predict_grid(model, training_set)))
    return cases


def test_classifier_noisy_labels_increase_nugget(clean_and_noisy_cases):
    clean_nugget, noisy_nugget = (
        case.model.get_selected_parameters()["covariance"]["nugget"] for case in clean_and_noisy_cases
    )
    assert noisy_nugget > 3 * clean_nugget


def test_classifier_noisy_labels_decrease_confidence(clean_and_noisy_cases):
    clean_case, noisy_case = clean_and_noisy_cases
    assert noisy_case.prediction.confidence.mean() < clean_case.prediction.confidence.mean() - 0.2


def test_classifier_user_options_override_estimates():
    options = {
        "spatial_share": 0.0,
        "leaf_size": 4,
        "correction_range": 9.0,
        "short_share": 0.5,
        "margin": 0.7,
        "smoothing": 2.5,
        "realisations": 31,
    }
    training_set, _ = make_geology(7, (50, 50), 60)
    selected_parameters = fit_exact(training_set, trees=4, **options).get_selected_parameters()
    assert {name: selected_parameters[name] for name in options} == options


def test_classifier_rescaled_predictors_give_same_realisations():
    training_set, _ = make_geology(8, (60, 60), 150)
    rescaled_stack = training_set.predictor_grid.overview * np.float32(2.0**-40)
    rescaled_set = make_training_set(rescaled_stack, training_set.cells, training_set.target)
    expected = fit_and_predict(training_set, trees=8).realisations
    np.testing.assert_array_equal(fit_and_predict(rescaled_set, trees=8).realisations, expected)


@pytest.fixture(scope="module")
def original_and_stored_models(tmp_path_factory):
    training_set, _ = make_geology(9, (60, 60), 100)
    original_model = fit_unconditioned(training_set, trees=8)
    path = tmp_path_factory.mktemp("stored") / "model.npz"
    write_npz(path, {"fitted": original_model})
    return original_model, read_npz(path, {"fitted": ExactForest})["fitted"]


def test_stored_model_gives_same_realisations(original_and_stored_models):
    original_model, stored_model = original_and_stored_models
    training_set, _ = make_geology(9, (60, 60), 100)
    expected = condition_and_predict(original_model, training_set).realisations
    np.testing.assert_array_equal(condition_and_predict(stored_model, training_set).realisations, expected)


def test_stored_model_honours_other_samples(original_and_stored_models):
    _, stored_model = original_and_stored_models
    training_set, true_classes = make_geology(9, (60, 60), 100)
    stack = training_set.predictor_grid.overview
    cells = sample_random_cells(1, stack, 40)
    other_set = make_training_set(stack, cells, true_classes[*cells.T], class_names=training_set.class_names)
    assert_honours_samples(condition_and_predict(stored_model, other_set), other_set)


@pytest.fixture(scope="module")
def class_maps_by_smoothing():
    training_set = make_classification_dataset(noise=0.8).training_set
    class_maps = {
        smoothing_m: fit_and_predict(training_set, trees=8, smoothing=smoothing_m, realisations=50).classes
        for smoothing_m in (0, 2, 1e7)
    }
    return training_set, class_maps


@pytest.mark.parametrize("smoothing_m", [0, 2, 1e7])
def test_classifier_any_smoothing_honours_samples(class_maps_by_smoothing, smoothing_m):
    training_set, class_maps = class_maps_by_smoothing
    np.testing.assert_array_equal(class_maps[smoothing_m][*training_set.cells.T], training_set.target)


def test_classifier_smoothing_shortens_contacts(class_maps_by_smoothing):
    _, class_maps = class_maps_by_smoothing
    assert np.count_nonzero(np.diff(class_maps[2])) < np.count_nonzero(np.diff(class_maps[0]))


@pytest.mark.parametrize("method", ["exact", "kriging"])
def test_classifier_periodic_predictors_confidence_decreases_with_distance(method):
    sampled_block = make_random_fields(0, 2, (30, 30))
    cells = sample_random_cells(0, sampled_block, 120)
    target = np.digitize(sampled_block[0], bins=(-0.4, 0.4))[*cells.T]
    training_set = make_training_set(np.tile(sampled_block, (1, 1, 10)), cells, target)
    confidence = predict_grid(fit_with_options(method, training_set, realisations=100), training_set).confidence
    sampled, adjacent, *_, distant = confidence.reshape(30, 10, 30).mean(axis=(0, 2))
    assert sampled > adjacent > distant
    assert distant < sampled - 0.2


def make_degenerate_stack(kind):
    """Return predictors that are hard to standardise, and the indices of the categorical ones."""
    stack = make_random_fields(0, 2, (230, 230))
    if kind == "only_categorical":
        return np.round(stack), (0, 1)
    if kind == "single_category":
        return np.ones_like(stack[:1]), (0,)
    amplitude = {"dyke": 1, "spikes": 1e7}[kind]
    stack[1] = 0
    stack[1, 101, 0:120:3] = amplitude * (1 + np.arange(40) / 1000)
    return stack, ()


@pytest.mark.parametrize("target_dtype", [pytest.param(int, id="classes"), pytest.param(float, id="values")])
@pytest.mark.parametrize("kind", ["only_categorical", "single_category", "dyke", "spikes"])
def test_fit_degenerate_predictors_honours_samples(kind, target_dtype):
    stack, categorical_indices = make_degenerate_stack(kind)
    anomaly_cells = [(101, column) for column in range(0, 120, 3)]
    cells = np.unique([*sample_random_cells(0, stack, 60), *anomaly_cells], axis=0)
    target = np.where(cells[:, 0] == 101, 2, cells[:, 1] // 120).astype(target_dtype)
    training_set = make_training_set(stack, cells, target, categorical_indices=categorical_indices)
    outputs = fit_exact(training_set, trees=4).predict(training_set.features, training_set.cells)
    actual = outputs[:, 0] if training_set.is_regression else outputs @ np.arange(3)
    np.testing.assert_allclose(actual, training_set.target, atol=1e-6)
