"""The `classify-table` command, which classifies the rows of an attribute table."""

import io
from contextlib import redirect_stderr
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from datasets import BARREN_FEATURES, ORE_FEATURES, UNLABELLED_FEATURES, make_classification_dataset
from samples import read_features, write_vector

from exactforest.cli import main
from exactforest.engine.io.tables.spreadsheet import read_csv

# The worked example of Fisher's discriminant from the lecture.
EXAMPLE_FIELDS = ["x1", "x2", "x3", "x4"]
EXAMPLE_HEADER = [*EXAMPLE_FIELDS, "kind"]
ORE_ROWS = [[*features, "A"] for features in ORE_FEATURES]
BARREN_ROWS = [[*features, "B"] for features in BARREN_FEATURES]
UNLABELLED_ROWS = [[*features, ""] for features in UNLABELLED_FEATURES]
EXAMPLE_ROWS = [*ORE_ROWS, *BARREN_ROWS, *UNLABELLED_ROWS]


class CommandOutput(NamedTuple):
    directory: Path
    rows: list[dict[str, str]]  # The content of units.csv.
    stderr: str

    def read_text(self, file_name):
        return (self.directory / file_name).read_text("utf-8")


def write_table(path, header, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in (header, *rows)), "utf-8")
    return path


def build_argv(output_directory, known_path, fields, *options):
    inputs = ["--known", known_path, "--class-field", "kind", "--fields", *fields]
    arguments = ["classify-table", *inputs, "--out", output_directory, "--overwrite", *options]
    return [str(argument) for argument in arguments]


def classify_table(output_directory, known_path, fields, *options):
    with redirect_stderr(io.StringIO()) as stderr:
        exit_code = main(build_argv(output_directory, known_path, fields, *options))
    assert exit_code == 0, stderr.getvalue()
    return CommandOutput(output_directory, read_csv(output_directory / "units.csv"), stderr.getvalue())


def get_predicted_labels(output):
    return [row["predicted"] for row in output.rows]


@pytest.fixture(scope="module", params=["decimal_point", "decimal_comma"])
def fisher_output(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("fisher")
    known_path = write_table(directory / "known.csv", EXAMPLE_HEADER, EXAMPLE_ROWS)
    if request.param == "decimal_comma":
        known_path.write_text(known_path.read_text().replace(",", ";").replace(".", ","))
    return classify_table(directory, known_path, EXAMPLE_FIELDS, "--method", "fisher")


def test_fisher_example_predicts_classes(fisher_output):
    assert get_predicted_labels(fisher_output) == list("AAAAABBBBBBA")


def test_fisher_example_scores_unlabelled_rows(fisher_output):
    unlabelled_rows = fisher_output.rows[-len(UNLABELLED_ROWS) :]
    actual = [(row["status"], round(float(row["score"]), 2)) for row in unlabelled_rows]
    assert actual == [("classed", 3.94), ("classed", 29.43)]


def test_fisher_example_reports_f_statistic(fisher_output):
    assert "F = 14.871" in fisher_output.read_text("units.html")


class PolygonCase(NamedTuple):
    output: CommandOutput
    reversed_output: CommandOutput  # With the training rows in reverse order.
    features: list[dict]  # The content of units.gpkg.
    true_labels: np.ndarray


@pytest.fixture(scope="module", params=["cart", "knn"])
def polygon_case(request, tmp_path_factory):
    """The classification of 105 polygons in a shapefile, where polygon `index` starts at x = `index`."""
    directory = tmp_path_factory.mktemp("polygons")
    training_set, grid_features, _, grid_classes = make_classification_dataset(300)
    labels = np.array(["ä", "=b", "=b"])  # By class index. A spreadsheet would take "=b" for a formula.
    samples = zip(training_set.features.tolist(), labels[training_set.target], strict=True)
    training_rows = [[*features, label] for features, label in samples]

    polygon_features = grid_features[::40]
    polygon_count = len(polygon_features)
    polygons = [f"POLYGON (({x} 0,{x} 1,{x + 1} 1,{x} 0))" for x in range(polygon_count)]
    polygons[0] = "MULTIPOLYGON (((0 0,0 1,1 1,0 0)),((0 2,0 3,1 3,0 2)))"
    # "X1" differs in case from the training table's field, and "status" is also the name of an output field.
    columns = dict(zip(["X1", "x2", "x3"], polygon_features.T, strict=True))
    columns["status"] = ["open"] * polygon_count
    unknown_layer = write_vector(directory / "unknown.shp", polygons, columns)

    def classify_polygons(rows):
        fields = ["x1", "x2", "x3"]
        known_path = write_table(directory / "known.csv", [*fields, "kind"], rows)
        return classify_table(directory, known_path, fields, "--method", request.param, "--unknown", unknown_layer.path)

    return PolygonCase(
        output=classify_polygons(training_rows),
        reversed_output=classify_polygons(training_rows[::-1]),
        features=read_features(directory / "units.gpkg"),
        true_labels=labels[grid_classes[::40]],
    )


def test_classify_table_is_invariant_to_row_order(polygon_case):
    assert polygon_case.reversed_output.rows == polygon_case.output.rows


def test_classify_polygons_keeps_geometries_in_order(polygon_case):
    geometries = [feature["geometry"] for feature in polygon_case.features]
    assert [geometry.GetEnvelope()[0] for geometry in geometries] == list(range(105))
    assert geometries[0].GetArea() == 1


def test_classify_polygons_renames_conflicting_field(polygon_case):
    assert {feature["source_status"] for feature in polygon_case.features} == {"open"}


def test_classify_polygons_is_accurate(polygon_case):
    predicted_labels = np.array([feature["predicted"] for feature in polygon_case.features])
    assert np.mean(predicted_labels == polygon_case.true_labels) > 0.8


@pytest.fixture(scope="module")
def incomplete_table(tmp_path_factory):
    rows = [
        [0, 1, 0, "A"],
        [1, 2, 0, "A"],
        [2, "", 0, "A"],
        [3, 8, 0, "B"],
        [4, 9, 0, "B"],
        [5, 30, 0, "B"],
        [6, -9999, 0, ""],
        [7, "", "", ""],
    ]
    return write_table(tmp_path_factory.mktemp("incomplete") / "known.csv", ["id", "x1", "x2", "kind"], rows)


@pytest.fixture(scope="module")
def incomplete_output(incomplete_table):
    return classify_table(incomplete_table.parent, incomplete_table, ["x1", "x2"], "--unpruned", "--tree-leaf-size", 1)


def test_incomplete_rows_get_warning_and_no_prediction(incomplete_output):
    assert [index for index, row in enumerate(incomplete_output.rows) if not row["predicted"]] == [2, 6, 7]
    assert "3 units lack a value of x1" in incomplete_output.stderr


def test_incomplete_rows_are_excluded_from_training(incomplete_output):
    assert "IF x1 ≤ 5 THEN A (2/2)" in incomplete_output.read_text("method.txt")


def test_missing_impute_uses_median(incomplete_table, tmp_path):
    options = ["--missing", "impute", "--method", "knn", "--all-neighbours"]
    *_, imputed_row, empty_row = classify_table(tmp_path, incomplete_table, ["x1", "x2"], *options).rows
    # The median of x1 is 8. After imputation, one training row of each class has that value.
    assert (imputed_row["status"], imputed_row["p_A"]) == ("imputed", "0.5")
    assert (empty_row["status"], empty_row["p_A"]) == ("incomplete", "")


def replace_first_column(rows, value):
    return [[value, *row[1:]] for row in rows]


@pytest.mark.parametrize(
    ("rows", "fields", "expected_message"),
    [
        pytest.param(ORE_ROWS, EXAMPLE_FIELDS, "fewer than two classes", id="one_class"),
        pytest.param(UNLABELLED_ROWS, EXAMPLE_FIELDS, "fewer than two classes", id="no_labels"),
        pytest.param(EXAMPLE_ROWS, ["x1", "kind"], "leave the class field out", id="class_field_as_feature"),
        pytest.param(EXAMPLE_ROWS, ["x9"], "has no field “x9”", id="missing_field"),
        pytest.param(replace_first_column(EXAMPLE_ROWS, "high"), EXAMPLE_FIELDS, "needs plain numbers", id="text"),
        pytest.param(
            replace_first_column(EXAMPLE_ROWS, ""), EXAMPLE_FIELDS, "No known unit has a value of x1", id="empty_field"
        ),
    ],
)
def test_invalid_table_fails_without_output(tmp_path, capsys, rows, fields, expected_message):
    known_path = write_table(tmp_path / "known.csv", EXAMPLE_HEADER, rows)
    assert main(build_argv(tmp_path / "out", known_path, fields)) != 0
    assert expected_message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_field_is_parsed_identically_in_both_tables(tmp_path):
    rows = [[value, "A"] for value in range(-180, -20, 10)] + [[value, "B"] for value in range(60, 220, 10)]
    known_path = write_table(tmp_path / "known.csv", ["x1", "kind"], rows)
    unknown_path = write_table(tmp_path / "unknown.csv", ["id", "x1"], [[1, -150], [2, 220], [3, 310]])
    output = classify_table(tmp_path, known_path, ["x1"], "--unknown", unknown_path)
    assert get_predicted_labels(output) == ["A", "B", "B"]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(("basalt", "granite", "shale"), id="text"),
        pytest.param(("20000001", "20000002", "20000003"), id="long_codes"),
    ],
)
def categories(request):
    return request.param


@pytest.fixture(scope="module", params=["cart", "knn"])
def categorical_output(request, categories, tmp_path_factory):
    """The output for a table in which the class is "B" for the second of `categories`, and "A" for the others."""
    directory = tmp_path_factory.mktemp("categorical")
    labels = ("A", "B", "A")
    known_rows = [[index % 7, categories[index % 3], labels[index % 3]] for index in range(60)]
    known_path = write_table(directory / "known.csv", ["x1", "host", "kind"], known_rows)
    unknown_rows = [[1, categories[2]], [1, categories[1].upper()], [1, "tuff"]]
    unknown_path = write_table(directory / "unknown.csv", ["x1", "host"], unknown_rows)
    options = ["--unknown", unknown_path, "--categorical", "host", "--method", request.param]
    return classify_table(directory, known_path, ["x1"], *options)


def test_categorical_field_determines_class(categorical_output):
    assert get_predicted_labels(categorical_output)[:2] == ["A", "B"]


def test_categorical_field_codes_are_listed(categorical_output, categories):
    assert f"host: 1 = {categories[0]}; 2 = {categories[1]}" in categorical_output.read_text("method.txt")


def test_categorical_field_unseen_value_warns(categorical_output):
    assert "these values of “host”: tuff" in categorical_output.stderr


def test_duplicate_field_names_get_suffixes(tmp_path):
    header = [*EXAMPLE_HEADER, "error", "error", "status", "source_status"]
    known_path = write_table(tmp_path / "known.csv", header, [[*row, "a", "b", "c", "d"] for row in EXAMPLE_ROWS])
    first_row = classify_table(tmp_path, known_path, EXAMPLE_FIELDS).rows[0]
    expected = {"error": "a", "error_2": "b", "source_status": "c", "source_status_2": "d"}
    assert {field: first_row[field] for field in expected} == expected


@pytest.mark.parametrize("suffix", [".gpkg", ".shp", ".geojson"])
def test_64_bit_integer_field_with_null_keeps_precision(tmp_path, suffix):
    sample_ids = [2**62 + index for index in range(1, len(EXAMPLE_ROWS))]
    columns = {field: [float(row[index]) for row in EXAMPLE_ROWS] for index, field in enumerate(EXAMPLE_FIELDS)}
    columns["kind"] = [row[-1] for row in EXAMPLE_ROWS]
    columns["sample"] = [None, *sample_ids]
    known_layer = write_vector(tmp_path / f"known{suffix}", [(0, 0)] * len(EXAMPLE_ROWS), columns)
    output = classify_table(tmp_path, known_layer.path, EXAMPLE_FIELDS)
    assert [row["sample"] for row in output.rows] == ["", *map(str, sample_ids)]
