"""Formatting of areas and other quantities for display. Stored areas are always in square metres or named units."""

import math
from typing import NamedTuple

_ROUNDING_TOLERANCE = 1e-9
_SIGNIFICANT_DIGITS = 3
_MIN_HECTARES = 0.1  # A smaller area is displayed in square metres.


class AreaUnit(NamedTuple):
    symbol: str
    square_metres: float


SQUARE_KILOMETRE = AreaUnit("km²", 1e6)
HECTARE = AreaUnit("ha", 1e4)
SQUARE_METRE = AreaUnit("m²", 1)


def select_area_unit(area_m2: float) -> AreaUnit:
    """Return the unit in which to display `area_m2`. For a table or a range, pass its largest area."""
    if area_m2 >= SQUARE_KILOMETRE.square_metres:
        return SQUARE_KILOMETRE
    return SQUARE_METRE if 0 < area_m2 < _MIN_HECTARES * HECTARE.square_metres else HECTARE


def format_area(area_m2: float, unit: AreaUnit | None = None) -> str:
    """Format `area_m2` with the symbol of `unit`, by default the one that suits it: "12.3 km²" or "4.50 ha"."""
    unit = unit or select_area_unit(area_m2)
    return f"{format_quantity(area_m2 / unit.square_metres)} {unit.symbol}"


def format_quantity(value: float) -> str:
    """Format the finite `value` with grouped thousands and at least `_SIGNIFICANT_DIGITS` digits."""
    return "0" if value == 0 else f"{value:,.{compute_decimal_count(value)}f}"


def compute_decimal_count(value: float) -> int:
    """Return the number of decimals that shows the non-zero `value` with at least `_SIGNIFICANT_DIGITS` digits."""
    return max(0, _SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(abs(value))))


def round_up_to_step(value: float, mantissas: tuple[float, ...]) -> float:
    """Return the smallest number >= `value` that is one of the ascending `mantissas` times a power of 10."""
    power_of_ten = 10.0 ** math.floor(math.log10(value))
    candidates = (mantissa * power_of_ten for mantissa in (*mantissas, 10))
    return next(candidate for candidate in candidates if candidate >= value * (1 - _ROUNDING_TOLERANCE))
