"""The copies of its input layers and class table that a run holds, so that an update needs none of the originals.

A member of the archive is named after its option: "contacts_0.gpkg" is the first layer of `contacts`.
"""

import os
import tempfile
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..core.arrays import IntArray
from ..io.vector.geometry import create_points
from ..io.vector.opening import get_source_name
from ..io.vector.read import VectorLayer
from ..io.vector.write import write_layer
from ..observations.evidence.bedding import compute_true_north_azimuth
from ..runtime.feedback import Feedback
from ..settings.evidence import EVIDENCE_LAYER_LABELS
from ..settings.sources import LayerCopy, VectorSource
from ..settings.statuses import Status
from .directory import RunDirectory
from .evidence_layers import read_stored_layer
from .files import INPUT_COPIES_FILENAME, make_corrupt_run_error
from .options import get_original_path, list_path_candidates, locate_file, locate_source

_PARSED_FIELDS = ("class", "left_class", "right_class", "dip", "dip_direction", "overturned")
_RESTORED_AZIMUTH_DECIMALS = 3


def write_input_copies(
    path: Path, layers: Mapping[str, Sequence[VectorLayer]], files: Mapping[str, Path], crs: str, feedback: Feedback
) -> None:
    """Write `layers`, whose geometries are in `crs`, and `files` to the archive `path`. Both are by option name."""
    with tempfile.TemporaryDirectory() as directory, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for option_name, option_layers in layers.items():
            for index, layer in enumerate(option_layers):
                layer_path = Path(directory, _format_member_name(option_name, index))
                _write_rows(layer_path, layer, np.arange(len(layer.table)), crs, feedback)
                archive.writestr(layer_path.name, layer_path.read_bytes())
        for option_name, file_path in files.items():
            archive.writestr(option_name, file_path.read_bytes())


def _format_member_name(option_name: str, index: int) -> str:
    return f"{option_name}_{index}.gpkg"


def _write_rows(path: Path, layer: VectorLayer, row_indices: IntArray, crs: str, feedback: Feedback) -> None:
    points = create_points(layer.xy[row_indices])
    geometries = map(layer.geometries.get, row_indices.tolist(), points)
    columns = {field: values[row_indices] for field, values in layer.table.columns.items()}
    feature_ids = layer.table.feature_ids[row_indices]
    write_layer(path, "features", crs, "Unknown", geometries, columns, feedback=feedback, feature_ids=feature_ids)


@dataclass(frozen=True)
class InputStore:
    """Provides the inputs of `run_directory` as files, which stay readable while an update replaces that run."""

    run_directory: RunDirectory
    temporary_directory: Path

    def create_path(self, filename: str) -> Path:
        """Return an unused temporary path that ends in `filename`."""
        return Path(tempfile.mkdtemp(dir=self.temporary_directory), filename)

    def restore_file(self, option_name: str, recorded_path: Path) -> Path | None:
        """Return the run's copy of the file of `option_name`, else the original, or None if there is neither."""
        if path := self._extract_member(option_name, f"{option_name}{recorded_path.suffix}"):
            return path
        located_path = locate_file(str(recorded_path), self.run_directory)
        return Path(located_path) if located_path else None

    def restore_layer(self, option_name: str, index: int, source: VectorSource) -> VectorSource | None:
        """Return the run's copy of `source`, the layer at `index` in `option_name`, else the original, else None."""
        member_name = _format_member_name(option_name, index)
        if path := self._extract_member(member_name, member_name):
            return self._describe_copy(path, source)

        # Format 2 has no archive. An original is preferred unless the run read a copy, which may have been filtered.
        located_source = locate_source(source, self.run_directory)
        is_located = os.path.exists(located_source.path)
        if option_name in EVIDENCE_LAYER_LABELS and (source.origin or not is_located):
            return self._restore_from_status_layer(option_name, source)
        return located_source if is_located else None

    def select_rows(self, layer: VectorLayer, row_indices: IntArray) -> VectorSource:
        """Return a copy of the rows `row_indices` of `layer`, which must be in the run's CRS."""
        return self._describe_copy(self._write_copy(layer, row_indices), layer.source)

    def _write_copy(self, layer: VectorLayer, row_indices: IntArray) -> Path:
        path = self.create_path("features.gpkg")
        _write_rows(path, layer, row_indices, self.run_directory.grid.crs, Feedback())
        return path

    def _describe_copy(self, path: Path, source: VectorSource) -> LayerCopy:
        original_path = get_original_path(source)
        candidates = list_path_candidates(original_path, self.run_directory)
        origin = next(filter(os.path.exists, candidates), candidates[0] if candidates else original_path)
        return LayerCopy(str(path), name=get_source_name(source), colours=source.colours, origin=origin)

    def _extract_member(self, member_name: str, filename: str) -> Path | None:
        if INPUT_COPIES_FILENAME not in self.run_directory.metadata.filenames:
            return None
        archive_path = self.run_directory.path / INPUT_COPIES_FILENAME
        try:
            with zipfile.ZipFile(archive_path) as archive:
                if member_name not in archive.namelist():
                    return None
                content = archive.read(member_name)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise make_corrupt_run_error(archive_path) from error
        path = self.create_path(filename)
        path.write_bytes(content)
        return path

    def _restore_from_status_layer(self, option_name: str, source: VectorSource) -> VectorSource | None:
        """Rebuild `source` from its parsed features in samples.gpkg, with the fields and conventions of strokes."""
        grid = self.run_directory.grid
        layer = read_stored_layer(self.run_directory.samples_path, option_name, grid, ("layer", *_PARSED_FIELDS))
        if layer is None:
            return None
        table = layer.table
        is_selected = table.get_strings("layer") == get_source_name(source)
        is_selected &= table.get_strings("status") != Status.AMBIGUOUS
        if not is_selected.any():
            return None

        columns = {field: values for field, values in table.columns.items() if field in _PARSED_FIELDS}
        columns["stroke_id"] = table.feature_ids
        if "dip_direction" in columns:
            true_azimuths = columns["dip_direction"] - compute_true_north_azimuth(layer.xy, grid)
            columns["dip_direction"] = true_azimuths.round(_RESTORED_AZIMUTH_DECIMALS) % 360
        layer = replace(layer, table=replace(table, columns=columns))
        return self._describe_copy(self._write_copy(layer, np.flatnonzero(is_selected)), source)
