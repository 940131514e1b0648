"""Options of the `validate` and `validate-values` tasks, which compare methods on held-out samples."""

import math
from dataclasses import dataclass
from pathlib import Path

from ..runtime.errors import UserError
from ..runtime.messages import tr
from .evidence import ClassEvidenceInputs, StructuralInputs
from .execution import declare_overwrite_option
from .methods import (
    CLASSIFICATION_METHODS,
    CLASSIFICATION_ONLY_GROUPS,
    REGRESSION_METHODS,
    MethodOptions,
    declare_method_list_option,
)
from .options import OptionType, Settings, declare_option
from .rasters import RasterInputs
from .samples import ClassOptions, SampleInputs, ValueOptions
from .sources import VectorSource


@dataclass(frozen=True, kw_only=True)
class CrossValidationOptions(Settings):
    folds: str = declare_option(
        tr("Folds"),
        tr(
            "How samples are held out. Matched folds lie as far from the other samples as the map's cells do; random "
            "folds are optimistic for clustered samples."
        ),
        default="matched",
        choices=("matched", "random", "blocks"),
        is_advanced=False,
    )
    fold_count: int = declare_option(
        tr("Number of folds"), tr("Each method is fitted once per fold."), default=5, limits=(2, 100)
    )
    block_size: float | None = declare_option(
        tr("Block size"),
        tr("The width of the blocks in metres; by default a fifth of the sampled extent."),
        default=None,
        limits=(0.001, math.inf),
    )

    def __post_init__(self) -> None:
        if self.block_size is not None and self.folds != "blocks":
            message = tr(
                "“Block size” applies only to block folds, not to {folds}. Leave it unset, or choose “blocks”."
            )
            raise UserError(message.format(folds=self.folds))


@dataclass(frozen=True, kw_only=True)
class ComparisonOptions(Settings):
    cross_validation: CrossValidationOptions = CrossValidationOptions()
    test_samples: VectorSource | None = declare_option(
        tr("Test samples"),
        tr("Score on this layer instead of on folds. It needs the same field as the samples."),
        default=None,
        is_advanced=False,
    )
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Output folder"), tr("Holds the scores and the report."), kind=OptionType.OUTPUT_DIRECTORY, is_advanced=False
    )

    def __post_init__(self) -> None:
        if self.test_samples and self.cross_validation != CrossValidationOptions():
            raise UserError(tr("Test samples take the place of folds. Leave the fold options unset."))


@dataclass(frozen=True, kw_only=True)
class ValidateSettings(Settings):
    rasters: RasterInputs
    observations: SampleInputs
    target: ClassOptions
    evidence: ClassEvidenceInputs = ClassEvidenceInputs()
    structure: StructuralInputs = StructuralInputs()
    methods: tuple[str, ...] = declare_method_list_option(CLASSIFICATION_METHODS)
    method_options: MethodOptions = MethodOptions()
    comparison: ComparisonOptions


@dataclass(frozen=True, kw_only=True)
class ValidateValuesSettings(Settings):
    EXCLUDED_GROUPS = CLASSIFICATION_ONLY_GROUPS

    rasters: RasterInputs
    observations: SampleInputs
    target: ValueOptions
    structure: StructuralInputs = StructuralInputs()
    methods: tuple[str, ...] = declare_method_list_option(REGRESSION_METHODS)
    method_options: MethodOptions = MethodOptions()
    comparison: ComparisonOptions


type ComparisonSettings = ValidateSettings | ValidateValuesSettings
