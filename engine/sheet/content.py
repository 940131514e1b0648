"""The layers and metadata of a sheet. The layers are copies, so overwriting the run does not change a layout."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.arrays import BoolArray
from ..io.grid import Grid
from ..io.raster.read import read_raster_overview
from ..io.tables.numerals import parse_rank
from ..predictors.naming import find_predictor_indices
from ..runs.directory import RunDirectory, open_run_directory
from ..runs.files import BEDROCK_DIRECTORY_NAME
from ..runs.maps import open_class_map
from ..runs.options import locate_file
from ..runs.transaction import open_output_transaction, validate_output_suffix
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import replace_control_characters, tr
from ..sections.stored import StoredSection
from ..settings.sources import RasterSource
from ..tasks import POLYGONS
from .contours import write_contours
from .evidence_layers import write_sheet_observations
from .footprint import compute_footprint
from .rasters import (
    MAX_RASTER_SIZE,
    read_elevations,
    resize_grid,
    write_extrapolation_overlay,
    write_reliability_inset,
    write_shaded_relief,
)
from .sections import read_sheet_sections, write_section_lines
from .unit_codes import assign_unit_codes

MAX_LEGEND_UNITS = 300
_ELEVATION_PREDICTOR_NAMES = ("elevation", "dem", "dtm")


@dataclass(frozen=True)
class LegendUnit:
    name: str
    colour: str
    title: str
    age: str
    description: str
    order: float  # The rank in the stratigraphic column, or infinity for a unit that has none.
    is_cover: bool


@dataclass(frozen=True)
class Topography:
    elevation_name: str  # Of the elevation model.
    relief_path: Path
    contours_path: Path | None  # None if the terrain is flat.
    contour_interval: str  # With its unit, such as "50 m".


@dataclass(frozen=True)
class SheetContent:
    """If the run has a bedrock map, the sheet shows that map, with the cover as an overlay."""

    metadata: dict[str, Any]  # The content of run.json.
    bedrock_metadata: dict[str, Any] | None
    grid: Grid
    outline_wkt: str  # The convex hull of the mapped cells.
    units: list[LegendUnit]  # In the order of the legend.
    polygons_path: Path
    cover_path: Path | None  # The polygons of the surface map, if `polygons_path` has those of the bedrock.
    observation_paths: dict[str, Path]  # By layer name: "samples", and "faults" and "bedding" if the run has them.
    reliability_path: Path
    extrapolation_overlay_path: Path | None
    topography: Topography | None
    sections: list[StoredSection]
    section_lines_path: Path | None

    @property
    def has_binned_classes(self) -> bool:
        """Whether the classes are intervals of a measurement instead of geological units."""
        settings = self.metadata["settings"]
        return bool(settings.get("breaks") or settings.get("quantile_classes"))

    @property
    def unit_labels(self) -> dict[str, str]:
        """The label of each unit on the map, by name: its code, or its number if the classes are intervals."""
        if self.has_binned_classes:
            return {unit.name: str(number) for number, unit in enumerate(self.units, start=1)}
        return assign_unit_codes({unit.name: unit.age for unit in self.units})


@contextmanager
def stage_pdf_output(output_path: Path, run_path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces the PDF file `output_path` on success."""
    validate_output_suffix(output_path, ".pdf")
    input_paths = open_run_directory(run_path).file_paths
    with open_output_transaction([output_path], input_paths, overwrite=True) as transaction:
        yield transaction.stage_file(output_path)


def prepare_sheet_content(
    run_path: Path,
    output_directory: Path,
    elevation_source: RasterSource | None,
    section_paths: Sequence[Path],
    feedback: Feedback,
) -> SheetContent:
    """Write the sheet's layers for the run in `run_path` to `output_directory`, which must be empty.

    If `elevation_source` is None, the topography comes from the run's elevation predictor, if it has one.
    """
    surface_run = open_run_directory(run_path)
    open_class_map(surface_run)  # Raises UserError unless the run has an intact class map.
    grid = surface_run.grid
    bedrock_run = None
    # Release 2.0.0 saved an edited map without its bedrock map.
    lacks_bedrock = surface_run.metadata.edits and not (run_path / BEDROCK_DIRECTORY_NAME).is_dir()
    if surface_run.metadata.settings.get("beneath_cover") and not lacks_bedrock:
        bedrock_run = open_run_directory(run_path / BEDROCK_DIRECTORY_NAME)
    displayed_run = bedrock_run or surface_run
    runs = [surface_run, bedrock_run] if bedrock_run else [surface_run]
    units = _read_legend_units(runs)
    sections = read_sheet_sections(section_paths, runs, feedback)
    section_lines_path = None
    if sections:
        section_lines_path = output_directory / "section_lines.gpkg"
        write_section_lines(section_lines_path, sections, grid.crs)

    feedback.start_stage(tr("Writing polygons"), 0.5)
    polygons_path = _write_polygons(output_directory / "map.gpkg", displayed_run, feedback.create_subrange(0, 1))
    cover_path = None
    if bedrock_run:
        cover_path = _write_polygons(output_directory / "cover.gpkg", surface_run, feedback.create_silent())

    feedback.start_stage(tr("Drawing the sheet"), 1)
    valid_mask = read_raster_overview(surface_run.get_raster_path("prediction"), MAX_RASTER_SIZE)[0] > 0
    overview_grid = resize_grid(grid, valid_mask.shape)
    footprint = compute_footprint(valid_mask, overview_grid)
    if footprint.IsEmpty():  # A very narrow map can fall between the cells of the overview.
        footprint = compute_footprint(~valid_mask, overview_grid)
    observation_paths = write_sheet_observations(output_directory, surface_run.samples_path, grid, footprint, feedback)

    mask_path = displayed_run.get_raster_path("untested") if displayed_run.has_raster("untested") else None
    reliability_path = output_directory / "reliability.tif"
    write_reliability_inset(reliability_path, displayed_run.get_raster_path("probabilities"), mask_path, grid)
    overlay_path = None
    if mask_path:
        overlay_path = output_directory / "untested.tif"
        write_extrapolation_overlay(overlay_path, mask_path, grid)

    elevation_source = elevation_source or _find_elevation_source(surface_run, feedback)
    topography = None
    if elevation_source:
        feedback.check_cancelled()
        default_unit = "ft" if surface_run.metadata.settings.get("height_unit") == "feet" else "m"
        topography = _write_topography(output_directory, elevation_source, default_unit, overview_grid, valid_mask)

    return SheetContent(
        metadata=surface_run.record,
        bedrock_metadata=bedrock_run.record if bedrock_run else None,
        grid=grid,
        outline_wkt=footprint.ConvexHull().ExportToWkt(),
        units=units,
        polygons_path=polygons_path,
        cover_path=cover_path,
        observation_paths=observation_paths,
        reliability_path=reliability_path,
        extrapolation_overlay_path=overlay_path,
        topography=topography,
        sections=sections,
        section_lines_path=section_lines_path,
    )


def _write_topography(
    output_directory: Path, source: RasterSource, default_unit: str, grid: Grid, valid_mask: BoolArray
) -> Topography:
    """Write the shaded relief and the contours. `default_unit` is that of the elevations if `source` states none."""
    elevations, unit = read_elevations(source, grid, valid_mask)
    relief_path = output_directory / "relief.tif"
    write_shaded_relief(relief_path, elevations, grid)
    contours_path = output_directory / "contours.gpkg"
    interval = write_contours(contours_path, elevations, grid)
    return Topography(
        elevation_name=source.name or Path(source.path).name,
        relief_path=relief_path,
        contours_path=contours_path if interval else None,
        contour_interval=f"{interval:g} {unit or default_unit}" if interval else "",
    )


def _write_polygons(path: Path, run_directory: RunDirectory, feedback: Feedback) -> Path:
    return POLYGONS.run({"run": run_directory.path, "out": path}, feedback).out


def _read_legend_units(run_directories: Sequence[RunDirectory]) -> list[LegendUnit]:
    """Return the cover units, then the stratigraphic column from the youngest, then the rest in class table order."""
    units_by_name: dict[str, LegendUnit] = {}
    for run_directory in run_directories:
        for class_row in run_directory.class_rows:
            units_by_name.setdefault(class_row["class"], _parse_legend_unit(class_row))
    if len(units_by_name) > MAX_LEGEND_UNITS:
        message = tr("The map has {count} classes, and a sheet holds {limit}. Group them in a class table.")
        raise UserError(message.format(count=len(units_by_name), limit=MAX_LEGEND_UNITS))
    return sorted(units_by_name.values(), key=lambda unit: (not unit.is_cover, unit.order))


def _parse_legend_unit(class_row: Mapping[str, str]) -> LegendUnit:
    rank = parse_rank(class_row.get("order", ""))
    return LegendUnit(
        name=class_row["class"],
        colour=class_row["colour"],
        title=replace_control_characters(class_row.get("title", "")),
        age=replace_control_characters(class_row.get("age", "")),
        description=replace_control_characters(class_row.get("description", "")),
        order=math.inf if math.isnan(rank) else rank,
        is_cover=class_row.get("cover") == "yes",
    )


def _find_elevation_source(run_directory: RunDirectory, feedback: Feedback) -> RasterSource | None:
    """Return the predictor in the run's option `elevation`, or else the first with a conventional elevation name."""
    settings = run_directory.metadata.settings
    predictors = run_directory.metadata.inputs.predictors
    if elevation_name := settings.get("elevation"):
        indices = find_predictor_indices(elevation_name, run_directory.record["inputs"]["predictors"])
        matches = [predictors[index] for index in indices]
    else:
        matches = [predictor for predictor in predictors if predictor.name.lower() in _ELEVATION_PREDICTOR_NAMES]
    if not matches:
        return None

    predictor = matches[0]
    path = locate_file(predictor.path, run_directory)
    if not path:
        message = tr("The sheet has no shaded relief, since {name} was not found. Give it under “Elevation model”.")
        feedback.warn(message.format(name=predictor.path))
        return None
    sources = [source for source in settings["predictors"] if locate_file(source["path"], run_directory) == path]
    crs = sources[0]["crs"] if sources else ""
    return RasterSource(path, name=predictor.name, bands=(predictor.band_number,), crs=crs)
