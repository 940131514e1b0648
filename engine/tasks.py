"""The registry of tasks. Each is one function of the API, one command and one Processing algorithm."""

import importlib
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from .results import (
    Applied,
    ClassedTable,
    ClassRun,
    ClassValidation,
    CompositionRun,
    Findings,
    Polygons,
    ProspectivityRun,
    RealisationSummary,
    Section,
    Stops,
    Validation,
    ValueRun,
    Written,
)
from .runtime.errors import UserError
from .runtime.feedback import Feedback
from .runtime.messages import tr
from .runtime.requirements import describe_missing_blas, translate_errors
from .settings.apply import ApplySettings
from .settings.classify_table import ClassifyTableSettings
from .settings.composition import PredictCompositionSettings
from .settings.conversion import validate_options
from .settings.drilling import DrillHolesSettings
from .settings.options import Settings
from .settings.postprocessing import DisagreementSettings, NextStopsSettings, PolygonsSettings, SummariseSettings
from .settings.predict import CheckSettings, PredictSettings, PredictValuesSettings
from .settings.prospectivity import ProspectivitySettings
from .settings.rasters import DeriveSettings
from .settings.section import SectionSettings
from .settings.validate import ValidateSettings, ValidateValuesSettings


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str  # The command's name.
    label: str
    help: str
    settings_class: type[Settings]
    result_class: type = Written
    # The module with the function `run(settings, feedback)`. Importing it loads NumPy and GDAL, so that is deferred.
    job_module: str
    earlier_run_option: str = ""  # The option that names the run from which omitted options are inherited.

    def run(self, options: Mapping[str, Any], feedback: Feedback) -> Any:
        """Validate `options`, the values that the user set by option name, and run the job."""
        with translate_errors(), ExitStack() as temporary_files:
            # Once the settings are built, an omitted option cannot be told from one that was set to its default.
            if options.get(self.earlier_run_option) is not None:
                from .workflow.inheritance import inherit_options

                inheritance = inherit_options(self.settings_class, self.earlier_run_option, options, feedback)
                values = temporary_files.enter_context(inheritance)
            else:
                values = validate_options(self.settings_class.get_options(), options)
                if values.get("drop"):
                    raise UserError(tr("“Drop” needs a “Previous run”. Choose one, or leave the option unset."))
            job = importlib.import_module(self.job_module, __package__)
            if blas_warning := describe_missing_blas():
                feedback.warn(blas_warning)
            return job.run(self.settings_class.from_flat_dict(values), feedback)


PREDICT = Task(
    name="predict",
    label=tr("Predict a class map"),
    help=tr(
        "Maps classes from predictor rasters and field observations. The default method honours every observation, "
        "chooses its own settings and estimates its accuracy on samples that it held out."
    ),
    settings_class=PredictSettings,
    result_class=ClassRun,
    job_module=".jobs.predict",
    earlier_run_option="previous",
)
CHECK = Task(
    name="check",
    label=tr("Check the inputs"),
    help=tr("Reads the predictors and samples as a run would, and lists the grid, the classes and any problems."),
    settings_class=CheckSettings,
    result_class=Findings,
    job_module=".jobs.check",
)
VALIDATE = Task(
    name="validate",
    label=tr("Compare methods"),
    help=tr(
        "Scores any set of methods on the same held-out samples, beside what guessing the commonest class and "
        "copying the nearest sample would score. Every method is fitted afresh in each fold."
    ),
    settings_class=ValidateSettings,
    result_class=ClassValidation,
    job_module=".jobs.validate",
)
PREDICT_VALUES = Task(
    name="predict-values",
    label=tr("Predict a map of values"),
    help=tr(
        "Maps a measurement, such as a grade or a thickness, from predictor rasters and samples. The default method "
        "reproduces every sample, and maps its own uncertainty as a standard deviation and quantiles."
    ),
    settings_class=PredictValuesSettings,
    result_class=ValueRun,
    job_module=".jobs.predict_values",
    earlier_run_option="previous",
)
VALIDATE_VALUES = Task(
    name="validate-values",
    label=tr("Compare methods for values"),
    help=tr(
        "Scores methods for a measurement on the same held-out samples: RMSE, R² and the coverage of their intervals."
    ),
    settings_class=ValidateValuesSettings,
    result_class=Validation,
    job_module=".jobs.validate_values",
)
PROSPECTIVITY = Task(
    name="prospectivity",
    label=tr("Map prospectivity"),
    help=tr(
        "Ranks the area by its likeness to known occurrences, as a percentile. It needs no barren sites, and is tested "
        "on whole districts that it held out. “Draw polygons and contacts” then outlines ranked targets."
    ),
    settings_class=ProspectivitySettings,
    result_class=ProspectivityRun,
    job_module=".jobs.prospectivity",
)
PREDICT_COMPOSITION = Task(
    name="predict-composition",
    label=tr("Predict a composition"),
    help=tr(
        "Maps the parts of a whole, such as sand, silt and clay, so that they are positive, sum to the whole and "
        "honour every sample. For a soil texture it also maps the USDA class."
    ),
    settings_class=PredictCompositionSettings,
    result_class=CompositionRun,
    job_module=".jobs.predict_composition",
)
CLASSIFY_TABLE = Task(
    name="classify-table",
    label=tr("Classify a table"),
    help=tr(
        "Learns from units of known class and their numeric fields, and classes the unknown units. It needs no raster."
    ),
    settings_class=ClassifyTableSettings,
    result_class=ClassedTable,
    job_module=".jobs.classify_table",
)
POLYGONS = Task(
    name="polygons",
    label=tr("Draw polygons and contacts"),
    help=tr(
        "Turns a prediction into smooth unit polygons without gaps or overlaps, and contacts with a confidence. All "
        "hard data still lie in polygons of their class. On a map of values it draws ranked targets."
    ),
    settings_class=PolygonsSettings,
    result_class=Polygons,
    job_module=".jobs.polygons",
)
NEXT_STOPS = Task(
    name="next-stops",
    label=tr("Suggest the next stops"),
    help=tr(
        "Ranks well-spread points where an observation would improve the map most, or settle whether a cut-off is "
        "exceeded. Given a start and a distance, it plans a round trip through them."
    ),
    settings_class=NextStopsSettings,
    result_class=Stops,
    job_module=".jobs.next_stops",
)
DISAGREEMENT = Task(
    name="disagreement",
    label=tr("Compare with the old map"),
    help=tr("Outlines the ground where the prediction confidently differs from an existing map."),
    settings_class=DisagreementSettings,
    job_module=".jobs.disagreement",
)
SUMMARISE = Task(
    name="summarise",
    label=tr("Summarise the realisations"),
    help=tr(
        "Gives P10, P50 and P90 in any polygons: of each unit's area, or of the mean, the total and the area above "
        "cut-offs of a value. For points it gives the probability of lying in one connected body."
    ),
    settings_class=SummariseSettings,
    result_class=RealisationSummary,
    job_module=".jobs.summarise",
)
SECTION = Task(
    name="section",
    label=tr("Draw a cross-section"),
    help=tr(
        "Cuts a section along a line through a map that has a stratigraphic column and heights, with its faults, dips "
        "and holes. It also maps the elevation of contacts, with their standard deviation."
    ),
    settings_class=SectionSettings,
    result_class=Section,
    job_module=".jobs.section",
)
DERIVE = Task(
    name="derive",
    label=tr("Derive predictors"),
    help=tr(
        "Writes slope, curvature and relief from a DEM, gradients and texture from a magnetic or gravity grid, ratios "
        "of bands, and distances to features. The other tasks take the same options, and need no such file."
    ),
    settings_class=DeriveSettings,
    job_module=".jobs.derive",
)
DRILL_HOLES = Task(
    name="drill-holes",
    label=tr("Sample drill holes"),
    help=tr(
        "Turns collars, logs and surveys into samples of bedrock, a unit, a depth or a grade. Each hole gets a status."
    ),
    settings_class=DrillHolesSettings,
    job_module=".jobs.drill_holes",
)
APPLY = Task(
    name="apply",
    label=tr("Map another area"),
    help=tr("Applies an earlier run's model to the predictors of a new area, and honours any samples there."),
    settings_class=ApplySettings,
    result_class=Applied,
    job_module=".jobs.apply",
    earlier_run_option="run",
)

TASKS = {
    task.name: task
    for task in (
        PREDICT,
        CHECK,
        VALIDATE,
        PREDICT_VALUES,
        VALIDATE_VALUES,
        PREDICT_COMPOSITION,
        PROSPECTIVITY,
        CLASSIFY_TABLE,
        POLYGONS,
        NEXT_STOPS,
        DISAGREEMENT,
        SUMMARISE,
        SECTION,
        DERIVE,
        DRILL_HOLES,
        APPLY,
    )
}
