"""Samples that are labelled with alternatives or with shares, from the input table to the later steps."""

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from osgeo import ogr
from rasters import compute_cell_centres, write_raster
from samples import make_box_wkt, read_features, write_sample_csv, write_vector
from validation_cases import read_csv_rows

from exactforest import api

SHAPE = (40, 40)
STACK = make_random_fields(0, 2, SHAPE)
NAMES = np.array(["Diorite", "Gneiss", "Sand/gravel", "Shale"], object)
TRUE_CLASSES = np.repeat(np.arange(4), 10)[np.newaxis].repeat(40, axis=0)  # Four north-south bands.
CELLS = sample_random_cells(0, STACK, 90)
CERTAIN_COUNT = 60
CLASSES = TRUE_CLASSES[*CELLS.T]
# The last three labels rule out the true class, so the map follows them only if they are enforced.
PAIRS = np.column_stack([CLASSES, (CLASSES + 2) % 4])[CERTAIN_COUNT:]
PAIRS[-3:, 0] = (PAIRS[-3:, 0] + 1) % 4
PAIRS.sort(axis=1)
PAIR_CELLS = CELLS[CERTAIN_COUNT:]
LABELS = [*NAMES[CLASSES[:CERTAIN_COUNT]], *(" OR ".join(pair).lower() for pair in NAMES[PAIRS])]


def write_stations(path, cells=CELLS, **columns):
    write_sample_csv(path, compute_cell_centres(np.array(cells)), columns)
    return path


def assert_alternatives_hold(run):
    is_allowed = np.eye(4, dtype=bool)[PAIRS].any(axis=1)
    assert run.class_names == tuple(NAMES)
    assert not run.read("probabilities")[:, *PAIR_CELLS.T].T[~is_allowed].any()
    assert (run.read("prediction")[*PAIR_CELLS.T, np.newaxis] == PAIRS + 1).any(axis=1).all()


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    directory = tmp_path_factory.mktemp("inputs")
    return {
        "predictors": write_raster(directory / "stack.tif", STACK).path,
        "samples": write_stations(directory / "samples.csv", rock=LABELS),
        "class_field": "rock",
    }


@pytest.fixture(scope="module")
def run(tmp_path_factory, options):
    return api.predict(
        **options,
        alternative_separator="or",
        trees=16,
        realisations=20,
        realisation_bands=True,
        out=tmp_path_factory.mktemp("run") / "out",
    )


def test_predict_alternatives_rule_out_other_classes(run):
    assert_alternatives_hold(run)
    realisations = run.read("realisations")[:, *PAIR_CELLS.T]
    assert (realisations[..., np.newaxis] == PAIRS + 1).any(axis=2).all()


def test_predict_alternatives_follow_their_surroundings(run):
    is_correct = run.read("prediction")[*PAIR_CELLS[:-3].T] == CLASSES[CERTAIN_COUNT:-3] + 1
    assert is_correct.mean() > 0.9  # The first name is right for about half.


def test_predict_alternatives_are_listed_but_not_scored(run):
    assert run.record["samples"] == {"binding": CERTAIN_COUNT, "alternatives": len(PAIRS)}
    features = read_features(run.samples, "samples")
    assert features[CERTAIN_COUNT]["class"] == " | ".join(NAMES[PAIRS[0]])
    assert [feature["expected_class"] is not None for feature in features] == [True] * 60 + [False] * 30


def test_predict_regression_kriging_honours_alternatives(tmp_path, options):
    assert_alternatives_hold(
        api.predict(**options, alternative_separator="or", method="regression-kriging", out=tmp_path)
    )


def test_update_inherits_alternatives_and_refits_when_they_change(tmp_path, options, run):
    unchanged = api.predict(**options, previous=run, out=tmp_path / "unchanged")
    np.testing.assert_array_equal(unchanged.read("probabilities"), run.read("probabilities"))
    assert not any("full fit" in warning for warning in unchanged.warnings)

    samples = write_stations(tmp_path / "more.csv", [*CELLS, (0, 0)], rock=[*LABELS, "Shale or Gneiss"])
    updated = api.predict(**options | {"samples": samples}, previous=run, out=tmp_path / "updated")
    assert_alternatives_hold(updated)
    assert updated.read("prediction")[0, 0] in (2, 4)
    assert any("Uncertain labels" in warning for warning in updated.warnings)
    assert updated.record["update"]["blind_test"]["samples"] == 0


@pytest.mark.parametrize("has_samples", [True, False])
def test_apply_inherits_alternatives(tmp_path, options, run, has_samples):
    samples = options["samples"] if has_samples else None
    applied = api.apply(run=run, predictors=options["predictors"], samples=samples, out=tmp_path)
    assert applied.class_names == tuple(NAMES)
    if has_samples:
        assert_alternatives_hold(applied)


def test_polygons_large_min_area_keeps_an_alternative_at_each_station(tmp_path, run):
    units = read_features(api.polygons(run=run, min_area=10_000, out=tmp_path / "map.gpkg").out, "units")
    for (x, y), pair in zip(compute_cell_centres(PAIR_CELLS), NAMES[PAIRS], strict=True):
        point = ogr.CreateGeometryFromWkt(f"POINT({x} {y})")
        assert next(unit["class"] for unit in units if unit["geometry"].Intersects(point)) in pair


def test_predict_painted_unit_yields_only_to_alternatives_that_lack_it(tmp_path, options):
    write_vector(tmp_path / "paint.gpkg", [make_box_wkt(0, 0, 40, 40)], {"rock": ["Gneiss"]})
    run = api.predict(
        **options, alternative_separator="or", strokes=tmp_path / "paint.gpkg", trees=8, out=tmp_path / "out"
    )
    assert_alternatives_hold(run)
    np.testing.assert_array_equal(run.read("prediction")[*PAIR_CELLS.T] == 2, (PAIRS == 1).any(axis=1))


def test_live_map_strokes_yield_to_alternatives(tmp_path, run):
    live_map = run.live()
    live_map.paint(make_box_wkt(0, 0, 40, 40), "Gneiss")
    for name in NAMES:
        live_map.exclude(make_box_wkt(20, 0, 40, 40), name)
    assert live_map.conflicts
    assert_alternatives_hold(live_map.save(tmp_path / "edited"))


def test_predict_labels_in_one_cell_are_combined(tmp_path, options):
    cells = [(1, 1), (1, 1), (2, 2), (2, 2), (3, 3), (3, 3), (4, 4), (5, 5)]
    labels = ["A", "A;B", "A", "B;C", "A;B", "B;C", "C", "B"]
    samples = write_stations(tmp_path / "samples.csv", cells, rock=labels)
    run = api.predict(
        **options | {"samples": samples}, alternative_separator=";", method="kriging", out=tmp_path / "out"
    )
    statuses = [feature["status"] for feature in read_features(run.samples, "samples")]
    assert statuses[:6] == ["binding", "alternatives", "binding", "overruled", "alternatives", "alternatives"]
    assert run.read("probabilities")[:, 3, 3].tolist() == [0, 1, 0]


def test_check_class_table_groups_ignores_and_protects_names(tmp_path, options):
    (tmp_path / "table.csv").write_text("name,unit,role\nA,U,\nB,U,\nC,,\nD,,ignored\nE or F,,\n")
    samples = write_stations(tmp_path / "samples.csv", CELLS[:5], rock=["A or B", "C", "C or D", "E or F", "A or C"])
    findings = api.check(
        **options | {"samples": samples}, alternative_separator="or", class_table=tmp_path / "table.csv"
    )
    assert not findings.error
    assert {row["name"]: row["count"] for row in findings.names} == {"A": 1, "B": 0, "C": 1, "D": 1, "E or F": 1}
    assert [(problem["status"], problem["count"]) for problem in findings.problems] == [("ignored", 1)]


@pytest.mark.parametrize(
    ("method", "tolerance"), [("regression-kriging", 0.005), ("spatial-logit", 0.1), ("exact", 0.2)]
)
def test_predict_only_shares_reproduces_memberships(tmp_path, options, method, tolerance):
    shares = 0.1 + 0.8 * CELLS[:, 1] / 39
    samples = write_stations(tmp_path / "shares.csv", peat=100 * shares, clay=100 - 100 * shares)
    run = api.predict(
        predictors=options["predictors"],
        samples=samples,
        class_field="peat",
        share_fields=["peat", "clay"],
        method=method,
        report=method == "exact",
        out=tmp_path / "out",
    )
    assert run.record["samples"] == {"memberships": len(CELLS)}
    assert run.estimated_accuracy is None
    probabilities = run.read("probabilities")[run.class_names.index("peat"), *CELLS.T]
    assert np.abs(probabilities - shares).mean() < tolerance / 2


def test_validate_scores_only_certain_samples(tmp_path, options):
    methods = ["spatial-logit", "knn"]
    unsampled_cells = sorted({*np.ndindex(SHAPE)} - {*map(tuple, CELLS)})
    test_samples = write_stations(
        tmp_path / "test.csv", unsampled_cells[:9], rock=["Diorite"] * 7 + ["Diorite or Shale"] * 2
    )
    validation = api.validate(
        **options, alternative_separator="or", methods=methods, test_samples=test_samples, out=tmp_path / "out"
    )
    assert {row["samples"] for row in read_csv_rows(validation.scores)} == {"7"}


@pytest.mark.parametrize(
    ("columns", "extra_options", "expected_message"),
    [
        ({"rock": ["A", "B", "A or X"]}, {"alternative_separator": "or"}, "alternative “X” is no class.*: A, B"),
        ({"rock": ["A", "B", "A/"]}, {"alternative_separator": "/"}, "alternative “” is no class"),
        ({"rock": ["A", "B", "A"]}, {"alternative_separator": "or", "method": "svm"}, "applies only to exact"),
        ({"rock": [1, 2, 3]}, {"alternative_separator": "or", "breaks": [2]}, "cut into classes"),
        ({"rock": ["A", "B", "A"]}, {"share_fields": ["A", "B"]}, "no field “A”"),
        ({"rock": [1, 0, 1]}, {"share_fields": ["rock"]}, "two or more different fields"),
        ({"rock": [1, 0, 1.2], "B": [0, 1, -0.2]}, {"share_fields": ["rock", "B"]}, "they are 1.2, -0.2"),
        ({"rock": [100, 0, 40], "B": [0, 100, 20]}, {"share_fields": ["rock", "B"]}, "they are 40, 20"),
    ],
)
def test_predict_invalid_uncertain_labels_raises(tmp_path, options, columns, extra_options, expected_message):
    samples = write_stations(tmp_path / "samples.csv", CELLS[:3], **columns)
    with pytest.raises(api.UserError, match=expected_message):
        api.predict(**options | {"samples": samples}, **extra_options, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
