"""Detection of missing and broken Python packages, and installation into the QGIS profile. Runs on Python 3.9."""

import importlib
import json
import re
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QProcess

from ..engine.runtime import requirements
from .pip import PipRunner, start_python

# Distribution names by module name. numpy and GDAL are omitted: they come with QGIS and must match its build.
REQUIRED_PACKAGES = {
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "threadpoolctl": "threadpoolctl",
    "qpsolvers": "qpsolvers",
    "daqp": "daqp",
    "matplotlib": "matplotlib",
    "jinja2": "jinja2",
    "charset_normalizer": "charset-normalizer",
}

_RELEASE_VERSION_PATTERN = re.compile(r"\d+(\.\d+)*")
# These packages load their compiled code only with a submodule.
_PROBED_SUBMODULES = {"scipy": "scipy.optimize", "sklearn": "sklearn.tree", "matplotlib": "matplotlib.figure"}
# It prints "?name" before each import and "+name" after it, so a crash identifies its module too. If numpy cannot be
# imported, the subprocess is at fault, and it prints nothing.
_IMPORT_PROBE_SCRIPT = """
import contextlib, importlib, sys
import numpy
for name in sys.argv[1:]:
    print("\\n?" + name, flush=True)
    with contextlib.suppress(Exception):
        importlib.import_module(name)
        print("\\n+" + name, flush=True)
"""


def get_package_directory() -> Path:
    """Return the directory for packages that QGIS lacks.

    There is one for each Python version, because compiled wheels break when QGIS upgrades its Python.
    """
    return Path(QgsApplication.qgisSettingsDirPath()) / "exactforest" / f"packages-{sys.implementation.cache_tag}"


def extend_sys_path() -> None:
    """Append the package directory to `sys.path`, where it cannot shadow QGIS's packages, and prepend any upgrades."""
    package_directory = get_package_directory()
    if str(package_directory) not in sys.path:
        sys.path.append(str(package_directory))
    upgrade_directory = _get_upgrade_directory()
    if upgrade_directory.is_dir() and str(upgrade_directory) not in sys.path:
        sys.path.insert(0, str(upgrade_directory))


def find_missing_packages() -> list[str]:
    """Return the distribution names of the required packages that are not installed."""
    return [name for module_name, name in REQUIRED_PACKAGES.items() if find_spec(module_name) is None]


def start_import_probe(process: QProcess) -> None:
    """Import the installed packages in `process`, where a broken one can neither crash nor delay QGIS."""
    module_names = [_PROBED_SUBMODULES.get(name, name) for name in REQUIRED_PACKAGES if find_spec(name) is not None]
    start_python(process, ["-c", _IMPORT_PROBE_SCRIPT, *module_names], sys.path, environment_variables={})


def read_broken_packages(process: QProcess) -> list[str]:
    """Return the distribution names of the packages that failed in the finished `process` of `start_import_probe`."""
    output_lines = bytes(process.readAllStandardOutput()).decode(errors="replace").splitlines()
    broken_names = []
    for module_name, name in REQUIRED_PACKAGES.items():
        probed_name = _PROBED_SUBMODULES.get(module_name, module_name)
        if f"?{probed_name}" in output_lines and f"+{probed_name}" not in output_lines:
            broken_names.append(name)
    return broken_names


def needs_newer_qgis() -> bool:
    """Return whether Python, or a library that `install_packages` cannot upgrade, is outdated."""
    if requirements.is_python_outdated():
        return True
    return any(name not in REQUIRED_PACKAGES.values() for name in requirements.find_outdated_libraries())


def get_core_pins() -> list[str]:
    """Return `name==version` pins for numpy and SciPy, unless outdated. A manual installation must keep them."""
    core_names = {"numpy", "scipy"} - set(requirements.find_outdated_libraries())
    return [pin for name, pin in _get_installed_pins().items() if name in core_names]


def install_packages(
    is_cancelled: Callable[[], bool], environment_variables: Mapping[str, str], broken_names: Sequence[str] = ()
) -> None:
    """Install the missing and outdated packages and `broken_names`, in versions that fit QGIS's other packages.

    `pip install --target` ignores the installed packages and would add a second numpy, which breaks GDAL. So a dry run
    resolves the dependencies first, and only its result is installed. pip runs with `environment_variables` added.
    """
    outdated_names = requirements.find_outdated_libraries()
    with tempfile.TemporaryDirectory() as temporary_directory:
        pip = PipRunner(Path(temporary_directory), environment_variables, is_cancelled)
        pip.bootstrap()
        new_pins: list[str] = []
        upgrade_pins: list[str] = []
        versions = _resolve_dependencies(pip, outdated_names, broken_names, Path(temporary_directory))
        for name, version in versions.items():
            pins = upgrade_pins if broken_names or name in outdated_names else new_pins
            pins.append(f"{name}=={version}")
        if new_pins:
            pip.install("--no-deps", "--target", str(get_package_directory()), *new_pins)
        if upgrade_pins:
            pip.install("--no-deps", "--upgrade", "--target", str(_get_upgrade_directory()), *upgrade_pins)
    extend_sys_path()
    importlib.invalidate_caches()


def _get_upgrade_directory() -> Path:
    """Return the directory for packages that replace outdated or broken ones.

    They are resolved against the installed numpy, so the directory is specific to its version.
    """
    package_directory = get_package_directory()
    numpy_version = requirements.get_installed_version("numpy")
    return package_directory.with_name(f"{package_directory.name}-numpy-{numpy_version}")


def _resolve_dependencies(
    pip: PipRunner, outdated_names: Sequence[str], broken_names: Sequence[str], temporary_directory: Path
) -> dict[str, str]:
    """Return {normalised name: version} to install, with all installed packages that are not replaced pinned.

    A package can fail because of a dependency, so those of `broken_names` are included, except numpy and the
    required packages that work.
    """
    specifiers = [*find_missing_packages(), *broken_names]
    requested_names = {*specifiers, *outdated_names}
    for name in outdated_names:
        _, min_version = requirements.REQUIRED_LIBRARIES[name]
        specifiers.append(f"{name}>={'.'.join(map(str, min_version))}")

    constraints = [pin for name, pin in _get_installed_pins().items() if name not in requested_names]
    constraints_path = temporary_directory / "constraints.txt"
    constraints_path.write_text("\n".join(constraints), encoding="utf-8")
    report_path = temporary_directory / "report.json"
    options = ["--dry-run", "--ignore-installed"] if broken_names else ["--dry-run"]
    pip.install(*options, "--report", str(report_path), "--constraint", str(constraints_path), *specifiers)
    report = json.loads(report_path.read_text(encoding="utf-8"))
    records = (entry["metadata"] for entry in report["install"])
    versions = {_normalise_package_name(record["name"]): record["version"] for record in records}
    working_names = {"numpy", *REQUIRED_PACKAGES.values()} - requested_names
    return {name: version for name, version in versions.items() if name not in working_names}


def _get_installed_pins() -> dict[str, str]:
    """Return {normalised name: "name==version"} for the first distribution of each name on `sys.path`.

    Only plain release versions are pinned: Linux distributions give some packages versions that pip cannot parse.
    """
    versions: dict[str, str] = {}
    for name, version in requirements.iter_installed_distributions():
        versions.setdefault(_normalise_package_name(name), version)
    return {
        name: f"{name}=={version}" for name, version in versions.items() if _RELEASE_VERSION_PATTERN.fullmatch(version)
    }


def _normalise_package_name(name: str) -> str:
    """Normalise the distribution `name` as PEP 503 specifies."""
    return re.sub(r"[-_.]+", "-", name).lower()
