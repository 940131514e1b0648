"""Storage of a run's out-of-fold predictions, which save an update from fitting the folds again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.storage import StorageKey
from .directory import RunDirectory
from .files import OUT_OF_FOLD_FILENAME, make_corrupt_run_error
from .serialisation import read_npz, write_npz


@dataclass(frozen=True)
class OutOfFoldPredictions:
    cells: Annotated[IntArray, StorageKey("cells")]  # (sample_count, 2), sorted
    fold_indices: Annotated[IntArray, StorageKey("folds")]  # (sample_count,)
    probabilities: Annotated[FloatArray, StorageKey("probabilities")]  # (sample_count, class_count)


def write_out_of_fold_predictions(path: Path, predictions: OutOfFoldPredictions) -> None:
    write_npz(path, {"held_out": predictions})


def read_out_of_fold_predictions(run_directory: RunDirectory) -> OutOfFoldPredictions | None:
    """Return None if the run stored none. Raise `UserError` if the file is damaged."""
    if OUT_OF_FOLD_FILENAME not in run_directory.metadata.filenames:
        return None
    path = run_directory.path / OUT_OF_FOLD_FILENAME
    predictions: OutOfFoldPredictions = read_npz(path, {"held_out": OutOfFoldPredictions})["held_out"]
    if not _is_valid(predictions, len(run_directory.legend.names)):
        raise make_corrupt_run_error(path)
    return predictions


def _is_valid(predictions: OutOfFoldPredictions, class_count: int) -> bool:
    sample_count = predictions.fold_indices.size
    return (
        sample_count > 0
        and predictions.cells.shape == (sample_count, 2)
        and predictions.fold_indices.shape == (sample_count,)
        and predictions.probabilities.shape == (sample_count, class_count)
        and predictions.cells.dtype.kind == "i"
        and predictions.fold_indices.dtype.kind == "i"
        and predictions.probabilities.dtype.kind == "f"
        and bool(np.isfinite(predictions.probabilities).all())
    )
