"""The results of several methods on the same held-out samples."""

from dataclasses import dataclass, field

from ..runtime.messages import tr
from .evaluation import EvaluationResult, EvaluationSplit


@dataclass
class MethodComparison:
    split: EvaluationSplit
    results: dict[str, EvaluationResult] = field(default_factory=dict)  # By method name.
    failures: dict[str, str] = field(default_factory=dict)  # The error message of each method that could not run.

    @property
    def ranked_methods(self) -> list[str]:
        """The methods that ran, by increasing loss. Those that are not comparable come last."""
        return sorted(self.results, key=lambda method: (not self.is_comparable(method), self.results[method].loss))

    def is_comparable(self, method: str) -> bool:
        """Return False if `method` predicts one class against the rest, which is an easier task."""
        return self.results[method].split is self.split

    def format_note(self, method: str) -> str:
        """Return the caveat about the scores of `method`, or an empty string if there is none."""
        if method in self.failures:
            return tr("Could not run. {reason}").format(reason=self.failures[method])
        if self.is_comparable(method):
            return ""
        message = tr("Scored on “{target}” against the rest, so not comparable with the others.")
        return message.format(target=self.results[method].split.evaluation_samples.class_names[0])
