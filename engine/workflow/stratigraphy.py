"""Storage of a run's potential field, from which the column can be evaluated at any depth without the predictors."""

from ..core.model import PredictiveModel
from ..models.exact.classifier import ConditionedClassifier
from ..models.exact.prior_field import ProbabilityField
from ..models.stratigraphy.field import StratigraphicField
from ..runs.directory import RunDirectory
from ..runs.files import STRATIGRAPHY_FILENAME
from ..runs.serialisation import read_npz, write_npz
from ..runs.writer import RunWriter


def write_stratigraphic_field(run_writer: RunWriter, model: PredictiveModel) -> None:
    """Stage the field of the conditioned `model`, if it has one."""
    prior_field = model.prior_field if isinstance(model, ConditionedClassifier) else None
    if isinstance(prior_field, ProbabilityField) and prior_field.stratigraphic_field:
        write_npz(run_writer.stage_file(STRATIGRAPHY_FILENAME), {"field": prior_field.stratigraphic_field})


def read_stratigraphic_field(run_directory: RunDirectory) -> StratigraphicField | None:
    """Return None if the run had no column with two observed layers, or is older than format 3."""
    if STRATIGRAPHY_FILENAME not in run_directory.metadata.filenames:
        return None
    return read_npz(run_directory.path / STRATIGRAPHY_FILENAME, {"field": StratigraphicField})["field"]
