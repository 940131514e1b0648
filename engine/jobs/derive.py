"""The `derive` task: write the derived predictors and distances that a run would compute as a GeoTIFF."""

import numpy as np

from ..core.arrays import FloatArray
from ..core.windows import Window, iterate_tiles
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.write import create_value_raster
from ..predictors.source import FILL_SENTINEL
from ..predictors.source_stack import SourceStack
from ..predictors.stack import list_predictor_paths, open_predictor_sources
from ..results import Written
from ..runs.transaction import open_output_transaction, validate_output_suffix
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..runtime.threads import map_parallel
from ..settings.rasters import DeriveSettings


def run(settings: DeriveSettings, feedback: Feedback) -> Written:
    validate_output_suffix(settings.out, ".tif", ".tiff")
    input_paths = list_predictor_paths(settings.rasters)
    with open_output_transaction([settings.out], input_paths, settings.overwrite) as transaction:
        feedback.start_stage(tr("Deriving predictors"), 0.4)
        file_sources, derived_sources, layout, _ = open_predictor_sources(settings.rasters, feedback)
        derived_names = [band.name for source in derived_sources for band in source.bands]
        if not derived_names:
            input_names = [band.name for source in file_sources for band in source.bands]
            message = tr("Nothing to derive. Name a predictor under “Terrain”, “Gradients” or “Ratios”: {names}.")
            raise UserError(message.format(names=format_list(input_names, MAX_LISTED_NAMES)))
        stack = SourceStack([*file_sources, *derived_sources], layout, settings.threads)
        stack.read_overview(feedback)

        def read_derived_bands(window: Window) -> FloatArray:
            bands = stack.read(window)[-len(derived_names) :]
            return np.where(bands == FILL_SENTINEL, np.nan, bands)

        feedback.start_stage(tr("Deriving predictors"), 1)
        windows = list(iterate_tiles(layout.grid.shape, TILE_SIZE))
        with create_value_raster(transaction.stage_file(settings.out), layout.grid, derived_names) as raster:
            for window, bands in zip(
                windows, map_parallel(read_derived_bands, windows, settings.threads, feedback), strict=True
            ):
                raster.write(window, bands)
    feedback.info(tr("Bands: {names}.").format(names=format_list(derived_names, MAX_LISTED_NAMES)))
    return Written(out=settings.out)
