"""The task `validate`: a comparison of classification methods on held-out samples."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..results import ClassValidation
from ..runtime.feedback import Feedback
from ..settings.validate import ValidateSettings
from ..validation.comparison import MethodComparison
from ..workflow.comparison import ExtraTableSpec, compare_methods

_CLASS_SCORES_HEADER = (
    "method",
    "class",
    "samples",
    "recall",
    "precision",
    "recall_error",
    "precision_error",
    "too_small",
)
_CONFUSION_HEADER = ("method", "observed", "predicted", "samples")


def run(settings: ValidateSettings, feedback: Feedback) -> ClassValidation:
    extra_tables = {
        "class_scores": ExtraTableSpec("validation_classes.csv", _CLASS_SCORES_HEADER, _build_class_score_rows),
        "confusion": ExtraTableSpec("validation_confusion.csv", _CONFUSION_HEADER, _build_confusion_rows),
    }
    paths, best_method = compare_methods("validate", settings, extra_tables, feedback)
    return ClassValidation(out=settings.comparison.out, best_method=best_method, **paths)


def _build_class_score_rows(comparison: MethodComparison) -> Iterator[list[Any]]:
    for method, result in comparison.results.items():
        recall = result.scores.recall
        precision = result.scores.precision
        class_scores = np.round([recall.value, precision.value, recall.standard_error, precision.standard_error], 4)
        for class_index, class_name in enumerate(result.split.evaluation_samples.class_names):
            sample_count = result.scores.confusion_matrix[class_index].sum()
            is_undersampled = result.split.undersampled_class_mask[class_index]
            yield [method, class_name, sample_count, *class_scores[:, class_index], int(is_undersampled)]


def _build_confusion_rows(comparison: MethodComparison) -> Iterator[list[Any]]:
    for method, result in comparison.results.items():
        class_names = result.split.evaluation_samples.class_names
        confusion_matrix = result.scores.confusion_matrix
        for observed_index, predicted_index in np.argwhere(confusion_matrix):
            sample_count = confusion_matrix[observed_index, predicted_index]
            yield [method, class_names[observed_index], class_names[predicted_index], sample_count]
