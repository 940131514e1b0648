"""Outdated, missing and broken libraries, and consoles with a limited code page."""

import ast
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import sklearn
from field_area import SyntheticSurvey
from osgeo import gdal
from profiles import REPOSITORY_ROOT
from samples import write_sample_csv

from exactforest import api
from exactforest.engine.runtime import requirements


def run_command(*arguments, preamble="", **environment_variables):
    script = f"import sys\n{preamble}\nfrom exactforest.cli import main\nsys.exit(main())"
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment_variables)


@pytest.fixture
def input_arguments(tmp_path, monkeypatch):
    survey = SyntheticSurvey(tmp_path)
    write_sample_csv(tmp_path / "s.csv", survey.xy[:40], {"class": survey.sample_labels[:40]})
    monkeypatch.chdir(tmp_path)
    return ["--predictors", "predictors.tif", "--samples", "s.csv", "--class-field", "class"]


@pytest.fixture(scope="module")
def project_metadata():
    return tomllib.loads((REPOSITORY_ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def test_min_python_version_matches_pyproject(project_metadata):
    assert project_metadata["requires-python"] == ">={}.{}".format(*requirements.MIN_PYTHON_VERSION)


@pytest.mark.parametrize("distribution", requirements.REQUIRED_LIBRARIES)
def test_min_library_version_matches_pyproject_and_environment(project_metadata, distribution):
    _, (major, minor) = requirements.REQUIRED_LIBRARIES[distribution]
    environment_text = (REPOSITORY_ROOT / "environment-oldest.yml").read_text("utf-8")
    assert f"{distribution.lower()}>={major}.{minor}" in project_metadata["dependencies"]
    assert f"- {distribution.lower()}={major}.{minor}\n" in environment_text


def test_describe_unmet_requirements_current_libraries_is_empty():
    assert requirements.describe_unmet_requirements() == []


@pytest.mark.parametrize(
    ("module", "version", "expected_requirement"),
    [
        pytest.param(sklearn, "1.3.2", "scikit-learn 1.4", id="sklearn"),
        pytest.param(gdal, "3.6.2", "GDAL 3.8", id="gdal"),
    ],
)
def test_task_outdated_library_raises_before_reading(monkeypatch, module, version, expected_requirement):
    monkeypatch.setattr(module, "__version__", version)
    with pytest.raises(api.UserError, match=f"needs {expected_requirement} or newer, and found {version}"):
        api.polygons(run="absent", out="map.gpkg")


def test_command_outdated_python_names_version():
    process = run_command("--help", preamble="sys.version_info = (3, 9, 5)")
    assert process.stderr.startswith(b"Error: Exact Forest needs Python 3.12 or newer, and found 3.9.5")


@pytest.mark.parametrize("entry_module", ["api", "cli"])
def test_modules_loaded_before_version_check_parse_on_python_39(entry_module):
    script = (
        "import sys\n"
        "sys.version_info = (3, 9, 5)\n"
        "try:\n"
        f"    import exactforest.{entry_module}\n"
        "except (ImportError, SystemExit):\n"
        "    print(*(module.__file__ for name, module in sys.modules.items() if 'exactforest' in name), sep='\\n')"
    )
    loaded_paths = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert any(path.endswith("requirements.py") for path in loaded_paths)
    for path in [*loaded_paths, REPOSITORY_ROOT / f"{entry_module}.py"]:
        ast.parse(Path(path).read_text("utf-8"), filename=path, feature_version=(3, 9))


@pytest.mark.parametrize(
    ("module_name", "exception_name", "expected_package"),
    [("sklearn", "ValueError", "scikit-learn"), ("osgeo", "ImportError", "GDAL"), ("jinja2", "OSError", "jinja2")],
)
def test_command_broken_library_names_package(input_arguments, tmp_path, module_name, exception_name, expected_package):
    (tmp_path / f"{module_name}.py").write_text(f"raise {exception_name}('built for another numpy')")
    process = run_command("predict", *input_arguments, "--trees", "2", "--report", "--out", "run")
    last_line = process.stderr.decode().splitlines()[-1]
    assert last_line.startswith(f"Error: The Python package {expected_package} is missing or broken")
    assert not (tmp_path / "run").exists()


def test_command_limited_code_page_escapes_characters(input_arguments):
    process = run_command("check", *input_arguments, PYTHONIOENCODING="cp1251")
    assert process.returncode == 0
    assert b"Grid: 60 \\xd7 48 cells" in process.stdout


@pytest.mark.parametrize(("blas", "is_missing"), [({"name": "none", "found": False}, True), ({"name": "mkl"}, False)])
def test_describe_missing_blas_follows_numpy_build(monkeypatch, blas, is_missing):
    monkeypatch.setattr("numpy.show_config", lambda mode: {"Build Dependencies": {"blas": blas}})
    assert ("without BLAS" in requirements.describe_missing_blas()) == is_missing
