"""Selection of the tiles that the update of a large class map rewrites.

A tile follows from the lattice and the correction around it, and from other inputs that one checksum covers. It is
rewritten only if one of them has changed, so the map is the same as if it were written whole.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .. import VERSION
from ..core.arrays import FloatArray, IntArray
from ..core.model import PredictiveModel
from ..core.windows import Window, iterate_tiles
from ..io.raster.block_cache import TILE_SIZE
from ..models.exact.classifier import ConditionedClassifier
from ..models.exact.incremental import merge_corrections
from ..models.exact.prior_field import ProbabilityField
from ..predictors.file_stamp import compute_file_stamp
from ..runs.directory import RunDirectory
from ..runs.files import CLASS_RASTER_NAMES, MAP_STATE_FILENAME
from ..runs.map_state import MapState, PreviousMap, TileState, write_map_state
from ..runs.writer import RunWriter
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.predict import MapSettings
from .inputs import ModelInputs
from .kept_tiles import KeptTiles

# On a smaller map or a denser lattice, the tiles take too little of a run's time to justify storing the lattice.
_MIN_CELL_COUNT = 8 * TILE_SIZE**2
_MIN_LATTICE_STEP = 3
_MAX_REWRITTEN_FRACTION = 0.5  # Replacing a tile takes longer than writing a new one.
_MAX_FILE_GROWTH = 1.5  # A replaced tile can leave unused bytes in its file.
_REUSABLE_RASTER_NAMES = (*CLASS_RASTER_NAMES, "runner_up")
_DERIVED_RASTER_NAMES = ("untested",)  # These need only the valid cells of a kept tile.


@dataclass(frozen=True)
class TilePlan:
    """The tiles that a run keeps, and the state that it stores for its own update."""

    _state: MapState | None = None  # `write_state` adds what depends on the written rasters.
    kept_tiles: KeptTiles | None = None  # None if the rasters are written whole.

    def write_state(self, run_writer: RunWriter) -> None:
        """Stage the state, if there is one. The rasters of `run_writer` must be complete."""
        if (state := self._state) is None:
            return
        if tiles := state.tiles:
            raster_paths = run_writer.staged_raster_paths
            tiles = replace(tiles, checksum=_add_raster_checksums(tiles.checksum, raster_paths))
            if self.kept_tiles is None:
                tiles = replace(tiles, whole_byte_count=_count_raster_bytes(raster_paths))
        write_map_state(run_writer.stage_file(MAP_STATE_FILENAME), replace(state, tiles=tiles))


def plan_tiles(
    model: PredictiveModel,
    inputs: ModelInputs,
    settings: MapSettings,
    raster_names: Iterable[str],
    previous_map: PreviousMap | None,
    feedback: Feedback,
) -> TilePlan:
    """Plan the rasters `raster_names` of `model`, which has no edits. By default they are written whole."""
    map_area = inputs.predictors.map_area
    if not isinstance(model, ConditionedClassifier) or map_area.grid.cell_count < _MIN_CELL_COUNT:
        return TilePlan()
    lattice = model.prior_field.lattice
    if lattice.step < _MIN_LATTICE_STEP:
        return TilePlan()
    input_checksum = _compute_input_checksum(model, inputs)
    if input_checksum is None:
        return TilePlan(MapState(lattice.images, tiles=None))
    tiles = TileState(model.correction.cells, model.correction.weights, input_checksum, whole_byte_count=0)
    whole_plan = TilePlan(MapState(lattice.images, tiles))

    # The workers of a cluster cannot read the previous rasters.
    if previous_map is None or previous_map.state.tiles is None or settings.map_options.scheduler:
        return whole_plan
    previous_tiles = previous_map.state.tiles
    raster_paths = _find_reusable_rasters(previous_map.run_directory, previous_tiles, raster_names, input_checksum)
    if raster_paths is None:
        return whole_plan

    cells, weights, is_changed = merge_corrections(
        previous_tiles.correction_cells, previous_tiles.correction_weights, model.correction
    )
    windows = list(iterate_tiles(map_area.grid.shape, TILE_SIZE))
    previous_images = previous_map.state.lattice_images
    kept_windows = _select_unchanged_windows(windows, map_area.window.origin, model, previous_images, cells[is_changed])
    rewritten_count = len(windows) - len(kept_windows)
    if rewritten_count > _MAX_REWRITTEN_FRACTION * len(windows):
        return whole_plan

    message = tr("The update rewrites {count:,} of the map's {total:,} tiles.")
    feedback.info(message.format(count=rewritten_count, total=len(windows)))
    cell_areas_m2 = inputs.predictors.grid.cell_areas_m2[map_area.window.slices[0]]
    has_report = settings.map_options.report
    return TilePlan(
        MapState(lattice.images, TileState(cells, weights, input_checksum, previous_tiles.whole_byte_count)),
        KeptTiles(kept_windows, raster_paths, map_area.grid, inputs.legend, cell_areas_m2, has_report),
    )


def _compute_input_checksum(model: ConditionedClassifier, inputs: ModelInputs) -> str | None:
    """Return a hash of the inputs of a tile that can change without a full fit, or None if some cannot be hashed."""
    map_area = inputs.predictors.map_area
    if model.exclusions is not None or inputs.edited_samples is not None:
        return None
    file_stamp = compute_file_stamp(inputs.settings.rasters, map_area.grid.crs)
    if file_stamp is None:
        return None
    parts = [VERSION, file_stamp, map_area.window, inputs.legend.names, float(model.correction.covariance.range_m)]
    prior_field = model.prior_field
    if isinstance(prior_field, ProbabilityField) and (encoder := prior_field.prior_map_encoder):
        parts += [encoder.unit_classes.tolist(), encoder.unsampled_class_mask.tolist()]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _find_reusable_rasters(
    previous_run: RunDirectory, previous_tiles: TileState, raster_names: Iterable[str], input_checksum: str
) -> dict[str, Path] | None:
    """Return the previous rasters from which `raster_names` can start, or None if they must be written whole."""
    paths = {}
    for name in set(raster_names).difference(_DERIVED_RASTER_NAMES):
        if name not in _REUSABLE_RASTER_NAMES or not previous_run.has_raster(name):
            return None
        paths[name] = previous_run.path / previous_run.metadata.raster_paths[name]
    try:
        is_compact = _count_raster_bytes(paths) <= _MAX_FILE_GROWTH * previous_tiles.whole_byte_count
        is_unchanged = _add_raster_checksums(input_checksum, paths) == previous_tiles.checksum
    except OSError:
        return None
    return paths if is_compact and is_unchanged else None


def _list_reusable_paths(raster_paths: Mapping[str, Path]) -> list[Path]:
    return [raster_paths[name] for name in _REUSABLE_RASTER_NAMES if name in raster_paths]


def _count_raster_bytes(raster_paths: Mapping[str, Path]) -> int:
    return sum(path.stat().st_size for path in _list_reusable_paths(raster_paths))


def _add_raster_checksums(checksum: str, raster_paths: Mapping[str, Path]) -> str:
    """Return a hash of `checksum` and of every byte of the reusable rasters, whose fingerprints cover only a part."""
    digest = hashlib.sha256(checksum.encode())
    for path in _list_reusable_paths(raster_paths):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _select_unchanged_windows(
    windows: Iterable[Window],
    map_origin: tuple[int, int],
    model: ConditionedClassifier,
    previous_images: FloatArray,
    changed_cells: IntArray,
) -> frozenset[Window]:
    """Return the `windows` of the map whose nodes equal `previous_images`, out of range of all `changed_cells`.

    `map_origin` is the map's first cell on the model's grid, on which `changed_cells` (cell_count, 2) lie.
    """
    lattice = model.prior_field.lattice
    changed_nodes = replace(lattice, images=(lattice.images != previous_images).any(axis=0, keepdims=True))
    changed_cell_index = model.correction.covariance.build_neighbour_index(changed_cells)

    def is_unchanged(window: Window) -> bool:
        corners = np.array([window.origin, np.add(window.origin, window.shape) - 1])
        return not (len(changed_cell_index.find_neighbours(corners)) or changed_nodes.get_node_values(window).any())

    return frozenset(window for window in windows if is_unchanged(window.translate(*map_origin)))
