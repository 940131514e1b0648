"""Options of the task `section`."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.messages import tr
from .execution import declare_overwrite_option, declare_run_option, declare_threads_option
from .options import OptionType, Settings, declare_option
from .sources import VectorSource

MAX_DEPTH_M = 100_000
MAX_EXAGGERATION = 1000


@dataclass(frozen=True, kw_only=True)
class SectionSettings(Settings):
    run: Path = declare_run_option()
    line: VectorSource | None = declare_option(
        tr("Line of section"),
        tr("One line, straight or bent. Its first vertex is on the left of the section."),
        default=None,
        is_advanced=False,
    )
    depth: float | None = declare_option(
        tr("Depth (m)"),
        tr("How far to reach below the ground; by default a twentieth of the map's length, or past the deepest hole."),
        default=None,
        limits=(1, MAX_DEPTH_M),
        is_advanced=False,
    )
    exaggeration: float | None = declare_option(
        tr("Vertical exaggeration"),
        tr("Of the picture; by default 1, or more if the section would be too flat to read."),
        default=None,
        limits=(0.1, MAX_EXAGGERATION),
        is_advanced=False,
    )
    label: str = declare_option(
        tr("Letter"), tr("Names the ends of the line, as in A–A′. By default A, or the next unused one."), default=""
    )
    projection_distance: float | None = declare_option(
        tr("Projection distance (m)"),
        tr("Holes and dips this near to the line are shown; by default a fortieth of its length."),
        default=None,
        limits=(0, 1_000_000),
    )
    bases: tuple[str, ...] = declare_option(
        tr("Contacts to map"),
        tr("The units whose bases go into “Contact surfaces”; by default all."),
        default=(),
        is_advanced=False,
    )
    threads: int | None = declare_threads_option()
    overwrite: bool = declare_overwrite_option()
    out: Path | None = declare_option(
        tr("Section"),
        tr("A GeoPackage in which x is metres along the line, and y is elevation in metres."),
        default=None,
        kind=OptionType.OUTPUT_VECTOR,
        is_advanced=False,
    )
    picture: Path | None = declare_option(
        tr("Picture"),
        tr("A PNG, SVG or PDF file; by default a PNG file beside the section."),
        default=None,
        kind=OptionType.OUTPUT_FILE,
    )
    surfaces: Path | None = declare_option(
        tr("Contact surfaces"),
        tr("A GeoTIFF with the elevation of each contact and its standard deviation, in metres. It needs no line."),
        default=None,
        kind=OptionType.OUTPUT_RASTER,
        is_advanced=False,
    )
