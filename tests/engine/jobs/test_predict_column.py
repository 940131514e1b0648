"""A run with a stratigraphic column: its map, its stored field, its report, its update and its folds."""

import re
from dataclasses import replace

import numpy as np
import pytest
from datasets import fit_with_options
from layered_geology import FOLDS, HOMOCLINE, SHAPE, THICKNESSES_M, drape, replace_evidence
from section_runs import write_survey

from exactforest import api
from exactforest.engine.models.registry import fit_method
from exactforest.engine.runs.directory import open_run_directory
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.methods import MethodOptions
from exactforest.engine.validation.cross_validation import fit_fold_models
from exactforest.engine.workflow.stratigraphy import read_stratigraphic_field

GROUND = drape(np.indices(SHAPE).reshape(2, -1).T)


def read_field(run):
    return read_stratigraphic_field(open_run_directory(run.prediction.parent))


def count_skipping_contacts(codes):
    return sum(np.count_nonzero(np.abs(np.diff(codes.astype(int), axis=axis)) > 1) for axis in (0, 1))


@pytest.fixture(scope="module")
def survey():
    survey = HOMOCLINE.survey(station_count=100, bedding_count=30)
    survey = survey.select_rows(survey.target < 5)  # The oldest unit is met only in the holes.
    return replace_evidence(survey, drill_intervals=HOMOCLINE.drill_holes(survey.cells[::12]))


@pytest.fixture(scope="module")
def options(survey, tmp_path_factory):
    return write_survey(tmp_path_factory.mktemp("inputs"), HOMOCLINE, survey=survey)


@pytest.fixture(scope="module")
def run(options, tmp_path_factory):
    return api.predict(**options, out=tmp_path_factory.mktemp("run"), report=True)


def test_prediction_honours_stations_and_skips_no_unit(run, survey):
    codes = run.read("prediction").squeeze()
    assert [run.class_names[code - 1] for code in codes[*survey.cells.T]] == [f"c{unit}" for unit in survey.target]
    assert count_skipping_contacts(codes) <= count_skipping_contacts(HOMOCLINE.get_units(GROUND).reshape(SHAPE))


def test_stored_field_has_unit_that_is_only_drilled(run):
    field = read_field(run)
    assert field.unit_names.tolist() == [*run.class_names, "c5"]
    assert HOMOCLINE.score_field(field) > 0.93


def test_report_lists_estimated_thicknesses(run):
    page = run.report.read_text(encoding="utf-8")
    cells = re.findall(r">Estimated</td>\s*<td[^>]*>\s*([\d.]+)", page)
    assert list(map(float, cells)) == pytest.approx(THICKNESSES_M, abs=15)


def test_update_inherits_column_and_logs_and_reuses_model(run, options, tmp_path):
    required_options = {name: options[name] for name in ("predictors", "samples", "class_field")}
    updated_run = api.predict(**required_options, previous=run.prediction.parent, out=tmp_path)
    assert updated_run.record["update"]["full_fit"] is False
    np.testing.assert_array_equal(updated_run.read("prediction"), run.read("prediction"))
    assert read_field(updated_run).predict_probabilities(GROUND) == pytest.approx(
        read_field(run).predict_probabilities(GROUND)
    )


def test_edited_run_keeps_field(run, tmp_path):
    assert read_field(run.live().save(tmp_path)).unit_names.tolist() == read_field(run).unit_names.tolist()


@pytest.mark.parametrize(
    ("omitted_option", "expected_message"), [("class_table", "needs a column"), ("elevation", "ground's heights")]
)
def test_drill_intervals_without_required_option_raise(options, tmp_path, omitted_option, expected_message):
    with pytest.raises(api.UserError, match=expected_message):
        api.predict(**{name: value for name, value in options.items() if name != omitted_option}, out=tmp_path)


@pytest.mark.parametrize(
    ("table", "expected_message"),
    [
        ("name,order,thickness\nc0,1,\nc1,2,20-30", "“thickness” of c1 is “20-30”"),
        ("name,order,thickness\nc0,1,\nc1,2,0", "“thickness” of c1 is “0”"),
        ("name,order,series\nc0,1,A\nc1,2,B\nc2,3,A", "c2 and c1 are in different series"),
        ("name,order,series\nc0,1,A\nc1,2,A\nc2,1,B", "c1 and c2 are in different series"),
    ],
)
def test_invalid_column_raises(options, tmp_path, table, expected_message):
    (tmp_path / "table.csv").write_text(table)
    with pytest.raises(api.UserError, match=expected_message):
        api.predict(**options | {"class_table": tmp_path / "table.csv"}, out=tmp_path / "run")


def test_shuffled_column_does_no_harm():
    surveys = [FOLDS.survey(seed=seed) for seed in range(4)]  # A weight from one survey's 150 stations is noisy.
    true_column = FOLDS.build_column()
    shuffled_column = replace(true_column, ranks=np.array([3.0, 0, 4, 1, 5, 2]))
    indicators = np.eye(6)[FOLDS.get_units(GROUND)]

    def compute_brier_score(survey, column):
        model = fit_with_options("exact", replace_evidence(survey, column=column), trees=8)
        probabilities = model.predict(GROUND[:, 2:].astype(np.float32), GROUND[:, :2].astype(int))
        return np.square(probabilities - indicators).sum(axis=1).mean()

    baselines = [compute_brier_score(survey, None) for survey in surveys]
    assert np.mean([compute_brier_score(survey, shuffled_column) for survey in surveys]) < np.mean(baselines) + 0.01
    assert compute_brier_score(surveys[0], true_column) < baselines[0] - 0.05


def test_fold_ignores_held_out_stations_their_holes_and_fitted_levels(survey):
    survey = replace(survey, class_names=survey.class_names[:5])
    fold_indices = np.arange(len(survey)) // 12 % 2
    is_held_out = fold_indices == 0
    model = fit_method("kriging", survey, MethodOptions(), Feedback())

    def predict_first_fold(model, training_set):
        _, fold_model = next(
            fit_fold_models(model.create_fold_fitter(1, Feedback()), training_set, fold_indices, Feedback())
        )
        return fold_model.predict(survey.features[is_held_out], survey.cells[is_held_out])

    intervals = survey.evidence.drill_intervals
    corrupt_units = np.where(intervals.hole_indices % 2 == 0, 3, intervals.class_indices)
    corrupt_survey = replace_evidence(
        replace(survey, target=np.where(is_held_out, 0, survey.target)),
        drill_intervals=replace(intervals, class_indices=corrupt_units),
    )
    column_model = model.parameters.stratigraphic_model
    corrupt_series = tuple(replace(series, levels=3 * series.levels) for series in column_model.series)
    corrupt_parameters = replace(model.parameters, stratigraphic_model=replace(column_model, series=corrupt_series))

    actual = predict_first_fold(replace(model, parameters=corrupt_parameters), corrupt_survey)
    np.testing.assert_array_equal(actual, predict_first_fold(model, survey))
