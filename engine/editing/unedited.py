"""The rasters of a finished run to which its strokes are applied."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ..runs.directory import RunDirectory
from ..runs.files import CLASS_RASTER_NAMES, get_unedited_filename, make_corrupt_run_error
from ..runs.fingerprints import compute_raster_fingerprint, verify_run_rasters
from .stroke import Stroke


def get_final_paths(run_directory: RunDirectory) -> dict[str, Path]:
    """Return the run's own rasters by name. Raise `UserError` if one has changed."""
    verify_run_rasters(run_directory, CLASS_RASTER_NAMES)
    return {name: run_directory.get_raster_path(name) for name in CLASS_RASTER_NAMES}


def get_unedited_paths(run_directory: RunDirectory) -> dict[str, Path]:
    """Return the run's rasters without its edits, by name. Raise `UserError` if one has changed."""
    edits = run_directory.metadata.edits
    if edits is None:
        return get_final_paths(run_directory)
    paths = {name: run_directory.path / get_unedited_filename(name) for name in CLASS_RASTER_NAMES}
    for name, path in paths.items():
        if not path.is_file() or compute_raster_fingerprint(path) != edits.unedited_fingerprints.get(name):
            raise make_corrupt_run_error(path)
    return paths


def select_base(
    run_directory: RunDirectory, stored_strokes: Sequence[Stroke], strokes: Collection[Stroke]
) -> tuple[bool, list[Stroke]]:
    """Return whether `strokes` apply to the run's own rasters, and those that the rasters to use already contain.

    Release 2.0.0 applied strokes in another way. A map that it saved is thus the base until one of them is removed.
    """
    edits = run_directory.metadata.edits
    if edits is None:
        return False, []
    if run_directory.metadata.format_version == 2 and set(stored_strokes) <= set(strokes):
        return True, list(stored_strokes)
    return False, [stroke for stroke in stored_strokes if stroke.id in edits.merged_ids and stroke in strokes]
