"""Description of Fisher's linear discriminant."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...runtime.messages import tr
from ..elements import ModelDescription, PreformattedText, ReportTable

if TYPE_CHECKING:
    from ...models.baselines.fisher import ConstantClassifier, FisherDiscriminant


def describe_discriminant(model: FisherDiscriminant) -> ModelDescription:
    numerator_df, denominator_df = model.degrees_of_freedom
    text = tr(
        "Fisher's discriminant: a score above {threshold:.4g} means “{target_class}”. It puts {accuracy:.0%} "
        "of its own training samples on the right side, which is no measure of accuracy. F = {f:.5g} on "
        "{numerator_df} and {denominator_df} degrees of freedom, p = {p_value:.2g}."
    ).format(
        threshold=model.threshold,
        target_class=model.group_labels[0],
        accuracy=model.training_accuracy,
        f=model.f_statistic,
        numerator_df=numerator_df,
        denominator_df=denominator_df,
        p_value=model.p_value,
    )
    formula = _format_formula(model)
    return ModelDescription(
        text,
        elements=[PreformattedText(tr("Discriminant score"), formula), _build_coefficient_table(model)],
        files={"discriminant.txt": f"{text}\n\n{formula}\n".encode()},
    )


def describe_constant_classifier(model: ConstantClassifier) -> ModelDescription:
    return ModelDescription(
        tr("Fisher's discriminant had training samples of one side only, and gives that class everywhere.")
    )


def _format_formula(model: FisherDiscriminant) -> str:
    """Return the terms of the score, one to a line, followed by the decision rule."""
    terms = [
        f"{coefficient:+.9g} × {name}" for coefficient, name in zip(model.coefficients, model.column_names, strict=True)
    ]
    target_label, other_label = model.group_labels
    rule = tr("Above {threshold:.9g}: {target}. Otherwise: {rest}.")
    return "\n".join([*terms, "", rule.format(threshold=model.threshold, target=target_label, rest=other_label)])


def _build_coefficient_table(model: FisherDiscriminant) -> ReportTable:
    mean_headers = [tr("Mean in {name}").format(name=label) for label in model.group_labels]
    header = [tr("Predictor"), tr("Coefficient"), *mean_headers, tr("Contribution (%)")]
    percentages = 100 * model.contributions / (model.contributions.sum() or 1)
    statistics = np.column_stack([model.coefficients, model.group_means.T, percentages])
    rows = [
        [name] + [f"{value:.4g}" for value in values]
        for name, values in zip(model.column_names, statistics, strict=True)
    ]
    return ReportTable(tr("Predictors"), header, rows)
