"""Discretisation of measured values into interval classes."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..core.arrays import FloatArray
from ..io.tables.numerals import format_number, parse_number
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..settings.samples import ClassOptions
from .target_checks import check_not_constant

_MAX_SIGNIFICANT_DIGITS = 15
_INTERVAL_SYMBOLS = "≤–>"


def select_breaks(values: FloatArray, options: ClassOptions, previous_class_names: Sequence[str]) -> list[float]:
    """Return the sorted breaks that `options` specify for `values`.

    If `previous_class_names` are as many intervals as the quantile classes, their breaks are reused, so that an update
    keeps the classes of the previous run.
    """
    if options.breaks and options.quantile_classes:
        raise UserError(tr("Set either “Cut by quantiles” or “Cut at breaks”, not both."))
    if not options.quantile_classes:
        return sorted(set(options.breaks))
    if not len(values):
        return [0]  # A placeholder: rasterisation reports that no sample is usable, and why.

    check_not_constant(values, options.class_field)
    previous_breaks = parse_interval_names(previous_class_names)
    if previous_breaks and options.quantile_classes == len(previous_breaks) + 1:
        return previous_breaks
    return _compute_quantile_breaks(values, options.quantile_classes)


def format_interval_names(breaks: Sequence[float]) -> list[str]:
    """Return the names of the `len(breaks) + 1` intervals, such as "≤ 2", "2 – 10" and "> 10"."""
    edges = [format_number(value) for value in breaks]
    inner_names = [f"{lower} – {upper}" for lower, upper in pairwise(edges)]
    return [f"≤ {edges[0]}", *inner_names, f"> {edges[-1]}"]


def parse_interval_names(names: Sequence[str]) -> list[float]:
    """Return the breaks from which `format_interval_names` made `names`, or an empty list if it did not."""
    tokens = [token for name in names for token in name.split() if token not in _INTERVAL_SYMBOLS]
    breaks = sorted({parse_number(token, ".") for token in tokens})
    if not breaks or any(math.isnan(value) for value in breaks):
        return []
    return breaks if set(names) <= set(format_interval_names(breaks)) else []


def _compute_quantile_breaks(values: FloatArray, class_count: int) -> list[float]:
    """Return round breaks that divide `values` into at most `class_count` classes of about equal size."""
    distinct_values = np.unique(values)
    quantiles = np.quantile(values, np.arange(1, class_count) / class_count, method="inverted_cdf")
    lower_indices = np.minimum(np.searchsorted(distinct_values, quantiles), len(distinct_values) - 2)
    return [
        _round_between(float(distinct_values[index]), float(distinct_values[index + 1]))
        for index in np.unique(lower_indices)
    ]


def _round_between(lower: float, upper: float) -> float:
    """Return a number in [`lower`, `upper`) with as few significant digits as possible."""
    for digit_count in range(1, _MAX_SIGNIFICANT_DIGITS + 1):
        for value in (lower, (lower + upper) / 2):
            rounded_value = float(f"{value:.{digit_count}g}")
            if lower <= rounded_value < upper:
                return rounded_value
    return float(lower)
