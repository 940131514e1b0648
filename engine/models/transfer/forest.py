"""A forest that uses the predictors but not position, so that it is valid in any area."""

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.samples import TrainingSet
from ...core.windows import Window
from ...runtime.feedback import Feedback
from ..exact.forest import MixedForest
from ..exact.spatial_features import NullSpatialFeatures
from ..hyperparameters import DEFAULT_CONSTANTS, FeatureGroup, TreeConfiguration

_TREE_COUNT = 96
_TREE_CONFIGURATIONS = (
    TreeConfiguration((FeatureGroup.PREDICTORS,)),
    TreeConfiguration((FeatureGroup.PREDICTORS, FeatureGroup.DISCRIMINANTS), is_extra_tree=True),
)
_NULL_FEATURES = NullSpatialFeatures(DEFAULT_CONSTANTS.coordinate_axis_count)
_MIN_CLASS_FREQUENCY = 1e-9


class NonspatialForest:
    """Random-forest trees, alternating with extremely randomised trees that also use linear discriminants.

    Its outputs are the class probabilities, or the mean of a continuous target. Each probability is divided by the
    frequency of its class in `samples` to the power `imbalance_exponent`.
    """

    def __init__(
        self, samples: TrainingSet, imbalance_exponent: float, seed: int, thread_count: int | None, feedback: Feedback
    ) -> None:
        configurations = _TREE_CONFIGURATIONS * (_TREE_COUNT // len(_TREE_CONFIGURATIONS))
        self._forest, oob_mask = MixedForest.fit(
            samples, _NULL_FEATURES, configurations, (seed,), DEFAULT_CONSTANTS, thread_count, feedback
        )
        if not samples.is_regression:
            class_frequencies = np.maximum(samples.encoded_target.mean(axis=0), _MIN_CLASS_FREQUENCY)
            self._class_weights = (class_frequencies**-imbalance_exponent).astype(np.float32)
        oob_outputs = self._forest.predict_points(samples.features, samples.cells, _NULL_FEATURES, oob_mask)
        self.oob_predictions = self._convert_outputs(oob_outputs.T).T  # (sample_count, output_count)

    @property
    def output_count(self) -> int:
        return self.oob_predictions.shape[1]

    def predict_points(self, features: FloatArray, cells: IntArray) -> FloatArray:
        """Predict `(point_count, output_count)` from `features` `(point_count, predictor_count)`."""
        return self._convert_outputs(self._forest.predict_points(features, cells, _NULL_FEATURES).T).T

    def predict_window(self, features: FloatArray, window: Window) -> FloatArray:
        """Predict `(output_count, row_count, column_count)` from the raster `features` on `window`."""
        return self._convert_outputs(self._forest.predict_window(features, window, _NULL_FEATURES))

    def _convert_outputs(self, bands: FloatArray) -> FloatArray:
        """Drop the variance from the `MixedForest` outputs `bands` `(output_count, ...)`, or reweight the classes."""
        if self._forest.is_regression:
            return bands[:1]
        bands *= np.expand_dims(self._class_weights, axis=tuple(range(1, bands.ndim)))
        return bands / bands.sum(axis=0)
