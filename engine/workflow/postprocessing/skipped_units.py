"""The contacts that omit a unit of the stratigraphic column."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from ...core.arrays import AnyArray, ObjectArray
from ...io.tables.attribute_table import to_object_array
from ...vectorisation.contacts import GradedContacts


def list_skipped_units(
    contacts: GradedContacts, class_names: Sequence[str], legend_columns: Mapping[str, AnyArray]
) -> ObjectArray | None:
    """Return, for each of `contacts`, the classes whose order lies between its two, or None if there are none.

    A fault, an unconformity between two series, and cover each explain an omission. Without a column, return None.
    """
    ranks = legend_columns.get("order")
    if ranks is None or ranks.dtype == object:
        return None
    blank_column = np.full(len(ranks), None)
    ranks = np.where(legend_columns.get("cover", blank_column) == "yes", np.nan, ranks)
    series_names = legend_columns.get("series", blank_column)

    @cache
    def format_units_between(left_index: int, right_index: int) -> str | None:
        if series_names[left_index] != series_names[right_index]:
            return None
        pair_ranks = ranks[[left_index, right_index]]
        indices = np.flatnonzero((ranks > pair_ranks.min()) & (ranks < pair_ranks.max()))
        return "; ".join(class_names[index] for index in sorted(indices.tolist(), key=ranks.item)) or None

    texts = to_object_array(list(map(format_units_between, contacts.left_codes - 1, contacts.right_codes - 1)))
    texts[contacts.is_on_fault] = None
    return texts
