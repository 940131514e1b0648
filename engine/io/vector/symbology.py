"""QGIS styles of the post-processing outputs: units, contacts, disagreement, targets, summaries and stops."""

from typing import NamedTuple

from ...core.samples import Legend
from ...runtime.messages import tr
from .qml import (
    QmlSymbol,
    add_labels,
    build_categorised_style,
    create_fill_symbol,
    create_line_symbol,
    create_marker_symbol,
)


class ContactGradeStyle(NamedTuple):
    label: str
    dash_pattern: str  # "dash;gap" in millimetres, or empty for a solid line.


# In order of increasing confidence. The keys are stored in the output and are not translated.
CONTACT_GRADES = {
    "inferred": ContactGradeStyle(tr("Contact, inferred"), "0.1;0.9"),
    "approximate": ContactGradeStyle(tr("Contact, approximate"), "1.8;1.2"),
    "defined": ContactGradeStyle(tr("Contact, defined"), ""),
}

_LINE_COLOUR = "#202020"
_ROUTE_COLOUR = "#c2410c"
_SUMMARY_COLOUR = "#ff00a8"  # It stands out from every colour of a map of values.
_HATCH_PATTERNS = ("b_diagonal", "f_diagonal")
# Label placements. The numbers are values of `Qgis.LabelPlacement` and `Qgis.LabelQuadrantPosition`.
_HORIZONTAL_INSIDE_POLYGON = 'placement="4" fitInPolygonOnly="1"'
_AROUND_CENTROID = 'placement="0" centroidInside="1"'
_ABOVE_LINE = 'placement="2" placementFlags="10" overlapHandling="AllowOverlapIfRequired"'
_OVER_POINT = 'placement="1" quadOffset="4" overlapHandling="AllowOverlapIfRequired"'


def build_units_style(legend: Legend) -> str:
    # The contacts layer draws the boundaries. A hairline outline in the fill colour hides anti-aliasing seams.
    categories = [
        (name, name, create_fill_symbol(colour, outline=colour, width=0))
        for name, colour in zip(legend.names, legend.colours, strict=True)
    ]
    style = build_categorised_style("class", categories)
    return add_labels(style, "class", font_size=8, placement_attributes=_HORIZONTAL_INSIDE_POLYGON)


def build_contacts_style() -> str:
    categories = [
        (grade, grade_style.label, _create_contact_symbol(grade_style.dash_pattern))
        for grade, grade_style in reversed(CONTACT_GRADES.items())
    ]
    return build_categorised_style("grade", categories)


def _create_contact_symbol(dash_pattern: str) -> QmlSymbol:
    dash_properties: dict[str, str | float] = {
        "use_custom_dash": 1 if dash_pattern else 0,
        "customdash": dash_pattern,
        "capstyle": "round",
        "joinstyle": "round",
    }
    return QmlSymbol("line", create_line_symbol(_LINE_COLOUR, width=0.3).properties | dash_properties)


def build_disagreement_style() -> str:
    """Return a hatched style, through which either map remains visible."""

    def create_hatching(colour: str) -> QmlSymbol:
        return create_fill_symbol(colour, outline=colour, width=0.4, pattern="b_diagonal")

    categories = [
        ("0", tr("Old unit without samples"), create_hatching("#555555")),
        ("1", tr("Differs from the old map"), create_hatching("#e00000")),
    ]
    return build_categorised_style("if(\"old_class_known\", '1', '0')", categories)


def build_targets_style(cutoffs: list[str]) -> str:
    """Return a hatched style, through which the map remains visible, in reds that darken along `cutoffs`."""
    categories = []
    for index, cutoff in enumerate(cutoffs):
        red = 230 - 110 * (index + 1) // len(cutoffs)
        colour = f"#{red:02x}0020"
        pattern = _HATCH_PATTERNS[index % len(_HATCH_PATTERNS)]
        symbol = create_fill_symbol(colour, outline=colour, width=0.5, pattern=pattern)
        categories.append((cutoff, f"> {cutoff}", symbol))
    style = build_categorised_style("cutoff", categories)
    return add_labels(style, "rank", font_size=9, placement_attributes=_AROUND_CENTROID)


def build_prospects_style() -> str:
    """Return outlines labelled with their rank, in a colour that the prospectivity map lacks."""
    outline = create_fill_symbol(_SUMMARY_COLOUR, outline=_SUMMARY_COLOUR, width=0.5, pattern="no")
    style = build_categorised_style("1", [("1", tr("Target"), outline)])
    return add_labels(style, "rank", font_size=9, placement_attributes=_AROUND_CENTROID)


def build_summary_style() -> str:
    """Return labelled outlines, which are dashed unless the whole polygon is mapped."""
    outline = create_fill_symbol(_SUMMARY_COLOUR, outline=_SUMMARY_COLOUR, width=0.7, pattern="no")
    dashed_outline = QmlSymbol("fill", outline.properties | {"outline_style": "dash"})
    categories = [("0", tr("Not wholly mapped"), dashed_outline), ("1", tr("Wholly mapped"), outline)]
    style = build_categorised_style("if(\"mapped_share\" < 1, '0', '1')", categories)
    return add_labels(style, "name", font_size=9, placement_attributes=_AROUND_CENTROID)


def build_connections_style() -> str:
    categories = [
        ("-1", tr("Not wholly mapped"), create_line_symbol(_LINE_COLOUR, width=0.3, dash="dot")),
        ("0", tr("Probably not one body"), create_line_symbol(_SUMMARY_COLOUR, width=0.5, dash="dash")),
        ("1", tr("Probably one body"), create_line_symbol(_SUMMARY_COLOUR, width=0.9)),
    ]
    style = build_categorised_style("if(\"chance\" IS NULL, '-1', if(\"chance\" < 0.5, '0', '1'))", categories)
    return add_labels(style, "chance", font_size=9, placement_attributes=_ABOVE_LINE)


def build_route_style() -> str:
    categories = [
        ("road", tr("Along a road"), create_line_symbol(_ROUTE_COLOUR, width=0.7, dash="solid")),
        ("straight", tr("Straight line"), create_line_symbol(_ROUTE_COLOUR, width=0.7, dash="dash")),
    ]
    return build_categorised_style("way", categories)


def build_stops_style(label_field: str) -> str:
    symbol = create_marker_symbol("#ffffff", size=5, outline_colour=_LINE_COLOUR, outline_width=0.4)
    # The constant expression puts every stop in one category.
    style = build_categorised_style("1", [("1", tr("Suggested stop"), symbol)])
    return add_labels(style, label_field, font_size=8, placement_attributes=_OVER_POINT)
