"""Storage of the strokes as ordinary project layers, which read one GeoPackage beside the project file."""

import math
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsLayerTreeGroup,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QFile, QObject, QTimer, pyqtSignal

from ...engine.editing.stroke import Stroke
from ...engine.runtime.errors import UserError
from ...engine.runtime.messages import tr
from ...engine.runtime.requirements import translate_errors
from ...plugin.layer_properties import RESULT_PROPERTY, STROKES_RESULT_KEY, get_project_strokes_path
from ...processing_provider.destinations import find_unused_path
from ...processing_provider.groups import add_layer_group, find_result_group
from ...processing_provider.layers import get_layer_path
from .journal import get_journal_path, read_journal, restore_layer_rows, write_journal
from .stroke_tables import (
    STROKE_TABLES,
    StrokeRow,
    StrokeRowsByTable,
    copy_stroke_tables,
    create_stroke_feature,
    create_stroke_tables,
    format_stroke_id,
    read_stroke_row,
    upgrade_stroke_tables,
)
from .styles import configure_stroke_layer


class StrokeLayerKey(NamedTuple):
    """Identifies a stroke layer. A table with mixed geometries has one layer per geometry type."""

    table_name: str
    geometry_type: str

    @property
    def result_key(self) -> str:
        """The layer's value of `RESULT_PROPERTY`, which is stored in project files and journals."""
        return f"{STROKES_RESULT_KEY}/{self.table_name}/{self.geometry_type}"

    def format_uri(self, geopackage_path: Path) -> str:
        uri = f"{geopackage_path}|layername={self.table_name}"
        if STROKE_TABLES[self.table_name].has_mixed_geometries:
            uri += f"|geometrytype={self.geometry_type}"
        return uri


_LAYER_KEYS = [
    StrokeLayerKey(table_name, geometry_type)
    for table_name, schema in STROKE_TABLES.items()
    for geometry_type in schema.layer_names
]


class StrokeStore(QObject):
    """The project's stroke layers, with one undo history and a journal of their uncommitted edits.

    A stroke's `fid` is its creation time in milliseconds, which orders the strokes across layers and across undo.
    """

    changed = pyqtSignal()
    failed = pyqtSignal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._connected_layer_ids: set[str] = set()
        # Each layer has its own undo stack. These lists record which layer each edit belongs to.
        self._undo_layer_ids: list[str] = []
        self._redo_layer_ids: list[str] = []
        self._last_fid = 0
        self._change_timer = QTimer(self, singleShot=True, interval=0)  # Coalesces the many signals of one edit.
        self._change_timer.timeout.connect(self._publish_change)

        project = QgsProject.instance()
        project.readProject.connect(self.restore_from_project)
        project.layersRemoved.connect(self._on_layers_removed)
        project.fileNameChanged.connect(self._on_project_renamed)
        project.projectSaved.connect(self.commit)

    @property
    def path(self) -> Path | None:
        """The path of the GeoPackage, or None if the project has no stroke layer."""
        layers = list(self.get_layers().values())
        return Path(get_layer_path(layers[0])) if layers else None

    @property
    def has_pending_change(self) -> bool:
        return self._change_timer.isActive()

    def get_layers(self) -> dict[StrokeLayerKey, QgsVectorLayer]:
        project_layers = QgsProject.instance().mapLayers(validOnly=True).values()
        result_layers = {layer.customProperty(RESULT_PROPERTY): layer for layer in project_layers}
        return {key: result_layers[key.result_key] for key in _LAYER_KEYS if key.result_key in result_layers}

    def read_rows(self, crs: QgsCoordinateReferenceSystem | None = None) -> StrokeRowsByTable:
        """Return each table's rows, including uncommitted edits, in drawing order. `crs` defaults to the layer's."""
        rows_by_table: StrokeRowsByTable = {table_name: [] for table_name in STROKE_TABLES}
        for key, layer in self.get_layers().items():
            target_crs = layer.crs() if crs is None else crs
            transform = QgsCoordinateTransform(layer.crs(), target_crs, QgsProject.instance())
            rows_by_table[key.table_name].extend(read_stroke_row(feature, transform) for feature in layer.getFeatures())
        for rows in rows_by_table.values():
            rows.sort(key=_get_drawing_order)
        return rows_by_table

    def read_strokes(self, crs: QgsCoordinateReferenceSystem) -> list[Stroke]:
        """Return the strokes of all tables in drawing order, with their geometries in `crs`."""
        table_rows = [(table_name, row) for table_name, rows in self.read_rows(crs).items() for row in rows]
        table_rows.sort(key=lambda table_row: _get_drawing_order(table_row[1]))
        return [_create_stroke(table_name, row) for table_name, row in table_rows]

    def restore_from_project(self) -> None:
        """Connect to the project's strokes, including those that a crash left only in the GeoPackage or journal."""
        try:
            if self.path is None:
                default_path = get_project_strokes_path(QgsProject.instance())
                if default_path is not None and default_path.is_file():
                    self._load_missing_layers(default_path)
            self._connect_layers()
            path = self.path
            if path is not None and get_journal_path(path).is_file() and not self._get_modified_layers():
                self._replay_journal(get_journal_path(path))
        except UserError as error:
            self.failed.emit(str(error))
        self._change_timer.start()

    @translate_errors()
    def ensure_layers(self, crs: QgsCoordinateReferenceSystem, fallback_directory: Path) -> bool:
        """Add any missing stroke layers to the project, and return whether there were any.

        A new GeoPackage uses `crs`, and is created in `fallback_directory` if the project has no file yet.
        """
        initial_layer_count = len(self.get_layers())
        path = self.path or get_project_strokes_path(QgsProject.instance())
        if path is None:
            path = find_unused_path(fallback_directory / "strokes.gpkg")
        if not path.exists():
            create_stroke_tables(path, crs)
        self._load_missing_layers(path)
        self._connect_layers()
        return len(self.get_layers()) > initial_layer_count

    def start_editing(self) -> bool:
        """Make all stroke layers editable, and return whether that succeeded.

        A layer that stayed read-only would lose its file handle when another layer of the GeoPackage is edited.
        """
        for layer in self.get_layers().values():
            layer.startEditing()
        return all(layer.isEditable() for layer in self.get_layers().values())

    def add_strokes(self, layer: QgsVectorLayer, rows: Iterable[StrokeRow], undo_text: str) -> int:
        """Add `rows` to `layer` as one edit command, and return the `fid` of the last."""
        self.start_editing()
        layer.beginEditCommand(undo_text)
        for row in rows:
            self._last_fid = max(self._last_fid + 1, int(time.time() * 1000))
            layer.addFeature(create_stroke_feature(layer.fields(), row | {"fid": self._last_fid}))
        layer.endEditCommand()
        layer.triggerRepaint()
        return self._last_fid

    def delete_strokes(self, stroke_ids: Collection[str]) -> None:
        """Delete the strokes with the ids that `read_strokes` gives, as one edit command of each layer."""
        for key, layer in self.get_layers().items():
            feature_ids = [
                feature.id()
                for feature in layer.getFeatures()
                if format_stroke_id(key.table_name, read_stroke_row(feature)) in stroke_ids
            ]
            if feature_ids:
                self.start_editing()
                layer.beginEditCommand(tr("Edits"))
                layer.deleteFeatures(feature_ids)
                layer.endEditCommand()
                layer.triggerRepaint()

    def undo(self) -> None:
        """Undo the last edit of any stroke layer, through that layer's own undo stack."""
        while self._undo_layer_ids:
            layer = QgsProject.instance().mapLayer(self._undo_layer_ids.pop())
            if layer is not None and layer.undoStack().canUndo():
                layer.undoStack().undo()
                layer.triggerRepaint()
                self._redo_layer_ids.append(layer.id())
                return

    def redo(self) -> None:
        while self._redo_layer_ids:
            layer = QgsProject.instance().mapLayer(self._redo_layer_ids.pop())
            if layer is not None and layer.undoStack().canRedo():
                layer.undoStack().redo()
                layer.triggerRepaint()
                self._undo_layer_ids.append(layer.id())
                return

    def commit(self) -> None:
        for layer in self._get_modified_layers().values():
            if not layer.commitChanges(stopEditing=False):
                self.failed.emit(" ".join([f"{layer.name()}:", *layer.commitErrors()]))

    def _get_modified_layers(self) -> dict[StrokeLayerKey, QgsVectorLayer]:
        return {key: layer for key, layer in self.get_layers().items() if layer.isModified()}

    def _load_missing_layers(self, geopackage_path: Path) -> None:
        loaded_layers = self.get_layers()
        if len(loaded_layers) < len(_LAYER_KEYS):
            with self._reopen_layers(geopackage_path):
                upgrade_stroke_tables(geopackage_path)
        for key in _LAYER_KEYS:
            if key in loaded_layers:
                continue
            layer_name = STROKE_TABLES[key.table_name].layer_names[key.geometry_type]
            layer = QgsVectorLayer(key.format_uri(geopackage_path), layer_name)
            if not layer.isValid():
                message = tr("{path} holds no edits that can be read. Restore it, or move it away.")
                raise UserError(message.format(path=geopackage_path))
            layer.setCustomProperty(RESULT_PROPERTY, key.result_key)
            configure_stroke_layer(layer, key.table_name)
            group = _ensure_stroke_group()
            QgsProject.instance().addMapLayer(layer, addToLegend=False)
            group.addLayer(layer).setExpanded(False)

    def _connect_layers(self) -> None:
        for layer in self.get_layers().values():
            if layer.id() in self._connected_layer_ids:
                continue
            self._connected_layer_ids.add(layer.id())
            layer.editCommandEnded.connect(self._record_edit_command)
            for signal in (layer.layerModified, layer.afterCommitChanges, layer.afterRollBack, layer.dataChanged):
                signal.connect(self._schedule_change)
            # After these signals, the project may close before the timer fires.
            for signal in (layer.afterCommitChanges, layer.afterRollBack):
                signal.connect(self._update_journal)

    def _on_layers_removed(self, layer_ids: list[str]) -> None:
        self._connected_layer_ids -= set(layer_ids)
        self._schedule_change()

    def _record_edit_command(self) -> None:
        self._undo_layer_ids.append(self.sender().id())
        self._redo_layer_ids.clear()

    def _schedule_change(self) -> None:
        self._change_timer.start()

    def _publish_change(self) -> None:
        self._update_journal()
        self.changed.emit()

    def _update_journal(self) -> None:
        """Write the journal if any layer has uncommitted edits, and otherwise delete it."""
        path = self.path
        if path is None:
            return
        journal = {
            key.result_key: [read_stroke_row(feature) for feature in layer.getFeatures()]
            for key, layer in self._get_modified_layers().items()
        }
        if journal:
            try:
                write_journal(get_journal_path(path), journal)
            except UserError as error:
                self.failed.emit(str(error))
        elif self._connected_layer_ids:  # While a project loads, no layer is connected and the journal is still unread.
            QFile.remove(str(get_journal_path(path)))

    @translate_errors()
    def _replay_journal(self, journal_path: Path) -> None:
        journal = read_journal(journal_path)
        for key, layer in self.get_layers().items():
            if key.result_key in journal:
                self.start_editing()
                restore_layer_rows(layer, journal[key.result_key])

    def _on_project_renamed(self) -> None:
        """Give a project that is saved under a new name its own copy of the GeoPackage."""
        old_path = self.path
        default_path = get_project_strokes_path(QgsProject.instance())
        if old_path is None or default_path is None or old_path == default_path:
            return
        new_path = find_unused_path(default_path)
        try:
            with self._reopen_layers(new_path):
                copy_stroke_tables(old_path, new_path)
        except UserError as error:
            self.failed.emit(str(error))

    @contextmanager
    def _reopen_layers(self, geopackage_path: Path) -> Iterator[None]:
        """Commit the layers and leave edit mode. Unless the block raises, make them read `geopackage_path` after it."""
        self.commit()
        if self._get_modified_layers():
            raise UserError(tr("{path} cannot be edited. Check your right to write there.").format(path=self.path))
        layers = self.get_layers()
        editable_layers = [layer for layer in layers.values() if layer.isEditable()]
        for layer in editable_layers:
            layer.rollBack()
        yield
        for key, layer in layers.items():
            layer.setDataSource(key.format_uri(geopackage_path), layer.name(), "ogr")
        if editable_layers:
            self.start_editing()


def _ensure_stroke_group() -> QgsLayerTreeGroup:
    project = QgsProject.instance()
    group = find_result_group(project.layerTreeRoot(), STROKES_RESULT_KEY)
    if group is None:
        group = add_layer_group(project, tr("Edits"), [])
        group.setCustomProperty(RESULT_PROPERTY, STROKES_RESULT_KEY)
        group.setExpanded(False)
    return group


def _get_drawing_order(row: StrokeRow) -> float:
    """Return the sort key of `row`. A feature that has no `fid` yet sorts last."""
    return row["fid"] or math.inf


def _create_stroke(table_name: str, row: StrokeRow) -> Stroke:
    return Stroke(
        id=format_stroke_id(table_name, row),
        kind=STROKE_TABLES[table_name].stroke_kind,
        wkt=row["wkt"],
        name=row.get("class") or "",
        left=row.get("left_class") or "",
        right=row.get("right_class") or "",
        dip=row.get("dip"),
        dip_direction=row.get("dip_direction"),
        overturned=bool(row.get("overturned")),
        radius=row.get("radius"),
        observed=bool(row.get("observed")),
        author=row.get("author") or "",
        date=row.get("date") or "",
        note=row.get("note") or "",
    )
