"""The job `section`: a cross-section with its picture, and the elevations of contacts."""

from ..results import Section
from ..runs.directory import open_run_directory
from ..runs.transaction import open_output_transaction, validate_output_suffix
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..sections.construction import build_cross_section, select_default_depth
from ..sections.layers import SECTION_LAYERS, iterate_letters, write_section_layers
from ..sections.line import read_section_line
from ..sections.picture import PICTURE_SUFFIXES, SIDE_MARGIN_MM, SectionPicture
from ..sections.stored import read_stored_section
from ..sections.subsurface import open_subsurface
from ..sections.surfaces import select_contacts, write_contact_surfaces
from ..settings.section import SectionSettings

_LINE_OPTIONS = ("exaggeration", "label", "projection_distance", "out", "picture")
_PICTURE_WIDTH_MM = 260
_MAX_PLOT_HEIGHT_MM = 150


def run(settings: SectionSettings, feedback: Feedback) -> Section:
    _validate_options(settings)
    run_directory = open_run_directory(settings.run)
    subsurface = open_subsurface(run_directory, settings.threads, feedback)
    has_surfaces = bool(settings.surfaces or settings.bases)
    contacts = select_contacts(subsurface.field, settings.bases)
    depth_m = settings.depth or select_default_depth(run_directory)

    letter = next(letter for letter in iterate_letters() if not any(settings.run.glob(f"section-{letter}[.-]*")))
    section_path = settings.out or settings.run / f"section-{letter}.gpkg"
    picture_path = settings.picture or section_path.with_suffix(".png")
    surfaces_path = settings.surfaces or settings.run / f"section-{letter}-surfaces.tif"
    input_paths = [*run_directory.file_paths, *(each.path for each in run_directory.metadata.inputs.predictors)]
    with open_output_transaction([surfaces_path] if has_surfaces else [], input_paths, settings.overwrite) as outputs:
        if settings.line:
            outputs.reserve_layers(section_path, SECTION_LAYERS, [settings.line])
            staged_picture_path = outputs.stage_file(picture_path)
            line = read_section_line(settings.line, run_directory.grid, feedback)
            feedback.start_stage(tr("Cutting the section"), 0.3 if has_surfaces else 0.8)
            label = settings.label or ("A" if settings.out else letter)
            section = build_cross_section(subsurface, line, depth_m, label, settings, feedback)
            feedback.start_stage(tr("Drawing the section"), 0.4 if has_surfaces else 1)
            write_section_layers(outputs.stage_file(section_path), section, subsurface)
            stored_section = read_stored_section(outputs.stage_file(section_path))
            scale = stored_section.compute_min_scale(_PICTURE_WIDTH_MM - 2 * SIDE_MARGIN_MM, _MAX_PLOT_HEIGHT_MM)
            SectionPicture(stored_section, scale, _PICTURE_WIDTH_MM).save(staged_picture_path)
        if has_surfaces:
            feedback.start_stage(tr("Mapping the contacts"), 1)
            staged_path = outputs.stage_file(surfaces_path)
            write_contact_surfaces(staged_path, subsurface, contacts, depth_m, settings.threads, feedback)
            feedback.info(
                tr("Contacts mapped to a depth of {depth:,g} m: {count}.").format(depth=depth_m, count=len(contacts))
            )
    if not settings.line:
        return Section(out=surfaces_path, surfaces=surfaces_path)
    return Section(
        out=section_path,
        units=f"{section_path}|layername=units",
        trace=f"{section_path}|layername=trace",
        picture=picture_path,
        surfaces=surfaces_path if has_surfaces else None,
    )


def _validate_options(settings: SectionSettings) -> None:
    if not (settings.line or settings.surfaces or settings.bases):
        raise UserError(tr("There is nothing to write. Set “Line of section”, or “Contact surfaces”."))
    options = settings.get_options()
    for name in _LINE_OPTIONS:
        if not settings.line and getattr(settings, name) != options[name].default:
            message = tr("“{option}” needs a “Line of section”. Give one, or leave the option unset.")
            raise UserError(message.format(option=options[name].label))
    for path, suffixes in (
        (settings.out, (".gpkg",)),
        (settings.picture, PICTURE_SUFFIXES),
        (settings.surfaces, (".tif", ".tiff")),
    ):
        if path:
            validate_output_suffix(path, *suffixes)
