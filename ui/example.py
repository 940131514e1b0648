"""The "Load example" command, which generates a synthetic geological data set and selects it in the form."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import QgsApplication, QgsProject, QgsTask
from qgis.gui import QgisInterface

from ..engine.runtime.messages import tr
from .form import InputForm
from .predictor_state import RasterState, format_band_key

# The demo package imports numpy and GDAL, and the dock must open without them.
if TYPE_CHECKING:
    from ..demo.files import ExamplePaths


def start_example_task(output_directory: Path, on_finished: Callable[..., None]) -> QgsTask:
    """Write the example to `output_directory` in the background.

    `on_finished` is called with `(None, example_paths)` on success and with `(error)` on failure. The caller must
    keep a reference to the returned task, or Python collects it before it runs.
    """

    def write_files(task: QgsTask) -> "ExamplePaths":
        from ..demo.files import write_example
        from ..demo.geology import generate_geology_example

        return write_example(generate_geology_example(), output_directory)

    task = QgsTask.fromFunction(tr("Load example"), write_files, on_finished=on_finished, flags=QgsTask.Flag.Silent)
    QgsApplication.taskManager().addTask(task)
    return task


def load_example_layers(example_paths: "ExamplePaths", form: InputForm, iface: QgisInterface) -> None:
    """Add the files in `example_paths` to the project, select those of a first map in `form`, and zoom."""
    from ..demo.example import ELEVATION_NAME
    from ..demo.files import CLASS_FIELD
    from ..demo.project import add_evidence_layers, add_input_layers

    evidence_group, evidence_layers = add_evidence_layers(QgsProject.instance(), tr("More example data"), example_paths)
    evidence_group.setItemVisibilityChecked(False)
    evidence_group.setExpanded(False)
    predictor_layers, station_layer = add_input_layers(QgsProject.instance(), tr("Example"), example_paths)
    first_band_state = RasterState(bands=[1], categorical_bands=[], derivations={})
    form.predictor_list.set_state({layer.id(): first_band_state.to_json() for layer in predictor_layers})
    form.sample_panel.set_state(station_layer.id(), CLASS_FIELD)
    if example_paths.class_table is not None:
        form.class_editor.load_table(example_paths.class_table)
    elevation_layer = next(layer for layer in predictor_layers if layer.name() == ELEVATION_NAME)
    form.evidence_panel.set_state(
        {
            "FAULTS": evidence_layers["faults"].id(),
            "BEDDING": evidence_layers["bedding"].id(),
            "ELEVATION": format_band_key(elevation_layer.id(), 1),
        }
    )
    iface.setActiveLayer(predictor_layers[0])
    iface.zoomToActiveLayer()
