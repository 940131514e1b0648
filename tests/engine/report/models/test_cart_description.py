"""The written rules and the raster calculator expression of CART, which must both reproduce its map."""

import re
from pathlib import Path

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells
from datasets import fit_with_options
from rasters import compute_cell_centres, read_raster, write_raster
from samples import write_sample_csv

from exactforest.cli import main
from exactforest.engine.report.models.description import describe_model

RULE_OPERATORS = {"≤": np.less_equal, ">": np.greater, "is": np.equal, "is not": np.not_equal}
CLASSIFICATION_ARGUMENTS = ["predict", "--class-field", "rock"]
REGRESSION_ARGUMENTS = ["predict-values", "--value-field", "grade"]


def evaluate_rule(rule, features):
    """Return whether each row of `features` meets all the conditions in the text of `rule`."""
    conditions = re.findall(r"p(\d) (≤|>|is not|is) (\S+)", rule)
    conditions += [(predictor, ">", value) for value, predictor in re.findall(r"(\S+) < p(\d)", rule)]
    is_satisfied = [
        RULE_OPERATORS[operator](features[:, int(predictor)], np.float32(value))
        for predictor, operator, value in conditions
    ]
    return np.all(is_satisfied, axis=0)


def write_inputs(directory):
    """Write predictors with awkward names, tiny values and 40 NoData cells. Return their paths and the samples'."""
    stack = make_random_fields(seed=4, count=4, shape=(50, 60)).round(1)
    stack[1] *= 1e-8
    cover = (10 * np.round(stack[3]) + 40).astype(np.uint8)
    log_grade = stack[0] + 1e8 * stack[1] + (cover == 40)
    stack[2, 10:14, 20:30] = -9999
    rasters = [
        write_raster(directory / "磁 survey (2).tif", stack[:3], nodata=-9999, band_names=["mag", "grav", "dem"]),
        write_raster(directory / "land cover's.tif", cover),
    ]
    cells = sample_random_cells(0, stack, 400)
    sampled_log_grade = log_grade[cells[:, 0], cells[:, 1]]
    columns = {"rock": np.digitize(sampled_log_grade, [0, 1]), "grade": np.exp(sampled_log_grade)}
    samples = write_sample_csv(directory / "points.csv", compute_cell_centres(cells), columns)
    return [raster.path for raster in rasters], samples.path


def run_raster_calculator(expression, raster_paths, output_path):
    from qgis.analysis import QgsRasterCalculator, QgsRasterCalculatorEntry
    from qgis.core import QgsCoordinateTransformContext, QgsRasterLayer

    layers = [QgsRasterLayer(path, Path(path).stem) for path in raster_paths]
    entries = []
    for layer in layers:
        for band_number in range(1, layer.bandCount() + 1):
            entry = QgsRasterCalculatorEntry()
            entry.ref = f"{layer.name()}@{band_number}"
            entry.raster = layer
            entry.bandNumber = band_number
            entries.append(entry)
    grid_layer = layers[0]
    calculator = QgsRasterCalculator(
        expression,
        str(output_path),
        "GTiff",
        grid_layer.extent(),
        grid_layer.crs(),
        grid_layer.width(),
        grid_layer.height(),
        entries,
        QgsCoordinateTransformContext(),
    )
    assert calculator.processCalculation() == QgsRasterCalculator.Result.Success, calculator.lastError()
    return read_raster(str(output_path))


@pytest.mark.parametrize("binning", ["none", "equal-width", "equal-frequency", "mdlp"])
def test_cart_rules_reproduce_prediction(binning):
    stack = make_random_fields(seed=4, count=3, shape=(40, 40))
    stack[2] = np.round(stack[2])
    class_map = np.digitize(stack[0] + stack[1] + (stack[2] == 0), [0, 1])
    sample_cells = sample_random_cells(0, stack, 300)
    target = class_map[sample_cells[:, 0], sample_cells[:, 1]]
    training_set = make_training_set(stack, sample_cells, target, categorical_indices=[2])
    model = fit_with_options("cart", training_set, binning=binning)
    features = stack.reshape(3, -1).T

    match_counts = np.zeros(len(features), dtype=int)
    rule_classes = np.zeros(len(features), dtype=int)
    for rule in describe_model(model).files["rules.txt"].decode().splitlines():
        is_match = evaluate_rule(rule, features)
        match_counts += is_match
        rule_classes[is_match] = int(re.search(r"THEN c(\d)", rule)[1])

    np.testing.assert_array_equal(match_counts, 1)
    assert np.mean(rule_classes == class_map.ravel()) > 0.7, "The tree is too trivial to test the rules."
    expected = model.predict(features, np.argwhere(np.ones(class_map.shape))).argmax(axis=1)
    np.testing.assert_array_equal(rule_classes, expected)


@pytest.mark.parametrize(
    ("arguments", "map_name", "has_splits"),
    [
        pytest.param([*CLASSIFICATION_ARGUMENTS, "--unpruned"], "prediction.tif", True, id="unpruned"),
        pytest.param(
            [*CLASSIFICATION_ARGUMENTS, "--binning", "equal-frequency"],
            "prediction.tif",
            True,
            id="thresholds_equal_cell_values",
        ),
        pytest.param([*CLASSIFICATION_ARGUMENTS, "--tree-leaf-size", "1000"], "prediction.tif", False, id="one_rule"),
        pytest.param([*REGRESSION_ARGUMENTS, "--log"], "mean.tif", True, id="regression"),
    ],
)
def test_cart_expression_reproduces_map_in_qgis(tmp_path, qgis_app, arguments, map_name, has_splits):
    raster_paths, sample_path = write_inputs(tmp_path)
    input_arguments = ["--predictors", *raster_paths, "--samples", sample_path, "--categorical", "land cover's"]
    assert main([*arguments, *input_arguments, "--method", "cart", "--out", str(tmp_path)]) == 0
    expression = (tmp_path / "expression.txt").read_text(encoding="utf-8")
    expected = read_raster(tmp_path / map_name)

    actual = run_raster_calculator(expression, raster_paths, tmp_path / "calculated.tif")

    assert np.isnan(expected).sum() == 40
    assert ('@1" = 40' in expression) == has_splits  # Every tree with splits tests the categorical predictor.
    np.testing.assert_allclose(actual, expected, rtol=1e-6)
