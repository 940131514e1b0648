"""Report elements for held-out scores, predictor importance and ablation."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.samples import Legend
from ..runtime.messages import format_list, tr
from ..settings.evidence import EVIDENCE_LAYER_LABELS
from ..validation.evaluation import MIN_EVALUATION_GROUPS, EvaluationResult, EvaluationSplit
from ..validation.map_accuracy import AccuracyEstimate
from ..validation.scores import BootstrapScore, PredictionScores
from .elements import ReportTable, SectionItem, SummaryMetrics, TableCell, TableRow
from .figures import build_bar_chart, build_distance_chart, build_reliability_diagram
from .page import MISSING_VALUE, format_report_number
from .run_summary import format_prior_map_caveat

_MAX_CONFUSION_MATRIX_CLASSES = 24  # More columns do not fit across a page.
_MAX_CONFUSED_PAIRS = 30
_NEGLIGIBLE_IMPORTANCE = 0.02  # As a fraction of the largest importance.


def build_accuracy_summary(estimate: AccuracyEstimate | None, result: EvaluationResult | None) -> list[SectionItem]:
    """Return the main metrics of a classifier with their explanation, for the top of the report."""
    if estimate is None or result is None:
        return [tr("No samples could be held out, so the accuracy of this map is unknown.")]

    items: list[SectionItem] = [_build_estimate_metric(estimate)]
    if estimate.max_distance_m is not None:
        caveat = tr(
            "Held-out samples validate the map only within {distance:,.0f} m of a sample. The rest is faded on the "
            "map below: its accuracy is unknown, and may be far lower."
        )
        items.append(caveat.format(distance=estimate.max_distance_m))
    explanation = tr(
        "The estimate is the proportion of the map expected to show the right class, ± one standard error. It is the "
        "cross-validated accuracy, adjusted for the model's confidence over the whole map. The figures below all come "
        "from the held-out samples, so compare them with each other."
    )
    items += [explanation, _build_held_out_metrics(result)]
    prior_map_scores = result.split.prior_map_baseline
    prior_map_caveat = format_prior_map_caveat(
        float(prior_map_scores.accuracy.value) if prior_map_scores else None,
        is_dependent=result.split.training_set.has_dependent_prior_map,
    )
    return [*items, prior_map_caveat] if prior_map_caveat else items


def _build_estimate_metric(estimate: AccuracyEstimate) -> SummaryMetrics:
    if estimate.max_distance_m is None:
        caption = tr("Estimated accuracy")
    else:
        caption = tr("Estimated accuracy on {share:.0%} of the map").format(share=estimate.area_fraction)
    estimate_text = f"{estimate.accuracy.value:.0%} ± {estimate.accuracy.standard_error:.0%}"
    return SummaryMetrics([TableCell(estimate_text, secondary_text=caption, is_bold=True)])


def _build_held_out_metrics(result: EvaluationResult) -> SummaryMetrics:
    labelled_scores = {tr("Held-out samples predicted right"): result.scores, **_label_baselines(result.split)}
    metrics = {label: float(scores.accuracy.value) for label, scores in labelled_scores.items()}
    worst_class, worst_recall = result.worst_recall
    metrics[tr("Worst recall: {name}").format(name=worst_class)] = worst_recall
    return SummaryMetrics([TableCell(f"{value:.0%}", secondary_text=label) for label, value in metrics.items()])


def _label_baselines(split: EvaluationSplit) -> dict[str, PredictionScores]:
    labels = {
        "nearest-sample": tr("Copying the nearest sample"),
        "commonest-class": tr("Guessing the commonest class"),
        "old-map": tr("The old map alone"),
    }
    return {labels[name]: scores for name, scores in split.baselines.items()}


def build_accuracy_details(result: EvaluationResult, legend: Legend) -> list[SectionItem]:
    method_scores = {tr("This method"): result.scores}
    return [
        build_score_table(method_scores, result.split),
        *build_class_score_tables(result, legend),
        build_reliability_diagram(method_scores),
        *build_distance_elements(result.split),
    ]


def build_score_table(
    method_scores: Mapping[str, PredictionScores], split: EvaluationSplit, best_method: str | None = None
) -> ReportTable:
    """Tabulate `method_scores` and the baselines of `split`, with the name `best_method` in bold."""
    header = ("", tr("Accuracy"), tr("Rand index"), tr("Brier score"), tr("Calibration error"))
    rows = [
        [
            TableCell(method, is_bold=method == best_method),
            build_score_cell(scores.accuracy),
            build_score_cell(scores.rand_index),
            build_score_cell(scores.brier_score),
            build_score_cell(scores.calibration_error),
        ]
        for method, scores in {**method_scores, **_label_baselines(split)}.items()
    ]
    note = tr(
        "On {count} samples that the method did not see, ± one standard error. Accuracy is the share of samples "
        "predicted right, and the Rand index the share of pairs rightly put together or apart. The Brier score and "
        "the calibration error judge the probabilities: lower is better."
    ).format(count=len(split.evaluation_samples))
    return ReportTable("", header, rows, note)


def build_score_cell(score: BootstrapScore, *, show_sign: bool = False) -> TableCell:
    text = f"{score.value:+.3f}" if show_sign else f"{score.value:.3f}"
    return TableCell(text, secondary_text=f"± {score.standard_error:.3f}")


def build_class_score_tables(result: EvaluationResult, legend: Legend) -> list[SectionItem]:
    """Tabulate recall, precision and confusion. Colours are matched by name: a class not in `legend` has none."""
    class_colours = dict(zip(legend.names, legend.colours, strict=True))
    class_cells = [
        TableCell(name, swatch_colour=class_colours.get(name, ""))
        for name in result.split.evaluation_samples.class_names
    ]
    confusion_matrix = result.scores.confusion_matrix
    if len(class_cells) <= _MAX_CONFUSION_MATRIX_CLASSES:
        confusion_table = _build_confusion_matrix_table(class_cells, confusion_matrix)
    else:
        confusion_table = _build_confused_pairs_table(class_cells, confusion_matrix)
    return [_build_recall_precision_table(class_cells, result), confusion_table]


def _build_recall_precision_table(class_cells: Sequence[TableCell], result: EvaluationResult) -> ReportTable:
    sample_counts = result.scores.confusion_matrix.sum(axis=1)
    recall_cells = _build_percentage_cells(result.scores.recall)
    precision_cells = _build_percentage_cells(result.scores.precision)
    rows: list[TableRow] = []
    for index, class_cell in enumerate(class_cells):
        if result.split.undersampled_class_mask[index]:
            rows.append([class_cell, sample_counts[index], TableCell("", secondary_text=tr("too small to test")), ""])
        else:
            rows.append([class_cell, sample_counts[index], recall_cells[index], precision_cells[index]])
    header = (tr("Class"), tr("Samples"), tr("Recall"), tr("Precision"))
    note = tr(
        "Recall is how often a sample of the class is recognised; precision is how often a prediction of the class "
        "is right. A class needs {count} separate observations to be tested."
    ).format(count=MIN_EVALUATION_GROUPS)
    return ReportTable(tr("Scores by class"), header, rows, note)


def _build_percentage_cells(class_scores: BootstrapScore) -> list[TableCell]:
    return [
        TableCell(MISSING_VALUE) if np.isnan(value) else TableCell(f"{value:.0%}", secondary_text=f"± {error:.0%}")
        for value, error in zip(class_scores.value, class_scores.standard_error, strict=True)
    ]


def _build_confusion_matrix_table(class_cells: Sequence[TableCell], confusion_matrix: IntArray) -> ReportTable:
    row_fractions = confusion_matrix / np.maximum(confusion_matrix.sum(axis=1, keepdims=True), 1)
    rows = []
    for observed, class_cell in enumerate(class_cells):
        label_cell = TableCell(f"({observed + 1}) {class_cell.text}", swatch_colour=class_cell.swatch_colour)
        count_cells = [
            TableCell(
                str(count) if count > 0 else "",
                shade_intensity=row_fractions[observed, predicted],
                is_bold=observed == predicted,
            )
            for predicted, count in enumerate(confusion_matrix[observed])
        ]
        rows.append([label_cell, *count_cells])
    column_labels = [f"({index + 1})" for index in range(len(class_cells))]
    return ReportTable(tr("Confusion matrix"), [tr("Observed ↓, predicted →"), *column_labels], rows, is_compact=True)


def _build_confused_pairs_table(class_cells: Sequence[TableCell], confusion_matrix: IntArray) -> ReportTable:
    error_counts = confusion_matrix - np.diag(confusion_matrix.diagonal())
    is_confused = error_counts > 0
    order = np.argsort(-error_counts[is_confused], kind="stable")[:_MAX_CONFUSED_PAIRS]
    rows = [
        [class_cells[observed], class_cells[predicted], error_counts[observed, predicted]]
        for observed, predicted in np.argwhere(is_confused)[order]
    ]
    header = (tr("Observed"), tr("Predicted"), tr("Samples"))
    return ReportTable(tr("Commonest confusions"), header, rows, text_column_count=2)


def build_distance_elements(split: EvaluationSplit) -> list[SectionItem]:
    """Compare the held-out samples with the map's cells by their distance to the nearest training sample."""
    explanation = tr(
        "Half of the held-out samples lay within {held_out_distance} m of a training sample, and half of the map lies "
        "within {map_distance} m of one. The scores tend to be pessimistic if the first distance is the larger, and "
        "optimistic if it is the smaller."
    ).format(
        held_out_distance=_format_median(split.held_out_distances_m), map_distance=_format_median(split.map_distances_m)
    )
    return [build_distance_chart(split.held_out_distances_m, split.map_distances_m), explanation]


def _format_median(values: FloatArray) -> str:
    """Format the median of `values` to two significant digits."""
    return format_report_number(float(f"{np.median(values):.2g}"))


def build_importance_elements(
    predictor_names: Sequence[str], importance_scores: Sequence[BootstrapScore] | None, axis_label: str
) -> list[SectionItem]:
    """Present `importance_scores`, which has one score for each predictor followed by one for the position.

    The position is given in the text only, because its bar would dwarf the others.
    """
    if importance_scores is None:
        return []
    *predictor_scores, position_score = importance_scores
    chart = build_bar_chart(tr("Permutation importance"), axis_label, predictor_names, predictor_scores)
    explanation = tr(
        "Each bar shows how much worse held-out samples are predicted when one predictor is randomised. Correlated "
        "predictors substitute for each other, so each of them can look unimportant."
    )
    if position_score.replicates.any():
        explanation += " " + tr("On the same scale, position scores {value:.3g}.").format(value=position_score.value)

    # Predictors of negligible importance are listed by name, because most of them rank too low to have a bar.
    max_importance = max(float(score.value) for score in importance_scores)
    threshold = _NEGLIGIBLE_IMPORTANCE * max(max_importance, 0.0)
    negligible_names = [
        name for name, score in zip(predictor_names, predictor_scores, strict=True) if score.value <= threshold
    ]
    if not negligible_names:
        return [chart, explanation]
    if len(negligible_names) == len(predictor_names):
        remark = tr("All predictors have tiny importance, so the map rests on position: {names}.")
    else:
        remark = tr("These predictors all have tiny importance: {names}. A run without them shows if they are needed.")
    return [chart, explanation, remark.format(names=format_list(negligible_names, len(negligible_names)))]


def build_ablation_elements(
    ablation_scores: Mapping[str, BootstrapScore], is_classification: bool
) -> list[SectionItem]:
    """Tabulate `ablation_scores`, the increase in held-out loss without each kind of evidence."""
    if not ablation_scores:
        return []
    labels = EVIDENCE_LAYER_LABELS | {"column": tr("Stratigraphic column")}
    rows = [(labels[kind], build_score_cell(score, show_sign=True)) for kind, score in ablation_scores.items()]
    loss_label = tr("Rise in the held-out Brier score") if is_classification else tr("Rise in the held-out RMSE")
    note = tr(
        "How much worse the same held-out samples are predicted when each is left out, ± one standard error. "
        "Evidence that does not help gets almost no weight."
    )
    return [ReportTable("", (tr("Without"), loss_label), rows, note)]
