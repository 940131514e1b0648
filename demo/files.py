"""Export of an example dataset as GeoTIFF, GeoPackage and CSV input files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..engine.core.arrays import FloatArray, IntArray
from ..engine.core.samples import Legend
from ..engine.core.windows import Window
from ..engine.io.crs import parse_crs
from ..engine.io.errors import translate_crs_errors
from ..engine.io.grid import Grid
from ..engine.io.raster.write import create_class_raster, create_value_raster
from ..engine.io.vector.geometry import create_grid_linestring, create_grid_polygon, create_points
from ..engine.io.vector.qml import build_categorised_style, create_fill_symbol, create_line_symbol, create_marker_symbol
from ..engine.io.vector.write import write_layer
from ..engine.observations.class_table import write_class_table
from ..engine.runtime.feedback import Feedback
from ..engine.vectorisation.components import ConnectedComponents
from ..engine.vectorisation.sieve import sieve_components
from ..engine.workflow.postprocessing.outlines import trace_smoothed_boundaries
from .example import ExampleBedding, ExampleDataset, ExampleFault

CLASS_FIELD = "unit"

# The location of the examples is arbitrary.
_CRS = "EPSG:32733"
_WEST = 500_000.0
_NORTH = 7_600_000.0
_EVIDENCE_OPTIONS = ("bedding", "faults", "old_map")
_MIN_POLYGON_CELL_COUNT = 20


@dataclass(frozen=True)
class ExamplePaths:
    predictors: tuple[Path, ...]
    stations: Path
    true_map: Path
    evidence: dict[str, Path]  # The layers, by the name of the option that takes each.
    class_table: Path | None
    section_line: Path | None
    second_day: Path | None


def write_example(example: ExampleDataset, output_directory: Path) -> ExamplePaths:
    """Write one raster for each predictor of `example`, its true map, its stations and any evidence."""
    output_directory.mkdir(parents=True, exist_ok=True)
    evidence_options = _EVIDENCE_OPTIONS if example.evidence else ()
    paths = ExamplePaths(
        predictors=tuple(output_directory / f"{name}.tif" for name in example.predictor_names),
        stations=output_directory / "stations.gpkg",
        true_map=output_directory / "truth.tif",
        evidence={name: output_directory / f"{name}.gpkg" for name in evidence_options},
        class_table=output_directory / "class_table.csv" if example.evidence else None,
        section_line=output_directory / "section_line.gpkg" if example.evidence else None,
        second_day=None if example.second_day_cells is None else output_directory / "second_day.gpkg",
    )
    grid = _create_grid(example)
    _write_rasters(paths, example, grid)

    for path in filter(None, (paths.stations, paths.second_day, paths.section_line, *paths.evidence.values())):
        path.unlink(missing_ok=True)  # `write_layer` would add to an existing GeoPackage.
    _write_stations(paths.stations, example, example.sample_cells, 1, grid)
    if paths.second_day and example.second_day_cells is not None:
        _write_stations(paths.second_day, example, example.second_day_cells, len(example.sample_cells) + 1, grid)
    if example.evidence and paths.class_table and paths.section_line:
        write_class_table(paths.class_table, example.evidence.class_table)
        _write_section_line(paths.section_line, example.evidence.section_vertices, grid)
        _write_fault(paths.evidence["faults"], example.evidence.fault, grid)
        _write_bedding(paths.evidence["bedding"], example.evidence.bedding, grid)
        _write_prior_map(paths.evidence["old_map"], example.evidence.prior_map, example.legend, grid)
    return paths


def _create_grid(example: ExampleDataset) -> Grid:
    row_count, column_count = example.true_classes.shape
    geotransform = (_WEST, example.cell_size_m, 0.0, _NORTH, 0.0, -example.cell_size_m)
    with translate_crs_errors(_CRS):
        return Grid(geotransform, (row_count, column_count), parse_crs(_CRS).ExportToWkt())


def _write_rasters(paths: ExamplePaths, example: ExampleDataset, grid: Grid) -> None:
    full_window = Window(0, 0, *grid.shape)
    for path, name, band in zip(paths.predictors, example.predictor_names, example.predictors, strict=True):
        with create_value_raster(path, grid, [name]) as writer:
            writer.write(full_window, band)
    with create_class_raster(paths.true_map, grid, example.legend) as writer:
        writer.write(full_window, example.true_classes + 1)  # Class codes count from 1.


def _write_stations(path: Path, example: ExampleDataset, cells: IntArray, first_number: int, grid: Grid) -> None:
    legend = example.legend
    points = create_points(grid.get_cell_centres(cells))
    columns = {
        "station": first_number + np.arange(len(cells)),
        CLASS_FIELD: np.array(legend.names)[example.true_classes[tuple(cells.T)]],
    }
    categories = [
        (name, name, create_marker_symbol(colour)) for name, colour in zip(legend.names, legend.colours, strict=True)
    ]
    write_layer(path, path.stem, grid.crs, "Point", points, columns, build_categorised_style(CLASS_FIELD, categories))


def _write_section_line(path: Path, vertices: FloatArray, grid: Grid) -> None:
    line = create_grid_linestring(grid, vertices)
    write_layer(path, path.stem, grid.crs, "LineString", [line], {"label": ["A"]})


def _write_fault(path: Path, fault: ExampleFault, grid: Grid) -> None:
    trace = create_grid_linestring(grid, fault.vertices)
    columns = {"type": ["Normal fault"], "dip": [fault.dip], "dip_direction": [fault.dip_direction]}
    # The constant expression "1" puts every feature in one category.
    style = build_categorised_style("1", [("1", "Fault", create_line_symbol("#000000", width=0.7))])
    write_layer(path, "faults", grid.crs, "LineString", [trace], columns, style)


def _write_bedding(path: Path, bedding: ExampleBedding, grid: Grid) -> None:
    points = create_points(grid.get_cell_centres(bedding.cells))
    columns = {"dip": bedding.dip, "dip_direction": bedding.dip_direction}
    write_layer(path, "bedding", grid.crs, "Point", points, columns)


def _write_prior_map(path: Path, class_indices: IntArray, legend: Legend, grid: Grid) -> None:
    """Vectorise `class_indices` `(row_count, column_count)` into sieved and smoothed polygons."""
    min_area_m2 = _MIN_POLYGON_CELL_COUNT * grid.cell_areas_m2[0]
    no_samples = np.empty((0, 2), dtype=int)
    components = ConnectedComponents.from_codes(class_indices + 1, grid.cell_areas_m2)
    components = sieve_components(components, min_area_m2, no_samples, Feedback())
    boundaries = trace_smoothed_boundaries(components, no_samples, min_area_m2, Feedback())
    polygons = (create_grid_polygon(grid, rings) for rings in boundaries.iter_polygons())

    class_codes = components.codes[1:]  # Component 0 is NoData.
    columns = {CLASS_FIELD: np.array(legend.names)[class_codes - 1]}
    categories = [
        (name, name, create_fill_symbol(colour)) for name, colour in zip(legend.names, legend.colours, strict=True)
    ]
    style = build_categorised_style(CLASS_FIELD, categories)
    write_layer(path, "old_map", grid.crs, "Polygon", polygons, columns, style)
