"""Minimum curvature desurveying, compared with known arcs and with numerical integration."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad_vec
from scipy.spatial import geometric_slerp

from exactforest.engine.observations.drilling.trajectory import HoleTrajectory, SurveyStation

RADIUS = 100
QUARTER_CIRCLE_LENGTH = RADIUS * math.pi / 2
ARC_LENGTH = 100


@pytest.fixture
def quarter_circle():
    """A hole that turns from vertical to horizontal, heading east."""
    return HoleTrajectory(
        [SurveyStation(0, azimuth=0, dip=90), SurveyStation(QUARTER_CIRCLE_LENGTH, azimuth=90, dip=0)]
    )


def test_compute_offset_matches_textbook_example():
    # Inclinations of 15° and 25° from the vertical.
    trajectory = HoleTrajectory([SurveyStation(3500, azimuth=20, dip=75), SurveyStation(3600, azimuth=45, dip=65)])
    actual = trajectory.compute_offset(3600) - trajectory.compute_offset(3500)
    assert actual == pytest.approx([19.45, 27.22, 94.01], abs=0.01)


def test_compute_offset_within_arc_is_on_circle(quarter_circle):
    actual = quarter_circle.compute_offset(RADIUS * math.pi / 6)
    assert actual == pytest.approx([RADIUS * (1 - math.sqrt(3) / 2), 0, RADIUS / 2])


def test_compute_offset_beyond_last_station_is_straight(quarter_circle):
    assert quarter_circle.compute_offset(QUARTER_CIRCLE_LENGTH + 7) == pytest.approx([RADIUS + 7, 0, RADIUS])


def test_find_measured_depth_within_arc_is_arc_length(quarter_circle):
    assert quarter_circle.find_measured_depth(RADIUS / 2) == pytest.approx(RADIUS * math.pi / 6)


def test_find_measured_depth_unreachable_is_infinite(quarter_circle):
    assert quarter_circle.find_measured_depth(RADIUS + 1) == math.inf


def generate_stations(measured_depth):
    return st.builds(SurveyStation, st.just(measured_depth), azimuth=st.floats(0, 360), dip=st.floats(10, 89))


def compute_direction(station):
    azimuth = math.radians(station.azimuth)
    dip = math.radians(station.dip)
    return np.array([math.cos(dip) * math.sin(azimuth), math.cos(dip) * math.cos(azimuth), math.sin(dip)])


@given(start=generate_stations(0), end=generate_stations(ARC_LENGTH), measured_depth=st.floats(1, ARC_LENGTH))
def test_trajectory_matches_integrated_direction(start, end, measured_depth):
    start_direction = compute_direction(start)
    end_direction = compute_direction(end)

    def interpolate_direction(depth):
        return geometric_slerp(start_direction, end_direction, [depth / ARC_LENGTH])[0]

    expected_offset, _ = quad_vec(interpolate_direction, 0, measured_depth)
    trajectory = HoleTrajectory([end, start])  # The order of the stations must not matter.

    assert trajectory.compute_offset(measured_depth) == pytest.approx(expected_offset, abs=1e-5)
    assert trajectory.find_measured_depth(expected_offset[2]) == pytest.approx(measured_depth, abs=1e-4)
