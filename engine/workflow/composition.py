"""The rasters of a map of the parts of a whole, and its cross-validation."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np

from ..core.arrays import AnyArray, BoolArray, FloatArray, scatter_to_grid
from ..core.model import INTERVAL_QUANTILES, FittedModel
from ..core.samples import TrainingSet
from ..core.soil_texture import TEXTURE_LEGEND
from ..core.windows import Window
from ..io.grid import Grid
from ..io.raster.read import read_raster_cells
from ..io.raster.write import RasterWriter, create_class_raster, create_fraction_raster, create_value_raster
from ..io.tables.field_names import tokenise_heading
from ..models.exact.composition import (
    CompositionCopula,
    compute_part_statistics,
    compute_texture_probabilities,
    select_log_ratios,
)
from ..models.exact.fold_models import FoldRegressor
from ..models.exact.regressor import ConditionedRegressor
from ..models.registry import condition_model, fit_method
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..runtime.threads import limit_blas_threads
from ..settings.composition import CompositionOptions
from ..settings.execution import ExecutionOptions
from ..settings.methods import MethodOptions
from ..settings.validate import CrossValidationOptions
from ..validation.cross_validation import FitFunction, assign_folds, fit_fold_models
from ..validation.evaluation import EvaluationResult, EvaluationSplit
from ..validation.folds import merge_fold_results

STATISTIC_RASTER_NAMES = ("mean", "standard_deviation", "quantiles")
TEXTURE_RASTER_NAMES = ("texture", "texture_probability")

# The words for sand, silt and clay in English, Spanish and Chinese.
_TEXTURE_WORDS = ({"sand", "arena", "砂粒"}, {"silt", "limo", "粉粒"}, {"clay", "arcilla", "黏粒", "粘粒"})
_HARD_DATA_TOLERANCE = 1e-5  # Of a share.


def find_texture_indices(options: CompositionOptions) -> list[int]:
    """Return the indices of sand, silt and clay among the fields, or none if the composition is not a soil texture."""
    fields = options.value_fields
    indices = [
        index for words in _TEXTURE_WORDS for index, field in enumerate(fields) if words & set(tokenise_heading(field))
    ]
    if len(fields) == len(_TEXTURE_WORDS) and sorted(indices) == list(range(len(fields))):
        return indices
    if options.soil_texture and len(fields) != len(_TEXTURE_WORDS):
        message = tr("“Soil texture” needs three fields, for sand, silt and clay, but they are: {fields}.")
        raise UserError(message.format(fields=format_list(fields)))
    return list(range(len(fields))) if options.soil_texture else []


@dataclass(frozen=True)
class CompositionMap:
    """A `TileFunction`. The bands of a raster are ordered by quantile or by realisation, and then by part."""

    regressors: Sequence[ConditionedRegressor]  # One for each part.
    copula: CompositionCopula
    part_names: Sequence[str]
    total: float
    texture_indices: list[int]
    realisation_count: int  # 0 unless the realisations are written.

    def __call__(self, features: FloatArray, window: Window) -> dict[str, AnyArray]:
        valid_mask = np.isfinite(features[0])
        distributions = [regressor.build_window_distributions(features, window) for regressor in self.regressors]
        outputs = scatter_to_grid(
            self.copula.summarise(distributions, self._summarise).astype(np.float32), valid_mask, np.nan
        )
        band_counts = np.array([1, 1, len(INTERVAL_QUANTILES)]) * len(self.part_names)
        *statistics, texture_bands = np.split(outputs, band_counts.cumsum())
        layers: dict[str, AnyArray] = dict(zip(STATISTIC_RASTER_NAMES, statistics, strict=True))
        if self.texture_indices:
            layers["texture"] = np.nan_to_num(texture_bands[:1]).astype(np.uint8)
            layers["texture_probability"] = texture_bands[1:]
        if self.realisation_count:
            cells = np.argwhere(valid_mask) + window.origin
            scores = [
                regressor.error_simulator.simulate(cells, part.locations, self.realisation_count)
                for regressor, part in zip(self.regressors, distributions, strict=True)
            ]
            shares = np.concatenate(self.copula.simulate(distributions, np.array(scores)).swapaxes(0, 1))
            layers["realisations"] = scatter_to_grid((self.total * shares).astype(np.float32), valid_mask, np.nan)
        return layers

    def create_raster(self, raster_name: str, path: Path, grid: Grid) -> AbstractContextManager[RasterWriter]:
        match raster_name:
            case "texture":
                return create_class_raster(path, grid, TEXTURE_LEGEND)
            case "texture_probability":
                return create_fraction_raster(path, grid, [raster_name])
            case "quantiles":
                suffixes = [f"_P{100 * level:g}" for level in INTERVAL_QUANTILES]
            case "realisations":
                suffixes = [f"_{index + 1}" for index in range(self.realisation_count)]
            case _:
                suffixes = [""]
        return create_value_raster(path, grid, [name + suffix for suffix in suffixes for name in self.part_names])

    def check_hard_data(self, raster_paths: Mapping[str, Path], hard_data: TrainingSet) -> BoolArray:
        """Return `(sample_count,)`: whether the written mean reproduces each of `hard_data` without uncertainty."""
        errors = read_raster_cells(raster_paths["mean"], hard_data.cells) / self.total - hard_data.target
        standard_deviations = read_raster_cells(raster_paths["standard_deviation"], hard_data.cells)
        return ((np.abs(errors) < _HARD_DATA_TOLERANCE) & (standard_deviations == 0)).all(axis=1)

    def _summarise(self, shares: FloatArray) -> FloatArray:
        """Return the bands `(band_count, cell_count)` of the statistics, then any texture code and its probability."""
        bands = self.total * np.concatenate(compute_part_statistics(shares).swapaxes(0, 1))
        if not self.texture_indices:
            return bands
        probabilities = compute_texture_probabilities(shares[self.texture_indices])
        return np.vstack([bands, probabilities.argmax(axis=0) + 1, probabilities.max(axis=0)])


def fit_part_models(training_set: TrainingSet, execution: ExecutionOptions, feedback: Feedback) -> list[FittedModel]:
    """Fit the default method to each log-ratio. The seeds differ, so that the realisations' errors are independent."""
    part_count = training_set.target.shape[1]
    fitted_models = []
    for index in range(part_count):
        options = MethodOptions(execution=replace(execution, seed=execution.seed * part_count + index))
        part_feedback = feedback.create_subrange(index / part_count, (index + 1) / part_count)
        fitted_models.append(fit_method("exact", select_log_ratios(training_set, index), options, part_feedback))
    return fitted_models


def condition_part_models(
    fitted_models: Sequence[FittedModel], training_set: TrainingSet, thread_count: int | None, feedback: Feedback
) -> list[ConditionedRegressor]:
    models = [
        condition_model(model, select_log_ratios(training_set, index), thread_count, feedback.create_silent())
        for index, model in enumerate(fitted_models)
    ]
    return cast(list[ConditionedRegressor], models)


def cross_validate_parts(
    training_set: TrainingSet,
    fitted_models: Sequence[FittedModel],
    composition_map: CompositionMap,
    execution: ExecutionOptions,
    feedback: Feedback,
) -> list[EvaluationResult]:
    """Return the held-out predictions of each part, in its own units. Raise `UserError` if there are no folds."""
    part_sets = [select_log_ratios(training_set, index) for index in range(len(fitted_models))]
    samples = part_sets[0].evaluation_samples
    fold_indices = assign_folds(samples, CrossValidationOptions(), execution.seed)
    fold_fitters = [cast(FitFunction, model.create_fold_fitter(execution.threads, feedback)) for model in fitted_models]
    iterate_folds = partial(fit_fold_models, fold_indices=fold_indices, feedback=feedback)
    fold_statistics = []
    with limit_blas_threads():
        for folds in zip(*map(iterate_folds, fold_fitters, part_sets), strict=True):
            distributions = [
                cast(FoldRegressor, model).build_point_distributions(samples.features[indices], samples.cells[indices])
                for indices, model in folds
            ]
            fold_statistics.append(composition_map.copula.summarise(distributions, compute_part_statistics).T)
    predictions = composition_map.total * merge_fold_results(fold_statistics, fold_indices)
    return [
        EvaluationResult(EvaluationSplit(replace(training_set, target=values), fold_indices), predictions[..., index])
        for index, values in enumerate(composition_map.total * training_set.target.T)
    ]
