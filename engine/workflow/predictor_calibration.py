"""Adaptation of another area's raster bands to the units, NoData ranges and cell sizes of a run's predictors."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..predictors.naming import find_predictor_indices
from ..predictors.source import Predictor
from ..predictors.surfaces import parse_length_unit, resolve_height_unit
from ..predictors.terrain import select_radii
from ..runs.directory import RunDirectory
from ..runs.metadata import PredictorMetadata
from ..runs.options import read_recorded_options
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..settings.rasters import RasterInputs
from ..settings.sources import RasterSource

_RADIUS_PATTERN = re.compile(r"(?:relief|texture)_([\d.e+-]+)m\(")


def inherit_nodata(
    sources: Sequence[RasterSource], source_run: RunDirectory, name_pairs: Sequence[str]
) -> tuple[RasterSource, ...]:
    """Give each of `sources` that has no NoData overrides those of the raster with its name in `source_run`."""
    new_names = {old.strip(): new.strip() for old, _, new in (pair.partition("=") for pair in name_pairs)}
    recorded_sources = {}
    for source in read_recorded_options(source_run, RasterInputs.get_options()).get("predictors", ()):
        recorded_sources[new_names.get(_get_stem(source), _get_stem(source))] = source

    inherited_sources = []
    for source in sources:
        recorded_source = recorded_sources.get(_get_stem(source))
        if recorded_source and not (source.nodata or source.own_nodata_off):
            source = replace(source, nodata=recorded_source.nodata, own_nodata_off=recorded_source.own_nodata_off)
        inherited_sources.append(source)
    return tuple(inherited_sources)


def _get_stem(source: RasterSource) -> str:
    return source.name or Path(source.path).stem


@dataclass(frozen=True)
class PredictorCalibrator:
    """Makes a band of the target area comparable with the predictor of `source_run` that it stands for."""

    source_run: RunDirectory
    records: Mapping[str, PredictorMetadata]  # The run's predictors, by their names in the target area.
    height_unit: str  # The option, as given for the target area.
    accepts_any_unit: bool

    def __call__(self, predictor: Predictor) -> Predictor:
        if predictor.derivations & {"terrain", "gradients"}:
            predictor = replace(predictor, analysis_cell_size_m=self._get_analysis_cell_size(predictor.name))
        record = self.records.get(predictor.name)
        return predictor if record is None or record.is_categorical else self._convert_unit(predictor, record)

    def _get_analysis_cell_size(self, name: str) -> float:
        """Return the cell size in metres on which the run derived predictors from the surface `name`, or 0."""
        records = [record for derived_name, record in self.records.items() if derived_name.endswith(f"({name})")]
        if cell_sizes_m := [record.analysis_cell_size_m for record in records if record.analysis_cell_size_m]:
            return cell_sizes_m[0]

        # Format 2 records it only through the radii in the names. It is the map's cell size, if that gives those radii.
        radii_m = [float(match[1]) for record in records if (match := _RADIUS_PATTERN.match(record.name))]
        if not radii_m:
            return 0
        cell_size_m = max(self.source_run.grid.cell_size_m)
        return cell_size_m if select_radii(cell_size_m, 1) == [min(radii_m)] else min(radii_m) / 2

    def _convert_unit(self, predictor: Predictor, record: PredictorMetadata) -> Predictor:
        """Return `predictor` in the unit of `record`. Raise `UserError` if their stated units are not convertible."""
        source_height_unit = self.source_run.metadata.settings.get("height_unit", "stated")
        is_elevation = "terrain" in predictor.derivations or self._is_elevation(record)
        source_unit = record.unit or ""
        if is_elevation and record.unit is not None and not parse_length_unit(source_unit):
            source_unit = "feet" if source_height_unit == "feet" else "metres"

        source_unit_m = parse_length_unit(source_unit)
        unit_m = parse_length_unit(predictor.unit)
        if is_elevation and source_unit_m and not unit_m:
            # Heights without a unit are in the run's, unless the user or their CRS suggests another.
            height_unit = source_height_unit if self.height_unit == "stated" else self.height_unit
            is_inherited = self.height_unit == "stated" and source_unit_m != 1 and not predictor.unit
            unit_m = source_unit_m if is_inherited else resolve_height_unit(predictor, height_unit)
        if source_unit_m and unit_m:
            return replace(predictor, unit=source_unit, unit_factor=unit_m / source_unit_m)

        units = {"".join(unit.casefold().split()) for unit in (source_unit, predictor.unit)}
        if len(units) > 1 and all(units) and not self.accepts_any_unit:
            message = tr(
                "{name} is in {unit} here, and was in {earlier_unit} in the earlier run. Convert it or, if these are "
                "the same unit, enter predictors under “Drop”."
            )
            raise UserError(message.format(name=predictor.name, unit=predictor.unit, earlier_unit=source_unit))
        return predictor

    def _is_elevation(self, record: PredictorMetadata) -> bool:
        name = self.source_run.metadata.settings.get("elevation")
        records = self.source_run.metadata.inputs.predictors
        indices = find_predictor_indices(name, [other.to_json() for other in records]) if name else []
        return any(records[index] == record for index in indices)
