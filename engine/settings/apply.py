"""Options of the `apply` task, which transfers the model of a completed run to another area."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.messages import tr
from .execution import ExecutionOptions, MapOptions, declare_overwrite_option, declare_run_option
from .inheritance import declare_drop_option
from .options import OptionType, Settings, declare_option
from .predict import declare_realisation_bands_option
from .rasters import RasterInputs
from .samples import CoordinateOptions, TableFormat, ValueParsingOptions
from .sources import VectorSource


@dataclass(frozen=True, kw_only=True)
class ApplySettings(Settings):
    run: Path = declare_run_option()
    rasters: RasterInputs
    pairs: tuple[str, ...] = declare_option(
        tr("Paired predictors"), tr("OLD=NEW for each predictor or stack that has another name here."), default=()
    )
    samples: VectorSource | None = declare_option(
        tr("Samples"),
        tr("Observations in the new area, which the map learns from and honours."),
        default=None,
        is_advanced=False,
    )
    sample_field: str = declare_option(
        tr("Class or value field"),
        tr("By default, named as in the earlier run."),
        default="",
        parent="samples",
        is_advanced=False,
    )
    class_table: Path | None = declare_option(
        tr("Class table"), tr("For these samples; by default the earlier run's."), default=None
    )
    drop: tuple[str, ...] = declare_drop_option()
    table_format: TableFormat = TableFormat()
    coordinate_options: CoordinateOptions = CoordinateOptions()
    value_parsing: ValueParsingOptions = ValueParsingOptions()
    execution: ExecutionOptions = ExecutionOptions()
    realisation_bands: bool = declare_realisation_bands_option()
    map_options: MapOptions = MapOptions()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("New run folder"),
        tr("Holds the results and their record. Later steps take it as input."),
        kind=OptionType.OUTPUT_DIRECTORY,
        is_advanced=False,
    )
