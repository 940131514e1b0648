"""The description of the stratigraphic column, with the thickness of each unit."""

import numpy as np

from ...core.stratigraphy import NOT_MODELLED
from ...models.stratigraphy.field import StratigraphicField
from ...models.stratigraphy.model import StratigraphicModel
from ...runtime.messages import tr
from ..elements import ReportTable, TableRow


def describe_column(model: StratigraphicModel) -> str:
    text = tr("The stratigraphic column, as a potential field, has a weight of {weight:.0%}.")
    if model.order_strength == 1:
        order_text = tr("The samples follow its order, and the prediction keeps it.")
    else:
        order_text = tr("Held-out samples often depart from its order, so the prediction may skip units.")
    return f"{text.format(weight=model.weight)} {order_text}"


def build_thickness_table(field: StratigraphicField) -> ReportTable:
    """List the modelled units from the youngest. Without heights, a width of outcrop does not give a thickness."""
    rows: list[TableRow] = []
    for series in field.series:
        estimates_m = series.estimate_thicknesses_m()
        unit_indices = np.flatnonzero(series.layer_indices != NOT_MODELLED)
        for unit_index in sorted(unit_indices, key=lambda index: -series.layer_indices[index]):
            given_m = field.given_thicknesses_m[unit_index]
            estimate_m = estimates_m[series.layer_indices[unit_index]]
            if np.isfinite(given_m):
                source, thickness = tr("Class table"), f"{given_m:g}"
            elif np.isnan(estimate_m):
                source, thickness = tr("Its top or its base is not observed"), "–"
            elif not field.has_elevation and series.potential.observations.is_value.all():
                source, thickness = tr("Needs bedding or an elevation"), "–"
            else:
                source = tr("Estimated")
                thickness = np.format_float_positional(estimate_m, precision=2, fractional=False, trim="-")
            rows.append([str(field.unit_names[unit_index]), series.name, source, thickness])
    header = [tr("Unit"), tr("Series"), tr("Source"), tr("Thickness (m)")]
    note = tr("An estimate is a mean true thickness. It is rough unless bedding or drill holes fix the dips.")
    return ReportTable(tr("Thickness of the units"), header, rows, note, text_column_count=3)
