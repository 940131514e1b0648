"""Description of regression-kriging, with its variograms."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...runtime.messages import tr
from ..elements import ModelDescription, ReportFigure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...geostatistics.variograms import Variograms
    from ...models.baselines.regression_kriging import RegressionKriging

_MAX_PANEL_COUNT = 24
_MAX_COLUMN_COUNT = 4


def describe_regression_kriging(model: RegressionKriging) -> ModelDescription:
    text = tr(
        "Regression-kriging of indicators: multinomial logistic regression, with each class's residual kriged "
        "from the {count} nearest samples under a fitted variogram."
    ).format(count=model.neighbour_count)
    figure = ReportFigure(
        tr("Variograms of the residuals"), partial(_draw_variograms, model.variograms, model.class_names)
    )
    return ModelDescription(text, [figure])


def _draw_variograms(variograms: Variograms, class_names: tuple[str, ...], figure: Figure) -> None:
    """Plot the fitted and empirical variograms of the classes with the largest sills, one class to a panel."""
    total_sills = variograms.sills.sum(axis=0)
    class_indices = np.sort(np.argsort(-total_sills, kind="stable")[:_MAX_PANEL_COUNT])
    column_count = min(_MAX_COLUMN_COUNT, len(class_indices))
    row_count = math.ceil(len(class_indices) / column_count)
    figure.set_size_inches(9, 0.6 + 1.8 * row_count)

    # The curves start just above distance 0, so that they show the nugget.
    max_lag = variograms.lags.max(initial=variograms.length_scales[0])
    distances = np.linspace(1e-4, 1.05, 200) * max_lag
    fitted_semivariances = variograms.compute_semivariances(distances)
    for panel_number, class_index in enumerate(class_indices, start=1):
        axes = figure.add_subplot(row_count, column_count, panel_number)
        axes.plot(distances, fitted_semivariances[:, class_index])
        axes.plot(variograms.lags, variograms.empirical_semivariances[:, class_index], "k.")
        axes.set_title(class_names[class_index], fontsize="small")
        axes.set(xlim=0, ylim=0)
        axes.tick_params(labelsize="x-small")
    figure.supxlabel(tr("Distance (m)"))
    figure.supylabel(tr("Semivariance"))
