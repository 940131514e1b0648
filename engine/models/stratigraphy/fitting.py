"""Estimation of the stratigraphic model: the layers, covariance and levels of each series, and then its weight."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.stratigraphy import NOT_MODELLED, StratigraphicColumn
from ...geostatistics.potential_likelihood import fit_potential_parameters
from ...runtime.feedback import Feedback
from .model import SeriesParameters, StratigraphicModel
from .observations import ColumnEvidence
from .priors import build_prior, is_series_tabular


def fit_stratigraphic_model(
    evidence: ColumnEvidence,
    feedback: Feedback,
    full_model: StratigraphicModel | None = None,
    thread_count: int | None = 1,
) -> StratigraphicModel | None:
    """Return the model without a weight, or None if fewer than two layers are observed.

    A fold of cross-validation passes `full_model`, whose covariances and weight it keeps. The levels are always fitted.
    """
    layouts = list(_assign_layers(evidence.column, evidence.observed_unit_mask))
    if not any(unit_layers.max() > 0 for _, unit_layers, _ in layouts):
        return None
    covariances = {series.name: series.covariance for series in full_model.series} if full_model else {}
    all_series = []
    for name, unit_layers, is_in_series in layouts:
        is_tabular = (
            covariances[name].is_tabular
            if name in covariances
            else is_series_tabular(evidence, unit_layers, is_in_series)
        )
        observations = evidence.build_observations(unit_layers, is_in_series, is_tabular)
        prior = build_prior(evidence, observations, np.where(is_in_series, unit_layers, NOT_MODELLED), is_tabular)
        if name in covariances:
            prior = prior._replace(covariance=covariances[name], log_stds={})
        covariance = prior.covariance
        levels: FloatArray = np.zeros(0)
        level_covariance = None
        if unit_layers.max() > 0:
            covariance, levels, level_covariance = fit_potential_parameters(
                observations, evidence.faults, prior, thread_count, feedback
            )
        all_series.append(SeriesParameters(name, unit_layers, is_in_series, covariance, levels, level_covariance))
    return replace(full_model, series=tuple(all_series)) if full_model else StratigraphicModel(tuple(all_series))


def fit_ensemble_weight(
    model: StratigraphicModel, evidence: ColumnEvidence, held_out_indices: IntArray, probabilities: FloatArray
) -> tuple[StratigraphicModel, FloatArray]:
    """Return `model` with the weight and the order strength that the stations `held_out_indices` support.

    `probabilities` `(len(held_out_indices), class_count)` are the held-out predictions of the rest of the ensemble.
    The second result is their blend with the field's.
    """
    constants = evidence.constants
    held_out = evidence.samples.select_rows(held_out_indices)
    indicators = held_out.encoded_target
    field_probabilities = _predict_leave_one_out(model, evidence, held_out_indices)
    is_scored = np.ones(len(held_out), dtype=bool)
    if (drill_intervals := held_out.evidence.drill_intervals) is not None:  # A hole would reveal its own station.
        is_scored = ~drill_intervals.is_near_cells(held_out.cells)

    def estimate_order_strength(predictions: FloatArray) -> float:
        """Where a column holds, a wrong prediction is nearly always the next layer above or below."""
        order = model.column_order
        class_pairs = np.array([held_out.target, predictions.argmax(axis=1)])[:, is_scored]
        steps = np.ptp(order.layer_indices[class_pairs], axis=0)[np.equal(*order.series_indices[class_pairs])]
        adjacent_fraction = (np.count_nonzero(steps == 1) + 1) / (np.count_nonzero(steps) + 1)
        return float(np.interp(adjacent_fraction, constants.order_adjacency_range, (0, 1)))

    initial_weight = constants.field_initial_weight * estimate_order_strength(probabilities)

    def compute_penalised_loss(weight: float) -> float:
        blended = replace(model, weight=weight).blend_probabilities(probabilities, field_probabilities)
        penalty = constants.field_weight_strength * (weight - initial_weight) ** 2
        return float(np.square(blended - indicators)[is_scored].sum() + penalty)

    bounds = (0, constants.max_field_weight)
    result = scipy.optimize.minimize_scalar(compute_penalised_loss, bounds=bounds, method="bounded")
    model = replace(model, weight=float(result.x))
    blended = model.blend_probabilities(probabilities, field_probabilities)
    return replace(model, order_strength=estimate_order_strength(blended)), blended


def _predict_leave_one_out(model: StratigraphicModel, evidence: ColumnEvidence, sample_indices: IntArray) -> FloatArray:
    """Return the field's probabilities `(len(sample_indices), unit_count)` at stations, each without that station."""
    field = model.condition(evidence)
    moments_by_series = []
    for parameters, series in zip(model.series, field.series, strict=True):
        is_observation = parameters.unit_layers[evidence.samples.target] != NOT_MODELLED
        observation_indices = (is_observation.cumsum() - 1)[sample_indices]
        is_left_out = is_observation[sample_indices]
        moments = np.empty((2, len(sample_indices)))
        moments[:, is_left_out] = series.potential.predict_leave_one_out(observation_indices[is_left_out])
        moments[:, ~is_left_out] = series.potential.predict(evidence.station_points[sample_indices[~is_left_out]])
        moments_by_series.append(moments)
    return field.compute_probabilities(moments_by_series)


def _assign_layers(column: StratigraphicColumn, is_observed: BoolArray) -> Iterator[tuple[str, IntArray, BoolArray]]:
    """Yield the name, the `unit_layers` and `is_in_series` of each series that is observed, youngest first.

    A unit that is not observed is a layer only if the given thicknesses locate it.
    """
    ranks = column.ranks
    has_thickness = np.isfinite(column.thicknesses_m)
    for name in column.list_series():
        is_in_series = np.isfinite(ranks) & (np.array(column.series_names) == name)
        observed_ranks = ranks[is_in_series & is_observed]
        if not len(observed_ranks):
            continue
        is_enclosed = (ranks > observed_ranks.min()) & (ranks < observed_ranks.max())
        is_located = has_thickness & (is_enclosed | has_thickness[is_in_series].all())
        layer_ranks = np.union1d(observed_ranks, ranks[is_in_series & is_located])
        is_older = ~is_in_series & (ranks > layer_ranks[-1])
        is_older &= is_observed[is_older].any()
        top_layer = len(layer_ranks) - 1 + is_older.any()
        own_layers = top_layer - np.searchsorted(layer_ranks, ranks)
        unit_layers = np.select([np.isin(ranks, layer_ranks), is_older], [own_layers, 0], NOT_MODELLED)
        yield name, unit_layers, is_in_series
