"""The one-byte encoding in which output rasters store fractions, such as probabilities."""

import numpy as np

from ...core.arrays import AnyArray, FloatArray, IntArray

FRACTION_STEP_COUNT = 250  # A fraction is stored as a multiple of 1 / 250.
FRACTION_NODATA = 255


def encode_fractions(fractions: AnyArray) -> IntArray:
    """Round `fractions` from 0 to 1, with NaN for NoData, to uint8 steps.

    An array that is already uint8 is returned unchanged, so workers can encode a tile before it reaches the writer.
    """
    if fractions.dtype == np.uint8:
        return fractions
    steps = np.multiply(fractions, FRACTION_STEP_COUNT, dtype=np.float32)
    steps += 0.5  # The final cast truncates.
    np.clip(steps, 0, FRACTION_STEP_COUNT, out=steps)
    np.fmin(steps, FRACTION_NODATA, out=steps)  # This replaces NaN and nothing else.
    return steps.astype(np.uint8)


def decode_fractions(encoded: IntArray) -> FloatArray:
    """Return the float32 fractions of `encoded`, with NaN for NoData."""
    return np.where(encoded == FRACTION_NODATA, np.nan, encoded.astype(np.float32) / FRACTION_STEP_COUNT)
