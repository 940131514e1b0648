"""The list of a project's runs. Only the current one has layers; the others are stored as layer definitions."""

import base64
import json
import zlib
from pathlib import Path
from typing import NamedTuple

from qgis.core import (
    QgsLayerDefinition,
    QgsLayerTree,
    QgsLayerTreeGroup,
    QgsLayoutItemMap,
    QgsMapLayer,
    QgsPathResolver,
    QgsProject,
    QgsReadWriteContext,
)
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox
from qgis.PyQt.QtXml import QDomDocument

from ..engine.runtime.messages import tr
from ..plugin.layer_properties import RESULT_PROPERTY
from ..processing_provider.derived_polygons import find_covering_unit_layers, hide_derived_layers
from ..processing_provider.groups import (
    find_insertion_index,
    find_prediction_layers,
    find_run_groups,
    get_layer_run_directory,
)
from ..processing_provider.layers import get_layer_path
from .data_sources import get_directory_number
from .form import PROJECT_SCOPE
from .result_panel import ResultPanel
from .widgets import format_tooltip, limit_combo_width

# These three strings are stored in project files.
_RUNS_ENTRY = "runs"  # A JSON list of [directory, name, layer definition].
_LAST_NUMBER_ENTRY = "last_run"
_ARCHIVE_GROUP_KEY = "EARLIER"  # The group in which release 2.0.0 kept the layers of earlier runs.


class _UnloadedRun(NamedTuple):
    name: str
    layer_definition: str  # Compressed QLR, with paths relative to the run directory.


class RunList(QComboBox):
    """Names the run that `result_panel` displays, and loads the one that the user selects in its place."""

    failed = pyqtSignal(str)

    def __init__(self, iface: QgisInterface, result_panel: ResultPanel) -> None:
        super().__init__()
        self._iface = iface
        self._result_panel = result_panel
        self._unloaded_runs: dict[Path, _UnloadedRun] = {}
        self.last_run_number = 0  # The highest that the project has had, deleted runs included.
        limit_combo_width(self)
        self.setPlaceholderText(tr("Show an earlier run"))
        self.setToolTip(tr("The run on the canvas. Choose another to show it instead."))

        self.activated.connect(self._show_run_at)
        result_panel.changed.connect(self._populate)
        result_panel.run_deleted.connect(self._show_latest_run)
        project = QgsProject.instance()
        project.layerTreeRoot().nameChanged.connect(self._populate)
        project.writeProject.connect(self._save_to_project)
        project.readProject.connect(self._restore_from_project)
        project.cleared.connect(self._restore_from_project)
        self._restore_from_project()

    def set_current_run(self, current_directory: Path) -> None:
        """Show the loaded run in `current_directory`, and move the other runs from the layer tree to the list."""
        project = QgsProject.instance()
        root = project.layerTreeRoot()
        layers = find_prediction_layers(root)
        prediction_layer = next(layer for layer in layers if get_layer_run_directory(layer) == current_directory)
        for layer in layers:
            # The user may have moved a prediction layer out of its group, or several into one.
            node = root.findLayer(layer)
            is_shared = node.parent().findLayer(prediction_layer) is not None
            (node if is_shared else node.parent()).setItemVisibilityChecked(False)
        root.findLayer(prediction_layer).setItemVisibilityCheckedParentRecursive(True)
        self._iface.setActiveLayer(prediction_layer)
        self._result_panel.refresh()  # Ends the preview of the previous run, whose layers then read its own files.

        for run_directory, group in find_run_groups(project).items():
            if group.findLayer(prediction_layer) is not None:
                continue
            if _can_unload_group(group):
                self._unload_group(run_directory, group)
            else:
                group.setExpanded(False)
        _remove_empty_archive_group(root)
        for unit_layer in find_covering_unit_layers(project, prediction_layer):
            if not _belongs_to_run(unit_layer, current_directory):
                hide_derived_layers(project, unit_layer)
        self._save_to_project()
        self._result_panel.refresh()

    def _unload_group(self, run_directory: Path, group: QgsLayerTreeGroup) -> None:
        _move_out_foreign_layers(group, run_directory)
        document = QDomDocument("qgis-layer-definition")  # It is passed by value, and a null document shares no data.
        is_exported, _ = QgsLayerDefinition.exportLayerDefinition(document, [group], _create_context(run_directory))
        if is_exported:
            layer_definition = base64.b64encode(zlib.compress(document.toString().encode())).decode()
            self._unloaded_runs[run_directory] = _UnloadedRun(group.name(), layer_definition)
            QgsProject.instance().removeMapLayers(group.findLayerIds())
            group.parent().removeChildNode(group)

    def _load_group(self, run_directory: Path) -> bool:
        """Add the layers of an unloaded run to the project. Return False, and add nothing, if its map is unreadable."""
        project = QgsProject.instance()
        document = QDomDocument()
        document.setContent(zlib.decompress(base64.b64decode(self._unloaded_runs[run_directory].layer_definition)))
        tree = QgsLayerTree()
        QgsLayerDefinition.loadLayerDefinition(document, project, tree, _create_context(run_directory))
        if run_directory not in map(get_layer_run_directory, find_prediction_layers(tree)):
            project.removeMapLayers(tree.findLayerIds())
            return False
        del self._unloaded_runs[run_directory]
        root = project.layerTreeRoot()
        root.insertChildNode(find_insertion_index(root), tree.children()[0].clone())
        return True

    def _show_run_at(self, index: int) -> None:
        run_directory = Path(self.itemData(index))
        if run_directory in find_run_groups(QgsProject.instance()) or self._load_group(run_directory):
            self.set_current_run(run_directory)
        else:
            message = tr("{path} is missing or damaged. Restore it, or make the map again.")
            self.failed.emit(message.format(path=run_directory))
            self._populate()

    def _show_latest_run(self) -> None:
        if self.count():
            self._show_run_at(0)

    def _populate(self) -> None:
        """List the runs by descending number, and select the current one."""
        names = {path: run.name for path, run in self._unloaded_runs.items()}
        names |= {path: group.name() or path.name for path, group in find_run_groups(QgsProject.instance()).items()}
        self.last_run_number = max([self.last_run_number, *map(get_directory_number, names)])
        self.clear()
        for index, run_directory in enumerate(sorted(names, key=get_directory_number, reverse=True)):
            self.addItem(names[run_directory], str(run_directory))
            self.setItemData(index, format_tooltip(str(run_directory)), Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(self.findData(str(self._result_panel.run_directory)))

    def _save_to_project(self) -> None:
        project = QgsProject.instance()
        records = [[project.writePath(path.as_posix()), *run] for path, run in self._unloaded_runs.items()]
        project.writeEntry(PROJECT_SCOPE, _RUNS_ENTRY, json.dumps(records))
        project.writeEntry(PROJECT_SCOPE, _LAST_NUMBER_ENTRY, self.last_run_number)

    def _restore_from_project(self) -> None:
        project = QgsProject.instance()
        records_json, _ = project.readEntry(PROJECT_SCOPE, _RUNS_ENTRY, "[]")
        self._unloaded_runs = {
            Path(project.readPath(path)): _UnloadedRun(name, layer_definition)
            for path, name, layer_definition in json.loads(records_json)
        }
        self.last_run_number, _ = project.readNumEntry(PROJECT_SCOPE, _LAST_NUMBER_ENTRY)
        self._result_panel.refresh()


def _create_context(run_directory: Path) -> QgsReadWriteContext:
    context = QgsReadWriteContext()
    context.setPathResolver(QgsPathResolver(str(run_directory / "run.json")))  # Paths are relative to this file.
    return context


def _can_unload_group(group: QgsLayerTreeGroup) -> bool:
    """Return whether `group` holds one run, with no uncommitted edit and no layer that a print layout depends on."""
    if len(find_prediction_layers(group)) != 1:
        return False
    layouts = QgsProject.instance().layoutManager().printLayouts()
    map_items = [item for layout in layouts for item in layout.items() if isinstance(item, QgsLayoutItemMap)]
    printed_layers = [layer for item in map_items for layer in item.layers()]
    layers = [node.layer() for node in group.findLayers() if node.layer() is not None]
    return not any(layer.isModified() or layer in printed_layers for layer in layers)


def _move_out_foreign_layers(group: QgsLayerTreeGroup, run_directory: Path) -> None:
    """Move the layers that the user added to `group` to just below it."""
    parent = group.parent()
    for node in reversed(group.findLayers()):
        if node.layer() is not None and not _belongs_to_run(node.layer(), run_directory):
            parent.insertChildNode(parent.children().index(group) + 1, node.clone())
            node.parent().removeChildNode(node)


def _belongs_to_run(layer: QgsMapLayer, run_directory: Path) -> bool:
    return Path(get_layer_path(layer)).parent == run_directory


def _remove_empty_archive_group(root: QgsLayerTreeGroup) -> None:
    for group in root.findGroups():
        if group.customProperty(RESULT_PROPERTY) == _ARCHIVE_GROUP_KEY and not group.children():
            root.removeChildNode(group)
