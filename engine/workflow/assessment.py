"""Cross-validation of a run: its accuracy estimate, predictor importance and out-of-fold sample columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from ..core.arrays import AnyArray
from ..core.model import FittedModel, PredictiveModel, get_output_class_names
from ..core.samples import TrainingSet
from ..models.registry import fit_and_condition
from ..report.run_summary import format_accuracy
from ..runs.metadata import (
    AccuracyMetadata,
    ClassificationScoresMetadata,
    RegressionScoresMetadata,
    ValidatedRegionMetadata,
)
from ..runs.out_of_fold import OutOfFoldPredictions
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..runtime.threads import limit_blas_threads
from ..settings.predict import MapSettings
from ..settings.validate import CrossValidationOptions
from ..validation.cross_validation import FitFunction, assign_folds, evaluate_method, fit_fold_models
from ..validation.evaluation import MIN_EVALUATION_GROUPS, EvaluationResult, EvaluationSplit
from ..validation.importance import PermutationImportance
from ..validation.leakage import find_leaking_predictors
from ..validation.map_accuracy import AccuracyEstimate, compute_validated_distance, estimate_map_accuracy
from ..validation.scores import BootstrapScore
from .ablation import compute_ablation_scores

# The published method conditions whole images and cannot predict from permuted features, so a plain forest stands in.
_IMPORTANCE_SURROGATES = {"exact-published": "forest"}
_MAX_PRIOR_MAP_FRACTION = 0.2  # Of the held-out cells. Above it, the scores come with a warning.
_MAX_LISTED_CLASSES = 12
_SCORE_DIGITS = 4


@dataclass(frozen=True)
class AccuracyAssessment:
    """The results of cross-validation. Without an `evaluation_result`, the map is untested."""

    training_set: TrainingSet
    evaluation_result: EvaluationResult | None = None
    accuracy_estimate: AccuracyEstimate | None = None  # Only for classification.
    importance_scores: list[BootstrapScore] | None = None
    importance_label: str = ""  # The loss by which importance is measured.
    ablation_scores: Mapping[str, BootstrapScore] = field(default_factory=dict)  # By kind of evidence.

    @property
    def map_accuracy(self) -> float | None:
        """The estimated accuracy, if it applies to the whole map."""
        if not self.accuracy_estimate or self.accuracy_estimate.max_distance_m:
            return None
        return _round_decimals(self.accuracy_estimate.accuracy.value)

    @cached_property
    def validated_distance_m(self) -> float | None:
        """The distance from a sample beyond which the scores do not apply, or None if there is no such cell."""
        result = self.evaluation_result
        return compute_validated_distance(result.split, self.training_set) if result else None

    @property
    def out_of_fold_predictions(self) -> OutOfFoldPredictions | None:
        """The class probabilities that an update can reuse."""
        if not (self.evaluation_result and self.accuracy_estimate):
            return None
        split = self.evaluation_result.split
        if split.fold_indices is None:
            return None
        return OutOfFoldPredictions(
            split.evaluation_samples.cells, split.fold_indices, self.evaluation_result.predictions
        )

    def to_metadata(self) -> AccuracyMetadata:
        if not self.evaluation_result:
            return AccuracyMetadata(estimated_accuracy=None)
        result = self.evaluation_result
        estimate = self.accuracy_estimate
        validated_region = None
        if max_distance_m := self.validated_distance_m:
            validated_region = ValidatedRegionMetadata(
                accuracy=_round_decimals(estimate.accuracy.value) if estimate else None,
                area_fraction=_round_decimals(np.mean(result.split.map_distances_m <= max_distance_m)),
                max_distance_m=max_distance_m,
            )
        return AccuracyMetadata(
            estimated_accuracy=self.map_accuracy,
            scores=_build_classification_scores(result, estimate) if estimate else _build_regression_scores(result),
            validated_region=validated_region,
        )

    def build_sample_columns(self, method: str) -> dict[str, AnyArray]:
        """Return the out-of-fold fields of `samples.gpkg`, each with one value per row of the training set."""
        result = self.evaluation_result
        if not result:
            return {}
        if self.training_set.is_regression:
            return scatter_to_all_samples(self.training_set, {f"expected_{method}": result.predicted_target})
        samples = result.split.evaluation_samples
        observed_class_probabilities = result.predictions[np.arange(len(samples)), samples.target]
        columns = {
            "held_out_probability": observed_class_probabilities.astype(float).round(_SCORE_DIGITS),
            "expected_class": result.predicted_target,
            "suspect_rank": result.label_error_ranks,
        }
        return scatter_to_all_samples(self.training_set, columns)


def _build_classification_scores(result: EvaluationResult, estimate: AccuracyEstimate) -> ClassificationScoresMetadata:
    split = result.split
    worst_class_name, worst_recall = result.worst_recall
    prior_map_scores = split.prior_map_baseline
    return ClassificationScoresMetadata(
        has_skill=result.has_skill,
        estimated_accuracy_error=_round_decimals(estimate.accuracy.standard_error),
        accuracy=_round_decimals(result.scores.accuracy.value),
        brier_score=_round_decimals(result.scores.brier_score.value),
        nearest_sample_accuracy=_round_decimals(split.nearest_sample_baseline.accuracy.value),
        commonest_class_accuracy=_round_decimals(split.constant_baseline.accuracy.value),
        prior_map_accuracy=_round_decimals(prior_map_scores.accuracy.value) if prior_map_scores else None,
        is_prior_map_dependent=split.training_set.has_dependent_prior_map or None,
        worst_recall=_round_decimals(worst_recall),
        median_held_out_distance_m=_round_decimals(np.median(split.held_out_distances_m)),
        median_map_distance_m=_round_decimals(np.median(split.map_distances_m)),
        worst_class_name=worst_class_name,
        undersampled_class_names=split.undersampled_class_names,
    )


def _build_regression_scores(result: EvaluationResult) -> RegressionScoresMetadata:
    scores = result.scores
    return RegressionScoresMetadata(
        has_skill=result.has_skill,
        rmse=_round_significant(scores.rmse),
        r2=_round_significant(scores.r2),
        coverage=_round_significant(scores.coverage) if scores.coverage else None,
        baseline_rmse=_round_significant(result.split.constant_baseline.rmse),
        is_log_transformed=result.split.evaluation_samples.is_log_transformed,
    )


def _round_decimals(value: float | np.floating | AnyArray) -> float:
    return round(float(value), _SCORE_DIGITS)


def _round_significant(score: BootstrapScore) -> float:
    return float(f"{score.value:.{_SCORE_DIGITS}g}")


def scatter_to_all_samples(training_set: TrainingSet, columns: Mapping[str, AnyArray]) -> dict[str, AnyArray]:
    """Expand `columns` of the evaluation samples to masked arrays over all rows of `training_set`."""
    expanded_columns: dict[str, AnyArray] = {}
    for name, values in columns.items():
        expanded_columns[name] = np.ma.masked_all(len(training_set), values.dtype)
        expanded_columns[name][training_set.is_evaluable] = values
    return expanded_columns


def assess_accuracy(
    training_set: TrainingSet,
    fitted_model: FittedModel,
    model: PredictiveModel,
    settings: MapSettings,
    feedback: Feedback,
    reused_result: EvaluationResult | None = None,
) -> AccuracyAssessment:
    """Cross-validate `fitted_model`, of which `model` is the conditioned form.

    Unless a report is requested, `reused_result` replaces the folds, and a method whose folds are slow is not tested.
    """
    has_report = settings.map_options.report
    warn_about_leakage(training_set, feedback)
    fit_fold = fitted_model.create_fold_fitter(settings.method_options.execution.threads, feedback)
    if not (has_report or fit_fold or reused_result):
        feedback.info(tr("For an estimate of this map's accuracy, ask for a report."))
        return AccuracyAssessment(training_set)

    importance = None
    if has_report:
        evaluation_samples = training_set.evaluation_samples.remap_classes(get_output_class_names(model))
        importance = PermutationImportance(evaluation_samples, settings.method_options.execution.seed, feedback)
    try:
        if reused_result and not has_report:
            result = reused_result
        else:
            result = _cross_validate(training_set, fit_fold, importance, settings, feedback)
        ablation_scores = compute_ablation_scores(result, settings, feedback) if has_report else {}
    except UserError as error:
        feedback.warn(tr("The accuracy could not be estimated: {reason}").format(reason=error))
        return AccuracyAssessment(training_set)

    importance_scores = importance.compute_scores(result.split.held_out_distances_m) if importance else None
    estimate = None
    if not training_set.is_regression:
        if fit_fold and training_set.has_dependent_prior_map:  # It would raise the confidence, but is in no fold.
            with limit_blas_threads():
                model = fit_fold(training_set.remove_prior_map())
        estimate = estimate_map_accuracy(result, model, training_set, feedback)
    importance_label = _get_importance_label(training_set, settings.method)
    assessment = AccuracyAssessment(
        training_set, result, estimate, importance_scores, importance_label, ablation_scores
    )
    is_caution = not result.has_skill or assessment.validated_distance_m
    log = feedback.warn if is_caution else feedback.info
    log(format_accuracy(assessment.to_metadata().to_json()))
    if estimate:
        log_evaluation_caveats(result.split, feedback)
    return assessment


def _cross_validate(
    training_set: TrainingSet,
    fit_fold: FitFunction | None,
    importance: PermutationImportance | None,
    settings: MapSettings,
    feedback: Feedback,
) -> EvaluationResult:
    """Evaluate on the default folds, by `fit_fold` or else by full fits, and add the folds to `importance`."""
    options = settings.method_options
    fit_fully = partial(fit_and_condition, options=options, feedback=feedback.create_silent())
    surrogate_method = _IMPORTANCE_SURROGATES.get(settings.method)
    fold_indices = assign_folds(training_set.evaluation_samples, CrossValidationOptions(), options.execution.seed)
    on_fold = importance.add_fold if importance and not surrogate_method else None
    with limit_blas_threads():
        split = EvaluationSplit(training_set, fold_indices)
        result = evaluate_method(fit_fold or partial(fit_fully, settings.method), split, feedback, on_fold)
    if importance and surrogate_method:
        fit_surrogate = partial(fit_fully, surrogate_method)
        importance.add_folds(fit_fold_models(fit_surrogate, training_set, fold_indices, feedback))
    return result


def _get_importance_label(training_set: TrainingSet, method: str) -> str:
    if training_set.is_regression:
        return tr("Rise in the held-out squared error")
    if method in _IMPORTANCE_SURROGATES:
        return tr("Rise in the held-out Brier score of a plain forest")
    return tr("Rise in the held-out Brier score")


def warn_about_leakage(training_set: TrainingSet, feedback: Feedback) -> None:
    """Warn of each predictor that alone determines the target. A prior map is exempt, since that is its purpose."""
    predictor_names = find_leaking_predictors(training_set)
    if prior_map := training_set.evidence.prior_map:
        prior_map_name = training_set.predictor_grid.predictor_names[prior_map.predictor_index]
        predictor_names = [name for name in predictor_names if name != prior_map_name]
    if predictor_names:
        message = tr(
            "{names}: this alone predicts nearly every sample, which suggests target leakage. If it was made from "
            "these samples or from the same map, the accuracy is overstated: leave it out."
        )
        feedback.warn(message.format(names=format_list(predictor_names)))


def log_evaluation_caveats(split: EvaluationSplit, feedback: Feedback) -> None:
    if split.prior_map_fraction > _MAX_PRIOR_MAP_FRACTION:
        message = tr(
            "{share:.0%} of the held-out cells come from lines or polygons that are soft data, so the scores partly "
            "measure agreement with those. Compare methods on separate test samples for a fair score."
        )
        feedback.warn(message.format(share=split.prior_map_fraction))
    if class_names := split.undersampled_class_names:
        message = tr("Too small to test, with under {count} separate observations: {classes}.")
        feedback.info(
            message.format(count=MIN_EVALUATION_GROUPS, classes=format_list(class_names, _MAX_LISTED_CLASSES))
        )
