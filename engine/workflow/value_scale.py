"""The scale on which values are modelled: their bounds, and their logarithm."""

from dataclasses import replace

import numpy as np

from ..core.arrays import FloatArray
from ..core.samples import TrainingSet
from ..io.tables.numerals import format_number
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..settings.samples import ValueOptions


def apply_target_transform(training_set: TrainingSet, target: ValueOptions) -> TrainingSet:
    """Return `training_set` with the bounds of `target`, and as natural logarithms if `target.log` is set."""
    if target.bounds:
        training_set = replace(training_set, bounds=_validate_bounds(training_set, target))
    if not target.log:
        return training_set
    if non_positive_count := np.count_nonzero(training_set.intervals[:, 1] <= 0):
        message = tr(
            "Zero and negative values have no logarithm, and {count} sampled cells hold one. If they mean “not "
            "analysed”, enter them under “Values that mean missing”; otherwise turn the log transform off."
        )
        raise UserError(message.format(count=non_positive_count))
    values = training_set.target
    finite_values = np.where(values > 0, values, min(values[values > 0], default=1))  # For a limit such as ">0".
    training_set = replace(training_set, target=finite_values, is_log_transformed=True)
    return training_set.transform_target(compute_logarithms)


def compute_logarithms(values: FloatArray) -> FloatArray:
    """Return the natural logarithms of `values`, with -inf for 0 or less, which every positive value exceeds."""
    with np.errstate(divide="ignore"):
        return np.log(values.clip(min=0))


def _validate_bounds(training_set: TrainingSet, target: ValueOptions) -> tuple[float, float]:
    """Return the bounds of `target`, or raise `UserError` unless they ascend and admit every sample."""
    if len(target.bounds) != 2 or target.bounds[0] >= target.bounds[1]:
        message = tr("“Bounds” needs two numbers, the lower one first, but it is: {bounds}.")
        raise UserError(message.format(bounds=", ".join(map(format_number, target.bounds))))
    lower, upper = target.bounds
    sample_lower, sample_upper = training_set.intervals.T
    is_outside = (sample_upper < lower) | (sample_lower > upper)
    if is_outside.any():
        message = tr(
            "“{field}” is outside the bounds {lower} to {upper} in {count} sampled cells, such as {value}. "
            "Widen the bounds, or correct the samples."
        )
        raise UserError(
            message.format(
                field=target.value_field,
                lower=format_number(lower),
                upper=format_number(upper),
                count=is_outside.sum(),
                value=format_number(training_set.target[is_outside][0]),
            )
        )
    return lower, upper
