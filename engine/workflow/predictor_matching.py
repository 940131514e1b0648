"""Matching of a run's predictors, by name, with the rasters and layers of another area."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..core.samples import PredictorGrid
from ..io.raster.file import RasterFile
from ..io.raster.mosaic import merge_mosaic_tiles
from ..predictors.fill_policy import SampleLocator
from ..predictors.naming import define_file_predictors, get_layer_stem
from ..predictors.source import Predictor
from ..predictors.stack import PredictorStack, open_predictors
from ..runs.directory import RunDirectory
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.apply import ApplySettings
from ..settings.rasters import RasterInputs
from .predictor_calibration import PredictorCalibrator, inherit_nodata

_MAX_LISTED_UNUSED_NAMES = 10
# A predictor's name starts a derived name, or follows "(" or "/", as in "slope(dem)" and "red/green".
_NAME_START_PATTERN = r"(?<![^(/])"
_NAME_END_PATTERN = r"(?:[)/]|$)"
_BAND_OR_FIELD_PATTERN = r"(?:_\d+|\.[^()/]+)?"  # As in "stack_3" and "geology.unit".


def open_matched_predictors(
    source_run: RunDirectory,
    source_grid: PredictorGrid,
    settings: ApplySettings,
    feedback: Feedback,
    locate_samples: SampleLocator | None = None,
) -> PredictorStack:
    """Open from `settings` the predictors of `source_grid`, in its order, each read or derived as in `source_run`."""
    required_names = _rename_predictors(source_grid.predictor_names, settings.pairs)
    is_categorical_by_name = dict(zip(required_names, source_grid.is_categorical, strict=True))
    raster_inputs = _infer_derivation_options(settings.rasters, is_categorical_by_name, feedback)
    is_reading_dropped = "predictors" in settings.drop
    if not is_reading_dropped:
        sources = inherit_nodata(raster_inputs.predictors, source_run, settings.pairs)
        raster_inputs = replace(raster_inputs, predictors=sources)
    if raster_inputs.height_unit == "stated":
        raster_inputs = replace(raster_inputs, height_unit=source_run.metadata.settings.get("height_unit", "stated"))
    records = dict(zip(required_names, source_run.metadata.inputs.predictors, strict=False))
    calibrator = PredictorCalibrator(source_run, records, settings.rasters.height_unit, is_reading_dropped)

    def select_predictors(predictors: Sequence[Predictor]) -> list[int]:
        available_names = [predictor.name for predictor in predictors]
        unused_names = [name for name in available_names if name not in required_names]
        if missing_names := [name for name in required_names if name not in available_names]:
            message = tr(
                "The run needs these predictors, which are missing: {missing}. Found: {found}. Add them, give the "
                "files or bands those names, or set “Paired predictors”, as in {old}={new}."
            ).format(
                missing=format_list(missing_names, MAX_LISTED_NAMES),
                found=format_list(available_names, MAX_LISTED_NAMES),
                old=source_grid.predictor_names[required_names.index(missing_names[0])],
                new=unused_names[0] if unused_names else "NAME",
            )
            raise UserError(message)
        if unused_names:
            message = tr("Left out, since the run did not use them: {names}.")
            feedback.warn(message.format(names=format_list(unused_names, _MAX_LISTED_UNUSED_NAMES)))
        return [available_names.index(name) for name in required_names]

    measured_names = [name for name, record in records.items() if record.has_measured_flat_values]
    return open_predictors(
        raster_inputs,
        settings.execution.threads,
        feedback,
        select_predictors,
        calibrator,
        measured_names=() if is_reading_dropped else measured_names,
        locate_samples=locate_samples,
    )


def _infer_derivation_options(
    raster_inputs: RasterInputs, is_categorical_by_name: Mapping[str, bool], feedback: Feedback
) -> RasterInputs:
    """Set the options that give the predictors in `is_categorical_by_name`, judging from names like "slope(dem)"."""
    band_names = _list_band_names(raster_inputs, feedback)
    polygons = raster_inputs.polygons
    layers_and_fields = zip(polygons.polygon_layers, polygons.polygon_fields, strict=False)
    field_names = [f"{get_layer_stem(layer)}.{field_name}" for layer, field_name in layers_and_fields]
    matched_names = [name for name in (*band_names, *field_names) if name in is_categorical_by_name]

    def find_arguments(*function_names: str) -> tuple[str, ...]:
        return tuple(
            band_name
            for band_name in band_names
            if any(f"{function_name}({band_name})" in is_categorical_by_name for function_name in function_names)
        )

    ratio_band_names: set[str] = set()
    for numerator in band_names:
        for denominator in band_names:
            if f"{numerator}/{denominator}" in is_categorical_by_name:
                ratio_band_names.update((numerator, denominator))
    return replace(
        raster_inputs,
        categorical=(*raster_inputs.categorical, *(name for name in matched_names if is_categorical_by_name[name])),
        continuous=tuple(name for name in matched_names if not is_categorical_by_name[name]),
        angles=find_arguments("sin", "cos"),
        terrain=(*raster_inputs.terrain, *find_arguments("slope")),
        gradients=(*raster_inputs.gradients, *find_arguments("gradient")),
        ratios=(*raster_inputs.ratios, *sorted(ratio_band_names)),
    )


def _list_band_names(raster_inputs: RasterInputs, feedback: Feedback) -> list[str]:
    """Return the names of the bands in the raster files, before any predictor is derived."""
    files = merge_mosaic_tiles([RasterFile(source) for source in raster_inputs.predictors], feedback.create_silent())
    default_inputs = RasterInputs(predictors=raster_inputs.predictors)
    predictors_by_file = define_file_predictors(files, default_inputs, feedback.create_silent())
    return [predictor.name for predictors in predictors_by_file for predictor in predictors]


def _rename_predictors(names: Sequence[str], name_pairs: Sequence[str]) -> list[str]:
    """Apply each "OLD=NEW" in `name_pairs` to `names`, including the bands, fields and derived predictors of OLD."""
    patterns = []
    new_names = []
    for pair in name_pairs:
        old_name, _, new_name = (part.strip() for part in pair.partition("="))
        suffix_pattern = "" if old_name in names else _BAND_OR_FIELD_PATTERN
        pattern = f"{_NAME_START_PATTERN}{re.escape(old_name)}(?={suffix_pattern}{_NAME_END_PATTERN})"
        if not new_name or not any(re.search(pattern, name) for name in names):
            message = tr("“{pair}” must read OLD=NEW, where OLD is one of the run's predictors: {names}.")
            raise UserError(message.format(pair=pair, names=format_list(names, MAX_LISTED_NAMES)))
        patterns.append(pattern)
        new_names.append(new_name)

    renamed_names = list(names)
    if patterns:
        # One pass for all pairs, so that two predictors can swap names. Group i + 1 matches pair i.
        combined_pattern = re.compile("|".join(f"({pattern})" for pattern in patterns))
        renamed_names = [
            combined_pattern.sub(lambda match: new_names[(match.lastindex or 0) - 1], name) for name in names
        ]
    if duplicate_names := sorted({name for name in renamed_names if renamed_names.count(name) > 1}):
        message = tr("{names} would stand for two of the run's predictors. Check “Paired predictors”.")
        raise UserError(message.format(names=format_list(duplicate_names)))
    return renamed_names
