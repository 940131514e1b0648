"""Read access to a finished run directory, and its class table `classes.csv`."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..core.samples import Legend
from ..core.windows import Window, intersect_windows
from ..io.grid import Grid
from ..io.tables.spreadsheet import read_csv, write_csv
from ..runtime.errors import UserError
from ..runtime.messages import tr
from .files import CLASSES_FILENAME, METADATA_FILENAME, SAMPLES_FILENAME, make_corrupt_run_error
from .metadata import GridMetadata, RunMetadata, parse_run_metadata, read_run_record

_COLOUR_PATTERN = "#[0-9a-fA-F]{6}"


@dataclass(frozen=True)
class RunDirectory:
    path: Path
    metadata: RunMetadata
    grid: Grid
    record: dict[str, Any]  # The content of run.json as plain JSON values, for the public API and the user interface.

    @classmethod
    def from_record(cls, path: Path, record: Any) -> Self:
        """Validate `record`, the content of the `run.json` in `path`. Raise `UserError` if it is damaged."""
        metadata = parse_run_metadata(record, path)
        try:
            grid = _build_grid(metadata.grid)
        except (ValueError, OverflowError) as error:
            raise make_corrupt_run_error(path / METADATA_FILENAME) from error
        return cls(path, metadata, grid, record)

    @property
    def model_window(self) -> Window | None:
        """The model's grid in cells of `grid`, if it was enlarged to samples beyond the extent or the mask."""
        values = self.metadata.model_window
        if values is None:
            return None
        map_window = self.grid.full_window
        if len(values) != len(map_window) or intersect_windows(Window(*values), map_window) != map_window:
            raise make_corrupt_run_error(self.path / METADATA_FILENAME)
        return Window(*values)

    @property
    def model_grid(self) -> Grid:
        """The grid of the cells in the stored model and training set."""
        return self.grid.get_subgrid(self.model_window) if self.model_window else self.grid

    @property
    def class_rows(self) -> list[dict[str, str]]:
        """The rows of `classes.csv`, sorted by class code."""
        path = self.path / CLASSES_FILENAME
        if not self.metadata.is_classification and not path.exists():
            raise self._make_no_class_map_error()
        try:
            rows = sorted(read_csv(path), key=lambda row: int(row["code"]))
            is_complete = all("class" in row and re.fullmatch(_COLOUR_PATTERN, row["colour"]) for row in rows)
        except (OSError, ValueError, KeyError, csv.Error) as error:
            raise make_corrupt_run_error(path) from error
        class_count = len(rows) if self.metadata.class_count is None else self.metadata.class_count
        codes = [int(row["code"]) for row in rows]
        if not (rows and is_complete and codes == list(range(1, class_count + 1))):
            raise make_corrupt_run_error(path)
        return rows

    @property
    def legend(self) -> Legend:
        rows = self.class_rows
        return Legend(tuple(row["class"] for row in rows), tuple(row["colour"] for row in rows))

    @property
    def samples_path(self) -> Path:
        return self._require_file(SAMPLES_FILENAME)

    @property
    def has_samples(self) -> bool:
        """False for a run that was transferred to an area without samples."""
        return self.metadata.sample_status_counts != {}

    @property
    def domain_restrictions(self) -> dict[int, tuple[int, list[float]]]:
        """By class index: the index of a categorical predictor, and the only categories on which the class occurs."""
        return {
            restriction.class_code - 1: (restriction.predictor_index, list(map(float, restriction.category_codes)))
            for restriction in self.metadata.evidence.domain_restrictions or ()
        }

    @property
    def file_paths(self) -> list[Path | str]:
        """The run's files, which a job that reads the run must not overwrite."""
        relative_paths = [
            METADATA_FILENAME,
            CLASSES_FILENAME,
            SAMPLES_FILENAME,
            *self.metadata.raster_paths.values(),
            *self.metadata.filenames,
        ]
        return [self.path / relative_path for relative_path in relative_paths]

    def has_raster(self, raster_name: str) -> bool:
        return raster_name in self.metadata.raster_paths

    def get_raster_path(self, raster_name: str) -> Path:
        if not self.has_raster(raster_name):
            raise self._make_no_class_map_error()
        return self._require_file(self.metadata.raster_paths[raster_name])

    def _require_file(self, relative_path: str) -> Path:
        path = self.path / relative_path
        if not path.is_file():
            raise make_corrupt_run_error(path)
        return path

    def _make_no_class_map_error(self) -> UserError:
        return UserError(tr("{folder} holds no class map. Choose the run folder of one.").format(folder=self.path))


def open_run_directory(
    path: Path, *, allow_prospectivity: bool = False, allow_composition: bool = False
) -> RunDirectory:
    run_directory = RunDirectory.from_record(path, read_run_record(path))
    if run_directory.metadata.composition and not allow_composition:
        message = tr(
            "{folder} holds a composition, and this step needs a map of classes or of one value. Run “Predict a "
            "composition” again with new inputs, or map one part with “Predict a map of values”."
        )
        raise UserError(message.format(folder=path))
    if run_directory.metadata.prospectivity and not allow_prospectivity:
        message = tr(
            "{folder} holds a prospectivity map, and this step needs a map of classes or values. Draw its targets with "
            "“Draw polygons and contacts” (polygons), or run “Map prospectivity” again with new inputs."
        )
        raise UserError(message.format(folder=path))
    return run_directory


def write_classes_csv(path: Path, legend: Legend, extra_columns: Mapping[str, Sequence[Any]]) -> None:
    """Write the code, name and colour of each class, followed by `extra_columns`, which have one value per class."""
    codes = range(1, len(legend.names) + 1)
    rows = zip(codes, legend.names, legend.colours, *extra_columns.values(), strict=True)
    write_csv(path, ["code", "class", "colour", *extra_columns], rows)


def _build_grid(metadata: GridMetadata) -> Grid:
    """Raise `ValueError` unless `metadata` describes a non-empty north-up grid."""
    west, cell_width, _, north, _, row_step = map(float, metadata.transform)
    row_count, column_count = metadata.shape
    transform = (west, cell_width, 0.0, north, 0.0, row_step)
    if not (np.isfinite(transform).all() and min(cell_width, -row_step, row_count, column_count) > 0):
        raise ValueError(f"grid must be non-empty and north-up, got transform {transform} and shape {metadata.shape}.")
    return Grid(transform, (row_count, column_count), metadata.crs)
