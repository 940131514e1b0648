"""Loading of structural evidence (faults, bedding and elevation), which applies to classes and values alike."""

from dataclasses import replace

from ...core.evidence import Evidence
from ...predictors.naming import find_predictor_indices
from ...predictors.surfaces import resolve_height_unit
from ...runtime.errors import UserError
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.evidence import StructuralInputs
from ..predictor_reader import PredictorReader
from .bedding import build_bedding, read_bedding
from .faults import read_faults
from .features import FeatureReader
from .log import EvidenceLog


def add_structural_evidence(
    evidence: Evidence,
    inputs: StructuralInputs,
    height_unit: str,
    predictors: PredictorReader,
    reader: FeatureReader,
    evidence_log: EvidenceLog,
) -> Evidence:
    """Return `evidence` with the elevation, faults and bedding of `inputs`. Record their features in `evidence_log`."""
    if inputs.elevation:
        predictor_index = find_elevation_index(inputs.elevation, predictors)
        unit_m = resolve_height_unit(predictors.bands[predictor_index], height_unit)
        evidence = replace(evidence, elevation_predictor_index=predictor_index, elevation_unit_m=unit_m)
    if inputs.faults:
        fault_features, faults = read_faults(inputs, reader)
        evidence_log.feature_sets["faults"] = fault_features
        evidence = replace(evidence, faults=faults)
    if inputs.bedding:
        bedding_features = read_bedding(inputs, reader)
        evidence_log.feature_sets["bedding"] = bedding_features
        evidence = replace(evidence, bedding=build_bedding(bedding_features, reader.grid))
    return evidence


def find_elevation_index(name: str, predictors: PredictorReader) -> int:
    """Return the index of the continuous predictor called `name`. Raise `UserError` unless there is exactly one."""
    bands = predictors.to_metadata()["predictors"]
    indices = find_predictor_indices(name, bands)
    if len(indices) != 1 or predictors.is_categorical[indices[0]]:
        names = format_list([band["name"] for band in bands if not band["categorical"]], MAX_LISTED_NAMES)
        message = tr("No predictor is called “{name}”, as given under “{option}”. Choose from: {names}.")
        raise UserError(message.format(name=name, option=tr("Elevation"), names=names))
    return indices[0]
