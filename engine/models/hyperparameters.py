"""The statistical constants of the default method, which docs/exact-methods.md describes.

They are the same for every data set, unlike `SelectedHyperparameters`, which the user sets or one fit estimates. To
measure what a constant is worth, pass a changed copy to `exact.method.fit`:

    fit(training_set, options, feedback, constants=replace(DEFAULT_CONSTANTS, max_shrinkage=0))

Sizes that only bound time or memory are constants of the modules that use them.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ..geostatistics.likelihood import CovariancePrior
from ..geostatistics.random_fields import NestedStructure


class FeatureGroup(Enum):
    """A set of features on which a tree may split."""

    PREDICTORS = auto()  # With categorical predictors one-hot encoded.
    LOCAL_MEANS = auto()  # Gaussian means of the continuous predictors.
    COORDINATES = auto()  # The position along several oblique axes.
    DISCRIMINANTS = auto()  # Linear discriminants of the predictors.
    EXTENDED_DISCRIMINANTS = auto()  # Linear discriminants of the predictors and their local means.


class TreeConfiguration(NamedTuple):
    feature_groups: tuple[FeatureGroup, ...]
    # An extremely randomised tree tries one random threshold on each feature, not the best threshold on a few.
    is_extra_tree: bool = False
    leaf_size: int = 1


_SPATIAL_GROUPS = (FeatureGroup.PREDICTORS, FeatureGroup.LOCAL_MEANS, FeatureGroup.COORDINATES)
_EXTENDED_EXTRA_TREE = TreeConfiguration((*_SPATIAL_GROUPS, FeatureGroup.EXTENDED_DISCRIMINANTS), is_extra_tree=True)
# It has no discriminants, which overfit where classes are numerous and noisy.
_RANDOM_FOREST_TREE = TreeConfiguration(_SPATIAL_GROUPS)
_EXTRA_TREE = TreeConfiguration(
    (FeatureGroup.PREDICTORS, FeatureGroup.COORDINATES, FeatureGroup.DISCRIMINANTS), is_extra_tree=True
)


@dataclass(frozen=True, kw_only=True)
class MethodConstants:
    """The empirical constants of the kriging-forest ensemble and of its conditioning.

    A "spacing" is the mean sample spacing, √(valid area / training samples). A field without a unit is dimensionless.
    The constants are not stored with a model: one that is read from a run directory has the defaults.
    """

    # --- Spatial features ---
    # Spacings: the standard deviations of the narrow and the wide Gaussian means of each continuous predictor.
    narrow_mean_sigma: float = 0.2
    wide_mean_sigma: float = 0.6
    # The fraction of a predictor's values that is clipped at each end before it is standardised.
    winsorising_fraction: float = 0.005
    # Spacings: the standard deviation over which the predictors' structure tensor is averaged.
    structure_tensor_sigma: float = 1.2
    # The fraction of the mean squared gradient that is added to each squared gradient before normalising by it.
    gradient_damping: float = 0.1
    # The strengths s from which the likelihood selects. Where all gradients are parallel, the range at right angles to
    # them is exp(s / 2) times that along them.
    anisotropy_strengths: tuple[float, ...] = (0.0, 3.25, 6.5)

    # --- Covariance: the medians and the widths of log-normal priors ---
    # Fractions of the target's variance.
    median_spatial_sill: float = 0.3
    median_product_sill: float = 0.4
    median_feature_sill: float = 0.2
    median_nugget: float = 0.1
    # Spacings.
    median_spatial_range: float = 2.0
    median_product_range: float = 3.0
    # The Euclidean norm of the weights of all standardised features.
    median_feature_weight_norm: float = 0.6
    # Spacings per unit of a bedding or fault coordinate.
    median_auxiliary_scale: float = 2.0
    # The standard deviations of the natural logarithms: of the feature weights, and of every other parameter.
    feature_weight_log_std: float = 0.6
    covariance_log_std: float = 1.5
    # Class indicators are correlated, so the likelihood counts them as at most this many independent replicates.
    max_effective_output_count: int = 4

    # --- Calibration of the kriged indicators: a multinomial regression with Gaussian priors ---
    # Log-odds per unit indicator: the prior mean of the slope of each class on its own indicator.
    calibration_slope_mean: float = 3.0
    # The prior variances of that common slope, of each element of the weight matrix, and of each intercept.
    calibration_slope_variance: float = 4.0
    calibration_weight_variance: float = 10.0
    calibration_intercept_variance: float = 0.3
    # The weight of the regression. The clipped indicators have the rest, which preserves rare classes.
    calibration_weight: float = 0.75

    # --- Tree features ---
    # The directions along which position is measured, so that a split can follow any strike.
    coordinate_axis_count: int = 8
    # The largest number of linear discriminants in each of the two groups.
    max_discriminant_count: int = 4
    # The fraction of a discriminant's explained variance that must remain under leave-one-out cross-validation.
    min_discriminant_reliability: float = 0.6
    # The ridge penalty per sample, on standardised columns. It keeps collinear predictors from making them singular.
    discriminant_ridge: float = 0.01

    # --- Forest ---
    # The trees that use position cycle through these configurations, whose errors differ.
    spatial_tree_configurations: tuple[TreeConfiguration, ...] = (
        _EXTENDED_EXTRA_TREE,
        _RANDOM_FOREST_TREE,
        _EXTENDED_EXTRA_TREE,
        _RANDOM_FOREST_TREE,
        _EXTENDED_EXTRA_TREE,
        _EXTRA_TREE,
        _EXTENDED_EXTRA_TREE,
    )
    # The configuration of the other trees.
    nonspatial_tree_configuration: TreeConfiguration = TreeConfiguration(
        (FeatureGroup.PREDICTORS, FeatureGroup.DISCRIMINANTS), is_extra_tree=True, leaf_size=3
    )
    # The largest number of features that an extremely randomised tree tries at a split.
    max_split_feature_count: int = 48
    # The fraction of the features that any other regression tree tries. A classification tree tries the square root.
    regression_split_fraction: float = 1 / 3
    # The number of distinct thresholds to which the splits on one continuous feature are quantised.
    threshold_count: int = 48
    # The number of quantiles to which the leaves of regression trees are quantised.
    target_level_count: int = 20

    # --- Combination of kriging and the forest ---
    # The bounds of the forest's estimated weight. Leave-one-out errors favour kriging, most where samples cluster.
    min_forest_weight: float = 0.15
    max_forest_weight: float = 0.9
    # The fraction of kriging's weight that moves to the forest, which extrapolates better, far from all samples.
    max_weight_transfer: float = 0.55
    # Each probability is divided by (class frequency + imbalance_offset / class count) ** imbalance_exponent.
    imbalance_exponent: float = 0.15
    imbalance_offset: float = 0.1
    # The fraction by which probabilities shrink toward a prior far from all samples.
    max_shrinkage: float = 0.5
    # Spacings: the distance from the nearest sample at which the shrinkage is half of its maximum.
    half_shrinkage_distance: float = 5.0
    # The power to which probabilities are raised, because a mean of several predictions is underconfident.
    sharpening_exponent: float = 1.1

    # --- Lattice and smoothing ---
    # Nodes per spacing: the bounds of the density of the lattice on which the ensemble is evaluated.
    min_lattice_density: float = 4.0
    max_lattice_density: float = 10.0
    # Spacings: the largest standard deviation of the Gaussian that smooths the ensemble.
    max_smoothing_sigma: float = 0.1
    # The fraction of it that always applies to a continuous target on a lattice. Classes on a lattice get all of it.
    min_regression_smoothing_fraction: float = 0.3
    # The relative increase in kriging's squared error, beyond one standard error, that blurring predictors may cause.
    blur_tolerance: float = 0.002
    # The weight below which the unsmoothed part of a forest of classes is dropped, because it only adds speckle.
    min_unsmoothed_weight: float = 0.25

    # --- Bedding and faults ---
    # The number of nearest bedding measurements that are interpolated at a point.
    bedding_neighbour_count: int = 12
    # The power of the inverse distance weighting.
    bedding_distance_power: float = 4.0
    # Spacings: the distance within which measurements have about equal weights.
    bedding_softening_distance: float = 0.3
    # The cosine of the dip below which a measurement's polarity is taken from its neighbour.
    steep_dip_cosine: float = 0.1
    # Nodes: the standard deviation over which elevations are smoothed before the poles are integrated.
    elevation_smoothing_sigma: float = 0.7
    # The number of coordinates that all faults share. Each fault is a jump in its own direction among them.
    fault_coordinate_count: int = 6
    # Spacings: the distance over which the jump decays.
    fault_decay_distance: float = 8.0
    # The contribution from the other side of a fault at which a node is no longer smoothed at all.
    max_fault_mixing: float = 0.15

    # --- Potential field of the stratigraphic column ---
    # A "slope" is the root mean square sine of the measured dips: its value without bedding, and its lower bound.
    default_bedding_slope: float = 0.3
    min_bedding_slope: float = 0.05
    # Spacings: the side of the blocks in which bedding is averaged. It is shorter if bedding outnumbers the samples.
    bedding_block_size: float = 1.0
    # Bedding belongs to a series if its distance from the series' outcrop is at most this times that from any other.
    max_bedding_distance_ratio: float = 0.5
    # Spacings: the prior median of the range of folds, and the fault length below which a throw is smaller a priori.
    median_fold_range: float = 6.0
    full_throw_fault_length: float = 6.0
    # The fraction of the poles' mean variance that is added to both principal variances, from which the anisotropy of
    # the folds follows. It is greater by the pseudocount over the number of poles.
    fold_isotropy: float = 0.1
    fold_isotropy_pseudocount: float = 3.0
    # A drilled series is tabular up to this slope, if its holes descend by at least this fraction of their length.
    max_tabular_slope: float = 0.4
    min_tabular_hole_steepness: float = 0.95
    # Contacts: the prior median of the correlation length, along the column, of a tabular series' residuals.
    median_contact_correlation_length: float = 3.0
    # The range of the rough residual, as a fraction of that of the folds.
    field_residual_range_ratio: float = 0.3
    # Slopes: the prior medians of the standard deviations of the folds' gradient and of the bedding's noise.
    median_fold_slope_ratio: float = 0.5
    median_bedding_noise_ratio: float = 0.6
    # The mean rate at which a traverse crosses the column, in slopes. It sets the prior median of the thicknesses.
    apparent_slope_ratio: float = 0.2
    # The standard deviation of the vertical drift, about a gradient of 1.
    vertical_gradient_std: float = 0.5
    # The standard deviation of the gradient's length at a dip, about 1: the relative variation of true thicknesses.
    gradient_length_std: float = 0.2
    # Fractions of a series' thickness: the prior medians of the standard deviations of the residual, of a throw and
    # of the noise at a station.
    median_field_residual: float = 0.025
    median_throw: float = 0.05
    median_field_noise: float = 0.007
    # The standard deviations of the natural logarithms: of the range and the residual, of a thickness, and of the rest.
    field_shape_log_std: float = 0.5
    thickness_log_std: float = 0.7
    field_log_std: float = 1.0
    # The probability, given all other observations, below which the field treats a station as mislabelled.
    field_outlier_odds: float = 5e-4
    # The scale of the field's Student t errors, as a fraction of its standard deviation.
    field_error_scale: float = 0.5
    # The field's prior weight if the order holds, the Brier score to which that is equivalent, and its upper bound.
    field_initial_weight: float = 0.5
    field_weight_strength: float = 5.0
    max_field_weight: float = 0.9
    # The fractions of held-out errors that are in an adjacent layer, at which the order holds not at all, and fully.
    order_adjacency_range: tuple[float, float] = (0.4, 0.7)

    # --- Prior map ---
    # Spacings: the standard deviations of the Gaussians that are applied in succession to its class indicators.
    prior_map_smoothing_sigmas: tuple[float, ...] = (0.12, 0.35)
    # In the vote for a unit's class, the votes of each sample of the class with the unit's name, and its initial votes.
    name_match_weight: float = 4.0
    name_match_pseudocount: float = 2.5
    # The weight of the equation that pulls the trend coefficient of the unsmoothed indicators toward 1.
    linework_prior_strength: float = 2.0
    # The factor on the smoothed indicators as kriging features, so that different units start nearly uncorrelated.
    prior_map_feature_scale: float = 2.0
    # The map's weight without samples, and the sum of squares to which that assumption is equivalent.
    prior_map_initial_weight: float = 0.8
    prior_map_weight_strength: float = 1.0
    # Samples: with n samples, its weight is at most (n + pseudocount) / (n + pseudocount + 1).
    prior_map_pseudocount: int = 4
    # The weight of a map that was drawn from the samples, which therefore cannot measure it.
    dependent_prior_map_weight: float = 0.15

    # --- Conditioning ---
    # Spacings: the largest range of the correction.
    max_correction_range: float = 0.25
    # The range is shortened until a sample has at most this many others within it, on average.
    correction_neighbour_count: float = 2.0
    # The range of the correction's short term, as a fraction of its full range.
    short_range_ratio: float = 0.1
    # The probability below which a class occurs in no realisation. A signed distance is this less the probability.
    probability_floor: float = 0.004
    # The signed distance by which a sample is outside every class other than its own.
    competing_class_margin: float = 0.005

    # --- Realisations ---
    # Spacings: the range of the classes' random fields is this times the fitted covariance's range to the exponent.
    class_field_range: float = 1.1
    class_field_range_exponent: float = 0.3
    # At each point the range is multiplied by a power of the mean distance, in spacings, to the nearest samples.
    range_neighbour_count: int = 6
    range_distance_exponent: float = 0.5
    max_range_factor: float = 4.0
    # The strength of a column's order from which the realisations keep it.
    min_simulated_order_strength: float = 0.5
    # Cells of values share a part of their error if their predicted scores are within about this width. With k for this
    # count and n effective samples of such a score, the part is k / (k + n) of the variance, up to the maximum.
    shared_error_width: float = 0.35
    shared_error_sample_count: float = 6.0
    max_shared_error_fraction: float = 0.3
    # The correlation of the errors of values, for a model without a covariance. The rest of the variance is a nugget.
    default_error_structures: tuple[NestedStructure, ...] = (
        NestedStructure(variance_fraction=0.4, range_=0.5, is_local=True),
        NestedStructure(variance_fraction=0.3, range_=2.0, is_local=True),
    )

    # --- Distribution of a continuous target ---
    # A score is the weighted mean of a value's normal score, which resists outliers, and of its standardised value.
    normal_score_weight: float = 0.5
    # The prior variance of the mean score.
    mean_score_variance: float = 1.0
    # Ranks from 0 to 1: errors are smoothed over the predictions by a Gaussian of this width times n ** -0.2.
    error_bandwidth: float = 0.43
    # Samples: the weight of the assumption that errors have no bias and the same spread at every prediction.
    error_pseudocount: float = 10.0
    # Samples: with this many beyond a value, the histogram of the predictions is matched halfway to theirs there.
    histogram_pseudocount: float = 3.0
    # The quantile of the distances between samples and their nearest neighbours within which no cell is extrapolated.
    extrapolation_onset_quantile: float = 0.9
    # The fraction of the samples, on one side of a line, from which the others are predicted to test extrapolation.
    extrapolation_training_fraction: float = 0.6
    # The ridge penalty per prediction on the fraction of a deviation from the mean that persists far from the samples.
    extrapolation_ridge: float = 0.01

    @property
    def covariance_prior(self) -> CovariancePrior:
        return CovariancePrior(
            spatial_sill=self.median_spatial_sill,
            product_sill=self.median_product_sill,
            feature_sill=self.median_feature_sill,
            nugget=self.median_nugget,
            spatial_range=self.median_spatial_range,
            product_range=self.median_product_range,
            feature_weight_norm=self.median_feature_weight_norm,
            auxiliary_scale=self.median_auxiliary_scale,
            anisotropy_strengths=self.anisotropy_strengths,
            log_std=self.covariance_log_std,
            feature_weight_log_std=self.feature_weight_log_std,
            max_effective_output_count=self.max_effective_output_count,
        )


DEFAULT_CONSTANTS = MethodConstants()
