"""The faults of a sheet: their traces within the map, with the kind and the confidence that select their symbol."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from osgeo import ogr

from ..core.arrays import FloatArray
from ..io.tables.attribute_table import to_object_array
from ..io.vector.geometry import create_linestring
from ..io.vector.longitudes import iter_simple_geometries
from ..io.vector.read import VectorLayer
from ..io.vector.write import write_layer
from ..observations.evidence.structure_fields import split_words
from ..runs.evidence_layers import select_active_geometries
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr

FAULT_FIELDS = ("type", "confidence", "dip_direction", "observed")

# Each table is in order of precedence. The patterns match lower-case words without accents.
_KIND_PATTERNS = {
    "thrust": r"thrust|\breverse|cabalg|\binversa|empurr|逆",
    "normal": r"\bnormal|extensional|正断",
    "dextral": r"dextral|right lateral|右[行旋]",
    "sinistral": r"sini?e?stral|left lateral|左[行旋]",
}
_DIP_SLIP_KINDS = ("thrust", "normal")
_CONFIDENCE_PATTERNS = {
    "concealed": r"conceal|covered|buried|hidden|ocult|cubiert|encobert|隐伏",
    "inferred": r"infer|assum|probab|possib|posib|question|doubt|uncertain|inciert|supuest|interpret|^low$|推[测断]",
    "approximate": r"ap+rox|inaccurate|medium|moderate|近似|大致",
    "defined": r"\b(defin|certain|accurate|observ|expos|ciert|segur)|^high$|实测",
}
# The hanging wall is on one side only if the mean direction of the trace is not within about 10° of the dip's.
_MIN_SIDE_COSINE = 0.17


def write_faults(path: Path, layer: VectorLayer, footprint: ogr.Geometry, crs: str, feedback: Feedback) -> None:
    """Write the parts of the active faults of `layer` that are inside `footprint`.

    "kind" and "confidence" are keys of the tables above, or empty; a drawn interpretation has the confidence
    "interpreted". Where "has_side" is true, the hanging wall is to the right of the line.
    """
    table = layer.table
    types, confidences, dip_directions, observed_flags = (
        table.get_strings(field) if table.find_field(field) else np.full(len(table), "") for field in FAULT_FIELDS
    )
    lines = []
    rows = []
    unknown_confidences = set()
    for index, geometry in select_active_geometries(layer).items():
        confidence = _match_pattern(confidences[index], _CONFIDENCE_PATTERNS)
        if confidences[index] and not confidence:
            unknown_confidences.add(confidences[index])
        confidence = confidence or _match_pattern(types[index], _CONFIDENCE_PATTERNS)
        if observed_flags[index] == "0":
            confidence = "interpreted"
        kind = _match_pattern(types[index], _KIND_PATTERNS)
        dip_direction = float(dip_directions[index] or math.nan) if kind in _DIP_SLIP_KINDS else math.nan
        for part in iter_simple_geometries(geometry):
            vertices = np.array(part.GetPoints())[:, :2]
            side = _find_dip_side(vertices, dip_direction)
            trace = create_linestring(vertices[::-1] if side < 0 else vertices)
            for visible_part in iter_simple_geometries(trace.Intersection(footprint)):
                if visible_part.GetDimension() == 1:
                    lines.append(visible_part.Clone())
                    rows.append((kind, confidence, side != 0))

    if unknown_confidences:
        message = tr("Faults are drawn solid where their confidence is not understood: {values}. Use {terms}.")
        values = format_list(sorted(unknown_confidences), MAX_LISTED_NAMES)
        feedback.warn(message.format(values=values, terms=format_list(list(_CONFIDENCE_PATTERNS))))
    columns = {
        "kind": to_object_array([kind for kind, _, _ in rows]),
        "confidence": to_object_array([confidence for _, confidence, _ in rows]),
        "has_side": np.array([has_side for _, _, has_side in rows], dtype=bool),
    }
    write_layer(path, "faults", crs, "LineString", lines, columns)


def _match_pattern(text: str, patterns: Mapping[str, str]) -> str:
    """Return the first key of `patterns` that matches `text`, or ""."""
    words = " ".join(split_words(text))
    return next((key for key, pattern in patterns.items() if re.search(pattern, words)), "")


def _find_dip_side(vertices: FloatArray, dip_direction: float) -> int:
    """Return 1 if the trace `vertices` (vertex_count, 2) dips to its right, -1 if to its left, and 0 if unknown."""
    east, north = vertices[-1] - vertices[0]
    length = np.hypot(*np.diff(vertices, axis=0).T).sum()
    azimuth = math.radians(dip_direction)
    rightward_component = north * math.sin(azimuth) - east * math.cos(azimuth)
    return int(np.sign(rightward_component)) if abs(rightward_component) > _MIN_SIDE_COSINE * length else 0
