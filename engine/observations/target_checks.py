"""Checks that a class field or value field can be mapped."""

import re

from ..core.arrays import FloatArray, ObjectArray
from ..core.samples import MAX_CLASSES, TrainingSet
from ..runtime.errors import UserError
from ..runtime.messages import tr
from .observation_table import LINE, ObservationTable

_MAX_DISTINCT_FRACTION = 0.8  # A field with more distinct values per sample is taken for an identifier.
_MAX_DECIMAL_LABELS = 50  # A field with more, and a majority of them, is taken for a measurement.
_DECIMAL_PATTERN = re.compile(r"[<>]?-?\d*[.,]\d+(e[+-]?\d+)?")
# Matches the name of a fault in English, Spanish or Chinese, but not that of a rock such as fault breccia.
_FAULT_PATTERN = re.compile(
    r"(?i)(.*[\s_-])?(faults?|thrusts?)([\s_-](line|trace|\d+))?(\s*[,(:?].*)?|fallas?( \w+)?|.*断[层裂]"
)


def check_has_measurements(samples: TrainingSet, field: str) -> None:
    if samples.is_limit.all():
        message = tr(
            "“{field}” has only censored values in the area, such as <0.5 or >1000. Add samples with measured values."
        )
        raise UserError(message.format(field=field))


def check_not_constant(values: FloatArray, field: str) -> None:
    if values.min() == values.max():
        message = tr("“{field}” has fewer than two different values in the area. Choose another field.")
        raise UserError(message.format(field=field))


def check_no_fault_labels(observations: ObservationTable, units: ObjectArray) -> None:
    """Raise `UserError` if a line's entry in `units` `(observation_count,)` is the name of a fault."""
    is_line = observations.geometry_types == LINE
    for unit in sorted(set(units[is_line])):
        if _FAULT_PATTERN.fullmatch(unit):
            first_index = (is_line & (units == unit)).argmax()
            message = tr(
                "{layer} has lines of the class “{name}”, which would be mapped as a unit. Move them to a layer under "
                "“Faults”, or use a class table to ignore them or to give them a unit such as “fault rock”."
            )
            raise UserError(message.format(layer=observations.get_layer_name(first_index), name=unit))


def validate_class_field(units: ObjectArray, field: str, plausible_class_count: int = 20) -> None:
    """Raise `UserError` if `units` `(observation_count,)` are too many, or resemble identifiers or measurements.

    The resemblance is tested only if there are more than `plausible_class_count` distinct units.
    """
    distinct_units = set(units)
    class_count = len(distinct_units)
    decimal_count = sum(1 for unit in distinct_units if _DECIMAL_PATTERN.fullmatch(unit))
    resembles_identifier = class_count > _MAX_DISTINCT_FRACTION * len(units)
    resembles_measurement = decimal_count > max(_MAX_DECIMAL_LABELS, class_count / 2)
    if class_count > plausible_class_count and (resembles_identifier or resembles_measurement):
        message = tr(
            "“{field}” has {classes} different values in {count} samples, like an id or a measurement. "
            "Choose another field, group them in a class table, or cut them by quantiles or at breaks."
        )
        raise UserError(message.format(field=field, classes=class_count, count=len(units)))
    if class_count > MAX_CLASSES:
        message = tr("“{field}” has {classes} classes, and the limit is {limit}. Group them in a class table.")
        raise UserError(message.format(field=field, classes=class_count, limit=MAX_CLASSES))
