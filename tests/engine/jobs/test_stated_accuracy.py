"""The accuracy that a run states beside its baselines: with an old map, and for a model without skill."""

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from field_area import read_run_json
from rasters import write_raster
from samples import make_box_wkt, write_vector
from validation_cases import ReportPage, read_csv_rows, read_label_image, write_samples

from exactforest import api
from exactforest.engine.report.run_summary import format_accuracy

SHAPE = (60, 60)
NOISE = make_random_fields(0, 2, SHAPE)
CLASS_NAMES = np.array(["Basalt", "Gneiss", "Granite", "Shale"])
TRUE_LABELS = CLASS_NAMES[make_random_fields(1, 4, SHAPE, smoothing_sigma=3).argmax(axis=0)]
CELLS = sample_random_cells(0, NOISE, 100)
LABELS = TRUE_LABELS[*CELLS.T]


def write_inputs(directory, labels=LABELS):
    return {
        "predictors": write_raster(directory / "stack.tif", NOISE).path,
        "samples": write_samples(directory / "samples.csv", CELLS, labels),
        "threads": 1,
    }


def write_label_polygons(path, label_image):
    boxes = [make_box_wkt(row, column, row + 1, column + 1) for row, column in np.ndindex(SHAPE)]
    write_vector(path, boxes, {"rock": label_image.ravel()})
    return path


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs")) | {"class_field": "rock", "trees": 16}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, options):
    return api.predict(**options, out=tmp_path_factory.mktemp("first") / "out")


@pytest.fixture(scope="module")
def own_map(tmp_path_factory, first_run):
    polygons = api.polygons(run=first_run, out=tmp_path_factory.mktemp("polygons") / "map.gpkg")
    return f"{polygons.out}|layername=units"


@pytest.fixture(scope="module")
def dependent_run(tmp_path_factory, options, own_map):
    return api.predict(**options, old_map=own_map, report=True, out=tmp_path_factory.mktemp("dependent") / "out")


def test_predict_old_map_from_same_samples_estimates_true_accuracy(dependent_run):
    expected = np.mean(read_label_image(dependent_run.out) == TRUE_LABELS)
    assert dependent_run.estimated_accuracy == pytest.approx(expected, abs=0.12)


def test_predict_old_map_from_same_samples_keeps_probabilities_calibrated(dependent_run):
    expected = np.mean(read_label_image(dependent_run.out) == TRUE_LABELS)
    assert dependent_run.read("probabilities").max(axis=0).mean() == pytest.approx(expected, abs=0.15)


def test_predict_old_map_from_same_samples_gets_no_score(dependent_run):
    record = read_run_json(dependent_run.out)
    assert "old_map_accuracy" not in record["held_out"]
    assert "measured without it" in format_accuracy(record)
    assert "measured without it" in ReportPage(dependent_run.out / "report.html").text
    assert any("Weight of the old map" in warning for warning in dependent_run.warnings)


def test_predict_old_map_from_same_samples_with_user_trust_keeps_estimate(tmp_path, options, own_map, dependent_run):
    run = api.predict(**options, old_map=own_map, old_map_trust=0.9, out=tmp_path / "out")
    assert run.record["choice"]["old_map_trust"] == 0.9
    assert run.estimated_accuracy == dependent_run.estimated_accuracy


def test_validate_old_map_from_same_samples_does_not_raise_scores(tmp_path, options, own_map, first_run):
    api.validate(**options, old_map=own_map, methods=["exact"], out=tmp_path / "out")
    accuracies = {row["method"]: float(row["accuracy"]) for row in read_csv_rows(tmp_path / "out/validation.csv")}
    assert accuracies["exact"] == pytest.approx(first_run.record["held_out"]["accuracy"], abs=0.1)
    assert "old-map" not in accuracies


def test_predict_independent_old_map_is_scored_on_same_samples(tmp_path, options):
    displaced_labels = np.roll(TRUE_LABELS, 1, axis=1)
    old_map = write_label_polygons(tmp_path / "old.gpkg", displaced_labels)
    run = api.predict(**options, old_map=old_map, report=True, out=tmp_path / "out")
    expected = np.mean(displaced_labels[*CELLS.T] == LABELS)
    assert run.record["held_out"]["old_map_accuracy"] == pytest.approx(expected)
    assert run.record["choice"]["old_map_trust"] > 0.5
    assert f"The old map alone scores {expected:.0%}." in format_accuracy(run.record)
    assert f"{expected:.0%}Theoldmapalone" in "".join(ReportPage(run.out / "report.html").text.split())


def test_predict_with_skill_states_held_out_accuracy_beside_baselines(first_run):
    scores = first_run.record["held_out"]
    expected = f"scores {scores['accuracy']:.0%}, guessing the commonest class scores"
    assert format_accuracy(first_run.record).startswith("Estimated accuracy")
    assert expected in format_accuracy(first_run.record)


@pytest.mark.parametrize("probabilities", [(0.25, 0.25, 0.25, 0.25), (0.94, 0.06, 0, 0)], ids=["balanced", "rare"])
def test_predict_random_labels_states_no_skill_first(tmp_path, probabilities):
    labels = np.random.default_rng(0).choice(CLASS_NAMES, len(CELLS), p=probabilities)
    run = api.predict(**write_inputs(tmp_path, labels), class_field="rock", trees=16, out=tmp_path / "out")
    assert format_accuracy(run.record).startswith("The model shows no skill")
    assert format_accuracy(run.record) in run.warnings
    assert run.estimated_accuracy <= run.record["held_out"]["accuracy"]


def test_predict_values_random_values_states_no_skill_first(tmp_path):
    inputs = write_inputs(tmp_path, np.random.default_rng(0).normal(size=len(CELLS)))
    run = api.predict_values(**inputs, value_field="rock", trees=16, report=True, out=tmp_path / "out")
    assert format_accuracy(run.record).startswith("The model shows no skill")
    page_text = ReportPage(run.out / "report.html").text
    assert page_text.index("shows no skill") < page_text.index("Maps")


def test_predict_values_predictable_values_has_skill(tmp_path):
    inputs = write_inputs(tmp_path, NOISE[0][*CELLS.T])
    run = api.predict_values(**inputs, value_field="rock", trees=16, out=tmp_path / "out")
    assert format_accuracy(run.record).startswith("The held-out RMSE is")
