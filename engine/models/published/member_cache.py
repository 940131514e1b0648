"""A cache of the members' class maps, each of which conditioning reads twice."""

import math
from collections.abc import Callable

import numpy as np

from ...core.arrays import IntArray

MAX_CACHE_BYTES = 2**27


def cache_member_classes(
    predict_member: Callable[[int], IntArray], member_count: int, class_count: int, point_count: int
) -> Callable[[int], IntArray]:
    """Wrap `predict_member`, which maps a member's index to its class indices (point_count,).

    The results of as many members as fit in `MAX_CACHE_BYTES` are stored as bit planes. Threads may call the wrapper
    at once for different members.
    """
    bit_count = int(class_count - 1).bit_length() or 1
    bit_values = 2 ** np.arange(bit_count, dtype=np.int16)[:, np.newaxis]
    bytes_per_plane = math.ceil(point_count / 8)
    capacity = min(member_count, MAX_CACHE_BYTES // (bit_count * bytes_per_plane))
    bit_planes = np.empty((capacity, bit_count, bytes_per_plane), dtype=np.uint8)
    is_cached = np.zeros(member_count, dtype=bool)

    def get_member_classes(member_index: int) -> IntArray:
        if is_cached[member_index]:
            bits = np.unpackbits(bit_planes[member_index], axis=1, count=point_count)
            return (bits * bit_values).sum(axis=0, dtype=np.int16)
        class_indices = predict_member(member_index)
        if member_index < capacity:
            bit_planes[member_index] = np.packbits((class_indices & bit_values) != 0, axis=1)
            is_cached[member_index] = True
        return class_indices

    return get_member_classes
