"""The table of the area of each class."""

import numpy as np

from ..core.arrays import FloatArray
from ..core.samples import Legend
from ..runtime.messages import tr
from ..runtime.units import select_area_unit
from .elements import ReportTable, SectionItem, TableCell, TableRow
from .page import format_report_number


def build_class_area_elements(
    legend: Legend, map_areas_m2: FloatArray, realisation_areas_m2: FloatArray
) -> list[SectionItem]:
    """Tabulate `map_areas_m2` (class_count,), with quantiles of `realisation_areas_m2` unless it is empty.

    `realisation_areas_m2` has the shape (realisation_count, class_count).
    """
    area_labels = [tr("On the map")]
    area_columns = [map_areas_m2]
    note = ""
    if len(realisation_areas_m2) > 0:
        area_labels += ["P10", "P50", "P90"]
        area_columns += list(np.quantile(realisation_areas_m2, (0.1, 0.5, 0.9), axis=0))
        note = tr(
            "Of the {count} realisations, a tenth give a class less than its P10 and a tenth more than its P90. "
            "The map takes the most probable class of each cell, which favours common classes, so its area can lie "
            "outside that range."
        ).format(count=len(realisation_areas_m2))

    total_area_m2 = float(map_areas_m2.sum())
    unit = select_area_unit(total_area_m2)
    areas = np.column_stack(area_columns) / unit.square_metres
    # The largest area has four significant digits, and all others have as many decimals.
    decimal_count = int(np.clip(3 - np.floor(np.log10(areas.max())), 0, 3))

    rows: list[TableRow] = []
    for name, colour, map_area_m2, class_areas in zip(legend.names, legend.colours, map_areas_m2, areas, strict=True):
        area_texts = [
            format_report_number(area) if area >= 1000 else f"{area:.{decimal_count}f}" for area in class_areas
        ]
        rows.append([TableCell(name, swatch_colour=colour), f"{map_area_m2 / total_area_m2:.1%}", *area_texts])
    area_headers = [f"{label} ({unit.symbol})" for label in area_labels]
    return [ReportTable("", [tr("Class"), tr("Share"), *area_headers], rows, note)]
