"""Export of a run as a PDF sheet."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import Qgis, QgsCoordinateTransformContext, QgsLayoutExporter, QgsPrintLayout, QgsProject
from qgis.PyQt import sip

from ...engine.runtime.errors import UserError
from ...engine.runtime.feedback import Feedback
from ...engine.runtime.messages import tr
from ...engine.runtime.requirements import translate_errors
from ..destinations import find_unused_path
from .layers import load_sheet_layers
from .layout import build_sheet_layout
from .notes import format_sheet_notes
from .options import SheetOptions
from .text import BODY_STYLE

if TYPE_CHECKING:
    from ...engine.sheet.content import SheetContent

_EXPORT_DPI = 200
_MAX_REPORTED_CHARACTERS = 12


def export_sheet(
    run_directory: Path,
    output_path: Path | None,
    options: SheetOptions,
    transform_context: QgsCoordinateTransformContext,
    feedback: Feedback,
    *,
    keep_layer_files: bool,
) -> tuple[Path, "SheetContent"]:
    """Write the sheet of the run in `run_directory`. Return the PDF's path and the content that it shows.

    `output_path` defaults to a new file in `run_directory`. The content's files are deleted unless `keep_layer_files`.
    An error or a cancellation leaves the file system unchanged. This can run on any thread, because it renders its own
    layers in its own project.
    """
    with translate_errors(), ExitStack() as cleanup_stack:
        # The import is deferred, because it loads numpy and GDAL.
        from ...engine.sheet.content import prepare_sheet_content, stage_pdf_output

        output_path = output_path or find_unused_path(run_directory / "sheet.pdf")
        with stage_pdf_output(output_path, run_directory) as staged_path:
            layer_directory = _create_layer_directory(run_directory, output_path, is_temporary=not keep_layer_files)
            cleanup_stack.callback(shutil.rmtree, layer_directory, ignore_errors=True)
            content = prepare_sheet_content(
                run_directory, layer_directory, options.elevation, options.section_paths, feedback
            )
            _warn_about_missing_glyphs(content, options, feedback)
            with _open_private_layout(content, options, transform_context) as layout:
                feedback.report_progress(0.5)
                _export_pdf(layout, staged_path, output_path.name)
            feedback.report_progress(1)
        if keep_layer_files:
            cleanup_stack.pop_all()
    return output_path, content


@contextmanager
def _open_private_layout(
    content: "SheetContent", options: SheetOptions, transform_context: QgsCoordinateTransformContext
) -> Iterator[QgsPrintLayout]:
    """Yield a layout of `content` in a project of its own. Qt requires that this thread also deletes both."""
    project = QgsProject(None, Qgis.ProjectCapabilities())
    layout = QgsPrintLayout(project)
    try:
        project.setTransformContext(transform_context)
        layers = load_sheet_layers(content)
        project.addMapLayers(layers.all_layers, addToLegend=False)
        build_sheet_layout(layout, content, layers, options)
        yield layout
    finally:
        sip.delete(layout)
        sip.delete(project)


def _create_layer_directory(run_directory: Path, output_path: Path, *, is_temporary: bool) -> Path:
    """Create a directory for the sheet's layers. An earlier sheet's is not reused, because it may contain edits."""
    if is_temporary:
        return Path(tempfile.mkdtemp()).resolve()
    parent_directory = run_directory if os.access(run_directory, os.W_OK) else output_path.parent
    layer_directory = find_unused_path(parent_directory / "sheet")
    layer_directory.mkdir()
    return layer_directory.resolve()


def _warn_about_missing_glyphs(content: "SheetContent", options: SheetOptions, feedback: Feedback) -> None:
    texts = [options.title, options.author, *format_sheet_notes(content, options.credits).values()]
    texts += [unit.name + unit.title + unit.age + unit.description for unit in content.units]
    missing_characters = sorted(BODY_STYLE.find_missing_glyphs("".join(texts)))
    if missing_characters:
        message = tr("No installed font has these characters: {characters}. Install one, such as Noto Sans CJK.")
        feedback.warn(message.format(characters=" ".join(missing_characters[:_MAX_REPORTED_CHARACTERS])))


def _export_pdf(layout: QgsPrintLayout, path: Path, display_name: str) -> None:
    """Export `layout` to `path`. On failure, raise a `UserError` that calls the file `display_name`."""
    settings = QgsLayoutExporter.PdfExportSettings()
    settings.dpi = _EXPORT_DPI
    settings.forceVectorOutput = True
    settings.textRenderFormat = Qgis.TextRenderFormat.AlwaysText
    settings.exportMetadata = False  # The metadata would include the user's account name.
    export_result = QgsLayoutExporter(layout).exportToPdf(str(path), settings)
    # Qt reports success when the disk is full, so the end-of-file marker is checked too.
    if export_result != QgsLayoutExporter.ExportResult.Success or not path.read_bytes().rstrip().endswith(b"%%EOF"):
        message = tr("Cannot write {name}: {reason}. Check the free space and your right to write there.")
        raise UserError(message.format(name=display_name, reason=tr("part of it did not reach the disk")))
