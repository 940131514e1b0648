"""The data behind a printed map sheet. The layout itself is built by QGIS, in processing_provider/sheet."""
