"""Storage of a run's fitted model, with the samples that it was fitted to."""

import hashlib
from pathlib import Path

from ..core.model import SerialisableModel
from ..core.samples import SampleTable
from .directory import RunDirectory
from .files import MODEL_FILENAME, make_corrupt_run_error
from .serialisation import read_npz, write_npz

# Format 2 kriged the level in the column on the map. Live editing does not need that model, and an update refits.
_RETIRED_PREFIXES = ("fitted.learnt.column.",)


def write_model(path: Path, fitted_model: SerialisableModel, samples: SampleTable) -> str:
    """Write `fitted_model` and `samples` to `path`, and return the file's checksum."""
    write_npz(path, {"fitted": fitted_model, "rows": samples.to_sample_table()})
    return _compute_checksum(path)


def read_model[Model: SerialisableModel](
    run_directory: RunDirectory, model_class: type[Model]
) -> tuple[Model, SampleTable]:
    path = run_directory.path / MODEL_FILENAME
    # `read_npz` comes before the checksum because it refuses a file that is too large to read.
    instances = read_npz(path, {"fitted": model_class, "rows": SampleTable}, _RETIRED_PREFIXES)
    if _compute_checksum(path) != run_directory.metadata.model_checksum:
        raise make_corrupt_run_error(path)
    return instances["fitted"], instances["rows"]


def _compute_checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
