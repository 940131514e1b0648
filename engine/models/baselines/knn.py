"""k-nearest neighbours in standardised predictor space.

With weights of 1/d², the regressor is Shepard's method, and samples at distance 0 alone determine the prediction.
"""

from dataclasses import dataclass, replace
from typing import Any, override

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from ...core.arrays import FloatArray, IntArray, apply_in_chunks
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.model import Classifier, PredictiveModel, Regressor
from ...core.samples import TrainingSet
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.execution import ExecutionOptions
from ...settings.methods import MethodOptions
from ...validation.folds import FoldSplit, build_fold_splits
from ..tuning import select_best_variant
from .neighbour_search import NearestNeighbourSearch

MAX_GLOBAL_SAMPLES = 10_000  # The global method computes the distance from every cell to every sample.
_CANDIDATE_NEIGHBOUR_COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
_MAX_TEST_SAMPLES_PER_FOLD = 400
_MIN_SQUARED_DISTANCE = 1e-30  # Replaces 0, and gives a weight that dominates all others.


@dataclass
class NearestNeighboursModel(PredictiveModel):
    """Base class that predicts the weighted mean of the neighbours' `encoded_target`."""

    encoding: FeatureEncoding
    sample_design: FloatArray  # (sample_count, column_count)
    encoded_target: FloatArray  # (sample_count, output_count)
    is_distance_weighted: bool
    neighbour_count: int
    neighbour_search: NearestNeighbourSearch | None = None  # None if all samples are neighbours.

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return apply_in_chunks(self._predict_chunk, self.encoding(features), len(self.sample_design))

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return {"nearest": self.neighbour_count}

    def average_neighbours(self, squared_distances: FloatArray, neighbour_indices: IntArray) -> FloatArray:
        """Predict (point_count, output_count) from two arrays of shape (point_count, neighbour_count)."""
        point_count, neighbour_count = neighbour_indices.shape
        row_offsets = np.arange(point_count + 1) * neighbour_count
        weight_matrix = csr_array(
            (self._compute_weights(squared_distances).ravel(), neighbour_indices.ravel(), row_offsets),
            shape=(point_count, len(self.sample_design)),
        )
        return weight_matrix @ self.encoded_target

    def _predict_chunk(self, design: FloatArray) -> FloatArray:
        if self.neighbour_search is None:
            squared_distances = cdist(design, self.sample_design, metric="sqeuclidean")
            return self._compute_weights(squared_distances) @ self.encoded_target
        squared_distances, neighbour_indices = self.neighbour_search.query(design)
        return self.average_neighbours(squared_distances, neighbour_indices)

    def _compute_weights(self, squared_distances: FloatArray) -> FloatArray:
        if self.is_distance_weighted:
            weights = 1 / np.maximum(squared_distances, _MIN_SQUARED_DISTANCE)
        else:
            weights = np.ones_like(squared_distances)
        return weights / weights.sum(axis=1, keepdims=True)


class NearestNeighboursClassifier(NearestNeighboursModel, Classifier):
    """Predicts the weighted vote of the neighbours: `encoded_target` holds one-hot class indicators."""


class NearestNeighboursRegressor(NearestNeighboursModel, Regressor):
    """Predicts the weighted mean of the neighbours: `encoded_target` holds the target as its only column."""


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> NearestNeighboursModel:
    samples = training_set.training_samples
    if options.neighbours.all_neighbours and len(samples) > MAX_GLOBAL_SAMPLES:
        message = tr("“Use all samples as neighbours” takes up to {limit} samples, and there are {count}. Turn it off.")
        raise UserError(message.format(limit=MAX_GLOBAL_SAMPLES, count=len(samples)))

    overview = samples.predictor_grid.overview
    map_features = overview[:, np.isfinite(overview[0])].T
    encoding = fit_encoding(samples, standardise=True, reference_features=map_features)
    model_class = NearestNeighboursRegressor if samples.is_regression else NearestNeighboursClassifier
    global_model = model_class(
        encoding=encoding,
        sample_design=encoding(samples.features),
        encoded_target=samples.encoded_target,
        is_distance_weighted=options.neighbours.neighbour_weights == "inverse-square",
        neighbour_count=len(samples),
    )
    if options.neighbours.all_neighbours:
        return global_model

    neighbour_count = options.neighbours.nearest
    if neighbour_count is None:
        neighbour_count = _select_neighbour_count(global_model, samples, options.execution, feedback)
    neighbour_count = min(neighbour_count, len(samples))
    neighbour_search = NearestNeighbourSearch(global_model.sample_design, neighbour_count)
    return replace(global_model, neighbour_count=neighbour_count, neighbour_search=neighbour_search)


def _select_neighbour_count(
    model: NearestNeighboursModel, samples: TrainingSet, options: ExecutionOptions, feedback: Feedback
) -> int:
    """Return the candidate count with which `model` has the smallest cross-validated squared error on `samples`."""

    def compute_losses(fold: FoldSplit) -> FloatArray:
        stride = 1 + len(fold.test_indices) // _MAX_TEST_SAMPLES_PER_FOLD
        test_indices = fold.test_indices[::stride]
        search = NearestNeighbourSearch(model.sample_design[fold.train_indices], max(_CANDIDATE_NEIGHBOUR_COUNTS))
        squared_distances, indices_in_fold = search.query(model.sample_design[test_indices])
        neighbour_indices = fold.train_indices[indices_in_fold]
        losses = []
        for count in _CANDIDATE_NEIGHBOUR_COUNTS:
            predictions = model.average_neighbours(squared_distances[:, :count], neighbour_indices[:, :count])
            losses.append(np.square(predictions - model.encoded_target[test_indices]).sum())
        return np.array(losses)

    folds = build_fold_splits(samples, options.seed)
    return _CANDIDATE_NEIGHBOUR_COUNTS[select_best_variant(compute_losses, folds, options.threads, feedback)]
