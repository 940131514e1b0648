"""The fit of a prospectivity model with whole districts held out, and the content of its report."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..io.raster.read import read_raster_overview
from ..models.prospectivity.ensemble import ProspectivityFit, fit_prospectivity
from ..observations.gridding import GriddedObservations
from ..observations.occurrences import BARREN_CLASS, OCCURRENCE_CLASS
from ..report.elements import ReportSection
from ..report.run_summary import format_prospectivity_skill
from ..runs.files import REPORT_FILENAME
from ..runs.metadata import ProspectivityMetadata
from ..runs.writer import RunWriter
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.prospectivity import ProspectivitySettings
from ..validation.districts import Districts, select_district_distance
from .postprocessing.outlines import resolve_min_area
from .postprocessing.prospects import ProspectFinder

_REPORTED_TARGET_COUNT = 10
_MAX_DRIVER_COUNT = 3
_MIN_RELATIVE_GAIN = 0.1  # Of a listed driver, relative to the strongest.


@dataclass(frozen=True)
class ValidatedFit:
    observations: GriddedObservations
    occurrence_indices: IntArray  # (occurrence_count,), into the training set of `observations`.
    districts: Districts
    fit: ProspectivityFit
    distance_percentiles: FloatArray  # (occurrence_count,), held out, by the distance to the nearest occurrence.

    def to_metadata(self) -> ProspectivityMetadata:
        return ProspectivityMetadata(
            has_skill=self.districts.has_skill(self.fit.held_out_percentiles),
            auc=float(self.fit.held_out_percentiles.mean() / 100),
            distance_auc=float(self.distance_percentiles.mean() / 100),
            occurrence_count=len(self.occurrence_indices),
            district_count=len(self.districts),
            district_distance_m=self.districts.distance_m,
        )

    def build_sample_columns(self) -> dict[str, AnyArray]:
        """Return the fields (sample_count,) of the samples layer, which are masked except at the occurrences."""
        occurrence_columns: dict[str, AnyArray] = {
            "district": self.districts.labels + 1,
            "held_out_percentile": self.fit.held_out_percentiles.round(2),
        }
        columns: dict[str, AnyArray] = {}
        for name, values in occurrence_columns.items():
            columns[name] = np.ma.masked_all(len(self.observations.training_set), values.dtype)
            columns[name][self.occurrence_indices] = values
        return columns


def fit_and_validate(
    observations: GriddedObservations, settings: ProspectivitySettings, feedback: Feedback
) -> ValidatedFit:
    """The held-out percentiles are NaN if all occurrences are in one district, since none is then independent."""
    samples = observations.training_set
    occurrence_indices = np.flatnonzero(samples.is_training_sample & (samples.target == OCCURRENCE_CLASS))
    occurrences = samples.select_rows(occurrence_indices)
    barren_sites = samples.select_rows(samples.is_training_sample & (samples.target == BARREN_CLASS))

    distance_m = settings.district_distance
    if distance_m is None:
        distance_m = select_district_distance(occurrences)
    districts = Districts.from_coordinates(occurrences.coordinates_m, distance_m, settings.execution.seed)
    fit = fit_prospectivity(occurrences, districts.weights, districts.folds, barren_sites, settings.execution, feedback)
    reference_coordinates_m = samples.predictor_grid.to_coordinates_m(fit.reference.cells)
    distance_percentiles = districts.compute_distance_percentiles(reference_coordinates_m)
    if len(districts) == 1:
        distance_percentiles = np.full(len(occurrences), np.nan)
        fit = fit._replace(held_out_percentiles=distance_percentiles)
    return ValidatedFit(observations, occurrence_indices, districts, fit, distance_percentiles)


def write_prospectivity_report(run_writer: RunWriter, validated_fit: ValidatedFit, feedback: Feedback) -> None:
    from ..report import maps, prospectivity, samples  # They need matplotlib and Jinja2, which are optional.
    from ..report.page import write_html_report

    observation_set = validated_fit.observations.observation_set
    training_set = validated_fit.observations.training_set
    grid = observation_set.predictors.grid
    raster_paths = run_writer.staged_raster_paths
    fit = validated_fit.fit
    skill = validated_fit.to_metadata()

    finder = ProspectFinder(grid, raster_paths, training_set, skill.district_distance_m)
    prospects = finder.find_prospects(resolve_min_area(None, grid), feedback.create_silent())
    top_columns = {name: values[:_REPORTED_TARGET_COUNT] for name, values in prospects.columns.items()}
    drivers = [_list_drivers(validated_fit, cell) for cell in prospects.peak_cells[:_REPORTED_TARGET_COUNT]]
    target_table = prospectivity.build_target_table(top_columns, drivers, finder.min_percentile, finder.clearance_m)

    images = {name: read_raster_overview(path, maps.MAX_IMAGE_SIZE)[0] for name, path in raster_paths.items()}
    figure_builder = maps.MapFigureBuilder(training_set.select_rows(validated_fit.occurrence_indices), grid.bounds)
    curve = prospectivity.build_prediction_rate_curve(fit.held_out_percentiles, validated_fit.distance_percentiles)
    status_tables = samples.build_status_tables(observation_set.count_statuses(), feedback.warnings, {})
    sections = [
        ReportSection("", [format_prospectivity_skill(skill.to_json())]),
        ReportSection(tr("Maps"), prospectivity.build_map_elements(figure_builder, images, top_columns)),
        ReportSection(tr("Targets"), [target_table]),
        ReportSection(tr("Validation"), [curve] if skill.district_count > 1 else []),
        ReportSection(tr("Samples"), status_tables),
        ReportSection(tr("Method"), prospectivity.build_method_elements(fit.model.member_weights)),
    ]
    title = tr("Prospectivity for {layer}").format(layer=observation_set.observations.layer_names[OCCURRENCE_CLASS])
    write_html_report(run_writer.stage_file(REPORT_FILENAME), title, sections, feedback)


def _list_drivers(validated_fit: ValidatedFit, cell: IntArray) -> list[tuple[str, float]]:
    """Return a description of each input that raises the score of `cell` (2,) most, and its share of the rise."""
    predictors = validated_fit.observations.observation_set.predictors
    reference = validated_fit.fit.reference
    features = predictors.read_cells(cell[np.newaxis])[0]
    descriptions = []
    for band, value, area_values in zip(predictors.bands, features.tolist(), reference.features.T, strict=True):
        if band.is_categorical:
            descriptions.append(f"{band.name} = {dict(band.category_labels).get(value, f'{value:.8g}')}")
        else:
            percentile = 50 * (1 + np.sign(value - area_values).mean())
            message = tr("{name} = {value:.4g} (percentile {percentile:.0f})")
            descriptions.append(message.format(name=band.name, value=value, percentile=percentile))
    descriptions.append(tr("Proximity to known occurrences"))

    gains = validated_fit.fit.model.compute_drivers(cell, features, reference).clip(min=0)
    order = np.argsort(-gains, kind="stable")[:_MAX_DRIVER_COUNT]
    is_driver = gains > _MIN_RELATIVE_GAIN * gains.max()
    return [(descriptions[index], gains[index] / gains.sum()) for index in order if is_driver[index]]
