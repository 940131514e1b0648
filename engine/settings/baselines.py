"""Options of the baseline methods: CART, k-nearest neighbours and Fisher's discriminant."""

from dataclasses import dataclass

from ..runtime.errors import UserError
from ..runtime.messages import tr
from .options import Settings, declare_option


@dataclass(frozen=True, kw_only=True)
class CartOptions(Settings):
    APPLICABLE_METHODS = ("cart",)

    tree_depth: int = declare_option(
        tr("Greatest tree depth"), tr("The maximum number of splits in one rule."), default=20, limits=(1, 50)
    )
    tree_leaf_size: int = declare_option(
        tr("Samples per rule"), tr("The minimum number of samples in a leaf."), default=2, limits=(1, 1_000_000)
    )
    unpruned: bool = declare_option(
        tr("Do not prune"), tr("Keep the branches that cross-validation would cut off."), default=False
    )
    binning: str = declare_option(
        tr("Binning"),
        tr("Split only at the edges of bins: of equal width, of equal frequency, or found from the classes (MDLP)."),
        default="none",
        choices=("none", "equal-width", "equal-frequency", "mdlp"),
    )
    bins: int | None = declare_option(
        tr("Bins"), tr("For bins of equal width or frequency; 10 by default."), default=None, limits=(2, 1000)
    )

    def __post_init__(self) -> None:
        if self.bins and not self.binning.startswith("equal"):
            message = tr("A number of bins needs equal-width or equal-frequency binning, but “Binning” is {binning}.")
            raise UserError(message.format(binning=self.binning))


@dataclass(frozen=True, kw_only=True)
class NeighbourOptions(Settings):
    APPLICABLE_METHODS = ("knn",)

    nearest: int | None = declare_option(
        tr("Nearest neighbours"),
        tr("How many of the most similar samples count; by default chosen by cross-validation."),
        default=None,
        limits=(1, 1000),
    )
    all_neighbours: bool = declare_option(
        tr("Use all samples as neighbours"),
        tr("The global method: every sample counts, the less the more it differs."),
        default=False,
    )
    neighbour_weights: str = declare_option(
        tr("Neighbour weights"),
        tr("By inverse squared distance (for values, Shepard's method), or equal, as in a vote."),
        default="inverse-square",
        choices=("inverse-square", "equal"),
    )

    def __post_init__(self) -> None:
        if self.all_neighbours and (self.nearest or self.neighbour_weights == "equal"):
            raise UserError(
                tr(
                    "“Use all samples as neighbours” needs “Neighbour weights” to be inverse-square and "
                    "“Nearest neighbours” to be unset."
                )
            )


@dataclass(frozen=True, kw_only=True)
class FisherOptions(Settings):
    APPLICABLE_METHODS = ("fisher",)

    target_class: str | None = declare_option(
        tr("Target class"),
        tr("The class to tell from all others, such as ore. Of two classes, by default the rarer."),
        default=None,
    )
    fisher_threshold: str = declare_option(
        tr("Discriminant threshold"),
        tr("Midway between the two mean scores, or their mean weighted by class size, which favours a rare class."),
        default="midpoint",
        choices=("midpoint", "weighted"),
    )
