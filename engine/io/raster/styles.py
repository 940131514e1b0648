"""QGIS styles for output rasters. QGIS applies the .qml file next to a raster whenever it opens the raster."""

from collections.abc import Sequence
from pathlib import Path

# Bandit's warning concerns parsing, and this module only writes XML.
from xml.etree.ElementTree import Element, ElementTree, SubElement  # nosec B405

from ...core.samples import Legend
from ...runtime.messages import replace_control_characters

ENTROPY_RAMP = ("#fcfdbf", "#fc8961", "#b73779", "#51127c", "#000004")  # Reversed magma: low entropy is light.
PROBABILITY_RAMP = ("#e3eef9", "#b7d4ea", "#6baed6", "#2171b5", "#08306b")
VALUE_RAMP = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")  # Viridis.
# The lower half of a prospectivity map is of no interest, so all the colours are spent on the upper half.
PERCENTILE_RAMP = ("#e8e8e8", "#efecd8", "#f8f0c0", "#fee89a", "#fed976", "#feb24c", "#fd8d3c", "#e8341c", "#67001f")
PERCENTILE_LIMITS = (50.0, 100.0)
SPREAD_LIMITS = (0.0, 30.0)

_RGB_LENGTH = len("#rrggbb")


def write_class_style(raster_path: Path, legend: Legend) -> None:
    """Write a paletted style for class codes from 1. The colours of `legend` are "#rrggbb" or "#rrggbbaa"."""
    renderer = _create_renderer("paletted")
    palette = SubElement(renderer, "colorPalette")
    for code, (name, colour) in enumerate(zip(legend.names, legend.colours, strict=True), start=1):
        alpha = int(colour[_RGB_LENGTH:] or "ff", base=16)
        SubElement(
            palette,
            "paletteEntry",
            value=str(code),
            color=colour[:_RGB_LENGTH],
            alpha=str(alpha),
            label=replace_control_characters(name),
        )
    _write_style(raster_path, renderer)


def write_ramp_style(raster_path: Path, colours: Sequence[str], minimum: float, maximum: float) -> None:
    """Write a style that maps the first band linearly from `minimum` to `maximum` onto `colours`."""
    renderer = _create_renderer("singlebandpseudocolor")
    renderer.attrib.update(classificationMin=repr(minimum), classificationMax=repr(maximum))
    shader = SubElement(
        SubElement(renderer, "rastershader"),
        "colorrampshader",
        colorRampType="INTERPOLATED",
        minimumValue=repr(minimum),
        maximumValue=repr(maximum),
        classificationMode="1",
        clip="0",
    )
    for index, colour in enumerate(colours):
        value = minimum + (maximum - minimum) * index / (len(colours) - 1)
        SubElement(shader, "item", value=repr(value), color=colour, alpha="255", label=f"{value:.4g}")
    _write_style(raster_path, renderer)


def _create_renderer(renderer_type: str) -> Element:
    return Element("rasterrenderer", type=renderer_type, band="1", opacity="1", alphaBand="-1")


def _write_style(raster_path: Path, renderer: Element) -> None:
    root = Element("qgis", version="3.40.0", styleCategories="Symbology")
    SubElement(root, "pipe").append(renderer)
    ElementTree(root).write(raster_path.with_suffix(".qml"), encoding="utf-8")
