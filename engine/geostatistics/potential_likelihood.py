"""Estimation of the covariance and the levels of a potential field, by maximum a posteriori.

The likelihood is that of expectation propagation, summed over independent blocks of observations. Its sweeps alternate
with the steps of the search, so its value is not comparable between steps and a line search would fail. Resilient
propagation (Riedmiller and Braun, 1993) needs only the signs of the gradient.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.spatial_grouping import partition_points
from ..runtime.feedback import Feedback
from ..runtime.threads import map_parallel
from .fault_surfaces import FaultSurfaces
from .interval_constraints import IntervalSolution, solve_interval_constraints, solve_observations
from .kriging import select_groups_evenly
from .potential_covariance import PotentialCovariance, PotentialSites, compute_linear_terms
from .potential_field import MAX_GLOBAL_SYSTEM_SIZE, FieldObservations

_MAX_BLOCK_SIZE = 350
_SMALL_BLOCK_SIZE = 200  # Used beyond `MAX_GLOBAL_SYSTEM_SIZE` observations, since the cost of a block is cubic.
_MAX_BLOCK_COUNT = 8
_STEP_COUNT = 24
_FIXED_COVARIANCE_STEP_COUNT = 8
_SWEEPS_PER_STEP = 6  # With fewer, the gradient lags behind the parameters, which costs accuracy on traverses.
# Steps in the logarithm of a parameter: the first, the largest, and the factors if a gradient keeps or changes sign.
_INITIAL_STEP = 0.15
_MAX_STEP = 0.4
_STEP_INCREASE = 1.2
_STEP_DECREASE = 0.5
_LOG_DIFFERENCE = 1e-5  # The step of finite differences.
_SHAPE_PARAMETERS = ("range_m", "elongation", "residual_range_ratio", "vertical_scale", "contact_correlation_length")
_NOISE_PARAMETERS = ("value_noise_std_m", "derivative_noise_std")


class PotentialPrior(NamedTuple):
    """Log-normal priors. One further factor multiplies all thicknesses and all standard deviations of values."""

    covariance: PotentialCovariance  # The medians.
    log_stds: dict[str, float]  # By field of `covariance`, for those that are estimated.
    thicknesses_m: FloatArray  # (layer_count − 2,) the medians for the layers that have a base and a top.
    is_thickness_given: BoolArray  # (layer_count − 2,)
    thickness_log_std: float
    common_log_std: float
    derivative_weight: float  # The power of the derivatives' own density in the likelihood. At 0 it is conditional.


@dataclass
class _Block:
    observations: FieldObservations
    sites: PotentialSites
    derivative_weight: float
    solution: IntervalSolution | None = None
    matrix: FloatArray | None = None  # Kept while the covariance is fixed.

    @cached_property
    def linear_terms(self) -> dict[str, FloatArray]:
        return compute_linear_terms(self.sites, self.sites)

    def compute_gradient(self, covariance: PotentialCovariance, levels: FloatArray, names: list[str]) -> FloatArray:
        """Return the gradient of the log likelihood in the logarithms of the parameters `names`, then in `levels`."""
        sites = self.sites
        terms = {}
        if names or self.matrix is None:
            terms = covariance.compute_terms(sites, sites, self.linear_terms)
            self.matrix = covariance.sum_terms(terms)
        noise_variances = self.observations.compute_noise_variances(covariance)
        lower, upper = self.observations.compute_bounds(levels) - sites.drift_basis[:, 2]
        options = {} if self.solution is None else {"max_sweep_count": _SWEEPS_PER_STEP}
        self.solution = solve_interval_constraints(
            self.matrix,
            lower,
            upper,
            noise_variances,
            outlier_odds=covariance.outlier_odds,
            initial_solution=self.solution,
            **options,
        )
        bound_gradients = self.solution.compute_bound_gradients(lower, upper, noise_variances, covariance.outlier_odds)
        bound_indices = np.concatenate([self.observations.lower_indices, self.observations.upper_indices])
        level_gradient = np.bincount(bound_indices, bound_gradients.ravel(), len(levels) + 2)[1:-1]
        if not names:
            return level_gradient

        sensitivity = _compute_sensitivity(self.solution)
        if len(sites.directions) and self.derivative_weight != 1:
            rows = slice(sites.value_count, None)
            derivatives = solve_observations(self.matrix[rows, rows], lower[rows], noise_variances[rows])
            sensitivity[rows, rows] -= (1 - self.derivative_weight) * _compute_sensitivity(derivatives)

        def compute_term_gradient(term: FloatArray) -> float:
            """Return the derivative of the log likelihood in the factor on `term`."""
            return float(np.einsum("ij,ij", sensitivity[: len(term), : len(term)], term))

        term_gradients = {name: compute_term_gradient(term) for name, term in terms.items()}
        gradient = np.zeros(len(names))
        for index, name in enumerate(names):
            value = getattr(covariance, name)
            stepped = replace(covariance, **{name: value * np.exp(_LOG_DIFFERENCE)})
            if name in _SHAPE_PARAMETERS:
                for term_name, term in stepped.compute_terms(sites, sites, self.linear_terms).items():
                    if term_name not in self.linear_terms:
                        difference = compute_term_gradient(term) - term_gradients[term_name]
                        gradient[index] += getattr(covariance, term_name) ** 2 * difference / _LOG_DIFFERENCE
            elif name in _NOISE_PARAMETERS:
                change = self.observations.compute_noise_variances(stepped) - noise_variances
                gradient[index] = sensitivity.diagonal() @ change / _LOG_DIFFERENCE
            elif name in terms:
                gradient[index] = 2 * value**2 * term_gradients[name]
        return np.concatenate([gradient, level_gradient])

    def compute_level_information(self, covariance: PotentialCovariance, levels: FloatArray) -> FloatArray:
        """Return the negative Hessian of the log likelihood in `levels`, from the last solution."""
        if self.solution is None:
            return np.zeros((len(levels), len(levels)))
        lower, upper = self.observations.compute_bounds(levels) - self.sites.drift_basis[:, 2]
        upper_weights, width_information = self.solution.linearise_bounds(
            lower, upper, self.observations.compute_noise_variances(covariance), covariance.outlier_odds
        )
        shifts = self.solution.inverse_factor @ self.observations.build_level_weights(
            len(levels), 1 - upper_weights, upper_weights
        )
        widths = self.observations.build_level_weights(
            len(levels), -np.sqrt(width_information), np.sqrt(width_information)
        )
        return shifts.T @ shifts + widths.T @ widths


def fit_potential_parameters(
    observations: FieldObservations,
    faults: FaultSurfaces,
    prior: PotentialPrior,
    thread_count: int | None,
    feedback: Feedback,
) -> tuple[PotentialCovariance, FloatArray, FloatArray]:
    """Return the covariance, the levels `(layer_count − 1,)`, which are centred on 0, and their error covariance."""
    block_size = _MAX_BLOCK_SIZE if len(observations.points) <= MAX_GLOBAL_SYSTEM_SIZE else _SMALL_BLOCK_SIZE
    groups = select_groups_evenly(partition_points(observations.points[:, :2], block_size), _MAX_BLOCK_COUNT)
    subsets = [observations.select_rows(np.sort(group)) for group in groups]
    blocks = [_Block(subset, subset.build_sites(faults), prior.derivative_weight) for subset in subsets]
    contacts = observations.select_rows(np.sort(np.concatenate(groups))).select_contacts()
    thickness_count = len(prior.thicknesses_m)
    penetration_counts = np.bincount(find_penetrations(contacts)[0], minlength=thickness_count + 2)[1:-1]
    other_contact_count = len(contacts.points) - penetration_counts.sum()

    # The variables are the logarithms of the factors on the medians: those of the covariance, those of the
    # thicknesses, and the common one. `design` adds the last to the others.
    names = list(prior.log_stds)
    is_estimated = np.concatenate([np.ones(len(names)), ~prior.is_thickness_given])
    has_common_factor = [name.endswith("_std_m") for name in names] + [True] * thickness_count
    design: FloatArray = np.column_stack([np.diag(is_estimated), is_estimated * has_common_factor])
    log_stds = np.array([*prior.log_stds.values(), *[prior.thickness_log_std] * thickness_count, prior.common_log_std])

    def build_parameters(variables: FloatArray) -> tuple[PotentialCovariance, FloatArray]:
        factors, thickness_factors = np.split(np.exp(design @ variables), [len(names)])
        values = {name: getattr(prior.covariance, name) * factor for name, factor in zip(names, factors, strict=True)}
        levels = np.cumsum([0, *(prior.thicknesses_m * thickness_factors)])
        return replace(prior.covariance, **values), levels - levels[-1] / 2

    def compute_posterior_gradient(variables: FloatArray) -> FloatArray:
        covariance, levels = build_parameters(variables)
        gradients = map_parallel(
            lambda block: block.compute_gradient(covariance, levels, names),
            blocks,
            thread_count,
            feedback.create_silent(),
        )
        gradient = np.sum(list(gradients), axis=0)
        covariance_gradient, level_gradient = np.split(gradient, [len(names)])
        thicknesses = np.diff(levels)
        thickness_gradient = thicknesses * (level_gradient.sum() / 2 - level_gradient.cumsum()[:-1])
        # A hole observes the depth of a contact and not the field's value, so its density needs a Jacobian, which is
        # proportional to the thickness. Without it, all levels would collapse into one. In a tabular field it is 1.
        if not covariance.is_tabular:
            thickness_gradient += penetration_counts + other_contact_count * thicknesses / thicknesses.sum()
        return np.concatenate([covariance_gradient, thickness_gradient]) @ design - variables / log_stds**2

    step_count = _STEP_COUNT if names else _FIXED_COVARIANCE_STEP_COUNT
    variables = _ascend_gradient(compute_posterior_gradient, len(log_stds), step_count if design.any() else 0)
    covariance, levels = build_parameters(variables)

    # Laplace's approximation, in the variables divided by `log_stds`.
    jacobian = np.pad(np.diff(levels)[:, np.newaxis] * design[len(names) :] * log_stds, ((1, 0), (0, 0))).cumsum(axis=0)
    jacobian -= jacobian[-1] / 2
    information = sum(block.compute_level_information(covariance, levels) for block in blocks)
    precision = jacobian.T @ information @ jacobian + np.eye(len(log_stds))
    return covariance, levels, jacobian @ np.linalg.solve(precision, jacobian.T)


def find_penetrations(contacts: FieldObservations) -> tuple[IntArray, FloatArray]:
    """Return the layer index and the vertical extent of each passage of a hole from a layer's top to its base."""
    is_penetration = (np.diff(contacts.hole_indices) == 0) & (np.diff(contacts.lower_indices) == -1)
    return contacts.lower_indices[1:][is_penetration], np.abs(np.diff(contacts.points[:, 2]))[is_penetration]


def _compute_sensitivity(solution: IntervalSolution) -> FloatArray:
    """Return the derivative of the log density of the pseudo-observations in each element of their covariance."""
    precision = solution.inverse_factor.T @ solution.inverse_factor
    return (np.outer(solution.dual_weights, solution.dual_weights) - precision) / 2


def _ascend_gradient(
    compute_gradient: Callable[[FloatArray], FloatArray], variable_count: int, step_count: int
) -> FloatArray:
    """Maximise a function from the origin by resilient propagation. A variable that overshoots skips one step."""
    variables = np.zeros(variable_count)
    signs = np.zeros(variable_count)
    steps = np.full(variable_count, _INITIAL_STEP)
    for _ in range(step_count):
        new_signs = np.sign(compute_gradient(variables))
        agreement = signs * new_signs
        steps = np.minimum(
            steps * np.select([agreement > 0, agreement < 0], [_STEP_INCREASE, _STEP_DECREASE], 1), _MAX_STEP
        )
        signs = np.where(agreement < 0, 0, new_signs)
        variables += signs * steps
    return variables
