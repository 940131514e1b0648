"""Reading of a section's GeoPackage."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, ogr

from ..core.arrays import FloatArray
from ..io.errors import translate_read_errors
from ..io.vector.geopackage import is_geopackage, list_geopackage_contents
from ..io.vector.longitudes import iter_simple_geometries
from ..runtime.errors import UserError
from ..runtime.messages import tr
from .layers import SECTION_LAYERS

_REQUIRED_LAYERS = ("units", "ground", "trace")
_HEADROOM_FRACTION = 0.15  # Of the section's height, above the highest ground.


@dataclass(frozen=True)
class StoredFeature:
    attributes: dict[str, Any]
    parts: list[FloatArray]  # Each is (vertex_count, 2): one line, or the rings of a polygon from the outline.

    def __getitem__(self, field_name: str) -> Any:
        return self.attributes[field_name]


@dataclass(frozen=True)
class StoredSection:
    layers: dict[str, list[StoredFeature]]  # With every name in `SECTION_LAYERS`.

    @property
    def trace(self) -> StoredFeature:
        return self.layers["trace"][0]

    @property
    def label(self) -> str:
        return self.trace["label"] or ""

    @property
    def exaggeration(self) -> float:
        return self.trace["exaggeration"] or 1

    @cached_property
    def bounds_m(self) -> tuple[float, float, float, float]:
        """The least distance and elevation of the picture, then the greatest."""
        vertices = np.vstack([feature.parts[0] for name in ("units", "unmodelled") for feature in self.layers[name]])
        left_m, bottom_m = vertices.min(axis=0)
        right_m, top_m = vertices.max(axis=0)
        return left_m, bottom_m, right_m, top_m + _HEADROOM_FRACTION * (top_m - bottom_m)

    @property
    def size_m(self) -> FloatArray:
        """The length and the height of the picture."""
        return np.subtract(self.bounds_m[2:], self.bounds_m[:2])

    def compute_min_scale(self, max_width_mm: float, max_height_mm: float) -> float:
        """Return the denominator of the largest horizontal scale at which the section fits the given size."""
        length_m, height_m = self.size_m
        return 1000 * float(max(length_m / max_width_mm, self.exaggeration * height_m / max_height_mm))


def read_stored_section(path: Path) -> StoredSection:
    """Raise `UserError` unless `path` is a GeoPackage with the layers of a section."""
    layers: dict[str, list[StoredFeature]] = {name: [] for name in SECTION_LAYERS}
    if is_geopackage(path):
        layer_names = list_geopackage_contents(path, SECTION_LAYERS).owned_layers
        with translate_read_errors(path), gdal.OpenEx(str(path), gdal.OF_VECTOR) as dataset:
            layers |= {name: _read_features(dataset.GetLayerByName(name)) for name in layer_names}
    if not all(layers[name] for name in _REQUIRED_LAYERS):
        raise UserError(tr("{path} holds no section. Choose the output of the task “section”.").format(path=path))
    return StoredSection(layers)


def _read_features(layer: ogr.Layer) -> list[StoredFeature]:
    features = []
    for feature in layer:
        geometry = feature.geometry()
        if geometry is None or geometry.IsEmpty():
            continue
        for part in iter_simple_geometries(geometry):
            lines = list(part) if part.GetDimension() == 2 else [part]
            features.append(StoredFeature(feature.items(), [np.array(line.GetPoints())[:, :2] for line in lines]))
    return features
