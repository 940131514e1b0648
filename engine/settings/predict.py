"""Options of the `predict`, `predict-values` and `check` tasks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.messages import tr
from .evidence import EVIDENCE_METHODS, ClassEvidenceInputs, StructuralInputs
from .execution import MapOptions, declare_overwrite_option
from .inheritance import declare_drop_option
from .methods import (
    CLASSIFICATION_METHODS,
    CLASSIFICATION_ONLY_GROUPS,
    REGRESSION_METHODS,
    MethodOptions,
    declare_method_option,
)
from .options import OptionType, Settings, declare_option
from .rasters import RasterInputs
from .samples import ClassOptions, SampleInputs, ValueOptions
from .sources import VectorSource

# The regression methods that predict a distribution.
PROBABILISTIC_REGRESSION_METHODS = ("exact", "forest", "kriging")


def declare_realisation_bands_option(methods: tuple[str, ...] = ()) -> Any:
    help_text = tr("A raster with one band per realisation, each of which honours all hard data.")
    return declare_option(tr("Write the realisations"), help_text, default=False, methods=methods)


def declare_output_directory_option() -> Any:
    help_text = tr("Holds the results and their record. Later steps take it as input.")
    return declare_option(tr("Run folder"), help_text, kind=OptionType.OUTPUT_DIRECTORY, is_advanced=False)


@dataclass(frozen=True, kw_only=True)
class PredictSettings(Settings):
    rasters: RasterInputs
    observations: SampleInputs
    target: ClassOptions
    evidence: ClassEvidenceInputs = ClassEvidenceInputs()
    structure: StructuralInputs = StructuralInputs()
    method: str = declare_method_option(CLASSIFICATION_METHODS)
    method_options: MethodOptions = MethodOptions()
    map_options: MapOptions = MapOptions()
    overwrite: bool = declare_overwrite_option()
    realisation_bands: bool = declare_realisation_bands_option(("exact", "exact-published", "kriging"))
    runner_up: bool = declare_option(
        tr("Write the runner-up class"), tr("The second most probable class."), default=False
    )
    applicability: bool = declare_option(
        tr("Write the area of applicability"),
        tr("A raster that marks the cells whose predictors are unlike anything sampled."),
        default=False,
    )
    beneath_cover: bool = declare_option(
        tr("Map the bedrock beneath the cover"),
        tr("A second run, in the subfolder bedrock, without the units that the class table marks as cover."),
        default=False,
    )
    previous: Path | None = declare_option(
        tr("Previous run"),
        tr(
            "Inherit that run's options and evidence, score its map on the new samples, and update it without retuning."
        ),
        default=None,
        kind=OptionType.DIRECTORY,
        methods=("exact", "exact-published", "kriging"),
    )
    drop: tuple[str, ...] = declare_drop_option()
    locked: tuple[VectorSource, ...] = declare_option(
        tr("Locked ground"),
        tr("Polygons inside which the previous run's map stays as it is. Evidence that contradicts it is listed."),
        default=(),
        methods=EVIDENCE_METHODS,
    )
    prediction: Path | None = declare_option(
        tr("Prediction"),
        tr("The class map; by default in the run folder."),
        default=None,
        kind=OptionType.OUTPUT_RASTER,
        is_advanced=False,
    )
    entropy: Path | None = declare_option(
        tr("Entropy"),
        tr("Uncertainty from 0 (certain) to 1; by default in the run folder."),
        default=None,
        kind=OptionType.OUTPUT_RASTER,
        is_advanced=False,
    )
    probabilities: Path | None = declare_option(
        tr("Probabilities"),
        tr("One band per class; by default in the run folder."),
        default=None,
        kind=OptionType.OUTPUT_RASTER,
        is_advanced=False,
    )
    out: Path = declare_output_directory_option()


@dataclass(frozen=True, kw_only=True)
class PredictValuesSettings(Settings):
    EXCLUDED_GROUPS = CLASSIFICATION_ONLY_GROUPS

    rasters: RasterInputs
    observations: SampleInputs
    target: ValueOptions
    structure: StructuralInputs = StructuralInputs()
    method: str = declare_method_option(REGRESSION_METHODS)
    method_options: MethodOptions = MethodOptions()
    quantiles: tuple[float, ...] = declare_option(
        tr("Quantiles"),
        tr("The quantiles to map, as shares: 0.1 and 0.9 bound an 80% interval."),
        default=(0.1, 0.5, 0.9),
        limits=(0.01, 0.99),
        methods=PROBABILISTIC_REGRESSION_METHODS,
    )
    cutoffs: tuple[float, ...] = declare_option(
        tr("Cut-offs"),
        tr("Map the probability of exceeding each of these values, in the field's units. Targets and infill need one."),
        default=(),
        methods=PROBABILISTIC_REGRESSION_METHODS,
        is_advanced=False,
    )
    realisation_bands: bool = declare_realisation_bands_option(("exact", "kriging"))
    map_options: MapOptions = MapOptions()
    overwrite: bool = declare_overwrite_option()
    previous: Path | None = declare_option(
        tr("Previous run"),
        tr("Inherit that run's options and evidence, and fit the model again."),
        default=None,
        kind=OptionType.DIRECTORY,
    )
    drop: tuple[str, ...] = declare_drop_option()
    out: Path = declare_output_directory_option()


@dataclass(frozen=True, kw_only=True)
class CheckSettings(Settings):
    rasters: RasterInputs
    observations: SampleInputs
    target: ClassOptions
    evidence: ClassEvidenceInputs = ClassEvidenceInputs()
    structure: StructuralInputs = StructuralInputs()


type MapSettings = PredictSettings | PredictValuesSettings
