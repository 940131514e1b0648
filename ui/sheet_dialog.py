"""The dialog that asks for a sheet's title, author, scale and paper, and the job that then draws it."""

from functools import partial
from pathlib import Path

from qgis.core import QgsProject
from qgis.gui import QgsScaleComboBox
from qgis.PyQt.QtCore import Qt, QUrl
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from ..engine.runtime.messages import tr
from ..processing_provider.sheet.algorithm import SHEET_ALGORITHM_NAME
from ..processing_provider.sheet.paper import PAPER_SIZES_MM
from .form import PROJECT_SCOPE
from .job_runner import JobRunner
from .processing_job import JobLog, ProcessingResults
from .widgets import INFO_ICON, WARNING_ICON, create_tool_button

_MIN_WIDTH_PX = 420


class SheetDialog(QDialog):
    """Accepting it starts the sheet of `run_directory` in `job_runner`. The project remembers the entries."""

    def __init__(self, parent: QWidget, job_runner: JobRunner, run_directory: Path, section_paths: list[Path]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Make a sheet to print"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(_MIN_WIDTH_PX)
        self._job_runner = job_runner
        self._run_directory = run_directory
        self._section_paths = section_paths

        self.title_edit = QLineEdit(_read_entry("TITLE"), placeholderText=tr("Predicted geological map"))
        self.author_edit = QLineEdit(_read_entry("AUTHOR"))
        self.scale_combo = QgsScaleComboBox()
        self.scale_combo.setAllowNull(True)
        self.scale_combo.setNull()
        self.scale_combo.lineEdit().setPlaceholderText(tr("Automatic"))
        if scale := float(_read_entry("SCALE") or 0):
            self.scale_combo.setScale(scale)
        self.paper_combo = QComboBox()
        self.paper_combo.addItems([tr("Automatic"), *PAPER_SIZES_MM])
        self.paper_combo.setCurrentIndex(int(_read_entry("PAPER") or 0))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)

        layout = QFormLayout(self)
        layout.addRow(tr("Title"), self.title_edit)
        layout.addRow(tr("Author"), self.author_edit)
        layout.addRow(tr("Scale"), self.scale_combo)
        layout.addRow(tr("Paper"), self.paper_combo)
        layout.addRow(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._start_job)

    def _start_job(self) -> None:
        self.scale_combo.lineEdit().editingFinished.emit()  # Parses a scale that is still being typed.
        parameters = {
            "TITLE": self.title_edit.text(),
            "AUTHOR": self.author_edit.text(),
            "SCALE": 0 if self.scale_combo.isNull() else round(self.scale_combo.scale()),
            "PAPER": self.paper_combo.currentIndex(),
        }
        for key, value in parameters.items():
            QgsProject.instance().writeEntry(PROJECT_SCOPE, f"sheet/{key}", str(value))
        parameters |= {"RUN": str(self._run_directory), "OUTPUT": "TEMPORARY_OUTPUT"}
        parameters["SECTIONS"] = list(map(str, self._section_paths))
        self._job_runner.start(SHEET_ALGORITHM_NAME, parameters, partial(_show_results, self._job_runner))


def _read_entry(key: str) -> str:
    text, _ = QgsProject.instance().readEntry(PROJECT_SCOPE, f"sheet/{key}")
    return text


def _show_results(job_runner: JobRunner, results: ProcessingResults, log: JobLog) -> None:
    pdf_path = Path(results["OUTPUT"])
    open_pdf = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(str(pdf_path)))
    open_button = create_tool_button(tr("Open"), "mActionSaveAsPDF.svg", open_pdf, show_label=True)
    message = tr("{name} is in the run folder, and its layout in the project.").format(name=pdf_path.name)
    job_runner.message_list.add_message(INFO_ICON, message, open_button)
    for warning in log.warnings:
        job_runner.message_list.add_message(WARNING_ICON, warning)
