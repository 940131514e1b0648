"""Description of the published method, with the figures of its paper."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...runtime.messages import tr
from ..elements import ModelDescription, ReportFigure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...models.published.diagnostics import ConditioningDiagnostics
    from ...models.published.method import RealisationModel

_COLOUR_LIMIT_PERCENTILE = 98
_PRIOR_COLOUR = "#9aa0a6"
_CONDITIONED_COLOUR = "#c2410c"


def describe_published_model(model: RealisationModel) -> ModelDescription:
    if model.hyperparameters.ensemble == "boosted":
        ensemble_template = tr("{trees} boosted models, each on a bootstrap sample.")
    else:
        ensemble_template = tr(
            "A random forest of {trees} trees. Cross-validation chose {predictors_per_split} predictors per split, "
            "a sample fraction of {sample_fraction:g} and a leaf size of {leaf_size}."
        )
    if model.hyperparameters.sampler == "gibbs":
        sampler_template = tr("Gibbs sampling of their signed distances gave {realisations} exact maps.")
    else:
        sampler_template = tr("Quadratic programs on their signed distances gave {realisations} exact maps.")
    text = f"{ensemble_template} {sampler_template}".format_map(model.get_selected_parameters())

    diagnostics = model.diagnostics
    distance_title = tr("Signed distance to “{name}” in the first tree")
    score_title = tr("Principal component scores of “{name}” before and after conditioning")
    figures = [
        ReportFigure(distance_title.format(name=diagnostics.class_name), partial(_draw_signed_distances, diagnostics)),
        ReportFigure(score_title.format(name=diagnostics.class_name), partial(_draw_component_scores, diagnostics)),
    ]
    return ModelDescription(text, figures)


def _draw_signed_distances(diagnostics: ConditioningDiagnostics, figure: Figure) -> None:
    axes = figure.subplots()
    colour_limit = float(np.nanpercentile(np.abs(diagnostics.signed_distances_m), _COLOUR_LIMIT_PERCENTILE))
    cell_height_m, cell_width_m = diagnostics.cell_size_m
    axes_image = axes.imshow(
        diagnostics.signed_distances_m,
        cmap="RdBu",
        vmin=-colour_limit,
        vmax=colour_limit,
        aspect=cell_height_m / cell_width_m,
        interpolation="nearest",
    )
    axes.set(xticks=[], yticks=[])
    figure.colorbar(axes_image, label=tr("Metres; negative inside the class"))


def _draw_component_scores(diagnostics: ConditioningDiagnostics, figure: Figure) -> None:
    """Plot component 2 against 1, and component 4 against 3."""
    panels = figure.subplots(nrows=1, ncols=2)
    series = [
        (tr("Before"), diagnostics.prior_scores, _PRIOR_COLOUR),
        (tr("After"), diagnostics.conditioned_scores, _CONDITIONED_COLOUR),
    ]
    for axes, (x_component, y_component) in zip(panels, [(0, 1), (2, 3)], strict=True):
        for label, scores, colour in series:
            axes.scatter(
                scores[:, x_component], scores[:, y_component], s=5, color=colour, label=label, rasterized=True
            )
        axes.set(xlabel=f"PC {x_component + 1}", ylabel=f"PC {y_component + 1}")
    panels[-1].legend()
