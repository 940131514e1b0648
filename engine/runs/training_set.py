"""Storage of a run's training set, so that the run can be transferred to another area without its rasters."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import BoolArray, FloatArray
from ..core.evidence import Evidence
from ..core.samples import PredictorGrid, SampleTable, TrainingSet
from ..core.storage import StorageKey
from ..core.uncertain_labels import UncertainLabels
from ..core.windows import Window
from ..io.grid import Grid
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from .directory import RunDirectory
from .files import TRAINING_SET_FILENAME, make_corrupt_run_error
from .predictors import open_run_predictors
from .samples import read_sample_table
from .serialisation import read_npz, write_npz


@dataclass(frozen=True)
class StoredTrainingSet:
    samples: Annotated[SampleTable, StorageKey("rows")]
    features: Annotated[FloatArray, StorageKey("values")]  # (sample_count, predictor_count)
    predictor_names: Annotated[NDArray[np.str_], StorageKey("names")]  # (predictor_count,)
    is_categorical: Annotated[BoolArray, StorageKey("categorical")]  # (predictor_count,)
    class_names: Annotated[NDArray[np.str_], StorageKey("classes")]  # (class_count,)
    is_log_transformed: Annotated[bool, StorageKey("logarithms")]
    valid_mask: Annotated[BoolArray, StorageKey("mapped")]  # Of the predictor grid's overview.
    overview_stride: Annotated[int, StorageKey("stride")]
    limits: Annotated[FloatArray | None, StorageKey("limits")]  # As in `TrainingSet`.
    uncertain_labels: Annotated[UncertainLabels | None, StorageKey("uncertain")]

    @classmethod
    def from_training_set(cls, training_set: TrainingSet) -> Self:
        """Keep the training samples, and drop any prior map from the predictors, since it covers no other area."""
        samples = training_set.training_samples
        predictor_grid = training_set.predictor_grid
        keep_mask = np.ones(len(predictor_grid.predictor_names), dtype=bool)
        if prior_map := training_set.evidence.prior_map:
            keep_mask[prior_map.predictor_index] = False
        return cls(
            samples=samples.to_sample_table(),
            features=samples.features[:, keep_mask],
            predictor_names=np.array(predictor_grid.predictor_names)[keep_mask],
            is_categorical=np.array(predictor_grid.is_categorical)[keep_mask],
            class_names=np.array(samples.class_names, dtype=str),
            is_log_transformed=samples.is_log_transformed,
            valid_mask=np.isfinite(predictor_grid.overview[0]),
            overview_stride=predictor_grid.overview_stride,
            limits=samples.limits,
            uncertain_labels=samples.evidence.uncertain_labels,
        )

    def to_training_set(self, grid: Grid) -> TrainingSet:
        """Return a training set whose predictor grid has the valid-data mask, but no predictor values."""
        overview = np.where(self.valid_mask, np.float32(0), np.float32(np.nan))[np.newaxis]
        predictor_grid = PredictorGrid(
            shape=grid.shape,
            cell_size_m=grid.cell_size_m,
            predictor_names=tuple(self.predictor_names.tolist()),
            is_categorical=tuple(self.is_categorical.tolist()),
            overview=overview,
            overview_stride=self.overview_stride,
            read_window=_refuse_window_read,
        )
        return TrainingSet(
            **vars(self.samples),
            features=self.features,
            predictor_grid=predictor_grid,
            class_names=tuple(self.class_names.tolist()),
            is_log_transformed=self.is_log_transformed,
            evidence=Evidence(uncertain_labels=self.uncertain_labels),
            limits=self.limits,
        )


def _refuse_window_read(window: Window) -> NoReturn:
    raise NotImplementedError(f"A stored training set has no rasters, so {window} cannot be read.")


def write_training_set(path: Path, training_set: TrainingSet) -> None:
    write_npz(path, {"lessons": StoredTrainingSet.from_training_set(training_set)})


def read_training_set(run_directory: RunDirectory, thread_count: int | None, feedback: Feedback) -> TrainingSet:
    """Read the run's training set. Only the valid-data mask of its predictor grid can be relied on."""
    if run_directory.metadata.transfer:
        message = tr("{folder} was itself made by applying a run. Apply that first run instead.")
        raise UserError(message.format(folder=run_directory.path))
    if TRAINING_SET_FILENAME not in run_directory.metadata.filenames:
        return _rebuild_training_set(run_directory, thread_count, feedback)
    path = run_directory.path / TRAINING_SET_FILENAME
    stored_set: StoredTrainingSet = read_npz(path, {"lessons": StoredTrainingSet})["lessons"]
    expected_shape = (len(stored_set.samples), len(stored_set.predictor_names))
    if stored_set.features.shape != expected_shape or not np.isfinite(stored_set.features).all():
        raise make_corrupt_run_error(path)
    return stored_set.to_training_set(run_directory.model_grid)


def _rebuild_training_set(run_directory: RunDirectory, thread_count: int | None, feedback: Feedback) -> TrainingSet:
    """Read the features from the predictors. Format 1 runs and edited runs store their samples, but no features."""
    message = tr("{folder} holds no predictor values to learn from. Make that map again, and apply the new run.")
    no_features_error = UserError(message.format(folder=run_directory.path))
    if not run_directory.metadata.is_classification:
        raise no_features_error
    predictors = open_run_predictors(run_directory, None, thread_count, feedback)
    samples = read_sample_table(run_directory).training_samples
    class_names = run_directory.legend.names
    features = predictors.read_cells(samples.cells)
    if samples.target.max() >= len(class_names) or np.isnan(features).any():
        raise no_features_error
    return TrainingSet(
        **vars(samples), features=features, predictor_grid=predictors.predictor_grid, class_names=class_names
    )
