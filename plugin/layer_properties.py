"""Identifiers of the results and strokes in a saved project. The plugin reads them before it imports the dock."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProject

# The custom property of a layer or group that stores the key of the output that it displays.
RESULT_PROPERTY = "exactforest/result"
# The value of `RESULT_PROPERTY` for the strokes group, and the prefix of its value for the stroke layers.
STROKES_RESULT_KEY = "DRAWN"


def get_project_strokes_path(project: QgsProject) -> Path | None:
    """Return the path of the GeoPackage that stores the strokes of `project`, or None if `project` has no file."""
    project_directory = project.absolutePath()
    return Path(project_directory, f"{project.baseName()}-strokes.gpkg") if project_directory else None
