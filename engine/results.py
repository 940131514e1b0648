"""The return value of each task. Importing this module needs only the standard library."""

from dataclasses import Field, dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .file_results import Polygons as Polygons
from .file_results import Written as Written
from .file_results import declare_output
from .runs.files import (
    CHANGE_RASTER_FILENAME,
    CLASSES_FILENAME,
    METADATA_FILENAME,
    REPORT_FILENAME,
    REVISIONS_FILENAME,
    make_corrupt_run_error,
)
from .runtime.feedback import Feedback
from .runtime.messages import tr
from .runtime.requirements import translate_errors
from .settings.options import OptionType

if TYPE_CHECKING:
    from .core.arrays import AnyArray
    from .live.session import LiveMap
    from .runs.directory import RunDirectory

_OPTIONAL_FILENAMES = {"report": REPORT_FILENAME, "change": CHANGE_RASTER_FILENAME, "revisions": REVISIONS_FILENAME}
_APPLICABILITY_LABEL = tr("Area of applicability")


def get_output_fields(result_class: type) -> list[Field]:
    """Return the fields of `result_class` that are Processing outputs, each with `kind` and `label` as metadata."""
    return [result_field for result_field in fields(result_class) if result_field.metadata]


@dataclass(frozen=True, kw_only=True)
class RunResult(Written):
    """A run directory. The path of a file that the run did not write is None.

    Attributes
    ----------
    record : dict
        The content of ``run.json``.
    estimated_accuracy : float or None
        The estimated accuracy of a class map. None unless the estimate applies to the whole map.
    samples : Path
        A GeoPackage with the status of each sample and of each feature of other evidence.
    report : Path or None
        The HTML report.
    """

    record: dict[str, Any] = field(repr=False)
    estimated_accuracy: float | None = None
    samples: Path = declare_output(OptionType.VECTOR, tr("Samples"))
    report: Path | None = declare_output(OptionType.FILE, tr("Report"))

    @property
    def warnings(self) -> list[str]:
        """The warnings that the run gave."""
        return list(self.record.get("warnings", ()))

    @translate_errors()
    def read(self, name: str) -> "AnyArray":
        """Read one of the run's rasters into memory, in its true units.

        Parameters
        ----------
        name : str
            The attribute that holds the raster's path, such as ``"prediction"``, ``"probabilities"`` or ``"mean"``.

        Returns
        -------
        numpy.ndarray
            Rasters of codes are unsigned integers with 0 at NoData. Class code ``k`` is ``class_names[k - 1]``.

            - ``prediction``, ``runner_up``: class codes, (row_count, column_count).
            - ``realisations``: class codes, (realisation_count, row_count, column_count). Those of values are floats.
            - ``change``: the new class code where an update changed the class, and 0 elsewhere.
            - ``applicability``: 1 inside the area of applicability and 2 outside it.
            - ``untested``: 1 where the accuracy estimate does not apply, and 0 elsewhere.

            The others are float32 with NaN at NoData. Those from 0 to 1 are stored in steps of 0.004.

            - ``probabilities``: from 0 to 1, (class_count, row_count, column_count).
            - ``entropy``: from 0 to 1, (row_count, column_count).
            - ``exceedance``: from 0 to 1, (cutoff_count, row_count, column_count), by ascending cut-off.
            - ``quantiles``: (quantile_count, row_count, column_count), by ascending level.
            - ``mean``, ``standard_deviation``, ``score``, ``prospectivity``, ``spread``: (row_count, column_count).

        Raises
        ------
        UserError
            If the run has no raster `name`, or if the file is missing or has changed since the run wrote it.

        Examples
        --------
        >>> run = api.open_run("monday")
        >>> confidence = run.read("probabilities").max(axis=0)
        """
        from .runs.directory import RunDirectory
        from .runs.maps import read_run_raster

        return read_run_raster(RunDirectory.from_record(self.out, self.record), name)


@dataclass(frozen=True, kw_only=True)
class _ClassOutputs:
    class_names: tuple[str, ...] = ()
    prediction: Path | None = declare_output(OptionType.RASTER, tr("Prediction"))
    entropy: Path | None = declare_output(OptionType.RASTER, tr("Entropy"))
    probabilities: Path | None = declare_output(OptionType.RASTER, tr("Probabilities"))
    classes: Path | None = declare_output(OptionType.FILE, tr("Classes"))


@dataclass(frozen=True, kw_only=True)
class _ValueOutputs:
    mean: Path | None = declare_output(OptionType.RASTER, tr("Mean"))
    standard_deviation: Path | None = declare_output(OptionType.RASTER, tr("Standard deviation"))
    quantiles: Path | None = declare_output(OptionType.RASTER, tr("Quantiles"))
    exceedance: Path | None = declare_output(OptionType.RASTER, tr("Exceedance probability"))


@dataclass(frozen=True, kw_only=True)
class ClassRun(_ClassOutputs, RunResult):
    """A class map. It also has the attributes of `RunResult`.

    Attributes
    ----------
    class_names : tuple of str
        The class with the code ``k`` is ``class_names[k - 1]``.
    prediction, entropy, probabilities : Path
        The rasters that every class map has. See `read` for their content.
    realisations, runner_up, applicability, untested, score, change : Path or None
        The optional rasters.
    classes : Path
        A CSV file with the code, colour and area of each class.
    revisions : Path or None
        A GeoPackage with the polygons in which the map differs from the old map.
    """

    # These three are required, and they are options of the task, which Processing already lists as outputs.
    prediction: Path = field()
    entropy: Path = field()
    probabilities: Path = field()
    estimated_accuracy: float | None = declare_output(OptionType.NUMBER, tr("Estimated accuracy"))
    realisations: Path | None = declare_output(OptionType.RASTER, tr("Realisations"))
    runner_up: Path | None = declare_output(OptionType.RASTER, tr("Runner-up class"))
    applicability: Path | None = declare_output(OptionType.RASTER, _APPLICABILITY_LABEL)
    untested: Path | None = declare_output(OptionType.RASTER, tr("Extrapolation zone"))
    score: Path | None = declare_output(OptionType.RASTER, tr("Discriminant score"))
    change: Path | None = declare_output(OptionType.RASTER, tr("Change"))
    revisions: Path | None = declare_output(OptionType.VECTOR, tr("Revisions"))

    def live(self, predictors: Any = None, feedback: Feedback | None = None) -> "LiveMap[ClassRun]":
        """Open the map for editing.

        Parameters
        ----------
        predictors : path, RasterSource or list of them, optional
            The run's predictors. Needed only if they have moved.
        feedback : Feedback, optional
            Receives the progress, and can cancel.

        Returns
        -------
        LiveMap

        Raises
        ------
        UserError
            If the run's method does not support editing, or its predictors are missing or have changed.
        """
        from .live.session import LiveMap

        return LiveMap(self.out, predictors, feedback, build_result=partial(build_run_result, ClassRun))


@dataclass(frozen=True, kw_only=True)
class ValueRun(_ValueOutputs, RunResult):
    """A map of values. It also has the attributes of `RunResult`.

    Attributes
    ----------
    mean : Path
        The raster that every map of values has.
    standard_deviation, quantiles, exceedance : Path or None
        The rasters of a method that maps its own uncertainty. See `read` for their content.
    realisations, untested : Path or None
        The optional rasters.
    applicability : Path or None
        Set only if the run was written by `apply`.
    """

    realisations: Path | None = declare_output(OptionType.RASTER, tr("Realisations"))
    untested: Path | None = declare_output(OptionType.RASTER, tr("Extrapolation zone"))
    applicability: Path | None = None


@dataclass(frozen=True, kw_only=True)
class ProspectivityRun(RunResult):
    """A prospectivity map. It also has the attributes of `RunResult`.

    Attributes
    ----------
    prospectivity, spread : Path
        The rasters of each cell's percentile of the area, from 0 to 100, and of its standard error.
    auc : float
        The area under the prediction-rate curve of held-out districts: 0.5 for a random ranking, and 1 at best.
        It is NaN if there is only one district.
    has_skill : bool
        Whether the held-out districts rank significantly higher than random ones would.
    """

    prospectivity: Path = declare_output(OptionType.RASTER, tr("Prospectivity"))
    spread: Path = declare_output(OptionType.RASTER, tr("Standard error"))
    auc: float = declare_output(OptionType.NUMBER, tr("Area under the curve"))
    has_skill: bool


@dataclass(frozen=True, kw_only=True)
class CompositionRun(RunResult):
    """A map of the parts of a whole. It also has the attributes of `RunResult`.

    Attributes
    ----------
    mean, standard_deviation : Path
        Rasters with one band for each part, in the order of the fields.
    quantiles : Path
        P10 of each part, followed by P90 of each part.
    realisations : Path or None
        The parts of the first realisation, followed by those of the second, and so on.
    texture, texture_probability : Path or None
        For a soil texture, the code of the most probable USDA class, and its probability.
    """

    texture: Path | None = declare_output(OptionType.RASTER, tr("USDA texture class"))
    texture_probability: Path | None = declare_output(OptionType.RASTER, tr("Probability of the texture class"))
    mean: Path = declare_output(OptionType.RASTER, tr("Mean"))
    standard_deviation: Path = declare_output(OptionType.RASTER, tr("Standard deviation"))
    quantiles: Path = declare_output(OptionType.RASTER, tr("Quantiles"))
    realisations: Path | None = declare_output(OptionType.RASTER, tr("Realisations"))


@dataclass(frozen=True, kw_only=True)
class Applied(_ValueOutputs, _ClassOutputs, RunResult):
    """A map of another area, with the main attributes of either `ClassRun` or `ValueRun`.

    Attributes
    ----------
    applicability : Path
        A raster that marks the cells whose predictors are unlike those of every sample.
    realisations : Path or None
        Set only with `realisation_bands`.
    """

    realisations: Path | None = declare_output(OptionType.RASTER, tr("Realisations"))
    applicability: Path = declare_output(OptionType.RASTER, _APPLICABILITY_LABEL)


@dataclass(frozen=True, kw_only=True)
class Validation(Written):
    """A comparison of methods.

    Attributes
    ----------
    scores : Path
        A CSV file with one row for each method and baseline.
    samples : Path
        A GeoPackage with each sample's fold and out-of-fold predictions.
    report : Path
        The HTML report.
    best_method : str
        The method with the lowest Brier score or RMSE.
    """

    scores: Path = declare_output(OptionType.FILE, tr("Scores"))
    samples: Path = declare_output(OptionType.VECTOR, tr("Samples"))
    report: Path = declare_output(OptionType.FILE, tr("Report"))
    best_method: str = declare_output(OptionType.TEXT, tr("Best method"))


@dataclass(frozen=True, kw_only=True)
class ClassValidation(Validation):
    """A comparison of classification methods. It also has the attributes of `Validation`.

    Attributes
    ----------
    class_scores : Path
        A CSV file with each method's recall and precision by class.
    confusion : Path
        A CSV file with the non-zero entries of each method's confusion matrix.
    """

    class_scores: Path = declare_output(OptionType.FILE, tr("Scores by class"))
    confusion: Path = declare_output(OptionType.FILE, tr("Confusion matrix"))


@dataclass(frozen=True, kw_only=True)
class ClassedTable(Written):
    """A classified table.

    Attributes
    ----------
    units, units_csv : Path
        The rows with their predicted class and probabilities, as a GeoPackage and as CSV.
    estimated_accuracy : float or None
        The cross-validated accuracy on the rows of known class.
    report : Path
        The HTML report.
    """

    units: Path = declare_output(OptionType.VECTOR, tr("Classed units"))
    units_csv: Path = declare_output(OptionType.FILE, tr("Classed units as CSV"))
    estimated_accuracy: float | None = declare_output(OptionType.NUMBER, tr("Estimated accuracy"))
    report: Path = declare_output(OptionType.FILE, tr("Report"))


@dataclass(frozen=True, kw_only=True)
class Stops(Written):
    """Suggested sampling locations.

    Attributes
    ----------
    route : str or None
        The planned round trip, as ``FILE|layername=route``.
    """

    route: str | None = declare_output(OptionType.VECTOR, tr("Route"))


@dataclass(frozen=True, kw_only=True)
class RealisationSummary(Written):
    """A summary of a run's realisations. Each layer is given as ``FILE|layername=NAME``.

    Attributes
    ----------
    polygons, statistics : str or None
        The polygons, and the table of their P10, P50 and P90. None if only points were given.
    connections : str or None
        A line for each pair of points, with its chance of lying in one body. None if no points were given.
    summary : str
        The main figures as text.
    """

    polygons: str | None
    statistics: str | None = declare_output(OptionType.VECTOR, tr("Statistics"))
    connections: str | None = declare_output(OptionType.VECTOR, tr("Connections"))
    summary: str = declare_output(OptionType.TEXT, tr("Summary"))


@dataclass(frozen=True, kw_only=True)
class Section(Written):
    """A cross-section, the surfaces of contacts, or both. `out` is the section's GeoPackage, or else `surfaces`.

    Attributes
    ----------
    units : str or None
        The polygons of the section, as ``FILE|layername=units``. x is metres along the line, and y is elevation.
    trace : str or None
        The lettered line of section on the map, as ``FILE|layername=trace``.
    picture : Path or None
        The drawing of the section.
    surfaces : Path or None
        A raster with two bands for each contact: its elevation, then its standard deviation, in metres.
    """

    units: str | None = None
    trace: str | None = declare_output(OptionType.VECTOR, tr("Line of section"))
    picture: Path | None = None
    surfaces: Path | None = None


@dataclass(frozen=True, kw_only=True)
class Findings:
    """The result of checking the inputs.

    Attributes
    ----------
    grid : dict
        ``rows``, ``columns``, and ``cell``: the height and width of a cell in metres.
    names : list of dict
        The rows of a class table, each with the ``count`` and the ``features`` of its observations.
    problems : list of dict
        Each ``status`` that needs attention, with its ``label``, ``warning``, ``count`` and ``features``.
    warnings : list of str
        The warnings that a run would give about its inputs.
    error : str
        The error with which a run would stop, or an empty string.
    """

    grid: dict[str, Any]
    names: list[dict[str, Any]]
    problems: list[dict[str, Any]]
    warnings: list[str]
    error: str


def build_run_result[Result: RunResult](result_class: type[Result], run_directory: "RunDirectory") -> Result:
    """Build a `result_class` with the paths in `run_directory`. Raise `UserError` if a required file is missing."""
    metadata = run_directory.metadata
    values: dict[str, Any] = {name: run_directory.get_raster_path(name) for name in metadata.raster_paths}
    for name, filename in _OPTIONAL_FILENAMES.items():
        if filename in metadata.filenames:
            values[name] = run_directory.path / filename
    values["samples"] = run_directory.samples_path
    if metadata.is_classification:
        values["class_names"] = run_directory.legend.names
        values["classes"] = run_directory.path / CLASSES_FILENAME
        values["estimated_accuracy"] = metadata.estimated_accuracy
    if metadata.prospectivity:
        values["auc"] = metadata.prospectivity.auc
        values["has_skill"] = metadata.prospectivity.has_skill
    try:
        return result_class(out=run_directory.path, record=run_directory.record, **values)
    except TypeError as error:  # A required raster is not listed, or an unknown one is.
        raise make_corrupt_run_error(run_directory.path / METADATA_FILENAME) from error
