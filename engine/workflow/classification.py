"""The rasters, class table and report sections of a class map."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, override

import numpy as np

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray, scatter_to_grid
from ..core.model import Classifier, TilePrediction
from ..core.samples import Legend, SampleTable
from ..core.windows import Window
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.quantisation import encode_fractions
from ..io.raster.read import read_raster_cells, read_raster_overview
from ..io.raster.write import RasterWriter, create_class_raster
from ..observations.gridding import ObservationIdentifier
from ..report.elements import ReportSection
from ..runs.class_rasters import (
    build_class_size_columns,
    compute_class_sizes,
    create_run_raster,
    summarise_probabilities,
)
from ..runs.directory import write_classes_csv
from ..runs.files import CLASSES_FILENAME
from ..runs.metadata import RunMetadata
from ..runs.writer import RunWriter
from ..runtime.feedback import Feedback
from ..runtime.memory import require_memory
from ..runtime.messages import tr
from ..runtime.threads import resolve_thread_count
from ..settings.predict import PredictSettings
from .assessment import AccuracyAssessment
from .inputs import ModelInputs
from .mapping import OutputWriter, TileTotals
from .realisation_areas import AreaSample

if TYPE_CHECKING:
    from ..validation.applicability import AreaOfApplicability

_DEFAULT_CLASS_COLOUR = "#d9d9d9"  # For a class that the legend lacks, such as "the rest" of a one-class method.
OUTSIDE_APPLICABILITY_CODE = 2
_TILES_IN_MEMORY_PER_THREAD = 3


@dataclass(frozen=True)
class _ClassTileFunction:
    """A `TileFunction` whose statistics are `class_sizes` and `expected_areas`."""

    classifier: Classifier
    class_count: int
    cell_areas_m2: FloatArray  # (row_count,) of the whole grid
    raster_names: tuple[str, ...]
    should_sum_probabilities: bool
    applicability: "AreaOfApplicability | None"

    def __call__(self, features: FloatArray, window: Window) -> dict[str, AnyArray]:
        valid_mask = np.isfinite(features[0])
        prediction = self._predict(features, window, valid_mask)
        layers = self._encode_rasters(prediction, valid_mask)
        if self.applicability:
            layers["applicability"] = compute_applicability_codes(self.applicability, features, valid_mask)
        if self.classifier.extra_raster_names:
            layers |= self._predict_extra_rasters(features, window, valid_mask)
        cell_areas_m2 = self.cell_areas_m2[window.slices[0]]
        layers["class_sizes"] = compute_class_sizes(layers["prediction"], self.class_count, cell_areas_m2)
        if self.should_sum_probabilities:
            layers["expected_areas"] = np.zeros(self.class_count)
            row_sums = prediction.probabilities.sum(axis=2, where=valid_mask)
            layers["expected_areas"][prediction.class_indices] = row_sums @ cell_areas_m2
        return layers

    def _predict(self, features: FloatArray, window: Window, valid_mask: BoolArray) -> TilePrediction:
        include_realisations = "realisations" in self.raster_names
        if valid_mask.any():
            return self.classifier.predict_tile(features, window, include_realisations=include_realisations)

        realisations = None
        if include_realisations:
            realisations = np.zeros((self.classifier.realisation_count, *valid_mask.shape), dtype=np.uint16)
        probabilities = np.zeros((1, *valid_mask.shape), dtype=np.float32)
        return TilePrediction(np.zeros(1, dtype=int), probabilities, realisations)

    def _encode_rasters(self, prediction: TilePrediction, valid_mask: BoolArray) -> dict[str, AnyArray]:
        """Return the stored values of the rasters that follow from `prediction`, with NoData outside `valid_mask`."""
        # The NoData byte has all bits set, so a bitwise OR with this image masks an encoded fraction.
        nodata_bits = encode_fractions(np.where(valid_mask, np.float32(0), np.float32(np.nan)))
        layers = summarise_probabilities(
            prediction.probabilities,
            prediction.class_indices + 1,
            self.class_count,
            self.classifier.column_order,
            predicted_codes=prediction.predicted_codes,
            include_runner_up="runner_up" in self.raster_names,
        )
        for name, layer in layers.items():
            layers[name] = layer | nodata_bits if name == "entropy" else layer * valid_mask
        layers["probabilities"] = np.repeat(nodata_bits[np.newaxis], self.class_count, axis=0)
        layers["probabilities"][prediction.class_indices] |= encode_fractions(prediction.probabilities)
        if prediction.realisations is not None:
            code_dtype = np.min_scalar_type(self.class_count)
            layers["realisations"] = (prediction.realisations.astype(code_dtype) + 1) * valid_mask
        return layers

    def _predict_extra_rasters(
        self, features: FloatArray, window: Window, valid_mask: BoolArray
    ) -> dict[str, AnyArray]:
        raster_names = self.classifier.extra_raster_names
        if valid_mask.any():
            cells = np.argwhere(valid_mask) + window.origin
            values = self.classifier.predict_extra_rasters(features[:, valid_mask].T, cells)
        else:
            values = np.zeros((0, len(raster_names)))
        images = scatter_to_grid(values.T.astype(np.float32), valid_mask, np.nan)
        return dict(zip(raster_names, images, strict=True))


def compute_applicability_codes(
    applicability: "AreaOfApplicability", features: FloatArray, valid_mask: BoolArray
) -> IntArray:
    """Return (1, row_count, column_count): 0 outside `valid_mask`, 1 inside the area of applicability, 2 outside it."""
    if valid_mask.any():
        is_outside = applicability.compute_outside_mask(features[:, valid_mask].T)
    else:
        is_outside = np.zeros(0, dtype=bool)
    return scatter_to_grid(is_outside[np.newaxis] + np.uint8(1), valid_mask)


class ClassificationWriter(OutputWriter):
    model: Classifier

    def __init__(
        self,
        settings: PredictSettings,
        inputs: ModelInputs,
        model: Classifier,
        raster_names: Sequence[str],
        feedback: Feedback,
    ) -> None:
        self.model = model
        self._inputs = inputs
        self._grid = inputs.predictors.map_area.grid
        self._training_set = inputs.training_set.remap_classes(model.output_class_names)
        class_names = self._training_set.class_names
        colours = dict(zip(inputs.legend.names, inputs.legend.colours, strict=True))
        self._legend = Legend(class_names, tuple(colours.get(name, _DEFAULT_CLASS_COLOUR) for name in class_names))

        execution = settings.method_options.execution
        tiles_in_memory = _TILES_IN_MEMORY_PER_THREAD * resolve_thread_count(execution.threads)
        cells_per_tile = min(TILE_SIZE**2, self._grid.cell_count)
        require_memory(tiles_in_memory * self._estimate_bytes_per_cell(raster_names) * cells_per_tile)

        applicability = None
        if "applicability" in raster_names:
            from ..validation.applicability import AreaOfApplicability  # It imports scikit-learn, which is slow.

            applicability = AreaOfApplicability.fit(inputs.training_set, execution.seed, feedback.create_silent())
        self.requires_features = model.requires_features or applicability is not None
        self.compute_tile = _ClassTileFunction(
            classifier=model,
            class_count=len(class_names),
            cell_areas_m2=inputs.predictors.grid.cell_areas_m2,
            raster_names=tuple(raster_names),
            should_sum_probabilities=settings.map_options.report and model.realisation_count > 0,
            applicability=applicability,
        )

    @override
    def create_raster(self, raster_name: str, path: Path) -> AbstractContextManager[RasterWriter]:
        if raster_name == "realisations":
            return create_class_raster(path, self._grid, self._legend, self.model.realisation_count)
        return create_run_raster(raster_name, path, self._grid, self._legend)

    @override
    def check_hard_data(self, raster_paths: Mapping[str, Path], hard_data: SampleTable) -> BoolArray:
        predicted_codes = read_raster_cells(raster_paths["prediction"], hard_data.cells)[:, 0]
        return np.equal(predicted_codes, hard_data.target + 1)

    @override
    def finalise_outputs(self, run_writer: RunWriter, totals: TileTotals, metadata: RunMetadata) -> RunMetadata:
        has_input_classes = self._legend.names == self._inputs.legend.names
        descriptions = self._inputs.evidence_log.class_descriptions if has_input_classes else {}
        size_columns = build_class_size_columns(totals["class_sizes"])
        write_classes_csv(run_writer.stage_file(CLASSES_FILENAME), self._legend, {**size_columns, **descriptions})
        return replace(metadata, class_count=len(self._legend.names))

    @override
    def build_report_sections(
        self, raster_paths: Mapping[str, Path], totals: TileTotals, assessment: AccuracyAssessment
    ) -> list[ReportSection]:
        from ..report import accuracy, areas, maps, samples  # They need matplotlib, which is optional.

        prediction = read_raster_overview(raster_paths["prediction"], maps.MAX_IMAGE_SIZE)[0]
        entropy = read_raster_overview(raster_paths["entropy"], maps.MAX_IMAGE_SIZE)[0]
        if "untested" in raster_paths:
            untested = read_raster_overview(raster_paths["untested"], maps.MAX_IMAGE_SIZE)[0]
        else:
            untested = np.zeros(prediction.shape)
        figure_builder = maps.MapFigureBuilder(self._inputs.crop_to_map(self._training_set), self._grid.bounds)
        map_elements = figure_builder.build_class_maps(prediction, entropy, untested, self._legend, self._grid.crs_name)
        _, class_areas_m2 = totals["class_sizes"]
        realisation_areas_m2: FloatArray = np.zeros((0, len(class_areas_m2)))
        if self.model.realisation_count > 0:
            realisation_areas_m2 = self._estimate_realisation_areas(totals["expected_areas"])
        area_elements = areas.build_class_area_elements(self._legend, class_areas_m2, realisation_areas_m2)

        result = assessment.evaluation_result
        accuracy_elements = []
        label_error_elements = []
        if result:
            accuracy_elements = accuracy.build_accuracy_details(result, self._legend)
            label_error_elements = samples.build_label_error_elements(
                result, self._legend, self._identify_observations, self._inputs.predictors.grid.get_cell_centres
            )
        return [
            ReportSection("", accuracy.build_accuracy_summary(assessment.accuracy_estimate, result)),
            ReportSection(tr("Maps"), map_elements),
            ReportSection(tr("Area of each class"), area_elements),
            ReportSection(tr("Accuracy"), accuracy_elements),
            ReportSection(tr("Likely mislabels"), label_error_elements),
        ]

    def _estimate_realisation_areas(self, expected_areas_m2: FloatArray) -> FloatArray:
        """Return each class's area `(realisation_count, class_count)` in m², around the exact `expected_areas_m2`."""
        total_area_m2 = float(expected_areas_m2.sum())
        cell_areas_m2 = self._inputs.predictors.grid.cell_areas_m2
        sample = AreaSample.from_training_set(self._training_set, cell_areas_m2, total_area_m2)
        realisations = self.model.predict_realisations(sample.features, sample.cells)
        class_count = len(expected_areas_m2)
        areas_m2 = np.array([np.bincount(classes, sample.weights_m2, class_count) for classes in realisations.T])
        return sample.centre_areas(areas_m2, self.model.predict(sample.features, sample.cells), expected_areas_m2)

    def _estimate_bytes_per_cell(self, raster_names: Sequence[str]) -> float:
        class_count = len(self._legend.names)
        feature_bytes = 4 * len(self._inputs.predictors.names)
        probability_bytes = 16 * class_count
        bytes_per_realisation = class_count / 8  # One bit per class.
        if "realisations" in raster_names:
            bytes_per_realisation += 4
        return feature_bytes + probability_bytes + bytes_per_realisation * self.model.realisation_count

    def _identify_observations(self, evaluation_indices: IntArray) -> list[ObservationIdentifier]:
        """Return the observation behind each of `evaluation_indices`, which index the evaluation samples."""
        gridded_observations = self._inputs.gridded_observations
        sample_indices = np.flatnonzero(gridded_observations.training_set.is_evaluable)[evaluation_indices]
        return gridded_observations.identify_observations(sample_indices)
