"""Updates that `predict` rejects: missing samples, conflicting outputs and corrupt previous runs."""

import hashlib
import shutil
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from field_area import SyntheticSurvey
from rasters import write_raster
from samples import write_vector
from update_cases import UPDATE_SAMPLES, edit_run_json, predict_base_run

from exactforest.engine.runtime.errors import UserError


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("update_errors"))


@pytest.fixture(scope="module")
def base_run(survey):
    return predict_base_run(survey)


@pytest.fixture
def previous_run(base_run, tmp_path):
    """A copy of `base_run` that a test may corrupt."""
    return shutil.copytree(base_run, tmp_path / "previous")


@pytest.fixture(scope="module")
def options_by_change(survey):
    cubed_raster = write_raster(survey.directory / "cubed.tif", survey.predictor_stack**3)
    outcrop = write_vector(
        survey.directory / "outcrop.gpkg", [survey.make_box_wkt(0, 0, 12, 12)], {"class": ["Granite"]}
    )
    western_half = (*survey.to_map_coordinates((48, 0)), *survey.to_map_coordinates((0, 30)))
    return {
        "none": {},
        "predictors": {"predictors": (cubed_raster,)},
        "cell_size": {"cell_size": 80},
        "extent": {"extent": western_half},
        "method": {"method": "exact-published"},
        "outcrop": {"more_samples": outcrop},
    }


@pytest.mark.parametrize("change", ["none", "predictors", "cell_size", "extent", "method", "outcrop"])
def test_update_only_new_samples_raises(survey, base_run, options_by_change, tmp_path, change):
    with pytest.raises(UserError, match=r"[56]\d of the previous run's 60"):
        survey.predict(tmp_path / "run", slice(60, 100), previous=base_run, **options_by_change[change])
    assert not (tmp_path / "run").exists()


def test_update_missing_stations_with_large_outcrop_raises(survey, tmp_path):
    outcrop = write_vector(tmp_path / "outcrop.gpkg", [survey.make_box_wkt(0, 0, 15, 15)], {"class": ["Granite"]})
    outcrop_run, _ = survey.predict(tmp_path / "previous", slice(12), more_samples=outcrop, trees=8)
    with pytest.raises(UserError, match="samples are missing now"):
        survey.predict(tmp_path / "run", slice(60, 80), more_samples=outcrop, previous=outcrop_run)


def test_update_output_path_in_previous_run_raises(survey, previous_run, tmp_path):
    prediction_path = previous_run / "prediction.tif"
    with pytest.raises(UserError, match="is an input"):
        survey.predict(
            tmp_path / "run", UPDATE_SAMPLES, previous=previous_run, prediction=prediction_path, overwrite=True
        )


def read_directory_contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize(
    "entries",
    [
        pytest.param({"model": None}, id="no_checksum"),
        pytest.param({"model": "0" * 64}, id="wrong_checksum"),
        pytest.param({"settings": {"method": "exact", "seed": "x"}}, id="invalid_seed"),
        pytest.param({"files": 3}, id="invalid_file_list"),
    ],
)
def test_update_corrupt_metadata_raises_without_writing(survey, previous_run, entries):
    edit_run_json(previous_run, **entries)
    expected = read_directory_contents(previous_run)
    with pytest.raises(UserError, match="damaged"):
        survey.predict(previous_run, UPDATE_SAMPLES, previous=previous_run, overwrite=True)
    assert read_directory_contents(previous_run) == expected


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:-99])


def write_pickled_array(path):
    np.savez(path, **{"rows.cells": np.array([{}])})


def make_trees_cyclic(path):
    with np.load(path) as archive:
        arrays = dict(archive)
    (children,) = (array for key, array in arrays.items() if key.endswith("children"))
    children[:, 0] = 0
    np.savez(path, **arrays)


def declare_oversized_member(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("padding.npy", "")
        archive.getinfo("padding.npy").file_size = 2**40


def replace_in_members(old_bytes, new_bytes, path):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content.replace(old_bytes, new_bytes, 1))


def set_directory_byte(offset, value, path):
    """Set the byte at `offset` in the last entry of the ZIP file's central directory."""
    content = bytearray(path.read_bytes())
    content[content.rindex(b"PK\1\2") + offset] = value
    path.write_bytes(content)


def test_update_missing_model_raises(survey, previous_run, tmp_path):
    (previous_run / "model.npz").unlink()
    with pytest.raises(UserError, match=r"model\.npz.*missing or damaged"):
        survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=previous_run)


@pytest.mark.parametrize(
    ("corrupt_file", "expected_message"),
    [
        pytest.param(truncate_file, "missing or damaged", id="truncated"),
        pytest.param(write_pickled_array, "missing or damaged", id="pickled"),
        pytest.param(make_trees_cyclic, "missing or damaged", id="cyclic_trees"),
        pytest.param(declare_oversized_member, "the limit is 4 GiB", id="oversized"),
    ],
)
def test_update_corrupt_model_with_valid_checksum_raises(
    survey, previous_run, tmp_path, corrupt_file, expected_message
):
    model_path = previous_run / "model.npz"
    corrupt_file(model_path)
    edit_run_json(previous_run, model=hashlib.sha256(model_path.read_bytes()).hexdigest())
    with pytest.raises(UserError, match=rf"model\.npz.*{expected_message}"):
        survey.predict(tmp_path / "run", UPDATE_SAMPLES, previous=previous_run)


def replace_with_training_file(path):
    shutil.copy(path.with_name("training.npz"), path)


def transform_arrays(transform, path):
    with np.load(path) as archive:
        arrays = {key: transform(array) for key, array in archive.items()}
    np.savez(path, **arrays)


def replace_floats_with_nan(array):
    return array * np.nan if array.dtype.kind == "f" else array


@pytest.mark.parametrize(
    "corrupt_file",
    [
        pytest.param(Path.unlink, id="missing"),
        pytest.param(truncate_file, id="truncated"),
        pytest.param(partial(replace_in_members, b"}", b"("), id="unbalanced_header"),
        pytest.param(partial(replace_in_members, b"NUMPY", b"XXXXX"), id="no_magic_string"),
        pytest.param(partial(set_directory_byte, 8, 1), id="encryption_flag"),
        pytest.param(partial(set_directory_byte, 10, 77), id="unknown_compression"),
        pytest.param(replace_with_training_file, id="wrong_file"),
        pytest.param(partial(transform_arrays, lambda array: array[..., 1:]), id="wrong_shapes"),
        pytest.param(partial(transform_arrays, replace_floats_with_nan), id="nan"),
        pytest.param(partial(transform_arrays, lambda array: array[:0]), id="empty"),
        pytest.param(partial(transform_arrays, lambda array: array.astype(str)), id="string_dtype"),
    ],
)
def test_update_corrupt_held_out_predictions_raises(survey, previous_run, tmp_path, corrupt_file):
    corrupt_file(previous_run / "held_out.npz")
    with pytest.raises(UserError, match=r"held_out\.npz is missing or damaged\. Restore it"):
        survey.predict(tmp_path / "run", slice(64), previous=previous_run)
    assert not (tmp_path / "run").exists()
