"""The `validate` command: scores, folds, test layers and the comparison report."""

import io
from contextlib import redirect_stderr
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import make_box_wkt, read_features, write_vector
from sklearn.metrics import rand_score
from validation_cases import (
    CLASS_NAMES,
    SAMPLE_CELLS,
    TRAINING_CELLS,
    TRUE_LABELS,
    ReportPage,
    assert_names_are_escaped,
    assert_self_contained,
    get_cell_values,
    prepare_command,
    read_csv_rows,
    read_label_image,
    write_samples,
)

from exactforest.cli import main

FOLD_TYPES = ["matched", "random", "blocks"]


def run_validate(directory, *arguments, **sample_options):
    """Run `validate`, assert that it succeeds, and return its output directory."""
    assert main(prepare_command("validate", directory, *arguments, **sample_options)) == 0
    return directory / "out"


def read_scores(output_directory):
    return {row["method"]: row for row in read_csv_rows(output_directory / "validation.csv")}


def read_held_out_labels(output_directory, method):
    """Return the observed labels, and the labels that `method` predicted for them."""
    features = read_features(output_directory / "validation_samples.gpkg")
    observed = np.array([feature["class"] for feature in features])
    predicted = np.array([feature[f"expected_{method}"] for feature in features])
    return observed, predicted


@pytest.fixture(scope="module")
def comparison_directory(tmp_path_factory):
    """A comparison in which knn is listed twice, and fisher fails because it has no target class."""
    methods = ["fisher", "knn", "exact", "knn"]
    return run_validate(tmp_path_factory.mktemp("comparison"), "--methods", *methods, "--fold-count", 3)


def test_validate_score_table_layout(comparison_directory):
    scores = read_scores(comparison_directory)
    assert list(scores) == ["knn", "exact", "fisher", "nearest-sample", "commonest-class"]
    assert list(scores["exact"])[:4] == ["method", "accuracy", "rand_index", "brier"]


def test_validate_sample_layer_numbers_folds_from_one(comparison_directory):
    features = read_features(comparison_directory / "validation_samples.gpkg")
    assert {feature["fold"] for feature in features} == {1, 2, 3}


@pytest.mark.parametrize("method", ["exact", "knn"])
def test_validate_scores_match_sample_layer(comparison_directory, method):
    observed, predicted = read_held_out_labels(comparison_directory, method)
    scores = read_scores(comparison_directory)[method]
    assert float(scores["accuracy"]) == pytest.approx(np.mean(observed == predicted), abs=1e-4)
    assert float(scores["rand_index"]) == pytest.approx(rand_score(observed, predicted), abs=1e-4)


@pytest.mark.parametrize("method", ["exact", "knn"])
def test_validate_accuracy_exceeds_majority_baseline(comparison_directory, method):
    scores = read_scores(comparison_directory)
    assert float(scores["commonest-class"]["accuracy"]) + 0.2 < float(scores[method]["accuracy"]) < 1


@pytest.mark.parametrize("method", ["exact", "knn"])
def test_validate_confusion_diagonal_matches_sample_layer(comparison_directory, method):
    observed, predicted = read_held_out_labels(comparison_directory, method)
    rows = read_csv_rows(comparison_directory / "validation_confusion.csv")
    diagonal_rows = [row for row in rows if row["method"] == method and row["observed"] == row["predicted"]]
    assert sum(int(row["samples"]) for row in diagonal_rows) == np.sum(observed == predicted)


def test_validate_failed_method_is_reported(comparison_directory):
    scores = read_scores(comparison_directory)["fisher"]
    assert scores["accuracy"] == ""
    assert "Target class" in scores["note"]
    assert "fisher: Could not run" in ReportPage(comparison_directory / "validation.html").text


def test_validate_report_is_self_contained(comparison_directory):
    assert_self_contained(ReportPage(comparison_directory / "validation.html"))


def test_validate_report_escapes_names(comparison_directory):
    assert_names_are_escaped(ReportPage(comparison_directory / "validation.html"))


def test_validate_one_vs_rest_method_is_not_ranked(tmp_path):
    output_directory = run_validate(tmp_path, "--methods", "fisher", "knn", "--target-class", "Gneiss")
    scores = read_scores(output_directory)["fisher"]
    assert "not comparable" in scores["note"]
    assert float(scores["accuracy"]) > 0.8
    assert "Difference from" not in ReportPage(output_directory / "validation.html").text


def test_validate_random_labels_score_near_chance(tmp_path):
    labels = np.random.default_rng(0).choice(CLASS_NAMES, len(SAMPLE_CELLS))
    output_directory = run_validate(
        tmp_path, "--methods", "exact", "--fold-count", 2, cells=SAMPLE_CELLS, labels=labels
    )
    assert float(read_scores(output_directory)["exact"]["accuracy"]) < 0.45


@pytest.mark.parametrize("fold_type", FOLD_TYPES)
def test_validate_group_stays_in_one_fold(tmp_path, fold_type):
    holes = [f"hole {row // 8}-{column // 8}" for row, column in TRAINING_CELLS]
    output_directory = run_validate(
        tmp_path, "--methods", "knn", "--folds", fold_type, "--group-field", "hole", hole=holes
    )
    features = read_features(output_directory / "validation_samples.gpkg")
    assert len({(feature["hole"], feature["fold"]) for feature in features}) == len(set(holes))


def test_validate_point_samples_give_no_prior_map_warning(tmp_path, capsys):
    run_validate(tmp_path, "--methods", "knn")
    assert "agreement with those" not in capsys.readouterr().err


def test_validate_prior_map_polygons_warn(tmp_path, capsys):
    polygons = [make_box_wkt(0, left, 40, left + 10) for left in range(0, 50, 10)]
    prior_map = write_vector(tmp_path / "prior_map.gpkg", polygons, {"rock": CLASS_NAMES[[0, 1, 2, 0, 1]]})
    run_validate(tmp_path, "--methods", "knn", "--more-samples", prior_map.path)
    assert "agreement with those" in capsys.readouterr().err


def test_validate_overwrite_replaces_previous_scores(tmp_path):
    run_validate(tmp_path, "--methods", "knn")
    scores = read_scores(run_validate(tmp_path, "--methods", "cart", "--overwrite"))
    assert "cart" in scores
    assert "knn" not in scores


class HoldoutCase(NamedTuple):
    directory: Path
    labels: np.ndarray
    stderr: str


@pytest.fixture(scope="module")
def holdout_case(tmp_path_factory):
    """A validation on a test layer.

    The first 10 test samples are in training cells, and the last 2 have a class that is absent from the training set.
    """
    directory = tmp_path_factory.mktemp("holdout")
    test_cells = SAMPLE_CELLS[110:]
    labels = get_cell_values(TRUE_LABELS, test_cells)
    labels[-2:] = "Basalt"
    test_path = write_samples(directory / "test.csv", test_cells, labels)
    with redirect_stderr(io.StringIO()) as stderr:
        run_validate(directory, "--methods", "exact", "--test-samples", test_path)
    return HoldoutCase(directory, labels, stderr.getvalue())


def test_validate_test_layer_skips_training_cells(holdout_case):
    assert "not scored: 10" in holdout_case.stderr


def test_validate_test_layer_scores_predicted_map(holdout_case):
    # Both commands write to the same directory, and must preserve each other's outputs.
    assert main(prepare_command("predict", holdout_case.directory)) == 0
    output_directory = holdout_case.directory / "out"
    predicted = get_cell_values(read_label_image(output_directory), SAMPLE_CELLS[120:])
    expected = np.mean(predicted == holdout_case.labels[10:])
    assert float(read_scores(output_directory)["exact"]["accuracy"]) == pytest.approx(expected, abs=1e-4)


def test_validate_test_layer_unseen_class_has_zero_recall(holdout_case):
    rows = read_csv_rows(holdout_case.directory / "out" / "validation_classes.csv")
    (basalt_row,) = (row for row in rows if row["class"] == "Basalt")
    expected = {"samples": "2", "recall": "0.0", "precision": "", "too_small": "1"}
    assert {name: basalt_row[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        pytest.param(["--methods", "fisher"], "Target class", id="all_methods_fail"),
        pytest.param(["--test-samples", "train.csv"], "separate test layer", id="test_layer_is_training_layer"),
        pytest.param(
            ["--test-samples", "train.csv", "--folds", "random"], "take the place of folds", id="test_layer_with_folds"
        ),
        pytest.param(
            ["--test-samples", "out/validation.csv", "--overwrite"], "is an input too", id="test_layer_is_output"
        ),
        pytest.param(["--block-size", "100"], "only to block folds", id="block_size_without_blocks"),
        pytest.param(["--folds", "blocks", "--block-size", "1e9"], "one group or block", id="single_block"),
        pytest.param(["--methods", "knn", "--trees", "10"], "applies only to", id="option_of_other_method"),
    ],
)
def test_validate_invalid_options_fail_without_output(tmp_path, monkeypatch, capsys, arguments, expected_message):
    monkeypatch.chdir(tmp_path)
    assert main(prepare_command("validate", tmp_path, *arguments)) == 1
    assert expected_message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@settings(max_examples=6)
@given(sample_count=st.integers(2, 14), class_count=st.integers(2, 4), fold_type=st.sampled_from(FOLD_TYPES))
def test_validate_few_samples_gives_score_or_note(tmp_path_factory, sample_count, class_count, fold_type):
    methods = ["exact", "svm", "regression-kriging", "cart", "fisher", "knn"]
    arguments = ["--methods", *methods, "--folds", fold_type, "--fold-count", 2]
    labels = np.arange(sample_count) % class_count
    output_directory = run_validate(
        tmp_path_factory.mktemp("few_samples"), *arguments, cells=SAMPLE_CELLS[:sample_count], labels=labels
    )
    for scores in read_scores(output_directory).values():
        assert scores["note"] or 0 <= float(scores["brier"]) <= 2
