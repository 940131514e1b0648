"""The simulated example of Fouedjio (2021), doi:10.1016/j.aiig.2021.11.003.

This is a reconstruction: the formula and the scale parameters were garbled in the available copy of the paper.
"""

from collections.abc import Callable

import numpy as np

from ..engine.core.arrays import FloatArray
from ..engine.core.samples import Legend
from .example import ExampleDataset, simulate_gaussian_field

DOMAIN_SIZE = 100.0
PREDICTOR_MEAN = 10
LATENT_VARIANCE = 500
LEGEND = Legend(("1", "2", "3", "4"), ("#2c7bb6", "#abd9e9", "#fdae61", "#d7191c"))
_HARMONIC_COUNT = 2000


def generate_paper_example(seed: int = 0, size: int = 200, samples_per_class: int = 125) -> ExampleDataset:
    """Generate four classes on [0, 100]², on a grid of `size` by `size` cells.

    The classes are the quartiles of a non-linear function of four predictors plus a latent field.
    """
    generator = np.random.default_rng(seed)
    cell_size = DOMAIN_SIZE / size

    def simulate_field(model: Callable[[FloatArray], FloatArray], scale: float, sill: float = 1) -> FloatArray:
        return simulate_gaussian_field(generator, (size, size), lambda lag: sill * model(lag * cell_size / scale))

    x1 = PREDICTOR_MEAN + simulate_field(_compute_gaussian_correlation, scale=12)
    x2 = PREDICTOR_MEAN + simulate_field(_compute_exponential_correlation, scale=7)
    x3 = PREDICTOR_MEAN + _simulate_cardinal_sine_field(generator, cell_size * np.arange(size, dtype=float))
    x4 = PREDICTOR_MEAN + simulate_field(_compute_cubic_correlation, scale=20)
    latent_field = simulate_field(_compute_spherical_correlation, scale=10, sill=LATENT_VARIANCE)
    response = 50 * np.sin(x1) + 3 * x1 * x2 + 0.5 * x3**2 + 50 * np.sin(x4) + latent_field
    true_classes = np.digitize(response, np.quantile(response, (0.25, 0.5, 0.75)))

    cells_by_class = [
        generator.permutation(np.argwhere(true_classes == class_index))[:samples_per_class]
        for class_index in range(len(LEGEND.names))
    ]
    return ExampleDataset(
        predictors=np.array([x1, x2, x3, x4], dtype=np.float32),
        predictor_names=("X1", "X2", "X3", "X4"),
        true_classes=true_classes,
        legend=LEGEND,
        sample_cells=np.concatenate(cells_by_class),
        cell_size_m=cell_size,
    )


def _compute_gaussian_correlation(scaled_lag: FloatArray) -> FloatArray:
    return np.exp(-(scaled_lag**2))


def _compute_exponential_correlation(scaled_lag: FloatArray) -> FloatArray:
    return np.exp(-scaled_lag)


def _compute_cubic_correlation(scaled_lag: FloatArray) -> FloatArray:
    lag = np.minimum(scaled_lag, 1)
    return 1 - 7 * lag**2 + 35 / 4 * lag**3 - 7 / 2 * lag**5 + 3 / 4 * lag**7


def _compute_spherical_correlation(scaled_lag: FloatArray) -> FloatArray:
    lag = np.minimum(scaled_lag, 1)
    return 1 - 1.5 * lag + 0.5 * lag**3


def _simulate_cardinal_sine_field(generator: np.random.Generator, axis_coordinates: FloatArray) -> FloatArray:
    """Simulate a field with the covariance sin(h) / h on the square grid of `axis_coordinates` `(size,)`.

    That covariance decays too slowly for circulant embedding, so this uses the spectral method: a sum of harmonics
    with random phases, whose wave vectors are uniform on the unit sphere.
    """
    directions = generator.normal(size=(3, _HARMONIC_COUNT))
    row_wavenumbers, column_wavenumbers, _ = directions / np.linalg.norm(directions, axis=0)
    phases = generator.uniform(0, 2 * np.pi, size=_HARMONIC_COUNT)
    row_factors = np.exp(1j * (np.outer(axis_coordinates, row_wavenumbers) + phases))
    column_factors = np.exp(1j * np.outer(column_wavenumbers, axis_coordinates))
    return (row_factors @ column_factors).real * np.sqrt(2 / _HARMONIC_COUNT)
