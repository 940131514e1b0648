"""Data sources and directories relative to the project, so that they stay valid when it is copied or moved.

A `source` is a layer ID, a path or a data source URI. Its `provider` is a QGIS provider key, or "" for a directory.
"""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from qgis.core import QgsProcessingUtils, QgsProject, QgsProviderRegistry, QgsReadWriteContext
from qgis.PyQt.QtCore import QStandardPaths

from ..engine.runtime.redaction import redact_text
from .processing_job import create_processing_context

_DEFAULT_RUNS_DIRECTORY = "exactforest-runs"
_MAX_NUMBER_DIGITS = 6  # A longer suffix is a date or the like.


def find_unused_directory(parent_directory: str, prefix: str, first_number: int = 1) -> Path:
    """Return the first `parent_directory/prefix-N` that is not on disk, counting N from `first_number`.

    `parent_directory` may be empty, for the default, or relative to the project's home directory.
    """
    project = QgsProject.instance()
    home_directory = project.homePath()
    if not home_directory:
        home_directory = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    parent_path = Path(home_directory, parent_directory or _DEFAULT_RUNS_DIRECTORY)
    candidates = (parent_path / f"{prefix}-{number}" for number in count(first_number))
    return next(path for path in candidates if not os.path.lexists(path))


def get_directory_number(directory: Path) -> int:
    """Return the N in the name of a `directory` from `find_unused_directory`, or 0 for any other name."""
    suffix = directory.name.rpartition("-")[2]
    return int(suffix) if suffix.isdecimal() and len(suffix) <= _MAX_NUMBER_DIGITS else 0


def resolve_layer_id(source: str) -> str:
    """Return the ID of the project layer that reads `source`, or `source` if there is none.

    Unlike a path, an ID remains valid when the layer's data source changes.
    """
    layer = QgsProcessingUtils.mapLayerFromString(source, create_processing_context(), allowLoadingNewLayers=False)
    return source if layer is None else layer.id()


def serialise_data_source(source: str, provider: str) -> str:
    """Return `source` in the form in which the project stores layer paths, with passwords redacted."""
    if not os.path.exists(source):
        source = redact_text(source)
    if not os.path.isabs(source) and ":" not in source:
        return source  # It is already relative to the project.
    return QgsProviderRegistry.instance().absoluteToRelativeUri(provider or "ogr", source, _create_path_context())


def deserialise_data_source(source: str, provider: str) -> str:
    return QgsProviderRegistry.instance().relativeToAbsoluteUri(provider or "ogr", source, _create_path_context())


def _create_path_context() -> QgsReadWriteContext:
    context = QgsReadWriteContext()
    context.setPathResolver(QgsProject.instance().pathResolver())
    return context


def relocate_path(source: str, provider: str) -> str:
    """Rebase an absolute `source`, as version 1.0 stored them, on the directory of a copied or moved project.

    `source` is returned unchanged unless it was inside the project's previous directory.
    """
    path_text, separator, uri_options = source.partition("|")
    windows_path = PureWindowsPath(path_text)  # This class accepts the separators of both Windows and POSIX.
    old_path = Path(windows_path.as_posix())
    project_directory = QgsProject.instance().absolutePath()
    if not project_directory or not windows_path.root:
        return source
    if old_path.is_relative_to(project_directory) or resolve_layer_id(source) != source:
        return source

    for old_directory in reversed(old_path.parents):
        new_path = Path(project_directory, old_path.relative_to(old_directory))
        was_moved = new_path.exists() and not old_path.exists()
        is_usable = new_path.exists() or not provider  # An output directory need not exist yet.
        if was_moved or (is_usable and _contains_original_project(old_directory)):
            return new_path.as_posix() + separator + uri_options
    return source


def _contains_original_project(directory: Path) -> bool:
    """Return whether a project file in `directory` shares a layer ID with the open project, which is then its copy."""
    layer_ids = [layer_id.encode() for layer_id in QgsProject.instance().mapLayers()]
    for project_path in directory.glob("*.qg[sz]"):
        project_xml = _read_project_xml(project_path)
        if any(layer_id in project_xml for layer_id in layer_ids):
            return True
    return False


def _read_project_xml(project_path: Path) -> bytes:
    """Return the XML in `project_path`, or b"" if the file is unreadable.

    `QgsProject.read` is not used, because QGIS can crash if it reads one project while it is loading another.
    """
    with suppress(OSError, BadZipFile):
        if project_path.suffix == ".qgs":
            return project_path.read_bytes()
        with ZipFile(project_path) as archive:
            return b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".qgs"))
    return b""
