"""The styled GeoPackage of a section. All layers but `trace` have no CRS: x is the distance, and y the elevation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from ..io.tables.attribute_table import to_object_array
from ..io.vector.geometry import create_grid_linestring, create_linestring
from ..io.vector.geopackage import LayerSchemas
from ..io.vector.qml import (
    QmlSymbol,
    add_labels,
    add_line_end_labels,
    build_categorised_style,
    create_fill_symbol,
    create_line_symbol,
)
from ..io.vector.write import write_layer
from ..observations.palette import assign_class_colours
from ..runtime.messages import tr
from .polygons import SectionPolygons
from .profile import GroundProfile
from .structures import LineFeatures
from .subsurface import UNMAPPED, Subsurface

SECTION_LAYERS: LayerSchemas = {
    "units": ("class", "modelled"),
    "confidence": ("grade", "std_m"),
    "unmodelled": ("start_m", "end_m"),
    "ground": ("azimuth", "start_m"),
    "faults": ("dip_known",),
    "dips": ("apparent_dip",),
    "holes": ("hole", "offset_m"),
    "trace": ("label", "exaggeration"),
}
FADING_PER_GRADE = 0.17  # The opacity of the white that covers the units, for each grade of confidence.
LINE_COLOUR = "#202020"
UNMODELLED_COLOUR = "#a0a0a0"
_TRACE_COLOUR = "#0030c0"  # On a map, a black line would read as a fault.
_ABOVE_LINE = 'placement="2" placementFlags="10"'
_INSIDE_POLYGON = 'placement="4" fitInPolygonOnly="1"'


@dataclass(frozen=True)
class CrossSection:
    label: str
    exaggeration: float
    profile: GroundProfile
    polygons: SectionPolygons
    faults: LineFeatures
    dips: LineFeatures
    holes: LineFeatures


def write_section_layers(path: Path, section: CrossSection, subsurface: Subsurface) -> None:
    legend = subsurface.class_map.legend
    unit_names = subsurface.field.unit_names.tolist()
    logged_names = sorted(set(section.holes.columns.get("class", ())))
    names = list(dict.fromkeys([*unit_names, *logged_names]))
    map_colours = dict(zip(legend.names, legend.colours, strict=True))
    colours = dict(zip(names, assign_class_colours(names, map_colours), strict=True))

    _write_units(path, section.polygons, subsurface, colours)
    _write_zones(path, section.polygons)
    _write_ground(path, section.profile)
    fault_categories = [
        ("1", tr("Fault"), create_line_symbol("#000000", width=0.6)),
        ("0", tr("Fault, dip unknown"), create_line_symbol("#000000", width=0.6, dash="dash")),
    ]
    fault_style = build_categorised_style("if(\"dip_known\", '1', '0')", fault_categories)
    _write_lines(path, "faults", section.faults, add_labels(fault_style, "name", 8, _ABOVE_LINE))
    _write_lines(path, "dips", section.dips, _build_single_style(tr("Apparent dip"), create_line_symbol(LINE_COLOUR)))
    if logged_names:
        hole_colours = to_object_array([colours[name] for name in section.holes.columns["class"]])
        holes = section.holes._replace(columns=section.holes.columns | {"colour": hole_colours})
        categories = [(name, name, _create_log_symbol(colours[name])) for name in logged_names]
        _write_lines(path, "holes", holes, build_categorised_style("class", categories))
    _write_trace(path, section, subsurface)


def _write_units(path: Path, polygons: SectionPolygons, subsurface: Subsurface, colours: Mapping[str, str]) -> None:
    field = subsurface.field
    names = [" / ".join(field.unit_names[list(unit.unit_indices)]) for unit in polygons.units]
    first_indices = [unit.unit_indices[0] for unit in polygons.units]
    unit_colours = [colours[name] for name in field.unit_names[first_indices]]
    columns = {"class": names, "colour": unit_colours, "modelled": field.is_modelled[first_indices]}
    categories = [
        (name, name, create_fill_symbol(colour, width=0.1))
        for name, colour in dict(zip(names, unit_colours, strict=True)).items()
    ]
    style = add_labels(build_categorised_style("class", categories), "class", 8, _INSIDE_POLYGON)
    write_layer(path, "units", "", "Polygon", (unit.geometry for unit in polygons.units), columns, style)


def _write_zones(path: Path, polygons: SectionPolygons) -> None:
    zones = polygons.confidence_zones
    columns = {name: [getattr(zone, name) for zone in zones] for name in ("grade", "std_m")}
    categories = {}
    for grade, std_m, _ in zones:
        fill = create_fill_symbol(f"255,255,255,{round(255 * FADING_PER_GRADE * grade)}")
        symbol = QmlSymbol("fill", fill.properties | {"outline_style": "no"})
        categories[grade] = (str(grade), format_contact_std(std_m), symbol)
    if zones:
        style = build_categorised_style("grade", categories.values())
        write_layer(path, "confidence", "", "Polygon", (zone.geometry for zone in zones), columns, style)

    if polygons.unmodelled_zones:
        starts_m, ends_m, _, _ = np.transpose([zone.GetEnvelope() for zone in polygons.unmodelled_zones])
        symbol = create_fill_symbol(UNMODELLED_COLOUR, outline=UNMODELLED_COLOUR, width=0, pattern="b_diagonal")
        style = _build_single_style(tr("Not modelled"), symbol)
        extents = {"start_m": starts_m, "end_m": ends_m}
        write_layer(path, "unmodelled", "", "Polygon", polygons.unmodelled_zones, extents, style)


def format_contact_std(std_m: float) -> str:
    return tr("Contacts ± {std:g} m").format(std=std_m)


def _write_ground(path: Path, profile: GroundProfile) -> None:
    """Write one line for each mapped stretch of each leg."""
    rows = [
        (max(start_m, leg.start_m), min(end_m, leg.end_m), round(leg.azimuth, 1))
        for start_m, end_m in profile.list_stretches(profile.outcrop_units != UNMAPPED)
        for leg in profile.line.legs
        if leg.start_m < end_m and leg.end_m > start_m
    ]
    lines = [create_linestring(profile.trace_ground(start_m, end_m)) for start_m, end_m, _ in rows]
    columns = dict(zip(("start_m", "end_m", "azimuth"), np.transpose(rows), strict=True))
    style = _build_single_style(tr("Ground surface"), create_line_symbol(LINE_COLOUR))
    _write_lines(path, "ground", LineFeatures(lines, columns), style)


def _write_trace(path: Path, section: CrossSection, subsurface: Subsurface) -> None:
    line = section.profile.line
    distances_m = np.unique(line.vertex_distances_m.clip(section.profile.start_m, section.profile.end_m))
    geometry = create_grid_linestring(line.grid, line.locate_distances(distances_m) + 0.5)
    columns: dict[str, Sequence[object]] = {
        "label": [section.label],
        "exaggeration": [float(section.exaggeration)],
        "map_fingerprint": [subsurface.run_directory.metadata.raster_fingerprints["prediction"]],
    }
    write_layer(path, "trace", line.grid.crs, "LineString", [geometry], columns, build_trace_style())


def build_trace_style() -> str:
    style = _build_single_style(tr("Line of section"), create_line_symbol(_TRACE_COLOUR, width=0.35))
    return add_line_end_labels(style, '"label"', "\"label\" || '′'", font_size=12)


def iterate_letters() -> Iterator[str]:
    """Yield the labels A to Z, then AA to ZZ, and so on."""
    return (letter * length for length in count(1) for letter in ascii_uppercase)


def _write_lines(path: Path, layer_name: str, features: LineFeatures, style: str) -> None:
    if features.geometries:
        write_layer(path, layer_name, "", "LineString", features.geometries, features.columns, style)


def _create_log_symbol(colour: str) -> QmlSymbol:
    return QmlSymbol("line", create_line_symbol(colour, width=1.4).properties | {"capstyle": "flat"})


def _build_single_style(label: str, symbol: QmlSymbol) -> str:
    return build_categorised_style("1", [("1", label, symbol)])  # The constant puts every feature in one category.
