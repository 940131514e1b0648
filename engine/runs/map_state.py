"""Storage of the fields from which a large class map was drawn, so that an update can tell which tiles change."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

from ..core.arrays import FloatArray, IntArray
from ..core.storage import StorageKey
from ..runtime.errors import UserError
from .directory import RunDirectory
from .files import MAP_STATE_FILENAME
from .serialisation import read_npz, write_npz


@dataclass(frozen=True)
class TileState:
    """What else determines the tiles of the rasters."""

    correction_cells: Annotated[IntArray, StorageKey("cells")]  # (cell_count, 2), distinct, on the model's grid
    correction_weights: Annotated[FloatArray, StorageKey("weights")]  # (cell_count, class_count)
    checksum: Annotated[str, StorageKey("checksum")]  # Of the rasters' files, and of the other inputs of a tile.
    whole_byte_count: Annotated[int, StorageKey("bytes")]  # Of those files, when they were last written whole.


@dataclass(frozen=True)
class MapState:
    lattice_images: Annotated[FloatArray, StorageKey("lattice")]  # (class_count, node_row_count, node_column_count)
    tiles: Annotated[TileState | None, StorageKey("tiles")]  # None if no tile of the rasters can be reused.


class PreviousMap(NamedTuple):
    run_directory: RunDirectory
    state: MapState


def write_map_state(path: Path, state: MapState) -> None:
    write_npz(path, {"state": state})


def read_previous_map(run_directory: RunDirectory) -> PreviousMap | None:
    """Return None if the run stored no state, or if its file is missing or damaged, since it only saves time."""
    if MAP_STATE_FILENAME in run_directory.metadata.filenames:
        with suppress(UserError):
            instances = read_npz(run_directory.path / MAP_STATE_FILENAME, {"state": MapState})
            return PreviousMap(run_directory, instances["state"])
    return None
