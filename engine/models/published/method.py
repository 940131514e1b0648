"""The method "exact-published": a tuned forest, conditioned as a whole through its signed distances."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, override

import numpy as np

from ...conditioning.ensemble import (
    MAX_BATCH_BYTES,
    SIGNED_DISTANCE_MARGIN,
    ClassMapEnsemble,
    InfeasibleConstraintsError,
    compute_realisations,
    condition_ensemble_weights,
)
from ...conditioning.signed_distances import NODATA_CLASS_INDEX
from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.constraints import Constraints
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.model import Classifier, SerialisableModel
from ...core.samples import TrainingSet
from ...core.storage import StorageKey, to_stored_dict
from ...core.windows import Window
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...runtime.threads import map_parallel
from ...settings.methods import MethodOptions
from ..plain_forest import TreeParameters, tune_tree_parameters
from .diagnostics import ConditioningDiagnostics, compute_diagnostics
from .member_cache import MAX_CACHE_BYTES, cache_member_classes
from .members import EnsembleMember, TreeEnsemble, fit_boosted_member, fit_tree_member

_DEFAULT_MEMBER_COUNTS = {"forest": 10_000, "boosted": 1000}
_DEFAULT_REALISATION_COUNT = 1000
_MAX_MEMORY_GIB = 3  # For the largest arrays, which cover the whole grid.
_MAX_HARD_DATA_COUNT = 5000  # The quadratic programs are dense.
_MAX_DIAGNOSTIC_CELLS = 500  # These represent the map in the principal component analysis.


@dataclass(frozen=True)
class PublishedHyperparameters:
    ensemble: Annotated[str, StorageKey("ensemble")]  # "forest" or "boosted"
    sampler: Annotated[str, StorageKey("sampler")]  # "programs" or "gibbs"
    member_count: Annotated[int, StorageKey("trees")]
    realisation_count: Annotated[int, StorageKey("realisations")]
    seed: Annotated[int, StorageKey("seed")]
    tree_parameters: Annotated[TreeParameters | None, StorageKey("growth")] = None  # None for boosted members.


@dataclass
class RealisationModel(Classifier):
    """Conditioned realisations of the whole grid. A class's probability is its frequency among them."""

    is_exact = True

    realisation_classes: IntArray  # (realisation_count, valid_cell_count)
    valid_cell_indices: IntArray  # (row_count, column_count): each valid cell's column in `realisation_classes`
    class_count: int
    hyperparameters: PublishedHyperparameters
    diagnostics: ConditioningDiagnostics

    def __post_init__(self) -> None:
        self.realisation_count = len(self.realisation_classes)

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        realisations = self.predict_realisations(features, cells).T
        return np.column_stack([(realisations == class_index).mean(axis=0) for class_index in range(self.class_count)])

    @override
    def predict_realisations(self, features: FloatArray, cells: IntArray) -> IntArray:
        return self.realisation_classes.take(self.valid_cell_indices[cells[:, 0], cells[:, 1]], axis=1).T

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        parameters = {
            "ensemble": self.hyperparameters.ensemble,
            "sampler": self.hyperparameters.sampler,
            "trees": self.hyperparameters.member_count,
            "realisations": self.hyperparameters.realisation_count,
        }
        if self.hyperparameters.tree_parameters is not None:
            parameters |= to_stored_dict(self.hyperparameters.tree_parameters)
        return parameters


@dataclass(frozen=True)
class PublishedForest(SerialisableModel):
    hyperparameters: Annotated[PublishedHyperparameters, StorageKey("plan")]
    encoding: Annotated[FeatureEncoding, StorageKey("encoding")]
    members: Annotated[TreeEnsemble, StorageKey("members")]

    @override
    def refit_trees(self, samples: TrainingSet, thread_count: int | None, feedback: Feedback) -> "PublishedForest":
        return _fit_ensemble(samples, self.hyperparameters, thread_count, feedback)

    @override
    def condition(self, training_set: TrainingSet, thread_count: int | None, feedback: Feedback) -> RealisationModel:
        hyperparameters = self.hyperparameters
        _check_problem_size(training_set, hyperparameters)
        ensemble, valid_mask = self._build_map_ensemble(training_set)
        valid_cells = np.argwhere(valid_mask)
        valid_cell_indices = np.cumsum(valid_mask).reshape(valid_mask.shape) - 1

        constraints = training_set.build_constraints(SIGNED_DISTANCE_MARGIN, SIGNED_DISTANCE_MARGIN)
        weights, diagnostics = self._draw_weights(
            training_set, ensemble, constraints, valid_cells, thread_count, feedback.create_subrange(0, 0.4)
        )
        realisations = compute_realisations(
            ensemble, weights, valid_cells, thread_count, feedback.create_subrange(0.4, 1)
        )
        # Rounding can undo a solution whose weights are extreme.
        constraint_indices = valid_cell_indices[constraints.cells[:, 0], constraints.cells[:, 1]]
        is_violated = (realisations[:, constraint_indices] != constraints.target).any(axis=0)
        if is_violated.any():
            raise self._build_infeasibility_error(training_set, constraints.target[is_violated][0], infeasible_count=0)
        return RealisationModel(realisations, valid_cell_indices, ensemble.class_count, hyperparameters, diagnostics)

    def _draw_weights(
        self,
        training_set: TrainingSet,
        ensemble: ClassMapEnsemble,
        constraints: Constraints,
        valid_cells: IntArray,
        thread_count: int | None,
        feedback: Feedback,
    ) -> tuple[FloatArray, ConditioningDiagnostics]:
        """Return the conditioned weights (class_count, realisation_count, member_count), and their diagnostics."""
        diagnostic_cells = valid_cells[:: len(valid_cells) // _MAX_DIAGNOSTIC_CELLS + 1]
        query_cells = np.vstack([constraints.cells, diagnostic_cells])
        distances = ensemble.compute_member_distances(
            range(ensemble.member_count), query_cells, thread_count, feedback.create_subrange(0, 0.7)
        )
        constraint_distances, diagnostic_distances = np.split(distances, [len(constraints)], axis=2)

        weight_shape = (ensemble.class_count, self.hyperparameters.realisation_count, ensemble.member_count)
        prior_weights = np.random.default_rng(self.hyperparameters.seed).standard_normal(weight_shape, dtype=np.float32)
        try:
            weights = self._condition_weights(
                prior_weights, constraint_distances, constraints, thread_count, feedback.create_subrange(0.7, 1)
            )
        except InfeasibleConstraintsError as error:
            infeasible_count = len(error.infeasible_indices)
            raise self._build_infeasibility_error(training_set, error.class_index, infeasible_count) from error

        majority_class = int(np.bincount(training_set.target).argmax())
        diagnostics = compute_diagnostics(
            ensemble,
            majority_class,
            training_set.class_names[majority_class],
            diagnostic_distances[majority_class],
            prior_weights[majority_class],
            weights[majority_class],
        )
        return weights, diagnostics

    def _build_map_ensemble(self, training_set: TrainingSet) -> tuple[ClassMapEnsemble, BoolArray]:
        """Return the members' class maps on the grid of `training_set`, and the mask of its valid cells."""
        grid = training_set.predictor_grid
        class_count = len(training_set.class_names)
        features = grid.read_window(Window(0, 0, *grid.shape))
        valid_mask = np.isfinite(features[0])
        design = np.asfortranarray(self.encoding(features[:, valid_mask].T))
        predict_member = partial(self.members.predict_member, design=design, class_count=class_count)
        get_member_classes = cache_member_classes(predict_member, len(self.members), class_count, len(design))

        def predict_class_map(member_index: int) -> IntArray:
            class_map = np.full(grid.shape, NODATA_CLASS_INDEX, np.int16)
            class_map[valid_mask] = get_member_classes(member_index)
            return class_map

        return ClassMapEnsemble(predict_class_map, len(self.members), class_count, grid.cell_size_m), valid_mask

    def _condition_weights(
        self,
        prior_weights: FloatArray,
        constraint_distances: FloatArray,
        constraints: Constraints,
        thread_count: int | None,
        feedback: Feedback,
    ) -> FloatArray:
        """Condition `prior_weights` (class_count, realisation_count, member_count) on `constraints`, class by class.

        `constraint_distances` (class_count, member_count, constraint_count) are the members' signed distances.
        """
        gibbs_seed = self.hyperparameters.seed if self.hyperparameters.sampler == "gibbs" else None

        def condition_class(class_index: int) -> FloatArray:
            return condition_ensemble_weights(
                constraint_distances[class_index],
                constraints,
                class_index,
                prior_weights[class_index],
                gibbs_seed,
                feedback.create_silent(),
            )

        return np.array(list(map_parallel(condition_class, range(len(prior_weights)), thread_count, feedback)))

    def _build_infeasibility_error(
        self, training_set: TrainingSet, class_index: int, infeasible_count: int
    ) -> UserError:
        """Explain a failure of conditioning. At `infeasible_count` samples, all members agree and are wrong."""
        class_name = training_set.class_names[class_index]
        if infeasible_count > 0:
            cause = tr(
                "The published method has no solution for “{name}”: at {count} samples all trees make the same error."
            ).format(name=class_name, count=infeasible_count)
        else:
            cause = tr(
                "The published method has no solution for “{name}”: {trees} trees cannot honour {samples} samples."
            ).format(name=class_name, trees=self.hyperparameters.member_count, samples=len(training_set.hard_data))
        remedy = tr("Use more trees, or the method “exact”, which always has one.")
        return UserError(f"{cause} {remedy}")


STORED_MODEL_CLASS = PublishedForest


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> PublishedForest:
    hyperparameters = PublishedHyperparameters(
        ensemble=options.published.ensemble,
        sampler=options.published.sampler,
        member_count=options.forest.trees or _DEFAULT_MEMBER_COUNTS[options.published.ensemble],
        realisation_count=options.simulation.realisations or _DEFAULT_REALISATION_COUNT,
        seed=options.execution.seed,
    )
    _check_problem_size(training_set, hyperparameters)
    if hyperparameters.ensemble == "forest":
        tree_parameters = tune_tree_parameters(training_set, options.execution, feedback)
        hyperparameters = replace(hyperparameters, tree_parameters=tree_parameters)
    return _fit_ensemble(training_set.training_samples, hyperparameters, options.execution.threads, feedback)


def _fit_ensemble(
    samples: TrainingSet, hyperparameters: PublishedHyperparameters, thread_count: int | None, feedback: Feedback
) -> PublishedForest:
    encoding = fit_encoding(samples)
    design = encoding(samples.features)

    def fit_member(member_index: int) -> EnsembleMember:
        seed = (hyperparameters.seed, member_index)
        if hyperparameters.tree_parameters is None:
            return fit_boosted_member(design, samples.target, seed)
        return fit_tree_member(design, samples, hyperparameters.tree_parameters, seed)

    members = list(map_parallel(fit_member, range(hyperparameters.member_count), thread_count, feedback))
    return PublishedForest(hyperparameters, encoding, TreeEnsemble.from_members(members))


def _check_problem_size(training_set: TrainingSet, hyperparameters: PublishedHyperparameters) -> None:
    """Raise `UserError` if conditioning would exceed the limit on hard data or on memory."""
    grid = training_set.predictor_grid
    class_count = len(training_set.class_names)
    hard_data_count = len(training_set.hard_data)
    realisation_count = hyperparameters.realisation_count

    # The estimate allows for three copies of the features. Conditioning holds four copies of the weights. The
    # realisations are then computed from two copies, and a batch of signed distances.
    value_bytes = np.dtype(np.float32).itemsize
    grid_bytes = value_bytes * math.prod(grid.shape) * (class_count * realisation_count + 3 * len(grid.predictor_names))
    field_count = hyperparameters.member_count * class_count
    conditioning_bytes = value_bytes * field_count * (hard_data_count + 4 * realisation_count)
    realisation_bytes = value_bytes * field_count * 2 * realisation_count + MAX_BATCH_BYTES + MAX_CACHE_BYTES
    required_gib = (grid_bytes + max(conditioning_bytes, realisation_bytes)) / 2**30
    if required_gib > _MAX_MEMORY_GIB or hard_data_count > _MAX_HARD_DATA_COUNT:
        message = tr(
            "The published method takes at most {max_samples} samples and {max_gib} GiB, and this job has {samples} "
            "and needs {required_gib:.1f}. Use the method “exact”, which has no such limit, or larger cells or fewer "
            "realisations."
        )
        raise UserError(
            message.format(
                max_samples=_MAX_HARD_DATA_COUNT,
                max_gib=_MAX_MEMORY_GIB,
                samples=hard_data_count,
                required_gib=required_gib,
            )
        )
