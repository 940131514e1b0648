"""The interface of the predictors that observations are sampled against."""

from typing import Any, Protocol

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.samples import PredictorGrid
from ..core.windows import Window
from ..io.grid import Grid
from ..predictors.map_area import MapArea
from ..predictors.source import Predictor
from ..runtime.feedback import Feedback


class PredictorReader(Protocol):
    """Read access to predictors on the model's grid: a `PredictorStack` or a `PredictorsWithPriorMap`."""

    grid: Grid  # The model's grid, which contains that of `map_area`.
    map_area: MapArea
    bands: list[Predictor]
    names: tuple[str, ...]
    is_categorical: tuple[bool, ...]

    @property
    def predictor_grid(self) -> PredictorGrid: ...

    def read(self, window: Window) -> FloatArray:
        """Return the predictors `(predictor_count, row_count, column_count)` in `window`. It is thread-safe."""

    def read_valid_mask(self, window: Window) -> BoolArray:
        """Return a mask `(row_count, column_count)` of the cells in `window` that have predictors."""

    def read_cells(self, cells: IntArray) -> FloatArray:
        """Return the predictors `(cell_count, predictor_count)` at `cells` `(cell_count, 2)`, NaN outside the grid."""

    def is_outside_mask(self, cells: IntArray) -> BoolArray:
        """Return whether the area's mask excludes each of `cells` `(cell_count, 2)`."""

    def log_coverage(self, nodata_cells: IntArray, features: FloatArray, feedback: Feedback) -> None:
        """Log the gaps at the `nodata_cells` of rejected samples, and the categories absent from `features`."""

    def compute_format_2_fingerprint(self) -> str: ...

    def to_metadata(self) -> dict[str, Any]:
        """Return the description of the input predictors for run.json."""
