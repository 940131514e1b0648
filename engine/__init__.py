"""Everything that needs neither QGIS nor Qt."""

VERSION = "3.0.0"
