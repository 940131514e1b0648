"""The user's acceptance of changes to a prior map, which a run stores in its layer of revisions."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from osgeo import ogr

from ..core.arrays import BoolArray, ObjectArray
from ..io.grid import Grid
from ..io.vector.read import read_layer
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..settings.sources import VectorSource
from .evidence_layers import has_nonempty_layer

REVISIONS_LAYER_NAME = "revisions"
_MIN_ACCEPTED_FRACTION = 0.5  # A change stays accepted if more than this fraction of it was accepted before.


def read_accepted_polygons(paths: Sequence[Path], grid: Grid) -> dict[tuple[str, str], list[ogr.Geometry]]:
    """Return the accepted changes in `paths`, by old and new class. A missing or damaged file has none."""
    polygons = defaultdict(list)
    for path in paths:
        with suppress(UserError):  # Release 2.0.0 wrote no field "accepted".
            if not path.is_file() or not has_nonempty_layer(path, REVISIONS_LAYER_NAME):
                continue
            layer = read_layer(
                VectorSource(str(path), REVISIONS_LAYER_NAME), grid.crs, Feedback(), ["accepted", "class"]
            )
            is_accepted = layer.table.get_numbers("accepted") == 1
            old_classes = layer.table.get_strings("old_class")
            new_classes = layer.table.get_strings("class")
            for row_index, polygon in layer.geometries.items():
                if is_accepted[row_index]:
                    polygons[old_classes[row_index], new_classes[row_index]].append(polygon.MakeValid())
    return polygons


def compute_accepted_mask(
    polygons: Sequence[ogr.Geometry],
    old_classes: ObjectArray,
    new_classes: ObjectArray,
    accepted_polygons: dict[tuple[str, str], list[ogr.Geometry]],
) -> BoolArray:
    """Return a mask (polygon_count,) of the `polygons` that lie mostly in accepted changes between the same classes."""
    is_accepted = np.zeros(len(polygons), dtype=bool)
    for index, polygon in enumerate(polygons):
        unreviewed_part = polygon
        for accepted_polygon in accepted_polygons.get((old_classes[index], new_classes[index]), ()):
            unreviewed_part = unreviewed_part.Difference(accepted_polygon)
        is_accepted[index] = 1 - unreviewed_part.GetArea() / polygon.GetArea() > _MIN_ACCEPTED_FRACTION
    return is_accepted
