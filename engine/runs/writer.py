"""The writer of run directories, for predicted, updated, transferred and edited maps."""

import os
import platform
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from osgeo import gdal

from .. import VERSION
from ..runtime.errors import UserError
from ..runtime.requirements import get_installed_version
from ..settings.options import Settings
from .directory import RunDirectory
from .files import BEDROCK_DIRECTORY_NAME, METADATA_FILENAME, SAMPLES_FILENAME, get_raster_filename
from .fingerprints import compute_raster_fingerprint
from .json_records import to_json_value
from .metadata import (
    RUN_FORMAT_VERSION,
    GridMetadata,
    InputsMetadata,
    JobMetadata,
    RunMetadata,
    read_run_metadata,
    write_run_metadata,
)
from .transaction import OutputTransaction, open_output_transaction

if TYPE_CHECKING:
    from ..observations.predictor_reader import PredictorReader

_RECORDED_LIBRARIES = ("numpy", "scipy", "scikit-learn")


class RunWriter:
    """Stages the files of one run. Create it with `open_run_writer`, and call `write_metadata` last."""

    def __init__(self, directory: Path, transaction: OutputTransaction) -> None:
        self.directory = directory
        self.raster_paths: dict[str, Path] = {}  # The final path of each raster, by name.
        self.staged_raster_paths: dict[str, Path] = {}
        self._transaction = transaction

    def add_raster(self, raster_name: str, path: Path | None = None) -> None:
        """Reserve the final `path` of a raster. By default the raster is in the run directory."""
        path = path or self.directory / get_raster_filename(raster_name)
        self._transaction.reserve_path(path)
        self.raster_paths[raster_name] = path
        self.staged_raster_paths[raster_name] = self._transaction.stage_file(path)

    def stage_file(self, filename: str) -> Path:
        """Return the temporary path at which to write the run's file `filename`."""
        return self._transaction.stage_file(self.directory / filename)

    def copy_bedrock_run(self, bedrock_run: RunDirectory, class_table_path: Path) -> None:
        """Stage a copy of `bedrock_run` and of its class table in the bedrock subdirectory."""
        subdirectory = self.directory / BEDROCK_DIRECTORY_NAME
        for path in (class_table_path, *bedrock_run.path.iterdir()):
            shutil.copyfile(path, self._transaction.stage_file(subdirectory / path.name))
        moved_paths = {"class_table": subdirectory / class_table_path.name, "out": subdirectory}
        metadata = replace(
            bedrock_run.metadata,
            settings=bedrock_run.metadata.settings | moved_paths,
            filenames=[*bedrock_run.metadata.filenames, class_table_path.name],
        )
        write_run_metadata(self._transaction.stage_file(subdirectory / METADATA_FILENAME), metadata)

    def write_metadata(self, metadata: RunMetadata) -> None:
        """Complete `metadata` with the list of staged files and the rasters' fingerprints, and stage `run.json`."""
        directory = self.directory.resolve()
        staged_filenames = {
            path.name
            for path in self._transaction.list_staged_files()
            if path.parent == directory and path.suffix != ".qml"
        }
        fingerprints = {name: compute_raster_fingerprint(path) for name, path in self.staged_raster_paths.items()}
        filenames = sorted(staged_filenames | {METADATA_FILENAME})
        metadata = replace(metadata, filenames=filenames, raster_fingerprints=fingerprints)
        write_run_metadata(self.stage_file(METADATA_FILENAME), metadata)
        self._transaction.remove_on_commit(_list_existing_run_files(directory))


@contextmanager
def open_run_writer(
    directory: Path,
    raster_paths: Mapping[str, Path | None],
    filenames: Iterable[str],
    input_paths: Iterable[Path | str],
    overwrite: bool,
) -> Iterator[RunWriter]:
    """Write a run to `directory` in one transaction, which also removes the files of a run that it replaces.

    `raster_paths` (None for the default path) and `filenames` are reserved at once, so that a clash is reported before
    any work is done.
    """
    with open_output_transaction([], input_paths, overwrite) as transaction:
        run_writer = RunWriter(directory, transaction)
        for raster_name, path in raster_paths.items():
            run_writer.add_raster(raster_name, path)
        for filename in (*filenames, METADATA_FILENAME):
            transaction.reserve_path(directory / filename)
        # A samples.gpkg that also holds the user's layers is updated in place, which works while it is open.
        existing_paths = _list_existing_run_files(directory.resolve())
        transaction.require_not_in_use(path for path in existing_paths if path.name != SAMPLES_FILENAME)
        yield run_writer


def build_job_metadata(task_name: str, settings: Settings, predictors: "PredictorReader") -> JobMetadata:
    grid = predictors.map_area.grid
    versions = {"exactforest": VERSION, "python": platform.python_version(), "gdal": gdal.__version__}
    versions |= {library: get_installed_version(library) for library in _RECORDED_LIBRARIES}
    return JobMetadata(
        format_version=RUN_FORMAT_VERSION,
        task_name=task_name,
        inputs=InputsMetadata.from_json(to_json_value(predictors.to_metadata())),
        settings=settings.to_flat_dict(),
        grid=GridMetadata(transform=list(grid.transform), shape=list(grid.shape), crs=grid.crs),
        raster_paths={},
        versions=versions,
    )


def build_run_metadata(
    task_name: str,
    settings: Settings,
    predictors: "PredictorReader",
    raster_paths: Mapping[str, Path],
    directory: Path,
    **field_values: Any,
) -> RunMetadata:
    """Build the metadata of a run in `directory`, with `field_values` for the fields that `JobMetadata` lacks."""
    job_metadata = build_job_metadata(task_name, settings, predictors)
    job_metadata = replace(job_metadata, raster_paths=_format_raster_paths(raster_paths, directory))
    working_directory = os.path.abspath(os.curdir)
    model_window = predictors.map_area.model_window
    return RunMetadata(
        **vars(job_metadata),
        working_directory=working_directory,
        model_window=list(model_window) if model_window else None,
        **field_values,
    )


def _format_raster_paths(raster_paths: Mapping[str, Path], directory: Path) -> dict[str, str]:
    """Make the paths inside `directory` relative, so that the run can be moved, and the others absolute."""
    directory = directory.resolve()
    formatted_paths = {}
    for raster_name, path in raster_paths.items():
        path = path.resolve()
        is_inside = path.is_relative_to(directory)
        formatted_paths[raster_name] = path.relative_to(directory).as_posix() if is_inside else str(path)
    return formatted_paths


def _list_existing_run_files(directory: Path) -> list[Path]:
    """Return the files of the run in `directory` and of its bedrock run; none if there is no readable run."""
    try:
        metadata = read_run_metadata(directory)
    except UserError:
        return []
    paths = [path for path in directory.iterdir() if path.name in metadata.filenames]
    if metadata.settings.get("beneath_cover"):
        paths += _list_existing_run_files(directory / BEDROCK_DIRECTORY_NAME)
    return paths
