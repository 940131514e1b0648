"""The task `validate-values`: a comparison of regression methods on held-out samples."""

from ..results import Validation
from ..runtime.feedback import Feedback
from ..settings.validate import ValidateValuesSettings
from ..workflow.comparison import compare_methods


def run(settings: ValidateValuesSettings, feedback: Feedback) -> Validation:
    paths, best_method = compare_methods("validate-values", settings, extra_tables={}, feedback=feedback)
    return Validation(out=settings.comparison.out, best_method=best_method, **paths)
