"""The samples that methods are fitted to, and the predictor grid on which they predict."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Annotated, Self, override

import numpy as np

from .arrays import AnyArray, BoolArray, FloatArray, IntArray
from .constraints import INSIDE_SIGN, Constraints, Origin
from .evidence import Evidence
from .storage import StorageKey
from .windows import Window

MAX_CLASSES = 1000

_MAX_LOG_EXCESS = np.log(2)  # A back-transformed logarithm is at most twice the largest sample.


@dataclass(frozen=True)
class Legend:
    """The classes in the order of their raster codes. The code of a class is its index plus 1."""

    names: tuple[str, ...]
    colours: tuple[str, ...]  # "#rrggbb"


@dataclass(frozen=True, eq=False)
class PredictorGrid:
    """The predictors over the area to map. A valid cell has all predictors, and a NoData cell is NaN in all of them."""

    shape: tuple[int, int]
    cell_size_m: tuple[float, float]  # The ground height and width of a cell.
    predictor_names: tuple[str, ...]
    is_categorical: tuple[bool, ...]
    # (predictor_count, ⌈row_count / stride⌉, ⌈column_count / stride⌉) float32: one cell of each stride × stride block.
    overview: FloatArray
    overview_stride: int
    read_window: Callable[[Window], FloatArray]  # Thread-safe; (predictor_count, row_count, column_count) float32.
    raster_calculator_names: tuple[str, ...] = ()  # The predictors' names in the QGIS raster calculator.
    map_cells: IntArray | None = None  # (point_count, 2) a regular sample of the map, if it is only part of the grid.

    def to_coordinates_m(self, cells: IntArray) -> FloatArray:
        """Return the distances `(point_count, 2)` of `cells` south and east of the first cell."""
        return cells * np.array(self.cell_size_m)

    def sample_valid_cells(self) -> IntArray:
        """Return the valid cells `(point_count, 2)` of the overview, which are a regular sample of the grid."""
        overview_cells = np.argwhere(np.isfinite(self.overview[0]))
        block_centres = overview_cells * self.overview_stride + self.overview_stride // 2
        return np.minimum(block_centres, np.array(self.shape) - 1)

    def sample_map_cells(self) -> IntArray:
        """Return a regular sample `(point_count, 2)` of the valid cells that are mapped. No fit may depend on it."""
        return self.sample_valid_cells() if self.map_cells is None else self.map_cells

    def get_overview_features(self, cells: IntArray) -> FloatArray:
        """Return approximate features `(point_count, predictor_count)` at `cells`, without reading any file."""
        rows, columns = (cells // self.overview_stride).T
        return self.overview[:, rows, columns].T


@dataclass(frozen=True)
class SampleTable:
    """One sample for each observed cell, sorted by cell so that no result depends on the order of the input.

    `cells` is `(sample_count, 2)`, and every other field is `(sample_count,)`.
    """

    cells: Annotated[IntArray, StorageKey("cells")]  # int64
    target: Annotated[AnyArray, StorageKey("target")]  # Class indices, or float64 values.
    is_hard_data: Annotated[BoolArray, StorageKey("binds")]  # True if an exact method must honour the sample.
    # False for the cells that thinning removed from lines, polygons and dense patterns.
    is_training_sample: Annotated[BoolArray, StorageKey("trains")]
    # int64. The samples of one group, such as an outcrop or a drill hole, are held out together.
    groups: Annotated[IntArray, StorageKey("groups")]
    origins: Annotated[IntArray, StorageKey("origins")]  # `Origin` values.

    def __len__(self) -> int:
        return len(self.cells)

    def to_sample_table(self) -> "SampleTable":
        """Return the samples without the fields that a subclass adds."""
        return SampleTable(**{field.name: getattr(self, field.name) for field in fields(SampleTable)})

    def select_rows(self, index: IntArray | BoolArray) -> Self:
        """Return the samples at `index`, which is applied to every array field."""
        columns = {name: value[index] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **columns)

    @property
    def training_samples(self) -> Self:
        return self.select_rows(self.is_training_sample)

    @property
    def hard_data(self) -> Self:
        return self.select_rows(self.is_hard_data)

    @property
    def evaluation_samples(self) -> Self:
        return self.select_rows(self.is_evaluable)

    @property
    def is_field_sample(self) -> BoolArray:
        return np.equal(self.origins, Origin.FIELD)

    @property
    def is_digitised(self) -> BoolArray:
        """True for the samples from contacts and edits, which are not an independent test of a map."""
        return np.isin(self.origins, (Origin.CONTACT, Origin.EDIT))

    @property
    def is_limit(self) -> BoolArray:
        """True for the samples of which only an interval is known."""
        return np.zeros(len(self), dtype=bool)

    @property
    def is_uncertain(self) -> BoolArray:
        """True for the samples whose label names several classes. Their `target` is only the likeliest of them."""
        return np.equal(self.origins, Origin.UNCERTAIN)

    @property
    def is_evaluable(self) -> BoolArray:
        """True for the samples that can be held out and scored."""
        return self.is_training_sample & ~self.is_digitised & ~self.is_limit & ~self.is_uncertain

    def build_constraints(self, margin: float, competing_class_margin: float) -> Constraints:
        """Return the constraints that put the cell of each hard datum inside its class by `margin`."""
        hard_data = self.hard_data
        return Constraints(
            cells=hard_data.cells,
            target=hard_data.target,
            signs=np.full(len(hard_data), INSIDE_SIGN),
            margins=np.full(len(hard_data), margin, dtype=np.float64),
            origins=hard_data.origins,
            competing_class_margin=competing_class_margin,
        )


@dataclass(frozen=True)
class TrainingSet(SampleTable):
    """Samples with their predictor values, and the grid to map."""

    features: FloatArray  # (sample_count, predictor_count) finite float32; a category is represented by its code.
    predictor_grid: PredictorGrid
    class_names: tuple[str, ...]  # Empty for a continuous target. A subset may have no sample of some classes.
    is_log_transformed: bool = False  # True if `target` holds the logarithms of the measured values.
    evidence: Evidence = Evidence()
    # (sample_count, 2) the interval of each sample of which only a limit is known, with NaN for a measurement. An open
    # end is infinite. The `target` of such a sample is a finite end, which is no estimate of its value.
    limits: FloatArray | None = None
    bounds: tuple[float, float] | None = None  # The least and the greatest possible value, if the user states them.

    @property
    def is_regression(self) -> bool:
        return not self.class_names

    @property
    def coordinates_m(self) -> FloatArray:
        return self.predictor_grid.to_coordinates_m(self.cells)

    @property
    def sample_spacing_m(self) -> float:
        """The mean sample spacing: the square root of the valid area per sample."""
        grid = self.predictor_grid
        estimated_cell_count = np.isfinite(grid.overview[0]).sum() * grid.overview_stride**2
        valid_area_m2 = max(estimated_cell_count, len(self)) * np.prod(grid.cell_size_m)
        return float(np.sqrt(valid_area_m2 / len(self)))

    @property
    def encoded_target(self) -> FloatArray:
        """The class indicators or memberships `(sample_count, class_count)`, or the values `(sample_count, 1)`.

        The squared error against indicators is the Brier score, so one loss serves classification and regression.
        """
        if self.is_regression:
            return self.target[:, np.newaxis]
        memberships, indices = self.factorise_labels()
        return memberships[indices]

    def factorise_labels(self) -> tuple[FloatArray, IntArray]:
        """Return a table of memberships, which starts with the identity matrix, and each sample's row in it."""
        class_count = len(self.class_names)
        labels = self.evidence.uncertain_labels
        if labels is None:
            return np.eye(class_count), self.target
        memberships = labels.get_memberships(labels.find_indices(self.cells[self.is_uncertain]), class_count)
        indices = np.where(self.is_uncertain, class_count - 1 + self.is_uncertain.cumsum(), self.target)
        return np.vstack([np.eye(class_count), memberships]), indices

    @property
    def is_alternative(self) -> BoolArray:
        """True for the samples that have one of several classes, whose memberships are only estimates."""
        labels = self.evidence.uncertain_labels
        if labels is None:
            return np.zeros(len(self), dtype=bool)
        return self.is_uncertain & labels.is_alternative[labels.find_indices(self.cells)]

    def select_observed_indices(self, indices: IntArray) -> IntArray:
        """Return the `indices` of samples without alternatives, which can test a fit, or all if there are none."""
        is_observed = ~self.is_alternative[indices]
        return indices[is_observed] if is_observed.any() else indices

    def resolve_alternatives(self, probabilities: FloatArray) -> Self:
        """Weight the alternatives by `probabilities`, which have a row for each sample that `is_alternative`."""
        labels = self.evidence.uncertain_labels
        if labels is None:
            return self
        labels = labels.resolve_alternatives(self.cells[self.is_alternative], probabilities)
        samples = replace(self, evidence=replace(self.evidence, uncertain_labels=labels))
        return replace(samples, target=samples.encoded_target.argmax(axis=1))

    def draw_classes(self, rng: np.random.Generator) -> IntArray:
        """Return `target`, with the class of each uncertain sample drawn from its memberships."""
        if self.evidence.uncertain_labels is None:
            return self.target
        memberships, _ = self.factorise_labels()
        cumulative_memberships = memberships[len(self.class_names) :].cumsum(axis=1)
        draws = rng.random((len(cumulative_memberships), 1)) * cumulative_memberships[:, -1:]
        target = self.target.copy()
        target[self.is_uncertain] = (cumulative_memberships > draws).argmax(axis=1)
        return target

    @property
    @override
    def is_limit(self) -> BoolArray:
        return super().is_limit if self.limits is None else ~np.isnan(self.limits[:, 0])

    @property
    def intervals(self) -> FloatArray:
        """The least and the greatest value `(sample_count, 2)` of each sample, which are equal for a measurement."""
        intervals = np.column_stack([self.target, self.target]).astype(float)
        return intervals if self.limits is None else np.where(np.isnan(self.limits), intervals, self.limits)

    @property
    def prediction_bounds(self) -> tuple[float, float]:
        """The least and the greatest value to predict. By default, none is negative unless a sample is."""
        is_non_negative = not self.is_log_transformed and self.target.min() >= 0
        lower, upper = self.bounds or (0 if is_non_negative else -np.inf, np.inf)
        if self.is_log_transformed:
            upper = min(upper, self.target.max() + _MAX_LOG_EXCESS)
        return lower, upper

    def transform_target(self, transform: Callable[[FloatArray], FloatArray]) -> Self:
        """Apply the increasing `transform` to the values, the limits and the bounds."""
        limits = None if self.limits is None else transform(self.limits)
        bounds = None if self.bounds is None else tuple(transform(np.array(self.bounds, dtype=float)))
        return replace(self, target=transform(self.target), limits=limits, bounds=bounds)

    @property
    def has_dependent_prior_map(self) -> bool:
        return self.evidence.prior_map is not None and self.evidence.prior_map.is_dependent

    def remove_prior_map(self) -> Self:
        """Return the samples without their prior map, whose predictor then has the code 0 for "no unit"."""
        if self.evidence.prior_map is None:
            return self
        keep_mask = np.arange(self.features.shape[1]) != self.evidence.prior_map.predictor_index
        return replace(self, features=self.features * keep_mask, evidence=replace(self.evidence, prior_map=None))

    def subsample_rows(self, max_count: int, seed: int) -> Self:
        """Return `max_count` random samples, plus one sample of each class that would otherwise have none."""
        if len(self) <= max_count:
            return self
        permutation = np.random.default_rng(seed).permutation(len(self))
        if self.is_regression:
            return self.select_rows(np.sort(permutation[:max_count]))
        _, first_occurrences = np.unique(self.target[permutation], return_index=True)
        return self.select_rows(np.union1d(permutation[:max_count], permutation[first_occurrences]))

    def remap_classes(self, class_names: tuple[str, ...] | None) -> Self:
        """Return the samples labelled with `class_names`, the last of which replaces every class not among them.

        `class_names` is a classifier's `output_class_names`, so None leaves the samples unchanged.
        """
        if class_names is None:
            return self
        other_index = len(class_names) - 1
        new_indices = [class_names.index(name) if name in class_names else other_index for name in self.class_names]
        return replace(self, class_names=class_names, target=np.array(new_indices)[self.target])

    def contains_cells(self, cells: IntArray) -> BoolArray:
        """Return whether each of `cells` has a sample."""
        strides = (self.predictor_grid.shape[1], 1)
        return np.isin(cells @ strides, self.cells @ strides)
