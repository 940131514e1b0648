"""Small data sets, and a shortcut for fitting a method to them."""

from typing import NamedTuple

import numpy as np
from arrays import list_all_cells, make_random_fields, make_training_set, sample_random_cells

from exactforest.engine.core.samples import TrainingSet
from exactforest.engine.models import registry
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.methods import MethodOptions

# The lecture's worked example of Fisher's discriminant.
ORE_FEATURES = [
    [13.85, 2.79, 7.80, 49.60],
    [22.31, 4.67, 12.31, 47.80],
    [28.82, 4.63, 16.18, 62.15],
    [15.29, 3.54, 7.58, 43.20],
    [28.29, 4.90, 16.12, 58.70],
]
BARREN_FEATURES = [
    [2.18, 1.06, 1.23, 20.50],
    [3.85, 0.80, 4.06, 47.10],
    [11.40, 0, 3.50, 0],
    [3.66, 2.42, 2.14, 15.10],
    [12.10, 0, 5.68, 0],
]
UNLABELLED_FEATURES = [[8.85, 3.28, 5.17, 26.10], [28.6, 2.4, 1.2, 127.0]]


class ClassificationDataset(NamedTuple):
    """A training set, and the features, the position and the true class of every cell of its grid."""

    training_set: TrainingSet
    features: np.ndarray
    cells: np.ndarray
    true_classes: np.ndarray


def fit_with_options(method, training_set, **options):
    """Fit `method` to `training_set` and condition it. `options` are named as in the API."""
    return registry.fit_and_condition(method, training_set, MethodOptions.from_flat_dict(options), Feedback())


def make_classification_dataset(count=200, noise=0.3, shape=(60, 70), **training_set_options):
    """Return `count` samples of three classes, which depend on two of three predictors and on white `noise`."""
    stack = make_random_fields(1, 3, shape)
    white_noise = make_random_fields(2, 1, shape, smoothing_sigma=0)[0]
    true_classes = np.digitize(stack[0] + stack[1] ** 2 + noise * white_noise, bins=[0.3, 1.4])
    cells = sample_random_cells(3, stack, count)
    training_set = make_training_set(stack, cells, true_classes[*cells.T], **training_set_options)
    return ClassificationDataset(training_set, stack.reshape(3, -1).T, list_all_cells(shape), true_classes.ravel())
