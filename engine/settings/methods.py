"""The names of the methods, and the group of all their options."""

from dataclasses import dataclass
from typing import Any

from ..runtime.messages import tr
from .baselines import CartOptions, FisherOptions, NeighbourOptions
from .exact import ExactOptions, PublishedMethodOptions, SimulationOptions
from .execution import ExecutionOptions
from .options import Settings, declare_option

# Append only: Processing models store the index.
CLASSIFICATION_METHODS = (
    "exact",
    "exact-published",
    "forest",
    "svm",
    "regression-kriging",
    "cart",
    "fisher",
    "knn",
    "kriging",
    "spatial-logit",
)
UNCERTAIN_LABEL_METHODS = ("exact", "kriging", "regression-kriging", "spatial-logit")
REGRESSION_METHODS = ("exact", "forest", "cart", "knn", "kriging")
CLASSIFICATION_ONLY_GROUPS = (ExactOptions, PublishedMethodOptions, FisherOptions)


@dataclass(frozen=True, kw_only=True)
class ForestOptions(Settings):
    trees: int | None = declare_option(
        tr("Trees"),
        tr("The size of the forest."),
        default=None,
        limits=(2, 20_000),
        methods=("exact", "exact-published", "forest"),
    )


@dataclass(frozen=True, kw_only=True)
class MethodOptions(Settings):
    """The options of all methods. The method selects the value of any option that is None."""

    execution: ExecutionOptions = ExecutionOptions()
    forest: ForestOptions = ForestOptions()
    exact: ExactOptions = ExactOptions()
    simulation: SimulationOptions = SimulationOptions()
    published: PublishedMethodOptions = PublishedMethodOptions()
    cart: CartOptions = CartOptions()
    fisher: FisherOptions = FisherOptions()
    neighbours: NeighbourOptions = NeighbourOptions()


def declare_method_option(choices: tuple[str, ...]) -> Any:
    help_text = tr("The default, exact, honours every sample and needs no tuning.")
    return declare_option(tr("Method"), help_text, default="exact", choices=choices)


def declare_method_list_option(choices: tuple[str, ...]) -> Any:
    help_text = tr("The methods to compare on the same samples.")
    return declare_option(tr("Methods"), help_text, default=("exact", "forest"), choices=choices, is_advanced=False)
