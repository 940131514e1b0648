"""The job `summarise`: percentiles inside polygons, and connections between points, from a run's realisations."""

from collections.abc import Iterator
from itertools import islice

from ..report.run_summary import get_target_name
from ..results import RealisationSummary
from ..runs.directory import RunDirectory, open_run_directory
from ..runs.maps import is_regression_run, reject_inapplicable_options
from ..runs.realisations import open_realisations
from ..runs.transaction import open_layer_transaction, validate_output_suffix
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.postprocessing import SummariseSettings
from ..workflow.postprocessing.connections import CONNECTION_LAYER, read_named_points, write_connections
from ..workflow.postprocessing.polygon_summary import (
    POLYGON_LAYER,
    STATISTICS_LAYER,
    read_named_polygons,
    write_polygon_summary,
)

# All three are replaced together, so that a file never mixes the results of two jobs.
_OUTPUT_LAYERS = {
    POLYGON_LAYER: ("polygon_id", "mapped_share"),
    STATISTICS_LAYER: ("polygon_id", "p50"),
    CONNECTION_LAYER: ("chance", "match_chance"),
}
_MAX_LINE_COUNT = 30  # In the text of the polygons, and in that of the points.


def run(settings: SummariseSettings, feedback: Feedback) -> RealisationSummary:
    validate_output_suffix(settings.out, ".gpkg")
    run_directory = open_run_directory(settings.run)
    reject_inapplicable_options(run_directory, settings, classification_options=[], regression_options=["cutoffs"])
    _require_named_layers(settings)
    stack = open_realisations(run_directory)
    cutoffs = _resolve_cutoffs(run_directory, settings)

    sources = [settings.polygons, settings.points]
    with open_layer_transaction(
        settings.out, _OUTPUT_LAYERS, run_directory.file_paths, sources, settings.overwrite
    ) as path:
        points = read_named_points(settings.points, settings, stack, feedback) if settings.points else None
        has_polygons = settings.polygons is not None or points is None
        lines = []
        if has_polygons:
            polygons = read_named_polygons(settings, stack.grid, feedback)
            value_name = get_target_name(run_directory.metadata.to_json())
            feedback.start_stage(tr("Summarising the realisations"), 0.5 if points else 1)
            lines.append(tr("P50 (P10 to P90) of {count} realisations.").format(count=stack.realisation_count))
            lines += _truncate_lines(write_polygon_summary(path, stack, polygons, cutoffs, value_name, feedback))
        if points:
            feedback.start_stage(tr("Connecting the points"), 1)
            lines.append(tr("Probabilities from {count} realisations.").format(count=stack.realisation_count))
            lines += _truncate_lines(write_connections(path, stack, points, cutoffs, feedback))

    for line in lines:
        feedback.info(line)
    return RealisationSummary(
        out=settings.out,
        polygons=f"{settings.out}|layername={POLYGON_LAYER}" if has_polygons else None,
        statistics=f"{settings.out}|layername={STATISTICS_LAYER}" if has_polygons else None,
        connections=f"{settings.out}|layername={CONNECTION_LAYER}" if points else None,
        summary="\n".join(lines),
    )


def _require_named_layers(settings: SummariseSettings) -> None:
    """Raise `UserError` if a field option is set without its layer."""
    options = settings.get_options()
    values = settings.to_flat_dict()
    for name, option in options.items():
        if option.parent and values[name] and values[option.parent] is None:
            message = tr("“{option}” needs “{layer}”. Give that layer, or leave the field unset.")
            raise UserError(message.format(option=option.label, layer=options[option.parent].label))


def _resolve_cutoffs(run_directory: RunDirectory, settings: SummariseSettings) -> list[float]:
    """Return the ascending `settings.cutoffs`, or else the run's. Raise `UserError` if the points need one."""
    run_cutoffs = [float(entry.cutoff) for entry in run_directory.metadata.exceedance or ()]
    cutoffs = sorted(set(settings.cutoffs or run_cutoffs))
    if settings.points and is_regression_run(run_directory) and not cutoffs:
        raise UserError(tr("On a map of values, a body is the ground above a cut-off. Set “Cut-offs”."))
    return cutoffs


def _truncate_lines(lines: Iterator[str]) -> list[str]:
    first_lines = list(islice(lines, _MAX_LINE_COUNT))
    if next(lines, None) is not None:
        first_lines.append(tr("The rest is in the attribute table."))
    return first_lines
