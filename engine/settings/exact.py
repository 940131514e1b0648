"""Options of the two exactly conditioned forests: `exact` and `exact-published`."""

from dataclasses import dataclass

from ..runtime.messages import tr
from .options import Settings, declare_option


@dataclass(frozen=True, kw_only=True)
class ExactOptions(Settings):
    APPLICABLE_METHODS = ("exact",)

    spatial_share: float | None = declare_option(
        tr("Share of spatial trees"),
        tr("The proportion of the trees that also use coordinates, from 0 to 1."),
        default=None,
        limits=(0, 1),
    )
    leaf_size: int | None = declare_option(
        tr("Leaf size"),
        tr("The fewest samples in a leaf; by default 1 in spatial trees and 3 in the others."),
        default=None,
        limits=(1, 10_000),
    )
    correction_range: float | None = declare_option(
        tr("Conditioning range"),
        tr("How far the map is corrected round a sample to honour it, in metres. Chosen from the samples by default."),
        default=None,
        limits=(0.001, 1e7),
    )
    short_share: float | None = declare_option(
        tr("Short-range share"),
        tr("The share of a correction that stays close to its sample: high for noisy classes."),
        default=None,
        limits=(0.01, 1),
    )
    margin: float | None = declare_option(
        tr("Margin"),
        tr(
            "The margin by which conditioning honours hard data. A larger one gives an unexpected sample a larger "
            "patch."
        ),
        default=None,
        limits=(0.2, 5),
    )
    smoothing: float | None = declare_option(
        tr("Smoothing"),
        tr("The width in metres over which the map is smoothed; 0 for none. Chosen from the samples by default."),
        default=None,
        limits=(0, 1e7),
    )


@dataclass(frozen=True, kw_only=True)
class SimulationOptions(Settings):
    APPLICABLE_METHODS = ("exact", "exact-published", "kriging")

    realisations: int | None = declare_option(
        tr("Realisations"),
        tr("How many conditioned maps to draw; by default 250, and 1,000 for the published method."),
        default=None,
        limits=(1, 10_000),
    )


@dataclass(frozen=True, kw_only=True)
class PublishedMethodOptions(Settings):
    APPLICABLE_METHODS = ("exact-published",)

    sampler: str = declare_option(
        tr("Sampler"),
        tr("Condition each draw by a quadratic program, or by the slower Gibbs sampling."),
        default="programs",
        choices=("programs", "gibbs"),
    )
    ensemble: str = declare_option(
        tr("Ensemble"),
        tr("Condition a forest's trees, or boosted trees with one member per bootstrap sample."),
        default="forest",
        choices=("forest", "boosted"),
    )
