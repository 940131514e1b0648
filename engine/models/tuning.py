"""Selection of hyperparameters by cross-validation."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from ..core.arrays import FloatArray
from ..runtime.feedback import Feedback
from ..runtime.threads import map_parallel
from ..validation.folds import FoldSplit


def search_hyperparameters[Candidate: Hashable](
    compute_loss: Callable[[Candidate, FoldSplit], FloatArray | float],
    initial_candidate: Candidate,
    search_steps: Iterable[Callable[[Candidate], Sequence[Candidate]]],
    folds: Sequence[FoldSplit],
    thread_count: int | None,
    feedback: Feedback,
) -> tuple[Candidate, int]:
    """Minimise the sum of `compute_loss` over `folds` by coordinate search.

    Each of `search_steps` proposes alternatives to the best candidate so far, which wins a tie. `compute_loss` may
    return one loss for each of several variants that need no refitting. Return the best candidate and the index of
    its best variant.
    """
    best_candidate = initial_candidate
    total_losses: defaultdict[Candidate, FloatArray | float] = defaultdict(float)
    for propose_alternatives in search_steps:
        candidates = list(dict.fromkeys([best_candidate, *propose_alternatives(best_candidate)]))
        new_candidates = [candidate for candidate in candidates if candidate not in total_losses]
        tasks = [(candidate, fold) for candidate in new_candidates for fold in folds]
        losses = list(map_parallel(lambda task: compute_loss(*task), tasks, thread_count, feedback.create_silent()))
        for (candidate, _), loss in zip(tasks, losses, strict=True):
            total_losses[candidate] += loss
        best_candidate = min(candidates, key=lambda candidate: np.min(total_losses[candidate]))
    return best_candidate, int(np.argmin(total_losses[best_candidate]))


def select_best_variant(
    compute_losses: Callable[[FoldSplit], FloatArray],
    folds: Sequence[FoldSplit],
    thread_count: int | None,
    feedback: Feedback,
) -> int:
    """Return the index at which the sum of `compute_losses` over `folds` is smallest, or 0 if `folds` is empty."""
    total_losses = sum(map_parallel(compute_losses, folds, thread_count, feedback.create_silent()))
    return int(np.argmin(total_losses))
