"""Every later step on a run of release 3.0.0 gives the result of that release (tests/stored/README.md)."""

import numpy as np
import pytest
from format_3_runs import FORMAT_3_DIRECTORY, STEPS_BY_RUN, copy_run, execute_step
from released_runs import read_layers

from exactforest import api

# `apply` grows new trees, which differ between releases of scikit-learn.
MIN_AGREEMENT = {"open_run": 1, "reopen": 1, "update": 0.995, "surfaces": 0.995, "apply": 0.95}
RELATIVE_TOLERANCES = {"surfaces": 0.001, "apply": 0.1}


@pytest.mark.parametrize(
    ("run_name", "step_name"), [(run_name, name) for run_name, names in STEPS_BY_RUN.items() for name in names]
)
def test_raster_from_stored_run_matches_release(tmp_path, run_name, step_name):
    with np.load(FORMAT_3_DIRECTORY / "expected.npz") as archive:
        expected = archive[f"{run_name}.{step_name}"]
    actual = execute_step(run_name, step_name, tmp_path)
    is_close = np.isclose(actual, expected, rtol=RELATIVE_TOLERANCES.get(step_name, 0), equal_nan=True)
    assert is_close.mean() >= MIN_AGREEMENT[step_name]


def test_live_on_stored_run_restores_strokes_with_attributes(tmp_path):
    strokes = api.open_run(copy_run("edited", tmp_path)).live().strokes
    assert [stroke.kind for stroke in strokes] == ["paint", "contact", "bedding", "lock"]
    assert (strokes[0].radius, strokes[0].observed, strokes[0].note) == (0, True, "A plug")


@pytest.mark.parametrize("run_name", ["edited", "uncertain", "values", "prospectivity"])
def test_polygons_on_stored_run_writes_features(tmp_path, run_name):
    polygons = api.polygons(run=copy_run(run_name, tmp_path), out=tmp_path / "polygons.gpkg")
    assert any(read_layers(polygons.out).values())
