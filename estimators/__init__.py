"""scikit-learn estimators for the default method. They work on arrays in memory and do not need GDAL.

As in Verde, `X` holds coordinates. The predictors belong to the estimator, because the method needs them everywhere
on the grid and not only at the samples.
"""

from ._classifier import ExactForestClassifier
from ._regressor import ExactForestRegressor

__all__ = ["ExactForestClassifier", "ExactForestRegressor"]
