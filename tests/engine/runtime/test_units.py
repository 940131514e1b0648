"""Formatting of areas and quantities."""

import pytest

from exactforest.engine.runtime.units import SQUARE_KILOMETRE, format_area, format_quantity


@pytest.mark.parametrize(
    ("area_m2", "expected"),
    [(0, "0 ha"), (900, "900 m²"), (45_000, "4.50 ha"), (1e6, "1.00 km²"), (12_345.6e6, "12,346 km²")],
)
def test_format_area_default_unit_suits_magnitude(area_m2, expected):
    assert format_area(area_m2) == expected


def test_format_area_given_unit_overrides_default():
    assert format_area(45_000, SQUARE_KILOMETRE) == "0.0450 km²"


def test_format_quantity_negative_value_keeps_three_digits():
    assert format_quantity(-0.012345) == "-0.0123"
