"""Report elements for a continuous target: held-out scores, and the areas above cut-offs."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from ..core.arrays import FloatArray
from ..runtime.messages import tr
from ..runtime.units import compute_decimal_count, format_quantity, select_area_unit
from ..validation.evaluation import EvaluationResult, EvaluationSplit
from ..validation.scores import BootstrapScore
from .elements import ReportFigure, ReportTable, SectionItem, TableCell, TableRow
from .page import ACCENT_COLOUR, MISSING_VALUE, MUTED_COLOUR

_MAX_MARKER_COUNT = 3000


def build_regression_score_elements(
    split: EvaluationSplit, results: Mapping[str, EvaluationResult]
) -> list[SectionItem]:
    """Tabulate and plot `results`, by method name, with the baselines of `split`."""
    method_scores = {method: result.scores for method, result in results.items()}
    method_scores[tr("Copying the nearest sample")] = split.nearest_sample_baseline
    method_scores[tr("Guessing the mean")] = split.constant_baseline
    max_rmse = max(float(scores.rmse.value) for scores in method_scores.values())
    error_format = f".{compute_decimal_count(max_rmse or 1)}f"

    header = ("", tr("RMSE"), "R²", tr("Bias"), tr("Inside the 80% interval"))
    rows: list[TableRow] = [
        [
            method,
            _build_score_cell(scores.rmse, error_format),
            _build_score_cell(scores.r2, ".3f"),
            _build_score_cell(scores.bias, error_format),
            _build_score_cell(scores.coverage, ".1%"),
        ]
        for method, scores in method_scores.items()
    ]
    note = tr(
        "On {count} samples that the method did not see, ± one standard error. RMSE is the typical error, R² the share "
        "of the variance explained, and bias the mean error. A calibrated 80% interval holds about 80% of the samples."
    ).format(count=len(split.evaluation_samples))
    if split.evaluation_samples.is_log_transformed:
        note += " " + tr("All figures are for the natural logarithm of the value.")

    predicted_means = {method: result.predictions[:, 0] for method, result in results.items()}
    return [ReportTable("", header, rows, note), _build_scatter_plot(split.evaluation_samples.target, predicted_means)]


def build_exceedance_area_table(cutoff_labels: Sequence[str], areas_m2: FloatArray) -> ReportTable:
    """Tabulate `areas_m2` (cutoff_count, 5): the probable area, the expected area, P10, P50 and P90."""
    unit = select_area_unit(float(areas_m2.max()))
    area_headers = [f"{label} ({unit.symbol})" for label in (tr("Probable"), tr("Expected"), "P10", "P50", "P90")]
    rows = [
        [label] + [format_quantity(area) for area in cutoff_areas]
        for label, cutoff_areas in zip(cutoff_labels, areas_m2 / unit.square_metres, strict=True)
    ]
    note = tr(
        "The probable area has an exceedance probability of at least 0.5. The expected area weights every cell by its "
        "probability, and so includes ground that is above the cut-off at unknown locations. P10 to P90 is its 80% "
        "range over the realisations. It cannot allow for samples taken where high values were expected."
    )
    return ReportTable(tr("Area above each cut-off"), [tr("Cut-off"), *area_headers], rows, note)


def _build_score_cell(score: BootstrapScore | None, format_spec: str) -> TableCell:
    if score is None or np.isnan(score.value):
        return TableCell(MISSING_VALUE)
    return TableCell(f"{score.value:{format_spec}}", secondary_text=f"± {score.standard_error:{format_spec}}")


def _build_scatter_plot(target: FloatArray, predicted_means: Mapping[str, FloatArray]) -> ReportFigure:
    """Plot each method's `predicted_means` against `target`, all (sample_count,), in a row of panels."""

    def draw(figure: Figure) -> None:
        panels = figure.subplots(nrows=1, ncols=len(predicted_means), sharex=True, sharey=True, squeeze=False)[0]
        figure.set_size_inches(8, min(4, 0.7 + 7.5 / len(panels)))
        stride = 1 + len(target) // _MAX_MARKER_COUNT
        target_range = (target.min(), target.max())
        for axes, (method, means) in zip(panels, predicted_means.items(), strict=True):
            axes.plot(target_range, target_range, color=MUTED_COLOUR, linewidth=0.8, linestyle="--")
            axes.scatter(
                target[::stride], means[::stride], s=7, c=ACCENT_COLOUR, alpha=0.5, linewidths=0, rasterized=True
            )
            axes.set(title=method, xlabel=tr("Observed"), box_aspect=1)
        panels[0].set_ylabel(tr("Predicted"))

    return ReportFigure(tr("Held-out samples against their predictions"), draw)
