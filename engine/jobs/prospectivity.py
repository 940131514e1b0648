"""The task `prospectivity`: rank the area by its likeness to known occurrences."""

from functools import partial

import numpy as np

from ..core.arrays import AnyArray, FloatArray
from ..core.windows import Window
from ..io.raster.write import create_percentile_raster, create_spread_raster
from ..models.prospectivity.ensemble import MEMBER_NAMES, ProspectivityModel
from ..observations.occurrences import load_occurrences
from ..observations.status_layers import write_sample_layers
from ..predictors.stack import list_predictor_paths
from ..report.run_summary import format_prospectivity_skill
from ..results import ProspectivityRun, build_run_result
from ..runs.directory import open_run_directory
from ..runs.files import PROSPECTIVITY_RASTER_NAMES, SAMPLES_FILENAME
from ..runs.samples import write_sample_table
from ..runs.writer import build_run_metadata
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.prospectivity import ProspectivitySettings
from ..settings.sources import get_layer_paths
from ..workflow.mapping import TileTask, write_tiles
from ..workflow.prospectivity import fit_and_validate, write_prospectivity_report
from ..workflow.run_output import open_map_run


def run(settings: ProspectivitySettings, feedback: Feedback) -> ProspectivityRun:
    input_paths = [
        *list_predictor_paths(settings.rasters),
        *get_layer_paths(settings.occurrences, settings.barren_sites),
    ]
    with open_map_run(settings, dict.fromkeys(PROSPECTIVITY_RASTER_NAMES), input_paths, feedback) as run_writer:
        feedback.start_stage(tr("Reading the inputs"), 0.05)
        observations = load_occurrences(settings, feedback)
        predictors = observations.observation_set.predictors

        feedback.start_stage(tr("Fitting the model"), 0.3)
        validated_fit = fit_and_validate(observations, settings, feedback)
        model = validated_fit.fit.model
        skill = validated_fit.to_metadata()
        log = feedback.info if skill.has_skill else feedback.warn
        log(format_prospectivity_skill(skill.to_json()))

        feedback.start_stage(tr("Mapping"), 0.9)
        raster_paths = run_writer.staged_raster_paths
        rasters = {
            "prospectivity": create_percentile_raster(raster_paths["prospectivity"], predictors.grid),
            "spread": create_spread_raster(raster_paths["spread"], predictors.grid),
        }
        task = TileTask(partial(_compute_tile, model), predictors)
        write_tiles(task, rasters, settings.map_options.scheduler, settings.execution.threads, feedback)

        feedback.start_stage(tr("Writing the results"), 1)
        samples_path = run_writer.stage_file(SAMPLES_FILENAME)
        write_sample_layers(samples_path, observations, validated_fit.build_sample_columns(), feedback)
        write_sample_table(samples_path, observations.training_set, feedback)
        if settings.map_options.report:
            write_prospectivity_report(run_writer, validated_fit, feedback)
        metadata = build_run_metadata(
            "prospectivity",
            settings,
            predictors,
            run_writer.raster_paths,
            run_writer.directory,
            estimated_accuracy=None,
            sample_status_counts=observations.observation_set.count_statuses(),
            selected_parameters={"member_weights": dict(zip(MEMBER_NAMES, model.member_weights.tolist(), strict=True))},
            prospectivity=skill,
            warnings=feedback.warnings,
        )
        run_writer.write_metadata(metadata)
    return build_run_result(ProspectivityRun, open_run_directory(settings.out, allow_prospectivity=True))


def _compute_tile(model: ProspectivityModel, features: FloatArray, window: Window) -> dict[str, AnyArray]:
    valid_mask = np.isfinite(features[0])
    layers = np.full((len(PROSPECTIVITY_RASTER_NAMES), *window.shape), np.nan, np.float32)
    if valid_mask.any():
        cells = np.argwhere(valid_mask) + window.origin
        layers[:, valid_mask] = model.predict_percentiles(cells, features[:, valid_mask].T)
    return dict(zip(PROSPECTIVITY_RASTER_NAMES, layers, strict=True))
