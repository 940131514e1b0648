"""Changes of inputs or options for which `predict` cannot reuse the model of the previous run."""

import numpy as np
import pytest
from field_area import SyntheticSurvey, read_run_json
from rasters import write_raster
from samples import write_vector
from update_cases import (
    UPDATE_SAMPLES,
    honours_samples,
    is_full_fit,
    predict_base_run,
    read_blind_test,
    read_class_colours,
    read_probabilities,
)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("full_fit"))


@pytest.fixture(scope="module")
def base_run(survey):
    return predict_base_run(survey)


@pytest.fixture(scope="module")
def new_class_labels(survey):
    labels = survey.sample_labels.copy()
    labels[75:80] = "Aplite"
    return labels


@pytest.fixture(scope="module")
def new_class_case(survey, base_run, new_class_labels):
    return survey.predict("new_class", UPDATE_SAMPLES, new_class_labels, previous=base_run)


def test_update_new_class_warns_of_full_fit(new_class_case):
    _, log = new_class_case
    assert any("Aplite" in warning and "full fit" in warning for warning in log.warnings)


def test_update_new_class_gets_next_code(base_run, new_class_case):
    run_directory, _ = new_class_case
    class_colours = read_class_colours(run_directory)
    fourth_class_name, _ = class_colours[3]
    assert class_colours[:3] == read_class_colours(base_run)
    assert fourth_class_name == "Aplite"


def test_update_new_class_is_honoured(survey, new_class_labels, new_class_case):
    run_directory, _ = new_class_case
    assert honours_samples(survey, run_directory, UPDATE_SAMPLES, new_class_labels)


def test_blind_test_new_class_counts_as_error(new_class_case):
    run_directory, _ = new_class_case
    assert read_blind_test(run_directory)["right"] <= 15


@pytest.fixture(scope="module")
def changed_cases(survey, base_run):
    """The run directory and the log of an update, by the input that differs from `base_run`."""
    cubed_raster = write_raster(survey.directory / "cubed.tif", survey.predictor_stack**3)
    options_by_change = {
        "predictors": {"predictors": (cubed_raster,), "trees": 32},
        "cell_size": {"cell_size": 5, "trees": 32},
        "tree_count": {"trees": 16},
    }
    return {
        change: survey.predict(change, UPDATE_SAMPLES, previous=base_run, **options)
        for change, options in options_by_change.items()
    }


@pytest.fixture(scope="module")
def reused_model_run(survey, base_run):
    run_directory, _ = survey.predict("reused_model", UPDATE_SAMPLES, previous=base_run)
    return run_directory


@pytest.mark.parametrize("change", ["predictors", "cell_size", "tree_count"])
def test_update_changed_input_forces_full_fit(changed_cases, change):
    run_directory, log = changed_cases[change]
    assert is_full_fit(run_directory)
    assert any("full fit" in warning for warning in log.warnings)
    assert 0 < read_run_json(run_directory)["update"]["changed_share"] < 0.4


@pytest.mark.parametrize("change", ["predictors", "tree_count"])
def test_blind_test_same_grid_is_unaffected_by_full_fit(changed_cases, reused_model_run, change):
    run_directory, _ = changed_cases[change]
    assert read_blind_test(run_directory) == read_blind_test(reused_model_run)


def test_blind_test_other_grid_scores_most_new_samples(changed_cases):
    run_directory, _ = changed_cases["cell_size"]
    blind_test = read_blind_test(run_directory)
    # Across grids, a new sample that is adjacent to a previous one cannot be distinguished from it.
    assert 12 <= blind_test["samples"] <= 20
    assert 0 < blind_test["brier"] < 1


def test_update_smaller_extent_reuses_model(survey, base_run, tmp_path):
    # Previous samples outside the extent must not be reported as missing.
    extent = (*survey.to_map_coordinates((30, 0)), *survey.to_map_coordinates((0, 30)))
    run_directory, _ = survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=base_run, extent=extent)
    assert not is_full_fit(run_directory)


@pytest.mark.parametrize("options", [pytest.param({}, id="omitted"), pytest.param({"seed": 7}, id="repeated")])
def test_update_unchanged_seed_reuses_model(survey, base_run, tmp_path, options):
    run_directory, log = survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=base_run, **options)
    settings = read_run_json(run_directory)["settings"]
    assert settings["seed"] == 7
    assert settings["trees"] == 32
    assert not is_full_fit(run_directory)
    assert not any("Random seed" in warning for warning in log.warnings)


@pytest.fixture(scope="module")
def default_seed_case(survey, base_run):
    return survey.predict("default_seed", UPDATE_SAMPLES, previous=base_run, seed=0)


def test_update_explicit_default_seed_forces_full_fit(default_seed_case):
    run_directory, log = default_seed_case
    settings = read_run_json(run_directory)["settings"]
    assert settings["seed"] == 0
    assert settings["trees"] == 32
    assert is_full_fit(run_directory)
    assert "Random seed" in log.text


def test_update_full_fit_matches_independent_run(survey, default_seed_case, tmp_path):
    run_directory, _ = default_seed_case
    independent_run, _ = survey.predict(tmp_path / "independent", UPDATE_SAMPLES, trees=32)
    np.testing.assert_array_equal(read_probabilities(run_directory), read_probabilities(independent_run))


def test_update_explicit_default_ensemble_forces_full_fit(survey, tmp_path):
    options = {"method": "exact-published", "trees": 100, "realisations": 4}
    previous_run, _ = survey.predict(tmp_path / "previous", slice(20), ensemble="boosted", **options)
    run_directory, _ = survey.predict(tmp_path / "run", slice(24), previous=previous_run, ensemble="forest", **options)
    assert is_full_fit(run_directory)
    assert read_run_json(run_directory)["settings"]["ensemble"] == "forest"


def test_update_added_prior_map_forces_full_fit(survey, base_run, tmp_path):
    prior_map = write_vector(tmp_path / "prior_map.gpkg", [survey.make_box_wkt(0, 0, 48, 60)], {"class": ["Granite"]})
    run_directory, log = survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=base_run, more_samples=prior_map)
    assert is_full_fit(run_directory)
    assert "full fit" in log.text


@pytest.mark.parametrize(
    "options",
    [pytest.param({"training_classes": ["Granite"]}, id="roles"), pytest.param({"group_field": "x"}, id="groups")],
)
def test_update_changed_sample_option_forces_full_fit(survey, base_run, tmp_path, options):
    run_directory, log = survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=base_run, **options)
    assert is_full_fit(run_directory)
    assert "full fit" in log.text
