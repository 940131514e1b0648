"""Options of the `predict-composition` task."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.messages import tr
from .execution import ExecutionOptions, MapOptions, declare_overwrite_option
from .options import Settings, declare_option
from .predict import declare_output_directory_option
from .rasters import RasterInputs
from .samples import SampleInputs

DEFAULT_REALISATION_COUNT = 50


@dataclass(frozen=True, kw_only=True)
class CompositionOptions(Settings):
    """The target of a map of the parts of a whole."""

    value_fields: tuple[str, ...] = declare_option(
        tr("Value fields"),
        tr("One field for each part of the whole, all in the same unit, such as sand, silt and clay."),
        parent="samples",
        is_advanced=False,
    )
    total: float | None = declare_option(
        tr("Total"),
        tr("The parts of each sample are rescaled to this sum; by default the power of ten that they sum to."),
        default=None,
        limits=(1e-6, 1e12),
    )
    soil_texture: bool = declare_option(
        tr("Soil texture"),
        tr("The fields are sand, silt and clay, in that order. Needed only if their names do not say so."),
        default=False,
    )

    @property
    def target_field(self) -> str:
        return self.value_fields[0]

    @property
    def extra_fields(self) -> tuple[str, ...]:
        return self.value_fields[1:]


@dataclass(frozen=True, kw_only=True)
class PredictCompositionSettings(Settings):
    rasters: RasterInputs
    observations: SampleInputs
    target: CompositionOptions
    realisation_bands: bool = declare_option(
        tr("Write the realisations"),
        tr("A raster with one band for each part of each realisation, which honours all hard data."),
        default=False,
    )
    realisations: int | None = declare_option(
        tr("Realisations"), tr("How many realisations to write; by default 50."), default=None, limits=(1, 1000)
    )
    execution: ExecutionOptions = ExecutionOptions()
    map_options: MapOptions = MapOptions()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_output_directory_option()
