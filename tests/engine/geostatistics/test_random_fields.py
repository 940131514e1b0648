"""Random fields, against the moments that they are meant to have."""

from dataclasses import dataclass

import numpy as np
import pytest
from arrays import list_all_cells
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from exactforest.engine.geostatistics.random_fields import FieldSampler, FieldSites, NestedStructure, RandomField

FAULT_COLUMN = 50


@dataclass(frozen=True)
class UniformGeometry:
    """Unit cells, with an east-west `elongation` and a jump of `fault_throw` at `FAULT_COLUMN`."""

    elongation: float = 1
    fault_throw: float = 0
    range_factor: float = 1
    cell_size = np.ones(2)

    def build_field_sites(self, cells):
        tensor = np.tile([1 / self.elongation, self.elongation, 0], (len(cells), 1))
        return FieldSites(tensor, self.fault_throw * (cells[:, 1:] >= FAULT_COLUMN))

    def compute_range_factors(self, cells):
        return np.full(len(cells), self.range_factor)


def simulate(cells, geometry, structures=((1, 12),), realisation_count=4000, channel=0):
    field = RandomField(geometry, tuple(NestedStructure(*structure) for structure in structures), seed=0)
    return FieldSampler(field, np.array(cells), realisation_count).simulate(channel)


def compute_correlation(first_cell, second_cell, geometry, **options):
    return np.corrcoef(simulate([first_cell, second_cell], geometry, **options))[0, 1]


@pytest.mark.parametrize("structures", [[(1, 12)], [(0.5, 5), (0.5, 40)], [(0.6, 12, True)]])
def test_simulate_has_standard_normal_margins(structures):
    values = simulate([(0, 0), (7, 3), (31, 52)], UniformGeometry(elongation=2, fault_throw=30), structures)
    for cell_values in values:
        assert stats.kstest(cell_values, "norm").statistic < 0.03


@pytest.mark.parametrize("range_factor", [0.5, 1, 3])
def test_simulate_correlation_at_range_is_reciprocal_of_e(range_factor):
    geometry = UniformGeometry(range_factor=range_factor)
    actual = compute_correlation((20, 20), (20, 20 + int(12 * range_factor)), geometry, structures=[(1, 12, True)])
    assert actual == pytest.approx(np.exp(-1), abs=0.09)


def test_simulate_nugget_decorrelates_adjacent_cells():
    actual = compute_correlation((20, 20), (20, 21), UniformGeometry(), structures=[(0.6, 40)])
    assert actual == pytest.approx(0.6, abs=0.04)


def test_simulate_follows_anisotropy():
    geometry = UniformGeometry(elongation=2)
    along = compute_correlation((20, 20), (20, 32), geometry)
    across = compute_correlation((20, 20), (26, 20), geometry)
    assert along == pytest.approx(across, abs=0.1)


@pytest.mark.parametrize(("fault_throw", "expected"), [(0, 0.8), (100, 0)])
def test_simulate_decorrelates_across_fault(fault_throw, expected):
    actual = compute_correlation((20, FAULT_COLUMN - 2), (20, FAULT_COLUMN + 4), UniformGeometry(1, fault_throw))
    assert actual == pytest.approx(expected, abs=0.08)


def test_simulate_channels_are_independent():
    first, second = (simulate([(5, 5)], UniformGeometry(), channel=channel)[0] for channel in (0, 1))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6), range_=st.floats(0.1, 100), variance_fraction=st.sampled_from([0.5, 1]))
def test_simulate_subset_of_cells_and_realisations_gives_same_values(seed, range_, variance_fraction):
    cells = list_all_cells((20, 70))
    indices = np.random.default_rng(seed).choice(len(cells), 9)
    geometry = UniformGeometry(elongation=1.5, fault_throw=10)
    structures = [(variance_fraction, range_, True)]
    expected = simulate(cells, geometry, structures, realisation_count=5)[indices, :3]
    np.testing.assert_array_equal(simulate(cells[indices], geometry, structures, realisation_count=3), expected)
