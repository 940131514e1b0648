"""Reading the parts of a whole: their units, their sums and their zeros."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..core.arrays import FloatArray
from ..io.tables.field_names import normalise_name
from ..io.tables.numerals import format_number
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..settings.composition import CompositionOptions
from ..settings.samples import SampleInputs, ValueParsingOptions
from ..settings.statuses import Status
from .assays import UNCENSORED, Measurements, parse_measurements
from .gridding import GriddedObservations, link_values
from .observation_set import ObservationSet
from .rasterisation import rasterise_observations

MAX_PART_COUNT = 20

_SUM_TOLERANCE = 0.1  # Relative. A sum that is further from the total is not explained by rounding.
_EXACT_SUM_TOLERANCE = 1e-6
_UNIT_FACTORS = 10.0 ** np.array([-6, -4, -3, -2, -1, 1, 2, 3, 4, 6])
_MAX_RELATIVE_MISFIT = 0.3  # Of the sums with one part converted, relative to that of the sums as they are.
_ZERO_FRACTION = 0.65  # Of the least positive value, after Martín-Fernández et al. (2003).
_MAX_ZERO_SHARE = 0.005


@dataclass(frozen=True)
class CompositionSamples:
    # The target `(sample_count, part_count)` of its training set holds positive shares that sum to 1.
    gridded_observations: GriddedObservations
    total: float
    notes: list[str]  # What was done to the sums and the zeros.


def validate_composition_options(options: CompositionOptions, sample_inputs: SampleInputs) -> None:
    fields = options.value_fields
    if not 2 <= len({normalise_name(field) for field in fields}) == len(fields) <= MAX_PART_COUNT:
        message = tr("“Value fields” needs from 2 to {limit} different fields, but it is: {fields}.")
        raise UserError(message.format(limit=MAX_PART_COUNT, fields=format_list(fields)))
    if sample_inputs.more_fields:
        raise UserError(
            tr("The parts must have the same fields in all layers. Leave “Fields of the further layers” unset.")
        )


def aggregate_compositions(
    observation_set: ObservationSet, options: CompositionOptions, sample_inputs: SampleInputs, feedback: Feedback
) -> CompositionSamples:
    """Give each sampled cell the mean shares of its top-priority observations. Their target is their sum as read."""
    fields = options.value_fields
    parts = np.column_stack(
        [_read_part(observation_set, field, sample_inputs.value_parsing, feedback) for field in fields]
    )
    sums = parts.sum(axis=1)
    observation_set = observation_set.assign_status(~(sums > 0), Status.NO_VALUE).assign_roles(sample_inputs, feedback)
    observation_set, assignments, training_set = rasterise_observations(observation_set, sums, feedback)

    is_used = observation_set.is_pending
    layer_names = format_list(observation_set.observations.layer_names)
    _check_units(parts[is_used], fields, layer_names)
    total = options.total or _infer_total(sums[is_used], layer_names)
    notes = _report_sums(sums[is_used], total, feedback)
    shares = np.full(parts.shape, np.nan)
    shares[is_used], zero_notes = _replace_zeros(parts[is_used] / sums[is_used, np.newaxis], fields, total, feedback)

    assigned_shares = shares[assignments.observation_indices]
    target = np.column_stack([replace(assignments, target=column).compute_cell_means() for column in assigned_shares.T])
    for field, column in zip(fields, target.T, strict=True):
        if np.ptp(column) < _EXACT_SUM_TOLERANCE * column.max():
            raise _make_constant_part_error(field)
    is_satisfied = (assigned_shares == target[assignments.sample_indices]).all(axis=1)
    gridded_observations = link_values(
        observation_set,
        assignments,
        replace(training_set, target=target),
        Measurements(sums, np.full(len(sums), UNCENSORED)),
        is_satisfied,
        sample_inputs.group_field,
        feedback,
    )
    return CompositionSamples(gridded_observations, total, notes + zero_notes)


def _read_part(
    observation_set: ObservationSet, field: str, options: ValueParsingOptions, feedback: Feedback
) -> FloatArray:
    """Return the values `(observation_count,)` of `field`. Raise `UserError` if a pending one is negative."""
    observations = observation_set.observations
    if options.negatives == "auto":
        options = replace(options, negatives="measured")
    layer_measurements = parse_measurements([(layer.table, field) for layer in observations.layers], options, feedback)
    values = observations.gather_layer_values([measurements.values for measurements in layer_measurements])
    censoring = observations.gather_layer_values([measurements.censoring for measurements in layer_measurements])
    negative_indices = np.flatnonzero(observation_set.is_pending & (values < 0))
    if len(negative_indices):
        index = negative_indices[0]
        message = tr(
            "{layer}, sample {sample}: “{field}” is {value}, and a part cannot be negative. Correct it, or see "
            "“Values that mean missing” and “Negative values”."
        )
        (name,) = observations.get_display_names(negative_indices[:1])
        layer_name = observations.get_layer_name(index)
        raise UserError(message.format(layer=layer_name, sample=name, field=field, value=format_number(values[index])))
    if limit_count := np.count_nonzero(observation_set.is_pending & (censoring != UNCENSORED)):
        message = tr("Censored values in “{field}”: {count:,}. “<x” is taken as half of x, and “>x” as x.")
        feedback.warn(message.format(field=field, count=limit_count))
    return values


def _check_units(parts: FloatArray, fields: Sequence[str], layer_names: str) -> None:
    """Raise `UserError` if converting one of `parts` `(observation_count, part_count)` makes them sum to a whole."""
    sums = parts.sum(axis=1)
    _, misfit = _fit_total(sums)
    max_misfit = min(_MAX_RELATIVE_MISFIT * misfit - _EXACT_SUM_TOLERANCE, _SUM_TOLERANCE)
    max_spread = _MAX_RELATIVE_MISFIT * _compute_spread(sums)
    conversions = []
    for (field, values), factor in product(zip(fields, parts.T, strict=True), _UNIT_FACTORS):
        converted_sums = sums + (factor - 1) * values
        _, converted_misfit = _fit_total(converted_sums)
        is_whole_by_itself = np.median(factor * values / converted_sums) > 1 - _SUM_TOLERANCE
        if converted_misfit < max_misfit and _compute_spread(converted_sums) < max_spread and not is_whole_by_itself:
            conversions.append((converted_misfit, field, factor))
    if conversions:
        _, field, factor = min(conversions)
        message = tr(
            "The parts in {layer} seem to be in different units: they have a constant sum only if “{field}” is "
            "multiplied by {factor:g}. Convert them to one unit."
        )
        raise UserError(message.format(layer=layer_names, field=field, factor=factor))


def _compute_spread(sums: FloatArray) -> float:
    """Return the median absolute deviation of `sums` divided by their median."""
    return float(np.median(np.abs(sums / np.median(sums) - 1)))


def _fit_total(sums: FloatArray) -> tuple[float, float]:
    """Return the power of ten nearest to the median of `sums`, and their median relative deviation from it."""
    total = 10.0 ** round(np.log10(np.median(sums)))
    return total, float(np.median(np.abs(sums / total - 1)))


def _infer_total(sums: FloatArray, layer_names: str) -> float:
    total, misfit = _fit_total(sums)
    if misfit > _SUM_TOLERANCE:
        message = tr(
            "The parts in {layer} sum to between {low:.4g} and {high:.4g}, and not to a whole such as 1 or 100. "
            "Convert them to one unit, add the missing part, or set “Total” to map their proportions."
        )
        raise UserError(message.format(layer=layer_names, low=sums.min(), high=sums.max()))
    return total


def _report_sums(sums: FloatArray, total: float, feedback: Feedback) -> list[str]:
    """Log how far `sums` are from `total`, and return the message that is not a warning."""
    deviations = np.abs(sums / total - 1)
    if outlier_count := np.count_nonzero(deviations > _SUM_TOLERANCE + _EXACT_SUM_TOLERANCE):
        message = tr(
            "Samples whose parts miss {total:g} by more than {tolerance:.0%}: {count:,}. Only their proportions are "
            "used. The field “value” of the results' samples has each sum."
        )
        feedback.warn(message.format(total=total, tolerance=_SUM_TOLERANCE, count=outlier_count))
    rescaled_count = np.count_nonzero(deviations > _EXACT_SUM_TOLERANCE)
    if not rescaled_count:
        return []
    message = tr("The parts sum to between {low:.4g} and {high:.4g}. Samples rescaled to {total:g}: {count:,}.")
    note = message.format(low=sums.min(), high=sums.max(), total=total, count=rescaled_count)
    feedback.info(note)
    return [note]


def _replace_zeros(
    shares: FloatArray, fields: Sequence[str], total: float, feedback: Feedback
) -> tuple[FloatArray, list[str]]:
    """Return `shares` `(observation_count, part_count)` after multiplicative replacement, and the logged messages."""
    is_zero = shares == 0
    replacements = np.minimum(_ZERO_FRACTION * shares.min(axis=0, where=~is_zero, initial=1), _MAX_ZERO_SHARE)
    notes = []
    for field, replacement, zero_count in zip(fields, replacements, is_zero.sum(axis=0), strict=True):
        if zero_count == len(shares):
            raise _make_constant_part_error(field)
        if zero_count:
            message = tr("Zeros in “{field}”: {count:,}. They become {value:.3g}, and the other parts shrink to fit.")
            notes.append(message.format(field=field, count=zero_count, value=replacement * total))
            feedback.info(notes[-1])
    remainders = 1 - is_zero @ replacements
    return np.where(is_zero, replacements, shares * remainders[:, np.newaxis]), notes


def _make_constant_part_error(field: str) -> UserError:
    return UserError(
        tr("“{field}” has the same share in every sampled cell. Leave it out, or add samples.").format(field=field)
    )
