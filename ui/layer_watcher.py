"""Detecting changes to the contents of vector layers and files."""

from pathlib import Path

from qgis.core import QgsVectorLayer
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QFileSystemWatcher, QObject, pyqtBoundSignal, pyqtSignal

from ..processing_provider.layers import get_layer_path


class LayerWatcher(QObject):
    changed = pyqtSignal()  # Emitted when the contents of a watched source may have changed.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._selected_ids_by_layer: dict[QgsVectorLayer, list[int]] = {}  # Has a key for every watched layer.
        self._file_watcher = QFileSystemWatcher(self)
        self._file_watcher.fileChanged.connect(self.changed)

    def set_sources(self, layers: list[QgsVectorLayer], paths: list[str]) -> None:
        """Watch only `paths`, `layers`, the layers joined to them, and the files of all those layers."""
        joins = [join for layer in layers for join in layer.vectorJoins()]
        all_layers = layers + [join.joinLayer() for join in joins if join.joinLayer() is not None]
        self._watch_layers(set(all_layers))
        self._watch_files(paths + [get_layer_path(layer) for layer in all_layers])

    def _watch_layers(self, layers: set[QgsVectorLayer]) -> None:
        for layer in self._selected_ids_by_layer.keys() - layers:
            del self._selected_ids_by_layer[layer]
            if not sip.isdeleted(layer):
                layer.repaintRequested.disconnect(self._on_repaint_requested)
                for signal in _get_change_signals(layer):
                    signal.disconnect(self.changed)
        for layer in layers - self._selected_ids_by_layer.keys():
            self._selected_ids_by_layer[layer] = layer.selectedFeatureIds()
            layer.repaintRequested.connect(self._on_repaint_requested)
            for signal in _get_change_signals(layer):
                signal.connect(self.changed)

    def _watch_files(self, paths: list[str]) -> None:
        if self._file_watcher.files():
            self._file_watcher.removePaths(self._file_watcher.files())
        main_paths = [Path(path) for path in paths if path]
        attribute_paths = [path.with_suffix(".dbf") for path in main_paths if path.suffix == ".shp"]
        for path in main_paths + attribute_paths:
            if path.is_file():
                self._file_watcher.addPath(str(path))

    def _on_repaint_requested(self, is_deferred: bool) -> None:
        """Treat a repaint as a change, since it is the only signal from a script that writes to the data provider.

        Repaints caused by a new selection, or deferred ones from a refresh timer, are ignored.
        """
        layer = self.sender()
        previous_ids = self._selected_ids_by_layer[layer]
        current_ids = layer.selectedFeatureIds()
        self._selected_ids_by_layer[layer] = current_ids
        if not is_deferred and set(previous_ids) == set(current_ids):
            self.changed.emit()


def _get_change_signals(layer: QgsVectorLayer) -> list[pyqtBoundSignal]:
    return [
        layer.layerModified,
        layer.afterCommitChanges,
        layer.afterRollBack,
        layer.dataChanged,
        layer.updatedFields,
        layer.subsetStringChanged,
        layer.dataSourceChanged,
        layer.crsChanged,
        layer.rendererChanged,
    ]
