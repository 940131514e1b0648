"""The sections of the report that compares methods."""

import numpy as np

from ..core.samples import Legend
from ..runtime.messages import tr
from ..settings.validate import ComparisonSettings
from ..validation.comparison import MethodComparison
from ..validation.scores import PredictionScores
from .accuracy import build_class_score_tables, build_distance_elements, build_score_cell, build_score_table
from .elements import ReportSection, ReportTable, SectionItem, TableRow
from .figures import build_reliability_diagram, get_series_colour
from .maps import MapFigureBuilder
from .method import FOUEDJIO_CITATION, LINNENBRINK_CITATION, build_reference_elements, format_input_summary
from .values import build_regression_score_elements

_SIGNIFICANCE_THRESHOLD = 2  # In standard errors of the paired difference.


def build_comparison_sections(
    comparison: MethodComparison,
    settings: ComparisonSettings,
    legend: Legend,
    bounds: tuple[float, float, float, float],
) -> list[ReportSection]:
    """Return the scores, the validation design and, for classification, a section for each method.

    `bounds` are the west, south, east and north edges of the grid.
    """
    design_items = _build_design_elements(comparison, settings, bounds)
    design_section = ReportSection(tr("How the methods were tested"), design_items)
    if comparison.split.evaluation_samples.is_regression:
        score_items = build_regression_score_elements(comparison.split, comparison.results) + _format_notes(comparison)
        return [ReportSection(tr("Scores"), score_items), design_section]

    score_section = ReportSection(tr("Scores"), _build_classification_overview(comparison))
    method_sections = [_build_method_section(comparison, method, legend) for method in comparison.results]
    return [score_section, design_section, *method_sections]


def _format_notes(comparison: MethodComparison) -> list[SectionItem]:
    notes = {method: comparison.format_note(method) for method in [*comparison.results, *comparison.failures]}
    return [f"{method}: {note}" for method, note in notes.items() if note]


def _build_classification_overview(comparison: MethodComparison) -> list[SectionItem]:
    ranked_methods = [method for method in comparison.ranked_methods if comparison.is_comparable(method)]
    if not ranked_methods:
        return _format_notes(comparison)

    method_scores = {method: comparison.results[method].scores for method in ranked_methods}
    best_method = ranked_methods[0]
    items = [build_score_table(method_scores, comparison.split, best_method), *_format_notes(comparison)]
    if len(ranked_methods) > 1:
        items.append(_build_difference_table(method_scores, best_method))
    return [*items, build_reliability_diagram(method_scores)]


def _build_difference_table(method_scores: dict[str, PredictionScores], best_method: str) -> ReportTable:
    """Tabulate the paired differences from `best_method`, which are far more precise than two separate error bars."""
    best_scores = method_scores[best_method]
    rows: list[TableRow] = []
    for method, scores in method_scores.items():
        if method == best_method:
            continue
        accuracy_difference = scores.accuracy - best_scores.accuracy
        brier_difference = scores.brier_score - best_scores.brier_score
        is_significant = brier_difference.value > _SIGNIFICANCE_THRESHOLD * brier_difference.standard_error
        rows.append(
            [
                method,
                tr("Clearly worse") if is_significant else tr("No significant difference"),
                build_score_cell(accuracy_difference, show_sign=True),
                build_score_cell(brier_difference, show_sign=True),
            ]
        )
    title = tr("Difference from {method}, which has the best Brier score").format(method=best_method)
    return ReportTable(title, ("", "", tr("Accuracy"), tr("Brier score")), rows, text_column_count=2)


def _build_method_section(comparison: MethodComparison, method: str, legend: Legend) -> ReportSection:
    result = comparison.results[method]
    items = build_class_score_tables(result, legend)
    if not comparison.is_comparable(method):  # The overview omits its scores.
        items.insert(0, build_score_table({method: result.scores}, result.split))
    return ReportSection(method, items)


def _build_design_elements(
    comparison: MethodComparison, settings: ComparisonSettings, bounds: tuple[float, float, float, float]
) -> list[SectionItem]:
    """Describe and map the folds or the test set."""
    split = comparison.split
    citations = []
    if split.fold_indices is None:
        fold_indices = np.zeros(len(split.evaluation_samples), dtype=int)
        fold_names = [tr("Tested samples")]
        description = tr("Each method was fitted to all the samples and scored on a separate test layer.")
    else:
        fold_indices = split.fold_indices
        fold_names = [tr("Fold {number}").format(number=index + 1) for index in range(fold_indices.max() + 1)]
        fold_kind = settings.comparison.cross_validation.folds
        description = tr(
            "The samples were parted into {count} folds of the kind “{kind}”, with the seed {seed}. Each fold was "
            "predicted by methods tuned, fitted and conditioned without it."
        ).format(count=len(fold_names), kind=fold_kind, seed=settings.method_options.execution.seed)
        if fold_kind == "matched":
            citations.append(LINNENBRINK_CITATION)
    if any(method.startswith("exact") for method in comparison.results):
        citations.append(FOUEDJIO_CITATION)

    fold_legend = Legend(tuple(fold_names), tuple(get_series_colour(index) for index in range(len(fold_names))))
    map_builder = MapFigureBuilder(split.training_set, bounds)
    return [
        f"{description} {format_input_summary(split.training_set)}",
        *map_builder.build_point_map(tr("Tested samples"), split.evaluation_samples, fold_indices, fold_legend),
        *build_distance_elements(split),
        *build_reference_elements(citations),
    ]
