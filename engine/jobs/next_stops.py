"""The job `next-stops`: suggest where to sample next, as ranked stops or a round trip, in a GeoPackage or GPX file."""

from ..results import Stops
from ..runs.directory import open_run_directory
from ..runs.transaction import open_layer_transaction, validate_output_suffix
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.postprocessing import NextStopsSettings
from ..workflow.postprocessing.sampling_objectives import build_sampling_objective
from ..workflow.postprocessing.stop_files import get_stop_output_layers, is_gpx_path, write_stops
from ..workflow.postprocessing.stop_planning import build_search_region, plan_stops


def run(settings: NextStopsSettings, feedback: Feedback) -> Stops:
    validate_output_suffix(settings.out, ".gpkg", ".gpx")
    run_directory = open_run_directory(settings.run)
    objective = build_sampling_objective(run_directory, settings)
    is_gpx = is_gpx_path(settings.out)
    if is_gpx and not run_directory.grid.crs:
        raise UserError(tr("The map has no CRS, so a GPS receiver cannot place the stops. Write a GeoPackage."))
    search_region = build_search_region(settings, run_directory.grid)

    layers = get_stop_output_layers(settings.out, has_route=search_region is not None)
    sources = (settings.access, settings.roads, settings.area)
    with open_layer_transaction(settings.out, layers, run_directory.file_paths, sources, settings.overwrite) as path:
        plan = plan_stops(run_directory, objective, search_region, settings, feedback)
        write_stops(path, run_directory, objective, plan)
        feedback.info(tr("Suggested stops: {count}.").format(count=len(plan.cells)))
    route_source = f"{settings.out}|layername=route" if plan.route and not is_gpx else None
    return Stops(out=settings.out, route=route_source)
