"""The assessment that `predict` makes of its own map, in the metadata, the sample layer and the report."""

import subprocess
import sys

import numpy as np
import pytest
from field_area import read_run_json
from rasters import read_raster
from samples import read_features
from validation_cases import (
    BAND_NAMES,
    PREDICTOR_STACK,
    PRINTABLE_BAND_NAMES,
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
)

from exactforest.cli import main

CELLS_PER_HECTARE = 100
FIRST_PREDICTOR_VALUES = get_cell_values(PREDICTOR_STACK[0], SAMPLE_CELLS)
MISLABELLED_INDEX = FIRST_PREDICTOR_VALUES.argmin()  # The sample that is farthest inside the class 花岗岩.

REPORT_IMPORT_SCRIPT = """
import sys
from exactforest.cli import main

assert main(sys.argv[1:]) == 0
assert "matplotlib" not in sys.modules
assert "jinja2" not in sys.modules

assert main([*sys.argv[1:], "--report", "--overwrite"]) == 0
assert "matplotlib.pyplot" not in sys.modules
"""


def run_predict(directory, *arguments, cells=SAMPLE_CELLS, **sample_options):
    """Run `predict`, assert that it succeeds, and return its run directory."""
    assert main(prepare_command("predict", directory, *arguments, cells=cells, **sample_options)) == 0
    return directory / "out"


def make_labels_with_error():
    labels = get_cell_values(TRUE_LABELS, SAMPLE_CELLS)
    labels[MISLABELLED_INDEX] = "Gneiss"
    return labels


@pytest.fixture(scope="module")
def mislabelled_run(tmp_path_factory):
    directory = tmp_path_factory.mktemp("mislabelled")
    return run_predict(directory, "--report", "--realisation-bands", labels=make_labels_with_error())


@pytest.fixture(scope="module")
def report_page(mislabelled_run):
    return ReportPage(mislabelled_run / "report.html")


def test_predict_estimated_accuracy_matches_true_accuracy(mislabelled_run):
    expected = np.mean(read_label_image(mislabelled_run) == TRUE_LABELS)
    assert read_run_json(mislabelled_run)["estimated_accuracy"] == pytest.approx(expected, abs=0.08)


def test_predict_held_out_accuracy_exceeds_baselines(mislabelled_run):
    scores = read_run_json(mislabelled_run)["held_out"]
    assert scores["commonest_class_accuracy"] < scores["nearest_sample_accuracy"] < scores["accuracy"]


def test_predict_mislabelled_sample_ranks_first_and_stays_binding(mislabelled_run):
    features = read_features(mislabelled_run / "samples.gpkg")
    top_suspect = min(features, key=lambda feature: feature["suspect_rank"])
    expected = {"suspect_rank": 1, "class": "Gneiss", "expected_class": "花岗岩", "status": "binding"}
    assert {name: top_suspect[name] for name in expected} == expected
    assert top_suspect["held_out_probability"] < 0.1


def test_predict_single_group_has_no_estimate(tmp_path):
    holes = ["one hole"] * len(TRAINING_CELLS)
    run_directory = run_predict(tmp_path, "--report", "--group-field", "hole", cells=TRAINING_CELLS, hole=holes)
    assert read_run_json(run_directory)["estimated_accuracy"] is None
    assert "accuracy of this map is unknown" in ReportPage(run_directory / "report.html").text


def test_predict_rare_class_reports_baseline_and_worst_recall(tmp_path, capsys):
    labels = np.where(np.arange(len(SAMPLE_CELLS)) % 20 == 0, "anomaly", "barren")
    run_directory = run_predict(tmp_path, "--report", "--trees", 8, labels=labels)
    anomalies = [feature for feature in read_features(run_directory / "samples.gpkg") if feature["class"] == "anomaly"]
    recall = np.mean([feature["expected_class"] == "anomaly" for feature in anomalies])

    console_output = "".join(capsys.readouterr())
    assert "commonest class scores 95%" in console_output
    assert f"worst recall is {recall:.0%}, of anomaly" in console_output
    assert "this alone predicts" not in console_output

    text_without_spaces = "".join(ReportPage(run_directory / "report.html").text.split())
    assert "95%Guessingthecommonestclass" in text_without_spaces
    assert f"{recall:.0%}Worstrecall:anomaly" in text_without_spaces


def test_predict_leaking_predictor_is_named_in_warning(tmp_path):
    run_directory = run_predict(tmp_path, "--method", "knn", labels=FIRST_PREDICTOR_VALUES > 0)
    (leakage_warning,) = (warning for warning in read_run_json(run_directory)["warnings"] if "alone" in warning)
    assert BAND_NAMES[0] in leakage_warning
    assert BAND_NAMES[1] not in leakage_warning


def test_predict_report_is_self_contained(report_page):
    assert_self_contained(report_page)


def test_predict_report_escapes_names(report_page):
    assert_names_are_escaped(report_page)


def test_predict_report_figures_show_band_names_verbatim(report_page):
    for band_name in PRINTABLE_BAND_NAMES:
        assert band_name in report_page.figure_text


def test_predict_report_areas_match_rasters(mislabelled_run, report_page):
    class_rows = read_csv_rows(mislabelled_run / "classes.csv")
    class_code = next(int(row["code"]) for row in class_rows if row["class"] == "Gneiss")
    predicted_cell_count = np.sum(read_raster(mislabelled_run / "prediction.tif") == class_code)
    realised_cell_counts = np.sum(read_raster(mislabelled_run / "realisations.tif") == class_code, axis=(1, 2))
    expected_percentiles = np.percentile(realised_cell_counts, (10, 50, 90)) / CELLS_PER_HECTARE

    table_row = next(row for row in report_page.table_rows if row[:1] == ["Gneiss"])
    actual_area, *actual_percentiles = map(float, table_row[2:])
    assert actual_area == pytest.approx(predicted_cell_count / CELLS_PER_HECTARE, abs=0.001)
    assert actual_percentiles == pytest.approx(expected_percentiles, abs=0.2)  # 0.2 ha is 1% of the map.


def test_predict_report_names_layer_and_station_of_suspect(tmp_path):
    stations = [f"JB-{index:03}" for index in range(len(SAMPLE_CELLS))]
    run_directory = run_predict(tmp_path, "--report", "--trees", 8, labels=make_labels_with_error(), station=stations)
    table_rows = ReportPage(run_directory / "report.html").table_rows
    (suspect_row,) = (row for row in table_rows if stations[MISLABELLED_INDEX] in "".join(row))
    rank, source, *_ = suspect_row
    assert rank == "1"
    assert "train" in source


def test_predict_report_published_method_has_paper_figures(tmp_path):
    arguments = ["--report", "--method", "exact-published", "--trees", 150, "--realisations", 10]
    run_directory = run_predict(tmp_path, *arguments, cells=SAMPLE_CELLS[:24])
    text = ReportPage(run_directory / "report.html").text.lower()
    assert "signed distance" in text
    assert "principal comp" in text
    assert "estimated accuracy" in text


def test_predict_report_many_classes_lists_confusions(tmp_path):
    labels = [f"unit {row // 8}-{column // 8}" for row, column in SAMPLE_CELLS]
    run_directory = run_predict(tmp_path, "--report", "--method", "knn", labels=labels)
    text = ReportPage(run_directory / "report.html").text
    assert "Commonest confusions" in text
    assert "Confusion matrix" not in text
    assert "too small to test" in text


def test_predict_imports_report_libraries_lazily(tmp_path):
    arguments = prepare_command("predict", tmp_path, cells=SAMPLE_CELLS[:20])
    process = subprocess.run([sys.executable, "-c", REPORT_IMPORT_SCRIPT, *arguments], check=False)
    assert process.returncode == 0
