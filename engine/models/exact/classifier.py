"""Conditioning of class probabilities on hard data.

The signed distance of a class is `probability_floor` less its probability, so it is negative where the class can occur.
At a sample, the correction makes it positive for all other classes. The conditioned probabilities are proportional to
the negative parts, so a sample's own class has probability 1. They are held as votes, which are whole multiples of the
resolution of the probability raster.

Arrays of distances and of votes are `(class_count, ...)`, so that the same functions serve points and rasters.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, override

import numpy as np

from ...conditioning.correction import CorrectionField, solve_class_correction
from ...core.arrays import BoolArray, FloatArray, IntArray, round_to_counts, scatter_to_grid
from ...core.constraints import OUTSIDE_SIGN, Constraints, Origin
from ...core.evidence import ExclusionProvider
from ...core.model import Classifier, TilePrediction
from ...core.samples import TrainingSet
from ...core.windows import Window
from ...runtime.feedback import Feedback
from .parameters import ClassifierParameters
from .prior_field import PriorField
from .simulation import ClassSimulator, ErrorGeometry

_EXCLUDED_DISTANCE = 1e6  # No correction makes this negative.
_VOTE_COUNT = 250


@dataclass
class ConditionedClassifier(Classifier):
    is_exact = True

    prior_field: PriorField
    correction: CorrectionField
    error_geometry: ErrorGeometry
    exclusions: ExclusionProvider | None = None

    def __post_init__(self) -> None:
        parameters = self.prior_field.parameters
        covariance = self.correction.covariance
        # Conditioning may have shortened the range.
        self.hyperparameters = replace(parameters.hyperparameters, correction_range_m=covariance.range_m)
        self.requires_features = self.prior_field.requires_features or self.exclusions is not None
        self.realisation_count = self.hyperparameters.realisation_count
        self.column_order = parameters.column_order if isinstance(parameters, ClassifierParameters) else None
        self._probability_floor = parameters.constants.probability_floor
        self._simulator = ClassSimulator.from_geometry(
            self.error_geometry, self.column_order, self.hyperparameters.seed
        )

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return self._predict_votes(features, cells).T / _VOTE_COUNT

    @override
    def predict_unconditioned(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return self.prior_field.predict_points(features, cells)

    @override
    def predict_realisations(self, features: FloatArray, cells: IntArray) -> IntArray:
        votes = self._predict_votes(features, cells)
        return self.simulate(votes, np.arange(len(votes)), cells)

    @override
    def predict_tile(
        self, features: FloatArray, window: Window, *, include_realisations: bool = False
    ) -> TilePrediction:
        class_indices, votes = self._predict_window_votes(features, window)
        realisations = None
        if include_realisations:
            valid_mask = np.isfinite(features[0])
            cells = np.argwhere(valid_mask) + window.origin
            point_realisations = self.simulate(votes[:, valid_mask], class_indices, cells)
            realisations = scatter_to_grid(point_realisations.T, valid_mask)
        return TilePrediction(class_indices, np.divide(votes, _VOTE_COUNT, out=votes), realisations)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        selected_parameters = self.prior_field.parameters.get_selected_parameters()
        return selected_parameters | {"correction_range": self.hyperparameters.correction_range_m}

    def simulate(self, votes: FloatArray, class_indices: IntArray, cells: IntArray) -> IntArray:
        """Draw class indices `(point_count, realisation_count)` from `votes` `(len(class_indices), point_count)`."""
        return self._simulator.simulate(votes, class_indices, cells, self.realisation_count)

    def _predict_votes(self, features: FloatArray, cells: IntArray) -> FloatArray:
        distances = _predict_signed_distances(self.prior_field, features, cells, self.exclusions)
        return self._allocate_votes(distances.T + self.correction.evaluate_points(cells).T)

    def _predict_window_votes(self, features: FloatArray, window: Window) -> tuple[IntArray, FloatArray]:
        """Return the indices of the classes that can occur on `window`, and the raster of their votes."""
        exclusion_masks = {}
        if self.exclusions is not None:
            window_masks = self.exclusions.compute_window_masks(features, window)
            exclusion_masks = {class_index: mask for class_index, mask in window_masks.items() if mask.any()}

        # An exclusion redistributes probability among all classes, so none can then be omitted.
        has_exclusions = bool(exclusion_masks)
        is_required = self.correction.find_decreased_channels(window) | has_exclusions
        class_indices, probabilities = self.prior_field.predict_probable_classes(
            features, window, self._probability_floor / 2, is_required
        )
        distances = _to_signed_distances(probabilities, exclusion_masks, self._probability_floor)
        self.correction.add_to_window(distances, window, class_indices)
        if has_exclusions:
            return class_indices, self._allocate_votes(distances)

        can_occur = distances.min(axis=(1, 2)) < 0
        can_occur[distances.max(axis=(1, 2)).argmin()] = True  # At least one class must remain.
        return class_indices[can_occur], self._allocate_votes(distances[can_occur])

    def _allocate_votes(self, distances: FloatArray) -> FloatArray:
        """Divide the votes among the classes, in proportion to the negative parts of their `distances`."""
        votes = np.minimum(distances, 0)
        votes *= _VOTE_COUNT / np.minimum(votes.sum(axis=0), -1e-9)
        np.floor(votes, out=votes)
        return round_to_counts(votes, _VOTE_COUNT, distances == distances.min(axis=0))


def build_conditioned_classifier(
    prior_field: PriorField, error_geometry: ErrorGeometry, training_set: TrainingSet, feedback: Feedback
) -> ConditionedClassifier:
    """Condition `prior_field` on the hard data and the exclusions of `training_set`."""
    hyperparameters = prior_field.parameters.hyperparameters
    constants = prior_field.parameters.constants
    hard_data = training_set.hard_data
    exclusions = training_set.evidence.exclusions
    constraints = hard_data.build_constraints(hyperparameters.margin, constants.competing_class_margin)
    distances = _predict_signed_distances(prior_field, hard_data.features, hard_data.cells, exclusions)
    initial_mask = hard_data.is_training_sample
    if exclusions is not None:
        # These constraints act on the distances without exclusions, so that a class fades out toward its exclusion.
        outside, outside_features = _build_exclusion_constraints(
            exclusions, hard_data, constants.competing_class_margin
        )
        outside_distances = _predict_signed_distances(prior_field, outside_features, outside.cells, exclusions=None)
        constraints = constraints.concatenate(outside)
        distances = np.vstack([distances, outside_distances])
        initial_mask = np.concatenate([initial_mask, np.zeros(len(outside), dtype=bool)])
    if training_set.is_alternative.any():
        outside, outside_distances = _build_alternative_constraints(prior_field, training_set)
        constraints = constraints.concatenate(outside)
        distances = np.vstack([distances, outside_distances])
        initial_mask = np.concatenate([initial_mask, np.zeros(len(outside), dtype=bool)])
    covariance = hyperparameters.build_correction_covariance(training_set, constants)
    correction = solve_class_correction(constraints, distances, initial_mask, covariance, feedback)
    return ConditionedClassifier(prior_field, correction, error_geometry, exclusions)


def _build_exclusion_constraints(
    exclusions: ExclusionProvider, hard_data: TrainingSet, margin: float
) -> tuple[Constraints, FloatArray]:
    """Return constraints that put each control cell outside its excluded class, and approximate features there."""
    cells, first_indices = np.unique(exclusions.control_cells, axis=0, return_index=True)
    features = hard_data.predictor_grid.get_overview_features(cells)
    is_usable = np.isfinite(features[:, 0]) & ~hard_data.contains_cells(cells)
    class_indices = exclusions.control_classes[first_indices]
    return _build_outside_constraints(cells[is_usable], class_indices[is_usable], margin), features[is_usable]


def _build_alternative_constraints(
    prior_field: PriorField, training_set: TrainingSet
) -> tuple[Constraints, FloatArray]:
    """Return constraints that put each sample with alternatives outside its likeliest other classes, and distances.

    They make those classes fade out around the sample. Its exclusions remove the remaining classes from its cell.
    """
    samples = training_set.select_rows(training_set.is_alternative)
    distances = _predict_signed_distances(prior_field, samples.features, samples.cells, exclusions=None)
    is_ruled_out = samples.evidence.compute_ruled_out_mask(samples.cells, len(samples.class_names))
    thresholds = np.maximum(*(np.where(mask, distances, np.inf).min(axis=1) for mask in (is_ruled_out, ~is_ruled_out)))
    sample_indices, class_indices = np.nonzero(is_ruled_out & (distances <= thresholds[:, np.newaxis]))
    margin = prior_field.parameters.constants.competing_class_margin
    return _build_outside_constraints(samples.cells[sample_indices], class_indices, margin), distances[sample_indices]


def _build_outside_constraints(cells: IntArray, class_indices: IntArray, margin: float) -> Constraints:
    return Constraints(
        cells=cells,
        target=class_indices,
        signs=np.full(len(cells), OUTSIDE_SIGN),
        margins=np.full(len(cells), margin),
        origins=np.full(len(cells), Origin.FIELD),
        competing_class_margin=margin,
    )


def _predict_signed_distances(
    prior_field: PriorField, features: FloatArray, cells: IntArray, exclusions: ExclusionProvider | None
) -> FloatArray:
    """Return the unconditioned signed distances `(point_count, class_count)` at `cells`."""
    exclusion_masks = {} if exclusions is None else exclusions.compute_point_masks(features, cells)
    probabilities = prior_field.predict_points(features, cells)
    return _to_signed_distances(probabilities.T, exclusion_masks, prior_field.parameters.constants.probability_floor).T


def _to_signed_distances(
    probabilities: FloatArray, exclusion_masks: Mapping[int, BoolArray], probability_floor: float
) -> FloatArray:
    """Convert `probabilities` `(class_count, ...)` in place. Where a class is excluded, the others are renormalised."""
    if exclusion_masks:
        for class_index, mask in exclusion_masks.items():
            probabilities[class_index, mask] = 0
        has_exclusion = np.any(list(exclusion_masks.values()), axis=0)
        probabilities[:, has_exclusion] /= np.maximum(probabilities[:, has_exclusion].sum(axis=0), 1e-30)
    distances = np.subtract(probability_floor, probabilities, out=probabilities)
    for class_index, mask in exclusion_masks.items():
        distances[class_index, mask] = _EXCLUDED_DISTANCE
    return distances
