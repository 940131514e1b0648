"""The runs in tests/stored/format-3, and the later steps whose rasters are recorded for them."""

import shutil

from released_runs import STORED_DIRECTORY, get_predictor_options, read_raster

from exactforest import api

FORMAT_3_DIRECTORY = STORED_DIRECTORY / "format-3"
INPUT_DIRECTORY = STORED_DIRECTORY / "format-2" / "inputs"
STEPS_BY_RUN = {
    "edited": ("open_run", "update", "reopen", "apply", "surfaces"),
    "uncertain": ("open_run", "reopen", "apply"),
    "values": ("open_run", "apply"),
    "composition": ("open_run",),
    "prospectivity": ("open_run",),
}


def copy_run(run_name, output_directory):
    """Copy a stored run and its inputs into `output_directory`, and return the run's new directory."""
    shutil.copytree(INPUT_DIRECTORY, output_directory / "inputs")
    shutil.unpack_archive(FORMAT_3_DIRECTORY / f"{run_name}.zip", output_directory / run_name)
    return output_directory / run_name


def execute_step(run_name, step_name, output_directory):
    """Execute a step on a copy of a stored run, and return its main raster."""
    return _STEP_FUNCTIONS[step_name](copy_run(run_name, output_directory))


def _read_main_raster(run):
    name = next(name for name in ("prediction", "mean", "prospectivity") if getattr(run, name, None))
    return run.read(name)


def _update_run(run_directory):
    """The evidence and the edits are not given again, so they must come from the run."""
    input_directory = run_directory.parent / "inputs"
    run = api.predict(
        **get_predictor_options(run_directory.name, input_directory),
        samples=input_directory / "stations.csv",
        more_samples=[input_directory / "stations-day-3.csv"],
        class_field="unit",
        previous=run_directory,
        out=run_directory.parent / "output",
    )
    return _read_main_raster(run)


def _apply_run(run_directory):
    options = get_predictor_options(run_directory.name, run_directory.parent / "inputs", "east-")
    return _read_main_raster(api.apply(run=run_directory, **options, out=run_directory.parent / "output"))


def _map_surfaces(run_directory):
    section = api.section(run=run_directory, bases=["Sandstone"], surfaces=run_directory.parent / "output.tif")
    return read_raster(section.surfaces)[0]


_STEP_FUNCTIONS = {
    "open_run": lambda run_directory: _read_main_raster(api.open_run(run_directory)),
    "reopen": lambda run_directory: api.open_run(run_directory).live().prediction(),
    "update": _update_run,
    "apply": _apply_run,
    "surfaces": _map_surfaces,
}
