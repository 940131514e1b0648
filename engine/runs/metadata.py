"""The schema of `run.json`, `validation.json` and `units.json`, and their reading and writing."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from ..core.storage import StorageKey
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..runtime.redaction import redact_values
from .files import METADATA_FILENAME, make_corrupt_run_error
from .json_records import ABSENT, OTHER_KEYS, Absent, JsonRecord

RUN_FORMAT_VERSION = 3
CLASSIFICATION_TASK_NAME = "predict"
_UNREDACTED_KEYS = ("rasters", "files")  # The run's own files could not be found again under redacted names.


@dataclass(frozen=True, kw_only=True)
class PredictorMetadata(JsonRecord):
    name: Annotated[str, StorageKey("name")]
    path: Annotated[str, StorageKey("path")]
    band_number: Annotated[int, StorageKey("band")]
    is_categorical: Annotated[bool, StorageKey("categorical")]
    category_labels: Annotated[dict[str, str] | None, StorageKey("categories")] = None
    unit: Annotated[str | None, StorageKey("unit")] = None  # As the file states it, or "". None before format 3.
    # The cell size on which a measure of a surface was computed. None for other predictors, and before format 3.
    analysis_cell_size_m: Annotated[float | None, StorageKey("cell_size")] = None
    # True if samples showed that the band's 0, 255 or 999 is no fill. Otherwise None.
    has_measured_flat_values: Annotated[bool | None, StorageKey("flat_values_measured")] = None


@dataclass(frozen=True, kw_only=True)
class InputsMetadata(JsonRecord):
    predictors: Annotated[list[PredictorMetadata], StorageKey("predictors")]
    fingerprint: Annotated[str, StorageKey("fingerprint")]


@dataclass(frozen=True, kw_only=True)
class GridMetadata(JsonRecord):
    transform: Annotated[list[float], StorageKey("transform")]
    shape: Annotated[list[int], StorageKey("shape")]
    crs: Annotated[str, StorageKey("crs")]


@dataclass(frozen=True, kw_only=True)
class DomainRestrictionMetadata(JsonRecord):
    """A class that occurs only on some categories of one predictor."""

    class_code: Annotated[int, StorageKey("code")]
    predictor_index: Annotated[int, StorageKey("predictor")]
    category_codes: Annotated[list[float], StorageKey("on")]


@dataclass(frozen=True, kw_only=True)
class EvidenceMetadata(JsonRecord):
    status_counts: Annotated[dict[str, dict[str, int]], OTHER_KEYS] = field(default_factory=dict)  # By layer name.
    conflict_cell_count: Annotated[int, StorageKey("conflicts")] = 0
    fingerprints: Annotated[dict[str, str], StorageKey("fingerprints")] = field(default_factory=dict)
    domain_restrictions: Annotated[list[DomainRestrictionMetadata] | None, StorageKey("only_on")] = None


@dataclass(frozen=True, kw_only=True)
class ClassificationScoresMetadata(JsonRecord):
    """Cross-validation scores of a class map. Format 1 has no worst class."""

    has_skill: Annotated[bool | None, StorageKey("has_skill")] = None  # None before format 3.
    estimated_accuracy_error: Annotated[float, StorageKey("estimated_accuracy_error")]
    accuracy: Annotated[float, StorageKey("accuracy")]
    brier_score: Annotated[float, StorageKey("brier")]
    nearest_sample_accuracy: Annotated[float, StorageKey("nearest_sample_accuracy")]
    commonest_class_accuracy: Annotated[float, StorageKey("commonest_class_accuracy")]
    prior_map_accuracy: Annotated[float | None, StorageKey("old_map_accuracy")] = None
    is_prior_map_dependent: Annotated[bool | None, StorageKey("old_map_dependent")] = None  # True, or else absent.
    worst_recall: Annotated[float | None, StorageKey("worst_recall")] = None
    median_held_out_distance_m: Annotated[float, StorageKey("median_distance")]
    median_map_distance_m: Annotated[float, StorageKey("median_distance_on_map")]
    worst_class_name: Annotated[str | None, StorageKey("worst_class")] = None
    undersampled_class_names: Annotated[list[str], StorageKey("classes_too_small")]


@dataclass(frozen=True, kw_only=True)
class RegressionScoresMetadata(JsonRecord):
    """Cross-validation scores of a map of values, on the modelled scale."""

    has_skill: Annotated[bool | None, StorageKey("has_skill")] = None  # None before format 3.
    rmse: Annotated[float, StorageKey("rmse")]
    r2: Annotated[float, StorageKey("r2")]
    coverage: Annotated[float | None, StorageKey("coverage")]  # None if the method has no prediction interval.
    baseline_rmse: Annotated[float, StorageKey("mean_value_rmse")]
    is_log_transformed: Annotated[bool, StorageKey("logarithms")]


@dataclass(frozen=True, kw_only=True)
class ValidatedRegionMetadata(JsonRecord):
    """The part of the map within `max_distance_m` of a sample, if the accuracy estimate applies only to that part."""

    accuracy: Annotated[float | None, StorageKey("accuracy")]  # None for a map of values.
    area_fraction: Annotated[float, StorageKey("share")]
    max_distance_m: Annotated[float, StorageKey("distance")]


@dataclass(frozen=True, kw_only=True)
class AccuracyMetadata(JsonRecord):
    estimated_accuracy: Annotated[float | None, StorageKey("estimated_accuracy")]  # Of the whole class map.
    scores: Annotated[ClassificationScoresMetadata | RegressionScoresMetadata | None, StorageKey("held_out")] = None
    validated_region: Annotated[ValidatedRegionMetadata | None, StorageKey("vouched")] = None


@dataclass(frozen=True, kw_only=True)
class ExceedanceMetadata(JsonRecord):
    """The area above one cut-off: where exceedance is probable, and its mean and percentiles over the realisations."""

    cutoff: Annotated[float, StorageKey("cutoff")]
    probable_area_m2: Annotated[float, StorageKey("probable_m2")]
    expected_area_m2: Annotated[float, StorageKey("expected_m2")]
    p10_area_m2: Annotated[float, StorageKey("p10_m2")]
    p50_area_m2: Annotated[float, StorageKey("p50_m2")]
    p90_area_m2: Annotated[float, StorageKey("p90_m2")]


@dataclass(frozen=True, kw_only=True)
class RevisionsMetadata(JsonRecord):
    """The differences between the prediction and the prior map."""

    changed_fraction: Annotated[float, StorageKey("redrawn_share")]
    changed_area_m2: Annotated[float, StorageKey("redrawn_area_m2")]
    polygon_count: Annotated[int, StorageKey("polygons")]
    substitute_classes: Annotated[dict[str, str], StorageKey("compared_as")]  # By prior unit that the legend lacks.


@dataclass(frozen=True, kw_only=True)
class BlindTestMetadata(JsonRecord):
    """Scores of the previous run's map on the new samples. They are None if `sample_count` is 0."""

    sample_count: Annotated[int, StorageKey("samples")]
    correct_count: Annotated[int | None, StorageKey("right")] = None
    accuracy: Annotated[float | None, StorageKey("accuracy")] = None
    accuracy_interval: Annotated[list[float] | None, StorageKey("interval")] = None
    brier_score: Annotated[float | None, StorageKey("brier")] = None


@dataclass(frozen=True, kw_only=True)
class UpdateMetadata(JsonRecord):
    is_full_fit: Annotated[bool, StorageKey("full_fit")]
    blind_test: Annotated[BlindTestMetadata, StorageKey("blind_test")]
    changed_cell_count: Annotated[int, StorageKey("changed_cells")]
    changed_fraction: Annotated[float, StorageKey("changed_share")]
    changed_area_m2: Annotated[float, StorageKey("changed_area_m2")]
    # The flat indices, on the model's grid, of the samples that locked ground withheld. They have had their blind test.
    withheld_indices: Annotated[list[int] | None, StorageKey("withheld_cells")] = None


@dataclass(frozen=True, kw_only=True)
class TransferMetadata(JsonRecord):
    outside_fraction: Annotated[float, StorageKey("unlike")]  # Of the map, outside the area of applicability.


@dataclass(frozen=True, kw_only=True)
class EditsMetadata(JsonRecord):
    layer_names: Annotated[list[str], StorageKey("layers")]  # The layers of samples.gpkg that hold the edits.
    unedited_fingerprints: Annotated[dict[str, str], StorageKey("unrevised")]  # By raster name.
    default_radius_m: Annotated[float | None, StorageKey("radius")] = None  # None in format 2.
    is_from_format_2: Annotated[bool, StorageKey("from_format_2")] = False  # The unedited rasters are a 2.0.0 run's.
    # The strokes that the unedited rasters already contain, because release 2.0.0 applied them.
    merged_ids: Annotated[list[str], StorageKey("merged")] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ProspectivityMetadata(JsonRecord):
    """The skill of a prospectivity map on held-out districts."""

    has_skill: Annotated[bool, StorageKey("has_skill")]
    auc: Annotated[float, StorageKey("auc")]  # The area under the prediction-rate curve.
    distance_auc: Annotated[float, StorageKey("distance_auc")]  # That of the distance to the nearest occurrence.
    occurrence_count: Annotated[int, StorageKey("occurrences")]  # Cells with a training occurrence.
    district_count: Annotated[int, StorageKey("districts")]
    district_distance_m: Annotated[float, StorageKey("district_distance")]


@dataclass(frozen=True, kw_only=True)
class PartScoresMetadata(JsonRecord):
    """The scores of one part of a composition on held-out samples."""

    part_name: Annotated[str, StorageKey("part")]
    has_skill: Annotated[bool, StorageKey("has_skill")]
    rmse: Annotated[float, StorageKey("rmse")]
    coverage: Annotated[float | None, StorageKey("coverage")]  # Of the 80% interval.


@dataclass(frozen=True, kw_only=True)
class CompositionMetadata(JsonRecord):
    total: Annotated[float, StorageKey("total")]
    scores: Annotated[list[PartScoresMetadata], StorageKey("held_out")]  # Empty if the samples form no folds.


@dataclass(frozen=True, kw_only=True)
class JobMetadata(JsonRecord):
    """The inputs, settings and software versions of a job that reads predictors."""

    format_version: Annotated[int, StorageKey("format")]
    task_name: Annotated[str, StorageKey("task")]
    inputs: Annotated[InputsMetadata, StorageKey("inputs")]
    settings: Annotated[dict[str, Any], StorageKey("settings")]  # By option name.
    grid: Annotated[GridMetadata, StorageKey("grid")]
    raster_paths: Annotated[dict[str, str], StorageKey("rasters")]  # Relative to the run directory, if inside it.
    versions: Annotated[dict[str, str], StorageKey("versions")]


@dataclass(frozen=True, kw_only=True)
class RunMetadata(AccuracyMetadata, JobMetadata):
    """The content of `run.json`. A field is None if it does not apply to the run."""

    # Relative paths in `settings` start here. Empty before format 3.
    working_directory: Annotated[str, StorageKey("working_directory")] = ""
    # The grid of the stored model as (row, column, row_count, column_count) of `grid`, if samples lie beyond the map.
    model_window: Annotated[list[int] | None, StorageKey("model_window")] = None
    # The name of the mapped quantity, if the class or value field is only a copy of the field that has that name.
    quantity_name: Annotated[str | None, StorageKey("quantity")] = None
    class_count: Annotated[int | None, StorageKey("class_count")] = None
    class_breaks: Annotated[list[float] | None, StorageKey("class_breaks")] = None  # If a numeric field was cut.
    exceedance: Annotated[list[ExceedanceMetadata] | None, StorageKey("exceedance")] = None
    sample_status_counts: Annotated[dict[str, int] | None, StorageKey("samples")] = None
    selected_parameters: Annotated[dict[str, Any], StorageKey("choice")] = field(default_factory=dict)
    evidence: Annotated[EvidenceMetadata, StorageKey("evidence")] = field(default_factory=EvidenceMetadata)
    warnings: Annotated[list[str], StorageKey("warnings")] = field(default_factory=list)
    revisions: Annotated[RevisionsMetadata | None, StorageKey("revisions")] = None
    model_checksum: Annotated[str | None, StorageKey("model")] = None
    update: Annotated[UpdateMetadata | None, StorageKey("update")] = None
    prospectivity: Annotated[ProspectivityMetadata | None, StorageKey("prospectivity")] = None
    composition: Annotated[CompositionMetadata | None, StorageKey("composition")] = None
    transfer: Annotated[TransferMetadata | None, StorageKey("applied")] = None
    # Cells further than this from a sample are marked as untested. None if no cell is; absent from a transferred run.
    validated_distance_m: Annotated[float | Absent | None, StorageKey("untested_beyond")] = ABSENT
    filenames: Annotated[list[str], StorageKey("files")] = field(default_factory=list)
    raster_fingerprints: Annotated[dict[str, str], StorageKey("fingerprints")] = field(default_factory=dict)
    edits: Annotated[EditsMetadata | None, StorageKey("revised")] = None
    unknown_entries: Annotated[dict[str, Any], OTHER_KEYS] = field(default_factory=dict)  # An edited copy keeps them.

    @property
    def is_classification(self) -> bool:
        return self.task_name == CLASSIFICATION_TASK_NAME


@dataclass(frozen=True, kw_only=True)
class ComparisonMetadata(JobMetadata):
    """The content of `validation.json`."""

    evidence: Annotated[EvidenceMetadata, StorageKey("evidence")]


@dataclass(frozen=True, kw_only=True)
class TableClassificationMetadata(JsonRecord):
    """The content of `units.json`."""

    format_version: Annotated[int, StorageKey("format")]
    task_name: Annotated[str, StorageKey("task")]
    settings: Annotated[dict[str, Any], StorageKey("settings")]
    selected_parameters: Annotated[dict[str, Any], StorageKey("choice")]
    estimated_accuracy: Annotated[float | None, StorageKey("estimated_accuracy")]


def write_run_metadata(path: Path, metadata: JsonRecord) -> None:
    """Write `metadata` as JSON, with passwords and tokens redacted."""
    record = metadata.to_json()
    redacted_record = {key: value if key in _UNREDACTED_KEYS else redact_values(value) for key, value in record.items()}
    text = json.dumps(redacted_record, indent=2, ensure_ascii=False)
    path.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def read_run_record(directory: Path) -> Any:
    """Return the JSON value in the `run.json` of `directory`, without validating it."""
    path = directory / METADATA_FILENAME
    if not path.is_file():
        message = tr("{folder} is not a run folder: it has no run.json. Choose the folder of a finished run.")
        raise UserError(message.format(folder=directory))
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise make_corrupt_run_error(path) from error


def parse_run_metadata(record: Any, directory: Path) -> RunMetadata:
    """Validate `record`, the content of the `run.json` of `directory`, in any supported format version."""
    path = directory / METADATA_FILENAME
    try:
        format_version = record["format"]
        if format_version > RUN_FORMAT_VERSION:
            raise UserError(tr("{path} comes from a newer Exact Forest. Update the plugin.").format(path=path))
        if format_version < 1:
            raise make_corrupt_run_error(path)
        return RunMetadata.from_json(_migrate_format_1(record) if format_version == 1 else record)
    except (KeyError, TypeError) as error:
        raise make_corrupt_run_error(path) from error


def read_run_metadata(directory: Path) -> RunMetadata:
    return parse_run_metadata(read_run_record(directory), directory)


def _migrate_format_1(record: dict[str, Any]) -> dict[str, Any]:
    """Add the required key that a format 1 map of values lacks. The other keys new in format 2 have defaults."""
    return {"estimated_accuracy": None} | record
