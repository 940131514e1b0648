"""Scenarios for the dock's sheet, which test_desktop.py runs inside the QGIS desktop."""

import subprocess

from desktop_runner import save_screenshot
from dock_steps import click_button, open_example_project, project
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QDialog, QLabel


def open_sheet_dialog(dock):
    def find_dialogs():
        return [
            dialog for dialog in dock.findChildren(QDialog) if hasattr(dialog, "scale_combo") and dialog.isVisible()
        ]

    click_button(dock.export_buttons["sheet"])
    yield find_dialogs
    return find_dialogs()[0]


def scenario_sheet_is_cancellable_and_prints_dialog_entries():
    dock = yield from open_example_project()
    run_directory = dock.result_panel.run_directory
    predictor_count = dock.form.predictor_list.topLevelItemCount()
    dialog = yield from open_sheet_dialog(dock)
    QTest.keyClicks(dialog.title_edit, "Copper Creek")
    QTest.keyClicks(dialog.author_edit, "Field party 3")
    QTest.keyClicks(dialog.scale_combo.lineEdit(), "1:50000")
    save_screenshot("sheet-dialog")
    dialog.accept()

    # The event loop runs while the sheet is drawn.
    yield lambda: dock.job_runner.job.log.phase == "Drawing the sheet"
    click_button(dock.cancel_button)
    yield lambda: dock.job_runner.job is None
    assert "Cancelled." in [label.text() for label in dock.job_runner.message_list.findChildren(QLabel)]
    assert not list(run_directory.glob("sheet*"))
    assert not project.layoutManager().layouts()

    dialog = yield from open_sheet_dialog(dock)
    dialog.accept()  # It has remembered the entries.
    yield lambda: dock.job_runner.job is None
    text = subprocess.check_output(["pdftotext", "-raw", run_directory / "sheet.pdf", "-"], encoding="utf-8")
    for expected_text in ("Copper Creek", "Field party 3", "1:50 000"):
        assert expected_text in text
    assert project.layoutManager().layoutByName("Copper Creek") is not None
    assert dock.form.predictor_list.topLevelItemCount() == predictor_count
