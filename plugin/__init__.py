"""The QGIS entry point: the menu action, the translator and the installation of missing packages.

The modules of this package must run on Python 3.9, so that they can report an unsupported Python version.
"""

from pathlib import Path

PLUGIN_DIRECTORY = Path(__file__).resolve().parents[1]
ICON_PATH = str(PLUGIN_DIRECTORY / "plugin" / "icon.svg")
PLUGIN_NAME = "Exact Forest"
