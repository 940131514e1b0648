"""The potential field of a column, against generated geology that is known at depth."""

from dataclasses import replace

import numpy as np
import pytest
from layered_geology import (
    CONTACT_LEVELS_M,
    DIPPING_FAULT,
    FOLDS,
    HOMOCLINE,
    SHAPE,
    THICKNESSES_M,
    UNCONFORMITY,
    compute_folds,
    drape,
    fit_field,
    replace_evidence,
)

from exactforest.engine.core.drill_intervals import DrillIntervals
from exactforest.engine.core.stratigraphy import ColumnOrder

POINTS = drape(np.random.default_rng(0).uniform(0, 59, (200, 2))) - (0, 0, 100)


def get_units(field, points):
    return field.predict_probabilities(np.array(points, dtype=float)).argmax(axis=1).tolist()


@pytest.mark.parametrize("geology", [FOLDS, UNCONFORMITY, DIPPING_FAULT], ids=["folds", "unconformity", "fault"])
def test_field_from_surface_is_right_in_top_500_m(geology):
    assert geology.score_field(fit_field(geology.survey(station_count=200))) > 0.85


def test_field_without_series_misses_unconformity():
    survey = UNCONFORMITY.survey()
    column = replace(survey.evidence.column, series_names=("",) * 8)
    assert UNCONFORMITY.score_field(fit_field(replace_evidence(survey, column=column))) < 0.75


def test_field_resists_mislabelled_stations():
    survey = FOLDS.survey(station_count=200)
    target = np.where(np.arange(200) % 25 == 1, (survey.target + 3) % 6, survey.target)
    assert FOLDS.score_field(fit_field(replace(survey, target=target))) > 0.85


def test_fault_dip_improves_field():
    survey = DIPPING_FAULT.survey()
    vertical_faults = (replace(survey.evidence.faults[0], dip=np.nan),)
    vertical_score = DIPPING_FAULT.score_field(fit_field(replace_evidence(survey, faults=vertical_faults)))
    assert DIPPING_FAULT.score_field(fit_field(survey)) > vertical_score + 0.03


def test_thicknesses_are_estimated_as_true_thicknesses():
    fields = [fit_field(HOMOCLINE.survey(station_count=300, seed=seed)) for seed in range(3)]
    thicknesses_m = np.mean([field.series[0].estimate_thicknesses_m()[::-1] for field in fields], axis=0)
    assert thicknesses_m == pytest.approx([np.nan, *THICKNESSES_M, np.nan], abs=10, nan_ok=True)


def test_stds_with_level_errors_cover_deep_folded_contacts():
    ground = drape(np.random.default_rng(0).uniform(0, SHAPE[0] - 1, (400, 2)))
    depths_m = compute_folds(*ground.T) - CONTACT_LEVELS_M[:, np.newaxis]
    contact_indices, point_indices = np.nonzero((depths_m > 250) & (depths_m < 500))
    points = ground[point_indices] - np.outer(depths_m[contact_indices, point_indices], [0, 0, 1])
    coverages = []
    for seed in range(4):  # The errors of one survey are strongly correlated.
        (series,) = fit_field(FOLDS.survey(seed=seed)).series
        means, stds = series.predict_with_level_errors(points)
        coverages.append(np.mean(np.abs(means - series.levels[::-1][contact_indices]) < stds))
    assert np.mean(coverages) == pytest.approx(0.68, abs=0.15)


def test_given_thicknesses_locate_unit_without_stations():
    survey = HOMOCLINE.survey()
    column = HOMOCLINE.build_column([np.nan, *THICKNESSES_M, np.nan])
    field = fit_field(replace_evidence(survey.select_rows(survey.target != 2), column=column))
    assert np.diff(field.series[0].levels)[::-1] == pytest.approx(THICKNESSES_M)
    assert HOMOCLINE.score_field(field) > 0.93


def test_unit_without_observations_or_thickness_gets_no_probability():
    survey = HOMOCLINE.survey(station_count=60)
    field = fit_field(survey.select_rows(survey.target != 3))
    probabilities = field.predict_probabilities(POINTS)
    assert field.is_modelled.tolist() == [True, True, True, False, True, True]
    assert not probabilities[:, 3].any()
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_bedding_with_unknown_way_up_ignores_sign_of_poles():
    survey = FOLDS.survey(station_count=80)
    bedding = replace(survey.evidence.bedding, is_way_up_known=np.zeros(50, dtype=bool))
    signs = np.random.default_rng(0).choice([-1, 1], (50, 1))
    field = fit_field(replace_evidence(survey, bedding=bedding))
    flipped_field = fit_field(replace_evidence(survey, bedding=replace(bedding, poles=signs * bedding.poles)))
    assert flipped_field.predict_probabilities(POINTS) == pytest.approx(field.predict_probabilities(POINTS), abs=1e-4)
    assert FOLDS.score_field(field) > FOLDS.score_field(fit_field(replace_evidence(survey, bedding=None))) + 0.03


def test_overturned_bedding_puts_younger_units_below():
    survey = HOMOCLINE.survey(station_count=80)
    bedding = replace(survey.evidence.bedding, poles=-survey.evidence.bedding.poles)
    column = replace(survey.evidence.column, ranks=survey.evidence.column.ranks[::-1])
    assert HOMOCLINE.score_field(fit_field(replace_evidence(survey, bedding=bedding, column=column))) > 0.85


def test_standard_deviation_increases_with_depth():
    (series,) = fit_field(FOLDS.survey(station_count=80)).series
    assert series.predict(POINTS - (0, 0, 1000))[1].mean() > 2 * series.predict(POINTS)[1].mean()


@pytest.mark.parametrize(("row_step", "is_tabular"), [(0, True), (0.006, False)], ids=["vertical", "inclined"])
def test_drill_intervals_are_reproduced(row_step, is_tabular):
    survey = FOLDS.survey(station_count=40, bedding_count=0)
    intervals = FOLDS.drill_holes(survey.cells[::2], row_step)
    field = fit_field(replace_evidence(survey, drill_intervals=intervals))
    assert field.series[0].potential.covariance.is_tabular == is_tabular
    midpoints = (intervals.tops + intervals.bases) / 2
    assert np.mean(get_units(field, midpoints) == intervals.class_indices) > 0.95
    assert FOLDS.score_field(field) > FOLDS.score_field(fit_field(survey)) + 0.03


def test_drilled_layer_thins_and_pinches_out():
    """Unit 1 is a wedge below −200 m, which is 150 m thick in row 0 and absent from row 30."""
    rows = []
    for hole_index, (row, column) in enumerate(np.mgrid[0:60:10, 5:60:16].reshape(2, -1).T):
        elevations_m = [-100, -200, -200 - max(150 - 5 * row, 0), -500]
        ends = [(row, column, elevation_m) for elevation_m in elevations_m]
        rows += [(hole_index, unit, ends[unit], ends[unit + 1]) for unit in range(3) if ends[unit] != ends[unit + 1]]
    intervals = DrillIntervals((), *map(np.array, zip(*rows, strict=True)))
    survey = HOMOCLINE.survey(station_count=24, bedding_count=0)
    field = fit_field(replace_evidence(replace(survey, target=0 * survey.target), drill_intervals=intervals))
    assert get_units(field, [(5, 30, elevation_m) for elevation_m in (-190, -210, -315, -335)]) == [0, 1, 1, 2]
    assert get_units(field, [(45, 30, -190), (45, 30, -210)]) == [0, 2]


@pytest.mark.parametrize(
    ("probabilities", "strength", "expected_row"),
    [
        pytest.param([0.45, 0.15, 0.4, 0, 0], 1, 1, id="thin_layer"),
        pytest.param([0.45, 0.15, 0.4, 0, 0], 0.5, 0, id="weak_column"),
        pytest.param([0.25, 0.1, 0.25, 0, 0.4], 1, 4, id="intrusion"),
        pytest.param([0.3, 0.05, 0.3, 0.2, 0.15], 1, 2, id="shared_layer"),
        pytest.param([0.5, 0, 0.3, 0.2, 0], 1, 0, id="excluded_layer"),
    ],
)
def test_column_order_selects_median_layer(probabilities, strength, expected_row):
    order = ColumnOrder(np.array([0, 0, 0, 0, -1]), np.array([0, 1, 2, 2, -1]), strength)
    assert order.select_rows(np.array(probabilities)[:, np.newaxis], np.arange(5)).tolist() == [expected_row]
