"""Descriptions of the baselines that have no tables or figures: the forest, the logit, the SVM and neighbours."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...runtime.messages import tr
from ..elements import ModelDescription

if TYPE_CHECKING:
    from ...models.baselines.forest import BaselineForestClassifier
    from ...models.baselines.forest_regressor import BaselineForestRegressor
    from ...models.baselines.knn import NearestNeighboursModel
    from ...models.baselines.spatial_logit import SpatialLogit
    from ...models.baselines.svm import SvmClassifier


def describe_forest_classifier(model: BaselineForestClassifier) -> ModelDescription:
    template = tr(
        "A random forest of {trees} trees. Cross-validation chose {predictors_per_split} predictors per split, "
        "a sample fraction of {sample_fraction:.2g} and a leaf size of {leaf_size}."
    )
    return ModelDescription(template.format_map(model.get_selected_parameters()))


def describe_forest_regressor(model: BaselineForestRegressor) -> ModelDescription:
    templates = [
        tr("A regression forest of {trees} trees. Cross-validation chose a leaf size of {leaf_size}."),
        tr("The trees' spread is multiplied by {widening:.2f}, so that 80% intervals hold on held-out samples."),
    ]
    return ModelDescription(" ".join(templates).format_map(model.get_selected_parameters()))


def describe_spatial_logit(model: SpatialLogit) -> ModelDescription:
    template = tr(
        "A spatial multinomial logit. Cross-validation chose a latent field with a range of {range:,.0f} m and a "
        "standard deviation of {standard_deviation:g}."
    )
    return ModelDescription(template.format_map(model.get_selected_parameters()))


def describe_svm(model: SvmClassifier) -> ModelDescription:
    if model.pairwise_svm.hyperparameters.is_linear:
        template = tr("A support vector machine. Cross-validation chose a linear kernel, C = {cost:g}.")
    else:
        template = tr(
            "A support vector machine. Cross-validation chose a radial kernel, γ = {gamma:.3g}, C = {cost:g}."
        )
    return ModelDescription(template.format_map(model.get_selected_parameters()))


def describe_nearest_neighbours(model: NearestNeighboursModel) -> ModelDescription:
    if model.is_distance_weighted:
        template = tr("Nearest neighbours in standardised predictors: k = {nearest}, weighted by 1/d².")
    else:
        template = tr("Nearest neighbours in standardised predictors: k = {nearest}, weighted equally.")
    return ModelDescription(template.format(nearest=model.neighbour_count))
