"""Tile-by-tile prediction of a model's rasters, on threads or on a Dask cluster. No whole raster is held in memory."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..core.arrays import AnyArray, BoolArray, FloatArray
from ..core.model import PredictiveModel
from ..core.samples import TrainingSet
from ..core.windows import Window, iterate_tiles
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.write import RasterWriter
from ..observations.predictor_reader import PredictorReader
from ..report.elements import ReportSection
from ..runs.metadata import RunMetadata
from ..runs.writer import RunWriter
from ..runtime.cluster import open_cluster_executor
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..runtime.threads import map_ordered, open_thread_pool
from ..settings.predict import MapSettings
from ..validation.map_accuracy import ExtrapolationMask
from .assessment import AccuracyAssessment
from .inputs import ModelInputs
from .kept_tiles import KeptTiles

# From the features (predictor_count, row_count, column_count) of a window of the model's grid, the values of each
# raster by name. An entry that names no raster is a statistic, which is summed over the tiles into `TileTotals`.
type TileFunction = Callable[[FloatArray, Window], dict[str, AnyArray]]
type TileTotals = Mapping[str, AnyArray]


class OutputWriter(ABC):
    """The rasters, tables and report sections of one kind of map."""

    model: PredictiveModel  # In the target's own units.
    compute_tile: TileFunction  # It is pickled for a cluster, so it must not refer to the writer.
    requires_features = True  # False if `compute_tile` reads only the NoData mask from the features.

    @abstractmethod
    def create_raster(self, raster_name: str, path: Path) -> AbstractContextManager[RasterWriter]: ...

    @abstractmethod
    def check_hard_data(self, raster_paths: Mapping[str, Path], hard_data: TrainingSet) -> BoolArray:
        """Return (sample_count,): whether the written rasters reproduce each sample of `hard_data`."""

    @abstractmethod
    def finalise_outputs(self, run_writer: RunWriter, totals: TileTotals, metadata: RunMetadata) -> RunMetadata:
        """Stage any tables that follow from `totals`, and return `metadata` with the fields of this kind of map."""

    @abstractmethod
    def build_report_sections(
        self, raster_paths: Mapping[str, Path], totals: TileTotals, assessment: AccuracyAssessment
    ) -> list[ReportSection]:
        """Return the sections on the maps and their accuracy."""


@dataclass(frozen=True)
class TileTask:
    """Reads and predicts one tile, so that the features never leave the worker."""

    compute_tile: TileFunction
    predictors: PredictorReader
    extrapolation_mask: ExtrapolationMask | None = None
    requires_features: bool = True
    kept_tiles: KeptTiles | None = None  # The result for one of these lacks the rasters that were copied.

    def __call__(self, map_window: Window) -> tuple[Window, dict[str, AnyArray]]:
        window = map_window.translate(*self.predictors.map_area.window.origin)
        if self.kept_tiles and map_window in self.kept_tiles.windows:
            layers, valid_mask = self.kept_tiles.read_statistics(map_window)
        else:
            features = self._read_features(window, map_window)
            layers = self.compute_tile(features, window)
            valid_mask = np.isfinite(features[0])
        if self.extrapolation_mask:
            is_untested = self.extrapolation_mask.compute_window_mask(window) & valid_mask
            layers["untested"] = is_untested.astype(np.uint8)
        return map_window, layers

    def _read_features(self, window: Window, map_window: Window) -> FloatArray:
        map_area = self.predictors.map_area
        if self.requires_features:
            features = self.predictors.read(window)
        else:
            valid_mask = self.predictors.read_valid_mask(window)
            features = np.where(valid_mask, np.float32(0), np.float32(np.nan))[np.newaxis]
        if map_area.mask:
            features = np.where(map_area.read_mask(map_window), features, np.float32(np.nan))
        return features


def write_output_rasters(
    output_writer: OutputWriter,
    raster_paths: Mapping[str, Path],
    inputs: ModelInputs,
    extrapolation_mask: ExtrapolationMask | None,
    settings: MapSettings,
    feedback: Feedback,
    kept_tiles: KeptTiles | None = None,
) -> TileTotals:
    """Write the rasters in `raster_paths`, and return the sums of the tiles' statistics."""
    task = TileTask(
        output_writer.compute_tile, inputs.predictors, extrapolation_mask, output_writer.requires_features, kept_tiles
    )
    rasters = {name: (kept_tiles or output_writer).create_raster(name, path) for name, path in raster_paths.items()}
    thread_count = settings.method_options.execution.threads
    # Edits are applied to rasters that only this machine can read.
    scheduler_address = None if inputs.edited_samples else settings.map_options.scheduler
    totals = write_tiles(task, rasters, scheduler_address, thread_count, feedback)
    if output_writer.model.is_exact:
        samples = inputs.gridded_observations.training_set
        if inputs.edited_samples:  # Their features are not needed.
            samples = replace(
                samples, features=np.zeros((len(inputs.edited_samples), 0)), **vars(inputs.edited_samples)
            )
        hard_data = inputs.predictors.map_area.crop_samples(samples.hard_data)
        verify_hard_data(output_writer.check_hard_data, raster_paths, hard_data, feedback)
    return totals


def write_tiles(
    task: TileTask,
    rasters: Mapping[str, AbstractContextManager[RasterWriter]],
    scheduler_address: str | None,
    thread_count: int | None,
    feedback: Feedback,
) -> TileTotals:
    """Open `rasters`, write the result of `task` for every tile of the map, and return the sums of its statistics."""
    grid_shape = task.predictors.map_area.grid.shape
    tile_count = math.prod(math.ceil(length / TILE_SIZE) for length in grid_shape)
    totals: dict[str, AnyArray] = {}
    with ExitStack() as stack:
        raster_writers = {name: stack.enter_context(raster) for name, raster in rasters.items()}
        if scheduler_address:
            executor, max_pending = stack.enter_context(open_cluster_executor(scheduler_address, task, feedback))
        else:
            executor, max_pending = stack.enter_context(open_thread_pool(thread_count))
        windows = iterate_tiles(grid_shape, TILE_SIZE)
        for window, layers in map_ordered(executor, task, windows, tile_count, max_pending, feedback):
            for name, layer in layers.items():
                if name in raster_writers:
                    raster_writers[name].write(window, layer)
                else:
                    totals[name] = totals.get(name, 0) + layer
            for name in raster_writers.keys() - layers.keys():
                raster_writers[name].finish_window(window)
    return totals


def verify_hard_data(
    check_hard_data: Callable[[Mapping[str, Path], TrainingSet], BoolArray],
    raster_paths: Mapping[str, Path],
    hard_data: TrainingSet,
    feedback: Feedback,
) -> None:
    """Read the written rasters back, and raise `UserError` unless they reproduce all `hard_data`."""
    if not len(hard_data):
        return
    if violation_count := np.count_nonzero(~check_hard_data(raster_paths, hard_data)):
        message = tr("The map misses {count} cells of hard data, so it was discarded. This is a bug: please report it.")
        raise UserError(message.format(count=violation_count))
    feedback.info(tr("The written map honours all {count:,} cells of hard data.").format(count=len(hard_data)))
