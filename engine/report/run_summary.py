"""Sentences that summarise a run's scores, for the log, the dock and the map sheet. Standard library only.

The dock reads `run.json` without the engine's libraries, so these functions take its plain JSON values.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..runtime.messages import tr

if TYPE_CHECKING:
    from ..core.samples import TrainingSet
    from ..validation.scores import PredictionScores

_MIN_SUSPECT_PRIOR_MAP_ACCURACY = 0.99


def format_accuracy(record: Mapping[str, Any]) -> str:
    """Describe the accuracy in `record`, the content of `run.json`, beside its baselines. Return "" if it has none."""
    scores = record.get("held_out")
    if not scores:
        return ""
    is_regression = "rmse" in scores
    summary = _format_regression_scores(record) if is_regression else _format_classification_scores(record)
    if scores.get("has_skill", True):  # Formats 1 and 2 lack the key.
        return summary
    return f"{format_lack_of_skill(is_regression=is_regression)} {summary}"


def format_lack_of_skill(*, is_regression: bool) -> str:
    if is_regression:
        return tr("The model shows no skill: on held-out samples it is not clearly better than guessing the mean.")
    return tr(
        "The model shows no skill: on held-out samples it is not clearly better than guessing the commonest class."
    )


def format_prospectivity_skill(scores: Mapping[str, Any]) -> str:
    """Describe the entry `prospectivity` of `run.json`. A lack of skill comes first."""
    if scores["districts"] == 1:
        return tr(
            "The map shows no skill: all occurrences form one district, linked by steps of up to "
            "{district_distance:,.0f} m, so none can be held out to test it. Add occurrences elsewhere, or choose a "
            "smaller “District distance (m)”."
        ).format(**scores)
    summary = tr(
        "With whole districts held out ({occurrences:,} occurrences in {districts:,} districts), the area under the "
        "prediction-rate curve is {auc:.2f}. A random ranking scores 0.50, and the distance to known occurrences "
        "{distance_auc:.2f}."
    ).format(**scores)
    if not scores["has_skill"]:
        verdict = tr("The map shows no skill: it ranks held-out occurrences no better than a random ranking could.")
        return f"{verdict} {summary}"
    if scores["auc"] <= scores["distance_auc"]:
        return tr("The map is no better than the distance to known occurrences.") + f" {summary}"
    return summary


def format_prior_map_caveat(prior_map_accuracy: float | None, *, is_dependent: bool) -> str:
    """Return what the relation of the prior map to the samples means for the scores, or "" if nothing."""
    if is_dependent:
        return tr("The old map seems drawn from these samples, so all figures were measured without it.")
    if prior_map_accuracy is not None and prior_map_accuracy >= _MIN_SUSPECT_PRIOR_MAP_ACCURACY:
        return tr("If the samples were read off the old map, all figures are too high.")
    return ""


def format_worst_recall(class_name: str, recall: float) -> str:
    message = tr("The worst recall is {worst_recall:.0%}, of {worst_class}.")
    return message.format(worst_recall=recall, worst_class=class_name)


def get_target_name(record: Mapping[str, Any]) -> str:
    """Return the name of what a run maps, from the contents of its `run.json`."""
    settings = record["settings"]
    return str(record.get("quantity") or settings.get("class_field") or settings.get("value_field") or tr("value"))


def format_blind_test(blind_test: Mapping[str, Any]) -> str:
    """Describe the entry `update.blind_test` of `run.json`. Return "" if no sample was new."""
    if not blind_test.get("samples"):
        return ""
    message = tr(
        "Blind test: the earlier map was right at {right} of {count} new samples "
        "({share:.0%}; probably {low:.0%} to {high:.0%} at places like these)."
    )
    lower_bound, upper_bound = blind_test["interval"]
    return message.format(
        right=blind_test["right"],
        count=blind_test["samples"],
        share=blind_test["accuracy"],
        low=lower_bound,
        high=upper_bound,
    )


def format_score_line(method: str, scores: "PredictionScores", samples: "TrainingSet") -> str:
    """Return one line of the log with the `scores` of `method` on `samples`."""
    if not samples.is_regression:
        message = tr("{method}: accuracy {accuracy:.3f} ± {error:.3f}, Rand index {rand:.3f}, Brier score {brier:.3f}.")
        return message.format(
            method=method,
            accuracy=scores.accuracy.value,
            error=scores.accuracy.standard_error,
            rand=scores.rand_index.value,
            brier=scores.brier_score.value,
        )
    label = tr("RMSE") + (" (ln)" if samples.is_log_transformed else "")
    line = f"{method}: {label} {scores.rmse.value:.4g} ± {scores.rmse.standard_error:.2g}, R² {scores.r2.value:.3f}."
    if scores.coverage:
        line += " " + _format_coverage(float(scores.coverage.value))
    return line


def _format_classification_scores(record: Mapping[str, Any]) -> str:
    scores = record["held_out"]
    standard_error = scores["estimated_accuracy_error"]
    if validated_region := record.get("vouched"):
        estimate = tr(
            "Estimated accuracy {accuracy:.0%} ± {error:.0%}, on the {share:.0%} of the map that lies within "
            "{distance:,.0f} m of a sample. The rest is marked as the extrapolation zone."
        ).format(error=standard_error, **validated_region)
    else:
        message = tr("Estimated accuracy {accuracy:.0%} ± {error:.0%}.")
        estimate = message.format(accuracy=record["estimated_accuracy"], error=standard_error)
    # The estimate is for the map's cells, so the baselines are compared with the held-out accuracy instead.
    comparison = tr(
        "On the same held-out samples, the model scores {accuracy:.0%}, guessing the commonest class scores "
        "{commonest_class_accuracy:.0%}, and copying the nearest sample {nearest_sample_accuracy:.0%}."
    ).format(**scores)
    sentences = [estimate, comparison]
    prior_map_accuracy = scores.get("old_map_accuracy")
    if prior_map_accuracy is not None:
        sentences.append(tr("The old map alone scores {accuracy:.0%}.").format(accuracy=prior_map_accuracy))
    if caveat := format_prior_map_caveat(prior_map_accuracy, is_dependent=scores.get("old_map_dependent", False)):
        sentences.append(caveat)
    if "worst_class" in scores:
        sentences.append(format_worst_recall(scores["worst_class"], scores["worst_recall"]))
    return " ".join(sentences)


def _format_regression_scores(record: Mapping[str, Any]) -> str:
    scores = record["held_out"]
    message = tr("The held-out RMSE is {rmse:.3g}, against {mean_value_rmse:.3g} for guessing the mean.")
    sentences = [message.format(rmse=scores["rmse"], mean_value_rmse=scores["mean_value_rmse"])]
    if scores["r2"] is not None:
        sentences.append(f"R² = {scores['r2']:.2f}.")
    if scores["coverage"] is not None:
        sentences.append(_format_coverage(scores["coverage"]))
    if scores["logarithms"]:
        sentences.append(tr("All figures are for the natural logarithm of the value."))
    if validated_region := record.get("vouched"):
        message = tr(
            "This holds on the {share:.0%} of the map that lies within {distance:,.0f} m of a sample. The rest is "
            "marked as the extrapolation zone."
        )
        sentences.append(message.format(**validated_region))
    return " ".join(sentences)


def _format_coverage(coverage: float) -> str:
    return tr("The 80% interval holds {share:.1%} of the samples.").format(share=coverage)
