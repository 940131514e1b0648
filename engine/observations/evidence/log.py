"""The record of a run's evidence: feature statuses, conflicts and fingerprints."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.arrays import FloatArray
from ...core.evidence import Evidence, Fault, PriorMap
from ...core.stratigraphy import StratigraphicColumn
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...settings.evidence import EVIDENCE_LAYER_LABELS
from ...settings.statuses import EVIDENCE_STATUS_LABELS, Status
from .class_attributes import ClassDescriptions
from .conflicts import ConflictTable
from .exclusion_mask import DomainRestrictions
from .features import FeatureSet

ACTIVE_STATUSES = frozenset({Status.USED, Status.TREND, Status.BINDING})

_HARMLESS_STATUSES = ACTIVE_STATUSES | {Status.OUTSIDE, Status.IGNORED, Status.NODATA}
_FINGERPRINT_DECIMALS = 4


@dataclass
class EvidenceLog:
    """Filled in while the evidence is loaded."""

    feature_sets: dict[str, FeatureSet] = field(default_factory=dict)  # Keyed as EVIDENCE_LAYER_LABELS is.
    conflicts: list[ConflictTable] = field(default_factory=list)
    class_descriptions: ClassDescriptions = field(default_factory=dict)
    prior_map_hash: str = ""
    domain_restrictions: DomainRestrictions = field(default_factory=dict)

    @property
    def status_counts(self) -> dict[str, dict[str, int]]:
        """The number of features by evidence name and status."""
        return {
            name: self.feature_sets[name].status_counts for name in EVIDENCE_LAYER_LABELS if name in self.feature_sets
        }

    @property
    def conflict_cell_count(self) -> int:
        """The number of distinct cells with a conflict."""
        if not self.conflicts:
            return 0
        return len(np.unique(np.concatenate([table.flat_indices for table in self.conflicts])))

    def log_summary(self, feedback: Feedback) -> None:
        """Log the status counts of each kind of evidence, as a warning if none is active or some have a problem."""
        for name, counts in self.status_counts.items():
            layers = format_list(self.feature_sets[name].observations.layer_names)
            count_list = "; ".join(f"{EVIDENCE_STATUS_LABELS[status]}: {count:,}" for status, count in counts.items())
            message = f"{EVIDENCE_LAYER_LABELS[name]} ({layers}). {count_list}."
            if not ACTIVE_STATUSES.isdisjoint(counts) and _HARMLESS_STATUSES.issuperset(counts):
                feedback.info(message)
            else:
                feedback.warn(message)
        if conflict_cell_count := self.conflict_cell_count:
            message = tr("Cells where evidence was overruled: {count:,}. The results' layer “conflicts” shows them.")
            feedback.warn(message.format(count=conflict_cell_count))

    def build_metadata(self, evidence: Evidence) -> dict[str, Any]:
        """Return the "evidence" entry of run.json."""
        metadata = {
            **self.status_counts,
            "conflicts": self.conflict_cell_count,
            "fingerprints": self.compute_fingerprints(evidence),
        }
        if self.domain_restrictions:
            metadata["only_on"] = [
                {"code": class_index + 1, "predictor": predictor_index, "on": codes}
                for class_index, (predictor_index, codes) in self.domain_restrictions.items()
            ]
        return metadata

    def compute_fingerprints(self, evidence: Evidence) -> dict[str, str]:
        """Return a SHA-256 hash of each kind of `evidence` that affects fitting, and not only conditioning.

        An update compares these hashes with those in the previous run's run.json to decide whether to refit. The keys
        and every hashed byte are therefore part of the stored format, and must not change.
        """
        parts_by_name: dict[str, list[bytes]] = {}
        if evidence.prior_map is not None:
            parts_by_name["old_map"] = [self.prior_map_hash.encode(), _encode_prior_map(evidence.prior_map)]
            if evidence.prior_map.is_dependent:
                parts_by_name["old_map"].append(b"dependent")
        parts_by_name["faults"] = [_encode_fault(fault) for fault in evidence.faults]
        if evidence.bedding is not None:
            parts_by_name["bedding"] = [
                _encode_array(evidence.bedding.positions),
                _encode_array(evidence.bedding.poles),
            ]
            if not evidence.bedding.is_way_up_known.all():
                parts_by_name["bedding"].append(evidence.bedding.is_way_up_known.tobytes())
        if evidence.elevation_predictor_index is not None:
            parts_by_name["elevation"] = [f"{evidence.elevation_predictor_index:d}".encode()]
        if evidence.column is not None:
            parts_by_name["order"] = _encode_column(evidence.column)
        if (intervals := evidence.drill_intervals) is not None:
            arrays = np.column_stack([intervals.hole_indices, intervals.class_indices, intervals.tops, intervals.bases])
            parts_by_name["drill_intervals"] = [_encode_array(arrays.astype(float))]
        if (labels := evidence.uncertain_labels) is not None:
            rows, class_indices = np.nonzero(labels.memberships)
            flags = (labels.is_alternative[rows], labels.is_binding[rows])
            entries = np.column_stack(
                [labels.cells[rows], class_indices, labels.memberships[rows, class_indices], *flags]
            )
            parts_by_name["uncertain_labels"] = [_encode_array(entries)]
        return {name: hashlib.sha256(b"|".join(parts)).hexdigest() for name, parts in parts_by_name.items() if parts}


# The functions below define the stored format of the fingerprints. They convert each value to a built-in type before
# formatting it, because NumPy 1 and NumPy 2 give different `repr`s for scalars.


def _encode_array(values: FloatArray) -> bytes:
    return values.round(_FINGERPRINT_DECIMALS).tobytes()


def _encode_fault(fault: Fault) -> bytes:
    """Return the vertices, followed by the dip and the dip direction if either is known. An unknown angle is -1."""
    angles = np.array([fault.dip, fault.dip_direction], float)
    encoded_angles = b"" if np.isnan(angles).all() else _encode_array(np.nan_to_num(angles, nan=-1))
    return _encode_array(fault.vertices) + encoded_angles


def _encode_column(column: StratigraphicColumn) -> list[bytes]:
    """Return a text such as `('Shale', 2.0)` for each unit, followed by its series and thickness if it has either."""
    texts = []
    for index in np.flatnonzero(np.isfinite(column.ranks)):
        text = f"({_quote_name(column.unit_names[index])}, {float(column.ranks[index])})"
        if column.series_names[index] or np.isfinite(column.thicknesses_m[index]):
            text += f"({_quote_name(column.series_names[index])}, {float(column.thicknesses_m[index])})"
        texts.append(text.encode())
    return texts


def _encode_prior_map(prior_map: PriorMap) -> bytes:
    """Return a text such as `OldMap(predictor=2, names=('Granite', 'Shale'), trust=None)` in UTF-8."""
    names = ", ".join(_quote_name(name) for name in prior_map.unit_names)
    if len(prior_map.unit_names) == 1:
        names += ","
    weight = "None" if prior_map.weight is None else str(float(prior_map.weight))
    return f"OldMap(predictor={prior_map.predictor_index:d}, names=({names}), trust={weight})".encode()


def _quote_name(name: str) -> str:
    """Return `name` as a Python string literal."""
    return repr(str(name))
