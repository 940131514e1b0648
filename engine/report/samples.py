"""Tables of the samples' statuses and of their likely label errors."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.samples import Legend
from ..runtime.messages import tr
from ..settings.evidence import EVIDENCE_LAYER_LABELS
from ..settings.statuses import EVIDENCE_STATUS_LABELS, SAMPLE_STATUS_LABELS
from ..validation.evaluation import EvaluationResult
from .elements import ReportTable, SectionItem, TableCell, TableRow

_MAX_LABEL_ERROR_COUNT = 10


def build_status_tables(
    sample_counts: Mapping[str, int], warnings: Sequence[str], evidence_counts: Mapping[str, Mapping[str, int]]
) -> list[SectionItem]:
    """Tabulate `sample_counts` by status, `evidence_counts` by kind of evidence and status, and `warnings`."""
    sample_rows: list[TableRow] = [
        (label, sample_counts[status]) for status, label in SAMPLE_STATUS_LABELS.items() if sample_counts.get(status)
    ]
    sample_rows.append((TableCell(tr("All"), is_bold=True), sum(sample_counts.values())))
    tables: list[SectionItem] = [ReportTable("", (tr("Status"), tr("Samples")), sample_rows)]

    evidence_rows = [
        (EVIDENCE_LAYER_LABELS[kind], EVIDENCE_STATUS_LABELS[status], count)
        for kind, status_counts in evidence_counts.items()
        for status, count in status_counts.items()
    ]
    if evidence_rows:
        header = (tr("Evidence"), tr("Status"), tr("Features"))
        tables.append(ReportTable("", header, evidence_rows, text_column_count=2))
    if warnings:
        tables.append(ReportTable("", [tr("Warnings")], [[warning] for warning in warnings]))
    return tables


def build_label_error_elements(
    result: EvaluationResult,
    legend: Legend,
    get_sample_sources: Callable[[IntArray], Sequence[tuple[str, str, str]]],
    get_cell_centres: Callable[[IntArray], FloatArray],
) -> list[SectionItem]:
    """Tabulate the misclassified samples that are most likely to have a wrong label.

    `get_sample_sources` maps indices of evaluation samples to their layer name, geometry type and feature name.
    `get_cell_centres` maps cells (cell_count, 2) to their map coordinates.
    """
    samples = result.split.evaluation_samples
    predicted_classes = result.predictions.argmax(axis=1)
    is_misclassified = predicted_classes != samples.target
    order = np.argsort(result.label_error_ranks)
    sample_indices = order[is_misclassified[order]][:_MAX_LABEL_ERROR_COUNT]
    if len(sample_indices) == 0:
        return []

    def build_class_cell(sample_index: int, class_index: int) -> TableCell:
        return TableCell(
            legend.names[class_index],
            swatch_colour=legend.colours[class_index],
            secondary_text=f"{result.predictions[sample_index, class_index]:.0%}",
        )

    decimal_count = _compute_decimal_count(get_cell_centres)
    geometry_suffixes = {"line": f" ({tr('line')})", "polygon": f" ({tr('polygon')})"}
    sources = get_sample_sources(sample_indices)
    centres = get_cell_centres(samples.cells[sample_indices])
    rows: list[TableRow] = []
    for sample_index, source, (x, y) in zip(sample_indices, sources, centres, strict=True):
        layer_name, geometry_type, feature_name = source
        rows.append(
            [
                str(result.label_error_ranks[sample_index]),
                TableCell(feature_name, secondary_text=layer_name + geometry_suffixes.get(geometry_type, "")),
                build_class_cell(sample_index, samples.target[sample_index]),
                build_class_cell(sample_index, predicted_classes[sample_index]),
                f"{x:.{decimal_count}f}",
                f"{y:.{decimal_count}f}",
            ]
        )
    header = (tr("Rank"), tr("Observation"), tr("Observed"), tr("Expected"), "x", "y")
    note = tr(
        "The samples that fit their predictors and neighbours worst, with held-out probabilities and the centres of "
        "their cells. Each may be an error or a real occurrence. Nothing was changed; the samples layer ranks them all."
    )
    return [ReportTable("", header, rows, note, text_column_count=4)]


def _compute_decimal_count(get_cell_centres: Callable[[IntArray], FloatArray]) -> int:
    """Return the number of decimals with which a coordinate resolves a tenth of a cell."""
    first_centre, diagonal_centre = get_cell_centres(np.array([[0, 0], [1, 1]]))
    cell_size = np.abs(diagonal_centre - first_centre).min()
    return max(0, int(np.ceil(-np.log10(cell_size / 10))))
