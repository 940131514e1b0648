"""The hard data that a conditioned map must honour, as constraints on signed distances."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from .arrays import AnyArray, BoolArray, FloatArray, IntArray

# The sign of a class's signed distance. A continuous target does not use them: its constraints are equalities.
INSIDE_SIGN = np.float32(-1)
OUTSIDE_SIGN = np.float32(1)

# Every signed distance satisfies this margin, so it leaves a class unconstrained.
_UNCONSTRAINED_MARGIN = -100.0


class Origin(IntEnum):
    """The source of a sample or a constraint. Run directories store these values."""

    FIELD = 0
    PRIOR_MAP = 1
    CONTACT = 2
    EDIT = 3
    UNCERTAIN = 4  # An observation whose label names several classes. It is never hard data.


@dataclass(frozen=True)
class Constraints:
    """Inequalities `sign * signed_distance >= margin`, each for one class at one cell.

    A cell inside a class is also outside all other classes. A cell outside a class leaves the others unconstrained.
    """

    cells: IntArray  # (constraint_count, 2)
    target: AnyArray  # (constraint_count,) class indices, or values
    signs: FloatArray  # (constraint_count,) `INSIDE_SIGN` or `OUTSIDE_SIGN`
    margins: FloatArray  # (constraint_count,)
    origins: IntArray  # (constraint_count,) `Origin` values
    competing_class_margin: float  # The margin by which a cell inside one class is outside every other class.

    def __len__(self) -> int:
        return len(self.cells)

    def select_rows(self, index: IntArray | BoolArray) -> Self:
        return replace(
            self,
            cells=self.cells[index],
            target=self.target[index],
            signs=self.signs[index],
            margins=self.margins[index],
            origins=self.origins[index],
        )

    def concatenate(self, other: "Constraints") -> Self:
        return replace(
            self,
            cells=np.concatenate([self.cells, other.cells]),
            target=np.concatenate([self.target, other.target]),
            signs=np.concatenate([self.signs, other.signs]),
            margins=np.concatenate([self.margins, other.margins]),
            origins=np.concatenate([self.origins, other.origins]),
        )

    def get_signs_and_margins(self, class_index: int | IntArray) -> tuple[FloatArray, FloatArray]:
        """Return the signs and the margins `(constraint_count,)` that the signed distance of `class_index` must meet.

        `class_index` is broadcast against the constraints, so `(class_count, 1)` gives one row for each class.
        """
        is_target_class = self.target == class_index
        competing_margins = np.where(self.signs == INSIDE_SIGN, self.competing_class_margin, _UNCONSTRAINED_MARGIN)
        signs = np.where(is_target_class, self.signs, OUTSIDE_SIGN)
        margins = np.where(is_target_class, self.margins, competing_margins)
        return signs, margins
