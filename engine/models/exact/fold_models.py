"""The models of cross-validation folds. They are evaluated only at points, and are neither smoothed nor conditioned."""

from dataclasses import dataclass, replace
from typing import Self, override

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.model import INTERVAL_QUANTILES, Classifier, Regressor
from ...core.spatial_grouping import argsort_spatially
from ...runtime.feedback import Feedback
from ...runtime.threads import map_parallel
from .distribution import CellDistributions, DistributionFamily
from .ensemble import ClassificationEnsemble, EnsemblePredictor, RegressionEnsemble

_MAX_BATCH_SIZE = 1100  # Points in one thread's task.


@dataclass
class FoldClassifier(Classifier):
    ensemble: ClassificationEnsemble
    thread_count: int | None

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return _predict_in_parallel(self.ensemble, features, cells, self.thread_count)

    @override
    def perturb_feature(self, predictor_index: int) -> Self:
        return replace(self, ensemble=self.ensemble.perturb_feature(predictor_index))


@dataclass
class FoldRegressor(Regressor):
    """Its outputs are the mean, the standard deviation and the quantiles at `INTERVAL_QUANTILES`."""

    ensemble: RegressionEnsemble
    family: DistributionFamily
    thread_count: int | None

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return self.build_point_distributions(features, cells).summarise(INTERVAL_QUANTILES).T

    def build_point_distributions(self, features: FloatArray, cells: IntArray) -> CellDistributions:
        means, variances = _predict_in_parallel(self.ensemble, features, cells, self.thread_count).T
        return CellDistributions(self.family, means, np.sqrt(variances))

    @override
    def perturb_feature(self, predictor_index: int) -> Self:
        return replace(self, ensemble=self.ensemble.perturb_feature(predictor_index))


def _predict_in_parallel(
    ensemble: EnsemblePredictor, features: FloatArray, cells: IntArray, thread_count: int | None
) -> FloatArray:
    """Return `ensemble.predict_points`, from spatially compact batches that do not depend on `thread_count`."""
    order = argsort_spatially(cells)
    batches = np.array_split(order, len(cells) // _MAX_BATCH_SIZE + 1)
    outputs = map_parallel(
        lambda batch: ensemble.predict_points(features[batch], cells[batch]), batches, thread_count, Feedback()
    )
    return np.concatenate(list(outputs))[np.argsort(order)]
