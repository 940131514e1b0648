"""The crash-recovery journal: a JSON file with all features of each stroke layer that has uncommitted edits.

Committing after every edit would protect the strokes too, but it clears the layer's undo history.
"""

import json
from pathlib import Path

from qgis.core import QgsVectorLayer
from qgis.PyQt.QtCore import QIODevice, QSaveFile

from ...engine.runtime.errors import UserError
from ...engine.runtime.messages import tr
from ...processing_provider.destinations import find_unused_path
from .stroke_tables import StrokeRow, create_stroke_feature, create_write_error, read_stroke_row

type Journal = dict[str, list[StrokeRow]]  # By `StrokeLayerKey.result_key`.


def get_journal_path(geopackage_path: Path) -> Path:
    return geopackage_path.with_suffix(".unsaved.json")


def write_journal(journal_path: Path, journal: Journal) -> None:
    """Replace the file at `journal_path` atomically."""
    journal_file = QSaveFile(str(journal_path))
    journal_file.open(QIODevice.OpenModeFlag.WriteOnly)
    journal_file.write(json.dumps(journal, default=str).encode())
    if not journal_file.commit():
        raise create_write_error(journal_file.fileName(), journal_file.errorString())


def read_journal(journal_path: Path) -> Journal:
    """Parse the file at `journal_path`. If it is corrupt, rename it and raise `UserError`."""
    try:
        return json.loads(journal_path.read_bytes())
    except ValueError:
        backup_path = find_unused_path(journal_path.with_suffix(".damaged"))
        journal_path.rename(backup_path)
        message = tr("The unsaved edits in {path} are damaged, and were left out.")
        raise UserError(message.format(path=backup_path)) from None


def restore_layer_rows(layer: QgsVectorLayer, journal_rows: list[StrokeRow]) -> None:
    """Make the features of the editable `layer` equal `journal_rows`, in one uncommitted edit that can be undone."""
    layer_rows = {feature.id(): read_stroke_row(feature) for feature in layer.getFeatures()}
    deleted_ids = [feature_id for feature_id, row in layer_rows.items() if row not in journal_rows]
    added_rows = [row for row in journal_rows if row not in layer_rows.values()]
    layer.beginEditCommand(tr("Edits"))
    layer.deleteFeatures(deleted_ids)
    layer.addFeatures([create_stroke_feature(layer.fields(), row) for row in added_rows])
    layer.endEditCommand()
