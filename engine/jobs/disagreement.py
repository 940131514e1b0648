"""The job `disagreement`: outline the regions in which a prediction confidently contradicts a prior map."""

from ..results import Written
from ..runs.directory import open_run_directory
from ..runs.maps import open_class_map
from ..runs.transaction import open_layer_transaction, validate_output_suffix
from ..runtime.feedback import Feedback
from ..settings.postprocessing import DisagreementSettings
from ..workflow.postprocessing.disagreement import DISAGREEMENT_LAYERS, write_disagreement


def run(settings: DisagreementSettings, feedback: Feedback) -> Written:
    validate_output_suffix(settings.out, ".gpkg")
    run_directory = open_run_directory(settings.run)
    class_map = open_class_map(run_directory)
    input_paths = list(run_directory.file_paths)
    if settings.class_table:
        input_paths.append(settings.class_table)
    with open_layer_transaction(
        settings.out, DISAGREEMENT_LAYERS, input_paths, sources=[settings.old_map], overwrite=settings.overwrite
    ) as path:
        write_disagreement(path, run_directory, class_map, settings, feedback)
    return Written(out=settings.out)
