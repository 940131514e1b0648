"""`predict` with a previous run whose model is reused: the new map, the blind test and the change outputs."""

import shutil
from collections import Counter

import numpy as np
import pytest
from field_area import SyntheticSurvey, read_predicted_labels, read_run_json
from rasters import UTM_CRS, get_crs_wkt, read_raster
from samples import read_features, write_vector
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from update_cases import (
    BASE_SAMPLES,
    UPDATE_SAMPLES,
    assign_other_label,
    edit_run_json,
    honours_samples,
    is_full_fit,
    predict_base_run,
    read_blind_test,
    read_class_colours,
    read_class_names,
    read_probabilities,
    read_sample_predictions,
)

from exactforest.engine.io.tables.spreadsheet import read_csv
from exactforest.engine.runtime.errors import UserError

NEW_SAMPLES = slice(60, 80)
CELL_AREA_M2 = 100


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("update"))


@pytest.fixture(scope="module")
def base_run(survey):
    return predict_base_run(survey)


@pytest.fixture(scope="module")
def updated_run(survey, base_run):
    run_directory, _ = survey.predict("updated", UPDATE_SAMPLES, previous=base_run)
    return run_directory


def test_update_honours_new_samples(survey, base_run, updated_run):
    assert honours_samples(survey, updated_run, UPDATE_SAMPLES)
    assert not honours_samples(survey, base_run, UPDATE_SAMPLES)


def test_update_keeps_hyperparameters(base_run, updated_run):
    assert not is_full_fit(updated_run)
    assert read_run_json(updated_run)["choice"] == read_run_json(base_run)["choice"]


def test_update_without_new_samples_reproduces_map(survey, base_run, tmp_path):
    run_directory, _ = survey.predict(tmp_path / "run", BASE_SAMPLES, previous=base_run)
    np.testing.assert_array_equal(read_probabilities(run_directory), read_probabilities(base_run))
    assert read_blind_test(run_directory) == {"samples": 0}


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"method": "exact", "trees": 8}, id="exact"),
        pytest.param({"method": "exact-published", "trees": 150, "realisations": 10}, id="published_forest"),
        pytest.param(
            {"method": "exact-published", "trees": 100, "realisations": 10, "ensemble": "boosted"},
            id="published_boosted",
        ),
    ],
)
def test_update_fits_no_tree(survey, tmp_path, monkeypatch, options):
    previous_run, _ = survey.predict(tmp_path / "previous", slice(20), **options)
    for tree_class in (DecisionTreeClassifier, DecisionTreeRegressor):
        monkeypatch.setattr(tree_class, "fit", lambda *_, **__: pytest.fail("The update fitted a decision tree."))
    run_directory, _ = survey.predict(tmp_path / "run", slice(24), previous=previous_run, method=options["method"])
    assert not is_full_fit(run_directory)
    assert honours_samples(survey, run_directory, slice(24))


def test_update_equivalent_crs_wkt_reuses_model(survey, base_run, tmp_path):
    # The WKT that GDAL reports for one file varies between versions, and even between processes.
    previous_run = shutil.copytree(base_run, tmp_path / "previous")
    stored_grid = read_run_json(previous_run)["grid"]
    equivalent_grid = stored_grid | {"crs": get_crs_wkt(UTM_CRS)}
    assert equivalent_grid != stored_grid
    edit_run_json(previous_run, grid=equivalent_grid)

    run_directory, _ = survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=previous_run)
    assert not is_full_fit(run_directory)
    assert read_blind_test(run_directory)["samples"] == 20


def test_update_in_place_without_overwrite_raises(survey, updated_run, tmp_path):
    run_directory = shutil.copytree(updated_run, tmp_path / "run")
    with pytest.raises(UserError, match="--overwrite"):
        survey.predict(run_directory, slice(100), previous=run_directory)


def test_update_chain_in_place_matches_single_update(survey, base_run, updated_run, tmp_path):
    chained_run = shutil.copytree(updated_run, tmp_path / "chained")
    for sample_count in (90, 100):
        survey.predict(chained_run, slice(sample_count), previous=chained_run, overwrite=True)
    direct_run, _ = survey.predict(tmp_path / "direct", slice(100), previous=base_run)
    np.testing.assert_array_equal(read_probabilities(chained_run), read_probabilities(direct_run))
    assert read_blind_test(chained_run)["samples"] == 10


def test_blind_test_counts_correct_new_samples(survey, base_run, updated_run):
    is_correct = read_sample_predictions(survey, base_run, NEW_SAMPLES) == survey.sample_labels[NEW_SAMPLES]
    blind_test = read_blind_test(updated_run)
    assert blind_test["samples"] == 20
    assert blind_test["right"] == is_correct.sum()


def test_blind_test_brier_score_uses_previous_map(survey, base_run, updated_run):
    rows, columns = survey.cells[NEW_SAMPLES].T
    probabilities = read_probabilities(base_run)[:, rows, columns]
    class_names = np.array(read_class_names(base_run), object)
    one_hot_labels = class_names[:, np.newaxis] == survey.sample_labels[NEW_SAMPLES]
    expected = ((probabilities - one_hot_labels) ** 2).sum(axis=0).mean()
    assert read_blind_test(updated_run)["brier"] == pytest.approx(expected, abs=1e-5)


def test_blind_test_marks_new_samples_in_layer(survey, base_run, updated_run):
    features = read_features(updated_run / "samples.gpkg")
    previous_labels = read_sample_predictions(survey, base_run, NEW_SAMPLES).tolist()
    assert [feature["new"] for feature in features] == [False] * 60 + [True] * 20
    assert [feature["earlier_class"] for feature in features] == [None] * 60 + previous_labels


def test_blind_test_ignores_training_only_polygons(survey, tmp_path):
    polygons = [survey.make_box_wkt(0, 0, 48, 30), survey.make_box_wkt(0, 30, 48, 60)]
    prior_map = write_vector(tmp_path / "prior_map.gpkg", polygons, {"class": ["Granite", "砂岩"]})
    previous_run, _ = survey.predict(tmp_path / "previous", BASE_SAMPLES, more_samples=(prior_map,), trees=16)
    run_directory, log = survey.predict(
        tmp_path / "run", UPDATE_SAMPLES, more_samples=(prior_map,), previous=previous_run
    )
    assert read_blind_test(run_directory)["samples"] == 20
    assert not is_full_fit(run_directory)
    assert "removed or corrected" not in log.text


def test_change_raster_holds_new_class_of_changed_cells(base_run, updated_run):
    is_changed = read_predicted_labels(base_run) != read_predicted_labels(updated_run)
    expected = np.where(is_changed, read_raster(updated_run / "prediction.tif"), np.nan)
    np.testing.assert_array_equal(read_raster(updated_run / "change.tif"), expected)
    assert read_run_json(updated_run)["update"]["changed_cells"] == is_changed.sum() > 0


def test_change_table_holds_area_of_each_transition(base_run, updated_run):
    previous_labels = read_predicted_labels(base_run)
    updated_labels = read_predicted_labels(updated_run)
    is_changed = previous_labels != updated_labels
    cell_counts = Counter(zip(previous_labels[is_changed], updated_labels[is_changed], strict=True))
    expected = {transition: CELL_AREA_M2 * cell_count for transition, cell_count in cell_counts.items()}
    rows = read_csv(updated_run / "changes.csv")
    actual = {(row["earlier_class"], row["class"]): float(row["area_m2"]) for row in rows}
    assert actual == expected


def test_update_removed_and_relabelled_samples_are_not_new(survey, base_run, tmp_path):
    labels = assign_other_label(survey.sample_labels, 5)
    selection = slice(2, 80)
    run_directory, log = survey.predict(tmp_path / "run", selection, labels, previous=base_run)
    assert "is refitted: 3." in log.text
    assert honours_samples(survey, run_directory, selection, labels)
    assert read_blind_test(run_directory)["samples"] == 20


@pytest.fixture(scope="module")
def mislabelled_run(survey):
    """A run of 100 samples, of which those in the first 12 columns have the spurious class Aplite."""
    labels = survey.sample_labels.copy()
    labels[np.flatnonzero(survey.cells[:100, 1] < 12)] = "Aplite"
    run_directory, _ = survey.predict("mislabelled", slice(100), labels, trees=16)
    return run_directory


@pytest.mark.parametrize("min_column", [pytest.param(12, id="removed"), pytest.param(0, id="relabelled")])
def test_update_withdrawn_class_loses_probability(survey, mislabelled_run, tmp_path, min_column):
    sample_indices = np.flatnonzero(survey.cells[:100, 1] >= min_column)
    run_directory, _ = survey.predict(tmp_path / "run", sample_indices, previous=mislabelled_run)
    band_index = read_class_names(mislabelled_run).index("Aplite")
    assert not is_full_fit(run_directory)
    assert read_probabilities(mislabelled_run)[band_index, :, :10].mean() > 0.8
    assert read_probabilities(run_directory)[band_index, :, :10].mean() < 0.01


def test_update_class_table_overrides_only_listed_colours(survey, base_run, tmp_path):
    class_table = tmp_path / "table.csv"
    class_table.write_text("name,colour\nGranite,#123456\n")
    run_directory, _ = survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=base_run, class_table=class_table)
    expected = dict(read_class_colours(base_run)) | {"Granite": "#123456"}
    assert read_class_colours(run_directory) == list(expected.items())


@pytest.fixture(scope="module")
def grades(survey):
    rows, columns = survey.cells.T
    return np.exp(survey.predictor_stack[0, rows, columns]).round(3)


@pytest.fixture(scope="module")
def tercile_run(survey, grades):
    run_directory, _ = survey.predict("terciles", BASE_SAMPLES, grades, quantile_classes=3, trees=8)
    return run_directory


def test_update_same_quantile_count_keeps_breaks(survey, grades, tercile_run, tmp_path):
    run_directory, _ = survey.predict(
        tmp_path / "run", UPDATE_SAMPLES, grades, quantile_classes=3, previous=tercile_run
    )
    expected = set(read_sample_predictions(survey, tercile_run, UPDATE_SAMPLES))
    assert set(read_sample_predictions(survey, run_directory, UPDATE_SAMPLES)) == expected


def test_update_other_quantile_count_recomputes_breaks(survey, grades, tercile_run, tmp_path):
    run_directory, _ = survey.predict(
        tmp_path / "run", UPDATE_SAMPLES, grades, quantile_classes=4, previous=tercile_run
    )
    sample_counts = Counter(read_sample_predictions(survey, run_directory, UPDATE_SAMPLES))
    assert list(sample_counts.values()) == [20] * 4
    assert set(read_class_names(run_directory)) >= sample_counts.keys()
