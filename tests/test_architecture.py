"""The package layout and the direction of imports, as docs/architecture.md describes them."""

import ast
import graphlib
import subprocess
import sys
import tomllib
from collections import Counter, defaultdict
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

from exactforest.engine.settings.options import Settings
from exactforest.engine.tasks import TASKS

REPOSITORY_ROOT = Path(__file__).resolve().parents[1]
SOURCE_PATHS = [
    path.relative_to(REPOSITORY_ROOT)
    for pattern in (
        "api.py",
        "cli.py",
        *(f"{name}/**/*.py" for name in ("engine", "estimators", "plugin", "processing_provider", "ui", "demo")),
    )
    for path in REPOSITORY_ROOT.glob(pattern)
]
PACKAGE_DIRECTORIES = {path.parent for path in SOURCE_PATHS if path.parent.parts}

QGIS_PACKAGES = ["qgis", "PyQt5", "PyQt6", "processing", "plugin", "processing_provider", "ui", "demo"]
NUMERICAL_PACKAGES = [f"engine.{name}" for name in ("geostatistics", "conditioning", "models", "validation")]
FILE_PACKAGES = [f"engine.{name}" for name in ("io", "predictors", "observations", "runs")]
ORCHESTRATION_PACKAGES = ["engine.workflow", "engine.jobs"]
UPPER_PACKAGES = [*NUMERICAL_PACKAGES, *FILE_PACKAGES, *ORCHESTRATION_PACKAGES]
FORBIDDEN_IMPORTS = {
    "engine": [*QGIS_PACKAGES, "api", "cli", "estimators", "pickle", "sqlite3"],
    "engine.runtime": [*UPPER_PACKAGES, "engine.core", "engine.settings", "numpy", "osgeo"],
    "engine.settings": [*UPPER_PACKAGES, "engine.report", "numpy", "osgeo"],
    "engine.core": [*UPPER_PACKAGES, "engine.report", "engine.settings", "osgeo"],
    **dict.fromkeys(FILE_PACKAGES, (*NUMERICAL_PACKAGES, *ORCHESTRATION_PACKAGES, "engine.report")),
    **dict.fromkeys(NUMERICAL_PACKAGES, (*FILE_PACKAGES, *ORCHESTRATION_PACKAGES, "engine.report", "osgeo")),
    "engine.vectorisation": [*UPPER_PACKAGES, "osgeo"],
    "engine.report": [*ORCHESTRATION_PACKAGES, "osgeo"],
    "engine.workflow": ["engine.jobs", "osgeo"],
    "engine.jobs": ["engine.jobs", "osgeo"],
    "estimators": [*QGIS_PACKAGES, *ORCHESTRATION_PACKAGES, "engine.io", "osgeo"],
    **dict.fromkeys(("cli", "processing_provider", "ui"), (*UPPER_PACKAGES, "numpy", "osgeo")),
}


@cache
def parse_source(path):
    return ast.parse((REPOSITORY_ROOT / path).read_text("utf-8"))


def find_nodes(path, node_class):
    return [node for node in ast.walk(parse_source(path)) if isinstance(node, node_class)]


def get_module_name(path):
    return ".".join(path.with_suffix("").parts)


def list_imports(path):
    """Return the full name, without `exactforest.`, of everything that `path` imports, deferred imports included."""
    package = ".".join(("exactforest", *path.parent.parts))
    names = [alias.name for node in find_nodes(path, ast.Import) for alias in node.names]
    for node in find_nodes(path, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        names += [f"{module}.{alias.name}" for alias in node.names]
    return [name.removeprefix("exactforest.") for name in names]


def is_within(name, package):
    return f"{name}.".startswith(f"{package}.")


def list_subclasses(base_class):
    return [
        descendant for subclass in base_class.__subclasses__() for descendant in (subclass, *list_subclasses(subclass))
    ]


@pytest.mark.parametrize("package", FORBIDDEN_IMPORTS)
def test_package_has_no_forbidden_import(package):
    paths = [path for path in SOURCE_PATHS if is_within(get_module_name(path), package)]
    violations = [
        (get_module_name(path), name)
        for path in paths
        for name in list_imports(path)
        if any(is_within(name, forbidden) for forbidden in FORBIDDEN_IMPORTS[package])
    ]
    assert paths
    assert violations == []


def test_engine_import_graph_is_acyclic():
    """Each package is one node, and so is each module directly under engine/.

    The registry of methods is a node too: it imports the methods, which import the other modules of its package.
    """
    nodes = {
        ".".join(directory.parts) for directory in PACKAGE_DIRECTORIES if directory.parent.parts[:1] == ("engine",)
    }
    nodes |= {get_module_name(path) for path in SOURCE_PATHS if path.parent == Path("engine")}
    nodes.add("engine.models.registry")

    def find_node(name):
        return max((node for node in nodes if is_within(name, node)), key=len, default=None)

    graph = defaultdict(set)
    for path in SOURCE_PATHS:
        if node := find_node(get_module_name(path)):
            graph[node] |= set(map(find_node, list_imports(path))) - {node, None}
    assert {"engine.results", "engine.editing"} <= set(graphlib.TopologicalSorter(graph).static_order())


def test_job_modules_match_tasks():
    job_names = {path.stem for path in SOURCE_PATHS if path.parent.name == "jobs"} - {"__init__"}
    assert job_names == {name.replace("-", "_") for name in TASKS}


def test_settings_classes_have_no_other_base():
    assert [subclass for subclass in list_subclasses(Settings) if subclass.__bases__ != (Settings,)] == []


def test_engine_public_class_names_are_unique():
    engine_paths = [path for path in SOURCE_PATHS if path.parts[0] == "engine"]
    name_counts = Counter(node.name for path in engine_paths for node in find_nodes(path, ast.ClassDef))
    assert [name for name, count in name_counts.items() if count > 1 and not name.startswith("_")] == []


def test_constraint_distances_are_computed_only_by_covariance():
    callers = {
        path.name
        for path in SOURCE_PATHS
        for node in find_nodes(path, ast.Attribute)
        if node.attr.removeprefix("_") == "scale_coordinates"
    }
    assert callers == {"compact_covariance.py"}


def test_wheel_lists_every_package():
    pyproject = tomllib.loads((REPOSITORY_ROOT / "pyproject.toml").read_text("utf-8"))
    expected = {"exactforest", *(".".join(("exactforest", *directory.parts)) for directory in PACKAGE_DIRECTORIES)}
    assert set(pyproject["tool"]["setuptools"]["packages"]) == expected


def test_architecture_page_lists_every_package():
    page = (REPOSITORY_ROOT / "docs" / "architecture.md").read_text("utf-8")
    assert [directory for directory in PACKAGE_DIRECTORIES if f"`{directory.as_posix()}/`" not in page] == []


def test_cli_import_loads_no_numerical_library():
    script = "import sys, exactforest.cli; print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "osgeo", "sklearn"} & set(loaded_modules)
