"""Training sets built from arrays, for tests that need no files."""

import numpy as np
from scipy import ndimage

from exactforest.engine.core.constraints import Origin
from exactforest.engine.core.samples import PredictorGrid, TrainingSet


def make_random_fields(seed, count, shape, smoothing_sigma=4):
    """Return float32 Gaussian random fields `(count, *shape)` with mean 0 and variance 1."""
    noise = np.random.default_rng(seed).normal(size=(count, *shape))
    fields = ndimage.gaussian_filter(noise, sigma=(0, smoothing_sigma, smoothing_sigma))
    return ((fields - fields.mean()) / fields.std()).astype(np.float32)


def make_training_set(stack, cells, target, *, cell_size=(1.0, 1.0), categorical_indices=(), class_names=None):
    """Return hard data at the distinct `cells` of the raster `stack`. An integer `target` holds class indices."""
    cells = np.asarray(cells)
    row_major_order = np.lexsort((cells[:, 1], cells[:, 0]))
    cells = cells[row_major_order]
    target = np.asarray(target)[row_major_order]
    if class_names is None:
        class_count = target.max() + 1 if np.issubdtype(target.dtype, np.integer) else 0
        class_names = tuple(f"c{index}" for index in range(class_count))
    predictor_grid = PredictorGrid(
        shape=stack.shape[1:],
        cell_size_m=cell_size,
        predictor_names=tuple(f"p{index}" for index in range(len(stack))),
        is_categorical=tuple(index in categorical_indices for index in range(len(stack))),
        overview=stack,
        overview_stride=1,
        read_window=lambda window: stack[:, *window.slices],
    )
    return TrainingSet(
        cells=cells,
        target=target,
        is_hard_data=np.ones(len(cells), dtype=bool),
        is_training_sample=np.ones(len(cells), dtype=bool),
        groups=np.arange(len(cells)),
        origins=np.full(len(cells), Origin.FIELD),
        features=stack[:, *cells.T].T,
        predictor_grid=predictor_grid,
        class_names=class_names,
    )


def sample_random_cells(seed, stack, count):
    """Return at most `count` distinct valid cells of the raster `stack`."""
    return np.random.default_rng(seed).permutation(np.argwhere(np.isfinite(stack[0])))[:count]


def list_all_cells(shape):
    """Return every cell of a grid of `shape`, in row-major order."""
    return np.argwhere(np.ones(shape))
