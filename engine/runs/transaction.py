"""Atomic output: files are written to staging directories, and moved to their final paths when all are complete."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..io.vector.checksums import store_checksums
from ..io.vector.geopackage import LayerSchemas, is_geopackage, merge_geopackage
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..runtime.redaction import redact_text
from ..runtime.requirements import find_failed_import
from ..settings.sources import VectorSource
from .files import METADATA_FILENAME
from .locks import acquire_file_lock, is_file_locked, replace_with_retries
from .overwrite_policy import OverwritePolicy
from .staging import BACKUP_PREFIX, LOCK_SUBDIRECTORY, OUTPUT_SUBDIRECTORY, STAGING_PREFIX

_ABANDONED_AFTER_SECONDS = 24 * 3600  # Without a write for this long, a staging directory belongs to a killed job.
_SIDECAR_SUFFIXES = (".aux.xml", ".ovr", ".msk", "-wal", "-shm", "-journal")  # They would be wrong for a new file.
_STYLED_SUFFIXES = (".tif", ".tiff", ".gpkg")


class OutputTransaction:
    """The outputs of one job. Create it with `open_output_transaction`."""

    def __init__(self, input_paths: Iterable[Path | str], overwrite: bool) -> None:
        self._policy = OverwritePolicy(input_paths, overwrite)
        # By output directory. Each is inside its output directory, so that a move is an atomic rename.
        self._staging_directories: dict[Path, Path] = {}
        self._directories_to_prune: list[Path] = []  # Removed at the end if they are empty.
        self._reserved_paths: list[Path] = []
        self._obsolete_paths: list[Path] = []
        self._locks = ExitStack()

    def reserve_path(self, path: Path) -> None:
        """Lock the output `path`. Raise `UserError` if it must not be replaced, and `OSError` if it is not writable."""
        path = path.resolve()
        self._lock_path(path)
        self._policy.validate_file_output(path)

    def reserve_layers(self, path: Path, layers: LayerSchemas, sources: Sequence[VectorSource]) -> None:
        """Like `reserve_path`, for a file that the user names. An existing GeoPackage keeps all but `layers`."""
        path = path.resolve()
        self._lock_path(path)
        self._policy.validate_layer_output(path, layers, sources)

    def stage_file(self, path: Path) -> Path:
        """Return the temporary path at which to write the output `path`, and reserve `path` if necessary."""
        path = path.resolve()
        if path not in self._reserved_paths:
            self.reserve_path(path)
        return self._staging_directories[path.parent] / OUTPUT_SUBDIRECTORY / path.name

    def list_staged_files(self) -> dict[Path, Path]:
        """Return the temporary path of each file written so far, including sidecar files, by final path."""
        return {
            directory / staged_path.name: staged_path
            for directory, staging_directory in self._staging_directories.items()
            for staged_path in (staging_directory / OUTPUT_SUBDIRECTORY).iterdir()
        }

    def require_not_in_use(self, paths: Iterable[Path]) -> None:
        self._policy.require_not_in_use(paths)

    def remove_on_commit(self, paths: Iterable[Path]) -> None:
        """Have `commit` remove the resolved `paths`, except those that are inputs of the job."""
        for path in paths:
            self._obsolete_paths.append(path)
            if path.parent not in self._staging_directories:
                self._create_staging_directory(path.parent)
                self._directories_to_prune.append(path.parent)

    def commit(self) -> None:
        """Move the staged files to their final paths. If a move fails, restore the previous files."""
        staged_paths = self.list_staged_files()
        merged_layers = {}
        for path in staged_paths:
            if (layer_names := self._policy.find_layers_to_replace(path)) is not None:
                merged_layers[path] = layer_names
        replaced_paths = [
            path
            for path in (*staged_paths, *self._obsolete_paths)
            if path.suffix != ".qml" and not self._policy.is_input(path) and path not in merged_layers
        ]
        style_paths = {path.with_suffix(".qml") for path in replaced_paths if path.suffix.lower() in _STYLED_SUFFIXES}
        foreign_style_paths = {path for path in style_paths if _is_foreign_style(path, replaced_paths)}
        removed_paths = self._select_removable_files(replaced_paths, style_paths - foreign_style_paths)
        self._policy.require_not_in_use(removed_paths)
        for staged_path in staged_paths.values():
            _flush_to_disk(staged_path)

        # run.json is removed first and added last, so a directory that has one is complete even after a kill.
        added_paths = sorted(staged_paths.keys() - foreign_style_paths - merged_layers.keys(), key=_get_commit_order)
        has_metadata = any(path.name == METADATA_FILENAME for path in staged_paths)
        final_paths = [added_paths.pop()] if has_metadata else []
        with self._roll_back_on_error() as move_file:
            for path in sorted(removed_paths, key=_get_commit_order, reverse=True):
                move_file(path, self._staging_directories[path.parent] / (BACKUP_PREFIX + path.name))
            for path in added_paths:
                move_file(staged_paths[path], path)
            for path, layer_names in merged_layers.items():  # As late as possible, since it cannot be rolled back.
                merge_geopackage(staged_paths[path], path, layer_names)
            for path in final_paths:
                move_file(staged_paths[path], path)

    def clean_up(self) -> None:
        """Release the locks, and remove the staging directories and any directory that the job left empty."""
        self._locks.close()
        for staging_directory in self._staging_directories.values():
            shutil.rmtree(staging_directory, ignore_errors=True)
        for directory in sorted(self._directories_to_prune, reverse=True):
            with suppress(OSError):  # It is not empty.
                directory.rmdir()

    def _lock_path(self, path: Path) -> None:
        """Keep other jobs from writing `path`. Each job locks first and checks second, so two cannot both pass."""
        is_reserved = any(str(path).casefold() == str(reserved).casefold() for reserved in self._reserved_paths)
        if path.is_dir() or is_reserved:
            message = tr("{path} is already taken by a folder or another output. Choose another name.")
            raise UserError(message.format(path=path))
        self._reserved_paths.append(path)
        if path.parent not in self._staging_directories:
            self._directories_to_prune += [directory for directory in path.parents if not directory.exists()]
            self._create_staging_directory(path.parent)

        staging_directory = self._staging_directories[path.parent]
        self._locks.enter_context(acquire_file_lock(staging_directory / LOCK_SUBDIRECTORY / path.name))
        for other_directory in path.parent.glob(STAGING_PREFIX + "*"):
            if other_directory != staging_directory and is_file_locked(other_directory / LOCK_SUBDIRECTORY / path.name):
                message = tr("Another job is writing {path}. Wait for it to finish, or choose another place.")
                raise UserError(message.format(path=path))

    def _create_staging_directory(self, directory: Path) -> None:
        _remove_abandoned_staging_directories(directory)
        # Not `mkdtemp`: on Windows, files would inherit its permissions, which exclude everyone but the owner.
        staging_directory = directory / (STAGING_PREFIX + uuid.uuid4().hex[:8])
        self._staging_directories[directory] = staging_directory
        for subdirectory in (OUTPUT_SUBDIRECTORY, LOCK_SUBDIRECTORY):
            (staging_directory / subdirectory).mkdir(parents=True)

    def _select_removable_files(self, replaced_paths: Collection[Path], style_paths: Collection[Path]) -> set[Path]:
        """Return those of `replaced_paths`, their sidecar files and `style_paths` that exist and are not inputs."""
        sidecar_paths = [path.with_name(path.name + suffix) for path in replaced_paths for suffix in _SIDECAR_SUFFIXES]
        candidates = {*replaced_paths, *style_paths, *sidecar_paths}
        return {path for path in candidates if path.is_file() and not self._policy.is_input(path)}

    @contextmanager
    def _roll_back_on_error(self) -> Iterator[Callable[[Path, Path], None]]:
        """Yield a function that moves a file. If the block raises, reverse all its moves."""
        started_moves = []

        def move_file(source: Path, target: Path) -> None:
            started_moves.append((source, target))
            replace_with_retries(source, target)

        try:
            yield move_file
        except BaseException:
            # If the rollback fails too, `clean_up` must not delete the backups of the previous results.
            staging_directories = self._staging_directories
            self._staging_directories = {}
            for source, target in reversed(started_moves):
                if not source.exists():
                    replace_with_retries(target, source)
            self._staging_directories = staging_directories
            raise


@contextmanager
def open_output_transaction(
    output_paths: Iterable[Path], input_paths: Iterable[Path | str], overwrite: bool
) -> Iterator[OutputTransaction]:
    """Reserve `output_paths`, and commit when the block ends. If it raises, every directory is left as it was."""
    transaction = OutputTransaction(input_paths, overwrite)
    try:
        for path in output_paths:
            transaction.reserve_path(path)
        yield transaction
        transaction.commit()
    except OSError as error:
        if find_failed_import(error):
            raise
        message = tr("Cannot write the results: {reason}. Check the free space, and close programs that use the files.")
        raise UserError(message.format(reason=error)) from error
    except MemoryError as error:
        message = tr("The memory ran out. Close other programs, or use fewer threads, predictors or trees.")
        raise UserError(message) from error
    finally:
        transaction.clean_up()


@contextmanager
def open_layer_transaction(
    output_path: Path,
    layers: LayerSchemas,
    input_paths: Iterable[Path | str],
    sources: Iterable[VectorSource | None],
    overwrite: bool,
) -> Iterator[Path]:
    """Yield the temporary path for a job that writes `layers` to one file, which may also hold its `sources`."""
    with open_output_transaction([], input_paths, overwrite) as transaction:
        transaction.reserve_layers(output_path, layers, [source for source in sources if source])
        staged_path = transaction.stage_file(output_path)
        yield staged_path
        if is_geopackage(staged_path):
            store_checksums(staged_path)


def validate_output_suffix(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        message = tr("Cannot write {name} in that format. Give it a name that ends in {endings}.")
        raise UserError(message.format(name=Path(redact_text(str(path))).name, endings=" / ".join(suffixes)))


def _is_foreign_style(style_path: Path, replaced_paths: Iterable[Path]) -> bool:
    """Return whether `style_path` may belong to another layer with its stem, as map.qml to map.shp beside map.tif."""
    paths_with_stem = {path for path in style_path.parent.iterdir() if path.stem == style_path.stem}
    return style_path in paths_with_stem and bool(paths_with_stem - {style_path, *replaced_paths})


def _get_commit_order(path: Path) -> tuple[bool, Path]:
    return path.name == METADATA_FILENAME, path


def _flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _remove_abandoned_staging_directories(directory: Path) -> None:
    """Remove what killed jobs left in `directory`, unless it holds the only copy of earlier results."""
    for staging_directory in directory.glob(STAGING_PREFIX + "*"):
        with suppress(OSError):
            last_write_time = max(path.stat().st_mtime for path in (staging_directory, *staging_directory.rglob("*")))
            if time.time() - last_write_time <= _ABANDONED_AFTER_SECONDS:
                continue
            has_backups = any(staging_directory.glob(BACKUP_PREFIX + "*"))
            if not has_backups and not any(map(is_file_locked, staging_directory.glob(f"{LOCK_SUBDIRECTORY}/*"))):
                shutil.rmtree(staging_directory)
