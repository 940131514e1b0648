"""The twelve USDA soil texture classes (Soil Survey Manual, 2017, chapter 3)."""

import numpy as np

from .arrays import FloatArray, IntArray
from .samples import Legend

# Like the names of any other classes, these are data, and are not translated.
_COLOURS_BY_NAME = {
    "sand": "#fbefb0",
    "loamy sand": "#f5d76e",
    "sandy loam": "#e8ad5c",
    "loam": "#a9825a",
    "silt loam": "#9cc27a",
    "silt": "#4f9a58",
    "sandy clay loam": "#e58a78",
    "clay loam": "#b98bb5",
    "silty clay loam": "#6fb3b8",
    "sandy clay": "#c44a4a",
    "silty clay": "#4673b0",
    "clay": "#65468f",
}
TEXTURE_LEGEND = Legend(tuple(_COLOURS_BY_NAME), tuple(_COLOURS_BY_NAME.values()))
_DECIMAL_COUNT = 3  # Rounding errors must not move a sample that lies on a boundary.


def classify_texture(sand: FloatArray, silt: FloatArray, clay: FloatArray) -> IntArray:
    """Return the index in `TEXTURE_LEGEND` for percentages that sum to 100."""
    sand_limits = np.round([silt + 1.5 * clay, silt + 2 * clay], _DECIMAL_COUNT)
    sand, silt, clay = np.round([sand, silt, clay], _DECIMAL_COUNT)
    conditions = {  # The first that holds applies.
        "sand": sand_limits[0] < 15,
        "loamy sand": sand_limits[1] < 30,
        "sandy clay": (clay >= 35) & (sand > 45),
        "silty clay": (clay >= 40) & (silt >= 40),
        "clay": clay >= 40,
        "sandy clay loam": (clay >= 20) & (silt < 28) & (sand > 45),
        "silty clay loam": (clay >= 27) & (sand <= 20),
        "clay loam": clay >= 27,
        "silt": (silt >= 80) & (clay < 12),
        "silt loam": silt >= 50,
        "loam": (clay >= 7) & (sand <= 52),
    }
    names = TEXTURE_LEGEND.names
    return np.select(list(conditions.values()), list(map(names.index, conditions)), names.index("sandy loam"))
