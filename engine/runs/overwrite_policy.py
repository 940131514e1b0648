"""The checks that keep an output from destroying an input, a user's own data or a file that is in use."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..io.vector.checksums import find_edited_layers
from ..io.vector.geopackage import GeoPackageContents, LayerSchemas, is_geopackage, list_geopackage_contents
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..settings.evidence import EVIDENCE_LAYER_LABELS
from ..settings.sources import VectorSource
from .files import CLASSES_FILENAME, METADATA_FILENAME, SAMPLES_FILENAME
from .locks import is_file_in_use
from .staging import is_from_interrupted_commit

# Users give these names to their own files too, and Processing overwrites without asking. Such a file counts as an
# earlier output only if its metadata file is in the same directory, or was lost to an interrupted commit.
_METADATA_FILENAME_BY_OUTPUT = {
    SAMPLES_FILENAME: METADATA_FILENAME,
    CLASSES_FILENAME: METADATA_FILENAME,
    "units.gpkg": "units.json",
    "units.csv": "units.json",
}
# The layers of the GeoPackages that jobs write into output directories, each with the fields that identify it.
_OUTPUT_DIRECTORY_LAYERS: LayerSchemas = {
    **dict.fromkeys(("samples", "lines", "polygons"), ("status", "kind", "label")),
    **dict.fromkeys(EVIDENCE_LAYER_LABELS, ("status", "kind", "source_id")),
    **{f"drawn_{name}": ("stroke_id", "wkt") for name in (*EVIDENCE_LAYER_LABELS, "others")},
    "conflicts": ("evidence", "overruled_by"),
    "training_cells": ("cell_row", "fold_group"),
    "model_cells": ("cell_row", "fold_group"),
    "units": ("status", "predicted"),
    "revisions": ("old_class", "compared_as"),
}


class OverwritePolicy:
    """Decides what one job may replace. Its methods take resolved paths, and raise `UserError` to refuse."""

    def __init__(self, input_paths: Iterable[Path | str], overwrite: bool) -> None:
        self._input_paths = [Path(os.path.realpath(path)) for path in input_paths]
        self._overwrite = overwrite
        self._layers_by_shared_path: dict[Path, LayerSchemas] = {}  # The job's layers in each file that the user named.

    def is_input(self, path: Path) -> bool:
        return any(_is_same_file(path, input_path) for input_path in self._input_paths)

    def validate_file_output(self, path: Path) -> None:
        if self.is_input(path):
            raise _make_input_clash_error(path)
        metadata_filename = _METADATA_FILENAME_BY_OUTPUT.get(path.name)
        if metadata_filename and path.exists() and not _belongs_to_run(path, metadata_filename):
            message = tr("{path} exists and is not part of a run. Move it, or choose another folder.")
            raise UserError(message.format(path=path))
        self._require_overwrite_if_exists(path)
        if self.find_layers_to_replace(path) is None:
            self.require_not_in_use([path])

    def validate_layer_output(self, path: Path, layers: LayerSchemas, sources: Sequence[VectorSource]) -> None:
        """Check that `layers` can be written to `path`, which may also hold some of the job's `sources`."""
        self._layers_by_shared_path[path] = layers
        replaced_layers = self.find_layers_to_replace(path)
        source_layers = {source.layer.lower() for source in sources if _is_same_file(path, Path(source.path).resolve())}
        if self.is_input(path):
            raise _make_input_clash_error(path)
        if replaced_layers is None:
            if source_layers:
                raise _make_input_clash_error(path)
            self._require_overwrite_if_exists(path)
            self.require_not_in_use([path])
        elif replaced_layers:
            # A source without a layer name could be any layer of the file.
            if source_layers & {"", *replaced_layers}:
                raise _make_input_clash_error(path)
            if edited_layers := find_edited_layers(path, replaced_layers):
                message = tr(
                    "The layer {name} of {path} has been edited since it was written, so it is not replaced. Choose "
                    "another file, or rename or delete the layer."
                )
                raise UserError(message.format(path=path, name=next(iter(edited_layers))))
            if not self._overwrite:
                message = tr(
                    "{path} has the layer {name} already. Add --overwrite to replace it, or choose another file."
                )
                raise UserError(message.format(path=path, name=replaced_layers[0]))

    def require_not_in_use(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if not self.is_input(path) and is_file_in_use(path):
                message = tr(
                    "{path} is open in QGIS or another program, so it cannot be replaced. Remove its layer from the "
                    "project, or choose another place."
                )
                raise UserError(message.format(path=path))

    def find_layers_to_replace(self, path: Path) -> list[str] | None:
        """Return the job's earlier layers in a GeoPackage that is updated in place, or None if `path` is replaced."""
        if not is_geopackage(path):
            return None
        is_shared = path in self._layers_by_shared_path
        output_layers = self._layers_by_shared_path.get(path, _OUTPUT_DIRECTORY_LAYERS)
        try:
            contents = list_geopackage_contents(path, output_layers)
        except UserError:
            if is_shared:
                raise
            contents = GeoPackageContents([], [])  # A damaged run can be repaired by running it again.
        if clashing_names := [name for name in contents.foreign_tables if name.lower() in output_layers]:
            message = tr("{path} has a layer {name} that this task did not write. Rename it, or choose another place.")
            raise UserError(message.format(path=path, name=clashing_names[0]))
        return contents.owned_layers if contents.foreign_tables or is_shared else None

    def _require_overwrite_if_exists(self, path: Path) -> None:
        if path.exists() and not self._overwrite:
            message = tr("{path} exists. Add --overwrite to replace it, or choose another place.")
            raise UserError(message.format(path=path))


def _belongs_to_run(path: Path, metadata_filename: str) -> bool:
    return path.with_name(metadata_filename).exists() or is_from_interrupted_commit(path, metadata_filename)


def _is_same_file(path: Path, other_path: Path) -> bool:
    if os.path.exists(path) and os.path.exists(other_path):
        return os.path.samefile(path, other_path)
    return path == other_path


def _make_input_clash_error(path: Path) -> UserError:
    return UserError(tr("{path} is an input too. Choose another place for the output.").format(path=path))
