"""Fixtures for the tests of the Processing provider."""

from qgis_layers import area, project, served  # noqa: F401
