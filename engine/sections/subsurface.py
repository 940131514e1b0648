"""What a finished run knows in three dimensions: its ground surface, its map and its stratigraphic field."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray
from ..core.stratigraphy import NOT_MODELLED
from ..models.stratigraphy.field import StratigraphicField
from ..observations.evidence.structure import find_elevation_index
from ..predictors.stack import PredictorStack
from ..predictors.surfaces import resolve_height_unit
from ..runs.directory import RunDirectory
from ..runs.evidence_layers import read_legend_columns
from ..runs.maps import ClassMap, open_class_map
from ..runs.predictors import open_run_predictors
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..workflow.stratigraphy import read_stratigraphic_field

UNMAPPED = -1  # The unit index of NoData.
_CORNER_OFFSETS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


@dataclass(frozen=True)
class Subsurface:
    """Unit indices refer to `field.unit_names`, which start with the classes of the map."""

    run_directory: RunDirectory
    class_map: ClassMap
    field: StratigraphicField
    predictors: PredictorStack

    @cached_property
    def is_cover(self) -> BoolArray:
        """Whether the class table marks each class `(class_count,)` as cover."""
        return np.array([row.get("cover") == "yes" for row in self.run_directory.class_rows])

    @cached_property
    def outcrop_bounds(self) -> FloatArray:
        """The lower and upper bounds `(series_count, 2, unit_count + 1)` of each field where a unit crops out.

        The last column is for `UNMAPPED`. A unit says nothing of a series that is older than its own.
        """
        bounds = []
        is_older = np.zeros(len(self.field.unit_names) + 1, dtype=bool)
        for series in reversed(self.field.series):
            layers = np.where(is_older, 0, np.append(series.layer_indices, NOT_MODELLED))
            levels = np.concatenate([[-np.inf], series.levels, [np.inf]])
            is_older = layers != NOT_MODELLED
            bounds.append(np.where(is_older, levels[[layers, layers + 1]], [[-np.inf], [np.inf]]))
        return np.array(bounds[::-1])

    def to_field_positions(self, positions: AnyArray) -> AnyArray:
        """Convert `positions` on the map's grid to the field's, which is larger if samples lie beyond the map."""
        model_window = self.run_directory.model_window
        return positions - model_window.origin if model_window else positions

    def read_unit_indices(self, cells: IntArray) -> IntArray:
        """Return the map's unit at each of `cells`, or `UNMAPPED` at NoData and outside the grid."""
        unit_indices = np.full(len(cells), UNMAPPED)
        is_inside = self.class_map.grid.contains(cells)
        if is_inside.any():
            unit_indices[is_inside] = self.class_map.sample_codes(cells[is_inside]).astype(int) - 1
        return unit_indices

    def read_elevations_m(self, cells: IntArray) -> FloatArray:
        """Return the elevation of the ground at each of `cells`, or NaN at NoData and outside the grid."""
        settings = self.run_directory.metadata.settings
        predictor_index = find_elevation_index(settings["elevation"], self.predictors)
        unit_m = resolve_height_unit(self.predictors.bands[predictor_index], settings["height_unit"])
        return self.predictors.read_cells(cells)[:, predictor_index].astype(float) * unit_m

    def interpolate_elevations_m(self, positions: FloatArray) -> FloatArray:
        """Return the ground's elevation at the fractional cells `positions`, bilinear between the valid cells."""
        cells = np.floor(positions).astype(int) + _CORNER_OFFSETS[:, np.newaxis]
        elevations_m = np.ma.masked_invalid(self.read_elevations_m(cells.reshape(-1, 2)).reshape(len(cells), -1))
        weights = np.ma.array((1 - np.abs(cells - positions)).prod(axis=-1), mask=elevations_m.mask)
        return ((weights * elevations_m).sum(axis=0) / weights.sum(axis=0)).filled(np.nan)


def open_subsurface(run_directory: RunDirectory, thread_count: int | None, feedback: Feedback) -> Subsurface:
    """Raise `UserError`, with all that is missing, unless the run has a stratigraphic field and elevations."""
    class_map = open_class_map(run_directory)
    field = read_stratigraphic_field(run_directory)
    ranks = read_legend_columns(run_directory).get("order")
    problems = []
    if field is None and (ranks is None or ranks.dtype == object):
        problems.append(tr("It has no stratigraphic column: give the units an “order” in the “Class table”."))
    elif field is None:
        problems.append(
            tr("It has no stratigraphic field, which needs the method exact or kriging and two sampled units.")
        )
    if not run_directory.metadata.settings.get("elevation"):
        problems.append(tr("It has no heights: add a DEM to the predictors, and name it under “Elevation”."))
    if field is None or problems:
        message = tr("The run in {folder} cannot give a section. {problems} Then make the map again.")
        raise UserError(message.format(folder=run_directory.path, problems=" ".join(problems)))
    return Subsurface(run_directory, class_map, field, open_run_predictors(run_directory, None, thread_count, feedback))
