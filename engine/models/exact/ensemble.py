"""The unconditioned ensemble of kriging and the forest, and its evaluation on a lattice."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self, override

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.lattice import Lattice, smooth_images
from ...core.samples import PredictorGrid, TrainingSet
from ...core.spatial_grouping import argsort_spatially
from ...core.windows import Window, iterate_tiles
from ...geostatistics.kriging import PartitionedKriging
from ...runtime.feedback import Feedback
from ...runtime.threads import map_parallel
from ..hyperparameters import MethodConstants
from ..stratigraphy.field import StratigraphicField
from ..stratigraphy.fitting import fit_stratigraphic_model
from ..stratigraphy.observations import ColumnEvidence
from .faulted_lattice import build_lattice
from .outcrop_field import OutcropField
from .parameters import ClassifierParameters, FittedParameters, RegressorParameters
from .prior_field import MeanVarianceField, ProbabilityField
from .prior_map import PriorMapEncoder, PriorMapKriging
from .spatial_features import SpatialFeatures

_TARGET_NODE_COUNT = 120_000  # With many samples, this gives each sample fewer nodes.
_MAX_LATTICE_ELEMENT_COUNT = 2**25
_MIN_OVERVIEW_STEP_RATIO = 0.75  # A step of at least this many overview cells is rounded to whole overview cells.
_NODE_TILE_SIZE = 64


class LatticeLayout(NamedTuple):
    step: int  # Cells between adjacent nodes.
    offset: int  # The row and the column of the first node.

    def compute_node_indices(self, cell_count: int) -> IntArray:
        """Return the cell index of each node along an axis of `cell_count` cells. There is at least one node."""
        if cell_count <= self.offset:
            return np.array([cell_count - 1])
        return np.arange(self.offset, cell_count, self.step)


@dataclass(frozen=True)
class EnsemblePredictor(ABC):
    """Fitted parameters, bound to one grid and to the samples on it."""

    parameters: FittedParameters
    spatial_features: SpatialFeatures
    kriging: PartitionedKriging

    _lattice_dtype: ClassVar[type[np.floating]]

    def predict_points(self, features: FloatArray, cells: IntArray) -> FloatArray:
        """Predict `(point_count, output_count)` without smoothing, from `features` `(point_count, predictor_count)`."""
        order = argsort_spatially(cells)
        features = features[order]
        cells = cells[order]
        outputs = self._combine_predictions(features, cells, self._predict_forest(features, cells))
        self._finalise_outputs(outputs)
        return outputs[np.argsort(order)]

    def perturb_feature(self, predictor_index: int) -> Self:
        return replace(self, spatial_features=self.spatial_features.perturb_feature(predictor_index))

    @abstractmethod
    def _get_mean_outputs(self) -> FloatArray:
        """Return the outputs `(output_count,)` at a cell of which nothing is known."""

    @abstractmethod
    def _combine_predictions(
        self, features: FloatArray, cells: IntArray, forest_outputs: FloatArray | None
    ) -> FloatArray:
        """Return the outputs `(point_count, output_count)` at `cells`, which must be in a spatially compact order."""

    def _finalise_outputs(self, outputs: FloatArray) -> None:  # noqa: B027 - optional for subclasses
        """Apply the steps that follow smoothing to `outputs` `(point_count, output_count)`, in place."""

    def _predict_forest(self, features: FloatArray, cells: IntArray) -> FloatArray | None:
        forest = self.parameters.forest
        return None if forest is None else forest.predict_points(features, cells, self.spatial_features)

    def _compute_unsmoothed_part(self, features: FloatArray, forest_outputs: FloatArray | None) -> FloatArray | float:
        """Return the part of the outputs that the prior field evaluates at each cell, instead of interpolating it."""
        if forest_outputs is None:
            return 0.0
        return self.parameters.hyperparameters.unsmoothed_forest_weight * forest_outputs

    def _build_lattice(self, grid: PredictorGrid, thread_count: int | None, feedback: Feedback) -> Lattice:
        """Evaluate the smooth part of the outputs on a lattice over `grid`, and smooth it, but not across faults."""
        hyperparameters = self.parameters.hyperparameters
        mean_outputs = self._get_mean_outputs()
        layout = compute_lattice_layout(
            grid, hyperparameters.sample_spacing_m, len(mean_outputs), self.parameters.constants
        )
        node_rows = layout.compute_node_indices(grid.shape[0])
        node_columns = layout.compute_node_indices(grid.shape[1])
        shape = (len(node_rows), len(node_columns))
        images = np.zeros((len(mean_outputs), *shape), dtype=self._lattice_dtype)
        valid_mask: BoolArray = np.zeros(shape, dtype=bool)

        def evaluate_tile(tile: Window) -> None:
            row_slice, column_slice = tile.slices
            rows = node_rows[row_slice]
            columns = node_columns[column_slice]
            node_features = _read_node_features(grid, rows, columns, layout.step)
            tile_mask = np.isfinite(node_features[0])
            valid_mask[tile.slices] = tile_mask
            if not tile_mask.any():
                return
            features = node_features[:, tile_mask].T
            cells = np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1)[tile_mask]
            forest_outputs = self._predict_forest(features, cells)
            outputs = self._combine_predictions(features, cells, forest_outputs)
            smooth_part = outputs - self._compute_unsmoothed_part(features, forest_outputs)
            images[:, row_slice, column_slice][:, tile_mask] = smooth_part.T

        list(map_parallel(evaluate_tile, iterate_tiles(shape, _NODE_TILE_SIZE), thread_count, feedback))
        if not valid_mask.any():  # A very narrow valid area can lie entirely between the nodes.
            images[:] = mean_outputs[:, np.newaxis, np.newaxis]
            valid_mask[:] = True

        sigmas = hyperparameters.smoothing_sigma_m / (layout.step * np.array(grid.cell_size_m))
        smoothed_images = smooth_images(images, valid_mask, sigmas)
        structural_coordinates = self.spatial_features.structural_coordinates
        fault_proximity = structural_coordinates.compute_fault_proximity(node_rows, node_columns, sigmas)
        if fault_proximity is not None:
            smoothed_images += (fault_proximity * valid_mask).astype(images.dtype) * (images - smoothed_images)
        return build_lattice(smoothed_images, layout.step, layout.offset, self.spatial_features.evidence.faults)


@dataclass(frozen=True)
class ClassificationEnsemble(EnsemblePredictor):
    """Combines indicator kriging, the forest and, if they were fitted, the stratigraphic model and the prior map."""

    parameters: ClassifierParameters
    prior_map_kriging: PriorMapKriging | None
    column_evidence: ColumnEvidence | None = None
    stratigraphic_field: StratigraphicField | None = None
    outcrop_field: OutcropField | None = None  # Replaces `stratigraphic_field` while the lattice is evaluated.

    _lattice_dtype = np.float32

    @classmethod
    def from_samples(cls, parameters: ClassifierParameters, samples: TrainingSet, feedback: Feedback) -> Self:
        spatial_features, kriging = _bind_to_samples(parameters, samples, feedback)
        prior_map_kriging = None
        prior_map = samples.evidence.prior_map
        if parameters.prior_map_parameters is not None and prior_map is not None:
            encoder = PriorMapEncoder(prior_map, samples, spatial_features.sample_spacing_m, parameters.constants)
            prior_map_kriging = PriorMapKriging(encoder, parameters.prior_map_parameters, samples, kriging.sites)
        model = parameters.stratigraphic_model
        column = samples.evidence.column
        if model is None or column is None:
            return cls(parameters, spatial_features, kriging, prior_map_kriging)
        read_prior_map = None if prior_map_kriging is None else prior_map_kriging.encoder.get_class_indices
        evidence = ColumnEvidence(
            column, samples, read_prior_map, spatial_features.sample_spacing_m, parameters.constants
        )
        return cls(parameters, spatial_features, kriging, prior_map_kriging, evidence, model.condition(evidence))

    def refit_levels(self, feedback: Feedback) -> Self:
        """Return the ensemble with a column whose layers and thicknesses follow from its own samples alone."""
        if self.column_evidence is None:
            return self
        model = fit_stratigraphic_model(self.column_evidence, feedback, self.parameters.stratigraphic_model)
        field = None if model is None else model.condition(self.column_evidence)
        return replace(self, parameters=replace(self.parameters, stratigraphic_model=model), stratigraphic_field=field)

    def build_prior_field(self, grid: PredictorGrid, thread_count: int | None, feedback: Feedback) -> ProbabilityField:
        outcrop_field = None
        if self.stratigraphic_field is not None and self.column_evidence is not None:
            outcrop_field = OutcropField(self.stratigraphic_field, self.column_evidence, thread_count, feedback)
        lattice = replace(self, outcrop_field=outcrop_field)._build_lattice(grid, thread_count, feedback)
        encoder = None if self.prior_map_kriging is None else self.prior_map_kriging.encoder
        prior_field = ProbabilityField(
            self.parameters, lattice, self.spatial_features, encoder, self.stratigraphic_field
        )
        if not prior_field.requires_features:
            # Nothing is added after interpolation, so the nodes can be sharpened once, instead of every cell.
            self.parameters.sharpen_probabilities(lattice.images)
        return prior_field

    @override
    def _get_mean_outputs(self) -> FloatArray:
        return self.kriging.mean

    @override
    def _combine_predictions(
        self, features: FloatArray, cells: IntArray, forest_outputs: FloatArray | None
    ) -> FloatArray:
        sites = self.spatial_features.build_sites(features, cells, self.parameters.category_encoding)
        estimates = self.kriging.predict_points(sites)
        probabilities = self.parameters.combine_predictions(estimates, forest_outputs, self.kriging.mean)
        stratigraphic_model = self.parameters.stratigraphic_model
        field = self.outcrop_field or self.stratigraphic_field
        if stratigraphic_model is not None and field is not None:
            points = np.column_stack([cells, self.spatial_features.evidence.get_elevations_m(features.T)]).astype(float)
            probabilities = stratigraphic_model.blend_probabilities(probabilities, field.predict_probabilities(points))
        if self.prior_map_kriging is not None:
            self.prior_map_kriging.update_probabilities(probabilities, features, cells, sites)
        return probabilities

    @override
    def _finalise_outputs(self, outputs: FloatArray) -> None:
        self.parameters.sharpen_probabilities(outputs.T)

    @override
    def _compute_unsmoothed_part(self, features: FloatArray, forest_outputs: FloatArray | None) -> FloatArray | float:
        forest_part = super()._compute_unsmoothed_part(features, forest_outputs)
        if self.prior_map_kriging is None:
            return forest_part
        map_indicators = self.prior_map_kriging.encoder.compute_indicators(features)
        return forest_part + self.prior_map_kriging.parameters.unsmoothed_weight * map_indicators


@dataclass(frozen=True)
class RegressionEnsemble(EnsemblePredictor):
    """Combines kriging of the scores of a continuous target with a regression forest."""

    parameters: RegressorParameters

    _lattice_dtype = np.float64

    @classmethod
    def from_samples(cls, parameters: RegressorParameters, samples: TrainingSet, feedback: Feedback) -> Self:
        spatial_features, kriging = _bind_to_samples(parameters, samples, feedback)
        return cls(parameters, spatial_features, kriging)

    def build_prior_field(self, grid: PredictorGrid, thread_count: int | None, feedback: Feedback) -> MeanVarianceField:
        lattice = self._build_lattice(grid, thread_count, feedback)
        return MeanVarianceField(self.parameters, lattice, self.spatial_features)

    @override
    def _get_mean_outputs(self) -> FloatArray:
        return np.append(self.kriging.mean, 1)  # The normalised variance has a mean of 1.

    @override
    def _combine_predictions(
        self, features: FloatArray, cells: IntArray, forest_outputs: FloatArray | None
    ) -> FloatArray:
        sites = self.spatial_features.build_sites(features, cells, self.parameters.category_encoding)
        return self.parameters.combine_predictions(
            self.kriging.predict_points(sites), forest_outputs, self.kriging.mean[0]
        )

    @override
    def _finalise_outputs(self, outputs: FloatArray) -> None:
        self.parameters.calibration.calibrate_bands(outputs.T)

    @override
    def _predict_forest(self, features: FloatArray, cells: IntArray) -> FloatArray | None:
        forest_outputs = super()._predict_forest(features, cells)
        if forest_outputs is not None:
            self.parameters.normalise_forest_variance(forest_outputs[:, 1])
        return forest_outputs


def compute_lattice_layout(
    grid: PredictorGrid, sample_spacing_m: float, channel_count: int, constants: MethodConstants
) -> LatticeLayout:
    """Return a lattice that is as fine as the samples can resolve, whatever the cell size of `grid`.

    Where possible its nodes lie on cells of the overview, which saves a pass over the predictor files.
    """
    cell_count = math.prod(grid.shape)
    spacing_cells = sample_spacing_m / max(grid.cell_size_m)
    min_step = spacing_cells / constants.max_lattice_density
    max_step = spacing_cells / constants.min_lattice_density
    ideal_step = float(np.clip((cell_count / _TARGET_NODE_COUNT) ** 0.5, min_step, max_step))
    ideal_step = max(ideal_step, (cell_count * channel_count / _MAX_LATTICE_ELEMENT_COUNT) ** 0.5)

    stride = grid.overview_stride
    if ideal_step < _MIN_OVERVIEW_STEP_RATIO * stride:
        step = max(1, round(ideal_step))
        return LatticeLayout(step, offset=step // 2)
    overview_step = max(1, round(ideal_step / stride))
    return LatticeLayout(overview_step * stride, offset=overview_step // 2 * stride + stride // 2)


def _bind_to_samples(
    parameters: FittedParameters, samples: TrainingSet, feedback: Feedback
) -> tuple[SpatialFeatures, PartitionedKriging]:
    spatial_features = SpatialFeatures.from_training_set(
        samples, parameters.hyperparameters.sample_spacing_m, parameters.constants, feedback
    )
    sites = spatial_features.build_sites(samples.features, samples.cells, parameters.category_encoding)
    return spatial_features, PartitionedKriging(parameters.covariance, sites, samples.encoded_target)


def _read_node_features(grid: PredictorGrid, rows: IntArray, columns: IntArray, step: int) -> FloatArray:
    """Return the predictors `(predictor_count, len(rows), len(columns))` at lattice nodes that are `step` apart."""
    stride = grid.overview_stride
    if step % stride == 0:
        return grid.overview[:, rows // stride][:, :, columns // stride]
    strips = []
    for strip_rows in np.array_split(rows, min(len(rows), step)):  # Reading in strips bounds the memory.
        window = Window(int(strip_rows[0]), int(columns[0]), int(np.ptp(strip_rows)) + 1, int(np.ptp(columns)) + 1)
        strips.append(grid.read_window(window)[:, strip_rows - window.row])
    return np.concatenate(strips, axis=1)[:, :, columns - columns[0]]
