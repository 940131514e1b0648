"""The priors of a series' potential field, scaled to the dips of its beds and to a first estimate of its thickness."""

import numpy as np
from scipy.spatial import cKDTree

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.stratigraphy import NOT_MODELLED
from ...geostatistics.potential_covariance import PotentialCovariance
from ...geostatistics.potential_field import FieldObservations
from ...geostatistics.potential_likelihood import PotentialPrior, find_penetrations
from ..hyperparameters import MethodConstants
from .observations import ColumnEvidence

_LAYER_PSEUDOCOUNT = 2  # Added to the number of observations in each layer.
_MIN_THICKNESS_M = 1e-2
_CONSTANT_STD_RATIO = 2.0  # The standard deviation of the field's constant, in thicknesses of the series.


def is_series_tabular(evidence: ColumnEvidence, unit_layers: IntArray, is_in_series: BoolArray) -> bool:
    """Return whether the series is drilled, and its gentle dips and vertical holes show that it is not overturned.

    A drilled series with one contact is always tabular, since nothing else would set the scale of its field.
    """
    constants = evidence.constants
    steepness = evidence.compute_hole_steepness(is_in_series)
    if np.isnan(steepness) or unit_layers.max() == 0:
        return False
    is_gentle = _estimate_slope(evidence.get_measured_poles(is_in_series), constants) <= constants.max_tabular_slope
    return bool(unit_layers.max() == 1 or (is_gentle and steepness >= constants.min_tabular_hole_steepness))


def build_prior(
    evidence: ColumnEvidence, observations: FieldObservations, layer_indices: IntArray, is_tabular: bool
) -> PotentialPrior:
    """`layer_indices` `(unit_count,)` are those of the series' own units, and `NOT_MODELLED` for all others."""
    constants = evidence.constants
    poles = evidence.get_measured_poles(layer_indices != NOT_MODELLED)
    slope = _estimate_slope(poles, constants)
    layer_count = layer_indices.max() + 1
    is_given = (layer_indices != NOT_MODELLED) & np.isfinite(evidence.column.thicknesses_m)
    given_m = _average_by_layer(layer_indices[is_given], evidence.column.thicknesses_m[is_given], layer_count)
    if is_tabular and len(poles):  # Its levels are vertical thicknesses.
        given_m /= poles[:, 2].mean()
    drilled_m = _average_by_layer(*find_penetrations(observations.select_contacts()), layer_count)
    outcrop_m = _estimate_outcrop_thicknesses(observations, layer_count, constants.apparent_slope_ratio * slope)
    thicknesses_m = np.select([np.isfinite(given_m), np.isfinite(drilled_m)], [given_m, drilled_m], outcrop_m)
    thicknesses_m = np.maximum(thicknesses_m, _MIN_THICKNESS_M)
    total_m = float(thicknesses_m.sum())

    fold_axes, elongation = _estimate_anisotropy(poles, constants)
    covariance = PotentialCovariance(
        range_m=constants.median_fold_range * evidence.sample_spacing_m,
        residual_range_ratio=constants.field_residual_range_ratio,
        fold_axes=fold_axes,
        elongation=elongation,
        vertical_scale=0.0 if is_tabular else constants.vertical_gradient_std / slope,
        contact_correlation_length=constants.median_contact_correlation_length,
        fold_std=constants.median_fold_slope_ratio * slope,
        horizontal_drift_std=slope,
        vertical_drift_std=0.0 if is_tabular else constants.vertical_gradient_std,
        derivative_noise_std=constants.median_bedding_noise_ratio * slope,
        gradient_length_std=constants.gradient_length_std,
        constant_std_m=_CONSTANT_STD_RATIO * total_m,
        residual_std_m=constants.median_field_residual * total_m,
        contact_residual_std_m=constants.median_field_residual * total_m * is_tabular,
        throw_std_m=constants.median_throw * total_m,
        throw_variation_std_m=constants.median_throw * total_m,
        prior_map_std_m=constants.median_field_residual * total_m,
        value_noise_std_m=constants.median_field_noise * total_m,
        outlier_odds=constants.field_outlier_odds,
    )
    names = ["fold_std", "horizontal_drift_std", "value_noise_std_m"]
    if not observations.is_value.all():
        names.append("derivative_noise_std")
    if evidence.samples.evidence.faults:
        names += ["throw_std_m", "throw_variation_std_m"]
    if observations.is_from_prior_map.any():
        names.append("prior_map_std_m")
    if is_tabular:
        names += ["contact_residual_std_m", "contact_correlation_length", "residual_range_ratio"]
    shape_names = ["range_m", "residual_std_m"]
    if len(poles) > 1:
        shape_names.append("elongation")
    log_stds = dict.fromkeys(names, constants.field_log_std) | dict.fromkeys(shape_names, constants.field_shape_log_std)

    # Bedding without a way up has only derivatives of 0, whose density a field would raise by being flat.
    derivatives = observations.derivatives[~observations.is_value]
    oriented_fraction = 3 * np.count_nonzero(derivatives) / max(len(derivatives), 1)
    return PotentialPrior(
        covariance=covariance,
        log_stds=log_stds,
        thicknesses_m=thicknesses_m[1:-1],
        is_thickness_given=np.isfinite(given_m[1:-1]),
        thickness_log_std=constants.thickness_log_std,
        common_log_std=constants.field_log_std,
        derivative_weight=1.0 if is_tabular else oriented_fraction,
    )


def _estimate_slope(poles: FloatArray, constants: MethodConstants) -> float:
    """Return the root mean square sine of the dips of `poles`."""
    if not len(poles):
        return constants.default_bedding_slope
    return max(float(np.linalg.norm(poles[:, :2])) / len(poles) ** 0.5, constants.min_bedding_slope)


def _estimate_anisotropy(poles: FloatArray, constants: MethodConstants) -> tuple[FloatArray, float]:
    """Return the axes and the elongation of a field whose gradient varies as `poles` do, shrunk toward isotropy."""
    if len(poles) < 2:
        return np.eye(2), 1.0
    variances, axes = np.linalg.eigh(np.cov(poles[:, :2].T))
    shrinkage = constants.fold_isotropy + constants.fold_isotropy_pseudocount / len(poles)
    along, across = np.sqrt(variances + shrinkage * (variances.mean() + constants.min_bedding_slope**2))
    return axes, float(across / along)


def _average_by_layer(layer_indices: IntArray, values: FloatArray, layer_count: int) -> FloatArray:
    counts = np.bincount(layer_indices, minlength=layer_count)
    return np.bincount(layer_indices, values, layer_count) / np.where(counts > 0, counts, np.nan)


def _estimate_outcrop_thicknesses(
    observations: FieldObservations, layer_count: int, apparent_slope: float
) -> FloatArray:
    """Return rough thicknesses `(layer_count,)` in proportion to the number of observations in each layer.

    Their sum is the stratigraphic distance between neighbouring values, divided by the fraction of the column that
    separates them.
    """
    values = observations.select_rows(observations.is_value)
    counts = np.bincount(values.lower_indices, minlength=layer_count) + _LAYER_PSEUDOCOUNT
    fractions = counts / counts.sum()
    heights = np.cumsum([0, *fractions])[[values.lower_indices, values.upper_indices]].mean(axis=0)
    neighbours = cKDTree(values.points).query(values.points, k=[min(2, len(heights))])[1][:, 0]
    south, east, up = (values.points[neighbours] - values.points).T
    distances_m = np.abs(up) + apparent_slope * np.hypot(south, east)
    return fractions * distances_m.sum() / (np.abs(heights[neighbours] - heights).sum() + 1 / layer_count)
