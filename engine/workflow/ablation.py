"""Ablation of the evidence: the increase in cross-validation loss when each kind is left out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..core.samples import TrainingSet
from ..models.registry import fit_and_condition, fit_method
from ..runtime.feedback import Feedback
from ..runtime.threads import limit_blas_threads
from ..settings.predict import MapSettings
from ..validation.cross_validation import evaluate_method
from ..validation.evaluation import EvaluationResult
from ..validation.scores import BootstrapScore


def compute_ablation_scores(
    result: EvaluationResult, settings: MapSettings, feedback: Feedback
) -> dict[str, BootstrapScore]:
    """Return, by kind of evidence, the increase in the Brier score or the RMSE without it, on the folds of `result`."""
    options = settings.method_options
    silent_feedback = feedback.create_silent()
    fit_fully = partial(fit_and_condition, settings.method, options=options, feedback=silent_feedback)
    ablation_scores = {}
    for evidence_kind, training_set in _iterate_ablated_sets(result.split.training_set):
        fitted_model = fit_method(settings.method, training_set, options, silent_feedback)
        fit_fold = fitted_model.create_fold_fitter(options.execution.threads, silent_feedback)
        ablated_split = replace(result.split, training_set=training_set)
        with limit_blas_threads():
            predictions = evaluate_method(fit_fold or fit_fully, ablated_split, silent_feedback).predictions
            ablated_scores = result.split.scorer(predictions)
        if training_set.is_regression:
            ablation_scores[evidence_kind] = ablated_scores.rmse - result.scores.rmse
        else:
            ablation_scores[evidence_kind] = ablated_scores.brier_score - result.scores.brier_score
    return ablation_scores


def _iterate_ablated_sets(training_set: TrainingSet) -> Iterator[tuple[str, TrainingSet]]:
    """Yield each kind of evidence that `training_set` has, with a copy of `training_set` that lacks it."""
    evidence = training_set.evidence
    if evidence.prior_map and not evidence.prior_map.is_dependent:  # The folds already lack a dependent map.
        yield "old_map", training_set.remove_prior_map()
    if evidence.faults:
        yield "faults", replace(training_set, evidence=replace(evidence, faults=()))
    if evidence.bedding:
        yield "bedding", replace(training_set, evidence=replace(evidence, bedding=None))
    if evidence.drill_intervals:
        yield "drill_intervals", replace(training_set, evidence=replace(evidence, drill_intervals=None))
    if evidence.column:
        yield "column", replace(training_set, evidence=replace(evidence, column=None))
