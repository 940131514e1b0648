"""Options of the `prospectivity` task."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.messages import tr
from .execution import ExecutionOptions, MapOptions, declare_overwrite_option
from .options import Settings, declare_option
from .predict import declare_output_directory_option
from .rasters import RasterInputs
from .samples import CoordinateOptions, TableFormat
from .sources import VectorSource


@dataclass(frozen=True, kw_only=True)
class ProspectivitySettings(Settings):
    rasters: RasterInputs
    occurrences: VectorSource = declare_option(
        tr("Occurrences"),
        tr("Known deposits or occurrences of one type: points, lines, polygons, or a table with x and y columns."),
        is_advanced=False,
    )
    barren_sites: VectorSource | None = declare_option(
        tr("Barren sites"),
        tr("Sites that were tested and found barren. All other ground is unlabelled."),
        default=None,
        is_advanced=False,
    )
    district_distance: float | None = declare_option(
        tr("District distance (m)"),
        tr("Occurrences within this distance are held out together; by default up to a twentieth of the map's width."),
        default=None,
        limits=(0, 10_000_000),
    )
    table_format: TableFormat = TableFormat()
    coordinate_options: CoordinateOptions = CoordinateOptions()
    execution: ExecutionOptions = ExecutionOptions()
    map_options: MapOptions = MapOptions()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_output_directory_option()
