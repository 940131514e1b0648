"""The job `polygons`: convert a class map to units and contacts, or any other map to targets."""

from ..results import Polygons
from ..runs.directory import open_run_directory
from ..runs.maps import is_regression_run, reject_inapplicable_options
from ..runs.transaction import validate_output_suffix
from ..runtime.feedback import Feedback
from ..settings.postprocessing import PolygonsSettings
from ..workflow.postprocessing.geological_map import write_geological_map
from ..workflow.postprocessing.prospects import write_prospect_polygons
from ..workflow.postprocessing.targets import write_target_polygons


def run(settings: PolygonsSettings, feedback: Feedback) -> Polygons:
    validate_output_suffix(settings.out, ".gpkg")
    run_directory = open_run_directory(settings.run, allow_prospectivity=True)
    reject_inapplicable_options(
        run_directory,
        settings,
        classification_options=["contact_tolerance"],
        regression_options=["cutoff", "min_chance"],
        prospectivity_options=["min_percentile"],
    )
    if skill := run_directory.metadata.prospectivity:
        return write_prospect_polygons(run_directory, skill, settings, feedback)
    if is_regression_run(run_directory):
        return write_target_polygons(run_directory, settings, feedback)
    return write_geological_map(run_directory, settings, feedback)
