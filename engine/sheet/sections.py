"""The cross-sections of a sheet, and their lines on its map."""

from collections.abc import Sequence
from pathlib import Path

from ..io.vector.geometry import create_linestring
from ..io.vector.write import write_layer
from ..runs.directory import RunDirectory
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..sections.layers import build_trace_style, iterate_letters
from ..sections.stored import StoredSection, read_stored_section


def read_sheet_sections(
    paths: Sequence[Path], run_directories: Sequence[RunDirectory], feedback: Feedback
) -> list[StoredSection]:
    """Read the sections in `paths`. Raise `UserError` unless each was cut through one of `run_directories`."""
    fingerprints = [run.metadata.raster_fingerprints.get("prediction") for run in run_directories]
    sections = [read_stored_section(path) for path in paths]
    for path, section in zip(paths, sections, strict=True):
        if section.trace["map_fingerprint"] not in fingerprints:
            message = tr("{path} is a section through another map. Draw it again through {folder}.")
            raise UserError(message.format(path=path, folder=run_directories[0].path))
    if len({section.label for section in sections}) < len(sections):
        feedback.warn(tr("Two sections have the same letter, so the sheet letters them all from A."))
        for section, letter in zip(sections, iterate_letters(), strict=False):
            section.trace.attributes["label"] = letter
    return sections


def write_section_lines(path: Path, sections: Sequence[StoredSection], crs: str) -> None:
    """Write the styled layer "trace", with the line of each of `sections`."""
    lines = [create_linestring(section.trace.parts[0]) for section in sections]
    columns = {"label": [section.label for section in sections]}
    write_layer(path, "trace", crs, "LineString", lines, columns, build_trace_style())
