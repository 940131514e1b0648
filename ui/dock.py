"""The dock widget, which arranges the panels in workflow order and connects them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import QgsProject, QgsTask
from qgis.gui import QgisInterface, QgsDockWidget
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QFrame, QPushButton, QToolButton, QWidget

from ..engine.runtime.messages import tr
from ..engine.tasks import NEXT_STOPS, POLYGONS, SECTION, SUMMARISE, Task
from ..plugin import PLUGIN_NAME
from .drawing.edit_panel import EditPanel
from .example import load_example_layers, start_example_task
from .form import InputForm
from .hand_edits import HandEditMonitor
from .install import InstallerPanel
from .job_runner import JobRunner
from .processing_job import ProcessingJob, ProcessingParameters
from .realisation_panel import RealisationPanel
from .result_panel import ResultPanel
from .revision_panel import RevisionPanel
from .run_controller import RunController
from .run_list import RunList
from .section_panel import SectionPanel
from .sheet_dialog import SheetDialog
from .task_menu import TaskMenu
from .widgets import (
    ERROR_ICON,
    STRETCH,
    VerticalScrollArea,
    create_collapsible_section,
    create_column_layout,
    create_row_layout,
    create_tool_button,
    get_theme_icon,
)

if TYPE_CHECKING:
    from ..demo.files import ExamplePaths


class ExactForestDock(QgsDockWidget):
    """The plugin's main widget. The "current run" is the one that `result_panel` displays."""

    def __init__(self, iface: QgisInterface) -> None:
        super().__init__(PLUGIN_NAME, iface.mainWindow())
        self.setObjectName("ExactForestDock")
        self._iface = iface
        self._example_task: QgsTask | None = None

        self._create_widgets()
        self._create_layout()
        self._connect_signals()
        self._update_collapsed_sections()
        self._update_controls()

    @property
    def job(self) -> ProcessingJob | None:
        return self.job_runner.job

    def shut_down(self) -> None:
        """Cancel all jobs and wait for them, because their algorithms are about to be unloaded."""
        jobs = [job for job in (self.job, self.form.check_job) if job is not None]
        self.installer.cancel_installation()
        self.form.cancel_check()
        self.job_runner.discard()
        self.edit_panel.shut_down()
        self.realisation_panel.shut_down()
        self.revision_panel.shut_down()
        self.section_panel.shut_down()
        self.result_panel.deactivate_tool()
        self.result_panel.identify_tool.deleteLater()
        if not self.form.get_missing_input():
            self.form.save_to_project()
        for job in jobs:
            job.wait()

    def _create_widgets(self) -> None:
        self.installer = InstallerPanel()
        self.form = InputForm(self._iface)
        self.result_panel = ResultPanel(self._iface)
        self.run_list = RunList(self._iface, self.result_panel)
        self.edit_panel = EditPanel(self._iface, self.form, self.result_panel)
        self.realisation_panel = RealisationPanel(self._iface, self.form, self.result_panel)
        self.section_panel = SectionPanel(self._iface, self.result_panel)
        self.revision_panel = RevisionPanel(self._iface, self.result_panel, self.edit_panel)
        self.job_runner = JobRunner(self)
        self.message_list = self.job_runner.message_list
        hand_edit_monitor = HandEditMonitor(self._iface, self.result_panel, self.edit_panel, self.message_list)
        self.run_controller = RunController(
            self.job_runner,
            self.form,
            self.result_panel,
            self.run_list,
            self.edit_panel,
            self.section_panel,
            hand_edit_monitor,
        )
        self.task_menu = TaskMenu(self, self.form, self.result_panel, self.run_controller)
        create_polygons = partial(self.run_controller.start_postprocessing, POLYGONS)
        plan_next_stops = partial(self.run_controller.start_postprocessing, NEXT_STOPS)
        self.export_buttons = {
            "save": self._create_export_button(tr("Save map"), "mActionFileSave.svg", lambda: None),
            "polygons": self._create_export_button(tr("Polygons"), "mIconPolygonLayer.svg", create_polygons),
            "stops": self._create_export_button(tr("Next stops"), "mIconPointLayer.svg", plan_next_stops),
            "sheet": self._create_export_button(tr("Sheet"), "mActionSaveAsPDF.svg", self._open_sheet_dialog),
        }
        self.example_button = QPushButton(tr("Load example"))
        self.more_button = QPushButton(tr("More"))
        self.more_button.setMenu(self.task_menu)
        self.run_button = QPushButton(get_theme_icon("mActionStart.svg"), tr("Run"))
        self.cancel_button = QPushButton(tr("Cancel"))

    def _create_export_button(self, label: str, icon_name: str, action: Callable[[], None]) -> QToolButton:
        on_click = partial(self.run_controller.save_edited_map, action)
        button = create_tool_button(label, icon_name, on_click, show_label=True)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        return button

    def _create_layout(self) -> None:
        realisation_layout = create_column_layout(self.realisation_panel)
        self.realisation_section = create_collapsible_section(tr("Realisations and ranges"), realisation_layout)
        self.realisation_section.setCollapsed(True)
        self.cross_section_box = create_collapsible_section(
            tr("Cross-sections"), create_column_layout(self.section_panel)
        )
        self.cross_section_box.setCollapsed(True)
        map_layout = create_column_layout(self.run_list, self.result_panel)
        self._map_section = create_collapsible_section(tr("3. The map"), map_layout)
        revision_layout = create_column_layout(self.revision_panel)
        self.revision_section = create_collapsible_section(tr("Changes to the old map"), revision_layout)
        self._result_sections = [
            create_collapsible_section(tr("4. Edit"), create_column_layout(self.edit_panel)),
            self.revision_section,
            create_collapsible_section(tr("5. Export"), create_row_layout(*self.export_buttons.values(), STRETCH)),
            self.realisation_section,
            self.cross_section_box,
        ]
        sections_layout = create_column_layout(self.form, self._map_section, *self._result_sections, STRETCH)
        sections_layout.setContentsMargins(4, 2, 4, 2)
        self.scroll_area = VerticalScrollArea(sections_layout)

        separator = QFrame()
        separator.setFrameStyle(QFrame.Shape.HLine | QFrame.Shadow.Sunken)
        buttons = create_row_layout(self.example_button, self.more_button, STRETCH, self.run_button, self.cancel_button)
        footer = create_column_layout(separator, self.message_list, self.job_runner.progress_panel, buttons)
        footer.setContentsMargins(6, 0, 6, 4)

        content = QWidget()
        content.setLayout(create_column_layout(self.installer, self.scroll_area, footer))
        content.layout().setStretchFactor(self.scroll_area, 1)
        self.setWidget(content)

    def _connect_signals(self) -> None:
        self.example_button.clicked.connect(self._start_example_task)
        self.run_button.clicked.connect(self._start_run)
        self.cancel_button.clicked.connect(self.job_runner.cancel)
        self.form.changed.connect(self._update_controls)
        self.result_panel.changed.connect(self._update_controls)
        self.run_list.failed.connect(partial(self.message_list.add_message, ERROR_ICON))
        self.revision_panel.failed.connect(partial(self.message_list.add_message, ERROR_ICON))
        self.run_controller.changed.connect(self._update_controls)
        self.run_controller.first_run_loaded.connect(self._update_collapsed_sections)
        self.run_controller.summary_ready.connect(self.realisation_panel.show_summary)
        self.realisation_panel.run_requested.connect(self.run_button.click)
        self.realisation_panel.summary_requested.connect(partial(self._start_task_on_saved_map, SUMMARISE))
        self.section_panel.section_requested.connect(partial(self._start_task_on_saved_map, SECTION))
        self.installer.installed.connect(self.form.predictor_list.changed)
        self.installer.probe_finished.connect(self._update_controls)
        project = QgsProject.instance()
        project.cleared.connect(self.job_runner.discard)
        project.cleared.connect(self._update_collapsed_sections)
        project.readProject.connect(self._update_collapsed_sections)

    def _update_controls(self) -> None:
        has_packages = self.installer.isHidden()
        is_idle = has_packages and self.run_controller.is_idle
        can_update = self.run_controller.can_update_run()

        self.run_button.setVisible(self.job is None)
        self.cancel_button.setVisible(self.job is not None)
        self.form.setEnabled(has_packages)
        self.more_button.setEnabled(has_packages)
        self.example_button.setEnabled(has_packages and self._example_task is None)
        self.edit_panel.setEnabled(has_packages)
        self.run_list.setEnabled(self.run_controller.is_idle)
        self.revision_panel.setEnabled(is_idle)
        self.realisation_panel.setEnabled(is_idle)
        self.section_panel.setEnabled(is_idle)
        self.run_button.setEnabled(is_idle and not self.form.get_missing_input())
        self.run_button.setText(tr("Update") if can_update else tr("Run"))
        map_colours = self.result_panel.read_class_colours() if has_packages and can_update else {}
        self.form.class_editor.set_map_colours(map_colours)
        self._map_section.setVisible(self.run_list.count() > 0)
        for section in self._result_sections:
            section.setVisible(self.result_panel.run_directory is not None)
        self.revision_section.setVisible(self.revision_panel.has_changes)
        self.cross_section_box.setVisible(self.result_panel.has_class_map())
        for button in self.export_buttons.values():
            button.setEnabled(is_idle and self.result_panel.has_class_map())

    def _update_collapsed_sections(self) -> None:
        """Collapse the input sections if there is a current run, to make space for its panels."""
        for section in self.form.sections:
            section.setCollapsed(self.result_panel.run_directory is not None)

    def _start_run(self) -> None:
        self.run_controller.start_run(is_update=self.run_controller.can_update_run())

    def _start_task_on_saved_map(self, task: Task, parameters: ProcessingParameters) -> None:
        self.run_controller.save_edited_map(partial(self.run_controller.start_postprocessing, task, parameters))

    def _open_sheet_dialog(self) -> None:
        run_directory = Path(str(self.result_panel.run_directory))
        SheetDialog(self, self.job_runner, run_directory, self.section_panel.list_ticked_sections()).open()

    def _start_example_task(self) -> None:
        output_directory = self.run_controller.find_output_directory("example")
        self._example_task = start_example_task(output_directory, self._on_example_written)
        self._update_controls()

    def _on_example_written(self, error: Exception | None, example_paths: "ExamplePaths | None" = None) -> None:
        if sip.isdeleted(self):
            return
        self._example_task = None
        self._update_controls()
        if example_paths is None:
            self.message_list.add_message(ERROR_ICON, str(error))
        else:
            load_example_layers(example_paths, self.form, self._iface)
