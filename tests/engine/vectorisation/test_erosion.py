"""Run-length erosion against SciPy's erosion of the raster."""

import numpy as np
import pytest
from scipy import ndimage

from exactforest.engine.vectorisation.components import NODATA_COMPONENT, ConnectedComponents
from exactforest.engine.vectorisation.erosion import contains_rectangle


@pytest.mark.parametrize("block_shape", [(1, 1), (2, 2), (3, 5), (7, 2), (1, 40), (40, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_contains_rectangle_random_map_matches_binary_erosion(seed, block_shape):
    shape = (24, 31)
    fields = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(4, *shape)), (0, 2, 2))
    components = ConnectedComponents.from_codes(fields.argmax(axis=0), np.ones(shape[0]))
    labels = components.find_cell_components(np.argwhere(np.ones(shape))).reshape(shape)
    expected = [
        label != NODATA_COMPONENT and ndimage.binary_erosion(labels == label, np.ones(block_shape)).any()
        for label in range(len(components))
    ]
    assert contains_rectangle(components, *block_shape).tolist() == expected
