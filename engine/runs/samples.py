"""Storage of a run's sample table in `samples.gpkg`, and read access to its observed points."""

from pathlib import Path

import numpy as np

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..core.constraints import Origin
from ..core.samples import SampleTable
from ..io.grid import Grid
from ..io.vector.raw_layer import read_attribute_table
from ..io.vector.read import read_layer
from ..io.vector.write import write_numeric_table
from ..predictors.map_area import MapArea
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..settings.sources import VectorSource
from ..settings.statuses import Status
from .directory import RunDirectory
from .files import FORMAT_2_UNEDITED_SAMPLES_FILENAME, make_corrupt_run_error
from .serialisation import read_npz

_TABLE_NAME = "training_cells"
_MODEL_TABLE_NAME = "model_cells"  # Only in a run with a `model_window` or with edits.
_FORMAT_1_FIELD_NAMES = ("cell_row", "cell_column", "target", "binds", "trains", "fold_group")
_FIELD_NAMES = (*_FORMAT_1_FIELD_NAMES, "origin")


def write_run_samples(
    samples_path: Path,
    samples: SampleTable,
    map_area: MapArea,
    feedback: Feedback,
    edited_samples: SampleTable | None = None,
) -> None:
    """Write what `read_sample_table` and `read_model_samples` read. Both tables are on the model's grid."""
    write_sample_table(samples_path, map_area.crop_samples(edited_samples or samples), feedback)
    if map_area.model_window or edited_samples:
        write_sample_table(samples_path, samples, feedback, _MODEL_TABLE_NAME)


def write_sample_table(
    samples_path: Path, samples: SampleTable, feedback: Feedback, table_name: str = _TABLE_NAME
) -> None:
    columns: dict[str, AnyArray] = {
        "cell_row": samples.cells[:, 0],
        "cell_column": samples.cells[:, 1],
        "target": samples.target,
        "binds": samples.is_hard_data,
        "trains": samples.is_training_sample,
        "fold_group": samples.groups,
        "origin": samples.origins,
    }
    write_numeric_table(samples_path, table_name, columns, feedback)


def read_sample_table(run_directory: RunDirectory) -> SampleTable:
    """Read the sampled cells of a run's map. The target is converted to integers, so it is valid only for classes."""
    return _read_samples(run_directory, _TABLE_NAME, run_directory.grid)


def read_model_samples(run_directory: RunDirectory) -> SampleTable:
    """Like `read_sample_table`, but on the run's `model_grid`, with the samples beyond the map and no edits."""
    metadata = run_directory.metadata
    if metadata.edits and metadata.format_version == 2:
        path = run_directory.path / FORMAT_2_UNEDITED_SAMPLES_FILENAME
        samples: SampleTable = read_npz(path, {"rows": SampleTable})["rows"]
        return samples
    table_name = _MODEL_TABLE_NAME if run_directory.model_window or metadata.edits else _TABLE_NAME
    return _read_samples(run_directory, table_name, run_directory.model_grid)


def _read_samples(run_directory: RunDirectory, table_name: str, grid: Grid) -> SampleTable:
    if run_directory.has_samples:
        columns = _read_integer_columns(run_directory, table_name, grid)
    else:
        columns = dict.fromkeys(_FIELD_NAMES, np.zeros(0, dtype=np.int64))
    if "origin" not in columns:  # Format 1 marks the cells of a prior map by negative groups instead.
        columns["origin"] = np.where(columns["fold_group"] < 0, Origin.PRIOR_MAP, Origin.FIELD)
    return SampleTable(
        cells=np.column_stack([columns["cell_row"], columns["cell_column"]]),
        target=columns["target"],
        is_hard_data=columns["binds"] > 0,
        is_training_sample=columns["trains"] > 0,
        groups=columns["fold_group"],
        origins=columns["origin"],
    )


def _read_integer_columns(run_directory: RunDirectory, table_name: str, grid: Grid) -> dict[str, IntArray]:
    field_names = _FORMAT_1_FIELD_NAMES if run_directory.metadata.format_version == 1 else _FIELD_NAMES
    try:
        table = read_attribute_table(VectorSource(str(run_directory.samples_path), table_name), _FIELD_NAMES)
        columns: AnyArray = np.array([table.get_numbers(name) for name in field_names])
    except UserError as error:
        raise make_corrupt_run_error(run_directory.samples_path) from error
    cells = columns[:2].T
    if not (np.isfinite(columns).all() and grid.contains(cells).all()):
        raise make_corrupt_run_error(run_directory.samples_path)
    return dict(zip(field_names, columns.astype(np.int64), strict=True))


def read_hard_data_points(run_directory: RunDirectory) -> tuple[FloatArray, IntArray]:
    """Return the coordinates (point_count, 2) and class indices (point_count,) of the points that the map honours."""
    if not run_directory.has_samples:
        return np.zeros((0, 2)), np.zeros(0, dtype=np.int64)
    source = VectorSource(str(run_directory.samples_path), "samples")
    layer = read_layer(source, run_directory.grid.crs, Feedback(), ("status", "kind", "class"))
    is_hard_data = layer.table.get_strings("status") == Status.BINDING
    is_selected = is_hard_data & (layer.table.get_strings("kind") == "point")
    is_selected &= run_directory.grid.contains(run_directory.grid.to_cells(layer.xy))
    class_index_by_name = {name: index for index, name in enumerate(run_directory.legend.names)}
    class_names = layer.table.get_strings("class")[is_selected]
    if not set(class_names) <= class_index_by_name.keys():
        raise make_corrupt_run_error(run_directory.samples_path)
    return layer.xy[is_selected], np.array([class_index_by_name[name] for name in class_names], dtype=np.int64)
