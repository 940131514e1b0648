"""The names of the files in a run directory, which are part of the stored format. Standard library only."""

from pathlib import Path

from ..runtime.errors import UserError
from ..runtime.messages import tr

METADATA_FILENAME = "run.json"
CLASSES_FILENAME = "classes.csv"
SAMPLES_FILENAME = "samples.gpkg"
REPORT_FILENAME = "report.html"
CHANGE_RASTER_FILENAME = "change.tif"
CHANGE_TABLE_FILENAME = "changes.csv"
REVISIONS_FILENAME = "revisions.gpkg"
MODEL_FILENAME = "model.npz"
OUT_OF_FOLD_FILENAME = "held_out.npz"
MAP_STATE_FILENAME = "map_state.npz"
TRAINING_SET_FILENAME = "training.npz"
STRATIGRAPHY_FILENAME = "stratigraphy.npz"
INPUT_COPIES_FILENAME = "input_copies.zip"
FORMAT_2_UNEDITED_SAMPLES_FILENAME = "unrevised_cells.npz"
CLASS_RASTER_NAMES = ("prediction", "entropy", "probabilities")  # Every class map has these.
BEDROCK_DIRECTORY_NAME = "bedrock"  # A subdirectory that holds a second run, without the units of cover.
PROSPECTIVITY_RASTER_NAMES = ("prospectivity", "spread")


def get_raster_filename(raster_name: str) -> str:
    return f"{raster_name}.tif"


def get_unedited_filename(raster_name: str) -> str:
    return f"unrevised_{raster_name}.tif"


def make_corrupt_run_error(path: Path) -> UserError:
    return UserError(tr("{path} is missing or damaged. Restore it, or make the map again.").format(path=path))
